/** Parses descriptions for value constraints that the schema does not declare. */
import type { ValueLabel } from "../../api-model/field-model.js";
import { memoize } from "../../core/memoize.js";
import { isPlaceholderText } from "./examples.js";

const CODE_FIRST =
  /(?<![\w.-])`?(-?\d{1,2})`?(?![\d.%]|[A-Z]{1,2}\b)\s*(?:[-=:：–(]|for|means|is|表示|代表|为)?\s*(\p{L}[\p{L} _-]{0,24}?)(?=\s*(?:[,;.，；、。/|)）\n]|$|(?:or |and )?`?-?\d))/gu;
const CODE_LAST = /(\p{L}[\p{L}_-]{0,20})\s*[(（=:：]\s*(-?\d{1,2})(?![\d.])/gu;
const NOT_A_LABEL =
  /^(?:to|and|or|through|is|the|if|by|in|of|min|max|minimum|maximum|default|到|至|个|位|天)\b|^(?:second|minute|hour|day|character|item|byte)s?\b/i;

/** The codes in "1 active, 2 closed" or "状态 1启用 2冻结"; empty where the description gives none. */
export const parseDescribedCodes: (description: string) => readonly ValueLabel[] = memoize((description) => {
  if (description.length > 600 || !/\d/.test(description)) return [];
  const candidateLists = [
    [...description.matchAll(CODE_FIRST)].map(([, value, label = ""]) => ({
      value: Number(value),
      label: label.trim(),
    })),
    [...description.matchAll(CODE_LAST)].map(([, label = "", value]) => ({ value: Number(value), label })),
  ];
  const isCodeList = (codes: ValueLabel[]): boolean =>
    codes.length >= 2 &&
    new Set(codes.map(({ value }) => value)).size === codes.length &&
    codes.every(({ label }) => !NOT_A_LABEL.test(label)) &&
    codes.some((code) => codes.some((other) => other.value === code.value + 1));
  return candidateLists.find(isCodeList) ?? [];
});

const LIST_PREFIX =
  /\b(?:one of|either|can be|may be|must be|(?:valid|possible|allowed|supported|accepted|available|acceptable|permitted) (?:\w+ )?(?:values?|options?|types?|formats?|are|include)|(?:values|options|choices)(?= are|:| include)|enum(?:eration)?(?=\W{0,2}[:=([]))|可选值?|取值|枚举/i;
const EXAMPLE_PREFIX =
  /\be\.g\.|\beg[.:]|\bfor (?:example|instance)|\bsuch as|\bexamples?:|\blike(?= [`"'])|例如|比如|如[:：]/i;
const QUOTED = /`"?([^`"\n]{1,40})"?`|"([^"\n]{1,40})"|(?<!\w)'([^'\n]{1,40})'(?!\w)/g;
const UNQUOTED_LIST =
  /^[\s:：,]*(?:(?:are|is|include|of|the following)[\s:]+)*[[(]?([\w./+-]+(?:(?:\s*[,|、，]\s*(?:or |and )?| or )[\w./+-]+)*)[\])]?\s*(?:[.;。)]|$)/;

function parseValuesAfterPrefix(prefix: RegExp, description: string): string[] {
  const match = prefix.exec(description);
  if (!match) return [];
  const rest = description.slice(match.index + match[0].length, match.index + 700);
  const sentence = rest.split(/(?<!e\.g|i\.e)\.(?:\s+[A-Z]|\s*$)|\n\n(?!\s*[-*])/, 1)[0] ?? "";
  const quoted = [...sentence.matchAll(QUOTED)];
  const values =
    quoted[0] && quoted[0].index < 30
      ? quoted.map((found) => found[1] ?? found[2] ?? found[3] ?? "")
      : (UNQUOTED_LIST.exec(sentence)?.[1]?.split(/\s*[,|、，]\s*(?:or |and )?| or /) ?? []);
  return [...new Set(values)].filter((value) => !isPlaceholderText(value) && !/^etc\.?$|[{}<>]/.test(value));
}

const PARENTHESISED =
  /[(（]([\w-]+(?:(?:, ?(?:or )?| or |\||\/)[\w-]+)+)[)）]\.?$|[:：] ?([\w-]+(?:(?:, ?(?:or )?| or | ?\| ?)[\w-]+)+)\.?$/;

/** Parses the values in "One of `asc` or `desc`". If `isLenient`, also parses a trailing "(asc, desc)". */
export function parseListedValues(description: string, isLenient: boolean): readonly string[] {
  const prefixedValues = parseValuesAfterPrefix(LIST_PREFIX, description);
  if (prefixedValues.length >= 2 || !isLenient) return prefixedValues;
  const [, parenthesised, afterColon] = PARENTHESISED.exec(description.slice(-200)) ?? [];
  return (parenthesised ?? afterColon)?.split(/, ?(?:or )?| or | ?\| ?|\//).filter((value) => value !== "etc") ?? [];
}

const ONLY_VALUE =
  /\bonly (?:\w+ly )?(?:supported|allowed|valid|accepted|possible) value is:? [`"']?(\w(?:[\w./+-]*\w)?)[`"']?(?:[.;]|$)|\bmust be [`"']?(\d(?:[\d.]*\d)?)[`"']? or (?:higher|greater|later|above|more|lower|less|earlier)\b/i;

/** Parses the one value that is known to be valid: "The only supported value is `csv`", "must be 3 or higher". */
export function parseOnlyValue(description: string): string | undefined {
  const [, onlyValue, bound] = ONLY_VALUE.exec(description) ?? [];
  return onlyValue ?? bound;
}

/** The values in "such as `eu-west`". */
export const parseExampleValues: (description: string) => readonly string[] = memoize((description) => {
  const values = parseValuesAfterPrefix(EXAMPLE_PREFIX, description);
  // A single unquoted word, as in "a reference (e.g. branch)", names a category and is not an example value.
  const [firstValue = ""] = values;
  return values.length === 1 && /^[a-z]+$/.test(firstValue) && !new RegExp(`[\`"']${firstValue}`).test(description)
    ? []
    : values;
});

