import { isSameJson, isScalar, type Json, type Scalar } from "../core/json.js";
import type { Paraphrase } from "../nlg/rendered-task.js";
import { extractNumbers, getCodeDisplayNames, listDateFormats, parseDate } from "./value-formats.js";

const WORD = /\p{Script=Han}|[^\P{L}\p{Script=Han}]+|\p{N}+/gu;
const CAMEL_CASE_BOUNDARY = /(\p{Ll})(\p{Lu})/gu;
const YEAR = /(?<![\w.-])20\d\d(?!\w)/g;
const NUMERAL = /^-?\d{1,15}(\.\d+)?$/;
/** A text with more words than this may be reported in part. */
const MAX_VERBATIM_WORD_COUNT = 12;
const MIN_MATCHED_WORD_SHARE = 0.7;

export const tokenizeText = (text: string): string[] => text.normalize("NFKC").toLowerCase().match(WORD) ?? [];

const isDigit = (code: number): boolean => code >= 48 && code <= 57;
const isWordCode = (code: number): boolean => isDigit(code) || (code >= 97 && code <= 122);

/** Whether the word or number that ends at `edge` continues in the direction of `step`. */
function continuesToken(text: string, edge: number, step: 1 | -1): boolean {
  const last = text.charCodeAt(edge);
  const next = text.charCodeAt(edge + step);
  if (!isWordCode(last)) return false;
  // A hyphen makes a number negative, or part of a date.
  if (isDigit(last) && next === 45 && (step < 0 || isDigit(text.charCodeAt(edge + 2)))) return true;
  return isWordCode(next) || (isDigit(last) && next === 46 && isDigit(text.charCodeAt(edge + 2 * step)));
}

/** The index of `part` in `text`, not inside a longer word or number, or -1. Both are lower case. */
export function findWholeWord(text: string, part: string): number {
  if (!part) return 0;
  for (let index = text.indexOf(part); index >= 0; index = text.indexOf(part, index + 1)) {
    if (!continuesToken(text, index, -1) && !continuesToken(text, index + part.length - 1, 1)) return index;
  }
  return -1;
}

/** Tests which values a message contains. */
export class TextMatcher {
  /** In lower case. */
  readonly text: string;
  readonly #paraphrases: readonly Paraphrase[];
  #phrase: string | undefined;
  #numbers: Set<number> | undefined;

  constructor(message: { content?: string; paraphrases?: readonly Paraphrase[] }) {
    this.text = message.content?.toLowerCase() ?? "";
    this.#paraphrases = message.paraphrases ?? [];
  }

  /** Whether the text contains `value` verbatim, or a recorded paraphrase of it. Strict enough to detect an edit. */
  containsLiteral(value: Json): boolean {
    if (isScalar(value) && findWholeWord(this.text, String(value).toLowerCase()) >= 0) return true;
    if (this.findParaphrase(value) !== undefined) return true;
    return Array.isArray(value) && value.length > 0 && value.every((member) => this.containsLiteral(member));
  }

  /** Whether the text contains `value` in any common format. */
  mentions(value: Json): boolean {
    if (this.containsLiteral(value)) return true;
    if (Array.isArray(value)) return value.length > 0 && value.every((member) => this.mentions(member));
    if (typeof value === "number") return this.#hasNumber(value) || this.#hasDate(value);
    if (typeof value !== "string") return false;
    if (NUMERAL.test(value)) return this.#hasNumber(Number(value)) || this.#hasDate(Number(value));
    return (
      this.#hasWords(value) || this.#hasDate(value) || getCodeDisplayNames(value).some((name) => this.#hasWords(name))
    );
  }

  /** The recorded paraphrase of `value` that the text contains, in lower case. */
  findParaphrase(value: Json): string | undefined {
    return this.#paraphrases.find((paraphrase) => this.#isParaphraseFor(paraphrase, value))?.text.toLowerCase();
  }

  #isParaphraseFor({ value: given, text }: Paraphrase, value: Json): boolean {
    const same =
      isScalar(given) && isScalar(value)
        ? String(given) === String(value)
        : isSameJson(given, value) || (Array.isArray(given) && given.includes(value));
    return same && this.text.includes(text.toLowerCase());
  }

  #hasNumber(value: number): boolean {
    this.#numbers ??= extractNumbers(this.text.normalize("NFKC"));
    return this.#numbers.has(Number(value.toPrecision(15))) || this.#numbers.has(Number(value.toFixed(2)));
  }

  #hasDate(value: Scalar): boolean {
    const day = parseDate(value);
    // Every format holds the day of the month.
    if (!day || !this.#getPhrase().includes(String(day[2]))) return false;
    const years = this.text.match(YEAR);
    if (years && !years.includes(String(day[0]))) return false;
    return listDateFormats(day).some((format) => this.#hasWords(format));
  }

  #getPhrase(): string {
    this.#phrase ??= ` ${tokenizeText(this.text).join(" ")} `;
    return this.#phrase;
  }

  /** Case, punctuation and the convention of a name (`in_progress`, `inProgress`) make no difference. */
  #hasWords(value: string): boolean {
    const phrase = this.#getPhrase();
    const has = (words: string[]) => [" ", "s "].some((end) => phrase.includes(` ${words.join(" ")}${end}`));
    const words = tokenizeText(value);
    if (!words.length) return false;
    if (has(words) || has(tokenizeText(value.replace(CAMEL_CASE_BOUNDARY, "$1 $2")))) return true;
    if (words.length <= MAX_VERBATIM_WORD_COUNT || !value.includes(" ")) return false;
    return words.filter((word) => has([word])).length >= MIN_MATCHED_WORD_SHARE * words.length;
  }
}

/** Whether `body` contains every scalar of `value`: as a leaf, a property's name, or a whole part of a longer string. */
export function containsValue(body: Json | undefined, value: Json): boolean {
  if (!isScalar(value)) return Object.values(value ?? {}).every((member) => containsValue(body, member));
  const text = String(value);
  return hasLeaf(body, value, text) || hasPart(body, text.toLowerCase());
}

function hasLeaf(body: Json | undefined, value: Scalar, text: string): boolean {
  if (typeof body !== "object") return body === value || (typeof body !== typeof value && String(body) === text);
  if (Array.isArray(body)) {
    for (const member of body) if (hasLeaf(member, value, text)) return true;
  } else for (const name in body) if (hasLeaf(body[name], value, text)) return true;
  return false;
}

function hasPart(body: Json | undefined, part: string): boolean {
  if (typeof body === "string") {
    const text = body.toLowerCase();
    // A short number is a part of almost any date or address.
    if (part.length < 4) return text === part || (text.includes("://") && findWholeWord(text, part) >= 0);
    return (
      findWholeWord(text, part) >= 0 || (text.includes("%") && text.includes(encodeURIComponent(part).toLowerCase()))
    );
  }
  if (typeof body !== "object" || body === null) return false;
  if (Array.isArray(body)) return body.some((member) => hasPart(member, part));
  return Object.entries(body).some(([key, member]) => key.toLowerCase() === part || hasPart(member, part));
}
