import { formatCount, formatNumber } from "../core/numbers.js";
import { formatShellCommand } from "../core/shell.js";
import type { Manifest } from "../dataset/manifest.js";
import { pickPreviewSample } from "../dataset/pick.js";
import { renderSample } from "../dataset/render.js";
import { formatUsageStats } from "../llm/usage-stats.js";
import type { GenerateResult } from "../run/generate.js";
import { ABSTENTION_ADVICE } from "./abstention.js";

const MAX_MISSING_PRINTED = 5;

const formatCounts = (counts: [string, number][]): string =>
  counts.map(([name, count]) => `${name} ${formatNumber(count)}`).join(", ");

function formatCoverage({ coverage: { covered, operations, missing } }: Manifest): string {
  const truncationNote =
    missing.length > MAX_MISSING_PRINTED ? ` and ${formatNumber(missing.length - MAX_MISSING_PRINTED)} more` : "";
  const missingNote = missing.length
    ? `; not ${missing.slice(0, MAX_MISSING_PRINTED).join(", ")}${truncationNote}`
    : "";
  return `${formatNumber(covered)} of ${formatCount(operations, "operation")}${missingNote}`;
}

function formatAbstentions({ coverage: { abstentions = {} } }: Manifest): string[] {
  const entries = Object.values(abstentions);
  const leftOutCount = entries.filter(({ leftOut }) => leftOut).length;
  const endingCount = entries.length - leftOutCount;
  const lines = [
    ...(leftOutCount
      ? [`${formatCount(leftOutCount, "operation")} left out: a request or an argument would be a guess`]
      : []),
    ...(endingCount
      ? [`${formatCount(endingCount, "operation")} whose rows end at the call: the result cannot be known`]
      : []),
    ...(entries.length ? [`apidrill inspect says why. ${ABSTENTION_ADVICE}`] : []),
  ];
  return lines.map((line, index) => (index ? " ".repeat(12) : "  abstains  ") + line);
}

function formatShortfall({ shortfall, counts, options }: Manifest): string[] {
  if (!shortfall) return [];
  const cause =
    shortfall === "budget"
      ? "the budget is spent. A run with a larger one, into a new folder, reuses the cached replies"
      : "the spec gives no more distinct ones that pass the checks";
  return [
    `Only ${formatNumber(counts.rows)} of the ${formatNumber(options.count)} rows asked for were made: ${cause}.`,
  ];
}

/** Formats the final output of `generate`: one sample, the row counts and the suggested next commands. */
export async function formatRunSummary({ dir, manifest, existed }: GenerateResult): Promise<string> {
  const { counts, kindsLeftOut, usage } = manifest;
  const content = `${formatCount(counts.rows, "conversation")} with ${formatCount(counts.calls, "call")}`;
  if (existed) {
    return [
      `${dir} is already finished, and holds ${content}. Nothing was changed.`,
      ...formatShortfall(manifest),
    ].join("\n");
  }
  const rejections = Object.entries(manifest.rejections).map(([reason, { count }]): [string, number] => [
    reason,
    count,
  ]);
  const skipped = formatCounts(Object.entries(manifest.skipped));
  const [internalError] = manifest.rejections["internal-error"]?.examples ?? [];
  const sample = await pickPreviewSample(dir);
  return [
    ...(sample ? [renderSample(sample), ""] : []),
    `Wrote ${content} to ${dir}`,
    `  splits    ${formatCounts(Object.entries(counts.splits))}`,
    `  kinds     ${formatCounts(Object.entries(counts.kinds))}`,
    ...(kindsLeftOut.length ? [`  left out  ${kindsLeftOut.join(", ")}: no such task could be made for this API`] : []),
    `  covers    ${formatCoverage(manifest)}`,
    ...formatAbstentions(manifest),
    ...(skipped ? [`  skipped   ${skipped}; apidrill inspect says why`] : []),
    `  rejected  ${formatCounts(rejections) || "none"}`,
    ...(internalError ? [`An internal error is a bug in apidrill. The first: ${internalError}`] : []),
    ...(usage ? [formatUsageStats(usage, counts.rows)] : []),
    ...formatShortfall(manifest),
    "",
    "Next:",
    `  apidrill show ${formatShellCommand([dir])}`,
    `  apidrill export ${formatShellCommand([dir])} --format trl --out export`,
  ].join("\n");
}
