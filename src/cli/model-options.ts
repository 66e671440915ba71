import { type Command, InvalidArgumentError, Option } from "commander";
import { UsageError } from "../core/errors.js";
import { tryParseJson } from "../core/parse-json.js";
import {
  checkKeepReasoning,
  checkModelSettings,
  DEFAULTS,
  MODES,
  type Mode,
  type ModelSettings,
  REASONING_EFFORTS,
  type RequestOptions,
  ROLES,
  type Role,
} from "../llm/settings.js";
import { parseCount } from "./numbers.js";

export interface ModelFlags
  extends Partial<Omit<ModelSettings, "roles" | "roleOptions" | "cacheDir" | "batchDir" | keyof RequestOptions>>,
    Partial<Record<`${Role}Model`, string>> {
  reasoningEffort?: string[];
  extraBody?: string[];
  cacheDir?: string;
  cache?: boolean;
  batch?: string;
  mode?: Mode;
  dryRun?: boolean;
}

const MODEL_GROUP = "Model options:";

/** Like `parseCount`, but also accepts a k or M suffix: `20k`, `1.5M`. */
function parseCountWithSuffix(text: string): number {
  const [, digits, unit] = /^(\d+(?:\.\d+)?)([km])$/i.exec(text) ?? [];
  return parseCount(unit ? String(Number(digits + (unit.toLowerCase() === "k" ? "e3" : "e6"))) : text);
}

function parseTemperature(text: string): number {
  if (/^\d*\.?\d+$/.test(text) && Number(text) <= 2) return Number(text);
  throw new InvalidArgumentError("Give a number from 0 to 2.");
}

function parseLanguageCode(text: string): string {
  const names = new Intl.DisplayNames("en", { type: "language", fallback: "none" });
  if (/^[a-z]{2,3}(-[A-Z][a-z]{3})?(-[A-Z]{2})?$/.test(text) && names.of(text)) return text;
  throw new InvalidArgumentError("Give a language code, such as fr, ja or pt-BR.");
}

export const appendValue = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const createApiKeyEnvOption = (): Option =>
  new Option(
    "--api-key-env <name>",
    "the variable with the key for --base-url (default: OPENAI_COMPATIBLE_API_KEY); NAME@URL for another address; repeatable",
  ).argParser(appendValue);

export const createRoleModelOption = (role: Role): Option =>
  new Option(`--${role}-model <name>`, `another model for the ${role}; may end in @URL`).helpGroup(MODEL_GROUP);

const addToModelGroup = (command: Command, options: Option[]): Command =>
  options.reduce((updatedCommand, option) => updatedCommand.addOption(option.helpGroup(MODEL_GROUP)), command);

export const addModelOptions = (command: Command): Command =>
  addToModelGroup(command, [
    new Option("--model <name>", "a language model: NAME, or openai:NAME, anthropic:NAME or google:NAME"),
    new Option("--base-url <url>", "an OpenAI-compatible server"),
    createApiKeyEnvOption(),
    new Option("--temperature <number>", "sampling temperature (default: the server's)").argParser(parseTemperature),
    new Option("--max-reply-tokens <count>", "the longest reply, reasoning included").argParser(parseCountWithSuffix),
    new Option("--reasoning-effort <level>", `${REASONING_EFFORTS.join(", ")}; ROLE=LEVEL for one role`).argParser(
      appendValue,
    ),
    new Option("--extra-body <json>", "fields to add to each request; ROLE=JSON for one role").argParser(appendValue),
    new Option("--concurrency <count>", `most requests at once (default: ${DEFAULTS.concurrency})`).argParser(
      parseCountWithSuffix,
    ),
    new Option("--rpm <count>", "most requests a minute").argParser(parseCountWithSuffix),
    new Option("--max-calls <count>", "budget: stop after this many paid requests").argParser(parseCountWithSuffix),
    new Option("--max-tokens <count>", "budget: stop after this many paid tokens, such as 2M").argParser(
      parseCountWithSuffix,
    ),
    new Option("--batch <dir>", "no connection: write requests here as OpenAI Batch JSONL, and read replies from here"),
    new Option("--cache-dir <dir>", "where replies are kept"),
    new Option("--no-cache", "keep no replies, and use none that were kept"),
  ]);

