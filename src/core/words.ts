import { closest } from "fastest-levenshtein";
import pluralize from "pluralize";
import { memoize } from "./memoize.js";

const WORD = /\p{Script=Han}+|\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})\d*|\p{Lu}?\p{Ll}+\d*|\d+|\p{L}+/gu;

/** The lower-case words of a name in any convention: `listUserIDs` and `list_user_ids` give the same three. */
export const splitWords: (name: string) => readonly string[] = memoize((name) =>
  (name.match(WORD) ?? []).map((word) => word.toLowerCase()),
);

const NON_LATIN_LETTER = /(?![\p{Script=Latin}])\p{L}/u;
/** Whether `text` has only Latin letters. */
export const isEnglish = (text: string): boolean => !NON_LATIN_LETTER.test(text);

export const singularizeWord: (word: string) => string = memoize((word) => pluralize.singular(word));
export const pluralizeWord: (word: string) => string = memoize((word) => pluralize.plural(word));

/** Returns " Did you mean …?" with the entry of `validNames` closest to `name`, or "" if `validNames` is empty. */
export const formatSuggestion = (name: string, validNames: readonly string[]): string =>
  validNames.length ? ` Did you mean "${closest(name, validNames)}"?` : "";

export const isHanText = (text: string): boolean => /^\p{Script=Han}+$/u.test(text);

const toSingularPhrase = (text: string): string =>
  ` ${(text.match(/[\p{L}\p{N}_]+/gu) ?? []).flatMap(splitWords).map(singularizeWord).join(" ")} `;

const toNamePhrase = memoize((name: string) => (/[\p{L}\p{N}]/u.test(name) ? toSingularPhrase(name) : undefined));

/** Returns a test of whether `text` mentions a name, in any casing or number: "line items" mentions `LineItem`. */
export function createMentionTest(text: string): (name: string) => boolean {
  let phrase: string | undefined;
  return (name) => {
    phrase ??= toSingularPhrase(text);
    const namePhrase = toNamePhrase(name);
    return namePhrase !== undefined && phrase.includes(namePhrase);
  };
}
