import { getOwnProperty, isSameJson, isSamePath, type Json } from "../../core/json.js";
import { memoize, memoizeWeak } from "../../core/memoize.js";
import { deriveUpdatedValue } from "../../generators/updated-value.js";
import type { GenerationContext } from "../../generators/values.js";
import type { RecordRef } from "../../simulator/world.js";
import type { ApiIndex } from "../api-index/api-index.js";
import type { CallSignature, Parameter } from "../api-index/call-signature.js";
import { hasTrait } from "../api-index/field-descriptors.js";
import { getPhase, isInactiveState } from "../api-index/states.js";
import { coerceToParameter, FROM_SCHEMA, FROM_USER } from "../argument-bindings.js";
import type { UserValue } from "../task.js";
import { rejectPlan, type TaskBuilder } from "../task-builder.js";
import { chooseItem, findRelatedItem, getParameterRelation, getScopeItems } from "./choose-item.js";
import { createsCycle } from "./cycles.js";
import { bindFilter, bindPaging, bindSort } from "./filters.js";
import { isSameName } from "./lookup.js";
import type { PreparedRequest } from "./prepare-request.js";
import { bindRecordValue, findArgumentSource } from "./record-values.js";
import { bindReference } from "./references.js";
import { isCurrentUser } from "./resolve-item.js";
import {
  buildUserValue,
  countLeaves,
  createGenerationContext,
  generateParameterValue,
  isQuotedBoolean,
  isSalientValue,
} from "./user-values.js";

const MAX_OPTIONAL_LEAVES = 3;
const MAX_VALUE_ATTEMPTS = 6;
/** The suffix that a name generator appends once its pool is exhausted. */
const NUMERIC_SUFFIX = /\D[ -][2-9]$/;
const RENAME_CANDIDATE_COUNT = 6;

export const isUpdate = ({ variant }: CallSignature): boolean =>
  variant.effect === "update" || variant.effect === "replace";

/**
 * Binds `parameter` and adds its value to the request's `userValues`. With `isRequired`, any valid value is accepted.
 */
export function bindParameter(
  builder: TaskBuilder,
  prepared: PreparedRequest,
  parameter: Parameter,
  isRequired: boolean,
): boolean {
  const { signature, bindings, request } = prepared;
  const { type } = parameter.role;
  if (type === "field" && isUpdate(signature) && hasTrait(parameter.descriptor, "immutable")) return false;
  let userValues: UserValue[] | UserValue | undefined;
  const isFromRecords = findArgumentSource(builder, parameter) !== undefined;
  if (parameter.refers) userValues = bindItemReference(builder, prepared, parameter);
  else if (isFromRecords) userValues = bindRecordValue(builder, prepared, parameter, getUserValueRole(parameter));
  else if (type === "sort") userValues = bindSort(builder, signature, bindings, parameter);
  else if (type === "size" || type === "page" || type === "offset")
    userValues = bindPaging(builder, signature, bindings, parameter);
  else if (type === "filter" || type === "search") userValues = bindFilter(builder, bindings, parameter, prepared.item);
  else if (isRequired && (type !== "field" || isReadOrDelete(signature)))
    userValues = bindStoredValue(builder, prepared, parameter);
  if (
    !parameter.refers &&
    !isFromRecords &&
    !bindings.has(parameter) &&
    (isRequired || type === "field" || type === "option")
  ) {
    userValues = bindGeneratedValue(builder, prepared, parameter, isRequired);
  }
  if (Array.isArray(userValues)) request.userValues.push(...userValues);
  else if (userValues) request.userValues.push(userValues);
  return bindings.has(parameter);
}

function getUserValueRole({ role }: Parameter): UserValue["role"] {
  if (role.type === "field") return role.mode ?? "set";
  if (role.type === "filter" || role.type === "search") return role.type;
  return role.type === "records" ? "set" : "option";
}

