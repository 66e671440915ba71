import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Ajv } from "ajv";
import addFormats from "ajv-formats";
import { readCatalog } from "../../src/spec/read.js";

/**
 * Writes `files` into a new temporary directory and returns its path. Content other than text or bytes is written as
 * JSON.
 */
export function writeTempFiles(files) {
  const directory = mkdtempSync(join(tmpdir(), "files-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    const isRaw = typeof content === "string" || Buffer.isBuffer(content);
    writeFileSync(join(directory, name), isRaw ? content : JSON.stringify(content));
  }
  return directory;
}

export const writeSpecFile = (content, name = "spec.json") => join(writeTempFiles({ [name]: content }), name);

export const readTestCatalog = (content, options = {}) => readCatalog([writeSpecFile(content)], options);

export const createSpec = (paths, schemas = {}) => ({
  openapi: "3.1.0",
  info: { title: "Test", version: "1" },
  paths,
  components: { schemas },
});

export const createJsonContent = (schema) => ({ content: { "application/json": { schema } } });
export const createRef = (name) => ({ $ref: `#/components/schemas/${name}` });
export const createObjectSchema = (properties, required = []) => ({ type: "object", properties, required });
export const STRING_SCHEMA = { type: "string" };

/** A spec whose one operation takes `schema` as its body. */
export const createRequestSpec = (schema, schemas = {}) =>
  createSpec(
    { "/things": { post: { operationId: "send", requestBody: { required: true, ...createJsonContent(schema) } } } },
    schemas,
  );

/** A spec whose one operation answers with `schema`. */
export const createResponseSpec = (schema, schemas = {}) =>
  createSpec({ "/things": { get: { operationId: "fetch", responses: { 200: createJsonContent(schema) } } } }, schemas);

export const readFirstOperation = async (content, options = {}) =>
  (await readTestCatalog(content, options)).operations[0];
export const readNormalizedSchema = async (schema, schemas = {}) =>
  (await readFirstOperation(createResponseSpec(schema, schemas))).success.schema;
export const getNames = (list) => list.map(({ name }) => name);

export function createAjv() {
  const ajv = new Ajv({ strict: false, logger: false, unicodeRegExp: false, multipleOfPrecision: 8 });
  addFormats(ajv, ["date", "date-time", "email", "uuid", "uri", "ipv4", "ipv6", "hostname"]);
  return ajv;
}
