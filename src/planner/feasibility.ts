import type { OperationVariant } from "../api-model/api-model.js";
import { memoize } from "../core/memoize.js";
import { Random } from "../core/random.js";
import type { ApiIndex } from "./api-index/api-index.js";
import { buildTask } from "./build-task.js";
import type { Kind } from "./task.js";
import { catchRejection, PlanRejected, TaskBuilder } from "./task-builder.js";

/** Fixed, so that the verdict does not depend on the row that asks for it. */
const PROBE_SEEDS = [0, 1, 2, 3, 4, 5, 6, 7];

export type FeasibilityProbe = (variant: OperationVariant) => (kind: Kind) => boolean;

/** Returns a memoised test of whether a kind can be planned for a variant in any of a few worlds. */
export const createFeasibilityProbe = (apiIndex: ApiIndex): FeasibilityProbe =>
  memoize((variant: OperationVariant) =>
    memoize((kind: Kind) =>
      PROBE_SEEDS.some((seed) => {
        const builder = new TaskBuilder(apiIndex, apiIndex.simulation.createTaskWorld(seed), new Random(seed));
        const built = catchRejection(() => buildTask(builder, variant, kind, { allowsFollowups: false }));
        return !(built instanceof PlanRejected);
      }),
    ),
  );
