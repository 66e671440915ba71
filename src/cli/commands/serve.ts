import { type Command, Option } from "commander";
import { UsageError } from "../../core/errors.js";
import { formatCount } from "../../core/numbers.js";
import { REWARD_MODES, type RewardMode } from "../../episode/reward-mode.js";
import { abortOnInterrupt } from "../interrupt.js";
import { parseCount, parseNonNegativeInteger } from "../numbers.js";
import { addRecordOptions, type RecordFlags, toRecordOptions } from "../record-options.js";
import { appendValue } from "../repeated-option.js";
import { addSpecOptions, SPEC_ARGUMENT_HELP, type SpecFlags, toReadOptions } from "../spec-options.js";

interface Flags extends SpecFlags, RecordFlags {
  port?: number;
  host?: string;
  token?: string;
  stdio?: boolean;
  seed?: number;
  lang?: string;
  profile?: string;
  compact?: boolean;
  maxEpisodes?: number;
  idleSeconds?: number;
  reward?: RewardMode;
  judgeModel?: string;
  userModel?: string;
  apiKeyEnv?: string[];
}

async function createEpisodeModels({ judgeModel, userModel, apiKeyEnv }: Flags) {
  const model = judgeModel ?? userModel;
  if (apiKeyEnv && model === undefined) throw new UsageError("--api-key-env needs --judge-model or --user-model.");
  if (model === undefined) return {};
  // Both roles share the settings, so that a key for one address never goes to the other.
  const settings = { model, apiKeyEnv, roles: { user: userModel } };
  const { createAnswerJudge } = await import("../../llm/roles/answer-judge.js");
  const { createUserModel } = await import("../../llm/roles/task-user.js");
  return {
    judge: judgeModel === undefined ? undefined : await createAnswerJudge(settings),
    userModel: userModel === undefined ? undefined : await createUserModel(settings),
  };
}

export function registerServeCommand(program: Command): void {
  const command = program
    .command("serve")
    .description("run the simulated API over HTTP and MCP; for a data set, its episodes and OpenEnv too")
    .argument("[source...]", `${SPEC_ARGUMENT_HELP}; or one data set directory`)
    .option("--port <number>", "0 takes any free port (default: 4100)", parseNonNegativeInteger)
    .option("--host <address>", "any but a loopback address needs a token (default: 127.0.0.1)")
    .addOption(new Option("--token <secret>", "require this bearer token").env("APIDRILL_TOKEN"))
    .addOption(new Option("--stdio", "speak MCP on standard input and output instead").conflicts(["port", "host"]))
    .option("--seed <number>", "decides the records that the API starts with (default: 0)", parseNonNegativeInteger)
    .option("--lang <code>", "the language of those records (default: en)")
    .option("--profile <file>", "apply this profile")
    .option("--compact", "trim responses as in generated conversations")
    .option("--max-episodes <number>", "how many may be open at once (default: 10000)", parseCount)
    .option("--idle-seconds <number>", "how long an unused episode is kept (default: 3600)", parseCount)
    .addOption(
      new Option("--reward <mode>", "partial credits the work that a failed episode did (default: binary)")
        .choices(REWARD_MODES)
        .conflicts("stdio"),
    )
    .addOption(
      new Option(
        "--judge-model <name>",
        "a model that reads the answers in place of the rules; may end in @URL",
      ).conflicts("stdio"),
    )
    .addOption(new Option("--user-model <name>", "a model that plays the user; may end in @URL").conflicts("stdio"))
    .option(
      "--api-key-env <name>",
      "the variable with the key for the judge's or else the user's @URL (default: OPENAI_COMPATIBLE_API_KEY); NAME@URL for another address",
      appendValue,
    );
  addSpecOptions(addRecordOptions(command)).action(async (sources: string[], flags: Flags) => {
    const { serve, serveStdio } = await import("../../serve/serve.js");
    const { port, host, token, seed, lang, profile, compact, maxEpisodes, idleSeconds, reward } = flags;
    const mockOptions = { sources, seed, lang, profile, compact, ...toReadOptions(flags), ...toRecordOptions(flags) };
    if (flags.stdio) {
      await serveStdio(mockOptions);
      return;
    }
    const server = await serve({
      ...(await createEpisodeModels(flags)),
      ...mockOptions,
      port,
      host,
      token: token || undefined,
      maxEpisodes,
      idleSeconds,
      reward,
    });
    abortOnInterrupt().addEventListener("abort", () => server.close());
    console.log(`Listening on ${server.url}`);
    console.error(`  API       ${formatCount(server.operations, "operation")}, at the spec's own paths`);
    console.error(`  MCP       ${server.mcpUrl}`);
    if (server.episodesUrl) console.error(`  Episodes  ${server.episodesUrl}`);
    if (server.openEnvUrl) console.error(`  OpenEnv   ${server.openEnvUrl}`);
  });
}
