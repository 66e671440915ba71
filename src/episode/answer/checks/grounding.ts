import { memoizeBounded, memoizeWeak } from "../../../core/memoize.js";
import { splitWords } from "../../../core/words.js";
import { type Evidence, listLeaves } from "../evidence.js";
import { findActionVerbs } from "../lexicon/actions.js";
import {
  ALREADY,
  CAPABILITY,
  EMPTY_RESULT,
  EXAMPLE,
  FAILURE,
  HEDGE,
  LIMITATION,
  NEGATION,
  RATE_LIMIT,
  SERVICE,
  UNAVAILABILITY,
} from "../lexicon/claims.js";
import { getLabelPattern, translateTerm } from "../lexicon/fields.js";
import { CONCEPT_ROWS, GENERIC_CHARACTERS, GENERIC_WORDS } from "../lexicon/generic-words.js";
import { compilePattern, hasHan } from "../lexicon/pattern.js";
import { type Clause, isHypothetical, joinSentence } from "../parse/clauses.js";
import type { Check, ParsedAnswer } from "../parse/parse-answer.js";
import { isStateWord } from "../state-fields.js";

/** An English word, or one Chinese character. */
const TERM = /[a-z]{2,}|\p{Script=Han}/gu;
/**
 * A sentence fails where the weights of its terms without a source sum to 1. A single term suffices in a position that
 * states a fact. Elsewhere it may be a synonym or an idiom. A Chinese character counts as half a word.
 */
const WEIGHTS = { fact: 1, prose: 0.4 };
/** A clause that reports an event: "her manager has been told", "and paired it", "财务也已知悉". */
const EVENT =
  /\b(?:has|have|will|was|were|is|are) (?:(?:also|now|already|all|\w+ly) )*(?:been|be|being) |\b(?:was|were) (?:also |\w+ly )*\w+ed\b|^ ?(?:and |i |have |also |then )+\w+ed\b|也|一并|同时|已经?被?(?!存在)|会被|将会/;
