import type { OperationVariant } from "../../api-model/api-model.js";
import type {
  OperationPhrase,
  PhraseComplement,
  PhraseIntent,
  PhraseIssue,
  PhraseSlot,
} from "../../api-model/phrase-model.js";
import { memoizeWeak } from "../../core/memoize.js";
import { splitWords } from "../../core/words.js";
import { createVerb, getGenericIntent } from "../lexicon/verbs.js";
import { createWordSet } from "../names.js";
import { parseChineseSummary } from "./chinese-summary.js";
import { formatWords } from "./display-names.js";
import {
  getWordStems,
  isGenericNoun,
  isPluralNoun,
  isSameNoun,
  matchesNoun,
  stripOwnerSuffix,
} from "./noun-matching.js";
import { actsOnWholeResource, chooseObject, type PhraseInput, type PhraseObject } from "./phrase-objects.js";
import type { NounGroup } from "./summary-parser.js";

const UNINFORMATIVE_NOUNS = createWordSet(
  "id identifier name key system store database server api request service platform application app form body path parameter array input user use relationship",
);
const SELF_PATH = /\/(@?me|my|self|current)(\/|$)/i;
const CREATION_VERBS = /^(add|create|send|post|upload|generate|schedule|register|publish)$/;
const MAX_TAIL_WORDS = 12;
const MAX_CLEAN_OBJECT_WORDS = 3;
/** A clause that only says how the item is identified, or that stands for an argument: "containing a given word". */
const IDENTIFYING_CLAUSE =
  /^(using|given|e|identified|specified|based|representing|to be)\b|\b(an?|the) (specific|specified|given|certain|particular|provided)\b/;

function inferClauseIntent(
  { variant: { effect, writes, operation }, parsed: { verb, groups }, owners }: PhraseInput,
  isWholeResource: boolean,
): PhraseIntent {
  if (effect === "list") return verb === "watch" ? "act" : "list";
  if (
    !writes &&
    effect === "none" &&
    getGenericIntent(verb) === "read" &&
    isWholeResource &&
    isPluralNoun(groups[0]?.words ?? []) &&
    !owners.length
  )
    return "list";
  if (!writes) return getGenericIntent(verb) === "read" && (groups.length > 0 || effect === "read") ? "read" : "act";
  const verbIntent = getGenericIntent(verb);
  const isAddOrRemove =
    /^(add|remove)$/.test(verb) &&
    groups.some(
      ({ preposition, words }) =>
        /^(to|from)$/.test(preposition ?? "") && owners.some((owner) => matchesNoun(words, owner)),
    );
  if (isAddOrRemove || (verb === "set" && groups[1]?.preposition === "as")) return "act";
  if (effect === "update" || effect === "replace")
    return verbIntent === "update" ||
      /^(initiate|submit|configure|save|store|apply|adjust|overwrite)$/.test(verb) ||
      (verbIntent === "create" && isWholeResource)
      ? "update"
      : "act";
  if (
    effect === "create" &&
    isWholeResource &&
    (verbIntent === "create" ||
      /^(upsert|initiate|initialize|submit|set|save)$/.test(verb) ||
      (verb === "move" && operation.method === "POST"))
  )
    return "create";
  if (effect === "delete" && verbIntent === "delete" && isWholeResource) return "delete";
  return /^(update|patch|modify|edit)$/.test(verb) ? "update" : "act";
}

/** Whether the complement `group` is rendered even if no item of the request fills it. */
function isComplementRequired(
  { variant, owners, parsed, noun }: PhraseInput,
  group: NounGroup,
  isAmbiguous: boolean,
): boolean {
  const { preposition = "", words } = group;
  // "Mark it" is incomplete without its "as" complement.
  if (preposition === "as" && (parsed.verb === "set" || (parsed.verb === "mark" && words.length === 1))) return true;
  if (
    group.self ||
    !words.length ||
    words.length > 3 ||
    isGenericNoun(words) ||
    UNINFORMATIVE_NOUNS.has(getWordStems(words).at(-1) ?? "")
  )
    return false;
  if (owners.some((owner) => isSameNoun(words, owner) || (words.length === 1 && matchesNoun(words, owner))))
    return false;
  if (variant.operation.arguments.some(({ name }) => matchesNoun(words, name.replace(/_?ids?$/i, "")))) return false;
  if (preposition === "of" && noun?.startsWith(`${words.join(" ")} `)) return false;
  if (isAmbiguous) return preposition !== "by" && preposition !== "with";
  // "The status" is incomplete without its "of" complement.
  if (preposition === "of" && !owners.length && /^(status|state|count)$/.test(parsed.groups[0]?.words.join() ?? ""))
    return true;
  const shapeOnly = variant.effect === "none" || variant.effect === "action";
  return shapeOnly && /^(to|into|from|between|of|as)$/.test(preposition);
}