function bindItemReference(
  builder: TaskBuilder,
  prepared: PreparedRequest,
  parameter: Parameter,
): UserValue | undefined {
  const keyOwner = findPartiallyBoundItem(prepared, parameter);
  const item = keyOwner ?? chooseReferencedItem(builder, prepared, parameter);
  if (!item) return undefined;
  // The system prompt supplies the user's scope, never an item to add or remove.
  const isMoved =
    parameter.role.type === "field" &&
    !!parameter.role.mode &&
    builder.apiIndex.getResource(item.resource).isContextScope;
  const isSubject = isMoved || builder.isReferencedInRequest(item);
  const resolveOptions = keyOwner ? { isImplied: true, isKeyPart: true } : { isSubject, isArgumentValue: true };
  const reference = bindReference(builder, prepared.bindings, parameter, item, resolveOptions);
  if (!keyOwner) prepared.selectedItems.push(item);
  const comparison = parameter.role.type === "filter" ? parameter.role.comparison : undefined;
  const replacesList = isUpdate(prepared.signature) && getUserValueRole(parameter) === "set" && parameter.refers?.many;
  return (
    reference && {
      role: getUserValueRole(parameter),
      descriptor: parameter.descriptor,
      argument: parameter.argument.name,
      reference,
      comparison,
      replacesList,
    }
  );
}

/** The item whose composite key a required parameter completes, as an owner completes a repository name. */
function findPartiallyBoundItem(
  { bindings, selectedItems }: PreparedRequest,
  { refers, required, role }: Parameter,
): RecordRef | undefined {
  if (!required || role.type === "field") return undefined;
  const isOtherPart = (other: Parameter) =>
    other.refers?.resource === refers?.resource && !isSamePath(other.refers?.field ?? [], refers?.field ?? []);
  return [...bindings.keys()].some(isOtherPart)
    ? selectedItems.find(({ resource }) => resource === refers?.resource)
    : undefined;
}

function chooseReferencedItem(
  builder: TaskBuilder,
  { item, selectedItems, options, signature }: PreparedRequest,
  parameter: Parameter,
): RecordRef | undefined {
  const { role } = parameter;
  const resource = parameter.refers?.resource as string;
  const relation = getParameterRelation(builder, parameter);
  const mayBeSelf = role.type === "filter" || hasTrait(parameter.descriptor, "selfAssignable");
  const isEligible = (other: RecordRef) =>
    other !== item &&
    !selectedItems.includes(other) &&
    (mayBeSelf || !isCurrentUser(builder, other)) &&
    !(item && createsCycle(builder, item, parameter, other));
  const relatedItems = item && relation?.from === item.resource ? builder.world.getRelatedRecords(item, relation) : [];
  if (role.type === "filter" && item && role.comparison !== "differs")
    return relatedItems.length ? findRelatedItem(builder, item, parameter) : undefined;
  if (role.type === "field" && role.mode === "remove") return builder.random.tryPickOne(relatedItems);
  if (
    options.requiredItem?.resource === resource &&
    isEligible(options.requiredItem) &&
    !relatedItems.includes(options.requiredItem)
  )
    return options.requiredItem;
  const scopeItem = getScopeItems(builder, selectedItems).find(
    (other) => other.resource === resource && other !== item,
  );
  const { isContextScope } = builder.apiIndex.getResource(resource);
  const isAddedAlready =
    role.type === "field" && role.mode === "add" && relatedItems.some((candidate) => candidate === scopeItem);
  if (
    scopeItem &&
    !isAddedAlready &&
    (isContextScope || (!isUpdate(signature) && isEligible(scopeItem) && role.type !== "option"))
  )
    return scopeItem;
  return chooseItem(builder, resource, selectedItems, (other) => isEligible(other) && !relatedItems.includes(other));
}

/** A read or a delete writes no field, so any field that it requires only identifies the item. */
const isReadOrDelete = ({ variant: { effect } }: Pick<CallSignature, "variant">): boolean =>
  effect === "read" || effect === "delete";

/** Binds `parameter` to the value stored in `item`, for an identifier such as its customer's ID. */
export function bindStoredValue(
  builder: TaskBuilder,
  { item, bindings, signature, itemParameters: storedParameters }: PreparedRequest,
  parameter: Parameter,
): UserValue | undefined {
  const { name, semanticType } = parameter.descriptor;
  if (!item || (semanticType !== "id" && semanticType !== "code" && !isReadOrDelete(signature))) return undefined;
  const storedField = builder.apiIndex.getFields(item.resource).find(({ field }) => isSamePath(field, [name]));
  const value =
    storedField && (!storedField.isDisplayField || isReadOrDelete(signature))
      ? coerceToParameter(parameter, builder.world.getFieldValue(item, storedField.field))
      : undefined;
  if (!storedField || value === undefined) return undefined;
  if (!storedField.isDisplayField && signature.variant.writes && wasFilteredByOtherValue(builder, parameter, value))
    rejectPlan("the item's owner differs from an earlier filter");
  const knownValue = builder.findKnownValue(item, storedField.field);
  bindings.set(parameter, { value, sources: knownValue?.sources ?? FROM_USER });
  storedParameters.set(parameter, "held");
  return knownValue ? undefined : buildUserValue(builder, parameter, getUserValueRole(parameter), value);
}

