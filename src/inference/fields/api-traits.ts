import type { OperationVariant, Resource } from "../../api-model/api-model.js";
import type { BusinessDomain } from "../../api-model/field-model.js";
import type { FieldPath } from "../../core/json.js";
import { splitWords } from "../../core/words.js";
import type { Argument } from "../../spec/catalog.js";
import { splitIdName } from "../lexicon/identifiers.js";
import { toNounKey } from "../names.js";
import { getElementSchema, getSchemaAtPath, isNumericSchema } from "../schema-utils.js";

/** API-wide properties that affect the meaning of a field. */
export interface ApiTraits {
  domains: readonly BusinessDomain[];
  /** The unit of integer amounts, according to the argument descriptions. */
  amountUnit?: "mills" | "cents";
  /** What precedes the noun in the API's own URIs, such as `urn:acme:` in `urn:acme:order:17`. */
  uriNamespace?: string;
  /** The names of the resources whose records some operation creates. */
  creatableResources: ReadonlySet<string | undefined>;
  /** Returns the arguments that identify a record of `resource` by `field`, path parameters first. */
  getReferringArguments(resource: Resource, field: FieldPath): readonly Argument[] | undefined;
  /** Whether the path of a skipped operation has the name of a `resource` record. The server's rules apply regardless. */
  isNamedInSkippedPath(resource: Resource): boolean;
}

export const parseAmountUnit = (text: string): ApiTraits["amountUnit"] =>
  /milliunit/i.test(text)
    ? "mills"
    : /\bcents?\b|minor.unit|smallest (?:\w+ )?unit|单位.?分/i.test(text)
      ? "cents"
      : undefined;

function parseUriNamespace({ name, description, schema }: Argument): string | undefined {
  if (!/ur[in]s?$/i.test(name)) return undefined;
  const text = JSON.stringify([description, schema.description, schema.examples, getElementSchema(schema).examples]);
  return /(?<![\w:/.-])((?:[a-z]+:)+)[a-z]+:\w*\d/.exec(text)?.[1];
}

export function inferApiTraits(
  variants: readonly OperationVariant[],
  domains: readonly BusinessDomain[],
  skippedPaths: readonly string[],
): ApiTraits {
  let amountUnit: ApiTraits["amountUnit"];
  let uriNamespace: string | undefined;
  const referringArguments = new Map<string, Argument[]>();
  for (const { operation, roles } of variants)
    for (const argument of operation.arguments) {
      if (argument.schema.type === "integer") amountUnit ??= parseAmountUnit(argument.schema.description ?? "");
      uriNamespace ??= parseUriNamespace(argument);
      const role = roles.get(argument.name);
      const refers = role && "refers" in role ? role.refers : undefined;
      if (!refers || refers.at) continue;
      const others = referringArguments.getOrInsert([refers.resource, ...refers.field].join("."), []);
      if (argument.location === "path") others.unshift(argument);
      else others.push(argument);
    }
  const skippedParameters = new Set(
    skippedPaths
      .flatMap((path) => path.match(/(?<=\{)[^}]+/g) ?? [])
      .map((name) => {
        const { stem, suffix = "" } = splitIdName(name);
        return `${toNounKey(stem)} ${suffix}`;
      }),
  );
  return {
    // A bare `{team}` is a name if other paths have a numeric `{id}`.
    isNamedInSkippedPath: ({ noun, schema, key }) =>
      ["name", ...(isNumericSchema(getSchemaAtPath(schema, key) ?? {}) ? [""] : [])].some((suffix) =>
        skippedParameters.has(`${toNounKey(splitWords(noun))} ${suffix}`),
      ),
    domains,
    amountUnit,
    uriNamespace,
    creatableResources: new Set(variants.flatMap(({ effect, resource }) => (effect === "create" && resource) || [])),
    getReferringArguments: ({ name }, field) => referringArguments.get([name, ...field].join(".")),
  };
}
