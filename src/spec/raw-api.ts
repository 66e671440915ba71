import type { Json } from "../core/json.js";
import type { Api, Argument, Operation } from "./catalog.js";

/** The output of a format-specific reader. Schemas and text are not yet normalised. */
export interface RawApi {
  format: Api["format"];
  title?: Json;
  description?: Json;
  version?: string;
  basePath: string;
  operations: RawOperation[];
}

export interface RawOperation
  extends Pick<Operation, "method" | "path" | "server" | "pointer" | "operationId" | "tags" | "hints"> {
  summary?: Json;
  description?: Json;
  deprecated: boolean;
  /** Called only for operations that are kept. Throws an OperationError. */
  readContract(): Contract;
}

export interface Contract {
  parameters: RawParameter[];
  body?: RawPayload & {
    required: boolean;
    /** A tool's arguments keep the shape that it was deployed with. */
    isToolInput?: boolean;
  };
  responses: (Partial<RawPayload> & { status: number; description?: Json; hasLocation?: boolean })[];
}

export type SerializationStyle = Pick<Argument, "style" | "explode" | "allowReserved" | "contentType">;

export interface RawParameter extends Pick<Argument, "location" | "required">, SerializationStyle {
  name: string;
  description?: Json;
  /** A value must satisfy all of these schemas. */
  schemas: Json[];
}

export interface RawPayload {
  mediaType: string;
  schema: Json | undefined;
  examples: Json[];
  /** The serialisation style of each form field. */
  styles?: Map<string, SerializationStyle>;
}