/** Returns the resource that the item only leaves, if `variant` deletes a member of a group. */
function findRemovalSource({ variant: { effect, roles }, parsed, resource }: PhraseInput): string | undefined {
  if (effect !== "delete") return undefined;
  const isRemoval = parsed.verb === "remove";
  return [...roles.values()]
    .flatMap((role) => (role.type === "scope" && role.relation ? role : []))
    .find(({ relation }) => (resource?.person ? isRemoval || relation?.many : isRemoval && relation?.many))?.refers
    .resource;
}

/** Returns the only currency that the operation accepts, or its default. */
function getDefaultCurrency({ operation }: OperationVariant): string | undefined {
  const schema = operation.arguments.find(({ name }) => /^currency(_?code)?$/i.test(name))?.schema;
  const currency = schema?.enum?.length === 1 ? schema.enum[0] : schema?.default;
  return typeof currency === "string" ? currency : undefined;
}

function toSlot({ words, all, many, article }: NounGroup, isCollection = false): PhraseSlot {
  const number = all && isPluralNoun(words) ? "all" : many || isCollection ? "many" : (article ?? "the");
  return { noun: formatWords(words), number };
}

const toComplement = (group: NounGroup, isRequired: boolean): PhraseComplement => ({
  preposition: group.preposition ?? "",
  ...toSlot(group),
  isRequired,
});

