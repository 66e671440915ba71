import { copyWithPath, getOwnProperty, isObject, type Json, type JsonObject, setOwnProperty } from "../core/json.js";
import { getValidator } from "../spec/check.js";
import type { Schema } from "../spec/schema.js";
import type { Parameter } from "./api-index/call-signature.js";
import { addComputedArguments } from "./computed-arguments.js";
import { encodeDerivedArguments } from "./derived-arguments.js";
import type { Call, Source } from "./task.js";

export interface BoundValue {
  value: Json;
  sources: Source[];
}

/** The values bound to the parameters of one call. */
export type ArgumentBindings = Map<Parameter, BoundValue>;

export const FROM_USER: Source[] = [{ from: "user" }];
export const FROM_SCHEMA: Source[] = [{ from: "schema" }];
export const FROM_CONTEXT: Source[] = [{ from: "context" }];

/** Converts `value` to the schema of `parameter`. Returns undefined if no conversion is valid. */
export function coerceToParameter(parameter: Parameter, value: Json | undefined): Json | undefined {
  if (value === undefined || value === null) return undefined;
  const keyPath = parameter.refers?.at ?? [];
  const field = parameter.refers?.field.slice(-1) ?? [];
  const convertValue = (schema: Schema, input: Json, path: readonly string[]): Json | undefined => {
    const keepIfValid = (candidate: Json | undefined) =>
      candidate !== undefined && getValidator(schema, "request")(candidate) === undefined ? candidate : undefined;
    if (schema.variants) {
      for (const variant of schema.variants) {
        const converted = keepIfValid(convertValue(variant, input, path));
        if (converted !== undefined) return converted;
      }
      return undefined;
    }
    if (schema.type === "array") {
      const members = (Array.isArray(input) ? input : [input]).map((element) =>
        convertValue(schema.items ?? {}, element, path),
      );
      if (members.includes(undefined)) return undefined;
      // A bulk call accumulates its targets one at a time, so the array's constraints cannot be validated yet.
      return parameter.role.type === "target" ? (members as Json[]) : keepIfValid(members as Json[]);
    }
    if (schema.type === "object" && !isObject(input)) {
      const [name, ...remainingPath] = path.length ? path : field;
      const inner =
        name === undefined ? undefined : convertValue(schema.properties?.get(name) ?? {}, input, remainingPath);
      return name === undefined || inner === undefined ? undefined : keepIfValid(copyWithPath({}, [name], inner));
    }
    if (schema.type === "string" && !isObject(input)) return keepIfValid(String(input));
    const isNumeric = schema.type === "integer" || schema.type === "number";
    return keepIfValid(isNumeric && typeof input === "string" && input !== "" ? Number(input) : input);
  };
  return convertValue(parameter.schema, value, keyPath);
}

/** Builds the call to the tool `name`. Several entries in `bindingsList` produce one bulk call on all their targets. */
export function buildCall(name: string, bindingsList: ArgumentBindings[]): Call {
  const args: JsonObject = {};
  const sources: Record<string, Source[]> = {};
  const setArgument = (key: string, value: Json, newSources: Source[]) => {
    const merged = getOwnProperty(sources, key) ?? [];
    for (const source of newSources) if (!merged.some((other) => isSameSource(source, other))) merged.push(source);
    setOwnProperty(args, key, value);
    setOwnProperty(sources, key, merged);
  };
  bindingsList.forEach((bindings, position) => {
    for (const [parameter, boundValue] of bindings) {
      const key = parameter.argument.name;
      if (parameter.fieldName === undefined)
        setArgument(
          key,
          mergeArgumentValue(parameter, getOwnProperty(args, key), boundValue.value, position),
          boundValue.sources,
        );
    }
  });
  const call = { name, arguments: args, sources };
  const anyParameter = bindingsList[0]?.keys().next().value;
  if (!anyParameter) return call;
  for (const [key, boundValue] of encodeDerivedArguments(anyParameter.variant, bindingsList))
    setArgument(key, boundValue.value, boundValue.sources);
  addComputedArguments(call, anyParameter);
  return call;
}

function mergeArgumentValue(parameter: Parameter, existing: Json | undefined, value: Json, position: number): Json {
  if (parameter.property !== undefined) {
    if (parameter.argument.schema.type !== "array") return copyWithPath(existing, parameter.property, value);
    const records = Array.isArray(existing) ? existing : [];
    records[position] = copyWithPath(records[position], parameter.property, value);
    return records;
  }
  if (parameter.isSplit && isObject(existing) && isObject(value)) return { ...value, ...existing };
  if (
    existing === undefined ||
    parameter.role.type !== "target" ||
    !(parameter.refers?.many || Array.isArray(existing))
  )
    return value;
  return Array.isArray(existing) ? existing.concat(value) : `${existing},${value}`;
}

const isSameSource = (a: Source, b: Source): boolean =>
  a.from === b.from && (a.from !== "result" || (b.from === "result" && a.call === b.call));