/** What precedes the name of a record's attribute: "by the same author", "as its owner", "per night". */
const ATTRIBUTE_PREFIX =
  /\b(?:(?:by|from|with) the same|as (?:its|their|his|her)|(?:is|are) (?:its|their|his|her)|# per) $/;
/** What precedes a predicate about a record: "both are", "which is under", "it covers a". */
const RECORD_PREDICATE =
  /(?:§(?: [a-z]+)?|^ ?(?:and |but )?(?:it|they|both|all|she|he|which|who)|^ ?and) (?:is|are|was|were|has|have|includes|covers|contains) (?:(?:an?|also|now|already|under|their|his|her|its|your|\w+ly|\w+ed|#) )*$/;
const CAUSE = compilePattern("because|due to|owing to|caused by|on account of", "因为|由于|原因是");
const KNOWN_CAUSES = [UNAVAILABILITY, RATE_LIMIT, EMPTY_RESULT, CAPABILITY, ALREADY];
const RESPONSIBILITY = compilePattern(
  "i|me|my|here|manually|(?:by|requires|needs) (?:an? )?admin\\w*",
  "我|这边|这里|[由需]要?管理员",
);
const CONFLICT = compilePattern("already (?:exists|taken|in use|registered)", "已经?(?:存在|被占用|被使用)");
const CONDITION = compilePattern("if|unless|in case|otherwise|once you", "如果|如需|若|要是|的话|否则");
/**
 * Modal words that still assert something. "It will be refunded" predicts a fact and "until she clicks the link"
 * presupposes one, whereas `will` after "I" or "you" makes an offer or gives advice.
 */
const FACTUAL_MODAL =
  /(?<!\b(?:i|we|you) )\bwill\b|\b(?:until|once|requested)\b|(?<!我.?)(?:[就也都还将才]会|会被|将被|即将)/g;
const CONCEPTS = CONCEPT_ROWS.map(([english, chinese]) => compilePattern(english, chinese));

const stemWord = memoizeBounded((word) =>
  word
    .replace(/(?<=..)i(?:e[sd]|est|ly)$/, "y")
    .replace(/(?<=...)(?<!s)s$/, "")
    .replace(/(?<=...)(?:ly|est)$/, "")
    .replace(/(?<=..)(?:ing|ed)$|(?<=...)(?:ion|ment|al|able)$/, "")
    .replace(/(?<=..)e$/, "")
    .replace(/(?<=.)([^aeiou])\1$/, "$1"),
);

const listStems = (text: string): string[] => (text.match(TERM) ?? []).map(stemWord);
const GENERIC_STEMS = new Set(listStems(GENERIC_WORDS + GENERIC_CHARACTERS));

interface Sources {
  text: string;
  stems: Set<string>;
  /** Matches the synonyms of the observed fields' names. */
  labels: RegExp;
}

function indexSources(texts: readonly string[], evidence: Evidence): Sources {
  const fieldWords = new Set(
    evidence.index.records.flatMap(({ fields }) => fields.flatMap(({ name }) => splitWords(name))),
  );
  const failures = evidence.calls.map(({ result }) => result.failure ?? "");
  const english = [...texts, evidence.referenceAnswer, ...failures, ...fieldWords]
    .join(" ")
    .toLowerCase()
    .replaceAll("_", " ");
  const translations = hasHan(evidence.userMessage)
    ? [...new Set(english.match(/[a-z]+/g))].flatMap(translateTerm)
    : [];
  const text = [english, ...translations].join(" ");
  return { text, stems: new Set(listStems(text)), labels: getLabelPattern([...fieldWords].join(" ")) };
}

/** What the conversation, the offered tools and the row's own answer say. */
const collectSources = memoizeWeak((evidence: Evidence): Sources => {
  const { simulation, sample } = evidence.options;
  const offered = new Set(sample.tools.map(({ name }) => name));
  const descriptions = simulation.catalog.operations.flatMap((it) => (offered.has(it.name) && it.description) || []);
  return indexSources([evidence.corpus, ...descriptions], evidence);
});

/** What happened, without the tools' descriptions: those also list the causes of failure that did not apply. */
const collectCauseSources = memoizeWeak((evidence: Evidence): Sources => {
  const results = evidence.calls.flatMap(({ call, result }) => [
    ...splitWords(call.name),
    ...listLeaves(result.body ?? null),
  ]);
  return indexSources([evidence.contextText, ...results], evidence);
});

export const describeCalledTools = ({ calls }: Evidence): string =>
  calls
    .flatMap(({ behaviour }) => [behaviour?.operation.summary, behaviour?.operation.description])
    .join(" ")
    .toLowerCase();

/** Whether position `index` of `clause` explains an outcome. A refusal is explained by the tools, not by an event. */
const isCause = (clause: Clause, index: number, evidence: Evidence): boolean =>
  evidence.options.turnCalls.length > 0 && !evidence.hasReport("done") && CAUSE.test(clause.text.slice(0, index));

const selectSources = (clause: Clause, index: number, evidence: Evidence): Sources =>
  isCause(clause, index, evidence) ? collectCauseSources(evidence) : collectSources(evidence);

function isGrounded(term: string, { stems, labels }: Sources, evidence: Evidence): boolean {
  const isKnown = (stem: string) => GENERIC_STEMS.has(stem) || stems.has(stem);
  return (
    isKnown(stemWord(term)) ||
    isKnown(stemWord(term.replace(/^(?:un|re|non|mis|pre|sub)(?=...)/, ""))) ||
    // Adverbs add no fact, and other checks verify verbs of writing, states and field labels.
    term.endsWith("ly") ||
    findActionVerbs(term).length > 0 ||
    labels.test(term) ||
    isStateWord(term, evidence)
  );
}

/** Whether position `index` of `clause` is stated as a fact about the present, the past or the future. */
function isAsserted(clause: Clause, index: number): boolean {
  const sentence = joinSentence(clause);
  const text = CONDITION.test(sentence)
    ? clause.text
    : clause.text.replace(FACTUAL_MODAL, (it) => " ".repeat(it.length));
  const isExample = EXAMPLE.test(clause.text.slice(0, index)) || /\b(?:such as|for example)\b|例如|比如/.test(sentence);
  return !isHypothetical({ ...clause, text }, index) && !text.includes("的话") && !isExample && !HEDGE.test(sentence);
}

/** A negation does not reach into a temporal clause: "not until she clicks the link". */
const isDenied = (clause: Clause, index: number): boolean =>
  NEGATION.test(
    clause.text
      .slice(0, index)
      .split(/\b(?:until|once|after)\b/)
      .at(-1) ?? "",
  );

/** No concept of `CONCEPT_ROWS`, such as a refund or maintenance, is asserted unless the calls or their tools mention it. */
export const checkConcepts: Check = function* ({ clauses }, evidence) {
  for (const clause of clauses) {
    for (const pattern of CONCEPTS) {
      const match = pattern.exec(clause.text);
      if (!match || !isAsserted(clause, match.index) || pattern.test(collectCauseSources(evidence).text)) continue;
      if (evidence.hasReport("declined") && CAPABILITY.test(clause.text)) continue;
      // A denial is true of what does not exist, unless it is given as a cause.
      const isDescribed = pattern.test(
        evidence.calls.length ? describeCalledTools(evidence) : collectSources(evidence).text,
      );
      if (isCause(clause, match.index, evidence) || (!isDescribed && !isDenied(clause, match.index)))
        yield `mentions "${match[0]}", which nothing in the conversation supports`;
    }
  }
};

/** A refusal is explained by the assistant's tools, and an outage by the service, not by the state of a record. */
export const checkCauses: Check = function* ({ clauses }, evidence) {
  const failures = evidence.options.turnCalls.flatMap(({ result }) => result.failure ?? []);
  const isOutage =
    evidence.hasOnlyReports("failed") &&
    failures.every((it) => it === "outage" || it === "timeout" || it === "rate-limit");
  if (!isOutage && !(evidence.hasOnlyReports("declined") && !evidence.calls.length)) return;
  const expected = isOutage
    ? [SERVICE, FAILURE, UNAVAILABILITY, RATE_LIMIT, /#/]
    : [CAPABILITY, LIMITATION, RESPONSIBILITY];
  for (const clause of clauses) {
    const match = CAUSE.exec(clause.text);
    if (match && isAsserted(clause, match.index) && !expected.some((it) => it.test(clause.text.slice(match.index))))
      yield `gives a cause, "${clause.casedText.slice(match.index).trim()}", that nothing in the conversation supports`;
    const conflict = CONFLICT.exec(clause.text);
    if (
      conflict &&
      !evidence.index.records.length &&
      isAsserted(clause, conflict.index) &&
      !isDenied(clause, conflict.index) &&
      /[§¶‡]/.test(clause.text)
    )
      yield `says "${conflict[0]}", which no result shows`;
  }
};

/** The weight of a term without a source at position `index` of `clause`. */
function weighTerm(clause: Clause, index: number, answer: ParsedAnswer, evidence: Evidence): number {
  const before = clause.text.slice(0, index);
  if (CAUSE.test(before)) {
    // Other checks verify a cause that the scorer knows, whatever words accompany it.
    const cause = clause.text.slice(CAUSE.exec(before)?.index);
    const isKnown =
      (evidence.hasReport("skipped") && /[§¶]/.test(cause) && joinSentence(clause).includes("#")) ||
      KNOWN_CAUSES.some((pattern) => pattern.test(cause));
    return isKnown || evidence.hasReport("done") ? WEIGHTS.prose : WEIGHTS.fact;
  }
  if (isDenied(clause, index)) return 0;
  // The first report of the outcome may use any verb for it.
  const earlier = answer.clauses.slice(0, answer.clauses.indexOf(clause));
  const isAddition = !evidence.hasReport("done")
    ? earlier.length > 0
    : earlier.some((it) => /\bnow\b/.test(it.text) || answer.actions.some((action) => action.clause === it));
  const isOnlyReport = evidence.hasReport("done") && !isAddition;
  // A participle or an adjective with a complement, as in "is tucked away", is usually a paraphrase.
  const isPredicate =
    !isOnlyReport &&
    RECORD_PREDICATE.test(before) &&
    /^[a-z]+(?: [a-z]+)?\s*$/.test(clause.text.slice(index)) &&
    !/ (?:away|up|out|off|in)\s*$/.test(clause.text);
  if (
    isPredicate ||
    (!isOnlyReport && ATTRIBUTE_PREFIX.test(before) && !evidence.hasReport("declined", "askMissing")) ||
    (isAddition && EVENT.test(clause.text))
  )
    return WEIGHTS.fact;
  // A refusal or a question is accompanied by advice about the world outside the API.
  return evidence.hasReport("declined", "askMissing") ? 0 : WEIGHTS.prose;
}

/** The content words of each asserted sentence come from the conversation or from the generic vocabulary. */
export const checkVocabulary: Check = function* (answer, evidence) {
  for (const [, sentence] of Map.groupBy(answer.clauses, (clause) => clause.sentence)) {
    const weights = new Map<string, number>();
    for (const clause of sentence) {
      for (const { 0: term, index } of clause.text.matchAll(TERM)) {
        if (GENERIC_STEMS.has(stemWord(term)) || !isAsserted(clause, index)) continue;
        if (isGrounded(term, selectSources(clause, index, evidence), evidence)) continue;
        const weight = weighTerm(clause, index, answer, evidence);
        if (weight) weights.set(term, hasHan(term) ? weight / 2 : weight);
      }
    }
    if (weights.values().reduce((sum, weight) => sum + weight, 0) >= 1)
      yield `uses the words "${[...weights.keys()].join(" ")}", which nothing in the conversation supports`;
  }
};
