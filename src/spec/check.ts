import { isObject, type Json, type JsonObject } from "../core/json.js";
import { memoizeWeak } from "../core/memoize.js";
import { formatSuggestion } from "../core/words.js";
import type { Argument, Operation } from "./catalog.js";
import { buildRequestBody } from "./http.js";
import type { Direction, Schema } from "./schema.js";
import { formatValidationIssue, prefixIssuePath, VALIDATOR_COMPILERS, type Validator } from "./validators.js";

export { compilePattern } from "./pattern.js";

const createValidatorCache = (direction: Direction) =>
  memoizeWeak((schema: Schema) => {
    const validateValue = VALIDATOR_COMPILERS[direction](schema);
    return (value: Json) => formatValidationIssue(validateValue(value));
  });

const validatorCaches = { request: createValidatorCache("request"), response: createValidatorCache("response") };

/**
 * Returns a function that gives a value's validation error, such as `lines[0].price must be at least 0`, or undefined.
 */
export const getValidator = (schema: Schema, direction: Direction): ((value: Json) => string | undefined) =>
  validatorCaches[direction](schema);

const buildArgumentsSchema = (argumentList: Argument[]): Schema => ({
  type: "object",
  properties: new Map(argumentList.map((argument) => [argument.name, argument.schema])),
  required: argumentList.filter((argument) => argument.required).map((argument) => argument.name),
});

const getArgumentsValidator = memoizeWeak((operation: Operation): Validator<JsonObject> => {
  const parameters = operation.arguments.filter((argument) => argument.location !== "body");
  const validateAll = VALIDATOR_COMPILERS.request(buildArgumentsSchema(operation.arguments));
  const forms = operation.forms?.map((form) => {
    const argumentList = [...parameters, ...form.arguments];
    return {
      names: new Set(argumentList.map((argument) => argument.name)),
      validate: VALIDATOR_COMPILERS.request(buildArgumentsSchema(argumentList)),
    };
  });
  const names = new Set(operation.arguments.map((argument) => argument.name));
  const body = operation.body?.schema;
  // Constraints on the whole body belong to no single argument, so they are validated separately.
  const bodySchemas = [body, body?.properties?.get(operation.body?.envelope ?? "")].flatMap(
    (schema) => schema?.variants ?? schema ?? [],
  );
  const hasLimits = bodySchemas.some(
    (bodySchema) => bodySchema.not || bodySchema.minProperties || bodySchema.maxProperties,
  );
  const validateBody = body && hasLimits ? VALIDATOR_COMPILERS.request(body) : undefined;

  return (args) => {
    for (const name in args) {
      if (!names.has(name))
        return { path: name, message: `is not a known argument.${formatSuggestion(name, [...names])}` };
    }
    const issue = validateAll(args);
    if (issue) return issue;
    if (forms) {
      const argumentNames = Object.keys(args);
      const issues = forms
        .filter((form) => argumentNames.every((name) => form.names.has(name)))
        .map((form) => form.validate(args));
      if (!issues.length) {
        const conflictingNames = argumentNames.filter((name) => !forms.every((form) => form.names.has(name)));
        return { path: conflictingNames.join(", "), message: "cannot be given together" };
      }
      if (!issues.includes(undefined)) return issues.find((schema) => schema?.message === "is required") ?? issues[0];
    }
    const requestBody = validateBody && buildRequestBody(operation, args);
    const bodyIssue = requestBody === undefined ? undefined : validateBody?.(requestBody);
    return bodyIssue && prefixIssuePath("body", bodyIssue);
  };
});

/** Validates `args` for `operation`. Returns the error message, or undefined if they are valid. */
export const checkArguments = (operation: Operation, args: Json): string | undefined =>
  isObject(args) ? formatValidationIssue(getArgumentsValidator(operation)(args)) : "arguments must be an object";

/** Whether a response may hold `value` where it declares `schema`. */
export const isValid = (value: Json, schema: Schema): boolean =>
  VALIDATOR_COMPILERS.response(schema)(value) === undefined;

/** Returns the first empty value that `schema` accepts; undefined if there is none. */
export const getEmptyValue = memoizeWeak((schema: Schema): Json | undefined =>
  [null, "", [], {}, false, 0].find((empty) => isValid(empty, schema)),
);
