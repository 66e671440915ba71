import { UsageError } from "../core/errors.js";
import { loadPackage } from "../core/load-package.js";
import { formatSuggestion } from "../core/words.js";

/** An operation is kept if it matches one pattern of each kind given, and none in `exclude`. */
export interface Filters {
  tags?: string[];
  /** A path also matches every path below it. */
  paths?: string[];
  methods?: string[];
  /** Tool names or operation ids. */
  operations?: string[];
  /** Tags, paths, methods or names. */
  exclude?: string[];
}

export interface FilterCandidate {
  /** The tool's name and its other names. */
  names: string[];
  method: string;
  path: string;
  tags: string[];
}

const FILTER_KINDS: [key: keyof Filters, flag: string, valuesOf: (candidate: FilterCandidate) => string[]][] = [
  ["tags", "--tag", ({ tags }) => tags],
  ["paths", "--path", ({ path }) => [path]],
  ["methods", "--method", ({ method }) => [method]],
  ["operations", "--operation", ({ names }) => names],
  ["exclude", "--exclude", ({ tags, path, method, names }) => [...tags, path, method, ...names]],
];

function createMatcher(pattern: string): (value: string) => boolean {
  const globs = pattern.startsWith("/") ? [pattern, `${pattern.replace(/\/$/, "")}/**`] : [pattern];
  // Braces are a path's placeholders here, not alternatives.
  const picomatch = loadPackage<typeof import("picomatch")>("picomatch");
  const isMatch = picomatch(globs, { nocase: true, nobrace: true, dot: true, nonegate: true });
  return (value) => value === pattern || isMatch(value);
}

/**
 * Returns a function that gives the reason to exclude a candidate, or undefined. Throws a UsageError if a pattern
 * matches none of `candidates`.
 */
export function createFilter(
  filters: Filters,
  candidates: FilterCandidate[],
): (candidate: FilterCandidate) => string | undefined {
  const tests = FILTER_KINDS.flatMap(([key, flag, getValues]) => {
    const matchers = (filters[key] ?? []).filter(Boolean).map((pattern) => {
      const isMatch = createMatcher(pattern);
      const values = [...new Set(candidates.flatMap(getValues))];
      if (!values.some(isMatch))
        throw new UsageError(`${flag} "${pattern}" matches no operation.${formatSuggestion(pattern, values)}`);
      return isMatch;
    });
    const isMatched = (candidate: FilterCandidate) =>
      getValues(candidate).some((value) => matchers.some((isMatch) => isMatch(value)));
    return matchers.length
      ? [{ flag, isExcluded: (candidate: FilterCandidate) => isMatched(candidate) === (key === "exclude") }]
      : [];
  });
  const getExclusionReason = (candidate: FilterCandidate) => {
    const test = tests.find(({ isExcluded }) => isExcluded(candidate));
    return test && `${test.flag} leaves it out`;
  };
  if (tests.length && candidates.every(getExclusionReason))
    throw new UsageError(`No operation passes ${tests.map(({ flag }) => flag).join(" and ")}.`);
  return getExclusionReason;
}
