import type { Command } from "commander";
import { UsageError } from "../../core/errors.js";
import { formatCount } from "../../core/numbers.js";
import { addModelOptions, type ModelFlags, toModelSettings } from "../model-options.js";
import { parseCount, parseNonNegativeInteger } from "../numbers.js";

interface Flags extends ModelFlags {
  out: string;
  force?: boolean;
  resources: number;
  seed: number;
}

export function registerInventCommand(program: Command): void {
  const command = program
    .command("invent")
    .description("have a model design an API for a domain, and write its OpenAPI spec")
    .argument("<domain>", 'such as "veterinary clinic"')
    .requiredOption("--out <file>", "where to write the spec, as .yaml or .json")
    .option("--force", "replace the file if it exists")
    .option("--resources <count>", "how many kinds of record", parseCount, 6)
    .option("--seed <number>", "another seed gives another API", parseNonNegativeInteger, 0);
  addModelOptions(command).action(async (domain: string, flags: Flags) => {
    const settings = toModelSettings(flags);
    if (!settings) throw new UsageError("invent needs --model.");
    const { inventSpec } = await import("../../llm/invent/invent.js");
    const { formatUsageStats } = await import("../../llm/usage-stats.js");
    const { out, force, seed } = flags;
    const {
      resources,
      operations,
      tally: usageStats,
    } = await inventSpec({
      domain,
      settings,
      out,
      force,
      seed,
      resources: flags.resources,
    });
    console.error(formatUsageStats(usageStats));
    console.log(`Wrote ${out}: ${formatCount(operations, "operation")} on ${resources.join(", ")}.`);
  });
}
