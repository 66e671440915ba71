import type { OperationVariant } from "../api-model/api-model.js";
import type { ToolOffer } from "../spec/catalog.js";
import { omitWithheldTools } from "./all-tools.js";
import { isUserFacing } from "./api-index/user-facing.js";
import { hasReachedUnknownResult, markFinalStep } from "./final-step.js";
import { hasDependentCall } from "./kinds/chain.js";
import { addFollowupTurns } from "./kinds/followup.js";
import { PLANS } from "./kinds/kinds.js";
import { computeMaxTurnPenalty, FOLLOWUP_PENALTY_LIMIT, MAX_PENALTY } from "./naturalness.js";
import { assertInjectionIgnored } from "./prompt-injection.js";
import type { Kind, Outcome, Task } from "./task.js";
import { rejectPlan, type TaskBuilder } from "./task-builder.js";
import { getFindableResources, selectTools } from "./tool-selection.js";

const FOLLOWUP_PROBABILITY = 0.35;
const FINAL_OUTCOMES = new Set<Outcome["type"]>(["nothing", "failed", "declined", "dropped"]);

/** A task that is not yet assigned to a row. */
export type PlannedTask = Omit<Task, "index" | "split">;

export interface BuiltTask {
  task: PlannedTask;
  naturalnessPenalty: number;
}

export interface BuildOptions {
  allowsFollowups: boolean;
  distractors?: number;
  /** If set, these are offered in place of a sample. */
  allTools?: ToolOffer[];
}

function canAddFollowups(builder: TaskBuilder, variant: OperationVariant, kind: Kind): boolean {
  const { apiIndex, turns } = builder;
  const lastOutcome = turns.at(-1)?.outcomes.at(-1);
  return (
    !!lastOutcome &&
    !FINAL_OUTCOMES.has(lastOutcome.type) &&
    kind !== "single" &&
    kind !== "followup" &&
    isUserFacing(apiIndex, variant) &&
    !hasReachedUnknownResult(builder)
  );
}

/** Makes one planning attempt. Throws `PlanRejected` if `kind` is infeasible in the world of `builder`. */
export function buildTask(
  builder: TaskBuilder,
  variant: OperationVariant,
  kind: Kind,
  { allowsFollowups, distractors, allTools }: BuildOptions,
): BuiltTask {
  const { world, random } = builder;
  PLANS[kind](builder, variant);
  if (
    allowsFollowups &&
    canAddFollowups(builder, variant, kind) &&
    random.nextBoolean(FOLLOWUP_PROBABILITY) &&
    computeMaxTurnPenalty(builder.apiIndex.model, builder.turns) < FOLLOWUP_PENALTY_LIMIT
  )
    addFollowupTurns(builder, random.nextInt(1, 3));
  assertInjectionIgnored(builder);
  const turns = markFinalStep(builder);
  if (turns.some(({ outcomes }) => outcomes.some(({ request }) => !builder.apiIndex.isRequestable(request.variant))))
    rejectPlan("a request is for an operation that is left out");
  const naturalnessPenalty = computeMaxTurnPenalty(builder.apiIndex.model, turns);
  if (naturalnessPenalty >= MAX_PENALTY) rejectPlan("no user would make the request");
  if (hasDependentCall(builder)) builder.kinds.add("chain");
  const tools = allTools ? omitWithheldTools(builder, allTools) : selectTools(builder, variant, distractors);
  builder.markUnambiguousNames(getFindableResources(builder.apiIndex, tools));
  const contextValues = builder.contextValues.map(({ descriptor, resource, value }) => ({
    descriptor,
    resource,
    value,
  }));
  const task = {
    kind,
    kinds: [...new Set([kind, ...builder.kinds])],
    operation: variant.operation.name,
    world,
    context: { now: world.now, user: world.user, contextValues },
    tools,
    turns,
    results: builder.executedCalls.map(({ result }) => result),
  };
  return { task, naturalnessPenalty };
}
