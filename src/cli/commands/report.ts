import { type Command, Option } from "commander";
import { formatCount, formatNumber } from "../../core/numbers.js";
import type { ReportOptions } from "../../report/report.js";
import { parseCount } from "../numbers.js";
import { appendValue } from "../repeated-option.js";

type Flags = Pick<ReportOptions, "out" | "rows" | "lang"> & { eval?: string[] };

export function registerReportCommand(program: Command): void {
  program
    .command("report")
    .description("write one HTML file with a data set's charts, resources and conversations")
    .argument("<dir>", "the data set's folder")
    .option("--out <file>", "where to write it (default: DIR/report.html)")
    .option(
      "--eval <result>",
      "show this result of eval, and its failures; may be repeated (default: the latest three in DIR)",
      appendValue,
    )
    .option("--rows <count>", "how many conversations to sample for the viewer (default: 1000)", parseCount)
    .addOption(new Option("--lang <code>", "the page's language (default: the data set's)").choices(["en", "zh"]))
    .action(async (dir: string, { eval: evaluations, ...flags }: Flags) => {
      const { writeReport } = await import("../../report/report.js");
      const report = await writeReport({ ...flags, dir, evaluations });
      const sampleNote = report.shown < report.rows ? `a sample of ${formatNumber(report.shown)} of ` : "";
      const evaluationNote = report.evaluations ? ` and ${formatCount(report.evaluations, "evaluation")}` : "";
      console.log(
        `Wrote ${report.file} with ${sampleNote}${formatCount(report.rows, "conversation")}${evaluationNote}`,
      );
    });
}