/** Converts a clause of the spec to the user's point of view. */
const formatClause = (words: string[]): string =>
  formatWords(words)
    .replace(/ 's/g, "'s")
    .replace(/\byou\b/, "I");

/** Returns "to kilometres" for "from miles to kilometres". No argument names that unit, so the request must. */
function formatTargetUnit([source, target]: NounGroup[]): string {
  const isUnitPair =
    source?.preposition === "from" && target?.preposition === "to" && !source.article && !target.article;
  return isUnitPair && isPluralNoun(source.words) && isPluralNoun(target.words)
    ? `to ${formatWords(target.words)}`
    : "";
}

function splitGroups(groups: NounGroup[]): { directObject?: NounGroup; prepositionalGroups: NounGroup[] } {
  const [first] = groups;
  return first && !first.preposition
    ? { directObject: first, prepositionalGroups: groups.slice(1) }
    : { prepositionalGroups: groups };
}

function assemblePhrase(
  input: PhraseInput,
  { words, isWholeResource, manner }: PhraseObject,
  complements: PhraseComplement[],
  clause: string,
  issues: PhraseIssue[],
): OperationPhrase {
  const { variant, parsed, resource, owners } = input;
  const { directObject, prepositionalGroups } = splitGroups(parsed.groups);
  const isResourceNoun = resource !== undefined && isSameNoun(words, resource.noun);
  // Terse summaries omit the article, but what is sent or added is indefinite: "Send Message".
  const isNew = variant.writes && CREATION_VERBS.test(parsed.verb) && !isPluralNoun(words);
  const object = toSlot(
    { ...directObject, words, article: directObject?.article ?? (isNew ? "a" : undefined) },
    isResourceNoun && isPluralNoun(words) && !resource.singleton,
  );
  return {
    intent: inferClauseIntent(input, isWholeResource),
    // Avoid "pin a pin".
    verb: createVerb(variant.effect === "create" && isSameNoun(words, parsed.verb) ? "add" : parsed.verb),
    object: words.length ? { ...object, noun: isResourceNoun ? resource.displayName : object.noun } : undefined,
    isWholeResource,
    complements,
    manner: [manner, clause, ...parsed.adverbs].filter(Boolean).join(" ") || undefined,
    isAboutSelf:
      variant.self === true ||
      splitWords(variant.namedFilter ?? "").includes("my") ||
      SELF_PATH.test(variant.operation.path) ||
      (directObject?.self ?? false) ||
      prepositionalGroups.some((group) => group.self && !owners.length),
    removesFrom: isWholeResource ? findRemovalSource(input) : undefined,
    currency: getDefaultCurrency(variant),
    local: parseChineseSummary(variant.operation.summary),
    evidence: { source: parsed.source, text: parsed.sentence, issues },
  };
}

function listIssues({ variant, parsed, resource }: PhraseInput, words: string[], clause: string): PhraseIssue[] {
  const issues = new Set(parsed.issues);
  const genericIntent = getGenericIntent(parsed.verb);
  if (genericIntent && (genericIntent === "read") === variant.writes) issues.add("conflictingVerb");
  if (parsed.tail.length && !clause && !IDENTIFYING_CLAUSE.test(parsed.tail.join(" "))) issues.add("droppedClause");
  if (words.length > MAX_CLEAN_OBJECT_WORDS && !isSameNoun(words, resource?.noun ?? "")) issues.add("longObject");
  if (isGenericNoun(words) && !resource && !clause) issues.add("missingObject");
  return [...issues];
}

const getSimilarityKey = memoizeWeak(({ verb, groups }: PhraseInput["siblings"][number]) =>
  JSON.stringify([getGenericIntent(verb), groups[0]?.words.join()]),
);

/** Builds the phrase from a spec's text, keeping only the words that distinguish the variant from its siblings. */
export function buildOperationPhrase(specInput: PhraseInput): OperationPhrase {
  const input = { ...specInput, parsed: applyMembershipVerb(specInput) };
  const { variant, parsed, owners, siblings } = input;
  const { directObject, prepositionalGroups } = splitGroups(parsed.groups);
  const object = chooseObject(input, directObject?.words ?? []);
  const similarSiblings = siblings.filter((other) => getSimilarityKey(other) === getSimilarityKey(parsed));
  const isAmbiguous =
    similarSiblings.length > 0 && !object.manner && variant.effect !== "update" && variant.effect !== "replace";
  const isQuestion = /^(whether|if)$/.test(parsed.tail[0] ?? "") && !directObject?.words.length;
  const hasDistinctiveTail =
    isAmbiguous &&
    similarSiblings.some((other) => other.tail.join() !== parsed.tail.join()) &&
    !IDENTIFYING_CLAUSE.test(parsed.tail.join(" "));
  // A relative clause is rendered with the noun that it modifies: "from users you follow".
  const [antecedent] =
    hasDistinctiveTail && parsed.tail.length && prepositionalGroups.length === 1 ? prepositionalGroups : [];
  const argumentNouns = variant.operation.arguments.map(({ name }) => name.replace(/_?ids?$/i, ""));
  const clause =
    (isQuestion || hasDistinctiveTail) && parsed.tail.length <= MAX_TAIL_WORDS
      ? formatClause([
          ...(antecedent ? [antecedent.preposition ?? "", ...antecedent.words] : []),
          ...stripOwnerSuffix(parsed.tail, [...owners, ...argumentNouns]),
        ])
      : formatTargetUnit(prepositionalGroups);
  const complements = object.container
    ? [toComplement(object.container, true)]
    : prepositionalGroups.map((group, index) =>
        toComplement(
          group,
          index < (isAmbiguous ? 2 : 1) && !(clause && antecedent) && isComplementRequired(input, group, isAmbiguous),
        ),
      );
  const words = isQuestion && clause ? [] : object.words;
  return assemblePhrase(input, { ...object, words }, complements, clause, listIssues(input, words, clause));
}

/** Builds the phrase from a user's text, whose nouns, complements and clause are all kept. */
export function buildUserPhrase(input: PhraseInput): OperationPhrase {
  const { parsed, noun } = input;
  const { directObject, prepositionalGroups } = splitGroups(parsed.groups);
  // A bare verb acts on the resource.
  const words = directObject?.words ?? (parsed.groups.length || parsed.tail.length ? [] : [...splitWords(noun ?? "")]);
  const complements = prepositionalGroups.map((group) => toComplement(group, group.words.length > 0));
  const object = { words, isWholeResource: actsOnWholeResource(input, words) };
  return assemblePhrase(input, object, complements, formatClause(parsed.tail), []);
}

/** For a membership change, replaces a create or delete verb in `parsed` with "add" or "remove". */
function applyMembershipVerb({ variant: { roles, effect }, parsed }: PhraseInput): PhraseInput["parsed"] {
  const mode = [...roles.values()].flatMap((role) => (role.type === "field" && role.mode) || [])[0];
  const verbIntent = getGenericIntent(parsed.verb);
  return effect === "action" &&
    mode &&
    (verbIntent === (mode === "add" ? "create" : "delete") || (parsed.verb === "set" && mode === "add")) &&
    parsed.verb !== "post"
    ? { ...parsed, verb: mode }
    : parsed;
}
