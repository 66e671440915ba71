import type { OperationVariant } from "../api-model/api-model.js";
import { ApidrillError, UsageError } from "../core/errors.js";
import { getOwnProperty } from "../core/json.js";
import { memoize } from "../core/memoize.js";
import { mixSeeds, Random } from "../core/random.js";
import { formatSuggestion } from "../core/words.js";
import type { Profile } from "../profile/profile.js";
import type { Simulation } from "../simulator/world.js";
import { findOperationOverride } from "../spec/overrides.js";
import { listAllTools } from "./all-tools.js";
import { ApiIndex } from "./api-index/api-index.js";
import { isUserFacing } from "./api-index/user-facing.js";
import { createFeasibilityProbe } from "./feasibility.js";
import { DEFAULT_MIX } from "./kinds/kinds.js";
import { buildKindWeights, createSplitAssigner, DEFAULT_SPLITS, Schedule } from "./schedule.js";
import { isRejection, KINDS, type Kind, type Rejection, type Split, type Task } from "./task.js";
import { searchTask } from "./task-search.js";

export interface PlannerOptions {
  simulation: Simulation;
  seed: number;
  /** Kind → weight. Kinds that are left out are not made. */
  mix?: Partial<Record<Kind, number>>;
  splits?: Record<Split, number>;
  /** Tools that appear in the test split only. */
  holdOut?: string[];
  /** Multiplies the weights of operations and kinds. */
  focus?: { operations: Record<string, number>; kinds: Record<string, number> };
  /** The maximum number of tools that a task offers in addition to those that it needs. */
  distractors?: number;
  tools?: "all";
  profile?: Profile;
  /** Restricts the tools that tasks are about. Others still serve as lookups and distractors. */
  scheduledTools?: ReadonlySet<string>;
  /** Tools that no task calls or offers. */
  excludesTool?(name: string): boolean;
  /** Maps a row's index to its position in the schedule, where other rows are not the planner's. */
  getScheduleIndex?(index: number): number;
  /** A language model will write the results that the simulator cannot know, so no task ends at a call. */
  hasSimulatorModel?: boolean;
}

export interface Planner {
  /** The same index always gives the same task. Each further `attempt` gives another, and soon for another tool. */
  planTask(index: number, attempt?: number): Task | Rejection;
  getSplit(index: number): Split;
  /** Kinds in `mix` that no operation supports. */
  readonly unsupportedKinds: Kind[];
}

/** User-facing operations are scheduled this many times as often as the others. */
const USER_FACING_WEIGHT = 4;
/** After round 0, an operation with this many unnatural attempts is usually skipped in favour of another. */
const MAX_UNNATURAL_ATTEMPTS = 3;
const UNNATURAL_KEEP_PROBABILITY = 0.02;
const DOUBTFUL_SCORE = 0.7;
const MAX_SCHEDULE_ENTRIES = 4;
const ATTEMPTS_PER_ENTRY = 5;
const ATTEMPT_SALT = 0x1000;

/** An operation about whose request or arguments doubts remain is scheduled a quarter as often. */
function getConfidenceWeight({ model }: ApiIndex, variant: OperationVariant): number {
  const confidence = model.confidence.get(variant);
  return confidence.request.score * confidence.arguments.score < DOUBTFUL_SCORE ? 0.25 : 1;
}

