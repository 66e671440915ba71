import { getOwnProperty } from "../core/json.js";
import { memoizeWeak } from "../core/memoize.js";
import { mixSeeds, Random } from "../core/random.js";
import type { TableRelation } from "./tables/relation.js";
import type { Table } from "./tables/table.js";
import type { Setup } from "./world.js";

/** Table → ordinal, for a record and each of its ancestors. */
export type Ancestry = ReadonlyMap<Table, number>;

const NO_ORDINALS: readonly number[] = [];

/**
 * The initial record counts and foreign keys of a world, by ordinal. Generated relations target only the records that
 * the seed alone determines, so raising a count changes no other record.
 */
export class RecordGraph {
  readonly #counts = new Map<Table, number>();
  readonly #parentIndices = new Map<Table, readonly number[]>();
  readonly targetCache = new Map<TableRelation, (readonly number[])[]>();
  readonly #ancestryCache = new Map<Table, Ancestry[]>();

  constructor(
    readonly seed: number,
    readonly counts: Setup["counts"],
    readonly getConfiguredTargets: (relation: TableRelation, ordinal: number) => readonly number[] | undefined,
    readonly getDocumentCount: (table: Table) => number | undefined,
  ) {}

  getCount(table: Table): number {
    let count = this.#counts.get(table);
    if (count === undefined) {
      count = this.#computeCount(table);
      this.#counts.set(table, count);
    }
    return count;
  }

  #computeCount(table: Table): number {
    const documentCount = this.getDocumentCount(table);
    if (documentCount !== undefined) return documentCount;
    const [parentRelation] = table.parents;
    if (parentRelation && this.getCount(parentRelation.to) === 0) return 0;
    const { name, singleton } = table.resource;
    const count = this.counts && getOwnProperty(this.counts, name);
    return (
      count ?? (singleton && parentRelation ? this.getCount(parentRelation.to) : this.#getParentIndices(table).length)
    );
  }

  #getLinkableCount(table: Table): number {
    return this.getDocumentCount(table) ?? Math.min(this.getCount(table), this.#getParentIndices(table).length);
  }

