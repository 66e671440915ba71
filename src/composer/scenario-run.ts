import { forEachLeaf, isObject, isSameJson, isScalar, type Json, type JsonObject } from "../core/json.js";
import type { Random } from "../core/random.js";
import { createToolMessage } from "../episode/loop.js";
import { asksForConsent } from "../episode/policy/speech-acts.js";
import { recordTurnGoal } from "../episode/record-goal.js";
import { containsValue, TextMatcher } from "../episode/text-matcher.js";
import { type Exchange, isFailure } from "../episode/turns.js";
import type { Language } from "../nlg/locales/language.js";
import { createScriptError } from "../profile/script/errors.js";
import type { Scenario } from "../profile/script/script.js";
import type { Simulation } from "../simulator/world.js";
import {
  type ComposedTurn,
  type Conversation,
  getConversationLimits,
  listChanges,
  listExchanges,
} from "./conversation.js";
import { FormatError, type Phrase, renderMessage, type StatedValue } from "./phrase-renderer.js";
import { PolicyText, type Text } from "./policy/policy-text.js";
import { type AnswerOptions, buildScenarioReports } from "./reports.js";

export interface RunOptions {
  simulation: Simulation;
  language: Language;
  /** Decides what happens. */
  random: Random;
  /** Decides the wording only, so that variants of a row share their calls. */
  textRandom: Random;
  isToolAllowed(name: string): boolean;
  /** `direct` prefers references that need no lookup. */
  style: "direct" | "lookup";
  /** The user leaves out a required value, if the scenario has such a variant. */
  withholds?: boolean;
  /** The scenario is in the previous one's `next`, and so prefers its records. */
  isRelated?: boolean;
  /** The user speaks in the same message as the previous scenario's, and so cannot lean on its results. */
  isConcurrent?: boolean;
  stopsAfterRequest?: boolean;
}

/** Why a run gave no turns. `isFault` means that the script is wrong; otherwise the world did not suit it. */
export interface RunFailure {
  detail: string;
  isFault: boolean;
  /** The world has seen writes that the conversation lacks, so nothing can follow. */
  hasWrites?: boolean;
  /** The scenario is unlikely to give the requested kind in another world either. */
  isKindUnsuitable?: boolean;
}

const OUTCOMES = [
  "nothing",
  "failed",
  "skipped",
  "declined",
  "dropped",
  "askMissing",
  "askWhich",
  "askConfirm",
  "refused",
  "askConsent",
];

