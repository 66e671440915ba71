import { HAN_NUMERAL, MONTHS, parseHanNumeral, SMALL_NUMBERS } from "../../value-formats.js";

export interface Span {
  start: number;
  end: number;
}

export interface NumberLiteral extends Span {
  kind: "number";
  value: number;
  /** The place value of the last digit written: 0.01 for "12.50", 100 for "16.6k". */
  precision: number;
  /** It has a currency sign or word. */
  isMoney: boolean;
  /** It is an integer with no sign, separator or currency. */
  isPlainInteger: boolean;
  isWord: boolean;
  /** 100 where it is followed by "cents", 1000 by "milliunits". */
  scale?: number;
}

export interface DateParts {
  year?: number;
  month: number;
  day?: number;
}

export interface DateLiteral extends Span {
  kind: "date";
  /** "3/4/2026" has two. */
  readings: DateParts[];
}

export interface TimeLiteral extends Span {
  kind: "time";
  /** Minutes after midnight. "3:30" has two. */
  readings: number[];
}

export type Literal = NumberLiteral | DateLiteral | TimeLiteral;

const MONTH = `(${MONTHS.map((name) => `${name.slice(0, 3)}(?:${name.slice(3)})?`).join("|")}|sept)\\b\\.?`;
const DAY = "(\\d{1,2})(?:st|nd|rd|th)?(?!\\d|[.,:]\\d)";
const YEAR = "(?:,? (\\d{4})(?!\\d|[.,]\\d))?";
const HAN_NUMBER = "(\\d{1,2}|[一二三四五六七八九十]{1,3})";
const parseMonth = (name = "") => MONTHS.findIndex((month) => month.startsWith(name.slice(0, 3))) + 1;
const parsePart = (text: string | undefined) =>
  text ? (/\d/.test(text) ? Number(text) : parseHanNumeral(text)) : undefined;
const toDate = (year: string | undefined, month: number | undefined, day?: string): DateParts => ({
  year: parsePart(year),
  month: month ?? 0,
  day: parsePart(day),
});

const DATE_FORMATS: [RegExp, (match: RegExpMatchArray) => DateParts[]][] = [
  [/(?<!\d)(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)t?/g, (m) => [toDate(m[1], Number(m[2]), m[3])]],
  [/(?<![\w-])((?:19|20)\d\d)-(0\d|1[0-2])(?![\w-])/g, (m) => [toDate(m[1], Number(m[2]))]],
  [
    /(?<![\d/])(\d\d?)[/.](\d\d?)[/.](\d{4})(?!\d)/g,
    (m) => [toDate(m[3], Number(m[1]), m[2]), toDate(m[3], Number(m[2]), m[1])],
  ],
  [
    new RegExp(`(?:(\\d{4}) ?年 ?)?${HAN_NUMBER} ?月 ?${HAN_NUMBER} ?[日号]`, "g"),
    (m) => [toDate(m[1], parsePart(m[2]), m[3])],
  ],
  [/(?:(\d{4}) ?年 ?)?(\d\d?) ?月份?/g, (m) => [toDate(m[1], Number(m[2]))]],
  [new RegExp(`\\b${MONTH} (?:the )?${DAY}${YEAR}`, "g"), (m) => [toDate(m[3], parseMonth(m[1]), m[2])]],
  [new RegExp(`(?<![\\w.])${DAY} (?:of )?${MONTH}${YEAR}`, "g"), (m) => [toDate(m[3], parseMonth(m[2]), m[1])]],
  [new RegExp(`\\b${MONTH},? (\\d{4})(?!\\d)`, "g"), (m) => [toDate(m[2], parseMonth(m[1]))]],
  [/(?<![\w/.-])(0\d|1[0-2])-([0-3]\d)(?![\w/-])/g, (m) => [toDate(undefined, Number(m[1]), m[2])]],
  [
    /(?<![\w/.])(\d\d?)\/(\d\d?)(?![\w/])(?=\W*(?:$|到期|截止))|(?<=(?:due|on) )(\d\d?)\/(\d\d?)(?![\w/])/g,
    (m) => {
      const [first, second] = [m[1] ?? m[3], m[2] ?? m[4]];
      return [toDate(undefined, Number(first), second), toDate(undefined, Number(second), first)];
    },
  ],
];
const TIME =
  /(?<!\d|\d[:.])(\d\d?)(?::(\d\d)(?::\d\d(?:\.\d+)?)?(?:z|\+00:00)?(?: ?([ap])\.?m\b)?| ?([ap])\.?m\b| ?点(?: ?(\d\d?) ?分|整)?)/g;
const NUMERAL =
  /(?<![a-z\d_.]|\d,(?=\d{3}))((?<![\w)]|[\d)] )-)?((?:[a-z]{1,2})?[$€£¥] ?|(?:usd|eur|gbp|cny|rmb|jpy) ?)?(-)?(\d{1,3}(?:,\d{3})+(?!\d)|\d+)(\.\d+)?(?: ?(k\b|thousand|million|m\b|[千万亿]))?/g;
