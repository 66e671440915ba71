import { memoizeWeak } from "../../core/memoize.js";
import type { Schema } from "../../spec/schema.js";
import { type FieldFacts, normalizeFieldName } from "./field-facts.js";
import { type Classification, useGenerator } from "./rules.js";
import { inferSums } from "./sums.js";

/** Arrays that a successful response leaves empty. */
const EMPTY_ARRAY_NAME = /(?:error|warning|failure|violation|mention|embed|^b?cc)$|^mention /;

export function classifyArray({ name, direction }: FieldFacts): Classification {
  const isEmpty = direction === "response" && EMPTY_ARRAY_NAME.test(name);
  return useGenerator("list", { id: "array", ...(isEmpty && { isEmpty }) });
}

/** Properties that match an earlier pattern are included first. */
const PREFERRED_NAMES = [
  /^(?:id|gid|name|title|key|value|label|text|email|amount|currency|status|type|quantity|street|line1|city|postal code|country|first name|last name|username|content|image|role|start|end)$/,
  /(?:name|title|date|price|amount|count|description|code|state|url|id)$/,
];
const FAILURE_NAME = /^(?:error|failure|deletion|deleted at)/;
const LABEL_MAP_NAME =
  /(?:metadata|meta|label|annotation|tag|attribute|property|extra|context|selector|variable|custom data)$/;

/** Many fields of a large API share one schema. */
const analyzeProperties = memoizeWeak((schema: Schema) => {
  const names = [...(schema.properties?.keys() ?? [])];
  const findNames = (pattern: RegExp) => names.filter((property) => pattern.test(normalizeFieldName(property)));
  const preferred = [...new Set(PREFERRED_NAMES.flatMap(findNames))];
  return { names, preferred, avoided: findNames(FAILURE_NAME), totals: inferSums(schema) };
});

export function classifyObject({ schema, name, direction }: FieldFacts): Classification {
  const { additional } = schema;
  const { names, preferred, avoided, totals } = analyzeProperties(schema);
  const holdsScalars = additional !== false && additional?.type !== "object" && additional?.type !== "array";
  const isLabelMap = names.length === 0 && holdsScalars && LABEL_MAP_NAME.test(name);
  return useGenerator(names.length || isLabelMap || direction === "response" ? "object" : "unknown", {
    id: "object",
    ...(preferred.length > 0 && { preferred }),
    ...(avoided.length > 0 && { avoided }),
    ...(isLabelMap && { isLabelMap }),
    ...(totals.length > 0 && { totals }),
  });
}
