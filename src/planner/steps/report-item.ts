import type { OperationVariant } from "../../api-model/api-model.js";
import { isObject, type Json } from "../../core/json.js";
import type { RecordRef } from "../../simulator/world.js";
import { getItemSchema, isRequestableField, type ResourceFieldDescriptor } from "../api-index/field-descriptors.js";
import { getPhase, isUnsuccessfulPhase } from "../api-index/states.js";
import type { Fact, FieldDescriptor, Outcome, RecordSummary, Request } from "../task.js";
import { type ExecutedCall, rejectPlan, type TaskBuilder } from "../task-builder.js";
import {
  buildFact,
  buildFacts,
  chooseFacts,
  getAnswerFields,
  getFieldValue,
  getReferencedNames,
  summarizeItem,
} from "./facts.js";
import { buildResponseListOutcome } from "./report-list.js";
import { extractWriteFacts } from "./report-write.js";
import { findItemInBody } from "./resend.js";
import { extractResponseFacts } from "./response-facts.js";
import { addFallbackFacts, selectSummaryFacts } from "./summary.js";

const QUESTION_PROBABILITY = 0.7;
const MAX_SUMMARY_FACTS = 5;
const MAX_INCLUDED_ARRAYS = 2;
const MAX_SHORT_KEY_LENGTH = 12;

/** Builds the outcome of reading `item`. If `request.question` is unset, this may set it. */
export function buildReadOutcome(
  builder: TaskBuilder,
  request: Request,
  executed: ExecutedCall,
  item: RecordRef,
  isOneOfMany: boolean,
): Outcome {
  const buildOutcome = (facts: Fact[], isComplete?: boolean): Outcome => ({
    type: "told",
    request,
    item: summarizeItem(builder, item, facts),
    isFile: builder.apiIndex.hasOperationTrait(executed.variant, "returnsFile"),
    isComplete,
  });
  if (request.question?.type === "fields") {
    return buildOutcome(
      request.question.descriptors.map(
        (descriptor) =>
          buildFact(builder, item, descriptor as ResourceFieldDescriptor) ?? rejectPlan("a requested field is empty"),
      ),
    );
  }

  // A read is justified only if it returns a field that no earlier result included.
  const earlier = builder.executedCalls.filter((other) => other !== executed && other.result.items.includes(item));
  const isUnread = ({ field }: ResourceFieldDescriptor) =>
    earlier.every(({ variant }) => !builder.includesField(variant, field) || builder.canOmitField(variant, field));
  const omitFromEarlierLists = (facts: Fact[]) => {
    if (earlier.length)
      for (const { descriptor } of facts) builder.omitFromLists(item.resource, descriptor.field ?? []);
  };
  const isInformative = createInformativeCheck(builder, request, executed, item);
  const visibleFields = builder.getVisibleFields(executed.variant);
  const isInformativeField = (descriptor: ResourceFieldDescriptor) =>
    isInformative({ descriptor, value: getFieldValue(builder, item, descriptor) });
  const answerFields = getAnswerFields(builder, executed.variant);

  if (!isOneOfMany && builder.random.nextBoolean(QUESTION_PROBABILITY)) {
    // Testing a value generates it, so that test comes last.
    const requestableFields = (answerFields ?? visibleFields).filter(
      (descriptor) =>
        isRequestableField(descriptor) && isUnread(descriptor) && (answerFields || isInformativeField(descriptor)),
    );
    const answers = chooseFacts(builder, item, requestableFields, builder.random.nextBoolean(0.8) ? 1 : 2);
    omitFromEarlierLists(answers);
    if (answers.length) {
      request.question = { type: "fields", descriptors: answers.map(({ descriptor }) => descriptor) };
      return buildOutcome(answers);
    }
  }

  const informativeFields = visibleFields.filter(isInformativeField);
  const unreadFields = (answerFields ?? informativeFields).filter(isUnread);
  const summary = answerFields
    ? buildFacts(builder, item, answerFields)
    : selectSummaryFacts(builder, item, informativeFields, isOneOfMany ? 3 : MAX_SUMMARY_FACTS);
  const unreadFacts = summary.filter(({ descriptor }) => unreadFields.includes(descriptor as ResourceFieldDescriptor));
  if (summary.length && unreadFacts.length === 0) rejectPlan("the lookup already returned every fact");
  omitFromEarlierLists(unreadFacts.slice(-2));
  if (answerFields && summary.length) return buildOutcome(summary);
  const facts =
    isOneOfMany && summary.length > 1 ? summary : addFallbackFacts(builder, item, executed, summary, isInformative);
  const getKnownFields = () =>
    builder.getVisibleFields(executed.variant).filter((descriptor) => !informativeFields.includes(descriptor));
  const isComplete =
    facts.length < 2 &&
    hasOnlyFields(builder, executed.variant, item, [...getKnownFields(), ...facts.map(({ descriptor }) => descriptor)]);
  if (facts.length)
    return isOneOfMany
      ? buildOutcome(facts)
      : buildOutcome([...facts, ...getUnstatedKeyFacts(builder, request, item, facts)], isComplete);
  if (isComplete) return buildOutcome(getUnstatedKeyFacts(builder, request, item, facts), !isOneOfMany);

  // All of the item's data may be in nested arrays, such as a movie's posters.
  const body = findItemInBody(executed, item);
  for (const name of isObject(body) ? Object.keys(body) : []) builder.includeField(item.resource, [name]);
  const { list, facts: rest } = extractResponseFacts(builder, executed);
  if (list) return buildResponseListOutcome(request, list);
  // Repeating a value that the user gave is better than reporting nothing.
  const knownFacts = selectSummaryFacts(builder, item, builder.getVisibleFields(executed.variant), 1);
  if (knownFacts.length) return buildOutcome(knownFacts);
  const { key } = builder.apiIndex.getResource(item.resource);
  const id = builder.apiIndex.getFieldDescriptor(item.resource, key);
  const isIdInformative =
    request.target?.by === "name" && request.target.descriptor !== id && builder.findSourceCall(item, key);
  return buildOutcome(isIdInformative ? [buildFact(builder, item, id) ?? []].flat() : rest.filter(isInformative));
}