const NUMBER = "`?(-?\\d[\\d,]*(?:\\.\\d+)?)`?";
const RANGE_PATTERN = new RegExp(
  `(?:between|from|ranges?:?(?: of| is)?|范围[:：]?) ?${NUMBER} ?(?:and|to|-|–|~|到) ?${NUMBER}|\\(${NUMBER} ?(?:-|–|to) ?${NUMBER}\\)`,
  "i",
);
const MAXIMUM_PATTERN = new RegExp(
  `(?:\\bmax(?:imum)?(?: value| allowed)?(?: is| of)?[:.]?|at most|up to|no (?:more|larger|greater) than|最大[值为]?) ?${NUMBER}`,
  "i",
);
const MINIMUM_PATTERN = new RegExp(
  `(?:\\bmin(?:imum)?(?: value)?(?: is| of)?[:.]?|at least|最小[值为]?) ?${NUMBER}`,
  "i",
);

const parseNumber = (text: string | undefined): number | undefined =>
  text ? Number(text.replaceAll(",", "")) : undefined;

/** The bounds in "between 1 and 100" or "Maximum: 50". */
export function parseDescribedRange(description: string): { min?: number; max?: number } {
  if (!/\d/.test(description)) return {};
  const between = RANGE_PATTERN.exec(description);
  const min = parseNumber(between?.[1] ?? between?.[3] ?? MINIMUM_PATTERN.exec(description)?.[1]);
  const max = parseNumber(between?.[2] ?? between?.[4] ?? MAXIMUM_PATTERN.exec(description)?.[1]);
  return min !== undefined && max !== undefined && min >= max ? {} : { min, max };
}

/** Whether `description` gives examples that all have a structure, as `en.wikipedia` or `owner/repo` do. */
export function hasStructuredExamples(description: string): boolean {
  const examples = parseExampleValues(description);
  return examples.length > 0 && examples.every((example) => /^\S*\w[.:/]\w\S*$/.test(example));
}