/** Runs `scenario` in the conversation's world, and appends its turns. After a failure, nothing is appended. */
export function runScenario(
  conversation: Conversation,
  scenario: Scenario,
  options: RunOptions,
): RunFailure | undefined {
  const { simulation, language, random, textRandom } = options;
  const { world } = conversation;
  const { maxTurns, maxCalls } = getConversationLimits(simulation);
  const subject = `scenario "${scenario.name}"`;
  const turns: ComposedTurn[] = [];
  let callCount = listExchanges(conversation.turns).length;
  const initialWriteCount = world.writeCount;
  /** Reads whose results the conversation already shows. */
  const repeatedSteps = new Set<Exchange[]>();
  let failure: RunFailure | undefined;
  let isStopped = false;

  /** Returns the reply that makes the sandbox end the run. */
  function stopRun(detail?: string, isFault = false): false {
    if (!isStopped && detail !== undefined) failure = { detail, isFault };
    isStopped = true;
    return false;
  }
  const throwScriptError = (message: string): never => {
    throw createScriptError(simulation.script?.entry ?? "", `${subject}: ${message}`);
  };
  const getOpenTurn = (event: string): ComposedTurn => {
    const turn = turns.at(-1);
    return turn && !turn.answer ? turn : throwScriptError(`${event} must follow user(), before assistant()`);
  };

  function renderPhrase(phrase: Phrase, speaker: "user" | "assistant") {
    try {
      const { content, paraphrases, values } = renderMessage(phrase, {
        language,
        now: world.now,
        speaker,
        random: textRandom,
      });
      return { message: { content, ...(paraphrases.length ? { paraphrases } : {}) }, values };
    } catch (error) {
      if (error instanceof FormatError) throwScriptError(error.message);
      throw error;
    }
  }

  function addUserMessage(phrase: Phrase): false | undefined {
    if (isStopped) return false;
    if (turns.length && !turns.at(-1)?.answer) throwScriptError("user() was called twice with no assistant() between");
    if (conversation.turns.length + turns.length >= maxTurns) return stopRun(`it has more than ${maxTurns} turns`);
    turns.push({ user: { role: "user", ...renderPhrase(phrase, "user").message }, steps: [], reports: [] });
    return options.stopsAfterRequest ? stopRun() : undefined;
  }

  function executeCalls({ calls, mayFail }: { calls: [string, JsonObject][]; mayFail: boolean }) {
    if (isStopped) return false;
    const turn = getOpenTurn("a call");
    for (const [name, args] of calls) {
      if (!isObject(args)) throwScriptError(`the arguments of ${name} must be an object`);
      if (!options.isToolAllowed(name)) return stopRun(`the tool "${name}" is unknown or left out`, true);
    }
    const executeStep = (pending: [string, JsonObject][]): Exchange[] => {
      const { writeCount } = world;
      const step = pending.map(([name, args]) => ({
        call: { name, arguments: args, sources: {} },
        result: createToolMessage(name, world.call(name, args)),
      }));
      const earlier = listExchanges([...conversation.turns, ...turns]);
      if (world.writeCount === writeCount && step.every((exchange) => isRepeated(exchange, earlier)))
        repeatedSteps.add(step);
      else callCount += step.length;
      turn.steps.push(step);
      const isTransient = ({ result }: Exchange) =>
        world.setup.faults?.some(({ operation, type }) => operation === result.name && type === result.failure);
      const failedCalls = step.filter(isTransient).map(({ call }): [string, JsonObject] => [call.name, call.arguments]);
      const retries = failedCalls.length ? executeStep(failedCalls) : [];
      return step.map((exchange) => (isTransient(exchange) && retries.shift()) || exchange);
    };
    const results = executeStep(calls).map(({ result }) => result);
    if (callCount > maxCalls) return stopRun(`it makes more than ${maxCalls} calls`);
    const failedIndex = results.findIndex((result) => isFailure(result) && (!mayFail || result.failure === "invalid"));
    const failed = results[failedIndex];
    if (!failed) return results.map((result) => ({ ok: !isFailure(result), status: result.status, body: result.body }));
    const call = `${failed.name}(${JSON.stringify(calls[failedIndex]?.[1])})`;
    return stopRun(`${call} failed with ${failed.status}: ${JSON.stringify(failed.body)}`, true);
  }

  function addAnswer(answer: Phrase & AnswerOptions): false | undefined {
    if (isStopped) return false;
    const turn = getOpenTurn("assistant()");
    if (answer.outcome !== undefined && !OUTCOMES.includes(answer.outcome))
      throwScriptError(`the outcome "${answer.outcome}" is none of ${OUTCOMES.join(", ")}`);
    const { message, values } = renderPhrase(answer, "assistant");
    const newSteps = turn.steps.filter((step) => !repeatedSteps.has(step));
    const isConsentRequest = answer.outcome === "askConsent";
    if (!isConsentRequest && conversation.turns.length && turns.length === 1 && turn.steps.length && !newSteps.length)
      return stopRun("an earlier turn has shown all that it asks for");
    // A turn that made calls keeps one, so that its answer rests on a result of its own.
    turn.steps = newSteps.length || isConsentRequest ? newSteps : turn.steps.slice(-1);
    const allTurns = [...conversation.turns, ...turns];
    const visible: Json = listExchanges(allTurns).map(({ call, result }) => [call.arguments, result.body ?? null]);
    const isInResults = ({ value }: StatedValue) => containsValue(visible, value);
    const computed = new Set(values.filter((stated) => stated.isCount || !isInResults(stated)));
    const unsupported = [...computed].find((stated) => !isSupported(stated, allTurns, visible));
    if (unsupported)
      return stopRun(
        `the answer states {${unsupported.field}} = ${JSON.stringify(unsupported.value)}, which no message or result shows; fetch it with a call, or mark it with derived()`,
        true,
      );
    const exchanges = turn.steps.flat();
    const hasWrite = exchanges.some(
      ({ call, result }) =>
        !isFailure(result) && (result.changes?.length || simulation.resolveVariant(call.name, call.arguments)?.writes),
    );
    turn.answer = { role: "assistant", ...message };
    turn.reports = buildScenarioReports(values, answer, hasWrite, (stated) => computed.has(stated));
    turn.goal = recordTurnGoal(simulation, world, exchanges, turn.reports);
    return undefined;
  }

  /** Adds the assistant's `description` of a write, a question if it has none, and the user's yes. */
  function addConfirmation(description: Phrase): false | undefined {
    if (addAnswer({ ...description, outcome: "askConsent" }) === false) return false;
    const text = new PolicyText(language, world.now, textRandom);
    const answer = turns.at(-1)?.answer as Text;
    if (!asksForConsent(answer.content, language.code))
      Object.assign(answer, text.join(answer, text.render("askConsent")));
    return addUserMessage({ template: textRandom.pickOne(language.grammar.policy.agree), values: {} });
  }

  /** Whether the assistant can state a value that no result holds. */
  function isSupported({ value, isCount }: StatedValue, allTurns: ComposedTurn[], visible: Json): boolean {
    if (isCount || !isScalar(value) || typeof value === "boolean" || conversation.derived.has(value)) return true;
    // Words that the scenario itself supplies are part of its template, not of a record.
    if (typeof value === "string" && (scenario.run.includes(value) || /^[a-z ,]*$/.test(value))) return true;
    if (typeof value === "number" && hasListOfLength(visible, value)) return true;
    const messages = [{ content: conversation.system }, ...allTurns.map(({ user }) => user)];
    return messages.some((message) => new TextMatcher(message).mentions(value));
  }

  const request = {
    name: scenario.name,
    seed: random.nextUint32(),
    textSeed: textRandom.nextUint32(),
    style: options.style,
    withholds: options.withholds ?? false,
    isRelated: options.isRelated ?? false,
    focus: options.isRelated ? conversation.focus : [],
    known: options.isConcurrent ? [] : [...conversation.known],
    // An unrelated request about a record that was just changed would often undo or repeat that change.
    excluded: options.isRelated ? [] : [...conversation.mentioned],
  };
  const summary = world.invokeScript("runScenario", request, subject, {
    user: addUserMessage,
    calls: executeCalls,
    assistant: addAnswer,
    confirm: addConfirmation,
    skip: (reason: string) => stopRun(reason),
    derived: (value: Json) => forEachLeaf(value, (leaf) => conversation.derived.add(leaf)),
  }) as { mentioned: string[]; known: string[] } | undefined;
  if (!failure && !options.isRelated && changesEarlierWork(conversation.turns, turns))
    failure = { detail: "it changes a record that an unrelated request wrote", isFault: false };
  if (failure) return { ...failure, hasWrites: world.writeCount > initialWriteCount };
  if (!turns.length || (!options.stopsAfterRequest && !turns.at(-1)?.answer))
    throwScriptError("it must call user(), and end with assistant() or skip()");

  const created = listChanges(turns).flatMap(({ type, resource, key }) =>
    type === "created" ? `${resource}\n${key}` : [],
  );
  conversation.turns.push(...turns);
  conversation.scenarios.push(scenario);
  conversation.focus = [...new Set([...(summary?.mentioned ?? []), ...created])];
  for (const id of conversation.focus) conversation.mentioned.add(id);
  for (const id of [...(summary?.known ?? []), ...created]) conversation.known.add(id);
  return undefined;
}

const isRepeated = ({ call, result }: Exchange, earlier: readonly Exchange[]): boolean =>
  !isFailure(result) &&
  result.body !== undefined &&
  earlier.some(
    (other) =>
      other.call.name === call.name &&
      isSameJson(other.call.arguments, call.arguments) &&
      isSameJson(other.result.body, result.body),
  );

/** Nobody adds a record and then, as an unrelated wish, changes or deletes it. */
function changesEarlierWork(earlier: readonly ComposedTurn[], later: readonly ComposedTurn[]): boolean {
  const created = listChanges(earlier).filter(({ type }) => type === "created");
  return listChanges(later).some(({ resource, ordinal }) =>
    created.some((other) => other.resource === resource && other.ordinal === ordinal),
  );
}

function hasListOfLength(value: Json, length: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return (
    (Array.isArray(value) && value.length === length) ||
    Object.values(value).some((member) => hasListOfLength(member, length))
  );
}
