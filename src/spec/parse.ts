import { CORE_SCHEMA, loadAll, mergeTag, YAMLException } from "js-yaml";
import type { ParseError } from "jsonc-parser";
import { ApidrillError } from "../core/errors.js";
import type { Json } from "../core/json.js";
import { loadPackage } from "../core/load-package.js";
import { formatNumber } from "../core/numbers.js";
import { splitWords } from "../core/words.js";
import { getYamlHint } from "../core/yaml-hint.js";
import { LIMITS } from "./limits.js";

const LOOKS_LIKE_JSON = /^\s*(\/[/*]|(\[\s*)?\{\s*["/])/;

const YAML_OPTIONS = {
  // The core schema leaves dates as the strings that were written; `json` tolerates a repeated key.
  schema: CORE_SCHEMA.withTags(mergeTag),
  json: true,
  maxAliases: LIMITS.aliases,
  maxDepth: LIMITS.nesting,
  maxTotalMergeKeys: LIMITS.values / 10,
};

/**
 * Parses JSON, JSON Lines (into an array) or YAML, whatever the file is called. `name` is for messages.
 * Throws `syntax-error` with the line and column, or `too-large`. Empty text gives null.
 */
export function parseText(text: string, name: string): Json {
  checkDelimiterCount(text, name);
  const value =
    parseJson(text) ??
    parseJsonLines(text, name) ??
    (LOOKS_LIKE_JSON.test(text) ? parseLooseJson : parseYaml)(text, name);
  checkExpandedSize(value, name, text.length);
  return value;
}

/** A file that only repeats `{},` can be within the size limit and still exhaust the heap. */
function checkDelimiterCount(text: string, name: string): void {
  let delimiterCount = 0;
  for (const delimiter of text.length > LIMITS.delimiters ? ["\n", ",", "- ", "[", "{"] : []) {
    for (let index = text.indexOf(delimiter); index >= 0; index = text.indexOf(delimiter, index + 1)) {
      if (++delimiterCount <= LIMITS.delimiters) continue;
      const limit = formatNumber(LIMITS.delimiters);
      throw new ApidrillError("too-large", `${name} has more than ${limit} lines, commas and brackets.`);
    }
  }
}

function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** JSON with comments or trailing commas. */
function parseLooseJson(text: string, name: string): Json {
  const { getNodeValue, parseTree, printParseErrorCode } = loadPackage<typeof import("jsonc-parser")>("jsonc-parser");
  const errors: ParseError[] = [];
  try {
    const tree = parseTree(text, errors, { allowTrailingComma: true });
    const [firstError] = errors;
    if (!firstError) return tree ? getNodeValue(tree) : null;
    const lines = text.slice(0, firstError.offset).split("\n");
    const position = `${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
    // Python writes these unless it is told not to.
    const [nonNumber] = /^-?(?:NaN|Infinity)/.exec(text.slice(firstError.offset)) ?? [];
    const reason = nonNumber
      ? `${nonNumber} is no JSON number`
      : splitWords(printParseErrorCode(firstError.error)).join(" ");
    throw new ApidrillError("syntax-error", `${name}:${position}: not valid JSON: ${reason}.`);
  } catch (error) {
    throw error instanceof RangeError ? createNestingError(name) : error;
  }
}

const createNestingError = (name: string): ApidrillError =>
  new ApidrillError("too-large", `${name} nests more than ${LIMITS.nesting} levels deep, or an alias holds itself.`);

function parseYaml(text: string, name: string): Json {
  try {
    const documents = (loadAll(text, YAML_OPTIONS) as Json[]).filter((document) => document !== null);
    if (documents.length <= 1) return documents[0] ?? null;
    throw new ApidrillError(
      "syntax-error",
      `${name} holds ${documents.length} YAML documents. Give each its own file.`,
    );
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    if (/maxAliases|maxDepth|maxTotalMergeKeys/.test(error.reason)) {
      throw new ApidrillError("too-large", `${name} is past a limit: ${error.reason}.`);
    }
    // An unquoted password that starts with `*` or `!` is read as an alias or tag, which the reason would quote.
    const reason = error.reason.replace(/(?<=\b(?:alias|tag|with)\b.*?)(?: ".*"| !<.*>|: .*)/s, "");
    const position = error.mark ? `:${error.mark.line + 1}:${error.mark.column + 1}` : "";
    const hint = error.mark ? getYamlHint(text, error.mark.line) : "";
    throw new ApidrillError("syntax-error", `${name}${position}: not valid YAML: ${reason}.${hint}`);
  }
}

/** Undefined unless the first line after any comments is a whole JSON object, and another follows. */
function parseJsonLines(text: string, name: string): Json[] | undefined {
  const firstLine = /^\s*(?:(?:\/\/|#).*[\r\n]\s*)*(\{.*\})[ \t]*[\r\n]\s*[{/#]/.exec(text.slice(0, 1_000_000))?.[1];
  if (!firstLine || !parseJson(firstLine)) return undefined;
  return text.split(/\r\n?|\n/).flatMap((line, index) => {
    if (/^\s*(\/\/|#|$)/.test(line)) return [];
    const record = parseJson(line);
    if (record === undefined)
      throw new ApidrillError("syntax-error", `${name}:${index + 1}:1: this line is not valid JSON.`);
    return [record];
  });
}

/** Limits the depth and expanded size of `root`, so that later traversals can recurse without checks. */
function checkExpandedSize(root: Json, name: string, textLength: number): void {
  let [valueCount, characterCount] = [0, 0];
  const createSizeError = (amount: string) =>
    new ApidrillError("too-large", `${name} holds more than ${amount} once its aliases are expanded.`);
  // Only aliases can make a document longer than its text.
  const maxCharacters = Math.max(LIMITS.bytes, textLength);
  const visitValue = (value: Json | undefined, depth: number): void => {
    if (++valueCount > LIMITS.values) throw createSizeError(`${formatNumber(LIMITS.values)} values`);
    if (typeof value === "string") characterCount += value.length;
    if (characterCount > maxCharacters) throw createSizeError(`${LIMITS.bytes / 2 ** 20} MB of text`);
    if (typeof value !== "object" || value === null) return;
    if (depth > LIMITS.nesting) throw createNestingError(name);
    if (Array.isArray(value)) for (const item of value) visitValue(item, depth + 1);
    else {
      for (const key in value) {
        characterCount += key.length;
        visitValue(value[key], depth + 1);
      }
    }
  };
  visitValue(root, 0);
}
