import type { ArgumentRole, OperationVariant } from "../../api-model/api-model.js";
import { isSamePath } from "../../core/json.js";
import { memoizeWeak } from "../../core/memoize.js";
import type { RecordRef } from "../../simulator/world.js";
import { isSequenceNumber } from "../api-index/field-descriptors.js";
import { isReversalOperation } from "../api-index/reversal-operations.js";
import { isFinalStatus } from "../api-index/states.js";
import { isUserFacing } from "../api-index/user-facing.js";
import { hasReachedUnknownResult } from "../final-step.js";
import { computeMaxTurnPenalty, computeNaturalnessPenalty, FOLLOWUP_PENALTY_LIMIT } from "../naturalness.js";
import { isUpdate } from "../steps/bind-parameter.js";
import { executeRequest } from "../steps/execute-request.js";
import { isKeyParameter, type PreparedRequest, prepareRequest, retargetRequest } from "../steps/prepare-request.js";
import type { EntityReference, Request } from "../task.js";
import { rejectPlan, type TaskBuilder } from "../task-builder.js";
import { hasUsedEquivalentTool } from "../tool-selection.js";
import { planIndirectTurn } from "./indirect-reference.js";
import {
  findSibling,
  isRepeatableRequest,
  pickSignature,
  planRequest,
  planSingleRequestTurn,
} from "./single-request.js";

const MAX_TURNS = 5;
const MAX_ATTEMPTS = 5;

/** The state of the previous turn, which the next turn can refer to. */
interface TurnState {
  prepared?: PreparedRequest;
  /** The items that its answer named, in order. */
  items: RecordRef[];
}

type FollowupPlanner = (builder: TaskBuilder, lastTurn: TurnState) => TurnState;

export function planFollowup(builder: TaskBuilder, variant: OperationVariant): void {
  const { random } = builder;
  // A deletion ends a conversation about an item, so a read of the item comes first.
  const openingRead =
    variant.effect === "delete" && random.nextBoolean(0.7) ? pickOpeningRead(builder, variant) : undefined;
  const first = openingRead ?? variant;
  let lastTurn = toTurnState(
    planIndirectTurn(builder, first, 0.45) ?? planSingleRequestTurn(builder, pickSignature(builder, first)),
  );
  if (computeMaxTurnPenalty(builder.apiIndex.model, builder.turns) >= FOLLOWUP_PENALTY_LIMIT)
    rejectPlan("the first turn's penalty exceeds FOLLOWUP_PENALTY_LIMIT");
  if (openingRead) lastTurn = planItemFollowup(builder, lastTurn, variant);
  const turnCount = builder.turns.length;
  addFollowupTurns(builder, random.pickOne([1, 1, 2, 2, 3, 3, 4, 4]) - (openingRead ? 1 : 0), lastTurn);
  if (!openingRead && builder.turns.length === turnCount) rejectPlan("no follow-up turn is feasible");
}

const toTurnState = ({ preparations, items }: { preparations: PreparedRequest[]; items: RecordRef[] }): TurnState => ({
  prepared: preparations.length === 1 ? preparations[0] : undefined,
  items,
});

function pickOpeningRead(builder: TaskBuilder, { resource }: OperationVariant): OperationVariant | undefined {
  return builder.random.tryPickOne(
    builder.apiIndex
      .getResourceVariants(resource)
      .filter(
        ({ effect, fidelity, self }) => fidelity === "stateful" && !self && (effect === "read" || effect === "list"),
      ),
  );
}

