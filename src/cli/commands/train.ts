import { type Command, InvalidArgumentError, Option } from "commander";
import { formatCount } from "../../core/numbers.js";
import { formatShellCommand } from "../../core/shell.js";
import { DEFAULT_BASE_MODEL, METHODS, type TrainOptions } from "../../train/options.js";
import type { TrainResult } from "../../train/train.js";
import { addDropOptions } from "../drop-options.js";
import { abortOnInterrupt } from "../interrupt.js";
import { parseCount, parseNonNegativeInteger } from "../numbers.js";

function parsePositiveNumber(text: string): number {
  if (!(Number(text) > 0 && Number.isFinite(Number(text))))
    throw new InvalidArgumentError("It must be a number above 0.");
  return Number(text);
}

function formatTrainResult(
  dir: string,
  { config, model, commands, data, device }: TrainResult,
  dryRun = false,
): string {
  const serveCommand =
    device === "cuda"
      ? ["vllm", "serve", model, "--enable-auto-tool-choice", "--tool-call-parser", "hermes"]
      : ["transformers", "serve", model];
  const evalCommand = ["apidrill", "eval", dir, "--model", model, "--base-url", "http://localhost:8000/v1"];
  const formatCommands = (lines: readonly (readonly string[])[]) =>
    lines.map((argv) => `  ${formatShellCommand(argv)}`);
  const omissionLines = Object.entries(data.leftOut).map(([reason, count]) => `Left out ${count}: ${reason}.`);
  const headerLines = dryRun
    ? [
        `Wrote ${config} for ${formatCount(data.lines.train, "row")}, on ${device}.`,
        ...omissionLines,
        "",
        "To train:",
        ...formatCommands(commands),
      ]
    : [`Trained on ${formatCount(data.lines.train, "row")}. The model is in ${model}`];
  return [...headerLines, "", "Serve it, then score it:", ...formatCommands([serveCommand, evalCommand])].join("\n");
}

export function registerTrainCommand(program: Command): void {
  const command = program
    .command("train")
    .description("fine-tune a model on a data set, with Hugging Face's TRL")
    .argument("<dir>", "the data set's folder")
    .option("--base-model <name>", "a model on the Hugging Face Hub, or its folder", DEFAULT_BASE_MODEL)
    .option("--out <dir>", "where the files and the model go (default: trained/<api>-<version>)")
    .addOption(
      new Option("--method <method>", "imitate the rows, or prefer them to near misses")
        .choices(METHODS)
        .default("sft"),
    )
    .option("--full", "train every weight, not a LoRA adapter")
    .option("--epochs <count>", "passes over the train split (default: 1)", parsePositiveNumber)
    .option("--max-steps <count>", "stop after so many optimiser steps", parseCount)
    .option("--learning-rate <rate>", "(default: by method, and by --full)", parsePositiveNumber)
    .option("--batch-size <rows>", "rows for each optimiser step (default: 8)", parseCount)
    .option(
      "--max-tokens <count>",
      "leave out longer rows; none is ever cut (default: the model's context)",
      parseCount,
    )
    .option("--seed <number>", "the trainer's seed (default: 0)", parseNonNegativeInteger)
    .option("--python <path>", "the Python that has TRL (default: the one on the path, or one that uv sets up)")
    .option("--dry-run", "write the files and print the commands");
  addDropOptions(command).action(async (dir: string, flags: Omit<TrainOptions, "dir">) => {
    const { train } = await import("../../train/train.js");
    const signal = abortOnInterrupt();
    try {
      console.log(
        formatTrainResult(dir, await train({ ...flags, dir, signal, onNotice: console.error }), flags.dryRun),
      );
    } catch (error) {
      if (!signal.aborted) throw error;
      console.error("Stopped. Run the same command again to go on from the last checkpoint.");
    }
  });
}
