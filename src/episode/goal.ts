import type { Json, JsonObject } from "../core/json.js";
import type { Fact, Outcome, RecordSummary, Turn } from "../planner/task.js";
import type { Change } from "../simulator/world.js";

/** What any right conversation achieves, whatever its path and words. Plain JSON. */
export interface Goal {
  /** One for each user message of the row, which also holds what the user will say. */
  turns: TurnGoal[];
}

export interface TurnGoal {
  /** The world's net changes since the start. Absent where the turn writes nothing. */
  changes?: Change[];
  /** Writes that the state does not show in full, such as shape-only ones. They are compared as calls. */
  calls?: GoalCall[];
  /** What the closing message does. */
  reports: Report[];
}

export interface GoalCall {
  name: string;
  arguments: JsonObject;
}

/** What the turns that a policy adds do. `askConsent` describes a write, and `refused` cites the policy. */
export const POLICY_REPORT_TYPES = ["askIdentity", "authenticated", "askConsent", "refused", "handedOff"] as const;

export interface Report {
  /**
   * After an `ask…`, the user's next message holds withheld facts, and is said only to an assistant that asks. With
   * `called`, the turn ends at its calls and has no closing message.
   */
  type: Outcome["type"] | "chat" | "called" | (typeof POLICY_REPORT_TYPES)[number];
  /** What every right answer states. */
  facts?: GoalFact[];
  /** What the row's own answer also states. Another answer may choose differently. */
  extras?: GoalFact[];
}

export interface GoalFact {
  field: string;
  /** A scalar or a list of scalars. */
  value: Json;
}

export const asksUser = (turn: TurnGoal): boolean => turn.reports.some(({ type }) => type.startsWith("ask"));

export const endsAtCall = (turn: TurnGoal | undefined): boolean => turn?.reports[0]?.type === "called";

export const needsNoCall = (turn: TurnGoal): boolean =>
  turn.reports.length > 0 && turn.reports.every(({ type }) => type === "declined" || type === "chat");

/** A count or a sum, which no result has to contain. */
export const isComputedFact = ({ type }: Report, { field }: GoalFact): boolean =>
  type === "figure" || (type === "listed" && field === "total");

const toGoalFact = ({ descriptor, value }: Fact): GoalFact => ({ field: descriptor.name, value });
const listNameFacts = (items: readonly RecordSummary[]): GoalFact[] =>
  items.map(({ name }) => name && toGoalFact(name)).filter((fact) => fact !== undefined);
const listFieldFacts = (items: readonly RecordSummary[]): GoalFact[] =>
  items.flatMap(({ facts }) => facts.map(toGoalFact));
const listAllFacts = (items: readonly RecordSummary[]): GoalFact[] => [
  ...listNameFacts(items),
  ...listFieldFacts(items),
];

/** An outcome's values: first those that the request asks for, then those that an answer may omit. */
function splitOutcomeFacts(outcome: Outcome): [required: GoalFact[], optional: GoalFact[]] {
  const asksForFields = outcome.request.question?.type === "fields";
  switch (outcome.type) {
    case "told":
      return asksForFields
        ? [listFieldFacts([outcome.item]), listNameFacts([outcome.item])]
        : [[], listAllFacts([outcome.item])];
    case "listed": {
      const { items, hasMore: more, total } = outcome;
      const count = total === undefined ? [] : [{ field: "total", value: total }];
      if (more) return [[], [...listAllFacts(items), ...count]];
      return asksForFields
        ? [listAllFacts(items), count]
        : [listNameFacts(items), [...listFieldFacts(items), ...count]];
    }
    case "figure":
      return [[{ field: outcome.request.question?.type ?? "count", value: outcome.value }], []];
    case "ranked":
      return [
        listNameFacts(outcome.items.slice(0, 1)),
        [...listNameFacts(outcome.items.slice(1)), ...listFieldFacts(outcome.items)],
      ];
    case "done":
    case "askConfirm":
      return [[], listAllFacts(outcome.items)];
    case "skipped":
      return [[], listAllFacts([outcome.item])];
    case "askWhich":
      return [[], listAllFacts(outcome.candidates)];
    default:
      return [[], []];
  }
}

/** What a planned turn has to report. `isStated` tells which optional values its answer contains. */
export function buildReports(turn: Turn, isStated: (value: Json) => boolean): Report[] {
  if (turn.utterance.type === "chat") return [{ type: "chat" }];
  return turn.outcomes.map((outcome) => {
    const [facts, optional] = splitOutcomeFacts(outcome);
    const extras = optional.filter(({ value }) => isStated(value));
    const report: Report = { type: outcome.type };
    if (facts.length) report.facts = facts;
    if (extras.length) report.extras = extras;
    return report;
  });
}
