import { getOwnProperty, isObject, type Json, toCanonicalJson } from "../core/json.js";
import { memoizeWeak } from "../core/memoize.js";
import { formatCount } from "../core/numbers.js";
import { isMultiple } from "./constraints.js";
import { FORMAT_VALIDATORS } from "./formats.js";
import { compilePattern } from "./pattern.js";
import type { Direction, Schema } from "./schema.js";

/** A validation error, and its `path` from the validated value, such as `.lines[0].price`. */
export interface ValidationIssue {
  path: string;
  message: string;
}
export type Validator<T = Json> = (value: T) => ValidationIssue | undefined;

const createIssue = (message: string): ValidationIssue => ({ path: "", message });
export const prefixIssuePath = (segment: string, { path, message }: ValidationIssue): ValidationIssue => ({
  path: segment + path,
  message,
});

function createStringValidator({
  minLength = 0,
  maxLength = Infinity,
  pattern,
  format,
  enum: members,
}: Schema): Validator {
  const matcher = pattern === undefined ? undefined : compilePattern(pattern);
  const matchesFormat = format === undefined || members ? undefined : FORMAT_VALIDATORS.get(format);
  return (value) => {
    if (typeof value !== "string") return createIssue("must be a string");
    // JSON Schema counts code points, which matters only near a limit.
    const length = value.length > maxLength || value.length < minLength * 2 ? [...value].length : value.length;
    if (length < minLength) return createIssue(`must have at least ${formatCount(minLength, "character")}`);
    if (length > maxLength) return createIssue(`must have at most ${formatCount(maxLength, "character")}`);
    if (matcher && !matcher.test(value)) return createIssue(`must match the pattern ${pattern}`);
    return matchesFormat && !matchesFormat(value) ? createIssue(`must be a valid ${format}`) : undefined;
  };
}

function createNumberValidator(schema: Schema): Validator {
  const typeLimit =
    schema.format === "int32" && !schema.enum ? 2 ** 31 : schema.format === "int64" ? 2 ** 63 : Infinity;
  const {
    minimum = -typeLimit,
    maximum = typeLimit - 1,
    exclusiveMinimum = -Infinity,
    exclusiveMaximum = Infinity,
    multipleOf,
  } = schema;
  const isInteger = schema.type === "integer";
  return (value) => {
    if (typeof value !== "number" || !(isInteger ? Number.isInteger(value) : Number.isFinite(value))) {
      return createIssue(isInteger ? "must be an integer" : "must be a number");
    }
    if (value < minimum) return createIssue(`must be at least ${minimum}`);
    if (value > maximum) return createIssue(`must be at most ${maximum}`);
    if (value <= exclusiveMinimum) return createIssue(`must be greater than ${exclusiveMinimum}`);
    if (value >= exclusiveMaximum) return createIssue(`must be less than ${exclusiveMaximum}`);
    return multipleOf && !isMultiple(value, multipleOf)
      ? createIssue(`must be a multiple of ${multipleOf}`)
      : undefined;
  };
}

function createArrayValidator(schema: Schema, direction: Direction): Validator {
  const { minItems = 0, maxItems = Infinity, uniqueItems } = schema;
  const itemValidator = schema.items && VALIDATOR_COMPILERS[direction](schema.items);
  const prefixValidators = schema.prefixItems?.map(VALIDATOR_COMPILERS[direction]);
  return (value) => {
    if (!Array.isArray(value)) return createIssue("must be an array");
    if (value.length < minItems) return createIssue(`must have at least ${formatCount(minItems, "item")}`);
    if (value.length > maxItems) return createIssue(`must have at most ${formatCount(maxItems, "item")}`);
    for (let index = 0; index < value.length; index++) {
      const issue = (prefixValidators?.[index] ?? itemValidator)?.(value[index] as Json);
      if (issue) return prefixIssuePath(`[${index}]`, issue);
    }
    const hasDuplicates = uniqueItems && value.length > 1 && new Set(value.map(toCanonicalJson)).size < value.length;
    return hasDuplicates ? createIssue("must not repeat an item") : undefined;
  };
}

