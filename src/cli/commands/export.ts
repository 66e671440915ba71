import { type Command, InvalidArgumentError, Option } from "commander";
import { formatCount, formatNumber } from "../../core/numbers.js";
import type { ExportResult } from "../../dataset/export/export.js";
import { DEFAULT_CHAT_SHARE, type ExportOptions, FORMAT_NAMES } from "../../dataset/export/options.js";
import { addDropOptions } from "../drop-options.js";
import { parseCount, parseNonNegativeInteger } from "../numbers.js";

/** Parses a fraction such as `0.1` or a percentage such as `10%`. */
function parseShare(text: string): number {
  const share = text.endsWith("%") ? Number(text.slice(0, -1)) / 100 : Number(text);
  if (!text || !(share >= 0 && share <= 1)) throw new InvalidArgumentError("It must be a share, such as 0.1 or 10%.");
  return share;
}

function formatExportResult({ out, files, lines, leftOut, chat }: ExportResult): string {
  const [train, validation, test] = [lines.train, lines.validation, lines.test].map(formatNumber);
  const auxiliaryFiles = files.filter((name) => !/^\w+\.jsonl$/.test(name));
  const chatShortfallNote = chat?.ranOut ? ", which is all that the chat file has and less than the share" : "";
  return [
    `Wrote ${train} train, ${validation} validation and ${test} test lines to ${out}`,
    ...(auxiliaryFiles.length ? [`  with      ${auxiliaryFiles.join(", ")}`] : []),
    ...(chat ? [`  chat      ${formatCount(chat.lines, "train line")}${chatShortfallNote}`] : []),
    ...Object.entries(leftOut).map(([reason, count]) => `  left out  ${formatNumber(count)}: ${reason}`),
  ].join("\n");
}

export function registerExportCommand(program: Command): void {
  const command = program
    .command("export")
    .description("write a data set in a trainer's format")
    .argument("<dir>", "the data set's folder")
    .requiredOption("--format <name>", FORMAT_NAMES.join(", "))
    .requiredOption("--out <dir>", "a new or empty folder, or an earlier export to replace")
    .option("--per-turn", "one line for each assistant message, with the conversation before it")
    .option("--one-call", "make parallel calls one after another, one a message")
    .addOption(
      new Option("--mask-names [share]", "give tools and arguments meaningless names, in this share of rows")
        .preset("1")
        .argParser(parseShare),
    )
    .option("--chat <file>", "your own general conversations, to mix into the train split")
    .option("--chat-share <share>", `their share of it (default: ${DEFAULT_CHAT_SHARE})`, parseShare)
    .option("--max-tokens <count>", "leave out longer lines", parseCount)
    .option("--tokenizer <model>", "count with this model: its name on the Hugging Face Hub, or its folder")
    .option("--chat-template <file>", "count with this Jinja template, not the model's own")
    .option("--template <name>", "for sharegpt: the LLaMA-Factory template that you will train with")
    .option("--string-arguments", "write arguments as JSON text in trl and dpo")
    .option("--no-reasoning", "leave out a teacher's reasoning")
    .option("--seed <number>", "draw other masked names and near misses", parseNonNegativeInteger)
    .option("--json", "print the result as JSON");
  addDropOptions(command).action(
    async (dir: string, { json, ...options }: Omit<ExportOptions, "dir"> & { json?: boolean }) => {
      const { exportDataset } = await import("../../dataset/export/export.js");
      const { abortOnInterrupt } = await import("../interrupt.js");
      const { createProgressBar } = await import("../progress.js");
      const [signal, bar] = [abortOnInterrupt(), createProgressBar(process.stderr)];
      const onProgress = (rows: number, count: number) => bar.update({ dir, rows, resumed: 0, count });
      try {
        const result = await exportDataset({ ...options, dir, signal, onProgress }).finally(bar.clear);
        console.log(json ? JSON.stringify(result, null, 2) : formatExportResult(result));
      } catch (error) {
        if (!signal.aborted) throw error;
        console.error(`Stopped. ${options.out} is as it was.`);
      }
    },
  );
}
