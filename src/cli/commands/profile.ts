import type { Command } from "commander";
import { formatCount } from "../../core/numbers.js";
import { addModelOptions, createRoleModelOption, type ModelFlags, toModelSettings } from "../model-options.js";
import { addRecordOptions, type RecordFlags, toRecordOptions } from "../record-options.js";
import { addSpecOptions, SPEC_ARGUMENT_HELP, type SpecFlags, toReadOptions } from "../spec-options.js";

interface Flags extends SpecFlags, RecordFlags, ModelFlags {
  out: string;
  force?: boolean;
  traffic?: string;
  examples?: string;
  policy?: string;
  lang?: string;
}

export function registerProfileCommand(program: Command): void {
  const command = program
    .command("profile")
    .description("write a profile: what a spec leaves out, as examples to edit or, with --model, as a tested script")
    .argument("[spec...]", SPEC_ARGUMENT_HELP)
    .requiredOption("--out <file>", "the YAML file to write")
    .option("--force", "replace the file if it exists")
    .option("--traffic <file>", "learn formats, ranges and response shapes from a HAR file of recorded calls")
    .option("--examples <file>", "with --model: real requests or conversations that steer what it writes")
    .option("--policy <file>", "a policy in prose, which the model turns into rules and scenarios")
    .option("--lang <code>", "the language of a model's script (default: en)");
  addModelOptions(addSpecOptions(addRecordOptions(command)));
  command.addOption(createRoleModelOption("judge")).action(async (specs: string[], flags: Flags) => {
    const { createProfile, formatDroppedEntries, formatUnenforcedSentences } = await import(
      "../../run/create-profile.js"
    );
    const { formatUsageStats } = await import("../../llm/usage-stats.js");
    const { out, force, traffic, policy, lang } = flags;
    const {
      profile,
      dropped,
      usage,
      unenforced,
      traffic: trafficCounts,
    } = await createProfile({
      ...{
        specs,
        out,
        force,
        traffic,
        policy,
        lang,
        model: toModelSettings(flags),
        ...toReadOptions(flags),
        ...toRecordOptions(flags),
      },
      examples: flags.examples,
      onProgress: (done, total) => console.error(`Wrote part ${done} of ${total} of the script.`),
      onNotice: (notice) => console.error(notice),
    });
    if (trafficCounts)
      console.error(
        `Learned from ${trafficCounts.matched} of ${formatCount(trafficCounts.recorded, "recorded call")}.`,
      );
    for (const line of [...formatDroppedEntries(dropped), ...formatUnenforcedSentences(unenforced)])
      console.error(line);
    if (usage?.toolCount === 0) return console.log(`${out} is up to date with the spec.`);
    if (usage) console.error(formatUsageStats(usage.tally));
    if (usage?.budgetSpent)
      console.error("The budget ran out, so the script is unfinished. Run the same command again to go on.");
    const nonEmptySections = Object.entries(profile).flatMap(([section, entries]) =>
      Object.keys(entries).length ? [section] : [],
    );
    const content = nonEmptySections.length
      ? `${formatCount(nonEmptySections.length, "part")} filled in (${nonEmptySections.join(", ")})`
      : "commented examples";
    console.log(`Wrote ${out} with ${content}. Edit it, then pass it to generate with --profile.`);
  });
}
