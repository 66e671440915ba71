import { isObject, type Json, type JsonObject, toCanonicalJson } from "../core/json.js";
import type { Api, Operation } from "./catalog.js";
import { asObject, asText, type Warn } from "./raw.js";
import type { RawApi, RawOperation } from "./raw-api.js";

interface ToolEntry {
  tool: JsonObject;
  pointer: string;
}

/**
 * Keys that contain tools: in a JSON-RPC reply, a request body, a Gemini tool, an OpenAI wrapper or a BFCL test case.
 */
const CONTAINER_KEYS = [
  "result",
  "tools",
  "functions",
  "functionDeclarations",
  "function_declarations",
  "function",
  "toolSpec",
];
const INPUT_KEYS = ["inputSchema", "input_schema", "parameters", "parametersJsonSchema"];

const getInputSchema = (tool: JsonObject): Json | undefined => INPUT_KEYS.map((key) => tool[key]).find(isObject);

function findToolEntries(value: Json | undefined, pointer: string): ToolEntry[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => findToolEntries(item, `${pointer}/${index}`));
  if (!isObject(value)) return [];
  const containerKey = CONTAINER_KEYS.find((key) => typeof value[key] === "object");
  if (containerKey) return findToolEntries(value[containerKey], `${pointer}/${containerKey}`);
  const isTool =
    getInputSchema(value) || (value.name && /\/(tools|functions?)(\/\d+)?$/.test(pointer)) || value.type === "function";
  return isTool || (pointer && value.name && value.description) ? [{ tool: value, pointer }] : [];
}

function readHints(annotations: JsonObject): Operation["hints"] {
  const hints = (["readOnly", "destructive", "idempotent"] as const).flatMap((hint) => {
    const value = annotations[`${hint}Hint`];
    return typeof value === "boolean" ? [[hint, value] as const] : [];
  });
  return hints.length ? Object.fromEntries(hints) : undefined;
}

/** Returns the leading sentences that most `descriptions` share, which describe no particular tool. */
function findCommonPreamble(descriptions: string[]): string {
  const prefixes = descriptions.flatMap((text) =>
    Array.from(text.slice(0, 1000).matchAll(/[.:] (?=\S)/g), ({ index }) => text.slice(0, index + 2)),
  );
  const commonPrefixes = [...Map.groupBy(prefixes, (prefix) => prefix)].filter(
    ([, occurrences]) => occurrences.length > Math.max(2, descriptions.length / 2),
  );
  return commonPrefixes.reduce((longest, [prefix]) => (prefix.length > longest.length ? prefix : longest), "");
}

function detectToolFormat(entries: ToolEntry[]): Api["format"] {
  if (entries.some(({ tool }) => tool.inputSchema)) return "mcp";
  return entries.some(({ tool }) => asObject(tool.parameters).type === "dict") ? "bfcl" : "openai-tools";
}

export const isToolList = (document: Json): boolean =>
  findToolEntries(document, "").some(
    ({ tool, pointer }) => tool.name && (getInputSchema(tool) || /tools|function/.test(pointer)),
  );

export function readToolList(document: Json, warn: Warn): RawApi {
  const entries = findToolEntries(document, "");
  const preamble = findCommonPreamble(entries.map(({ tool }) => asText(tool.description) ?? ""));
  if (typeof (asObject(asObject(document).result).nextCursor ?? asObject(document).nextCursor) === "string") {
    warn(asObject(document), "This is one page of a longer tool list. Save the other pages and name them too.");
  }
  const seen = new Set<string>();
  const operations = entries.flatMap(({ tool, pointer }): RawOperation[] => {
    const name = asText(tool.name);
    if (!name) warn(tool, "A tool with no name is left out.");
    // Test cases and request logs repeat their tools.
    const content = toCanonicalJson(tool);
    if (!name || seen.has(content)) return [];
    seen.add(content);
    const description = asText(tool.description);
    const annotations = asObject(tool.annotations);
    const toPayload = (schema: Json | undefined) => ({ mediaType: "application/json", schema, examples: [] });
    const input = asObject(asObject(getInputSchema(tool)).json ?? getInputSchema(tool));
    const takesArguments =
      Object.keys(asObject(input.properties)).length || input.$ref || input.allOf || input.oneOf || input.anyOf;
    const output = [tool.outputSchema, tool.output_schema, tool.response].find(isObject);
    return [
      {
        method: "POST",
        path: `/${name}`,
        pointer,
        operationId: name,
        summary: tool.title ?? annotations.title,
        description: description?.startsWith(preamble) ? description.slice(preamble.length) : description,
        tags: [],
        hints: readHints(annotations),
        deprecated: tool.deprecated === true,
        readContract: () => ({
          parameters: [],
          body: takesArguments ? { ...toPayload(input), required: true, isToolInput: true } : undefined,
          responses: [{ status: 200, ...(output && toPayload(output)) }],
        }),
      },
    ];
  });
  const serverInfo = asObject(asObject(document).serverInfo);
  return {
    format: detectToolFormat(entries),
    title: serverInfo.title ?? serverInfo.name,
    version: asText(serverInfo.version),
    description: serverInfo.description ?? preamble.replace(/(?<=\. )[^.]*: $/, ""),
    basePath: "",
    operations,
  };
}