/**
 * Whether the response of `variant` has no fields other than `descriptors`, the key, the display field and the parents.
 */
function hasOnlyFields(
  builder: TaskBuilder,
  variant: OperationVariant,
  item: RecordRef,
  descriptors: FieldDescriptor[],
): boolean {
  const { key, displayField = [], relations } = builder.apiIndex.getResource(item.resource);
  const parentFields = relations.filter(({ parent }) => parent).map(({ field }) => field);
  // For an array of embedded items, only their names are reported.
  const isFullyReported = ({ field, via }: ResourceFieldDescriptor) =>
    via ? !(via.relation.many && via.relation.embedded) : field?.length === 1;
  const reportedFields = descriptors.flatMap((descriptor) =>
    isFullyReported(descriptor as ResourceFieldDescriptor) ? [descriptor.field] : [],
  );
  const covered = [key, displayField, ...parentFields, ...reportedFields].map((field) => field?.[0]);
  const names = [...(getItemSchema(variant)?.properties?.keys() ?? [])];
  return names.length > 0 && names.every((name) => covered.includes(name));
}

/** Returns a short ID as an extra fact, if the user referenced `item` by name and `facts` has at most one entry. */
function getUnstatedKeyFacts(builder: TaskBuilder, { target }: Request, item: RecordRef, facts: Fact[]): Fact[] {
  const descriptor = builder.apiIndex.getFieldDescriptor(
    item.resource,
    builder.apiIndex.getResource(item.resource).key,
  );
  if (facts.length > 1 || target?.by !== "name" || target.descriptor === descriptor || descriptor.isDisplayField)
    return [];
  const isShort = String(builder.world.getFieldValue(item, descriptor.field)).length <= MAX_SHORT_KEY_LENGTH;
  return isShort && builder.findSourceCall(item, descriptor.field)
    ? [buildFact(builder, item, descriptor) ?? []].flat()
    : [];
}

/** Called before a read: if `variant` returns no salient field, keeps its array fields in the trimmed result. */
export function includeArrayFields(builder: TaskBuilder, variant: OperationVariant): void {
  if (!variant.resource || builder.getVisibleFields(variant).length > 0) return;
  const arrayFields = [...(getItemSchema(variant)?.properties ?? [])].filter(([, schema]) => schema.type === "array");
  for (const [name] of arrayFields.slice(0, MAX_INCLUDED_ARRAYS)) builder.includeField(variant.resource, [name]);
}

/** Returns a predicate for facts that the user has not stated and that do not repeat the name or a parent of `item`. */
function createInformativeCheck(
  builder: TaskBuilder,
  request: Request,
  { call }: ExecutedCall,
  item: RecordRef,
): (fact: { descriptor: FieldDescriptor; value: Json | undefined }) => boolean {
  const [nameField] = builder.apiIndex.getNameFields(item.resource);
  const { target } = request;
  const knownValues = [
    ...Object.values(call.arguments),
    ...getReferencedNames(request),
    nameField && getFieldValue(builder, item, nameField),
  ];
  const referenceField = target?.by === "name" || target?.by === "id" ? target.descriptor : undefined;
  // An item that was listed under another is known to belong to it.
  const wasListedIn = (other: RecordRef) => {
    const key = builder.world.getFieldValue(other, builder.apiIndex.getResource(other.resource).key);
    return builder.executedCalls.some(
      (executed) =>
        executed.result.items.includes(item) && Object.values(executed.call.arguments).some((sent) => sent === key),
    );
  };
  const isKnownParent = ({ via }: ResourceFieldDescriptor) =>
    !!via &&
    (via.relation.parent ||
      (!via.relation.many &&
        builder.world
          .getRelatedRecords(item, via.relation)
          .some((other) => builder.findEarlierReference(other) || wasListedIn(other))));
  return ({ descriptor, value }) =>
    descriptor !== referenceField &&
    !isKnownParent(descriptor as ResourceFieldDescriptor) &&
    !knownValues.includes(value);
}

/** Builds the outcome of a call with shape-only fidelity. */
export function buildShapeOnlyOutcome(
  builder: TaskBuilder,
  request: Request,
  executed: ExecutedCall,
  item: RecordRef | undefined,
): Outcome {
  const subject: RecordSummary = item ? summarizeItem(builder, item) : { facts: [] };
  if (executed.variant.writes)
    return {
      type: "done",
      request,
      items: [{ ...subject, facts: extractWriteFacts(builder, executed, item !== undefined) }],
    };
  const { facts, list } = extractResponseFacts(builder, executed);
  if (list) return buildResponseListOutcome(request, list);
  const isOtherName = ({ descriptor, value }: Fact) =>
    descriptor.name === subject.name?.descriptor.name && value !== subject.name.value;
  const isFailureStatus = ({ descriptor, value }: Fact) =>
    descriptor.usage?.responseRole === "status" &&
    isUnsuccessfulPhase(getPhase(builder.apiIndex.model, descriptor, value));
  if (
    executed.variant.verb.traits.includes("validation") &&
    facts.some((fact) => isOtherName(fact) || isFailureStatus(fact))
  )
    rejectPlan("the response contradicts the verification");
  return {
    type: "told",
    request,
    item: { ...subject, facts },
    isFile: builder.apiIndex.hasOperationTrait(executed.variant, "returnsFile"),
  };
}
