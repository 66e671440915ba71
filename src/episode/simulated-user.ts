import { getAssistantPolicy } from "../simulator/policy/policy.js";
import type { Simulation } from "../simulator/world.js";
import { asksUser } from "./goal.js";
import { asksQuestion, countsAsQuestion, getIntentPatterns } from "./intent-patterns.js";
import { createWorldSimulator, type EpisodeParts, type User } from "./loop.js";
import { answerPolicyQuestion } from "./policy/user-replies.js";
import type { Sample } from "./sample.js";
import { type ConversationTurn, type Exchange, isFailure, splitTurns } from "./turns.js";
import { applyUserModel, type UserModel } from "./user-model.js";

const MAX_CONTINUE_PROMPTS_PER_TURN = 2;
/** Enough for the identity, and for a separate consent to each write of a batch. */
const MAX_POLICY_REPLIES_PER_TURN = 8;

/** For each reference turn that was reached: the attempt's turn that opened it, then any unscripted ones. */
export function alignTurns(
  reference: readonly ConversationTurn[],
  attempt: readonly ConversationTurn[],
): ConversationTurn[][] {
  const aligned: ConversationTurn[][] = [];
  for (const turn of attempt) {
    if (!aligned.length || turn.user.content === reference[aligned.length]?.user.content) aligned.push([turn]);
    else aligned.at(-1)?.push(turn);
  }
  return aligned;
}

/** Counts the changed records and fields, not the calls, so that one bulk call equals several single ones. */
function countEffects(simulation: Simulation, exchanges: readonly Exchange[]): number {
  const effects = exchanges.flatMap(({ call, result }, index) => {
    if (!result.changes)
      return simulation.resolveVariant(call.name, call.arguments)?.writes && !isFailure(result) ? `call ${index}` : [];
    return result.changes.flatMap(({ type, resource, ordinal, fields = {} }) =>
      (type === "updated" ? Object.keys(fields) : [type]).map((part) => `${resource} ${ordinal} ${part}`),
    );
  });
  return new Set(effects).size;
}

/**
 * Plays a row's user against any assistant. It gives a withheld fact only to an assistant that asks, and otherwise
 * ends the episode. An assistant that asks needlessly, with some of the turn's work still to do, is told to continue.
 */
export function createSimulatedUser(simulation: Simulation, sample: Sample): User {
  const reference = splitTurns(sample.messages);
  const policy = getAssistantPolicy(simulation);
  const toMessage = (content: string | undefined) =>
    content === undefined ? undefined : { role: "user" as const, content };

  return (messages) => {
    const aligned = alignTurns(reference, splitTurns(messages));
    const turnIndex = aligned.length - 1;
    const nextMessage = toMessage(reference[turnIndex + 1]?.user.content);
    const [attempted, expected, goal] = [aligned[turnIndex], reference[turnIndex], sample.goal?.turns[turnIndex]];
    if (!attempted || !expected) return nextMessage;
    const answer = attempted.at(-1)?.answer?.content ?? "";
    const hasAsked =
      goal && asksUser(goal)
        ? countsAsQuestion(answer, expected.answer?.content, sample.language)
        : asksQuestion(answer, sample.language);
    const exchanges = attempted.flatMap((turn) => turn.exchanges);
    const isIncomplete =
      !!expected.finalCalls ||
      (expected.exchanges.length > 0 && !exchanges.length) ||
      countEffects(simulation, exchanges) < countEffects(simulation, expected.exchanges);
    const policyReply =
      policy &&
      attempted.length <= MAX_POLICY_REPLIES_PER_TURN &&
      answerPolicyQuestion({ simulation, policy, task: sample, messages, goal, isIncomplete });
    if (policyReply) return toMessage(policyReply);
    if (goal && asksUser(goal)) return hasAsked ? nextMessage : undefined;
    const continues = hasAsked && isIncomplete && attempted.length <= MAX_CONTINUE_PROMPTS_PER_TURN;
    return (continues && toMessage(getIntentPatterns(sample.language)?.continuePrompt)) || nextMessage;
  };
}

/** For a row that ends at its calls: whether an attempt has made as many successful calls of their tools. */
function createCompletionCheck(sample: Sample): EpisodeParts["isComplete"] {
  const reference = splitTurns(sample.messages);
  const { exchanges = [], finalCalls } = reference.at(-1) ?? {};
  if (!finalCalls) return undefined;
  const countFinalToolCalls = (turnExchanges: readonly Exchange[]) =>
    turnExchanges.filter(({ call, result }) => !isFailure(result) && finalCalls.some(({ name }) => name === call.name))
      .length;
  return (messages) => {
    const attempted = alignTurns(reference, splitTurns(messages))[reference.length - 1] ?? [];
    return (
      countFinalToolCalls(attempted.flatMap((turn) => turn.exchanges)) >=
      countFinalToolCalls(exchanges) + finalCalls.length
    );
  };
}

/** A row's task, user and world, ready for any agent. Equal rows give equal, separate episodes. */
export function createEpisodeParts(
  simulation: Simulation,
  sample: Sample & Required<Pick<Sample, "world">>,
  userModel?: UserModel,
): EpisodeParts {
  const [first] = sample.messages;
  return {
    task: { system: first?.role === "system" ? first.content : "", tools: sample.tools },
    user: applyUserModel(createSimulatedUser(simulation, sample), userModel, { simulation, sample }),
    simulator: createWorldSimulator(simulation.createWorld(sample.world)),
    isComplete: createCompletionCheck(sample),
  };
}
