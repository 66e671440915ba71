import { memoize, memoizeWeak } from "../core/memoize.js";
import { createMentionTest, splitWords } from "../core/words.js";
import { isCredential } from "../privacy/sensitive.js";
import { LIMITS } from "./limits.js";
import type { Schema } from "./schema.js";

/** Pruning limits: the depth to which optional properties are kept, their number, and the number of variants. */
interface PruneLevel {
  maxDepth: number;
  maxOptional: number;
  maxVariants: number;
  /**
   * The approximate maximum size in characters of the result (`budget`), and of one optional property
   * (`propertyBudget`).
   */
  budget: number;
  propertyBudget: number;
}

const PRUNE_LEVELS: PruneLevel[] = [
  { maxDepth: 4, maxOptional: 24, maxVariants: 8, budget: 1_600, propertyBudget: 1_600 },
  { maxDepth: 2, maxOptional: 16, maxVariants: 5, budget: 1_600, propertyBudget: 500 },
  { maxDepth: 1, maxOptional: 14, maxVariants: 4, budget: 1_600, propertyBudget: 250 },
  { maxDepth: 1, maxOptional: 8, maxVariants: 3, budget: 1_600, propertyBudget: 250 },
  { maxDepth: 1, maxOptional: 4, maxVariants: 2, budget: 2_400, propertyBudget: 250 },
  { maxDepth: 0, maxOptional: 0, maxVariants: 1, budget: 50_000, propertyBudget: 0 },
];
const MAX_VISITS = 2_000;

const estimateCost = (schema: Schema, depth: number): number =>
  35 +
  (depth === 1 && schema.description ? 15 + Math.min(schema.description.length, 70) : 0) +
  Math.min(schema.enum ? JSON.stringify(schema.enum).length : 0, 1_000) +
  Math.min(schema.pattern?.length ?? 0, 120);

/** Sort key for optional properties: commonly set names first, then single-word names, then the rest. */
const rankPropertyName = memoize((name: string): number =>
  /^(name|title|id|labels?|description|text|value|type|status|email)$/i.test(name)
    ? 0
    : /^[A-Z]?[a-z]+$/.test(name)
      ? 1
      : 2,
);

const listRankedProperties = memoizeWeak(({ properties = new Map<string, Schema>() }: Schema) =>
  [...properties].sort(([a], [b]) => rankPropertyName(a) - rankPropertyName(b)),
);

const isLeaf = (schema: Schema): boolean =>
  !schema.properties && !schema.variants && !schema.items && !schema.additional && !schema.prefixItems;

/** The level of a pinned property, whose size does not count against its argument's budget. */
const PINNED_LEVEL: PruneLevel = { maxDepth: 1, maxOptional: 10, maxVariants: 2, budget: 2_400, propertyBudget: 250 };
const MAX_PINNED_PROPERTIES = 8;
/** The properties of an argument's own records are pinned, and those of the records directly in them. */
const MAX_PINNED_DEPTH = 1;

/** Whether a property holds the lines of a document, such as an invoice, which is meaningless without them. */
export const isLineList = (name: string, { items }: Schema): boolean =>
  !!(items?.properties ?? items?.variants) &&
  /^(\w*lines|\w*lineitems|items|\w*orderitems)$/.test(splitWords(name).join(""));

const getIdNoun = memoize((name: string) => /^(.*?)_?id$/i.exec(name)?.[1]?.replaceAll("_", "").toLowerCase());

/** Whether a call may need the optional property: it is the key of `owner`, its lines, or described as required. */
function isNeededProperty(name: string, property: Schema, owner: Schema): boolean {
  const noun = getIdNoun(name);
  const isKey = noun === "" || (noun !== undefined && noun === owner.name?.toLowerCase());
  return isKey || isLineList(name, property) || /^\W*required\W*[.:]/i.test(property.description ?? "");
}

