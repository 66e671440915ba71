import { isScalar, type Json } from "../core/json.js";
import type { Random } from "../core/random.js";
import { recordTurnGoal } from "../episode/record-goal.js";
import type { UserMessage } from "../episode/sample.js";
import { containsValue, TextMatcher } from "../episode/text-matcher.js";
import type { Connectives } from "../nlg/locales/language.js";
import type { Change, Simulation } from "../simulator/world.js";
import { type ComposedTurn, type Conversation, listChanges } from "./conversation.js";
import { expandTemplate } from "./template.js";

const GREETING_PROBABILITY = 0.15;
const THANKS_PROBABILITY = 0.08;
const FOLLOWUP_PREFIX_PROBABILITY = 0.55;
const ENDS_SENTENCE = /[.!?。！？]["”]?$/;

const renderConnective = (template: string, random: Random): string => expandTemplate(template, random).join("");

/** Adds a greeting or thanks to some first messages. */
export function decorateRequest(user: UserMessage, connectives: Connectives, random: Random): void {
  const { greeting, thanks, separator } = connectives;
  if (random.nextBoolean(GREETING_PROBABILITY))
    user.content = renderConnective(greeting, random) + separator + user.content;
  if (random.nextBoolean(THANKS_PROBABILITY) && ENDS_SENTENCE.test(user.content))
    user.content += separator + renderConnective(thanks, random);
}

export function prefixFollowup(user: UserMessage, isRelated: boolean, connectives: Connectives, random: Random): void {
  if (!random.nextBoolean(FOLLOWUP_PREFIX_PROBABILITY)) return;
  const template = isRelated ? connectives.relatedFollowup : connectives.unrelatedFollowup;
  user.content = renderConnective(template, random) + connectives.separator + user.content;
}

const isDone = ({ reports }: ComposedTurn) => reports.every(({ type }) => /^(?:done|told|listed|figure)$/.test(type));
const hasWrites = ({ goal }: ComposedTurn) => goal?.changes !== undefined;

/** The calls have already run in sequence, so they are regrouped only where their order cannot matter. */
export const canRunInParallel = (turn: ComposedTurn): boolean =>
  isDone(turn) && (!hasWrites(turn) || turn.steps.length === 1);

/** Replaces the conversation's last two turns with one, in which the user asks for both things. */
function combineLastTurns(
  conversation: Conversation,
  simulation: Simulation,
  steps: ComposedTurn["steps"],
  connective: string,
  separator: string,
): void {
  const [first, second] = conversation.turns.splice(-2) as [Required<ComposedTurn>, Required<ComposedTurn>];
  const joinParaphrases = (...messages: Pick<UserMessage, "paraphrases">[]) => {
    const paraphrases = messages.flatMap((message) => message.paraphrases ?? []);
    return paraphrases.length ? { paraphrases } : {};
  };
  const firstRequest = first.user.content + (ENDS_SENTENCE.test(first.user.content) ? separator : "\n");
  const request = firstRequest + connective + separator + second.user.content;
  const reports = [...first.reports, ...second.reports];
  conversation.turns.push({
    user: { role: "user", content: request, ...joinParaphrases(first.user, second.user) },
    steps,
    hasTwoRequests: true,
    answer: {
      role: "assistant",
      content: `${first.answer.content}\n\n${second.answer.content}`,
      ...joinParaphrases(first.answer, second.answer),
    },
    reports,
    goal: recordTurnGoal(simulation, conversation.world, steps.flat(), reports),
  });
  // "That one" would be ambiguous after two requests.
  conversation.focus = [];
}

/** Joins the conversation's only two turns, and makes their calls together. Returns false if it cannot. */
export function joinParallelTurns(
  conversation: Conversation,
  simulation: Simulation,
  { separator, secondRequest }: Connectives,
  random: Random,
): boolean {
  const [first, second, third] = conversation.turns;
  if (!first?.answer || !second?.answer || third) return false;
  if (!canRunInParallel(first) || !canRunInParallel(second) || hasWrites(first) !== hasWrites(second)) return false;
  const steps = Array.from({ length: Math.max(first.steps.length, second.steps.length) }, (_, index) => [
    ...(first.steps[index] ?? []),
    ...(second.steps[index] ?? []),
  ]);
  const callTexts = steps.flat().map(({ call }) => JSON.stringify([call.name, call.arguments]));
  if (new Set(callTexts).size < callTexts.length) return false;
  combineLastTurns(conversation, simulation, steps, renderConnective(secondRequest, random), separator);
  return true;
}

/** Joins the conversation's last two turns, and keeps the order of their calls. Returns false if it cannot. */
export function joinSequentialTurns(
  conversation: Conversation,
  simulation: Simulation,
  { separator, nextRequest }: Connectives,
  random: Random,
): boolean {
  const [first, second] = conversation.turns.slice(-2);
  if (!first?.steps.length || !second?.steps.length || !isDone(first) || !isDone(second)) return false;
  if (first.hasTwoRequests) return false;
  const firstChanges = listChanges([first]);
  const request = new TextMatcher(second.user);
  const readArguments = hasWrites(second) ? [] : second.steps.flat().map(({ call }) => call.arguments);
  // The user cannot know a new record's key, and a read of that record would only repeat the first answer.
  const isReferenced = (key: Json) => (isScalar(key) && request.mentions(key)) || containsValue(readArguments, key);
  if (firstChanges.some(({ type, key }) => type === "created" && isReferenced(key))) return false;
  // The answer would describe a state that the same turn has changed.
  const shown: Json = first.steps.flat().map(({ call, result }) => [call.arguments, result.body ?? null]);
  const isInFirstTurn = ({ resource, ordinal, key }: Change) =>
    containsValue(shown, key) || firstChanges.some((other) => other.resource === resource && other.ordinal === ordinal);
  if (listChanges([second]).some(isInFirstTurn)) return false;
  const steps = [...first.steps, ...second.steps];
  combineLastTurns(conversation, simulation, steps, renderConnective(nextRequest, random), separator);
  return true;
}
