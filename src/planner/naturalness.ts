import type { ApiModel, OperationVariant } from "../api-model/api-model.js";
import type { SemanticType } from "../api-model/field-model.js";
import { memoizeWeak } from "../core/memoize.js";
import { getInputSalience, hasTrait, isSequenceNumber, isTemporal } from "./api-index/field-descriptors.js";
import type { EntityReference, FieldDescriptor, Request, Turn, UserValue } from "./task.js";

/** A request with at least this penalty is one that no user would make. */
export const UNNATURAL_PENALTY = 1;
/** A request with at least this penalty would teach a wrong call, so no row has it. */
export const MAX_PENALTY = 2;
/** Follow-up turns require a penalty below this value, in both the earlier requests and the new one. */
export const FOLLOWUP_PENALTY_LIMIT = 0.6;

/** The penalty for each reference after the second, as in "the entry of the step of the run of the pipeline". */
const EXTRA_REFERENCE_PENALTY = 0.8;
const SHORT_ID_PENALTY = 0.2;
const LONG_ID_PENALTY = 0.5;
const MAX_SHORT_ID_LENGTH = 12;
const MAX_VALUES = 5;
const SEMANTIC_TYPE_PENALTIES: Partial<Record<SemanticType, number>> = {
  opaque: 1,
  secret: 1,
  object: 1,
  unknown: 0.9,
  id: 0.4,
};

/** Appends to `chain` each of `references`, followed by every reference nested in it. */
function flattenReferences(references: readonly EntityReference[], chain: EntityReference[] = []): EntityReference[] {
  for (const reference of references) {
    chain.push(reference.by === "several" ? (reference.members[0] ?? reference) : reference);
    if (reference.by === "relation") flattenReferences([reference.owner], chain);
    else if (reference.by === "listed") flattenReferences(reference.list.parents, chain);
    flattenReferences(reference.parents, chain);
  }
  return chain;
}

const isLongId = (entityReference: EntityReference | undefined): boolean =>
  entityReference?.by === "id" && String(entityReference.value).length > MAX_SHORT_ID_LENGTH;

function computeReferencePenalty(entityReference: EntityReference, writes: boolean, isSubject: boolean): number {
  if (entityReference.by === "matching")
    return entityReference.where.reduce((sum, userValue) => sum + computeValuePenalty(userValue), 0);
  const filterPenalty =
    "where" in entityReference && entityReference.where ? computeValuePenalty(entityReference.where) + 0.2 : 0;
  if (entityReference.by === "id")
    return filterPenalty + (isLongId(entityReference) ? LONG_ID_PENALTY : SHORT_ID_PENALTY);
  if (entityReference.by === "name")
    return filterPenalty + (entityReference.descriptor.semanticType === "secret" ? UNNATURAL_PENALTY : 0);
  // Users read the most expensive item, but do not select an item to write by such a ranking.
  if (entityReference.by === "extreme" && !isTemporal(entityReference.descriptor))
    return writes || !isSubject ? UNNATURAL_PENALTY : 0.6;
  // Users refer to an item by its display name if it has one, unless it is the newest.
  if (entityReference.by === "extreme")
    return entityReference.resource.displayField && !entityReference.isMaximum
      ? UNNATURAL_PENALTY
      : isSubject
        ? 0.1
        : 0.4;
  if (entityReference.by === "listed") return writes ? 0.4 : 0;
  if (entityReference.by !== "relation") return 0;
  // "Invite the owner of X" is natural, but not "archive the channel of X".
  return writes ? (entityReference.resource.person ? 0.6 : UNNATURAL_PENALTY) : 0.3;
}

/** A sequence number ("chapter 3") has no penalty, however many a request contains. */
const isSequenceReference = (entityReference: EntityReference): boolean =>
  entityReference.by === "id" && isSequenceNumber(entityReference.descriptor);

function computeReferenceChainPenalty(references: EntityReference[], writes: boolean, isValue = false): number {
  const chain = flattenReferences(references).filter(
    (entityReference) => entityReference.by !== "self" && !isSequenceReference(entityReference),
  );
  const lengthPenalty = Math.max(0, chain.length - 2) * EXTRA_REFERENCE_PENALTY;
  // A user who gives an item's long ID does not also give its parents by name.
  const isMixed = isLongId(chain[0]) && chain.some(({ by }) => by === "name");
  return chain.reduce(
    (sum, entityReference, index) => sum + computeReferencePenalty(entityReference, writes, index === 0 && !isValue),
    lengthPenalty + (isMixed ? LONG_ID_PENALTY : 0),
  );
}

function computeFieldPenalty(descriptor: FieldDescriptor): number {
  const { isDisplayField, semanticType, schema } = descriptor;
  if (isDisplayField) return 0;
  if (getInputSalience(descriptor) > 0 && semanticType !== "object") return hasTrait(descriptor, "technical") ? 0.3 : 0;
  return SEMANTIC_TYPE_PENALTIES[semanticType] ?? (schema.enum?.length === 1 ? 0 : 0.6);
}