function createObjectValidator(schema: Schema, direction: Direction): Validator {
  const { properties, additional, minProperties = 0, maxProperties = Infinity } = schema;
  const exemptFlag = direction === "request" ? "readOnly" : "writeOnly";
  const required = (schema.required ?? []).filter((name) => !properties?.get(name)?.[exemptFlag]);
  const validators = new Map(
    [...(properties ?? [])].map(([name, property]) => [name, VALIDATOR_COMPILERS[direction](property)]),
  );
  const additionalValidator = additional ? VALIDATOR_COMPILERS[direction](additional) : undefined;
  const nameValidator = schema.propertyNames && VALIDATOR_COMPILERS[direction](schema.propertyNames);
  return (value) => {
    if (!isObject(value)) return createIssue("must be an object");
    for (const name of required)
      if (getOwnProperty(value, name) === undefined) return { path: `.${name}`, message: "is required" };
    let size = 0;
    for (const name in value) {
      const member = value[name];
      if (member === undefined) continue;
      size++;
      const validator = validators.get(name);
      if (!validator && (additional === false || nameValidator?.(name)))
        return { path: `.${name}`, message: "is not a known property" };
      const issue = (validator ?? additionalValidator)?.(member);
      if (issue) return prefixIssuePath(`.${name}`, issue);
    }
    if (size < minProperties) return createIssue(`must have at least ${formatCount(minProperties, "field")}`);
    return size > maxProperties ? createIssue(`must have at most ${formatCount(maxProperties, "field")}`) : undefined;
  };
}

function createUnionValidator(variants: Schema[], exclusive: boolean, direction: Direction): Validator {
  const validators = variants.map(VALIDATOR_COMPILERS[direction]);
  return (value) => {
    let matchCount = 0;
    let deepestIssue: ValidationIssue | undefined;
    for (const validator of validators) {
      const issue = validator(value);
      if (!issue && !exclusive) return undefined;
      if (!issue) matchCount++;
      else if (issue.path.length > (deepestIssue?.path.length ?? 0)) deepestIssue = issue;
    }
    if (matchCount) return matchCount > 1 ? createIssue("must match only one of its alternatives") : undefined;
    return deepestIssue ?? createIssue("must match one of its alternatives");
  };
}

function createEnumValidator(members: Json[]): Validator {
  const toEnumKey = (value: Json) => (typeof value === "object" ? `\0${toCanonicalJson(value)}` : value);
  const keys = new Set(members.map(toEnumKey));
  return (value) => {
    if (keys.has(toEnumKey(value))) return undefined;
    const listedMembers = members.slice(0, 12).map((member) => JSON.stringify(member));
    return createIssue(
      `must be one of ${listedMembers.join(", ")}${members.length > listedMembers.length ? ", …" : ""}`,
    );
  };
}

function createTypeValidator(schema: Schema, direction: Direction): Validator {
  if (schema.variants) return createUnionValidator(schema.variants, schema.exclusive === true, direction);
  switch (schema.type) {
    case "string":
      return createStringValidator(schema);
    case "number":
    case "integer":
      return createNumberValidator(schema);
    case "array":
      return createArrayValidator(schema, direction);
    case "object":
      return createObjectValidator(schema, direction);
    case "boolean":
      return (value) => (typeof value === "boolean" ? undefined : createIssue("must be true or false"));
    case "null":
      return (value) => (value === null ? undefined : createIssue("must be null"));
    default:
      return () => undefined;
  }
}

function compileValidator(schema: Schema, direction: Direction): Validator {
  const typeValidator = createTypeValidator(schema, direction);
  const enumValidator = schema.enum && createEnumValidator(schema.enum);
  const notValidator = schema.not && VALIDATOR_COMPILERS[direction](schema.not);
  if (!enumValidator && !notValidator && !schema.nullable) return typeValidator;
  return (value) => {
    if (value === null && schema.nullable) return undefined;
    return (
      enumValidator?.(value) ??
      typeValidator(value) ??
      (notValidator && !notValidator(value)
        ? createIssue("has a value or a combination of fields that is not allowed")
        : undefined)
    );
  };
}

/** Compiles on first use, so that cyclic schemas terminate and unused branches are never compiled. */
const createLazyCompiler = (direction: Direction) =>
  memoizeWeak((schema: Schema): Validator => {
    if (
      !schema.properties &&
      !schema.items &&
      !schema.variants &&
      !schema.additional &&
      !schema.not &&
      !schema.prefixItems
    ) {
      return compileValidator(schema, direction);
    }
    let validator: Validator | undefined;
    return (value) => {
      validator ??= compileValidator(schema, direction);
      return validator(value);
    };
  });

export const VALIDATOR_COMPILERS: Record<Direction, (schema: Schema) => Validator> = {
  request: createLazyCompiler("request"),
  response: createLazyCompiler("response"),
};

export const formatValidationIssue = (issue: ValidationIssue | undefined): string | undefined =>
  issue && `${issue.path.replace(/^\./, "") || "value"} ${issue.message}`;
