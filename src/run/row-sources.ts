import { findExclusionReason } from "../api-model/abstention.js";
import type { OperationVariant } from "../api-model/api-model.js";
import type { Composer } from "../composer/composer.js";
import { ApidrillError } from "../core/errors.js";
import { mixSeeds } from "../core/random.js";
import type { Sample } from "../episode/sample.js";
import type { Language } from "../nlg/locales/language.js";
import type { Planner, PlannerOptions } from "../planner/planner.js";
import { createPlanner } from "../planner/planner.js";
import { createSplitAssigner, DEFAULT_SPLITS } from "../planner/schedule.js";
import { KINDS, type Rejection, type Split } from "../planner/task.js";
import { getAssistantPolicy, type Policy } from "../simulator/policy/policy.js";
import { restrictToUser } from "../simulator/policy/task-worlds.js";
import { findOperationOverride } from "../spec/overrides.js";

/** Divides the row indices between a script's scenarios and the planner, which covers the other operations. */
export interface RowSources {
  planner: Planner | undefined;
  readonly unsupportedKinds: Planner["unsupportedKinds"];
  /** The tools that scenarios are about. */
  scenarioTools: ReadonlySet<string>;
  isComposed(index: number): boolean;
  composeRow(index: number, variant: number): Sample | Rejection;
}

/** Under a policy, most refusals are of what it forbids, and few for lack of a tool. */
const MISSING_TOOL_FACTOR = 0.25;

/** The policy adds these calls itself, and no user may list or add users. */
function isReservedByPolicy(policy: Policy, { operation, resource, effect }: OperationVariant): boolean {
  const { userResource, owners } = policy.model;
  const concernsOtherUsers = owners.size > 0 && resource === userResource && (effect === "list" || effect === "create");
  return policy.isProcedural(operation.name) || concernsOtherUsers;
}

export async function createRowSources(plannerOptions: PlannerOptions, language: Language): Promise<RowSources> {
  const policy = getAssistantPolicy(plannerOptions.simulation);
  const { operations = {}, kinds } = plannerOptions.focus ?? {};
  const isSequential = policy?.model.allowsParallelCalls === false;
  const options = isSequential
    ? { ...plannerOptions, focus: { operations, kinds: { ...kinds, parallel: 0 } } }
    : plannerOptions;
  const { simulation, seed, splits, mix, profile } = options;
  const composer: Composer | undefined = simulation.script?.scenarios.length
    ? (await import("../composer/composer.js")).createComposer({ ...options, language })
    : undefined;
  const scenarios = composer?.kinds.length ? composer.scenarios : [];
  const scenarioTools = new Set(scenarios.flatMap(({ tools, kind }) => (kind === "refuse" ? [] : tools)));
  // Without scenarios or a policy, the planner has every tool, and judges each one only when it needs to.
  const dividedVariants = scenarios.length || policy ? simulation.model.variants : [];
  const otherTools = new Set(
    dividedVariants
      .filter(
        (variant) =>
          !scenarioTools.has(variant.operation.name) &&
          (options.scheduledTools?.has(variant.operation.name) ?? true) &&
          findOperationOverride(profile, variant.operation)?.weight !== 0 &&
          !findExclusionReason(simulation, variant),
      )
      .filter((variant) => !policy || !isReservedByPolicy(policy, variant))
      .map(({ operation }) => operation.name),
  );
  const scenarioWeight = scenarios.reduce((sum, { weight }) => sum + weight, 0);
  let plannedShare = scenarios.length ? otherTools.size / (otherTools.size + scenarioWeight) : 1;
  const countPlanned = (index: number) => Math.floor(index * plannedShare);

  let planner: Planner | undefined;
  try {
    planner = createPlanner({
      ...options,
      ...((scenarios.length || policy) && { scheduledTools: otherTools }),
      ...(scenarios.length && { getScheduleIndex: countPlanned }),
      ...(policy && {
        simulation: restrictToUser(simulation, policy),
        excludesTool: (name) => policy.isProcedural(name),
        focus: { operations, kinds: { ...options.focus?.kinds, refuse: (kinds?.refuse ?? 1) * MISSING_TOOL_FACTOR } },
      }),
    });
  } catch (error) {
    if (!scenarios.length || !(error instanceof ApidrillError) || error.code !== "no-tasks") throw error;
    plannedShare = 0;
  }
  const getSplit: (index: number) => Split = createSplitAssigner(mixSeeds(seed, 1), splits ?? DEFAULT_SPLITS);
  return {
    planner,
    scenarioTools,
    get unsupportedKinds() {
      const plannerGaps = planner?.unsupportedKinds ?? KINDS.filter((kind) => !mix || mix[kind]);
      return plannerGaps.filter((kind) => !composer?.kinds.includes(kind));
    },
    isComposed: (index) => countPlanned(index + 1) === countPlanned(index),
    composeRow: (index, variant) =>
      (composer as Composer).composeRow({ index, split: getSplit(index), variant }, index - countPlanned(index)),
  };
}
