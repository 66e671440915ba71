/** Scrubbing for a spec's own text. It is stricter than for a conversation, where a random value is usually an id. */
import { hashText, Random } from "../core/random.js";
import { generateExampleSecret } from "./reserved-values.js";
import { scanText, scrubTextWith } from "./scrub.js";
import { ASSIGNMENT, replaceSecret, SECRET_DETECTORS, VALUE } from "./secret-detectors.js";
import {
  CREDENTIAL_TERM,
  classifyName,
  isSecretName,
  looksLikeMixedPassword,
  looksLikePassword,
  looksRandom,
} from "./sensitive.js";

interface Span {
  index: number;
  value: string;
}

/** How many characters from a credential term a random token is taken for that credential. */
const MAX_TERM_DISTANCE = 80;
const TOKEN = /[\w+/~-]{10,}(?:\.[\w+/~-]{10,})*={0,2}/g;
const URL_TAIL = /(?<=\w:\/\/[^\s/?#"'`<>]{1,300})[/?#][^\s"'`<>()]*/g;
const URL_TOKEN = /[\w~+-]{8,}/g;
const PASSWORD_CLAUSE = /(?:passw(?:or)?d|passphrase|secret|credential|密码|口令)(?=((?:[^.。]|\.(?=\S)){1,80}))/gi;
const WORD = /(?<![\w!#$%&*+./:=@^~-])[\w!#$%&*+@^~-]{8,}(?![\w!#$%&*+/=@^~-]|\.\w)/g;
const STATED_PIN = /(?:\bPIN(?: code)?|\b[Pp]asscode|验证码)(?: is| ?[:=：是为])? ?[`"']?(?=(?<value>\d{4,10})\b)/g;
const LOGIN_PAIR = new RegExp(
  `(?:\\b(?:log|sign)[ -]?in|\\bcredentials?|\\b(?:test|demo|sandbox|admin) (?:account|user)|[账帐][号户]|登录)[^.。/\\n]{0,30}?(?<![\\w.@/-])[a-z][\\w.@-]{1,60}(?: ?/ ?|:)${VALUE}`,
  "gi",
);

const MASK = generateExampleSecret(new Random(0), 16);

/**
 * A stand-in that tells nothing about a weak password: one derived from its value or length would confirm a guess.
 * A long key keeps its length, which its schema may demand.
 */
export const maskSecret = (value: string): string => (value.length < 20 ? MASK : replaceSecret(value, new Random(0)));

/** `matchAll` copies `pattern`, which costs more than searching a short text that has no match. */
const listMatches = (text: string, pattern: RegExp): RegExpExecArray[] =>
  text.search(pattern) < 0 ? [] : [...text.matchAll(pattern)];

const findAll = (text: string, pattern: RegExp, offset = 0): Span[] =>
  listMatches(text, pattern).map(({ 0: value, index }) => ({ value, index: index + offset }));

/** Tokens in a URL's path and query, as webhook and capability URLs have. */
function findPathTokens(path: string, offset = 0): Span[] {
  return findAll(path, URL_TOKEN, offset).filter(({ value, index }) => {
    if (!looksLikePassword(value)) return false;
    const previous = /([\w-]{1,40})[/=]$/.exec(path.slice(Math.max(0, index - offset - 41), index - offset))?.[1] ?? "";
    if (/offset|cursor|page|marker/i.test(previous) && path[index - offset - 1] === "=") return false;
    const isNamed = isSecretName(previous) || /^(?:key|auth)$/i.test(previous);
    return looksRandom(value, 14) || isNamed;
  });
}

function findTokensNearTerms(text: string): Span[] {
  if (!CREDENTIAL_TERM.test(text)) return [];
  return findAll(text, TOKEN).filter(({ value, index }) => {
    if (value.startsWith("/") || !looksRandom(value)) return false;
    const before = text.slice(Math.max(0, index - MAX_TERM_DISTANCE), index);
    const after = text.slice(index + value.length, index + value.length + MAX_TERM_DISTANCE).split(/[.。] |。/)[0];
    return !/\.$/.test(before) && CREDENTIAL_TERM.test(`${before} ${after}`);
  });
}

/** Words that mix letters with digits or symbols, later in a sentence that speaks of a password. */
function findPasswordsAfterTerms(text: string): Span[] {
  return listMatches(text, PASSWORD_CLAUSE).flatMap(({ 0: term, 1: clause = "", index }) =>
    findAll(clause, WORD, index + term.length).filter(({ value }) => looksLikeMixedPassword(value)),
  );
}

function findCaptured(text: string, pattern: RegExp, isMatch: (value: string, name: string) => boolean): Span[] {
  return listMatches(text, pattern).flatMap(({ 0: prefix, index, groups: { name = "", value = "" } = {} }) =>
    isMatch(value, name) ? { value, index: index + prefix.length } : [],
  );
}

const isRandomUnderName = (value: string, name: string): boolean =>
  !value.includes("://") && looksRandom(value) && classifyName(name) === "possible-secret";

/** What `findPersonalData` leaves, since in a conversation it would more often be an id. */
function findLikelySecrets(text: string): Span[] {
  if (!/[\d!@#$%^&*]|[a-z][A-Z][a-z]?[A-Z]/.test(text)) return [];
  const hasLongRun = /[A-Za-z\d]{10}|\w{4}-\w{4}-\w{4}/.test(text);
  return [
    ...(text.includes("://")
      ? findAll(text, URL_TAIL).flatMap(({ value, index }) => findPathTokens(value, index))
      : []),
    ...(hasLongRun ? findTokensNearTerms(text) : []),
    ...(hasLongRun && /[:=]\W{0,3}[\w-]{0,20}\d/.test(text) ? findCaptured(text, ASSIGNMENT, isRandomUnderName) : []),
    ...findPasswordsAfterTerms(text),
    ...findCaptured(text, STATED_PIN, () => true),
    ...(/[/:]/.test(text) ? findCaptured(text, LOGIN_PAIR, looksLikePassword) : []),
  ];
}

function replaceSpans(text: string, spans: Span[], replace: (value: string) => string): string {
  let [result, position] = ["", 0];
  for (const { index, value } of spans.sort((a, b) => a.index - b.index || b.value.length - a.value.length)) {
    if (index >= position) result += text.slice(position, index) + replace(value);
    position = Math.max(position, index + value.length);
  }
  return result + text.slice(position);
}

const findCertainSecrets = (text: string): Span[] => scanText(text, SECRET_DETECTORS);

/** The secrets in a spec's text. */
export const findSecrets = (text: string): string[] => findCertainSecrets(text).map(({ value }) => value);

/** A spec's text with its secrets and personal details replaced by reserved values. */
export function redactText(text: string): string {
  const scrubbed = scrubTextWith(text, maskSecret);
  return replaceSpans(scrubbed, findLikelySecrets(scrubbed), maskSecret);
}

/** A URL path or file name with its tokens replaced. Different tokens stay different, so that paths do. */
export const redactPath = (path: string): string =>
  replaceSpans(path, [...findCertainSecrets(path), ...findPathTokens(path)], (value) =>
    looksRandom(value, 14) ? replaceSecret(value, new Random(hashText(value))) : maskSecret(value),
  );