/** For `generate`: adds the model options, `--mode` and the options of each mode. */
export function addModeOptions(command: Command): Command {
  const mode = new Option("--mode <mode>", "what models do (default: rewrite with --model, else offline)");
  return addToModelGroup(addModelOptions(addToModelGroup(command, [mode.choices(MODES)])), [
    ...ROLES.map(createRoleModelOption),
    new Option("--batch-size <count>", `rewrites in one request (default: ${DEFAULTS.batchSize})`).argParser(
      parseCountWithSuffix,
    ),
    new Option("--rewrite-lang <code>", "the language to rewrite in, such as fr or pt-BR").argParser(parseLanguageCode),
    new Option(
      "--votes <count>",
      "the judge's votes on each row (default: rewrite none, teacher 1, simulated 3)",
    ).argParser(parseCountWithSuffix),
    new Option("--keep-reasoning", "store the teacher's reasoning in the rows"),
    new Option("--dry-run", "estimate the calls and tokens, and make none"),
  ]);
}

/** Reads each `[ROLE=]VALUE`. `checkSettings` validates the values. */
function parseRequestOptions(flags: ModelFlags): Pick<ModelSettings, "roleOptions" | keyof RequestOptions> {
  const parsed: ReturnType<typeof parseRequestOptions> = {};
  for (const option of ["reasoningEffort", "extraBody"] as const) {
    for (const entry of flags[option] ?? []) {
      const role = ROLES.find((candidate) => entry.startsWith(`${candidate}=`));
      const text = role ? entry.slice(role.length + 1) : entry;
      const setting = { [option]: option === "extraBody" ? (tryParseJson(text) ?? text) : text };
      if (role) parsed.roleOptions = { ...parsed.roleOptions, [role]: { ...parsed.roleOptions?.[role], ...setting } };
      else Object.assign(parsed, setting);
    }
  }
  return parsed;
}

/** Returns undefined if `--model` is not set. */
export function toModelSettings(flags: ModelFlags): ModelSettings | undefined {
  const roles = ROLES.flatMap((role) => (flags[`${role}Model`] ? [[role, flags[`${role}Model`]]] : []));
  const { model, baseUrl, temperature, maxReplyTokens, concurrency, rpm, maxCalls, maxTokens } = flags;
  const { apiKeyEnv, batchSize, rewriteLang, votes, keepReasoning } = flags;
  if (model === undefined) {
    if (baseUrl || apiKeyEnv || roles.length || flags.reasoningEffort || flags.extraBody || flags.batch !== undefined)
      throw new UsageError("Name the model with --model.");
    return undefined;
  }
  const allSettings = {
    ...{ model, baseUrl, temperature, maxReplyTokens, concurrency, rpm, maxCalls, maxTokens },
    ...{ apiKeyEnv, batchSize, rewriteLang, votes, keepReasoning },
    ...parseRequestOptions(flags),
    roles: roles.length ? Object.fromEntries(roles) : undefined,
    batchDir: flags.batch,
    cacheDir: flags.cache === false ? false : flags.cacheDir,
  };
  const settings = {
    model,
    ...Object.fromEntries(Object.entries(allSettings).filter(([, value]) => value !== undefined)),
  };
  checkModelSettings(settings);
  return settings;
}

export function resolveMode({ mode, model, rewriteLang, keepReasoning }: ModelFlags): Mode {
  if (rewriteLang && (model === undefined || (mode ?? "rewrite") !== "rewrite"))
    throw new UsageError("--rewrite-lang is for --mode rewrite, which needs --model.");
  if (mode && mode !== "offline" && model === undefined) throw new UsageError(`--mode ${mode} needs --model.`);
  const resolvedMode = mode ?? (model === undefined ? "offline" : "rewrite");
  checkKeepReasoning(resolvedMode, keepReasoning);
  return resolvedMode;
}
