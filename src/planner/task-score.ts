import { isUserFacing, lacksDescription } from "./api-index/user-facing.js";
import type { BuiltTask } from "./build-task.js";
import { UNNATURAL_PENALTY } from "./naturalness.js";
import { estimateMinResultSize } from "./result-size.js";
import type { ScheduleEntry } from "./schedule.js";
import type { TaskBuilder } from "./task-builder.js";
import { hasUninformativeAnswer } from "./uninformative-answers.js";

const MAX_RESULT_CHARACTERS = 16_000;
const MISSING_OPERATION_PENALTY = 10;
const NO_DISTRACTOR_PENALTY = 2;
const MIN_TOOLS_FOR_DISTRACTOR = 3;

export interface TaskScore {
  /** 0 for a task with no defect. */
  penalty: number;
  /** The defect is in a request or an answer, so other attempts at the operation are likely to have it too. */
  isUnnatural: boolean;
}

/** Scores the task that `builder` planned for `entry`. */
export function scoreTask(
  builder: TaskBuilder,
  { task: { tools, turns }, naturalnessPenalty: requestPenalty }: BuiltTask,
  { variant, round }: ScheduleEntry,
): TaskScore {
  const { apiIndex, executedCalls } = builder;
  const isLowQuality = hasUninformativeAnswer(turns) || lacksDescription(apiIndex, variant);
  const naturalnessPenalty = requestPenalty + (isLowQuality ? UNNATURAL_PENALTY : 0);
  const isUnnatural = naturalnessPenalty >= UNNATURAL_PENALTY;
  const resultSize = estimateMinResultSize(builder);
  // A rarely scheduled operation may get no later row, so its first row must call it.
  const isOperationMissing =
    round === 0 &&
    !isUserFacing(apiIndex, variant) &&
    !executedCalls.some(({ call, result }) => call.name === variant.operation.name && !result.failure);
  // In a small API, a long task can use every offered tool.
  const lacksDistractor =
    tools.length <= new Set(executedCalls.map(({ call }) => call.name)).size &&
    apiIndex.toolCount >= MIN_TOOLS_FOR_DISTRACTOR;
  const penalty =
    (isUnnatural ? naturalnessPenalty : 0) +
    (resultSize > MAX_RESULT_CHARACTERS ? (2 * resultSize) / MAX_RESULT_CHARACTERS : 0) +
    (isOperationMissing ? MISSING_OPERATION_PENALTY : 0) +
    (lacksDistractor ? NO_DISTRACTOR_PENALTY : 0);
  return { penalty, isUnnatural };
}
