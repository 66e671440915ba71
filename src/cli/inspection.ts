import type { Abstention } from "../api-model/abstention.js";
import { UsageError } from "../core/errors.js";
import { formatCount } from "../core/numbers.js";
import { formatSuggestion } from "../core/words.js";
import type { ResourceSummary, VariantSummary } from "../inference/describe.js";
import type { InspectedTool, Inspection } from "../inference/inspect.js";
import { ABSTENTION_ADVICE } from "./abstention.js";

const MAX_COLUMN_WIDTH = 44;

export function formatColumns(rows: string[][], indent = "  "): string[] {
  const widths = (rows[0] ?? []).map((_, index) =>
    rows.reduce((maxWidth, row) => Math.max(maxWidth, Math.min(MAX_COLUMN_WIDTH, row[index]?.length ?? 0)), 0),
  );
  return rows.map((row) => (indent + row.map((cell, index) => cell.padEnd(widths[index] ?? 0)).join("  ")).trimEnd());
}

export const formatSection = (heading: string, lines: string[]): string[] =>
  lines.length ? ["", heading, ...lines] : [];

function formatResourceLines({ name, key, label, status, singleton, links }: ResourceSummary): string[] {
  const attributes = [
    singleton ? "only one" : `key ${key}`,
    label && `named by ${label}`,
    status && `status in ${status}`,
  ];
  const linkRows = links.map(({ field, to, many, parent, reason }) => [
    `${field} → ${many ? "many " : ""}${to}${parent ? " (parent)" : ""}`,
    reason,
  ]);
  return [`  ${name} (${attributes.filter(Boolean).join(", ")})`, ...formatColumns(linkRows, "      ")];
}

export const formatVariantTitle = ({ operation, when }: VariantSummary): string =>
  when ? `${operation} ${when.argument}=${when.value}` : operation;

function formatVariantEffect({ fidelity, effect, resource, reason, inferredBody }: VariantSummary): string {
  const effectText =
    fidelity !== "stateful" ? reason : effect === "action" ? `${resource}: ${reason}` : `${effect} ${resource}`;
  return inferredBody ? `${effectText}; body inferred` : effectText;
}

export function formatInspection({ apis, tools, resources, skipped, warnings }: Inspection): string {
  const variants = tools.flatMap((tool) => tool.behaviours);
  const fidelityCounts = ["stateful", "shape-only", "unsupported"].map(
    (expectedFidelity) => `${tools.filter(({ fidelity }) => fidelity === expectedFidelity).length} ${expectedFidelity}`,
  );
  const inferredBodyCount = tools.filter((tool) => tool.behaviours.some(({ inferredBody }) => inferredBody)).length;
  const formatAbstentions = (key: keyof Abstention) =>
    formatColumns(tools.flatMap(({ name, [key]: reason }) => (reason ? [[name, reason]] : [])));
  const [leftOut, endingAtCall] = [formatAbstentions("leftOut"), formatAbstentions("endsAtCall")];
  const skippedOperations = skipped.filter(({ cause }) => cause !== "filtered");
  return [
    ...apis.map(
      ({ title, version, format, source }) => `${[title, version].filter(Boolean).join(" ")} (${format}, ${source})`,
    ),
    ...formatSection(
      "Resources (a field that starts with $ is in no response)",
      resources.flatMap(formatResourceLines),
    ),
    ...formatSection(
      "Operations",
      formatColumns(
        variants.map((variant) => [formatVariantTitle(variant), variant.fidelity, formatVariantEffect(variant)]),
      ),
    ),
    ...formatSection("Left out, because a request or an argument would be a guess", leftOut),
    ...formatSection("Rows end at the call, because the result cannot be known", endingAtCall),
    ...formatSection("Skipped", formatColumns(skippedOperations.map(({ name, reason }) => [name, reason]))),
    ...formatSection(
      "Warnings",
      warnings.map(({ pointer, message }) => `  ${pointer}: ${message}`),
    ),
    "",
    `${formatCount(tools.length, "tool")} (${fidelityCounts.join(", ")}), ${skipped.length} skipped, ${formatCount(resources.length, "resource")}, ${formatCount(warnings.length, "warning")}.`,
    ...(inferredBodyCount
      ? [
          `For ${formatCount(inferredBodyCount, "tool")} the spec does not describe the result, so it is inferred from the other operations.`,
        ]
      : []),
    ...(leftOut.length + endingAtCall.length
      ? [`${leftOut.length} left out, ${endingAtCall.length} ending at the call. ${ABSTENTION_ADVICE}`]
      : []),
    "Add --explain NAME to see a tool's arguments, values and a sample. A profile can correct any of this.",
  ].join("\n");
}

export function findTool({ tools, skipped }: Inspection, name: string): InspectedTool {
  const tool = tools.find((candidate) => candidate.name === name);
  if (tool) return tool;
  const skippedOperation = skipped.find((candidate) => candidate.name === name);
  if (skippedOperation) throw new UsageError(`${name} is skipped: ${skippedOperation.reason}.`);
  throw new UsageError(
    `There is no tool "${name}".${formatSuggestion(
      name,
      tools.map((candidate) => candidate.name),
    )}`,
  );
}

export function formatTool({
  name,
  method,
  path,
  description,
  behaviours: variants,
  leftOut,
  endsAtCall,
}: InspectedTool): string {
  const variantLines = variants.flatMap((variant) => [
    "",
    `${formatVariantTitle(variant)} is ${variant.fidelity}: ${formatVariantEffect(variant)}`,
    ...formatColumns(Object.entries(variant.roles)),
    ...Object.entries(variant.sets).map(([field, value]) => `  It sets ${field} to ${JSON.stringify(value)}.`),
    ...variant.needs.map((group) => `  A call needs ${group.join(" or ")}.`),
    ...variant.excludes.map((group) => `  A call takes at most one of ${group.join(", ")}.`),
  ]);
  const abstention = leftOut ? `It is left out: ${leftOut}.` : endsAtCall && `Its rows end at the call: ${endsAtCall}.`;
  return [`${name}: ${method} ${path}`, description, ...(abstention ? ["", abstention] : []), ...variantLines].join(
    "\n",
  );
}
