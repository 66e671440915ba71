import type { Api } from "../../spec/catalog.js";

/** Words of a title that do not identify a service. */
const GENERIC_TITLE_WORDS =
  /\b(rest(ful)?|web|http|open ?api|swagger|apis?|endpoints|spec(ification)?|reference|doc(s|umentation)?|mcp|v?\d+(\.\d+)*)\b/gi;
const PLACEHOLDER_TITLE =
  /^(|my|the|example|sample|test|default|untitled|title|app|server|service|tools?|functions?)$/i;

/** Extracts the service name from a spec's `title`: "Acme" from "Acme - REST API v2". Undefined if it has none. */
export function extractServiceName(title: string): string | undefined {
  // Such a title comes from a file name.
  if (/^[a-z\d]+([-_][a-z\d]+)*[-_](functions|tools)$/.test(title)) return undefined;
  const name = title
    .replaceAll("_", " ")
    .replace(/\(.*?\)|(,|:| with | for | by ).*/g, "")
    .replace(GENERIC_TITLE_WORDS, "")
    .replace(/^[\s\-_:|]+|[\s\-_:|]+$/g, "")
    .replace(/\s+/g, " ");
  return PLACEHOLDER_TITLE.test(name) ? undefined : name;
}

export const inferServiceNames = (apis: readonly Api[]): Record<string, string> =>
  Object.fromEntries(
    apis.flatMap(({ id, title }) => {
      const name = extractServiceName(title);
      return name ? [[id, name]] : [];
    }),
  );
