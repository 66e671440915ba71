import type { Relation } from "../../api-model/api-model.js";
import { getOwnProperty } from "../../core/json.js";
import { memoize } from "../../core/memoize.js";
import type { RecordRef } from "../../simulator/world.js";
import type { Parameter } from "../api-index/call-signature.js";
import type { TaskBuilder } from "../task-builder.js";

/** The ancestors of `item`, nearest first. */
export function getAncestors(builder: TaskBuilder, item: RecordRef): RecordRef[] {
  const found = [item];
  for (const child of found) {
    for (const relation of builder.apiIndex.getParentRelations(child.resource)) {
      const parent = builder.world.getRelatedRecords(child, relation)[0];
      if (parent && !found.includes(parent)) found.push(parent);
    }
  }
  return found.slice(1);
}

/** Returns `selectedItems`, their ancestors, and the items in the system prompt. */
export function getScopeItems(builder: TaskBuilder, selectedItems: readonly RecordRef[]): RecordRef[] {
  const items: RecordRef[] = [];
  for (const item of selectedItems) items.push(item, ...getAncestors(builder, item));
  for (const { item } of builder.contextValues) if (item) items.push(item);
  return items;
}

/**
 * Picks an item of `resource` whose ancestors match those of `selectedItems`, so that a task stays in one workspace or
 * project.
 */
export function chooseItem(
  builder: TaskBuilder,
  resource: string,
  selectedItems: readonly RecordRef[],
  accept: (item: RecordRef) => boolean = () => true,
): RecordRef | undefined {
  const scopeItems = getScopeItems(builder, selectedItems);
  const isCompatibleAncestor = (ancestor: RecordRef) =>
    scopeItems.includes(ancestor) || !scopeItems.some((other) => other.resource === ancestor.resource);
  const itemsByDate = sortByRecency(builder, resource);
  const items = itemsByDate ?? builder.getItems(resource);
  const start = itemsByDate ? 0 : builder.random.nextInt(0, items.length);
  for (let step = 0; step < items.length; step++) {
    const item = items[(start + step) % items.length] as RecordRef;
    if (isForeignItem(builder, item)) continue;
    if (accept(item) && (scopeItems.length === 0 || getAncestors(builder, item).every(isCompatibleAncestor)))
      return item;
  }
  return undefined;
}

/** Whether `item` belongs to another user. People ask about their own records, though they may name another person. */
export function isForeignItem({ world: { setup } }: TaskBuilder, { resource, ordinal }: RecordRef): boolean {
  const ordinals = setup.user?.resource === resource ? undefined : setup.user?.foreignOrdinals;
  return !!ordinals && !!getOwnProperty(ordinals, resource)?.includes(ordinal);
}

/** Items with no name can be referenced as the latest or the oldest, so those are tried first. */
function sortByRecency(builder: TaskBuilder, resource: string): RecordRef[] | undefined {
  const recencyField =
    builder.options.skipsLookups || builder.apiIndex.getNameFields(resource).length
      ? undefined
      : builder.apiIndex.findRecencyField(resource);
  if (!recencyField) return undefined;
  const direction = builder.random.nextBoolean(0.92) ? 1 : -1;
  const getDate = memoize((item: RecordRef) => builder.world.getFieldValue(item, recencyField.field) ?? "");
  return builder.getItems(resource).toSorted((a, b) => (getDate(a) < getDate(b) ? direction : -direction));
}

/** The relation between the operation's resource and the resource that a parameter references. */
export function getParameterRelation(builder: TaskBuilder, { role, variant, field }: Parameter): Relation | undefined {
  if (role.type === "scope") return role.relation;
  return field && variant.resource ? builder.apiIndex.findRelation(variant.resource, field) : undefined;
}

/** The item that a scope or filter must name for the operation to reach `item`. */
export function findRelatedItem(
  builder: TaskBuilder,
  item: RecordRef,
  parameter: Parameter,
  selectedItems: readonly RecordRef[] = [],
): RecordRef | undefined {
  const resource = parameter.refers?.resource;
  if (resource === undefined) return undefined;
  const relation = getParameterRelation(builder, parameter);
  const scopeItems = getScopeItems(builder, [item, ...selectedItems]).slice(1);
  // A to-many self-relation belongs to the item in the path: a movie's similar movies.
  const isOwnedByScope = relation?.many && relation.from === relation.to && parameter.role.type === "scope";
  if (relation?.from === item.resource && relation.to === resource && !isOwnedByScope) {
    const relatedItems = builder.world.getRelatedRecords(item, relation);
    return relatedItems.find((other) => scopeItems.includes(other)) ?? builder.random.tryPickOne(relatedItems);
  }
  if (relation?.to === item.resource && relation.from === resource) {
    return chooseItem(builder, resource, selectedItems, (other) =>
      builder.world.getRelatedRecords(other, relation).includes(item),
    );
  }
  // Exclude `item` itself for a person: users do not ask whether a person follows themselves.
  const isOther = (other: RecordRef) => other !== item || !builder.apiIndex.getResource(resource).person;
  return (
    scopeItems.find((other) => other.resource === resource && isOther(other)) ??
    chooseItem(builder, resource, [item, ...selectedItems], isOther)
  );
}

/** Sorts `parameters` by nesting depth, deepest first, so that each item determines its ancestors. */
export const sortByDepthDescending = (builder: TaskBuilder, parameters: readonly Parameter[]): Parameter[] =>
  parameters.toSorted((a, b) => getParameterDepth(builder, b) - getParameterDepth(builder, a));

const getParameterDepth = (builder: TaskBuilder, { refers }: Parameter): number =>
  refers ? builder.apiIndex.getNestingDepth(refers.resource) : 0;

export const areItemsRelated = ({ world }: TaskBuilder, relation: Relation, a: RecordRef, b: RecordRef): boolean =>
  (relation.from === a.resource && world.getRelatedRecords(a, relation).includes(b)) ||
  (relation.from === b.resource && world.getRelatedRecords(b, relation).includes(a));
