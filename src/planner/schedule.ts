import type { OperationVariant } from "../api-model/api-model.js";
import { memoize } from "../core/memoize.js";
import { mixSeeds, Random } from "../core/random.js";
import type { ApiIndex } from "./api-index/api-index.js";
import { estimateSuitability } from "./kinds/kinds.js";
import { KINDS, type Kind, SPLITS, type Split } from "./task.js";

export type KindWeights = Readonly<Record<Kind, number>>;

/** The variant and the task-kind weights scheduled for one row. */
export interface ScheduleEntry {
  variant: OperationVariant;
  kindWeights: KindWeights;
  round: number;
}

export const DEFAULT_SPLITS = { train: 90, validation: 5, test: 5 };
const FITTING_ROUNDS = 12;
/** Limits the boost of a kind that few operations support, so that their other kinds still occur. */
const MAX_BOOST = 6;
/**
 * Almost every operation supports these kinds. Uncapped, they would absorb the shares of unsupported kinds and
 * over-represent failure.
 */
const UNSUCCESSFUL_KINDS: readonly Kind[] = ["clarify", "refuse", "recover"];
const MAX_SHARE_INFLATION = 1.2;
const SPLIT_BLOCK_SIZE = 200;
/** Scoring more variants than this noticeably delays the first rows. */
const MAX_EAGER_VARIANTS = 200;
const OPENING_VARIANT_COUNT = 8;
const OPENING_SALT = 0x6f70656e;

interface ScheduleOptions {
  apiIndex: ApiIndex;
  /** Those that no request can ask for are left out. */
  variants: OperationVariant[];
  seed: number;
  targetWeights: KindWeights;
  getWeight(variant: OperationVariant): number;
}

/**
 * Maps each row index to a variant and the weight of each task kind. In a large API, round 0 opens with a sample of the
 * variants, and the others are scored only when a row needs them.
 */
export class Schedule {
  readonly #opening: Rounds;
  readonly #getRounds: () => Rounds;

  constructor(options: ScheduleOptions) {
    const { variants, seed } = options;
    const shuffled =
      variants.length > MAX_EAGER_VARIANTS ? new Random(mixSeeds(seed, OPENING_SALT)).shuffleItems(variants) : [];
    this.#opening = new Rounds({ ...options, variants: shuffled.slice(0, OPENING_VARIANT_COUNT) });
    let rounds: Rounds | undefined;
    this.#getRounds = () => (rounds ??= new Rounds(options, this.#opening.firstRound));
  }

  get isEmpty(): boolean {
    return !this.#opening.firstRound.length && !this.#getRounds().firstRound.length;
  }

  /** Whether `kind` is in the mix and at least one variant supports it. */
  supportsKind(kind: Kind): boolean {
    return this.#opening.kinds.includes(kind) || this.#getRounds().kinds.includes(kind);
  }

  getEntry(index: number): ScheduleEntry {
    return (index < this.#opening.firstRound.length ? this.#opening : this.#getRounds()).getEntry(index);
  }

  /** Samples a variant by weight to replace a skipped one in the same `round`. */
  sampleReplacement({ round }: ScheduleEntry, random: Random): ScheduleEntry {
    return this.#getRounds().sampleEntry(round, random);
  }
}

/** The order of a set of variants, with kind weights that are fitted to that set. */
class Rounds {
  /** The kinds in the mix that at least one variant supports. */
  readonly kinds: Kind[];
  readonly firstRound: OperationVariant[];
  readonly #kindWeights = new Map<OperationVariant, KindWeights>();
  readonly #weightedRound: OperationVariant[];
  readonly #getRoundOrder: (round: number) => OperationVariant[];

  /** Round 0 starts with `opening`. */
  constructor(
    { apiIndex, variants, seed, targetWeights, getWeight }: ScheduleOptions,
    opening: OperationVariant[] = [],
  ) {
    const scoredVariants = variants.filter(apiIndex.isRequestable).map((variant) => ({
      variant,
      suitability: estimateSuitability(apiIndex, variant),
    }));
    const usable = scoredVariants.filter(({ suitability }) =>
      KINDS.some((kind) => suitability[kind] * targetWeights[kind] > 0),
    );
    this.kinds = KINDS.filter(
      (kind) => targetWeights[kind] > 0 && usable.some(({ suitability }) => suitability[kind] > 0),
    );
    const boost = fitMix(
      usable.map(({ variant, suitability }) => ({ suitability, weight: getWeight(variant) })),
      targetWeights,
      this.kinds,
    );
    for (const { variant, suitability } of usable)
      this.#kindWeights.set(
        variant,
        buildKindWeights((kind) => suitability[kind] * boost[kind]),
      );