/** Adds up to `count` turns that depend on earlier turns. */
export function addFollowupTurns(builder: TaskBuilder, count: number, initialState: TurnState = { items: [] }): void {
  let lastTurn: TurnState | undefined = initialState;
  for (
    let addedCount = 0;
    lastTurn && addedCount < count && builder.turns.length < MAX_TURNS && builder.executedCalls.length <= 10;
    addedCount++
  ) {
    if (hasReachedUnknownResult(builder)) return;
    const previous: TurnState = lastTurn;
    lastTurn = undefined;
    for (let attempt = 0; !lastTurn && attempt < MAX_ATTEMPTS; attempt++) {
      const planTurn = builder.random.pickWeighted(
        listFollowupPlanners(builder, previous),
        ([, weight]) => weight,
      )?.[0];

      lastTurn = planTurn && builder.tryWithRollback(() => planTurn(builder, previous));
    }
    if (lastTurn) builder.kinds.add("followup");
  }
}

function listFollowupPlanners(
  { focusedItem, turns }: TaskBuilder,
  { prepared, items }: TurnState,
): [FollowupPlanner, number][] {
  const lastUtteranceType = turns.at(-1)?.utterance.type;
  const isPlainRequest = lastUtteranceType === "ask" && !prepared?.request.condition;
  const target = prepared?.request.target;
  const canCorrect =
    prepared && focusedItem && (isUpdate(prepared.signature) || prepared.signature.variant.effect === "create");
  return [
    [planItemFollowup, focusedItem || items.length ? 6 : 0],
    [planRepeatRequest, target && !["previous", "listed"].includes(target.by) && isPlainRequest ? 2 : 0],
    [
      planCorrection,
      canCorrect && isPlainRequest && !turns.some(({ utterance }) => utterance.type === "correct") ? 0.7 : 0,
    ],
    [planRelatedRequest, turns.length > 1 || !focusedItem ? 2.5 : 0.5],
  ];
}

/** Plans a request about an item of the previous turn: "Now archive it", or "Open the second one". */
function planItemFollowup(builder: TaskBuilder, { items }: TurnState, requiredVariant?: OperationVariant): TurnState {
  const { apiIndex, random } = builder;
  const wasListed = builder.turns.at(-1)?.outcomes.at(-1)?.type === "listed";
  const item =
    (wasListed ? random.tryPickOne(items) : builder.focusedItem) ??
    rejectPlan("the previous turn has no item to refer to");
  if (!builder.getItems(item.resource).includes(item)) rejectPlan("the item was deleted");
  const variant =
    requiredVariant ??
    random.pickWeighted(apiIndex.getDependentVariants(item.resource), (next) =>
      computeFollowupWeight(builder, item, next),
    ) ??
    rejectPlan("no other operation accepts the item");
  const usesPosition = wasListed && items.length > 1 && items.length <= 6 && random.nextBoolean(0.45);
  // Even after a one-item list, "it" could refer to the list or to its parent.
  const isAmongOthers = wasListed && (items.length > 1 || apiIndex.getNameFields(item.resource).length > 0);
  const isPronounAmbiguous = !usesPosition && (isAmongOthers || hasConflictingPronoun(builder, item));
  const antecedent = isPronounAmbiguous ? undefined : item;
  const prepared = prepareRequest(builder.withOptions({ antecedent }), pickSignature(builder, variant), {
    requiredItem: item,
    isMinimal: random.nextBoolean(0.5),
  });
  const { request } = prepared;
  if (computeNaturalnessPenalty(builder.apiIndex.model, request) >= FOLLOWUP_PENALTY_LIMIT)
    rejectPlan("the request's penalty exceeds FOLLOWUP_PENALTY_LIMIT");
  if (introducesId(builder, request)) rejectPlan("a follow-up cannot introduce an ID");
  const wasScopedList = wasListed && !!builder.turns.at(-1)?.outcomes.at(-1)?.request.parents.length;
  if (wasScopedList && request.target?.by === "name" && request.userValues.some(({ role }) => role === "remove"))
    rejectPlan("the item would be removed from a parent other than the listed one");
  if (variant.effect === "list" && !prepared.item && random.nextBoolean(0.8)) rejectPlan("the list is empty");
  if (usesPosition) {
    const toPositionReference = (reference: EntityReference): EntityReference =>
      reference.by === "previous" ? { ...reference, by: "position", position: items.indexOf(item) + 1 } : reference;
    request.target &&= toPositionReference(request.target);
    request.parents = request.parents.map(toPositionReference);
    for (const userValue of request.userValues) userValue.reference &&= toPositionReference(userValue.reference);
  }
  const execution = executeRequest(builder, [prepared]);
  builder.endTurn({ type: "ask", requests: [request] }, execution);
  return { prepared, items: execution.items };
}

