import { formatCount } from "../core/numbers.js";
import type { Comparison, Difference } from "../evaluate/compare.js";
import type { EvaluationResult, SuccessRate } from "../evaluate/result.js";
import { formatWarnings } from "../llm/usage-stats.js";

const MAX_OPERATIONS_PRINTED = 10;

const formatPercent = (ratio: number): string => `${(100 * ratio).toFixed(1)}%`;
const formatPercentagePoints = (ratio: number): string => `${ratio > 0 ? "+" : ""}${(100 * ratio).toFixed(1)}`;

function formatSection(title: string, rows: [label: string, value: string][]): string[] {
  const width = Math.max(...rows.map(([label]) => label.length));
  return rows.length ? ["", title, ...rows.map(([label, value]) => `  ${label.padEnd(width)}  ${value}`)] : [];
}

const toRateRows = (rates: [string, SuccessRate][]): [string, string][] =>
  rates.map(([name, { success, tasks }]) => [name, `${formatPercent(success).padStart(6)} of ${tasks}`]);

export function formatEvaluation(result: EvaluationResult, file: string): string {
  const { model, success, interval, tasks, split, trials, notCheckable, unscored = [], serverErrorRetryCount } = result;
  const badReply = result.failures.find(({ reason }) => reason === "bad-reply");
  const countFailedTasks = ([, rate]: [string, SuccessRate]) => (1 - rate.success) * rate.tasks;
  const failingOperations = Object.entries(result.byOperation)
    .filter(countFailedTasks)
    .sort((a, b) => countFailedTasks(b) - countFailedTasks(a));
  const passK = Object.entries(result.passK).map(([k, ratio]) => `pass^${k} ${formatPercent(ratio)}`);
  return [
    `${model}: ${formatPercent(success)} success on ${formatCount(tasks, result.cases ? "case" : `${split} task`)} (95% interval ${interval.map(formatPercent).join(" to ")})`,
    ...(result.judgeModel ? [`Answers judged by ${result.judgeModel}`] : []),
    ...(result.userModel ? [`The user was played by ${result.userModel}`] : []),
    ...(trials > 1 ? [passK.join(", ")] : []),
    ...(notCheckable ? [`Left out, for having no checkable goal: ${formatCount(notCheckable, "row")}`] : []),
    ...(unscored[0] ? [`Not scored: ${formatCount(unscored.length, "task")}. ${unscored[0].detail}`] : []),
    ...(serverErrorRetryCount
      ? [`Sent again after a server error: ${formatCount(serverErrorRetryCount, "request")}`]
      : []),
    ...formatWarnings(result.warnings),
    ...formatSection("By kind", toRateRows(Object.entries(result.byKind))),
    ...formatSection(
      "Operations with the most failures",
      toRateRows(failingOperations.slice(0, MAX_OPERATIONS_PRINTED)),
    ),
    ...formatSection(
      "Why episodes failed",
      Object.entries(result.reasons).map(([reason, count]) => [reason, String(count)]),
    ),
    ...formatSection("Failed cases", result.cases ? result.failures.map(({ id, detail }) => [id, detail]) : []),
    ...(badReply ? [`The first bad reply: ${badReply.detail}`] : []),
    "",
    `Stored in ${file}`,
    ...(success < 1 ? [`More data where it failed: apidrill generate SPEC --focus ${file}`] : []),
  ].join("\n");
}

const formatDifference = ({ before, after, difference, interval }: Difference): string =>
  `${formatPercent(before).padStart(6)} → ${formatPercent(after).padStart(6)}  ${formatPercentagePoints(difference)} points (95% interval ${interval.map(formatPercentagePoints).join(" to ")})`;

export function formatComparison(comparison: Comparison): string {
  const { models, tasks, better, worse, interval, byKind } = comparison;
  const significanceNote = interval[0] > 0 || interval[1] < 0 ? "" : " The difference could be chance.";
  return [
    `${models.join(" → ")}, on ${formatCount(tasks, "task")}`,
    formatDifference(comparison),
    `Better on ${better.length}, worse on ${worse.length}.${significanceNote}`,
    ...formatWarnings(comparison.warnings),
    ...formatSection(
      "By kind",
      Object.entries(byKind).map(([kind, difference]) => [kind, formatDifference(difference)]),
    ),
  ].join("\n");
}
