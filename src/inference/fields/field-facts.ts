import type { Json } from "../../core/json.js";
import { memoize } from "../../core/memoize.js";
import { singularizeWord, splitWords } from "../../core/words.js";
import type { Argument } from "../../spec/catalog.js";
import { isPersonWord } from "../lexicon/persons.js";
import { isWrapperName } from "../lexicon/wrappers.js";
import { getElementSchema, getSchemaAtPath } from "../schema-utils.js";
import type { ApiTraits } from "./api-traits.js";
import { normalizeNoun } from "./nouns.js";
import type { FieldDeclaration } from "./subjects.js";

/** A declaration with the normalised properties that rules match against. */
export interface FieldFacts extends FieldDeclaration, Pick<ApiTraits, "domains" | "amountUnit" | "uriNamespace"> {
  /** The name as the spec writes it. */
  rawName: string;
  /** The name in lower-case words with spaces between, the last one singular. */
  name: string;
  /** The noun of the entity that has this field: the nearest enclosing non-wrapper object, or else the resource. */
  owner: string;
  isOwnerPerson: boolean;
  /** `owner`, or the empty string if that is the record itself. */
  entity: string;
  /** The schema's examples or, if it has none, those of the same field elsewhere in the API. */
  examples: readonly Json[];
  /** Some operation creates records of `resource`. */
  isCreatable: boolean;
  /** The arguments that identify a record by this field. */
  referringArguments: readonly Argument[];
  /** The value is a path parameter, or some path has it, even one of an operation that is not in the catalog. */
  isInPath: boolean;
}

export const normalizeFieldName: (name: string) => string = memoize((name) => {
  const words = splitWords(name);
  const last = words.at(-1) ?? "";
  const skipsSingularization =
    last.length < 3 || /^(?:data|media|metadata|sms|dns|tls|cors|gps|ios|news|series)$/.test(last);
  return [...words.slice(0, -1), skipsSingularization ? last : singularizeWord(last)].join(" ");
});

export const getLastWord = (phrase: string): string => phrase.slice(phrase.lastIndexOf(" ") + 1);

/** Objects that describe their parent, or another record of its kind, although they are no wrappers. */
const SAME_ENTITY_NAME = /^(?:profile|name|child|parent|)$/;

export function analyzeField(declaration: FieldDeclaration, traits: ApiTraits): FieldFacts {
  const { resource, names, schema, field } = declaration;
  const { domains, amountUnit, uriNamespace } = traits;
  const noun = normalizeNoun(resource?.noun ?? "", resource?.localNoun, domains);
  const nearestName = names
    .slice(0, -1)
    .filter((name) => !isWrapperName(name) || (!noun && normalizeFieldName(name) === "item"))
    .map(normalizeFieldName)
    .findLast((name) => !SAME_ENTITY_NAME.test(name));
  const entity =
    nearestName === undefined || nearestName === noun || nearestName === getLastWord(noun) ? "" : nearestName;
  const owner = entity || noun;
  const referringArguments = (resource && field && traits.getReferringArguments(resource, field)) ?? [];
  const relatedSchemas = [
    field && getSchemaAtPath(resource?.schema, field),
    ...referringArguments.map((argument) => getElementSchema(argument.schema)),
  ];
  const rawName = names.at(-1) ?? "";
  return {
    ...declaration,
    domains,
    amountUnit,
    uriNamespace,
    rawName,
    name: normalizeFieldName(rawName),
    owner,
    entity,
    isOwnerPerson:
      (!entity && !!resource?.person) ||
      (isPersonWord(getLastWord(owner)) &&
        !/(?<!user|member|customer) (?:profile|operator|editor|identity)$/.test(owner)),
    examples:
      schema.examples ?? relatedSchemas.find((other) => other?.examples && other.type === schema.type)?.examples ?? [],
    isCreatable: traits.creatableResources.has(resource?.name),
    referringArguments,
    isInPath:
      declaration.isPathParameter ||
      referringArguments[0]?.location === "path" ||
      (declaration.role === "label" && !!resource && traits.isNamedInSkippedPath(resource)),
  };
}
