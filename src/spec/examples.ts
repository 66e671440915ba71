import { isObject, isSameJson, isScalar, type Json, type JsonObject } from "../core/json.js";
import { memoizeBounded } from "../core/memoize.js";
import { redactPath, redactText } from "../privacy/redact.js";
import { getValidator } from "./check.js";
import { asList } from "./raw.js";
import type { Schema } from "./schema.js";
import { coerceToType, getValueType } from "./types.js";

const MAX_EXAMPLES = 3;
const MAX_EXAMPLE_LENGTH = 300;
const FORMAT_PATTERNS: [RegExp, string][] = [
  [/^\d{4}-\d\d-\d\dT\d\d:\d\d/, "date-time"],
  [/^\d{4}-\d\d-\d\d$/, "date"],
  [/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i, "uuid"],
  [/^[\w.+-]+@[\w.-]+$/, "email"],
  [/^https?:\/\/[^\s{]+$/, "uri"],
];

/** A large spec repeats each example many times. */
const redactString = memoizeBounded(redactText);

function redactStrings(value: Json): Json {
  if (typeof value === "string") return redactString(value);
  if (Array.isArray(value)) return value.map(redactStrings);
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [redactString(name), redactStrings(member)]));
}

/** Coerces `rawValue` to the type of `schema` and scrubs it. Returns undefined if the result is invalid. */
function sanitizeExample(schema: Schema, rawValue: Json): Json | undefined {
  const coerced = coerceToType(rawValue, schema.type);
  if (coerced === undefined || coerced === null || (typeof coerced === "string" && coerced.length > MAX_EXAMPLE_LENGTH))
    return undefined;
  const value = schema.enum ? coerced : redactStrings(coerced);
  return getValidator(schema, "response")(value) ? undefined : value;
}

/** Copies the valid default and examples of `parts` to the complete `schema`. */
export function addExamples(schema: Schema, parts: readonly JsonObject[]): void {
  for (const part of parts.toReversed()) {
    if (part.default !== undefined && schema.default === undefined && schema.format !== "password") {
      const value = sanitizeExample(schema, part.default);
      // The string "None" is Python's null as serialised by a spec generator, not a default.
      if (
        value !== undefined &&
        (value !== "None" || schema.enum) &&
        isSameJson(value, coerceToType(part.default, schema.type))
      ) {
        schema.default = value;
      }
    }
    addExample(schema, part.example ?? part["x-example"]);
    for (const example of asList(part.examples)) addExample(schema, example);
  }
}

/** Adds each leaf of `example` to the corresponding subschema of `schema`. */
export function addExample(schema: Schema, example: Json | undefined): void {
  if (example === undefined || example === null) return;
  if (schema.variants) {
    const variant = schema.variants.find((candidate) => !getValidator(candidate, "response")(example));
    if (variant) addExample(variant, example);
  } else if (schema.properties) {
    if (!isObject(example)) return;
    for (const key in example) {
      const property = schema.properties.get(key);
      if (property) addExample(property, example[key]);
    }
  } else if (schema.items && Array.isArray(example)) {
    for (const item of example.slice(0, MAX_EXAMPLES)) addExample(schema.items, item);
  } else if ((schema.examples?.length ?? 0) < MAX_EXAMPLES && schema.format !== "password") {
    // The empty schema is one shared object, so it must not get examples.
    if (!schema.type && !schema.description) return;
    if (
      schema.examples?.includes(example) ||
      (!isScalar(example) && JSON.stringify(example).length > MAX_EXAMPLE_LENGTH)
    )
      return;
    const value = sanitizeExample(schema, example);
    if (value === undefined || schema.examples?.some((existing) => isSameJson(existing, value))) return;
    schema.examples = [...(schema.examples ?? []), value];
  }
}

/** In an example of a map, the keys are data: email addresses, say, or tokens. */
const redactKey = (name: string): string => redactText(redactPath(name));

/** Infers a raw schema that accepts `example`. */
export function inferSchemaFromExample(example: Json): JsonObject {
  if (example === null) return { nullable: true };
  if (Array.isArray(example))
    return { type: "array", items: example[0] === undefined ? {} : inferSchemaFromExample(example[0]) };
  if (isObject(example)) {
    const properties = Object.fromEntries(
      Object.entries(example).map(([name, value]) => [redactKey(name), inferSchemaFromExample(value)]),
    );
    return { type: "object", properties };
  }
  const format = typeof example === "string" && FORMAT_PATTERNS.find(([pattern]) => pattern.test(example))?.[1];
  return { type: getValueType(example), ...(format && { format }) };
}
