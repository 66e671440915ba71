import { getOwnProperty, isObject, type Json } from "../core/json.js";
import { findEnvelope, getBodyInputs, stripCredentials, toArguments, type UnnamedArgument } from "./arguments.js";
import type { Operation, RequestBody, ResponseSpec } from "./catalog.js";
import { toPlainText } from "./descriptions.js";
import type { DocumentStore } from "./documents.js";
import { addExample, inferSchemaFromExample } from "./examples.js";
import { completePatchSchema } from "./json-patch.js";
import type { Normalizer } from "./normalize.js";
import { OperationError } from "./raw.js";
import type { Contract, RawPayload } from "./raw-api.js";
import type { Schema } from "./schema.js";

export interface SpecContext {
  documents: DocumentStore;
  normalizer: Normalizer;
}

export type OperationSignature = Pick<Operation, "arguments" | "forms" | "body" | "success" | "errors">;

/** A schema with at most this many fields, such as `ok` and `error`, may be an envelope that many responses share. */
const MAX_ENVELOPE_FIELDS = 2;

const isStructured = (mediaType: string): boolean => /json|form/i.test(mediaType);

/** Examples of JSON are often written as a string. */
function parseExample(example: Json): Json {
  if (typeof example !== "string" || !/^\s*[{[]/.test(example)) return example;
  try {
    return JSON.parse(example);
  } catch {
    return example;
  }
}

/**
 * Returns the part of `example` that `schema` does not describe: all of it, or the fields that an envelope does not
 * list.
 */
function findUndocumentedPart(schema: Schema | undefined, example: Json | undefined): Json | undefined {
  if (typeof example !== "object" || example === null || schema?.variants || schema?.additional !== undefined)
    return undefined;
  if (!schema?.type) return example;
  if (Array.isArray(example)) return schema.items && !schema.items.type && !schema.items.variants ? example : undefined;
  if (schema.type !== "object" || (schema.properties?.size ?? 0) > MAX_ENVELOPE_FIELDS) return undefined;
  // If the schema describes a list of records, the example's other fields are an envelope that would hide it.
  if (schema.properties?.values().some(({ items }) => items?.properties?.size && !items.properties.has("message")))
    return undefined;
  const extra = Object.entries(example).filter(([name]) => !schema.properties?.has(name));
  return extra.length ? Object.fromEntries(extra) : undefined;
}

function readPayloadSchema(
  payload: Partial<RawPayload>,
  { normalizer }: SpecContext,
  isResponse: boolean,
): Schema | undefined {
  const { mediaType = "", schema: rawSchema, examples = [] } = payload;
  const values = isStructured(mediaType) ? examples.map(parseExample) : examples;
  let schema = rawSchema === undefined ? undefined : normalizer.normalizeSchema(rawSchema);
  const undocumented = isResponse || !schema?.properties ? findUndocumentedPart(schema, values[0]) : undefined;
  if (undocumented) schema = normalizer.normalizeSchema(rawSchema, inferSchemaFromExample(undocumented));
  if (schema) for (const value of values) addExample(schema, value);
  return schema;
}

function readParameterInputs({ parameters }: Contract, { normalizer }: SpecContext): UnnamedArgument[] {
  return parameters.flatMap(({ name, schemas, description, ...parameter }) => {
    let schema = normalizer.normalizeSchema(...schemas);
    const unsatisfiableReason = normalizer.getUnsatisfiableReason(schema);
    if (unsatisfiableReason && parameter.required)
      throw new OperationError(`no value can be made for its parameter "${name}": ${unsatisfiableReason}`);
    if (unsatisfiableReason || schema.type === "null") return [];
    // A URL cannot encode null, and a parameter is sent even if it reuses the schema of a read-only property.
    if (schema.nullable || schema.readOnly) schema = { ...schema, nullable: undefined, readOnly: undefined };
    if (!schema.type && !schema.variants) schema = { ...schema, type: "string" };
    return [
      {
        ...parameter,
        path: [name],
        schema,
        description: normalizer.normalizeDescription(description) ?? schema.description,
      },
    ];
  });
}

function readRequestBody(rawBody: Contract["body"], context: SpecContext): RequestBody | undefined {
  if (!rawBody) return undefined;
  // A body with an unknown schema cannot be used for training, so a broken reference throws here.
  context.documents.resolveObject(rawBody.schema);
  const { mediaType, required } = rawBody;
  const isText = /^text\/|xml|yaml/i.test(mediaType);
  const fallbackSchema: Schema = isStructured(mediaType)
    ? { type: "object" }
    : { type: "string", ...(!isText && { format: "binary" }) };
  const declaredSchema = readPayloadSchema(rawBody, context, false);
  const unsatisfiableReason = declaredSchema && context.normalizer.getUnsatisfiableReason(declaredSchema);
  if (unsatisfiableReason) throw new OperationError(`no value can be made for its body: ${unsatisfiableReason}`);
  const schema = completePatchSchema(
    declaredSchema?.type || declaredSchema?.variants ? declaredSchema : fallbackSchema,
    mediaType,
  );
  const envelope = rawBody.isToolInput ? undefined : findEnvelope(schema);
  return {
    mediaType,
    required,
    // A tool receives the model's arguments unchanged, so no client adds a credential that it requires.
    schema: stripCredentials(schema, !!rawBody.isToolInput, envelope),
    ...(envelope !== undefined && { envelope }),
  };
}

function readResponses(
  { responses: rawResponses }: Contract,
  method: string,
  context: SpecContext,
): Pick<OperationSignature, "success" | "errors"> {
  const readResponse = (response: Contract["responses"][number], status = response.status): ResponseSpec => {
    const schema = status === 204 || method === "HEAD" ? undefined : readPayloadSchema(response, context, true);
    const isDocumented = schema?.type || schema?.variants;
    return {
      status,
      description: toPlainText(response.description, 200),
      mediaType: response.mediaType,
      ...(response.hasLocation && { hasLocation: true }),
      ...(isDocumented && { schema }),
    };
  };
  const getUnsatisfiableReason = ({ schema }: ResponseSpec) =>
    schema && context.normalizer.getUnsatisfiableReason(schema);
  const successes = rawResponses.filter(({ status }) => status >= 200 && status < 300);
  const withBody = successes.filter(
    (response) => response.status !== 204 && (response.schema || response.examples?.length),
  );
  const fallback = rawResponses.find(({ status }) => status === 0);
  const chosen = (method === "POST" && withBody.find(({ status }) => status === 201)) || withBody[0] || successes[0];
  const redirect = rawResponses.find(({ status }) => status >= 300 && status < 400 && status !== 304);
  // With no success documented, `default` describes it, unless it is plainly the error.
  const isError = /error|fail|unexpected|problem/i.test(
    JSON.stringify([fallback?.description, isObject(fallback?.schema) && getOwnProperty(fallback.schema, "$ref")]),
  );
  const implied = chosen || isError ? undefined : fallback;
  const success = chosen
    ? readResponse(chosen)
    : implied
      ? readResponse(implied, 200)
      : redirect
        ? readResponse(redirect)
        : { status: 200 };
  const unsatisfiableReason = getUnsatisfiableReason(success);
  if (unsatisfiableReason) throw new OperationError(`no value can be made for its response: ${unsatisfiableReason}`);
  const failures = rawResponses.filter((response) => response.status >= 400 || (response === fallback && !implied));
  return {
    success,
    errors: failures.map((response) => readResponse(response)).filter((error) => !getUnsatisfiableReason(error)),
  };
}

/** Reads the arguments, body and responses of `contract`. Throws an OperationError. */
export function readSignature(
  contract: Contract,
  method: string,
  context: SpecContext,
  description: string,
): OperationSignature {
  const body = readRequestBody(contract.body, context);
  const applyStyle = (input: UnnamedArgument): UnnamedArgument => ({
    ...input,
    ...contract.body?.styles?.get(input.path[0] ?? ""),
  });
  const alternatives = body
    ? getBodyInputs(body.schema, body.required, body.envelope).map((form) => form.map(applyStyle))
    : [[]];
  return {
    ...toArguments(readParameterInputs(contract, context), alternatives, description),
    ...(body && { body }),
    ...readResponses(contract, method, context),
  };
}
