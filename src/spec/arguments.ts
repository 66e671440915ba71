import type { FieldPath, Json } from "../core/json.js";
import { isCredential } from "../privacy/sensitive.js";
import type { Argument, Form } from "./catalog.js";
import { claimUniqueName, PORTABLE_NAME, toArgumentName } from "./names.js";
import { hasNoProperties, pruneSchema } from "./prune.js";
import { OperationError } from "./raw.js";
import type { Schema } from "./schema.js";

/** An argument before it is named, with its unpruned schema. */
export type UnnamedArgument = Omit<Argument, "name">;

const MAX_FORMS = 12;

const getSendableProperties = (schema: Schema): [string, Schema][] =>
  [...(schema.properties ?? [])].filter(([, property]) => !property.readOnly);

/** The alternatives of a body that have named properties. */
const getObjectVariants = (schema: Schema): Schema[] =>
  (schema.variants ?? [schema]).filter((variant) => variant.properties?.size);

/** Returns the name of the only property of `body` if it wraps all the fields, as in `{"data": {…}}`. */
export function findEnvelope(body: Schema): string | undefined {
  const listFields = (schema: Schema) => getSendableProperties(schema).filter(([name]) => !isCredential(name));
  const [first, ...others] = listFields(body);
  const hasFields = first && getObjectVariants(first[1]).some((inner) => listFields(inner).length);
  return hasFields && !others.length ? first[0] : undefined;
}

/** The inputs of each alternative of a body. One that has no named properties is a single input. */
export function getBodyInputs(body: Schema, isRequired: boolean, envelope: string | undefined): UnnamedArgument[][] {
  const container = (envelope !== undefined && body.properties?.get(envelope)) || body;
  const prefix: FieldPath = envelope === undefined ? [] : [envelope];
  const objects = getObjectVariants(container).slice(0, MAX_FORMS);
  if (!objects.length) {
    const hadOnlyCredentials = hasNoProperties(body) && !body.additional;
    const isEmpty = body.additional === false || body.maxProperties === 0 || hadOnlyCredentials;
    if (body.type === "null" || (body.type === "object" && isEmpty)) return [[]];
    const isUnconstrained = !body.variants && !body.additional && (body.type === "object" || !body.type);
    return [
      [
        {
          location: "body",
          path: [],
          required: isRequired || !isUnconstrained,
          schema: body,
          description: body.description,
        },
      ],
    ];
  }
  return objects.map((object) =>
    getSendableProperties(object).map(([name, schema]) => ({
      location: "body",
      path: [...prefix, name],
      required: object.required?.includes(name) ?? false,
      schema,
      description: schema.description,
    })),
  );
}

/** Removes the credentials that a client adds to a body. With `keepsRequired`, those that `schema` requires stay. */
export function stripCredentials(schema: Schema, keepsRequired: boolean, envelope?: string): Schema {
  if (schema.variants) {
    const variants = schema.variants.map((variant) => stripCredentials(variant, keepsRequired));
    return variants.every((variant, index) => variant === schema.variants?.[index])
      ? schema
      : { ...schema, variants, exclusive: false };
  }
  const properties = [...(schema.properties ?? [])];
  const isKept = (name: string) => !isCredential(name) || (keepsRequired && !!schema.required?.includes(name));
  const kept = properties
    .filter(([name]) => isKept(name))
    .map(
      ([name, property]) => [name, name === envelope ? stripCredentials(property, keepsRequired) : property] as const,
    );
  if (kept.length === properties.length && kept.every(([, property], index) => property === properties[index]?.[1]))
    return schema;
  return { ...schema, properties: new Map(kept), required: schema.required?.filter(isKept) };
}

function pruneInputs(inputs: UnnamedArgument[], description: string): UnnamedArgument[] {
  return inputs.flatMap((input) => {
    const schema = pruneSchema(input.schema, description);
    if (!schema && input.required)
      throw new OperationError(`the required parts of ${input.path.join(".") || "its body"} are too large for a tool`);
    return schema && (input.required || !hasNoProperties(schema)) ? [{ ...input, schema }] : [];
  });
}

/** Returns a schema that accepts every value that any of `schemas` accepts. */
function createUnionSchema(schemas: Schema[]): Schema {
  const [first = {}, ...others] = new Set(schemas);
  if (!others.length) return first;
  const nullable = schemas.some((schema) => schema.nullable) || undefined;
  if (schemas.every((schema) => schema.enum && schema.type === first.type)) {
    return { type: first.type, nullable, enum: [...new Set<Json>(schemas.flatMap((schema) => schema.enum ?? []))] };
  }
  const byStructure = Map.groupBy(
    schemas.flatMap((schema) => schema.variants ?? [schema]),
    getStructureKey,
  );
  const variants = [...byStructure.values()].flatMap((group) => group.slice(0, 1));
  return variants.length > 1 ? { variants, nullable } : { ...variants[0], nullable };
}

const ANNOTATION_KEYWORDS = new Set(["name", "description", "examples", "default", "deprecated"]);
const getStructureKey = (schema: Schema): string =>
  JSON.stringify(schema, (key, value) =>
    ANNOTATION_KEYWORDS.has(key) ? undefined : value instanceof Map ? [...value] : value,
  );

const getWireName = (input: UnnamedArgument): string =>
  input.path.at(-1) ?? (input.schema.type === "array" ? "items" : "body");
const getLocationKey = (input: UnnamedArgument): string => [input.location, ...input.path].join("\0");

/** Names and prunes an operation's inputs. `alternatives` is the result of `getBodyInputs`. Pruning keeps the properties that the operation's `description` names. */
export function toArguments(
  parameters: UnnamedArgument[],
  alternatives: UnnamedArgument[][],
  description: string,
): { arguments: Argument[]; forms?: Form[] } {
  const forms = alternatives.map((inputs) => pruneInputs(inputs, description));
  const merged = [...Map.groupBy(forms.flat(), getLocationKey).values()].map((group) => ({
    ...(group[0] as UnnamedArgument),
    required: group.length === forms.length && group.every((input) => input.required),
    schema: createUnionSchema(group.map((input) => input.schema)),
  }));
  const inputs = [...pruneInputs(parameters, description), ...merged];

  // A name that needs no change is claimed first, so that `a_b` never loses its name to `a.b`.
  const usedNames = new Set<string>();
  const names = new Map<string, string>();
  const { kept = [], changed = [] } = Object.groupBy(inputs, (input) =>
    PORTABLE_NAME.test(getWireName(input)) ? "kept" : "changed",
  );
  for (const input of [...kept, ...changed]) {
    const name = toArgumentName(getWireName(input));
    names.set(getLocationKey(input), claimUniqueName(usedNames, name, toArgumentName(`${input.location}_${name}`)));
  }
  const toNamedArgument = (input: UnnamedArgument): Argument => ({
    name: names.get(getLocationKey(input)) ?? "",
    ...input,
  });
  return {
    arguments: inputs.map(toNamedArgument),
    ...(forms.length > 1 && { forms: forms.map((form) => ({ arguments: form.map(toNamedArgument) })) }),
  };
}
