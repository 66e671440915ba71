import { formatCount, formatNumber } from "../core/numbers.js";
import type { DatasetVerification } from "../evaluate/verify-dataset.js";
import type { FileVerification } from "../evaluate/verify-file.js";
import type { Diversity } from "../verify/diversity.js";
import type { VerificationSummary } from "../verify/issue-counter.js";

const MAX_EXAMPLES_PRINTED = 10;
const GROUNDING_CHECKS = "arguments and answers come from the conversation, and results are about the requested record";
const COVERAGE_CATEGORY_LABELS = { enumValues: "enum values", statusCodes: "status codes" } as Record<string, string>;

export const formatPercent = (ratio: number): string => `${Math.floor(ratio * 1000 + 1e-9) / 10}%`;

/** Prevents terminal escape sequences in a row's text from being interpreted. */
const replaceControlCharacters = (text: string): string => text.replace(/\p{Cc}/gu, " ");

const formatTable = (rows: [string, string][]): string[] =>
  rows.map(([label, value]) => `  ${label.padEnd(22)} ${value}`);

function formatIssues(
  { reasons, faults: issues }: Pick<VerificationSummary, "reasons" | "faults">,
  maxExamples = MAX_EXAMPLES_PRINTED,
): string[] {
  return Object.entries(reasons).flatMap(([reason, count]) => [
    "",
    `${reason}: ${formatCount(count, "row")}${count > maxExamples ? `, the first ${maxExamples} of them` : ""}`,
    ...issues
      .filter((issue) => issue.reason === reason)
      .slice(0, maxExamples)
      .map(({ file, row, id, detail }) =>
        replaceControlCharacters(`  ${file}:${row}${id ? ` (${id})` : ""}  ${detail}`),
      ),
  ]);
}

const formatDiversity = ({ distinctWordings, trigramVariety }: Diversity): string =>
  `${formatPercent(distinctWordings)} distinct wordings, ${formatPercent(trigramVariety)} distinct word triples`;

function formatDatasetResult(result: DatasetVerification): string[] {
  const { replay, metrics, damagedFiles, reasons, rows } = result;
  const coverage = Object.entries(metrics.coverage).filter(([, { of }]) => of > 0);
  return formatTable([
    ["Grounded", `${formatPercent(result.validity.semantic)}: ${GROUNDING_CHECKS}`],
    ["Replayed", `${formatNumber(replay.rows)} of ${formatCount(rows, "row")}${replay.note ? `: ${replay.note}` : ""}`],
    ["Leakage across splits", formatCount(reasons.leakage ?? 0, "row")],
    ["Checksums", damagedFiles.length ? `changed or missing: ${damagedFiles.join(", ")}` : "all match"],
    ["Diversity", formatDiversity(metrics.diversity)],
    ...coverage.map(([category, { covered, of }], index): [string, string] => [
      index ? "" : "Coverage",
      `${formatNumber(covered)} of ${formatNumber(of)} ${COVERAGE_CATEGORY_LABELS[category] ?? category}`,
    ]),
  ]);
}

const formatFileResult = ({ calls, invalidCalls, diversity }: FileVerification): string[] =>
  formatTable([
    ["Invalid calls", `${formatNumber(invalidCalls)} of ${formatNumber(calls)}`],
    ["Diversity", formatDiversity(diversity)],
  ]);

function formatFileNotes({ doubts: warnings, cleaned, rows }: FileVerification): string[] {
  const notes = warnings.faults.length
    ? ["", "Worth a look, though they fail no row:", ...formatIssues(warnings, 3)]
    : [];
  if (!cleaned) return notes;
  const changes = `${formatNumber(rows - cleaned.rows)} left out, personal data replaced in ${cleaned.scrubbed}`;
  return [...notes, "", `Wrote ${formatCount(cleaned.rows, "row")} to ${cleaned.file}: ${changes}.`];
}

export function formatVerification(result: DatasetVerification | FileVerification): string {
  const { rows, failed, reasons } = result;
  const summary = failed
    ? `${formatNumber(failed)} of ${formatCount(rows, "row")} failed.`
    : `All ${formatCount(rows, "row")} passed`;
  return [
    failed ? summary : `${summary}${result.ok ? "" : ", but the files are not as they were written"}.`,
    ...formatTable([["Syntactic validity", formatPercent(result.validity.syntactic)]]),
    ...(result.type === "dataset" ? formatDatasetResult(result) : formatFileResult(result)),
    ...formatTable([
      ["Duplicates", formatCount(reasons.duplicate ?? 0, "row")],
      ["Personal data", formatCount(reasons["personal-data"] ?? 0, "row")],
    ]),
    ...formatIssues(result),
    ...(result.type === "file" ? formatFileNotes(result) : []),
  ].join("\n");
}
