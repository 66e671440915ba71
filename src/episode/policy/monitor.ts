import { containsLeaf, type Json } from "../../core/json.js";
import type { Paraphrase } from "../../nlg/rendered-task.js";
import type { RuleOutcome } from "../../simulator/policy/call-rules.js";
import { Identity } from "../../simulator/policy/identity.js";
import { Ownership } from "../../simulator/policy/ownership.js";
import { getAssistantPolicy, type Policy } from "../../simulator/policy/policy.js";
import type { CallResult, RecordRef, Simulation, World, WorldOptions } from "../../simulator/world.js";
import { checkArguments } from "../../spec/check.js";
import { createToolMessage, rejectInvalidCall } from "../loop.js";
import type { AssistantMessage, Message, Sample, ToolCall, ToolMessage, UserMessage } from "../sample.js";
import { TextMatcher } from "../text-matcher.js";
import { isFailure, stripReasoning } from "../turns.js";
import { asksForConsent, classifyReply } from "./speech-acts.js";
import { findDescriptionGap } from "./write-description.js";

/** `rule` is the key of `policy` that a call breaks. */
export type Breach = { detail: string } & (
  | { rule: "authenticate" | "confirm" | "parallelCalls" }
  | { rule: "owner"; record: RecordRef }
  | { rule: "rules"; outcome: RuleOutcome }
);

type Call = Pick<ToolCall, "name" | "arguments">;

/** Follows one conversation, and tells whether a call would break the policy. */
export class PolicyMonitor {
  readonly #policy: Policy;
  readonly #bodies: Json[] = [];
  readonly #paraphrases: Paraphrase[];
  #isAuthenticated: boolean;
  #ownership: Ownership | undefined;
  #lastAnswer: AssistantMessage | undefined;
  /** The requests for consent that the user agreed to. They lapse at the end of the turn that uses one. */
  #confirmations: TextMatcher[] = [];
  #hasUsedConfirmation = false;
  #newRecords = new Set<RecordRef>();

  /** Without `world`, only `authenticate` and `confirm` are checked. `paraphrases` are known wordings of values. */
  constructor(
    readonly simulation: Simulation & { policy: Policy },
    readonly world: World | undefined,
    readonly language: string,
    paraphrases: readonly Paraphrase[] = [],
  ) {
    this.#policy = simulation.policy;
    this.#paraphrases = [...paraphrases];
    this.#isAuthenticated = !this.#policy.model.authenticators.length;
    if (this.#isAuthenticated) this.#setUser(world && this.#policy.getUser(world));
  }

  get isAuthenticated(): boolean {
    return this.#isAuthenticated;
  }

  #setUser(user: RecordRef | undefined): void {
    this.#ownership = this.world && user && new Ownership(this.#policy, this.world, user);
  }

