import type { PhraseIssue } from "../../api-model/phrase-model.js";
import { isEnglish, splitWords } from "../../core/words.js";
import {
  convertParticipleToImperative,
  findVerbIndex,
  getGenericIntent,
  isParticleOf,
  isVerb,
  startsWithVerb,
  toImperative,
} from "../lexicon/verbs.js";
import { createWordSet } from "../names.js";

/** A noun phrase of a summary. The first one has no preposition where it is the verb's object. */
export interface NounGroup {
  preposition?: string;
  words: string[];
  article?: "a" | "the";
  /** The phrase denotes a whole collection: "the list of jobs". */
  many?: boolean;
  /** The summary says "all". */
  all?: boolean;
  /** The phrase denotes the authenticated user or their items. */
  self?: boolean;
}

/** The parse of a summary such as "Adds a tag to a task". */
export interface ParsedSummary {
  verb: string;
  groups: NounGroup[];
  /** What follows the noun phrases: "that you follow", "whether it is ready". */
  tail: string[];
  adverbs: string[];
  issues: PhraseIssue[];
}

const PREPOSITIONS = createWordSet(
  "to from for in into on onto of with by at under within across as about against inside via per between through",
);
const CLAUSE_STARTS = createWordSet(
  "that which who where when whether if so using based belonging used associated given matching you without while " +
    "containing having including such but then e filtered sorted is are has have can will identified specified made available related relative",
);
const STOP_WORDS = createWordSet(
  "any each every one single specific specified selected particular given existing new individual certain provided " +
    "k n many globally multiple several various extant currently additional some this these those its their related corresponding respective paginated requested desired more",
);
const SELF_WORDS = createWordSet("my me self your own authenticated current logged signed");
/** Words that can precede an article without being a verb. */
const NON_VERBS = createWordSet("once also all both just not now and or after before until unless");
const ADVERBS = createWordSet("permanently recursively asynchronously immediately temporarily");
const BOILERPLATE_PREFIX =
  /^(?:(?:this|the) (?:\w+ )?(?:endpoint|method|operation|api|tool|function|call|route|request) (?:\w+ (?=\w+s (?:the|an?) ))?(?:will |can be used to |is used to |allows (?:you|users?) to |lets you )?|use this(?: \w+)? to |(?:allows|enables|lets) (?:you|users?|an? \w+|the \w+) (?:to )?|used to |partially |endpoint to |api to )/i;