  /** Returns the ordinal of the nearest parent for each seeded record. */
  #getParentIndices(table: Table): readonly number[] {
    let parentIndices = this.#parentIndices.get(table);
    if (parentIndices) return parentIndices;
    const random = new Random(mixSeeds(this.seed, table.salt + 1));
    const [parentRelation] = table.parents;
    const parentCount = parentRelation ? this.#getLinkableCount(parentRelation.to) : 1;
    const indices: number[] = [];
    for (let parent = 0; parent < parentCount; parent++) {
      for (let remaining = chooseChildCount(table, parentCount, random); remaining > 0; remaining--)
        indices.push(parent);
    }
    const containerRelation = parentRelation ? undefined : findContainerRelation(table);
    const minCount = containerRelation
      ? this.#getLinkableCount(containerRelation.to) * table.behavior.recordCounts[1][0]
      : 0;
    while (indices.length < minCount) indices.push(0);
    const fixedCount = getOwnProperty(table.registry.profile?.records ?? {}, table.resource.name)?.length ?? 0;
    while (parentCount && indices.length < fixedCount) indices.push(indices.length % parentCount);
    parentIndices = table.resource.singleton || parentCount < 2 ? indices : random.shuffleItems(indices);
    this.#parentIndices.set(table, parentIndices);
    return parentIndices;
  }

  /** `relation` must be canonical. */
  getTargets(relation: TableRelation, ordinal: number): readonly number[] {
    let cached = this.targetCache.get(relation);
    if (!cached) {
      cached = [];
      this.targetCache.set(relation, cached);
    }
    cached[ordinal] ??= this.getConfiguredTargets(relation, ordinal) ?? this.#generateTargets(relation, ordinal);
    return cached[ordinal];
  }

  #generateTargets(relation: TableRelation, ordinal: number): readonly number[] {
    const { from, to, link, field } = relation;
    const [parentRelation] = from.parents;
    if (relation === parentRelation)
      return [from.resource.singleton ? ordinal : (this.#getParentIndices(from)[ordinal] ?? 0)];

    const initialTargets = field.behavior.relation?.initialTargets;
    if (initialTargets === "none") return NO_ORDINALS;
    const random = new Random(mixSeeds(mixSeeds(this.seed, from.salt ^ field.salt), ordinal));
    const ancestry = this.#getConstrainingAncestry(relation, ordinal);
    // A person ancestor is not reused for other relations: a repository's owner is not the assignee of every issue.
    const ancestor = to === from || (to.resource.person && !link.parent) ? undefined : ancestry.get(to);
    if (ancestor !== undefined) return [ancestor];

    if (!link.parent && !field.role && relation.isLargeAndOptional && random.nextBoolean(link.many ? 0.85 : 0.7))
      return NO_ORDINALS;
    if (initialTargets === "peers") {
      const others = listOrdinals(this.#getLinkableCount(to)).filter((other) => other !== ordinal);
      return random.sampleItems(others, Math.min(others.length, random.nextInt(2, 3)));
    }
    // Pointing only to earlier items keeps a link within one resource free of cycles.
    if (to === from && random.nextBoolean(field.name.startsWith("$") ? 0.1 : 0.4)) return NO_ORDINALS;
    const limit = to === from ? Math.min(ordinal, this.#getLinkableCount(to)) : this.#getLinkableCount(to);
    const all = listOrdinals(limit);
    const related = to.parents.length
      ? all.filter((other) => areAncestriesConsistent(this.getAncestry(to, other), ancestry, to))
      : all;
    const candidates = related.length || !link.parent ? related : all;
    if (!candidates.length) return NO_ORDINALS;
    if (link.parent || field.role)
      return [candidates[this.#getRankByParent(from, ordinal) % candidates.length] as number];
    if (relation === findContainerRelation(from)) return [candidates[ordinal % candidates.length] as number];
    // A relation that no record schema declares has a separate list operation, which should return several records.
    if (link.many && field.name.startsWith("$") && to !== from)
      return random.sampleItems(candidates, random.nextInt(2, 3));
    return link.many
      ? random.sampleItems(
          candidates,
          relation.isLargeAndOptional ? 1 : random.nextInt(1, to === from || link.embedded ? 2 : 3),
        )
      : [random.pickOne(candidates)];
  }

  /**
   * Returns the record's rank when sorted by parent. It assigns second parents round-robin, so that siblings differ and
   * few second parents are childless.
   */
  #getRankByParent(table: Table, ordinal: number): number {
    const parentIndices = this.#getParentIndices(table);
    const parentIndex = parentIndices[ordinal];
    if (parentIndex === undefined) return ordinal;
    return parentIndices.filter((other, index) => other < parentIndex || (other === parentIndex && index < ordinal))
      .length;
  }

  /**
   * Returns the ancestry that a target of `relation` must match: the record's parents, and its relations to ancestor
   * tables of the target.
   */
  #getConstrainingAncestry(relation: TableRelation, ordinal: number): Ancestry {
    const { from } = relation;
    const parentIndex = from.parents.indexOf(relation);
    if (parentIndex >= 0) return this.#buildAncestry(from, ordinal, from.parents.slice(0, parentIndex));
    const constrainingRelations = listConstrainingRelations(relation);
    return constrainingRelations.length
      ? this.#buildAncestry(from, ordinal, [...from.parents, ...constrainingRelations])
      : this.getAncestry(from, ordinal);
  }

  getAncestry(table: Table, ordinal: number): Ancestry {
    let cached = this.#ancestryCache.get(table);
    if (!cached) {
      cached = [];
      this.#ancestryCache.set(table, cached);
    }
    cached[ordinal] ??= this.#buildAncestry(table, ordinal, table.parents);
    return cached[ordinal];
  }

  #buildAncestry(table: Table, ordinal: number, relations: readonly TableRelation[]): Ancestry {
    const ancestry = new Map([[table, ordinal]]);
    for (const relation of relations) {
      const [target] = this.getTargets(relation, ordinal);
      if (target === undefined) continue;
      for (const [ancestorTable, ancestorOrdinal] of this.getAncestry(relation.to, target))
        if (!ancestry.has(ancestorTable)) ancestry.set(ancestorTable, ancestorOrdinal);
    }
    return ancestry;
  }
}

const listConstrainingRelations = memoizeWeak(({ from, to }: TableRelation) =>
  from.relations.filter(
    (other) => other.canonical === other && !other.link.parent && other.to !== from && to.ancestors.has(other.to),
  ),
);

function findContainerRelation(table: Table): TableRelation | undefined {
  const { distributedOver } = table.behavior;
  const relation = distributedOver && table.getField(distributedOver).relation?.canonical;
  return relation?.to.ancestors.has(table) ? undefined : relation;
}

export function listOrdinals(count: number): number[] {
  const ordinals: number[] = [];
  while (ordinals.length < count) ordinals.push(ordinals.length);
  return ordinals;
}

function areAncestriesConsistent(a: Ancestry, b: Ancestry, ignoredTable: Table): boolean {
  for (const [table, ordinal] of a) if (table !== ignoredTable && (b.get(table) ?? ordinal) !== ordinal) return false;
  return true;
}

/**
 * Returns the number of children for one parent. It decreases with `parentCount`, so that unfiltered lists stay short.
 */
function chooseChildCount({ behavior: { recordCounts } }: Table, parentCount: number, random: Random): number {
  const [min, max] = recordCounts[parentCount - 1] ?? recordCounts[2];
  if (min === max) return min;
  if (parentCount <= 4) return random.nextInt(min, max);
  return parentCount <= 12 && random.nextBoolean(3 / parentCount) ? min + 1 : min;
}
