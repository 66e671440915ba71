import type { ParseError } from "jsonc-parser";
import { getOwnProperty, isObject, type Json, type JsonObject } from "../../core/json.js";
import { loadPackage } from "../../core/load-package.js";
import { tryParseJson } from "../../core/parse-json.js";
import { inferSchemaFromExample } from "../examples.js";
import { LIMITS } from "../limits.js";
import { getReferencedName, resolveVariables, type Variables } from "./variables.js";

// A sample is a JSON value in which `<integer>` and the like stand for a value of that type. Postman writes these
// placeholders itself, and each variable is replaced by one, so that no variable's value becomes an example.

const PLACEHOLDER_VALUES = new Map<Json | undefined, Json>([
  ["<string>", ""],
  ["<object>", {}],
  ["<boolean>", true],
  ...["<integer>", "<long>"].map((placeholder) => [placeholder, 1] as const),
  ...["<number>", "<double>", "<float>"].map((placeholder) => [placeholder, 1.5] as const),
  ["<date>", "2020-01-01"],
  ["<dateTime>", "2020-01-01T00:00:00Z"],
  ["<uuid>", "00000000-0000-4000-8000-000000000000"],
  ["<email>", "user@example.com"],
  ["<uri>", "https://example.com"],
]);
const DYNAMIC_VARIABLES: [RegExp, string][] = [
  [/^\$(?:guid|randomUUID)$/, "<uuid>"],
  [/^\$(?:timestamp|randomInt)$/, "<integer>"],
  [/^\$randomPrice$/, "<number>"],
  [/^\$randomBoolean$/, "<boolean>"],
  [/^\$isoTimestamp$/, "<dateTime>"],
  [/^\$random\w*Email$/, "<email>"],
  [/^\$random\w*Url$/, "<uri>"],
];
const STRING_PLACEHOLDERS = new Set(["<dateTime>", "<uuid>", "<email>", "<uri>"]);
/** Strings and comments are matched only to be skipped. */
const UNQUOTED_PLACEHOLDER = /"(?:[^"\\\n]|\\.)*"|\/\/.*|(\{\{[^{}"]*\}\}|<{1,2}[^<>"\n]+>{1,2}|(?<![\d.])0\d+)/g;
const MAX_EXAMPLES = 3;

const isPlaceholder = (value: Json): boolean => typeof value === "string" && /^<[^<>]*>$/.test(value);

function parseScalar(text: string): Json {
  if (/^(?:true|false)$/.test(text)) return text === "true";
  // A leading zero or a long run of digits makes it a code, not a quantity.
  return /^-?(?:0|[1-9]\d{0,14})(?:\.\d+)?$/.test(text) ? Number(text) : text;
}

/** Returns the placeholder for the type of `text`, or undefined if its variables do not determine one. */
function inferPlaceholder(text: string, variables: Variables): string | undefined {
  const resolved = resolveVariables(text, variables);
  if (resolved.includes("{{"))
    return DYNAMIC_VARIABLES.find(([pattern]) => pattern.test(getReferencedName(resolved) ?? ""))?.[1];
  const { type, format = type } = inferSchemaFromExample(parseScalar(resolved));
  return format === "date-time" ? "<dateTime>" : `<${format}>`;
}

/** Parses the text of a path, query, header or form value. */
export const parseTextSample = (text: string, variables: Variables): Json =>
  text.includes("{{") ? (inferPlaceholder(text, variables) ?? "<string>") : text ? parseScalar(text) : "<string>";

function replaceStringVariables(value: Json, variables: Variables, depth = 0): Json {
  if (depth > LIMITS.argumentDepth) return null;
  if (Array.isArray(value)) return value.map((item) => replaceStringVariables(item, variables, depth + 1));
  if (isObject(value)) {
    const entries = Object.entries(value).filter(([key]) => !key.includes("{{"));
    return Object.fromEntries(entries.map(([key, it]) => [key, replaceStringVariables(it, variables, depth + 1)]));
  }
  if (typeof value !== "string" || !value.includes("{{")) return value;
  const placeholder = inferPlaceholder(value, variables) ?? "";
  return STRING_PLACEHOLDERS.has(placeholder) ? placeholder : "<string>";
}

/** A string would have been quoted, so an unquoted value of unknown type is taken for an integer. */
function inferUnquotedPlaceholder(text: string, variables: Variables): string {
  if (text.startsWith("{{")) return inferPlaceholder(text, variables) ?? "<integer>";
  return PLACEHOLDER_VALUES.has(text) ? text : /[gu]uid/i.test(text) ? "<uuid>" : "<integer>";
}

/** Parses a JSON object or array that may have comments and unquoted variables. Undefined if `text` is neither. */
export function parseJsonSample(text: string, variables: Variables): Json | undefined {
  if (!/^\s*[{[/]/.test(text)) return undefined;
  let value = tryParseJson(text);
  if (value === undefined) {
    const quoted = text.replace(UNQUOTED_PLACEHOLDER, (token, placeholder?: string) =>
      placeholder ? `"${inferUnquotedPlaceholder(placeholder, variables)}"` : token,
    );
    const errors: ParseError[] = [];
    try {
      const { parse } = loadPackage<typeof import("jsonc-parser")>("jsonc-parser");
      value = parse(quoted, errors, { allowTrailingComma: true });
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
    }
    if (errors.length) return undefined;
  }
  return typeof value === "object" && value !== null ? replaceStringVariables(value, variables) : undefined;
}

/** Returns one value that has every property of `samples`, each with its most informative type. */
function mergeSamples(samples: Json[]): Json {
  const present = samples.filter((sample) => sample !== null);
  const specific = present.filter((sample) => sample !== "<string>" && sample !== "");
  const values = (specific.length ? specific : present).map((sample) => PLACEHOLDER_VALUES.get(sample) ?? sample);
  if (values.some(Array.isArray)) {
    const items = values.filter(Array.isArray).flat();
    return items.length ? [mergeSamples(items)] : [];
  }
  const objects = values.filter(isObject);
  if (objects.length) {
    const entriesByKey = Map.groupBy(objects.flatMap(Object.entries), ([key]) => key);
    return Object.fromEntries(
      [...entriesByKey].map(([key, entries]) => [key, mergeSamples(entries.map(([, it]) => it))]),
    );
  }
  const strings = values.filter((value) => typeof value === "string");
  if (strings.length)
    return new Set(strings.map((it) => inferSchemaFromExample(it).format)).size > 1 ? "" : (strings[0] ?? "");
  return values.find((value) => typeof value === "number" && !Number.isInteger(value)) ?? values[0] ?? null;
}

export const inferSchemaFromSamples = (samples: Json[]): JsonObject => inferSchemaFromExample(mergeSamples(samples));

/** Returns the keys that every object in `samples` has with a value other than null. */
export function findCommonKeys(samples: Json[]): string[] {
  const objects = samples.filter(isObject);
  return Object.keys(objects[0] ?? {}).filter((key) =>
    objects.every((it) => (getOwnProperty(it, key) ?? null) !== null),
  );
}

function omitPlaceholders(value: Json): Json {
  if (Array.isArray(value)) return value.filter((item) => !isPlaceholder(item)).map(omitPlaceholders);
  if (!isObject(value)) return value;
  const entries = Object.entries(value).filter(([, member]) => !isPlaceholder(member));
  return Object.fromEntries(entries.map(([key, member]) => [key, omitPlaceholders(member)]));
}

/** Converts `samples` to OpenAPI's map of named examples. */
export function toExamples(samples: Json[]): JsonObject {
  const examples = samples.filter((sample) => !isPlaceholder(sample)).slice(0, MAX_EXAMPLES);
  return Object.fromEntries(examples.map((sample, index) => [index, { value: omitPlaceholders(sample) }]));
}