const MARKUP = /\[[^\]]*\](?!\()|\([^)]*\)|<[^>]*>|[`*"“”[\]]/g;
/** A sentence about permissions, scopes or availability, which does not say what the operation does. */
const PERMISSION_NOTE =
  /^(?:requires|needs|required|only|must|notes?|see|deprecated)\b|^(?:require|need)\b.*\b(?:permissions?|scopes?|access|roles?|auth\w*|privileges?)\b/i;
/** A doc comment that starts with the function's name: "GetRecipe gets a recipe". */
const LEADING_IDENTIFIER = /^[A-Z]\w*[a-z][A-Z]\w* (?=([a-z]+s) )/;
/** An opening question is addressed to the reader. */
const QUESTION = /^[^.?]*\?\s/;
const MAX_HEADING_WORDS = 2;
const SENTENCE_END = /[.!?:;](?:\s+|$)|\n|\s[-–—]\s/;
/** Compound words whose hyphen is preserved. */
const COMPOUND = /^(?:(?:sub|re|e|non|pre|co)-[a-z]+|[a-z]+-(?:on|in|up|out|off)s?)$/i;
const TOKEN = /[\p{L}\d_/-]+(?:['’]s?)?|,/gu;
const COLLECTION_OF =
  /\b(?:(?:an?|the) )?(?:(?:paginated|full|complete) )?(?:list|collection|array|page) of (?:all )?/g;
/** The token that replaces a `COLLECTION_OF` match. */
const COLLECTION_MARKER = "*";
const BOILERPLATE_PHRASES =
  /\b(?:an? )?objects? of kind |\b(?:detailed )?(?:details|information|info) (?:about|of|for|on) |\bup to \d+ | at once\b| of any (?:kind|type|size|format|extension)\b|\bone or more |\b(?:an? )?response containing /g;

/** Splits `sentence` into lower-case words. Identifiers are split, and a possessive is a separate token. */
function tokenizeSentence(sentence: string): string[] {
  const words = (sentence.match(TOKEN) ?? []).flatMap((token) => {
    if (token === "," || COMPOUND.test(token)) return token.toLowerCase();
    const isPossessive = /['’]s$|s['’]$/.test(token);
    return [...splitWords(token.replace(/['’]s?$/, "").split("/")[0] ?? ""), ...(isPossessive ? ["'s"] : [])];
  });
  return words
    .join(" ")
    .replace(/(?<=\w )add on/g, "add-on")
    .replace(BOILERPLATE_PHRASES, "")
    .replace(COLLECTION_OF, `${COLLECTION_MARKER} `)
    .split(" ")
    .filter(Boolean);
}

function parseNounGroups(words: string[]): Pick<ParsedSummary, "groups" | "tail"> {
  const groups: NounGroup[] = [];
  const owners: NounGroup[] = [];
  let group: NounGroup = { words: [] };
  const flushGroup = () => {
    if (/^(next|previous|latest)$/.test(group.words.join()) && group.preposition) group.words.push("one");
    if (group.words.length || group.self) groups.push(group);
    groups.push(...owners.splice(0).reverse());
  };
  for (const [index, word] of words.entries()) {
    const next = words[index + 1] ?? "";
    const startsPurposeClause =
      word === "to" &&
      (isVerb(next) || next === "be") &&
      index + 2 < words.length &&
      !PREPOSITIONS.has(words[index + 2] ?? "");
    const isParticiple =
      /[^e]ed$/.test(word) &&
      (!next || PREPOSITIONS.has(next)) &&
      group.words.length > 0 &&
      !/^(top|most|recently)$/.test(group.words.at(-1) ?? "");
    const opensClause =
      (CLAUSE_STARTS.has(word) ||
        isParticiple ||
        (word.endsWith("ing") && isArticle(next)) ||
        (isArticle(word) && !/^(and|or)$/.test(group.words.at(-1) ?? ""))) &&
      (group.words.length > 0 || /^(whether|if|that|which|you)$/.test(word));
    if (
      startsPurposeClause ||
      opensClause ||
      word === "," ||
      ((word === "and" || word === "or") &&
        (startsWithVerb([toImperative(next) ?? ""]) || CLAUSE_STARTS.has(next) || /^(its|their|all)$/.test(next)))
    ) {
      flushGroup();
      const end = words.indexOf(",", index);
      return {
        groups,
        tail: /^(,|and|or)$/.test(word)
          ? []
          : words.slice(index, end < 0 ? undefined : end).filter((tailWord) => tailWord !== COLLECTION_MARKER),
      };
    }
    if (PREPOSITIONS.has(word)) {
      flushGroup();
      group = { preposition: word, words: [] };
    } else if (word === "'s") {
      owners.push({ ...group, preposition: "of" });
      group = { preposition: group.preposition, words: [], article: "the" };
    } else if (word === COLLECTION_MARKER) group.many = true;
    else if (word === "all") group.all = true;
    else if (word === "two" && next.endsWith("s")) group.many = true;
    else if (isArticle(word)) group.article ??= word === "the" ? "the" : "a";
    else if (SELF_WORDS.has(word) && (word !== "current" || /^(user|logged|authenticated)/.test(next)))
      group.self = true;
    else if (
      !STOP_WORDS.has(word) ||
      (word === "related" && words[index - 1] === "a") ||
      (word === "new" && next.endsWith("s")) ||
      (word === "this" && /^(week|month|year)$/.test(next))
    )
      group.words.push(word);
  }
  flushGroup();
  return { groups, tail: [] };
}

const isArticle = (word: string): boolean => word === "a" || word === "an" || word === "the";

/** Returns the imperative of a `word` that is not in the verb table, if its suffix or the `next` word marks it as a verb. */
function guessVerb(word: string, next: string): string | undefined {
  if (/^[a-z]{3,}(izes?|ify|ifies)$/.test(word)) return word.replace(/ies$/, "y").replace(/s$/, "");
  const isFunctionWord =
    PREPOSITIONS.has(word) || CLAUSE_STARTS.has(word) || NON_VERBS.has(word) || word === COLLECTION_MARKER;
  if (!isArticle(next) || isFunctionWord || /(ing|ed|ly)$/.test(word)) return undefined;
  return word.replace(/(?<=sh|ch|x|ss)es$|(?<!s)s$/, "");
}

/** With `isImperative`, the first word is the verb, whatever it is. */
function parseWords(allWords: string[], isImperative = false): ParsedSummary | undefined {
  const adverbs = allWords.filter((word) => ADVERBS.has(word));
  const dryRunIndex = allWords.findIndex((word, index) => word === "dry" && allWords[index + 1] === "run");
  if (dryRunIndex > 1) adverbs.push("as a dry run");
  const words = (dryRunIndex > 1 ? allWords.toSpliced(dryRunIndex, 2) : allWords).filter((word) => !ADVERBS.has(word));
  if (/^(bulk|batch)$/.test(words[0] ?? "") && toImperative(words[1] ?? "")) words.shift();
  // Generated summaries put the method before the verb: "Post Clear Task Instances".
  if (
    (words[0] === "post" || words[0] === "put" || (words[0] === "get" && words[1] === "list")) &&
    words.length > 2 &&
    startsWithVerb(words.slice(1))
  )
    words.shift();
  const [first = "", second = ""] = words;
  const knownVerb = toImperative(first) ?? (isArticle(second) ? convertParticipleToImperative(first) : undefined);
  let verb = knownVerb ?? (isImperative ? first : guessVerb(first, second));
  if (!verb) return undefined;
  let start = 1;
  for (
    let index = 1;
    /^(or|and|,)$/.test(words[index] ?? "") || (index > start && toImperative(words[index] ?? ""));
    index++
  )
    if (!/^(or|and|,)$/.test(words[index] ?? "")) start = index + 1;
  const issues: PhraseIssue[] = knownVerb ? [] : ["unknownVerb"];
  if (start > 1) issues.push("alternativeVerbs");
  // An operation that both adds and removes is an update.
  if (start > 1 && /^(add|create)$/.test(verb) && /^(delete|remove)s?$/.test(words[start - 1] ?? "")) verb = "update";
  if (isParticleOf(verb, words[start])) {
    if (verb !== "search") verb += ` ${words[start]}`;
    start++;
  }
  const roleIndex = words.findIndex((word, index) => word === "to" && words[index + 1] === "be") + 2;
  // In "set a guest or an owner to be an admin", only the new role is kept.
  if (verb === "set" && roleIndex > 2) {
    const [role] = parseNounGroups(["as", ...words.slice(roleIndex)]).groups;
    if (role) return { verb, adverbs, issues, groups: [{ words: ["item"] }, role], tail: [] };
  }
  const { groups, tail } = parseNounGroups(words.slice(start));
  // In "search through the code" and "describe for orders", the prepositional phrase is the object.
  if (groups[0] && getGenericIntent(verb) === "read" && /^(through|for|of|about)$/.test(groups[0].preposition ?? ""))
    groups[0].preposition = undefined;
  return { verb: verb.replace(/^(log|roll)(in|out|back)$/, "$1 $2"), adverbs, groups, tail, issues };
}

function parseSentence(sentence: string): ParsedSummary | undefined {
  const text = sentence
    .replace(BOILERPLATE_PREFIX, "")
    .replace(LEADING_IDENTIFIER, (identifier, next: string) => (toImperative(next) ? "" : identifier));
  // The "Open" of "OpenApi schema" is not a verb.
  if (PERMISSION_NOTE.test(text) || /^\S*[a-z][A-Z]\S* /.test(text)) return undefined;
  const words = tokenizeSentence(text);
  const parsed = parseWords(words);
  // Removing boilerplate from "full details for a build" leaves an adjective before the article.
  return parsed?.issues.includes("unknownVerb") && /^\S+ (details|info)/i.test(text) ? undefined : parsed;
}

/** Parses the first sentence near the start of `text` that begins with a verb, and returns it as `sentence`. */
export function parseSummary(text: string | undefined): (ParsedSummary & { sentence: string }) | undefined {
  if (!text || !isEnglish(text.slice(0, 200))) return undefined;
  const sentences = text
    .slice(0, 600)
    .replace(MARKUP, "")
    .replace(/^\w+: /, "")
    .replace(QUESTION, "")
    .split(SENTENCE_END)
    .slice(0, 4)
    .map((sentence) => sentence.trim())
    .filter(Boolean);
  for (const [index, sentence] of sentences.entries()) {
    const parsed = parseSentence(sentence);
    if (!parsed) continue;
    // A short heading, as in "Files - Rotate an image", is not a sentence.
    const isLater = splitWords(sentences.slice(0, index).join(" ")).length > MAX_HEADING_WORDS;
    return { ...parsed, sentence, issues: isLater ? [...parsed.issues, "laterSentence"] : parsed.issues };
  }
  return undefined;
}

/** Parses an English imperative that a user wrote. Undefined if `text` does not start with a possible verb. */
export function parsePhraseText(text: string): (ParsedSummary & { sentence: string }) | undefined {
  const words = isEnglish(text) ? tokenizeSentence(text.replace(/^\s*(please|to) /i, "")) : [];
  const [first = ""] = words;
  const isPossibleVerb = /^[a-z][a-z-]+$/.test(first) && !isArticle(first) && !PREPOSITIONS.has(first);
  const parsed = isPossibleVerb ? parseWords(words, true) : undefined;
  return parsed && { ...parsed, sentence: text.trim() };
}

const IGNORED_NAME_WORDS =
  /^(v\d+\w*|\d+|api|apis|using|namespaced|controller|handler|endpoint|json|sys|admin|deprecated)$/;
const CONCATENATED_VERB =
  /^(get|set|add|create|delete|update|remove|switch|send|reset)(?!t[il]|ress|ition|itiv|ings?$|ments?$)([a-z]{5,})$/;
const HTTP_METHODS = createWordSet("get post put patch delete");

/** Expands an abbreviated verb, or splits a verb from its concatenated object: `del`, `switchschedule`. */
const splitConcatenatedVerb = (word: string): string[] =>
  word === "del" ? ["delete"] : isVerb(word) ? [word] : (CONCATENATED_VERB.exec(word)?.slice(1) ?? [word]);

/** Parses a `name` such as `listUsers`, `invite_revoke` or `admin.users.setOwner`. The verb may be at any position. */
export function parseOperationName(name: string): ParsedSummary | undefined {
  const allWords = splitWords(name)
    .join(" ")
    .replace(/\badd on/, "add-on")
    .split(" ")
    .flatMap(splitConcatenatedVerb)
    .filter((word, index, words) => !IGNORED_NAME_WORDS.test(word) || (word === "api" && index === words.length - 1));
  const words =
    allWords.length > 2 && HTTP_METHODS.has(allWords.at(-1) ?? "") && isVerb(allWords[0] ?? "")
      ? allWords.slice(0, -1)
      : allWords;
  const verbIndex = findVerbIndex(words);
  if (verbIndex < 0) return undefined;
  const after = words.slice(verbIndex + 1);
  const hasObject = after.length > 0 && !PREPOSITIONS.has(after[0] ?? "");
  return parseWords([
    words[verbIndex] as string,
    ...(hasObject
      ? []
      : words
          .slice(Math.max(0, verbIndex - 2), verbIndex)
          .filter((word) => !/^(manual|auto|quick|force|bulk|batch)$/.test(word))),
    ...after,
  ]);
}

/** A summary that is only a noun phrase, such as "Top rated movies". */
export const parseNounPhrase = (text: string): NounGroup[] =>
  parseNounGroups(tokenizeSentence(text.replace(MARKUP, ""))).groups;
