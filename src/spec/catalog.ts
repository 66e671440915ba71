import type { FieldPath, Json, JsonObject } from "../core/json.js";
import type { Schema } from "./schema.js";

/** Everything that was read from one or more specs. All its text is scrubbed. */
export interface Catalog {
  apis: Api[];
  operations: Operation[];
  skipped: SkippedOperation[];
  warnings: SpecWarning[];
}

export interface Api {
  /** A slug that is safe as a directory name and unique in the catalog. */
  id: string;
  title: string;
  description?: string;
  version?: string;
  format: "openapi" | "swagger" | "postman" | "mcp" | "openai-tools" | "bfcl";
  /** Such as `/api/v3`; empty when there is none. */
  basePath: string;
  /** The file's name or the URL, without credentials or query. For an MCP server, `mcp:` and its title. */
  source: string;
  /** SHA-256 of the parsed content, so that it does not depend on how the file was saved. */
  hash: string;
}

/** Whether the operations of `api` are named functions, with no HTTP method or path of their own. */
export const isToolListApi = ({ format }: Api): boolean => !["openapi", "swagger", "postman"].includes(format);

export interface Operation {
  /** The tool's name: portable, and unique in the catalog. */
  name: string;
  /** The name derived from the spec, present if a profile overrides `name`. */
  specName?: string;
  api: string;
  /** Upper case. A tool from a tool list is `POST /<its name>`. */
  method: string;
  /** The spec's own path key, with each placeholder reduced to its name: `{name=books/*}` is `{name}`. */
  path: string;
  /** Present if the operation or its path declares `servers`: its base path, and the API's, which it replaces. */
  server?: { basePath: string; defaultBasePath: string };
  pointer: string;
  operationId?: string;
  summary?: string;
  description?: string;
  tags: string[];
  /** Never holds a read-only property, or a credential that a client adds. */
  arguments: Argument[];
  /** Where the body is a union: its alternatives. A call uses the body arguments of exactly one. */
  forms?: Form[];
  body?: RequestBody;
  /** The response to a successful call. */
  success: ResponseSpec;
  /** The documented failures; `status` 0 stands for `default`, and `4XX` is 400. */
  errors: ResponseSpec[];
  /** A tool list's annotations. */
  hints?: { readOnly?: boolean; destructive?: boolean; idempotent?: boolean };
}

export interface Argument {
  /** Portable, and unique in the tool. */
  name: string;
  location: "path" | "query" | "header" | "body";
  /** A parameter's name in the spec, or the path in the body: `["data", "name"]`, or empty for the whole body. */
  path: FieldPath;
  /** Required by every form. */
  required: boolean;
  /**
   * The schema that the tool shows: acyclic, with deep optional properties pruned. Every value valid for it is valid
   * for the spec.
   */
  schema: Schema;
  description?: string;
  /** How a list or object is written in a URL or form. */
  style?: string;
  explode?: boolean;
  /** Reserved characters of a query or form value are sent unescaped. */
  allowReserved?: boolean;
  /**
   * For a path value that spans segments: its form, such as `projects/*` followed by more collections, where `*` is one
   * segment and `**` any number. The slashes of a matching value are sent unescaped.
   */
  pathTemplate?: string;
  /** The media type of its part in a multipart body. */
  contentType?: string;
}

export interface Form {
  /** The body arguments that this alternative allows, by name, each with its own schema and `required`. */
  arguments: Argument[];
}

export interface RequestBody {
  mediaType: string;
  required: boolean;
  /** The whole body, unpruned, without credentials. */
  schema: Schema;
  /** The property, such as `data`, that holds all the body's arguments. */
  envelope?: string;
}

export interface ResponseSpec {
  status: number;
  description?: string;
  mediaType?: string;
  /** It documents a `Location` header. */
  hasLocation?: boolean;
  /** Absent where no body is documented. Where there is only an example, the schema is derived from it. */
  schema?: Schema;
}

export interface SkippedOperation {
  name: string;
  api: string;
  method: string;
  path: string;
  pointer: string;
  cause: "deprecated" | "filtered" | "credentials" | "flawed";
  reason: string;
}

export interface SpecWarning {
  api: string;
  pointer: string;
  message: string;
}

/** A tool as a model sees it. */
export interface ToolDefinition {
  name: string;
  description: string;
  /** Self-contained JSON Schema with a plain object at its root. */
  parameters: JsonObject;
}

/** A tool that is offered to the model in one conversation. */
export interface ToolOffer {
  name: string;
  /** Present if a large tool is trimmed: the retained arguments, in the definition's order. */
  arguments?: string[];
}

/** A call as the API sees it. */
export interface ApiCall {
  endpoint: string;
  method: string;
  /** Path, query and header values, under their names in the spec. */
  parameters: JsonObject;
  body?: Json;
}

export interface ApiResponse {
  status: number;
  body?: Json;
}
