import type { OperationVariant } from "../../api-model/api-model.js";
import { type FieldPath, isSamePath, isScalar, type Json, type Scalar } from "../../core/json.js";
import type { RecordRef } from "../../simulator/world.js";
import {
  getOutputSalience,
  isCurrency,
  isMoney,
  isNameField,
  type ResourceFieldDescriptor,
} from "../api-index/field-descriptors.js";
import type { EntityReference, Fact, RecordSummary, Request } from "../task.js";
import type { TaskBuilder } from "../task-builder.js";
import { isCurrentUser } from "./resolve-item.js";

const MAX_FACT_LENGTH = 160;

export const isReportableValue = (value: Json | undefined): value is Scalar | Scalar[] =>
  Array.isArray(value)
    ? value.length > 0 && value.length <= 5 && value.every((member) => isScalar(member) && isReportableValue(member))
    : isScalar(value) && value !== "" && String(value).length <= MAX_FACT_LENGTH;

export function getFieldValue(
  builder: TaskBuilder,
  item: RecordRef,
  { field, via }: ResourceFieldDescriptor,
): Json | undefined {
  if (!via) return builder.world.getFieldValue(item, field);
  const labels = builder.world
    .getRelatedRecords(item, via.relation)
    .map((other) => builder.world.getFieldValue(other, via.displayField) ?? null);
  // A trimmed result shows only the first few of a long list.
  return via.relation.many ? (labels.length <= 3 ? labels : undefined) : labels[0];
}

/** Builds a fact from a field of `item`, and keeps that field in trimmed results so that the answer has a source. */
export function buildFact(
  builder: TaskBuilder,
  item: RecordRef,
  descriptor: ResourceFieldDescriptor,
): Fact | undefined {
  const value = getFieldValue(builder, item, descriptor);
  if (!isReportableValue(value) || value === builder.options.injectionText) return undefined;
  builder.includeField(item.resource, descriptor.field);
  return { descriptor, value, currency: findCurrency(builder, item, descriptor) };
}

/** The currency in a sibling field of `amount`, if a result includes it. */
export function findCurrency(
  builder: TaskBuilder,
  item: RecordRef,
  amount: ResourceFieldDescriptor,
): string | undefined {
  if (!isMoney(amount)) return undefined;
  const parentPath = amount.field.slice(0, -1);
  const currencyField = builder.apiIndex
    .getFields(item.resource)
    .find(
      (descriptor) =>
        isCurrency(builder.apiIndex.model, descriptor) && isSamePath(descriptor.field.slice(0, -1), parentPath),
    );
  const value =
    currencyField &&
    builder.findSourceCall(item, currencyField.field) &&
    builder.world.getFieldValue(item, currencyField.field);
  return typeof value === "string" && value.length === 3 ? value : undefined;
}

/** The model's `answerFields` for `variant` that its results include. Undefined if the model leaves them open. */
export function getAnswerFields(
  builder: TaskBuilder,
  variant: OperationVariant,
): ResourceFieldDescriptor[] | undefined {
  const { apiIndex } = builder;
  const { resource } = variant;
  if (!resource) return undefined;
  // An embedded item is reported by its name.
  const findDescriptor = (path: FieldPath) =>
    apiIndex.getFields(resource).find(({ field }) => isSamePath(field, path)) ??
    apiIndex.getFieldDescriptor(resource, path);
  return apiIndex
    .getUsage(variant)
    .answerFields?.filter((path) => builder.includesField(variant, path))
    .map(findDescriptor);
}

/** Builds a fact from each of `descriptors` that has a value in `item`. */
export const buildFacts = (
  builder: TaskBuilder,
  item: RecordRef,
  descriptors: readonly ResourceFieldDescriptor[],
): Fact[] => descriptors.map((descriptor) => buildFact(builder, item, descriptor)).filter((fact) => fact !== undefined);

/** Samples up to `count` facts from `descriptors`, weighted by salience. */
export function chooseFacts(
  builder: TaskBuilder,
  item: RecordRef,
  descriptors: readonly ResourceFieldDescriptor[],
  count: number,
): Fact[] {
  const facts: Fact[] = [];
  const tried = new Set<ResourceFieldDescriptor>();
  while (facts.length < count && tried.size < 3 * count) {
    // Only the first fact may have low salience.
    const hasLowSalience = (candidate: ResourceFieldDescriptor) =>
      facts.length > 0 && getOutputSalience(candidate) < 0.5;
    const descriptor = builder.random.pickWeighted(descriptors, (candidate) =>
      tried.has(candidate) || hasLowSalience(candidate) ? 0 : getOutputSalience(candidate) ** 2,
    );
    if (!descriptor) break;
    tried.add(descriptor);
    const fact = buildFact(builder, item, descriptor);
    if (fact) facts.push(fact);
  }
  return facts;
}

/** A call of this conversation set the value, though its result may not show it. */
function wasSetByCall(builder: TaskBuilder, item: RecordRef, { field }: ResourceFieldDescriptor): boolean {
  if (!builder.hasWrittenField(item, field)) return false;
  const value = builder.world.getFieldValue(item, field);
  return builder.executedCalls.some(({ call }) => Object.values(call.arguments).some((argument) => argument === value));
}

/** Summarises `item` with `facts`, under the best name that the conversation has provided so far. */
export function summarizeItem(builder: TaskBuilder, item: RecordRef, facts: Fact[] = []): RecordSummary {
  const resource = builder.apiIndex.getResource(item.resource);
  if (isCurrentUser(builder, item) && builder.executedCalls.at(-1)?.variant.self) return { resource, facts };
  const keys = resource.singleton ? [] : [builder.apiIndex.getFieldDescriptor(item.resource, resource.key)];
  for (const descriptor of [...builder.apiIndex.getNameFields(item.resource), ...keys]) {
    const isKnown =
      builder.findKnownValue(item, descriptor.field) ||
      (descriptor.isDisplayField && wasSetByCall(builder, item, descriptor));
    const name = isKnown && buildFact(builder, item, descriptor);
    if (name) return { resource, name, facts: facts.filter((fact) => fact.descriptor !== descriptor) };
  }
  return { resource, facts };
}

/** The names of the parents and values that a request references, which an answer need not repeat. */
export const getReferencedNames = ({ target, parents, userValues }: Request): Json[] =>
  [...parents, ...(target?.parents ?? []), ...userValues.flatMap(({ reference }) => reference ?? [])].flatMap(
    (reference) => (reference.by === "name" ? [reference.value] : (reference.resolvedName?.value ?? [])),
  );

const INDIRECT_REFERENCE_TYPES = new Set<EntityReference["by"]>(["position", "extreme", "relation", "listed"]);

/** Sets `resolvedName` on the request's indirect references: "the third one", "the newest". */
export function recordResolvedNames(
  builder: TaskBuilder,
  { target, parents, userValues }: Request,
  selectedItems: readonly RecordRef[],
): void {
  for (const reference of [target, ...parents, ...userValues.map((userValue) => userValue.reference)]) {
    if (!reference || !INDIRECT_REFERENCE_TYPES.has(reference.by)) continue;
    const [item, otherItem] = selectedItems.filter(({ resource }) => resource === reference.resource.name);
    const name = item && !otherItem ? summarizeItem(builder, item).name : undefined;
    if (name && isNameField(name.descriptor) && isScalar(name.value))
      reference.resolvedName ??= { descriptor: name.descriptor, value: name.value };
  }
}