/** Without `isMentioned`, no property is pinned. */
function pruneToLevel(root: Schema, level: PruneLevel, isMentioned?: (name: string) => boolean): Schema | undefined {
  let pinnedCount = 0;
  const ancestors = new Set<Schema>();
  let cost = 0;
  let visits = 0;

  /** Undefined where the schema would contain itself, or is too large to walk. */
  function pruneNode(schema: Schema, depth: number): Schema | undefined {
    if (++visits > MAX_VISITS || ancestors.size > LIMITS.argumentDepth) return undefined;
    cost += estimateCost(schema, depth);
    if (isLeaf(schema)) return schema;
    let pruned: Schema | undefined;
    if (!ancestors.has(schema)) {
      ancestors.add(schema);
      if (schema.variants) pruned = pruneUnion(schema, schema.variants, depth);
      else pruned = schema.type === "array" ? pruneArray(schema, depth) : pruneObject(schema, depth);
      ancestors.delete(schema);
    }
    return pruned;
  }

  function pruneUnion(schema: Schema, allVariants: Schema[], depth: number): Schema | undefined {
    const variants: Schema[] = [];
    for (const variant of allVariants) {
      const pruned = variants.length < level.maxVariants ? pruneNode(variant, depth) : undefined;
      if (pruned) variants.push(pruned);
    }
    if (allVariants.every((variant, index) => variant === variants[index])) return schema;
    const { variants: _, exclusive, ...annotations } = schema;
    if (variants.length > 1) return { ...annotations, variants };
    return variants[0] && { ...variants[0], ...annotations };
  }

  function pruneArray(schema: Schema, depth: number): Schema | undefined {
    const prefixItems = schema.prefixItems?.map((item) => pruneNode(item, depth));
    const items = schema.items && pruneNode(schema.items, depth);
    if ((schema.items && !items) || prefixItems?.includes(undefined)) return undefined;
    if (prefixItems) return { ...schema, items, prefixItems: prefixItems as Schema[] };
    return items === schema.items ? schema : { ...schema, items };
  }

  /** Returns a small form of a property that `level` drops, if a call needs it or the tool's description names it. */
  function prunePinnedProperty(name: string, property: Schema, owner: Schema, depth: number): Schema | undefined {
    if (!isMentioned || depth > MAX_PINNED_DEPTH) return undefined;
    const isPinned =
      isNeededProperty(name, property, owner) ||
      (depth === 0 && pinnedCount < MAX_PINNED_PROPERTIES && isMentioned(name));
    const pruned =
      isPinned && !ancestors.has(property.items ?? property) ? pruneToLevel(property, PINNED_LEVEL) : undefined;
    if (!pruned || hasNoProperties(pruned)) return undefined;
    pinnedCount++;
    return pruned;
  }

  function pruneObject(schema: Schema, depth: number): Schema | undefined {
    const properties = new Map<string, Schema>();
    const required = new Set(schema.required);
    // An argument keeps at least one property, or it could carry no information.
    const minProperties = Math.max(schema.minProperties ?? 0, depth === 0 && level.maxDepth > 0 ? 1 : 0);
    let remainingOptional = Math.max(depth < level.maxDepth ? level.maxOptional : 0, minProperties - required.size);
    const declared = schema.properties ?? new Map<string, Schema>();
    const exceedsLimit = remainingOptional > 0 && declared.size > remainingOptional + required.size;
    for (const [name, property] of exceedsLimit ? listRankedProperties(schema) : declared) {
      const isExcluded = property.deprecated || property.serverSet || isCredential(name);
      if (property.readOnly || (isExcluded && !required.has(name))) continue;
      const previousCost = cost;
      const pruned = required.has(name) || remainingOptional > 0 ? pruneNode(property, depth + 1) : undefined;
      if (required.has(name)) {
        const kept = pruned ?? getEmptyValueSchema(property);
        if (!kept) return undefined;
        properties.set(name, kept);
      } else if (
        pruned &&
        !hasNoProperties(pruned) &&
        (cost - previousCost <= level.propertyBudget || properties.size < minProperties)
      ) {
        properties.set(name, pruned);
        remainingOptional--;
      } else {
        cost = previousCost;
        const pinned = prunePinnedProperty(name, property, schema, depth);
        if (pinned) properties.set(name, pinned);
      }
    }
    const additional = schema.additional && pruneNode(schema.additional, depth + 1);
    const isUnchanged = declared.entries().every(([name, property]) => properties.get(name) === property);
    if (isUnchanged && additional === schema.additional) return schema;
    const hasDroppedProperties = properties.size < declared.size || (schema.additional && !additional);
    return {
      ...schema,
      properties: schema.properties && properties,
      required: schema.required?.filter((name) => properties.has(name)),
      // Pruned properties are no longer validated, so they must not be accepted as additional properties.
      additional: hasDroppedProperties ? false : additional,
      default: undefined,
    };
  }

  const pruned = pruneNode(root, 0);
  return visits > MAX_VISITS || cost > level.budget ? undefined : (pruned ?? getEmptyValueSchema(root));
}

/** Where recursion is cut, a required value can still be an empty list or null. */
function getEmptyValueSchema({ type, minItems, nullable, description }: Schema): Schema | undefined {
  if (type === "array" && !minItems) return { type, items: {}, maxItems: 0, description };
  return nullable ? { type: "null", nullable, description } : undefined;
}

/** Whether `schema` is an object, or an array of objects, whose properties were all pruned. */
export const hasNoProperties = (schema: Schema): boolean => (schema.items ?? schema).properties?.size === 0;

function pruneToFirstLevel(schema: Schema, isMentioned: (name: string) => boolean): Schema | undefined {
  for (const level of PRUNE_LEVELS) {
    const pruned = pruneToLevel(schema, level, isMentioned);
    if (pruned) return pruned;
  }
  return undefined;
}

const pruneWithoutMentions = memoizeWeak((schema: Schema) => pruneToFirstLevel(schema, () => false));

/**
 * Returns a small acyclic schema whose values are all valid requests for `schema`, or undefined if even its required
 * properties are too large. The properties that `description` mentions are kept.
 */
export function pruneSchema(schema: Schema, description = ""): Schema | undefined {
  const pruned = pruneWithoutMentions(schema);
  if (pruned === schema || !description) return pruned;
  const isMentioned = createMentionTest(description);
  const keptProperties = (pruned?.items ?? pruned)?.properties;
  const dropsMentioned = (schema.items ?? schema).properties
    ?.keys()
    .some((name) => !keptProperties?.has(name) && isMentioned(name));
  return dropsMentioned ? pruneToFirstLevel(schema, isMentioned) : pruned;
}