function listReferences({ target, parents, userValues }: Request): EntityReference[] {
  const references: EntityReference[] = [];
  for (const reference of [target, ...parents, ...userValues.map((userValue) => userValue.reference)])
    if (reference) references.push(reference, ...reference.parents);
  return references;
}

/** Whether `request` uses an ID of a resource for which the user has given no ID before. */
function introducesId({ turns }: TaskBuilder, request: Request): boolean {
  const isId = (reference: EntityReference) => reference.by === "id" && !isSequenceNumber(reference.descriptor);
  const hasEarlierId = ({ resource }: EntityReference) =>
    turns.some(({ outcomes }) =>
      outcomes.some((outcome) =>
        listReferences(outcome.request).some((earlier) => earlier.resource === resource && isId(earlier)),
      ),
    );
  return listReferences(request).some((candidate) => isId(candidate) && !hasEarlierId(candidate));
}

/** Whether the previous turn used "it" for a resource other than that of `item`, so that "it" would be ambiguous. */
function hasConflictingPronoun({ turns }: TaskBuilder, item: RecordRef): boolean {
  return (turns.at(-1)?.outcomes ?? []).some(({ request: { target, parents, userValues } }) =>
    [target, ...parents, ...userValues.map(({ reference }) => reference)].some(
      (reference) =>
        reference?.by === "previous" &&
        reference.resource.name !== item.resource &&
        !(reference === parents[0] && !target),
    ),
  );
}

function computeFollowupWeight(builder: TaskBuilder, item: RecordRef, next: OperationVariant): number {
  const { executedCalls, apiIndex } = builder;
  if (!isUserFacing(apiIndex, next) || hasUsedEquivalentTool(builder, next)) return 0;
  const itemCalls = executedCalls.filter(({ result }) => result.items.includes(item));
  const isSameResource = next.resource === item.resource;
  const useCount = executedCalls.filter(({ variant }) => variant === next).length;
  if (useCount > 0) return isSameResource && next.effect === "update" && useCount === 1 ? 0.5 : 0;
  if (isSameResource && next.effect === "read")
    return itemCalls.every(({ variant }) => variant.effect === "list") ? 3 : 0;
  // A new item has no children yet, and users do not delete or revert what they have just created or updated.
  if (
    builder.isNewItem(item) &&
    (!next.writes || (!isSameResource && next.effect !== "create" && next.effect !== "action"))
  )
    return 0;
  const isChanged = itemCalls.some(({ variant }) => variant.writes);
  if (
    isChanged &&
    (isReversalOperation(next) || next.assignments.some(({ field }) => builder.hasWrittenField(item, field)))
  )
    return 0;
  // Users do not write to an item that they have just cancelled, left or completed.
  if (next.writes && itemCalls.some(({ variant }) => isReversalOperation(variant))) return 0;
  const setsTerminalStatus = ({ assignments }: OperationVariant) =>
    assignments.some(({ value }) => isFinalStatus(apiIndex, item.resource, value));
  if (next.writes && itemCalls.some(({ variant }) => setsTerminalStatus(variant))) return 0;
  // After a write with an unknown effect, the item may no longer exist.
  if (
    executedCalls.some(
      ({ variant }) => variant.writes && variant.effect === "none" && variant.resource === item.resource,
    )
  )
    return 0;
  if (executedCalls.some(({ variant }) => isInverseOperation(next, variant))) return 0;
  // Two operations may expose one relation in ways that the world does not connect, so a list could miss the write.
  if (next.effect === "list" && executedCalls.some(({ variant }) => getAttachmentRoles(variant).length > 0)) return 0;
  // An item from a feed or a favourites list belongs to another user.
  const isOwnedByOthers = itemCalls.some(
    ({ variant }) => variant.namedFilter && !apiIndex.hasOperationTrait(variant, "ownItems"),
  );
  if (
    isSameResource &&
    isOwnedByOthers &&
    (next.effect === "delete" || next.effect === "update" || next.effect === "replace")
  )
    return 0;
  // After a list of a group's members, "remove it" could as well mean from the group.
  const isMembership = (role: ArgumentRole) => role.type === "scope" && !!role.relation && !role.relation.parent;
  if (
    isSameResource &&
    next.effect === "delete" &&
    itemCalls.some(({ variant }) => [...variant.roles.values()].some(isMembership))
  )
    return 0;
  const deletesPerson = next.effect === "delete" && apiIndex.getResource(item.resource).person;
  const targetsChildResource = apiIndex
    .getRequiredReferences(next)
    .some(({ resource }) => apiIndex.getNestingDepth(resource) > apiIndex.getNestingDepth(item.resource));
  return 2 * (isSameResource ? 2 : 1) * (targetsChildResource || deletesPerson ? 0.2 : 1);
}