/** Whether the user has filtered an earlier call by this argument with something other than `value`. */
const wasFilteredByOtherValue = (
  { executedCalls }: TaskBuilder,
  { argument: { name } }: Parameter,
  value: Json,
): boolean =>
  executedCalls.some(
    ({ variant, call }) =>
      variant.roles.get(name)?.type === "filter" &&
      getOwnProperty(call.sources, name)?.[0]?.from === "user" &&
      !isSameJson(getOwnProperty(call.arguments, name), value),
  );

/**
 * The fields of `resource` that a read or a delete requires in addition to the key, and that therefore identify the
 * owner.
 */
const getOwnerFields = memoizeWeak((apiIndex: ApiIndex) =>
  memoize((resource: string): ReadonlySet<string> => {
    const readOrDeleteSignatures = apiIndex
      .getResourceVariants(resource)
      .flatMap((variant) => (isReadOrDelete({ variant }) ? apiIndex.getSignatures(variant) : []));
    const isOwner = ({ required, refers, isFromContext, descriptor }: Parameter) =>
      required && !refers && !isFromContext && (descriptor.semanticType === "id" || descriptor.semanticType === "code");
    const parameters = readOrDeleteSignatures.flatMap(({ parameters, targets }) =>
      targets.length ? parameters.filter(isOwner) : [],
    );
    const names = parameters.map(({ descriptor }) => descriptor.name);
    return new Set(names.filter((name) => apiIndex.getFields(resource).some(({ field }) => isSamePath(field, [name]))));
  }),
);

/** Rebinds each owner parameter to the owner stored in the referenced item, whichever of the two was bound first. */
export function reconcileOwnerFields(builder: TaskBuilder, prepared: PreparedRequest): void {
  const { selectedItems, bindings, request } = prepared;
  for (const item of selectedItems) {
    const names = item === prepared.item ? undefined : getOwnerFields(builder.apiIndex)(item.resource);
    for (const parameter of names?.size ? [...bindings.keys()] : []) {
      if (parameter.refers || !names?.has(parameter.descriptor.name) || prepared.itemParameters.has(parameter))
        continue;
      bindings.delete(parameter);
      const userValue = bindStoredValue(builder, { ...prepared, item, itemParameters: new Map() }, parameter);
      if (!bindings.has(parameter)) rejectPlan("the item's owner cannot be named");
      request.userValues = request.userValues.flatMap((existing) =>
        existing.descriptor === parameter.descriptor ? (userValue ?? []) : existing,
      );
    }
  }
}

function bindGeneratedValue(
  builder: TaskBuilder,
  prepared: PreparedRequest,
  parameter: Parameter,
  isRequired: boolean,
): UserValue | undefined {
  prepared.generationContext ??= createGenerationContext(builder);
  for (let attempt = 0; attempt < MAX_VALUE_ATTEMPTS; attempt++) {
    const value = roundTimestamp(
      parameter,
      generateNewValue(
        builder,
        prepared,
        parameter,
        attempt === 0 ? prepared.generationContext : { ...createGenerationContext(builder), ordinal: attempt },
      ),
    );
    const isFinalAttempt = isRequired && attempt === MAX_VALUE_ATTEMPTS - 1;
    if (!isFinalAttempt && (value === null || !isMeaningfulValue(builder, prepared, parameter, value, isRequired)))
      continue;
    if (attempt < MAX_VALUE_ATTEMPTS / 2 && NUMERIC_SUFFIX.test(String(value))) continue;
    if (
      !isRequired &&
      typeof value === "string" &&
      prepared.request.userValues.some((existing) => existing.value === value)
    )
      continue;
    if (!isRequired && isQuotedBoolean(value)) continue;
    const userValue = buildUserValue(builder, parameter, getUserValueRole(parameter), value);
    if (
      !isRequired &&
      (!userValue || countLeaves(value) > MAX_OPTIONAL_LEAVES || (userValue.parts && !isSalientValue(userValue)))
    )
      continue;
    if (userValue && parameter.role.type === "filter") userValue.comparison = parameter.role.comparison;
    prepared.bindings.set(parameter, {
      value,
      sources: userValue ? (userValue.parts ? [...FROM_USER, ...FROM_SCHEMA] : FROM_USER) : FROM_SCHEMA,
    });
    return userValue;
  }
  return undefined;
}