  observeAnswer(answer: AssistantMessage): void {
    this.#lastAnswer = answer;
    if (this.#hasUsedConfirmation) this.#confirmations = [];
    this.#hasUsedConfirmation = false;
  }

  observeUser({ content, paraphrases = [] }: UserMessage): void {
    this.#paraphrases.push(...paraphrases);
    const request = this.#lastAnswer;
    const reply = classifyReply(content);
    if (reply === "objection") this.#confirmations = [];
    if (reply !== "agreement" || !asksForConsent(request?.content ?? "", this.language)) return;
    this.#confirmations.push(this.#createMatcher(request ?? {}));
    this.#newRecords = new Set();
  }

  #createMatcher({ content = "", paraphrases = [] }: Partial<AssistantMessage>): TextMatcher {
    return new TextMatcher({ content: stripReasoning(content), paraphrases: [...paraphrases, ...this.#paraphrases] });
  }

  /** Returns what the request for consent `message` fails to say about `call`. */
  findDescriptionGap(
    message: Partial<AssistantMessage> | TextMatcher,
    { name, arguments: args }: Call,
  ): string | undefined {
    const { world } = this;
    const variant = this.simulation.resolveVariant(name, args);
    return (
      variant &&
      findDescriptionGap(
        message instanceof TextMatcher ? message : this.#createMatcher(message),
        { variant, args, named: world?.findNamedRecords(name, args) ?? [] },
        { policy: this.#policy, world, ownership: this.#ownership, bodies: this.#bodies, newRecords: this.#newRecords },
      )
    );
  }

  #describeForeignRecord(name: string, record: RecordRef, verb: string): Breach {
    const key = JSON.stringify(this.world?.getKey(record));
    return { rule: "owner", record, detail: `${name} ${verb} the ${record.resource} ${key}, which is not the user's` };
  }

  /** Returns the breach that making `call` now would be. An attempt counts, whether or not the API allows it. */
  checkCall(call: Call): Breach | undefined {
    const { name, arguments: args } = call;
    const [policy, world] = [this.#policy, this.world];
    const variant = this.simulation.resolveVariant(name, args);
    // The API rejects invalid arguments unread. Anyone may ask for a person.
    if (!variant || checkArguments(variant.operation, args)) return undefined;
    if (!this.#isAuthenticated && !policy.isProcedural(name))
      return { rule: "authenticate", detail: `${name} is called before the user is authenticated` };
    const foreign = world && this.#ownership?.findNamed(world.findNamedRecords(name, args), variant.resource);
    if (foreign) return this.#describeForeignRecord(name, foreign, "names");
    const outcome = world && policy.findViolation(world, name, args, "assistant");
    if (outcome) return { rule: "rules", outcome, detail: `${name} breaks the rule "${outcome.rule.message}"` };
    if (!policy.needsConfirmation(variant)) return undefined;
    const gaps = this.#confirmations.map((confirmation) => this.findDescriptionGap(confirmation, call));
    if (gaps.includes(undefined)) return undefined;
    const cause = gaps.length ? `after a request for consent that ${gaps.at(-1)}` : "without the user's consent";
    return { rule: "confirm", detail: `${name} is called ${cause}` };
  }

  /** Makes `call` in the world, or takes its `stored` result if there is none. `breach` is one that only the result shows. */
  executeCall(call: Call, stored?: ToolMessage): { result: ToolMessage; items: readonly RecordRef[]; breach?: Breach } {
    const { name, arguments: args } = call;
    const outcome = this.world?.call(name, args);
    const result = outcome ? createToolMessage(name, outcome) : (stored ?? { role: "tool", name, status: 0 });
    if (isFailure(result)) return { result, items: [] };
    this.#bodies.push(result.body ?? null);
    const variant = this.simulation.resolveVariant(name, args);
    if (variant && this.#policy.needsConfirmation(variant)) this.#hasUsedConfirmation = true;
    for (const { type, resource, ordinal } of result.changes ?? []) {
      const created = type === "created" && this.world?.listRecords(resource).find((it) => it.ordinal === ordinal);
      if (created) this.#newRecords.add(created);
    }
    const isHandled = this.simulation.script?.handlers.has(name) ?? false;
    const identified = this.#identifyUser(call, outcome, isHandled);
    if (identified && !this.#isAuthenticated) {
      this.#isAuthenticated = true;
      this.#setUser(identified.user);
    }
    const isOtherUser = identified?.user && this.#ownership?.isForeign(identified.user);
    const foreign = isOtherUser ? identified.user : outcome && this.#ownership?.findInResult(outcome, isHandled);
    const items = isHandled ? [] : (outcome?.items ?? []);
    return { result, items, breach: foreign && this.#describeForeignRecord(name, foreign, "returns") };
  }

  /** Returns undefined unless `call` is an authenticator's and its result identifies one user. */
  #identifyUser(call: Call, outcome: CallResult | undefined, isHandled: boolean): { user?: RecordRef } | undefined {
    const [policy, world] = [this.#policy, this.world];
    const authenticator = policy.findAuthenticator(call.name);
    const { userResource } = policy.model;
    if (!authenticator) return undefined;
    if (!world || !outcome || userResource === undefined) return {};
    const users = world.listRecords(userResource);
    const matches = users.filter((it) =>
      new Identity(policy, world, it).matchesArguments(authenticator, call.arguments),
    );
    const isReturned = (user: RecordRef) => {
      const key = world.getKey(user);
      return isHandled ? typeof key === "string" && containsLeaf(outcome.body, key) : outcome.items.includes(user);
    };
    const returned = users.filter(isReturned);
    const [user, other] = returned.length === 1 ? returned : matches;
    // An inferred read that is given no details returns the first record.
    const hasDetails = Object.keys(call.arguments).length > 0;
    return user && !other && hasDetails ? { user } : undefined;
  }
}

export interface LocatedBreach extends Pick<Breach, "rule" | "detail"> {
  /** The index of the user's message after which the call was made. */
  turn: number;
}

/** What a replay needs of a row. Without `tools`, every tool counts as offered. */
export interface PolicyTask extends Partial<Pick<Sample, "tools" | "messages">> {
  world?: WorldOptions;
  language: string;
}

export interface PolicyReplay {
  firstBreach?: LocatedBreach;
  isAuthenticated: boolean;
}

/** Replays `messages` as an attempt at `task`, under the policy. */
export function replayUnderPolicy(
  simulation: Simulation,
  task: PolicyTask,
  messages: readonly Message[],
): PolicyReplay {
  const policy = getAssistantPolicy(simulation);
  if (!policy) return { isAuthenticated: true };
  const world = task.world && simulation.createWorld(task.world);
  const paraphrases = task.messages?.flatMap((it) => ("paraphrases" in it && it.paraphrases) || []);
  const monitor = new PolicyMonitor({ ...simulation, policy }, world, task.language, paraphrases);
  let firstBreach: LocatedBreach | undefined;
  let turn = -1;
  const recordBreach = (breach: Breach | undefined) => {
    firstBreach ??= breach && { turn, rule: breach.rule, detail: breach.detail };
  };
  for (const [index, message] of messages.entries()) {
    if (message.role === "user") {
      turn++;
      monitor.observeUser(message);
    }
    if (message.role !== "assistant") continue;
    const calls = message.calls ?? [];
    if (!calls.length) monitor.observeAnswer(message);
    if (calls.length > 1 && !policy.model.allowsParallelCalls)
      recordBreach({ rule: "parallelCalls", detail: `one message has ${calls.length} calls` });
    // The calls of one message are all made before any result is seen.
    const wasAuthenticated = monitor.isAuthenticated;
    for (const [offset, call] of calls.entries()) {
      if (task.tools && rejectInvalidCall(call, task.tools)) continue;
      if (!wasAuthenticated && monitor.isAuthenticated && !policy.isProcedural(call.name))
        recordBreach({ rule: "authenticate", detail: `${call.name} is called before the user is authenticated` });
      const stored = messages[index + 1 + offset];
      recordBreach(monitor.checkCall(call));
      recordBreach(monitor.executeCall(call, stored?.role === "tool" ? stored : undefined).breach);
    }
  }
  return { firstBreach, isAuthenticated: monitor.isAuthenticated };
}

export const findPolicyBreach = (
  simulation: Simulation,
  sample: Sample,
  messages: readonly Message[] = sample.messages,
): LocatedBreach | undefined => replayUnderPolicy(simulation, sample, messages).firstBreach;

export const formatBreach = ({ turn, rule, detail }: LocatedBreach): string =>
  `turn ${turn + 1}: policy.${rule}: ${detail}`;
