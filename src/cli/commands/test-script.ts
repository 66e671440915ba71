import type { Command } from "commander";
import { formatCount } from "../../core/numbers.js";
import { parseCount, parseNonNegativeInteger } from "../numbers.js";
import { addRecordOptions, type RecordFlags, toRecordOptions } from "../record-options.js";
import { addSpecOptions, SPEC_ARGUMENT_HELP, type SpecFlags, toReadOptions } from "../spec-options.js";

interface Flags extends SpecFlags, RecordFlags {
  profile: string;
  scenario?: string;
  runs?: number;
  count: number;
  seed?: number;
  lang?: string;
  json?: boolean;
}

export function registerTestScriptCommand(program: Command): void {
  const command = program
    .command("test-script")
    .description("run each scenario of a profile's script, and print sample rows and problems")
    .argument("[spec...]", SPEC_ARGUMENT_HELP)
    .requiredOption("--profile <file>", "the profile that names the script")
    .option("--scenario <name>", "only this scenario")
    .option("-n, --count <rows>", "sample rows to print for each scenario", parseNonNegativeInteger, 1)
    .option("--runs <count>", "worlds to run each scenario in (default: 40)", parseCount)
    .option("--seed <number>", "use other worlds", parseNonNegativeInteger)
    .option("--lang <code>", "the language that the script is written in (default: en)")
    .option("--json", "print the result as JSON");
  addSpecOptions(addRecordOptions(command)).action(async (specs: string[], flags: Flags) => {
    const { testScript } = await import("../../run/test-script.js");
    const { renderSample } = await import("../../dataset/render.js");
    const { profile, scenario, runs, count, seed, lang } = flags;
    const result = await testScript({
      specs,
      profile,
      scenario,
      runs,
      count,
      seed,
      lang,
      ...toReadOptions(flags),
      ...toRecordOptions(flags),
    });
    if (!result.ok) process.exitCode = 1;
    if (flags.json) return console.log(JSON.stringify(result, undefined, 2));
    for (const { name, rowCount, runCount, samples } of result.scenarios) {
      console.log(`## ${name}: ${rowCount} of ${runCount} runs gave a row\n`);
      for (const sample of samples) console.log(`${renderSample(sample)}\n`);
    }
    const failures = [...result.scenarios, ...result.handlers].filter(({ problems }) => problems.length);
    for (const { name, problems } of failures) console.log(`FAILED ${name}\n  ${problems.join("\n  ")}`);
    for (const { tool, check } of result.inertRules)
      console.log(`The rule "${check}" of ${tool} applied to no call: it reads something that is absent.`);
    if (result.uncoveredTools.length) console.log(`No scenario is about ${result.uncoveredTools.join(", ")}.`);
    console.log(
      `Tested ${formatCount(result.scenarios.length, "scenario")}: ${formatCount(failures.length, "failure")}.`,
    );
  });
}
