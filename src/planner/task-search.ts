import { Random } from "../core/random.js";
import type { ApiIndex } from "./api-index/api-index.js";
import { type BuildOptions, buildTask, type PlannedTask } from "./build-task.js";
import type { FeasibilityProbe } from "./feasibility.js";
import { iterateAttemptKinds } from "./retries.js";
import type { ScheduleEntry } from "./schedule.js";
import type { Rejection } from "./task.js";
import { catchRejection, PlanRejected, TaskBuilder } from "./task-builder.js";
import { scoreTask } from "./task-score.js";

/** Probing pays off only in a long run. The switch depends on `round` alone, so rows stay independent. */
const FIRST_PROBED_ROUND = 5;
/** Of these tasks, only those whose first request reads a free-text field get a prompt injection. */
const INJECTION_PROBABILITY = 0.09;

export interface SearchContext extends BuildOptions {
  apiIndex: ApiIndex;
  probe: FeasibilityProbe;
}

export interface SearchResult {
  /** The task with the lowest penalty, or else the reason why the last attempt failed. */
  best: PlannedTask | Rejection;
  /** No attempt succeeded, or the operation's tasks are unnatural. Another operation would give a better row. */
  shouldReplace: boolean;
}

/** Plans `entry` in new worlds until a task has no penalty, attempts run out, or `maxUnnaturalCount` is reached. */
export function searchTask(
  context: SearchContext,
  entry: ScheduleEntry,
  random: Random,
  maxUnnaturalCount: number,
): SearchResult {
  const { apiIndex, probe } = context;
  const { variant, kindWeights, round } = entry;
  const isFeasible = round < FIRST_PROBED_ROUND ? () => true : probe(variant);
  let fallback: { task: PlannedTask; penalty: number } | undefined;
  let detail = `${variant.operation.name}: no kind of task is feasible`;
  let unnaturalCount = 0;
  for (const kind of iterateAttemptKinds(random, kindWeights, isFeasible)) {
    const world = apiIndex.simulation.createTaskWorld(random.nextUint32());
    const builder = new TaskBuilder(apiIndex, world, new Random(random.nextUint32()), {
      // A long chain of parents is the usual cause of an unnatural request.
      hasScopeInContext: unnaturalCount % 2 === 1,
      injectionText: random.nextBoolean(INJECTION_PROBABILITY)
        ? apiIndex.simulation.values.generatePromptInjection(random)
        : undefined,
    });
    const built = catchRejection(() => buildTask(builder, variant, kind, context));
    if (built instanceof PlanRejected) {
      detail = `${variant.operation.name}, ${kind}: ${built.reason}`;
      continue;
    }
    const { task } = built;
    const { penalty, isUnnatural } = scoreTask(builder, built, entry);
    if (penalty === 0) return { best: task, shouldReplace: false };
    if (!fallback || penalty < fallback.penalty) fallback = { task, penalty };
    if (isUnnatural && ++unnaturalCount >= maxUnnaturalCount) break;
  }
  return { best: fallback?.task ?? { reason: "no task", detail }, shouldReplace: !fallback || unnaturalCount > 0 };
}