/** Plans a new request on the same resource, a dependent one, or an operation with the same tag. */
function planRelatedRequest(builder: TaskBuilder): TurnState {
  const { apiIndex, random, executedCalls } = builder;
  const { operation, resource = "" } = executedCalls.at(-1)?.variant ?? rejectPlan("no call has been executed");
  const hasRelation = (from: string, to: string) =>
    apiIndex.getResourceVariants(from).length > 0 &&
    !!from &&
    apiIndex.getResource(from).relations.some((relation) => relation.to === to);
  const getProximityWeight = ({ resource: other = "" }: OperationVariant) =>
    other === resource || hasRelation(other, resource) || hasRelation(resource, other) ? 1 : 0.05;
  const isEligible = (other: OperationVariant) =>
    isUserFacing(apiIndex, other) &&
    !hasUsedEquivalentTool(builder, other) &&
    !executedCalls.some(({ variant }) => isInverseOperation(other, variant)) &&
    !!other.resource &&
    apiIndex.getNameFields(other.resource).length > 0 &&
    !executedCalls.some(({ variant }) => variant === other);
  const variant = random.pickWeighted(
    [
      ...random.sampleItems(apiIndex.getVariantsWithSameTag(operation), 6),
      ...random.sampleItems(apiIndex.getResourceVariants(resource), 2),
      ...random.sampleItems(apiIndex.getDependentVariants(resource), 2),
    ],
    (other) =>
      isEligible(other)
        ? getProximityWeight(other) *
          (1 + apiIndex.getRequiredReferences(other).length) *
          (isReversalOperation(other) ? 0.25 : 1)
        : 0,
  );

  if (!variant) rejectPlan("no related operation is eligible");
  const excludedItems = executedCalls.flatMap((earlier) =>
    earlier.variant.effect === "list" ? [] : earlier.result.items,
  );
  const planned = planRequest(builder, pickSignature(builder, variant), { excludedItems });
  if (planned.request.target?.by === "id" || introducesId(builder, planned.request))
    rejectPlan("a follow-up cannot introduce an ID");
  if (computeNaturalnessPenalty(builder.apiIndex.model, planned.request) >= FOLLOWUP_PENALTY_LIMIT)
    rejectPlan("the request's penalty exceeds FOLLOWUP_PENALTY_LIMIT");
  const execution = executeRequest(builder, planned.preparations, planned.request);
  builder.endTurn({ type: "ask", requests: [planned.request] }, execution);
  return toTurnState({ ...planned, ...execution });
}

