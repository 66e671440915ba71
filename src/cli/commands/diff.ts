import type { Command } from "commander";
import type { Json } from "../../core/json.js";
import { formatCount, formatNumber } from "../../core/numbers.js";
import type { Diff } from "../../dataset/diff.js";
import { addSpecOptions, type SpecFlags, toReadOptions } from "../spec-options.js";

const MAX_STALE_IDS_PRINTED = 10;

const formatValue = (value: Json | undefined): string =>
  typeof value === "string" ? value : (JSON.stringify(value) ?? "none");

function formatDiff({ operations, rows, staleRows, offeringRows, datasets }: Diff): string[] {
  const lines = (datasets?.differences ?? []).map(
    ({ name, before, after }) => `${name}: ${formatValue(before)} → ${formatValue(after)}`,
  );
  if (datasets) lines.push(`${formatCount(datasets.sharedRows, "row")} in common.`, "");
  if (operations.length === 0) return [...lines, "No operation changed, so no row is stale."];
  for (const { change, name, method, path, details, rows: callingRowCount } of operations) {
    lines.push(
      `${change.padEnd(9)}${name} (${method} ${path})${callingRowCount ? `, called in ${formatCount(callingRowCount, "row")}` : ""}`,
    );
    lines.push(...details.map((detail) => `           ${detail}`));
  }
  const truncationNote = staleRows.length > MAX_STALE_IDS_PRINTED ? " … (--json lists all)" : "";
  lines.push("", `Stale: ${formatNumber(staleRows.length)} of ${formatCount(rows, "row")}.`);
  if (staleRows.length) lines.push(`  ${staleRows.slice(0, MAX_STALE_IDS_PRINTED).join(" ")}${truncationNote}`);
  if (offeringRows)
    lines.push(`Offering an outdated tool without calling it: ${formatCount(offeringRows, "more row")}.`);
  return lines;
}

export function registerDiffCommand(program: Command): void {
  const command = program
    .command("diff")
    .description("compare a data set with another, or with a newer spec, and find its stale rows")
    .argument("<before>", "a data set's folder")
    .argument("[after...]", "another data set's folder, or the newer specs")
    .option("--json", "print the result as JSON, with the id of every stale row");
  addSpecOptions(command).action(async (before: string, after: string[], flags: SpecFlags & { json?: boolean }) => {
    const { diffDatasets } = await import("../../dataset/diff.js");
    const diff = await diffDatasets({ ...toReadOptions(flags), before, after });
    console.log(flags.json ? JSON.stringify(diff, null, 2) : formatDiff(diff).join("\n"));
  });
}
