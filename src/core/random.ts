/** Combines two 32-bit numbers into a well-mixed third. Seeds for items and fields are built with it. */
export function mixSeeds(a: number, b: number): number {
  let x = (a ^ Math.imul(b + 0x7f4a7c15, 0x9e3779b1)) | 0;
  x = Math.imul(x ^ (x >>> 16), 0x21f0aaad);
  x = Math.imul(x ^ (x >>> 15), 0x735a2d97);
  return (x ^ (x >>> 15)) >>> 0;
}

export function hashText(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return mixSeeds(hash, text.length);
}

/**
 * A seeded pseudorandom generator. Counter-based, so it is cheap to create: the world creates one per generated field.
 */
export class Random {
  readonly seed: number;
  #count = 0;

  constructor(seed: number) {
    this.seed = seed >>> 0;
  }

  nextUint32(): number {
    return mixSeeds(this.seed, this.#count++);
  }

  /** A number in [0, 1). */
  nextFloat(): number {
    return this.nextUint32() / 0x1_0000_0000;
  }

  /** An integer from `min` to `max`, inclusive. */
  nextInt(min: number, max: number): number {
    return min + Math.floor(this.nextFloat() * (max - min + 1));
  }

  nextBoolean(probability: number): boolean {
    return this.nextFloat() < probability;
  }

  pickOne<T>(choices: readonly T[]): T {
    if (choices.length === 0) throw new RangeError("Cannot pick from an empty list");
    return choices[this.nextUint32() % choices.length] as T;
  }

  /** Like `pickOne`, but returns undefined if `choices` is empty. */
  tryPickOne<T>(choices: readonly T[]): T | undefined {
    return choices.length ? this.pickOne(choices) : undefined;
  }

  /** `getWeight` must not return a negative number. Returns undefined if every weight is 0. */
  pickWeighted<T>(choices: readonly T[], getWeight: (choice: T) => number): T | undefined {
    const weights: number[] = [];
    let totalWeight = 0;
    for (const choice of choices) {
      const weight = getWeight(choice);
      weights.push(weight);
      totalWeight += weight;
    }
    let remainingWeight = this.nextFloat() * totalWeight;
    for (let index = 0; index < weights.length; index++) {
      remainingWeight -= weights[index] as number;
      if (remainingWeight < 0) return choices[index];
    }
    return undefined;
  }

  /** Up to `count` different members, in random order. */
  sampleItems<T>(choices: readonly T[], count: number): T[] {
    const pool = choices.slice();
    const size = Math.max(0, Math.min(count, pool.length));
    for (let index = 0; index < size; index++) {
      const swapIndex = this.nextInt(index, pool.length - 1);
      const swapped = pool[index] as T;
      pool[index] = pool[swapIndex] as T;
      pool[swapIndex] = swapped;
    }
    return size === pool.length ? pool : pool.slice(0, size);
  }

  shuffleItems<T>(choices: readonly T[]): T[] {
    return this.sampleItems(choices, choices.length);
  }
}