function computeValuePenalty({ descriptor, value, parts, role }: UserValue, depth = 0): number {
  // An object value is awkward in a sentence, and a nested object more so.
  if (parts) {
    const members = parts.flat();
    const nestingPenalty = depth > 0 && members.length > 1 ? 0.9 : members.length > 2 || depth > 0 ? 0.3 : 0.1;
    return members.reduce((sum, part) => sum + computeValuePenalty(part, depth + 1), nestingPenalty);
  }
  if (typeof value === "string" && /^[{[]/.test(value)) return UNNATURAL_PENALTY;
  if (role === "sort" || role === "size" || role === "page" || role === "offset" || role === "search") return 0;
  // Users do not give a status as a numeric code such as "2".
  const isCode =
    descriptor.semanticType === "choice" && /^\d$/.test(String(value)) && !/\d/.test(descriptor.description ?? "");
  return isCode ? UNNATURAL_PENALTY : computeFieldPenalty(descriptor);
}

const isServerManaged = memoizeWeak(({ fields }: ApiModel) =>
  memoizeWeak(({ subject }: FieldDescriptor) => !!subject && fields.get(subject).isServerManaged),
);

const countValues = (userValues: UserValue[]): number =>
  userValues.reduce((count, { parts }) => count + (parts ? countValues(parts.flat()) : 1), 0);

const acceptsBodyObject = memoizeWeak(({ operation, roles }: OperationVariant) =>
  operation.arguments.some(
    ({ name, location, schema }) =>
      location === "body" && !!(schema.items ?? schema).properties?.size && roles.get(name)?.type !== "noise",
  ),
);

const hasBodyArgument = ({ operation, roles }: OperationVariant): boolean =>
  operation.arguments.some(
    ({ name, location, required, schema }) =>
      location === "body" && !required && schema.type !== "boolean" && roles.get(name)?.type !== "noise",
  );

/** Whether a request omits the content that its operation needs: "Update the email", with no new value. */
function isUnderspecified(model: ApiModel, { variant, userValues, target, parents }: Request): boolean {
  const { effect, writes, assignments } = variant;
  if (assignments.length || effect === "delete") return false;
  const needsValue = model.operationUsage.get(variant).traits.includes("needsValue");
  // References that only identify the item do not specify a change.
  if (userValues.length)
    return (
      effect === "none" &&
      needsValue &&
      userValues.every(({ reference, role }) => reference && role === "option") &&
      acceptsBodyObject(variant)
    );
  if (effect === "update" || effect === "replace" || needsValue) return true;
  // A write that names nothing and sends nothing leaves its whole body to the server.
  if (writes && !target && !parents.length && !variant.self && hasBodyArgument(variant)) return true;
  return (effect === "none" || (writes && !target)) && acceptsBodyObject(variant);
}

/** Scores how unnatural `request` is: 0 if it uses only names and common values. */
export function computeNaturalnessPenalty(model: ApiModel, request: Request): number {
  const { variant, target, parents, userValues } = request;
  const { writes, effect } = variant;
  let penalty =
    computeReferenceChainPenalty(target ? [target, ...parents] : parents, writes) +
    (isUnderspecified(model, request) ? MAX_PENALTY : 0);
  // An obscure value may accompany an update, but an update of obscure values only is unnatural.
  const hasFieldPenalty = ({ descriptor, value }: UserValue) =>
    value !== undefined && computeFieldPenalty(descriptor) > 0;
  if ((effect === "update" || effect === "replace") && userValues.length && userValues.every(hasFieldPenalty))
    penalty += 0.7;
  // "The messages in the channel of the message X" is a circular reference.
  if (parents.some((parent) => parent.by === "relation" && parent.owner.resource.name === variant.resource))
    penalty += UNNATURAL_PENALTY;
  if (target?.by === "several" && isLongId(target.members[0])) penalty += (target.members.length - 2) * LONG_ID_PENALTY;
  if (request.question?.type === "compare" && isLongId(target)) penalty += UNNATURAL_PENALTY;
  for (const userValue of userValues) {
    penalty += userValue.reference
      ? computeReferenceChainPenalty([userValue.reference], writes, true)
      : computeValuePenalty(userValue);

    if (userValue.role === "set" && effect !== "create" && isServerManaged(model)(userValue.descriptor))
      penalty += UNNATURAL_PENALTY;
  }
  return penalty + Math.max(0, countValues(userValues) - MAX_VALUES) * 0.3;
}

/** The summed penalties of the requests in `turn`. */
function computeTurnPenalty(model: ApiModel, { outcomes }: Turn): number {
  const requests = new Set(outcomes.map(({ request }) => request));
  let penalty = 0;
  for (const request of requests) penalty += computeNaturalnessPenalty(model, request);
  return penalty;
}

/** The highest naturalness penalty among `turns`. */
export const computeMaxTurnPenalty = (model: ApiModel, turns: readonly Turn[]): number =>
  turns.reduce((maximum, turn) => Math.max(maximum, computeTurnPenalty(model, turn)), 0);
