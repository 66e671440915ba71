// Arguments that restate a call's field values in an API's own encoding: a JSON Patch, a field and value pair, a mask.

import type { OperationVariant } from "../api-model/api-model.js";
import { copyWithPath, getOwnProperty, isScalar, type Json } from "../core/json.js";
import { memoizeWeak } from "../core/memoize.js";
import type { ArgumentBindings, BoundValue } from "./argument-bindings.js";
import type { Source } from "./task.js";

const FROM_SCHEMA: Source = { from: "schema" };

const encodeValue = (value: Json, isText: boolean): Json => (isText && isScalar(value) ? String(value) : value);

const getDerivedRoles = memoizeWeak(({ roles }: OperationVariant) =>
  [...roles].filter(([, { type }]) => type === "patch" || type === "fieldName" || type === "mask"),
);

/** Returns the derived arguments of a call of `variant` with `bindingsList`, each with its name. */
export function encodeDerivedArguments(
  variant: OperationVariant,
  bindingsList: ArgumentBindings[],
): [string, BoundValue][] {
  const roles = getDerivedRoles(variant);
  if (!roles.length) return [];
  const bindings = bindingsList.flatMap((member) => [...member]);
  const namedFields = bindings.filter(([{ fieldName }]) => fieldName !== undefined);
  return roles.flatMap(([name, role]): [string, BoundValue][] => {
    if (role.type === "patch" && namedFields.length) {
      const operations = new Map(
        namedFields.map(([{ fieldName = "" }, { value }]) => [
          fieldName,
          { op: role.operation, path: fieldName, value: encodeValue(value, role.isText) },
        ]),
      );
      const sources = [...namedFields.flatMap(([, boundValue]) => boundValue.sources), FROM_SCHEMA];
      return [[name, { value: [...operations.values()], sources }]];
    }
    if (role.type === "fieldName" && namedFields[0]) {
      const [{ fieldName = "" }, { value, sources }] = namedFields[0];
      return [
        [name, { value: fieldName, sources: [FROM_SCHEMA] }],
        [role.valueArgument, { value: encodeValue(value, role.isText), sources }],
      ];
    }
    if (role.type !== "mask") return [];
    const paths = bindings.flatMap(
      ([
        {
          argument,
          property = [],
          role: { type },
        },
        { value },
      ]) => {
        const prefix = type === "target" ? undefined : getOwnProperty(role.prefixes, argument.name);
        if (!prefix) return [];
        // A whole record contributes each of its properties.
        return prefix.length || property.length ? [...prefix, ...property].join(".") : Object.keys(value ?? {});
      },
    );
    const list = [...new Set(paths)];
    const value = copyWithPath({}, role.at, role.isText ? list.join(",") : list);
    return list.length ? [[name, { value, sources: [FROM_SCHEMA] }]] : [];
  });
}