function generateNewValue(
  builder: TaskBuilder,
  { item, signature }: PreparedRequest,
  parameter: Parameter,
  generationContext: GenerationContext,
): Json {
  const { field, role } = parameter;
  if (role.type !== "field" || !field || !signature.resource)
    return generateParameterValue(builder, parameter, generationContext);
  // An argument may be declared more loosely than the field that it sets.
  const fieldChoices = parameter.schema.enum
    ? undefined
    : builder.apiIndex.getFieldDescriptor(signature.resource.name, field).schema.enum;
  const choices =
    fieldChoices && builder.apiIndex.model.fields.get(parameter.subject).evidence !== "profile"
      ? fieldChoices
      : undefined;
  const value =
    (choices && coerceToParameter(parameter, builder.random.pickOne(choices))) ??
    generateParameterValue(builder, parameter, generationContext);
  const currentValue = item && builder.world.getFieldValue(item, field);
  if (parameter.descriptor.isDisplayField && !signature.resource.person && typeof currentValue === "string")
    return generateSimilarName(builder, parameter, currentValue);
  return (
    (currentValue != null && signature.resource.person
      ? coerceToParameter(parameter, deriveUpdatedValue(parameter.descriptor.semanticType, currentValue, value))
      : undefined) ?? value
  );
}

/** Rounds a timestamp `value` down to the hour, or to the day for the bound of a period. */
function roundTimestamp(parameter: Parameter, value: Json): Json {
  const { role, descriptor } = parameter;
  if (descriptor.semanticType === "datetime" && typeof value === "string")
    return value.replace(/(T\d\d):\d\d:(?!00)\d\d(?=Z$)/, "$1:00:00");
  if (
    typeof value !== "number" ||
    (descriptor.semanticType !== "unixSeconds" && descriptor.semanticType !== "unixMillis")
  )
    return value;
  const minute = descriptor.semanticType === "unixSeconds" ? 60 : 60_000;
  const step = minute * (role.type === "field" || parameter.variant.writes ? 60 : 1440);
  return value % minute ? (coerceToParameter(parameter, value - (value % step)) ?? value) : value;
}

/** A new name usually resembles `currentName`, so the most similar of several candidates is returned. */
function generateSimilarName(builder: TaskBuilder, parameter: Parameter, currentName: string): Json {
  const bigrams = [...currentName]
    .map((_, index) => currentName.slice(index, index + 2))
    .filter(({ length }) => length === 2);
  const computeSimilarity = (name: Json) => {
    if (typeof name !== "string" || name.startsWith(currentName)) return -1;
    return bigrams.filter((bigram) => name.includes(bigram)).length / name.length;
  };
  const candidates = Array.from({ length: RENAME_CANDIDATE_COUNT }, () => {
    const name = generateParameterValue(builder, parameter, createGenerationContext(builder));
    return { name, similarity: computeSimilarity(name) };
  });
  return candidates.reduce((best, candidate) => (candidate.similarity > best.similarity ? candidate : best)).name;
}

/** False if `value` is the current value, the default, or a name that already exists. */
function isMeaningfulValue(
  builder: TaskBuilder,
  { item, signature }: PreparedRequest,
  parameter: Parameter,
  value: Json,
  isRequired: boolean,
): boolean {
  const { field, role } = parameter;
  if (role.type === "field" && field && signature.resource) {
    if (role.mode === "remove") return true;
    if (
      parameter.isUnique &&
      builder
        .getItems(signature.resource.name)
        .some((other) => isSameName(builder.world.getFieldValue(other, field), value))
    ) {
      return false;
    }
    const hasSameValue = (other: RecordRef) =>
      other.resource === signature.resource?.name && builder.world.getFieldValue(other, field) === value;
    if (
      parameter.descriptor.isDisplayField &&
      builder.executedCalls.some(({ result }) => result.items.some(hasSameValue))
    )
      return false;
    // An item is not created in an inactive state, such as archived or finished.
    const { model } = builder.apiIndex;
    if (
      !item &&
      isInactiveState(model, parameter.descriptor, value) &&
      getPhase(model, parameter.descriptor, value) !== "draft"
    )
      return false;
    if (!item && !isRequired && builder.apiIndex.isImpliedStatus(signature.variant, value)) return false;
    if (item) return !isSameJson(builder.world.getFieldValue(item, field), value);
  }
  return (
    isRequired ||
    (!isSameJson(parameter.schema.default, value) && (value !== false || parameter.schema.default === true))
  );
}