export function createPlanner({
  simulation,
  seed,
  mix: requestedMix,
  splits,
  holdOut = [],
  focus,
  distractors,
  tools,
  profile,
  scheduledTools,
  excludesTool,
  getScheduleIndex = (index) => index,
  hasSimulatorModel,
}: PlannerOptions): Planner {
  const targetWeights = buildKindWeights(
    (kind) => (requestedMix ? (requestedMix[kind] ?? 0) : DEFAULT_MIX[kind]) * (focus?.kinds[kind] ?? 1),
  );
  const usable = simulation.model.variants.filter(({ fidelity }) => fidelity !== "unsupported");
  const variantsByOperation = Map.groupBy(usable, ({ operation }) => operation.name);
  const getWeight = ({ operation }: OperationVariant) =>
    (findOperationOverride(profile, operation)?.weight ?? 1) *
    (getOwnProperty(focus?.operations ?? {}, operation.name) ?? 1);
  const enabledVariants = usable.filter((variant) => getWeight(variant) > 0 && !excludesTool?.(variant.operation.name));
  const unknownTool = holdOut.find((name) => !variantsByOperation.has(name));
  if (unknownTool)
    throw new UsageError(
      `Cannot hold out "${unknownTool}": there is no such tool.${formatSuggestion(unknownTool, [...variantsByOperation.keys()])}`,
    );

  const isHeldOut = ({ operation }: OperationVariant) => holdOut.includes(operation.name);
  const createPlanningContext = (availableVariants: OperationVariant[], scheduled: OperationVariant[]) => {
    const apiIndex = new ApiIndex(simulation, availableVariants, hasSimulatorModel);
    return {
      apiIndex,
      schedule: new Schedule({
        apiIndex,
        variants: scheduled.filter((variant) => scheduledTools?.has(variant.operation.name) ?? true),
        seed,
        targetWeights,
        getWeight: (variant) =>
          getWeight(variant) *
          (isUserFacing(apiIndex, variant) ? USER_FACING_WEIGHT : 1) *
          getConfidenceWeight(apiIndex, variant),
      }),
      probe: createFeasibilityProbe(apiIndex),
      allowsFollowups: targetWeights.followup > 0,
      distractors,
    };
  };
  const trainingVariants = enabledVariants.filter((variant) => !isHeldOut(variant));
  const defaultContext = createPlanningContext(trainingVariants, trainingVariants);
  const getHeldOutContext = memoize((_: undefined) =>
    createPlanningContext(enabledVariants, enabledVariants.filter(isHeldOut)),
  );
  if (defaultContext.schedule.isEmpty) {
    const cause = trainingVariants.some(defaultContext.apiIndex.isRequestable)
      ? "No operation suits the kinds of task in the mix"
      : "No operation is left to make tasks from";
    throw new ApidrillError(
      "no-tasks",
      `${cause}. \`apidrill inspect\` shows each operation and why it is left out. A profile can supply what is missing, and --model writes one.`,
    );
  }
  const getSplit = createSplitAssigner(mixSeeds(seed, 1), splits ?? DEFAULT_SPLITS);

  function planTask(index: number, attempt = 0): Task | Rejection {
    const split = getSplit(index);
    const random = new Random(mixSeeds(mixSeeds(seed, 2 + ATTEMPT_SALT * attempt), index));
    const usesHeldOut =
      split === "test" &&
      holdOut.length > 0 &&
      random.nextBoolean(0.5) &&
      !getHeldOutContext(undefined).schedule.isEmpty;
    const planningContext = usesHeldOut ? getHeldOutContext(undefined) : defaultContext;
    const searchContext = tools
      ? { ...planningContext, allTools: listAllTools(simulation.catalog, holdOut, split) }
      : planningContext;
    let entry = planningContext.schedule.getEntry(getScheduleIndex(index));
    if (attempt >= ATTEMPTS_PER_ENTRY) entry = planningContext.schedule.sampleReplacement(entry, random);
    for (let entryCount = 1; ; entryCount++) {
      // A weight above 1 or a profile's `alwaysSent` keeps the operation, however unnatural its requests are.
      const canSkip =
        entry.round > 0 &&
        entryCount < MAX_SCHEDULE_ENTRIES &&
        getWeight(entry.variant) <= 1 &&
        !findOperationOverride(profile, entry.variant.operation)?.alwaysSent &&
        !random.nextBoolean(UNNATURAL_KEEP_PROBABILITY);
      const maxUnnaturalCount = canSkip ? MAX_UNNATURAL_ATTEMPTS : Number.POSITIVE_INFINITY;
      const { best, shouldReplace } = searchTask(searchContext, entry, random, maxUnnaturalCount);
      if (!canSkip || !shouldReplace) return isRejection(best) ? best : { index, split, ...best };
      entry = planningContext.schedule.sampleReplacement(entry, random);
    }
  }

  return {
    planTask,
    getSplit,
    get unsupportedKinds() {
      return KINDS.filter((kind) => targetWeights[kind] > 0 && !defaultContext.schedule.supportsKind(kind));
    },
  };
}
