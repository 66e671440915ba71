import type { Scalar } from "../core/json.js";
import type { Report, TurnGoal } from "../episode/goal.js";
import type { AssistantMessage, Message, UserMessage } from "../episode/sample.js";
import type { Exchange } from "../episode/turns.js";
import type { Scenario } from "../profile/script/script.js";
import { getAssistantPolicy } from "../simulator/policy/policy.js";
import type { Change, Simulation, World } from "../simulator/world.js";

/** A request takes more turns and reads under a policy, which adds its own to these. */
export const getConversationLimits = (simulation: Simulation): { maxTurns: number; maxCalls: number } =>
  getAssistantPolicy(simulation) ? { maxTurns: 8, maxCalls: 20 } : { maxTurns: 5, maxCalls: 15 };

export interface ComposedTurn {
  user: UserMessage;
  /** Each step is one assistant message. */
  steps: Exchange[][];
  answer?: AssistantMessage;
  reports: Report[];
  goal?: TurnGoal;
  hasTwoRequests?: boolean;
}

/** A conversation under construction. Records are identified as `collection\nkey`. */
export interface Conversation {
  readonly world: World;
  readonly system: string;
  turns: ComposedTurn[];
  scenarios: Scenario[];
  /** The records that the last scenario was about. */
  focus: string[];
  /** The records that any scenario was about. */
  mentioned: Set<string>;
  /** The records whose identifiers the assistant has seen. */
  known: Set<string>;
  /** The values that scenarios marked as computed by the assistant. */
  derived: Set<Scalar>;
}

export const listExchanges = (turns: readonly ComposedTurn[]): Exchange[] => turns.flatMap(({ steps }) => steps.flat());

export const toMessages = ({ system, turns }: Pick<Conversation, "system" | "turns">): Message[] => [
  { role: "system", content: system },
  ...turns.flatMap(({ user, steps, answer }): Message[] => [
    user,
    ...steps.flatMap((step): Message[] => [
      { role: "assistant", calls: step.map(({ call }) => call) },
      ...step.map(({ result }) => result),
    ]),
    ...(answer ? [answer] : []),
  ]),
];

export const listChanges = (turns: readonly ComposedTurn[]): Change[] =>
  listExchanges(turns).flatMap(({ result }) => result.changes ?? []);
