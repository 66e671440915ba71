import { type Command, InvalidArgumentError, Option } from "commander";
import { ApidrillError } from "../../core/errors.js";
import { formatCount } from "../../core/numbers.js";
import type { GenerateOptions } from "../../run/generate.js";
import { abortOnInterrupt } from "../interrupt.js";
import { addModeOptions, type ModelFlags, resolveMode, toModelSettings } from "../model-options.js";
import { parseCount, parseNonNegativeInteger } from "../numbers.js";
import { createProgressBar } from "../progress.js";
import { addRecordOptions, type RecordFlags, toRecordOptions } from "../record-options.js";
import { addSpecOptions, SPEC_ARGUMENT_HELP, type SpecFlags, toReadOptions } from "../spec-options.js";
import { tuneV8ForGeneration } from "../v8-flags.js";

type Flags = SpecFlags &
  RecordFlags &
  ModelFlags &
  Pick<
    GenerateOptions,
    | "count"
    | "seed"
    | "lang"
    | "mix"
    | "variants"
    | "splits"
    | "holdOut"
    | "distractors"
    | "tools"
    | "out"
    | "jobs"
    | "queue"
  > & {
    profile?: string | false;
    focus?: string;
    examples?: string;
    preview?: number;
  };

const WEIGHT_PATTERN = /^(\d+\.?\d*|\.\d+)%?$/;
const DISK_FULL_ERROR_CODES = new Set(["ENOSPC", "EDQUOT", "EFBIG"]);

const splitList = (text: string, separator: string | RegExp = ","): string[] =>
  text.split(separator).map((item) => item.trim());

function parseMix(text: string, previous: Flags["mix"]): Flags["mix"] {
  const entries = splitList(text).map((entry) => {
    const [kind, weight = "", ...rest] = splitList(entry, "=");
    if (!WEIGHT_PATTERN.test(weight) || rest.length)
      throw new InvalidArgumentError("Give KIND=WEIGHT pairs: single=1,chain=3.");
    return [kind, Number.parseFloat(weight)];
  });
  return { ...previous, ...Object.fromEntries(entries) };
}

function parseSplits(text: string): Flags["splits"] {
  const sizes = splitList(text, /[/,:]/);
  if (sizes.length !== 3 || !sizes.every((size) => WEIGHT_PATTERN.test(size))) {
    throw new InvalidArgumentError("Give the sizes of train, validation and test, such as 90/5/5.");
  }
  const [train = 0, validation = 0, test = 0] = sizes.map(Number.parseFloat);
  return { train, validation, test };
}

const parseNames = (text: string, previous: string[] = []): string[] => [...previous, ...splitList(text)];

async function buildGenerateOptions(specs: string[], flags: Flags): Promise<GenerateOptions> {
  const { seed, lang, mix, variants, splits, holdOut, distractors, tools, profile, out, jobs, queue } = flags;
  const focus =
    flags.focus === undefined ? undefined : await (await import("../../evaluate/focus.js")).readFocus(flags.focus);
  return {
    ...toReadOptions(flags),
    ...toRecordOptions(flags),
    ...{ specs, seed, lang, mix, variants, splits, holdOut, distractors, tools, focus, profile, out, jobs, queue },
    examples: flags.examples,
    count: flags.preview ?? flags.count,
    mode: resolveMode(flags),
    model: toModelSettings(flags),
  };
}

async function printPreview(options: GenerateOptions): Promise<void> {
  const { previewRows } = await import("../../run/preview.js");
  const { renderSample } = await import("../../dataset/render.js");
  const { formatUsageStats } = await import("../../llm/usage-stats.js");
  const { rows, usage } = await previewRows({ ...options, onNotice: console.error });
  console.log(rows.map((row) => renderSample(row)).join("\n\n"));
  if (usage) console.error(formatUsageStats(usage, rows.length));
  const shortfall = rows.length < (options.count ?? 0) ? ` of the ${options.count} requested` : "";
  console.error(`\nPreviewed ${formatCount(rows.length, "row")}${shortfall}. No data set was written.`);
}

async function runGenerateCommand(specs: string[], flags: Flags): Promise<void> {
  const options = await buildGenerateOptions(specs, flags);
  const { generate, estimateRun } = await import("../../run/generate.js");
  const { formatRunSummary } = await import("../summary.js");
  if (flags.dryRun) {
    const { formatEstimate } = await import("../../llm/estimate.js");
    return console.log(formatEstimate(await estimateRun(options)));
  }
  if (flags.preview) return printPreview(options);
  const bar = createProgressBar(process.stderr);
  let hasStartedWriting = false;
  const abortController = new AbortController();
  try {
    const result = await generate({
      ...options,
      signal: abortController.signal,
      onProgress(progress) {
        // Before the first progress event there is nothing to checkpoint, so SIGINT keeps its default handler.
        if (!hasStartedWriting) {
          abortOnInterrupt(abortController);
          tuneV8ForGeneration();
        }
        hasStartedWriting = true;
        bar.update(progress);
      },
      onNotice(notice) {
        bar.clear();
        console.error(notice);
      },
    }).finally(bar.clear);
    process.exitCode = 0;
    console.log(await formatRunSummary(result));
  } catch (error) {
    if (DISK_FULL_ERROR_CODES.has((error as NodeJS.ErrnoException).code ?? "")) {
      throw new ApidrillError(
        "disk-full",
        "The disk takes no more. Make room, then run the same command again to go on.",
      );
    }
    if (error !== abortController.signal.reason) throw error;
    console.error("Stopped. Run the same command again to go on from here.");
    if (options.model && !options.queue) console.error("Waiting for replies that are paid for; Ctrl-C drops them.");
  }
}

export function registerGenerateCommand(program: Command): void {
  const command = program
    .command("generate")
    .description("make a data set of verified conversations from API specs")
    .argument("[spec...]", SPEC_ARGUMENT_HELP)
    .option("-n, --count <rows>", "how many conversations", parseCount, 1000)
    .option("--preview <rows>", "print the first rows, and write no data set", parseCount)
    .option("--seed <number>", "the same seed gives the same rows", parseNonNegativeInteger, 0)
    .option("--lang <code>", "the language of the conversations: en or zh", "en")
    .option("--mix <kind=weight,...>", "the kinds of task and their weights, such as single=1,chain=3", parseMix)
    .option("--variants <count>", "wordings of each task; each counts as a row (default: 1)", parseCount)
    .option(
      "--distractors <count>",
      "most tools on offer that a row does not need (default: 6, if they are short)",
      parseCount,
    )
    .addOption(
      new Option("--tools <which>", "the tools that each row offers (default: sample)").choices(["sample", "all"]),
    )
    .option("--splits <sizes>", "train/validation/test (default: 90/5/5)", parseSplits)
    .option("--hold-out <tools>", "tools that appear only in the test split", parseNames)
    .option("--focus <file>", "favour what a model got wrong, from the output of eval --json")
    .option("--profile <file>", "what the spec does not say: rules, values, links and words")
    .option("--examples <file>", "with --model: real requests or conversations that steer what it writes")
    .option("--no-profile", "with --model: do not have the model write a profile first")
    .option("--out <dir>", "the data set's folder (default: datasets/<api>/<version>)")
    .option("--jobs <count>", "threads; the rows are the same for any number (default: as many as help)", parseCount)
    .option("--queue <url>", "have apidrill worker processes make the rows, through this Redis");
  addModeOptions(addSpecOptions(addRecordOptions(command))).action(runGenerateCommand);
}