const MAGNITUDES: Record<string, number> = { k: 1e3, thousand: 1e3, million: 1e6, m: 1e6, 千: 1e3, 万: 1e4, 亿: 1e8 };
const CURRENCY_SUFFIX = /^ ?(?:dollars?|euros?|pounds?|yuan|yen|usd|eur|gbp|cny|jpy|[美欧日]?元|块|英镑)/;
const MINOR_UNIT_SUFFIX = /^ ?\(?(?:in )?(?:(cents?\b|pence|美?分(?!钟))|milli-?units?|mills\b|毫单位|毫|厘)/;
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const NUMBER_WORD = new RegExp(
  `\\b(?:(${TENS.join("|")})(?:[- ](${SMALL_NUMBERS.slice(1, 10).join("|")}))?|(${SMALL_NUMBERS.join("|")})|(half a )?dozen|(?<=\\b(?:a|one) )(single))\\b`,
  "g",
);
const HAN_COUNT = new RegExp(`(?<![第这那哪每同上下某另唯之任])${HAN_NUMERAL}`, "g");

/** Finds the dates, times and numbers in lower-case `text`. They do not overlap. */
export function findLiterals(text: string): Literal[] {
  const literals: Literal[] = [];
  let rest = text;
  const scan = (pattern: RegExp, read: (match: RegExpExecArray, span: Span) => Literal | undefined) => {
    for (const match of rest.matchAll(pattern)) {
      const literal = read(match, { start: match.index, end: match.index + match[0].replace(/\.$/, "").length });
      if (!literal) continue;
      literals.push(literal);
      rest = rest.slice(0, literal.start).padEnd(literal.end, "\0") + rest.slice(literal.end);
    }
  };
  for (const [pattern, read] of DATE_FORMATS) {
    scan(pattern, (match, span) => {
      const readings = read(match).filter(({ month, day = 1 }) => month >= 1 && month <= 12 && day <= 31);
      return readings.length ? { kind: "date", readings, ...span } : undefined;
    });
  }
  scan(TIME, (match, span) => {
    const [hour, minute, half] = [Number(match[1]), Number(match[2] ?? match[5] ?? 0), match[3] ?? match[4]];
    const hours = half
      ? [(hour % 12) + (half === "p" ? 12 : 0)]
      : hour < 12 && !match[0].startsWith("0") && !/:.*:/.test(match[0])
        ? [hour, hour + 12]
        : [hour];
    return { kind: "time", readings: hours.map((it) => it * 60 + minute), ...span };
  });
  scan(NUMERAL, ([, sign, currency, innerSign, digits = "", fraction = "", magnitude = ""], span) => {
    const suffix = text.slice(span.end, span.end + 16);
    if (/^(?:(?:st|nd|rd|th)\b|\.\d)/.test(suffix) || /第 ?$/.test(text.slice(Math.max(0, span.start - 2), span.start)))
      return undefined;
    const factor = MAGNITUDES[magnitude] ?? 1;
    const value = Number(`${sign ?? innerSign ?? ""}${digits.replaceAll(",", "")}${fraction}`) * factor;
    const isMoney = currency !== undefined || CURRENCY_SUFFIX.test(suffix);
    const minorUnit = MINOR_UNIT_SUFFIX.exec(suffix);
    return {
      kind: "number",
      value,
      precision: factor / 10 ** Math.max(0, fraction.length - 1),
      isMoney,
      isPlainInteger: !isMoney && !fraction && !magnitude && !sign && !minorUnit,
      isWord: false,
      scale: minorUnit ? (minorUnit[1] ? 100 : 1000) : undefined,
      ...span,
    };
  });
  const toWordLiteral = (value: number, span: Span): Literal => ({
    ...{ kind: "number", value, precision: 1, isMoney: false, isPlainInteger: true, isWord: true },
    ...span,
  });
  scan(NUMBER_WORD, ([, tens, units, small, half, single], span) => {
    // "The overdue one" and "one of them" are pronouns.
    const before = text.slice(Math.max(0, span.start - 30), span.start);
    const isPronoun =
      /\b(?:the|this|that|which|no|any|each|either|another|an?)(?: [^ ]+){0,2} $/.test(before) &&
      !/\b(?:is|only|just|has|returned|found) $/.test(before);
    if (small === "one" && (isPronoun || /^(?: of| by|'s|-)/.test(text.slice(span.end, span.end + 3))))
      return undefined;
    if (tens)
      return toWordLiteral(20 + 10 * TENS.indexOf(tens) + Math.max(0, SMALL_NUMBERS.indexOf(units ?? "")), span);
    return toWordLiteral(small ? SMALL_NUMBERS.indexOf(small) : single ? 1 : half ? 6 : 12, span);
  });
  scan(HAN_COUNT, ([numeral], span) => toWordLiteral(parseHanNumeral(numeral), span));
  return literals.sort((a, b) => a.start - b.start);
}