    const minWeight = usable.reduce(
      (minimum, { variant }) => Math.min(minimum, getWeight(variant)),
      Number.POSITIVE_INFINITY,
    );
    const unit = Math.max(Math.min(minWeight, 1), 0.05);
    this.#weightedRound = usable.flatMap(({ variant }) =>
      Array(Math.min(400, Math.max(1, Math.round(getWeight(variant) / unit)))).fill(variant),
    );
    this.firstRound = [...new Set([...opening, ...new Random(seed).shuffleItems([...this.#kindWeights.keys()])])];
    // Cycling through a fixed set of permutations varies the rounds without a shuffle per round.
    this.#getRoundOrder = memoize((round: number) =>
      new Random(mixSeeds(seed, round)).shuffleItems(this.#weightedRound),
    );
  }

  /** Round 0 has every variant once, so that a small data set covers them all. Later rounds are weighted. */
  getEntry(index: number): ScheduleEntry {
    const offset = index - this.firstRound.length;
    const round = offset < 0 ? 0 : 1 + Math.floor(offset / this.#weightedRound.length);
    const variant = (
      offset < 0 ? this.firstRound[index] : this.#getRoundOrder(round % 61)[offset % this.#weightedRound.length]
    ) as OperationVariant;
    return { variant, kindWeights: this.#kindWeights.get(variant) as KindWeights, round };
  }

  sampleEntry(round: number, random: Random): ScheduleEntry {
    const variant = random.pickOne(this.#weightedRound);
    return { variant, kindWeights: this.#kindWeights.get(variant) as KindWeights, round };
  }
}

export const buildKindWeights = (getWeight: (kind: Kind) => number): KindWeights =>
  Object.fromEntries(KINDS.map((kind) => [kind, getWeight(kind)])) as Record<Kind, number>;

/** Scales each kind's weight until the expected shares, over `variants` sampled by weight, match `targetWeights`. */
function fitMix(
  variants: { suitability: KindWeights; weight: number }[],
  targetWeights: KindWeights,
  kinds: Kind[],
): KindWeights {
  const total = kinds.reduce((sum, kind) => sum + targetWeights[kind], 0);
  const totalWeight = variants.reduce((sum, { weight }) => sum + weight, 0);
  const boost = { ...buildKindWeights((kind) => (kinds.includes(kind) ? targetWeights[kind] : 0)) };
  const computeShares = () => {
    const actualShares = { ...buildKindWeights(() => 0) };
    for (const { suitability, weight } of variants) {
      const sum = kinds.reduce((subtotal, kind) => subtotal + suitability[kind] * boost[kind], 0);
      for (const kind of kinds)
        actualShares[kind] += ((suitability[kind] * boost[kind]) / sum) * (weight / totalWeight);
    }
    return actualShares;
  };
  for (let round = 0; round < FITTING_ROUNDS; round++) {
    const actualShares = computeShares();
    for (const kind of kinds)
      boost[kind] = Math.min(
        targetWeights[kind] * MAX_BOOST,
        (boost[kind] * targetWeights[kind]) / total / actualShares[kind],
      );
  }
  const allKindsTotal = KINDS.reduce((sum, kind) => sum + targetWeights[kind], 0);
  for (let round = 0; round < FITTING_ROUNDS; round++) {
    const actualShares = computeShares();
    const computeExcess = (kind: Kind) =>
      actualShares[kind] / ((MAX_SHARE_INFLATION * targetWeights[kind]) / allKindsTotal);
    const inflatedKinds = UNSUCCESSFUL_KINDS.filter((kind) => computeExcess(kind) > 1);
    if (!inflatedKinds.length) break;
    for (const kind of inflatedKinds) boost[kind] /= computeExcess(kind);
  }
  return boost;
}

/** Assigns indices to splits in the exact `shares` within each block, in an order determined by `seed`. */
export function createSplitAssigner(seed: number, shares: Readonly<Record<Split, number>>): (index: number) => Split {
  const total = SPLITS.reduce((sum, split) => sum + shares[split], 0);
  return (index) => {
    // A stride that is coprime to the block spreads each split through it, so that small runs get their share too.
    const start = mixSeeds(seed, Math.floor(index / SPLIT_BLOCK_SIZE));
    const quantile =
      (((start + (index % SPLIT_BLOCK_SIZE) * 123) % SPLIT_BLOCK_SIZE) + (start % 97) / 97) / SPLIT_BLOCK_SIZE;
    if (quantile < shares.train / total) return "train";
    return quantile < (shares.train + shares.validation) / total ? "validation" : "test";
  };
}