/** Repeats the previous request for another item: "And the same for Acme." */
function planRepeatRequest(builder: TaskBuilder, { prepared: template }: TurnState): TurnState {
  if (!template?.item || !isRepeatableRequest(template.request)) rejectPlan("the previous request is not repeatable");
  if (
    [...template.bindings].some(
      ([parameter, { sources }]) =>
        parameter.role.type === "field" &&
        !template.itemParameters.has(parameter) &&
        (parameter.isUnique || (!parameter.refers && sources[0]?.from === "result")),
    )
  ) {
    rejectPlan("the request's values are specific to one item");
  }
  const item = findSibling(builder, template, [template.item]) ?? rejectPlan("no sibling item is eligible");
  if (builder.executedCalls.some(({ variant, result }) => variant.writes && result.items.includes(item)))
    rejectPlan("an earlier call wrote the item");
  if (builder.findEarlierReference(item)) rejectPlan("an earlier request referenced the item");

  const prepared = retargetRequest(builder, template, item);
  if (prepared.request.parents.length) rejectPlan("the item has a different parent from the request's");
  if (prepared.request.target?.by === "extreme" || introducesId(builder, prepared.request))
    rejectPlan("a repeated request must name its target");
  if (computeNaturalnessPenalty(builder.apiIndex.model, prepared.request) >= FOLLOWUP_PENALTY_LIMIT)
    rejectPlan("the request's penalty exceeds FOLLOWUP_PENALTY_LIMIT");
  const hadNoQuestion = !prepared.request.question;
  const execution = executeRequest(builder, [prepared]);
  if (hadNoQuestion && prepared.request.question) rejectPlan("a repeated request cannot add a question");
  builder.endTurn({ type: "again", request: prepared.request }, execution);
  return { prepared, items: execution.items };
}

/** Plans a correction of one value of the previous request: "Sorry, I meant Friday." */
function planCorrection(builder: TaskBuilder, { prepared: previous }: TurnState): TurnState {
  const { apiIndex, random } = builder;
  const item = builder.focusedItem ?? rejectPlan("there is no item to correct");
  const correctedValue = random.tryPickOne(
    previous?.request.userValues.filter(
      ({ role, descriptor, value }) =>
        role === "set" && descriptor.field && value !== undefined && descriptor.semanticType !== "flag",
    ) ?? [],
  );
  const variant =
    previous && isUpdate(previous.signature)
      ? previous.signature.variant
      : apiIndex
          .getResourceVariants(item.resource)
          .find(
            (other) =>
              other.effect === "update" && isUserFacing(apiIndex, other) && !hasUsedEquivalentTool(builder, other),
          );
  if (!correctedValue || !variant) rejectPlan("there is no correctable value or no update operation");
  const signature = apiIndex.getSignature(variant);
  const parameter = signature.parameters.find(
    ({ role, field }) => role.type === "field" && field && isSamePath(field, correctedValue.descriptor.field ?? []),
  );
  if (
    !parameter ||
    isKeyParameter(signature, parameter) ||
    (parameter.isUnique && !parameter.descriptor.isDisplayField)
  )
    rejectPlan("the field cannot be changed");
  const prepared = prepareRequest(builder.withOptions({ antecedent: item }), signature, {
    requiredItem: item,
    updatedParameter: parameter,
  });
  if (prepared.request.userValues.length !== 1 || prepared.request.target?.by !== "previous")
    rejectPlan("a correction must have one value and refer to the previous item");
  const execution = executeRequest(builder, [prepared]);
  builder.endTurn({ type: "correct", request: prepared.request }, execution);
  return { prepared, items: execution.items };
}

const getAttachmentRoles = memoizeWeak(({ roles }: OperationVariant) =>
  [...roles.values()].flatMap((role) => (role.type === "field" && role.mode ? role : [])),
);

/** Whether one of `a` and `b` removes from a field what the other adds to it. */
const isInverseOperation = (a: OperationVariant, b: OperationVariant): boolean =>
  a.resource === b.resource &&
  getAttachmentRoles(a).some((role) =>
    getAttachmentRoles(b).some(({ field, mode }) => mode !== role.mode && isSamePath(field, role.field)),
  );
