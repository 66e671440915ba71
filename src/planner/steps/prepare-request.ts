import type { ArgumentRole, Relation } from "../../api-model/api-model.js";
import { isSameJson, isSamePath, isScalar } from "../../core/json.js";
import type { GenerationContext } from "../../generators/values.js";
import type { RecordRef } from "../../simulator/world.js";
import { isAutoFilled } from "../api-index/api-index.js";
import type { CallSignature, Parameter } from "../api-index/call-signature.js";
import { isSequenceNumber } from "../api-index/field-descriptors.js";
import { isFinalStatus } from "../api-index/states.js";
import type { ArgumentBindings } from "../argument-bindings.js";
import { addPromptInjection } from "../prompt-injection.js";
import type { EntityReference, Request } from "../task.js";
import { rejectPlan, type TaskBuilder } from "../task-builder.js";
import { bindParameter, bindStoredValue, isUpdate, reconcileOwnerFields } from "./bind-parameter.js";
import { chooseItem, findRelatedItem, getParameterRelation } from "./choose-item.js";
import { createsCycle } from "./cycles.js";
import { pickOtherValue } from "./filters.js";
import { bindAutoFilledParameters } from "./lookup.js";
import { bindOptionalParameters, isResendable } from "./optional-parameters.js";
import { bindKey, bindParents } from "./references.js";
import { conformToReplaceSchema } from "./resend.js";
import { isCurrentUser } from "./resolve-item.js";
import { applyUpdateConventions } from "./update-conventions.js";
import { createGenerationContext } from "./user-values.js";

/** A request whose lookups have been executed, ready for its main call. */
export interface PreparedRequest {
  signature: CallSignature;
  request: Request;
  bindings: ArgumentBindings;
  /** The item that is read or written. For a list, an item that the result must contain. */
  item?: RecordRef;
  /** Every item that the request names. */
  selectedItems: RecordRef[];
  /**
   * Parameters whose values come from `item`, and so are invalid for another: "held" identifies it, "resent" preserves
   * a value.
   */
  itemParameters: Map<Parameter, "held" | "resent">;
  options: PrepareOptions;
  /** Shared by the generated values of the request, so that they describe one record. */
  generationContext?: GenerationContext;
}

export interface PrepareOptions {
  /** An item that the request must involve: as its target, its parent or a value. */
  requiredItem?: RecordRef;
  /** Items that must not be the subject of the request. */
  excludedItems?: readonly RecordRef[];
  /** Another item has the same name as the target. */
  isAmbiguous?: boolean;
  /** The reference to a target that is already resolved. */
  targetReference?: EntityReference;
  /** The same change will be made to several items, so it cannot set a name. */
  isMultiTarget?: boolean;
  /** The request covers the full list: no size, page or sort order. */
  isFullList?: boolean;
  /** Bind only the optional values without which the call is meaningless. */
  isMinimal?: boolean;
  /** One optional value should reference an item, so that a lookup is needed. */
  prefersReference?: boolean;
  /** The one field to change. */
  updatedParameter?: Parameter;
  /** A list may come back empty. */
  allowsEmptyList?: boolean;
}

export function prepareRequest(
  builder: TaskBuilder,
  signature: CallSignature,
  options: PrepareOptions = {},
): PreparedRequest {
  const request: Request = { variant: signature.variant, parents: [], userValues: [] };
  const prepared: PreparedRequest = {
    signature,
    request,
    bindings: new Map(),
    selectedItems: [],
    itemParameters: new Map(),
    options,
    generationContext: undefined,
  };
  const requiredParameters = chooseRequiredParameters(builder, signature, options.requiredItem);
  if (!options.targetReference)
    builder.startRequest(
      requiredParameters.map(({ refers }) => refers?.resource).filter((resource) => resource !== undefined),
      options.requiredItem,
    );
  // With only one or two items in a sequence, a model would learn to always send 1.
  for (const { refers } of requiredParameters)
    if (refers && isSequenceNumber(builder.apiIndex.getFieldDescriptor(refers.resource, refers.field)))
      builder.growCollection(refers.resource, builder.random.nextInt(5, 12));
  prepared.item = chooseSubject(builder, prepared, requiredParameters);
  if (prepared.item) {
    conformToReplaceSchema(builder, signature, prepared.item);
    addPromptInjection(builder, signature, prepared.item);
  }
  if (signature.targets.length && prepared.item) request.target = bindTargets(builder, prepared, prepared.item);
  bindScopes(builder, prepared, requiredParameters);
  if (request.target?.by === "self" && request.parents.length) rejectPlan("a self-reference cannot have parents");
  if (!prepared.item && signature.variant.effect !== "list") prepared.item = findImplicitTarget(builder, prepared);

  for (const parameter of requiredParameters) {
    if (
      prepared.bindings.has(parameter) ||
      parameter.isSplit ||
      isAutoFilled(parameter) ||
      isResendable(builder, prepared, parameter)
    )
      continue;
    if (
      prepared.item &&
      parameter.field &&
      isUpdate(signature) &&
      builder.hasWrittenField(prepared.item, parameter.field) &&
      parameter !== options.updatedParameter
    )
      rejectPlan("an earlier call wrote the required field");
    if (!bindParameter(builder, prepared, parameter, true)) rejectPlan(`no value for ${parameter.argument.name}`);
  }
  if (!options.updatedParameter) bindOptionalParameters(builder, prepared);
  else if (!prepared.bindings.has(options.updatedParameter))
    bindParameter(builder, prepared, options.updatedParameter, false);
  if (hasUnknownParent(builder, prepared)) rejectPlan("no call shows the parent of the new item");
  reconcileOwnerFields(builder, prepared);
  applyUpdateConventions(builder, prepared);
  bindAutoFilledParameters(builder, signature, prepared.bindings);
  return prepared;
}

/** Whether the call names the parent of an item that was created without one, and whose records do not show it. */
function hasUnknownParent(
  { executedCalls, apiIndex }: TaskBuilder,
  { selectedItems, bindings }: PreparedRequest,
): boolean {
  const namesResource = (roles: Iterable<ArgumentRole>, resource: string) =>
    [...roles].some((role) => "refers" in role && role.refers?.resource === resource);
  return executedCalls.some(
    ({ variant, result }) =>
      variant.effect === "create" &&
      result.items.some((item) => selectedItems.includes(item)) &&
      apiIndex.getParentRelations(variant.resource ?? "").some(
        ({ field, to }) =>
          field[0]?.startsWith("$") &&
          !namesResource(variant.roles.values(), to) &&
          namesResource(
            bindings.keys().map(({ role }) => role),
            to,
          ),
      ),
  );
}

/** Copies the request in `template`, with `item` as its target. */
export function retargetRequest(
  builder: TaskBuilder,
  template: PreparedRequest,
  item: RecordRef,
  targetReference?: EntityReference,
): PreparedRequest {
  const request: Request = { ...template.request, parents: [] };
  const options = { ...template.options, requiredItem: undefined, targetReference };
  const prepared: PreparedRequest = {
    ...template,
    request,
    bindings: new Map(template.bindings),
    item,
    selectedItems: [],
    itemParameters: new Map(),
    options,
    generationContext: undefined,
  };
  if (template.signature.targets.length > 2) rejectPlan("the key has too many parts to repeat");
  if (wouldCreateCycle(builder, template, item)) rejectPlan("the write would create a cycle");
  for (const parameter of template.itemParameters.keys()) prepared.bindings.delete(parameter);
  const scopes = [...template.bindings.keys()].filter(({ role }) => role.type === "scope");
  for (const parameter of scopes) prepared.bindings.delete(parameter);
  request.target = bindTargets(builder, prepared, item);
  bindScopes(builder, prepared, scopes);
  for (const [parameter, use] of template.itemParameters) {
    if (use === "resent" || prepared.bindings.has(parameter)) continue;
    const unstatedValue = bindStoredValue(builder, prepared, parameter);
    const isSame = isSameJson(prepared.bindings.get(parameter)?.value, template.bindings.get(parameter)?.value);
    const wasStated = request.userValues.some(({ argument }) => argument === parameter.argument.name);
    if (!prepared.bindings.has(parameter) || (wasStated ? !isSame : unstatedValue))
      rejectPlan("the new target needs a different stored value");
  }
  applyUpdateConventions(builder, prepared);
  return prepared;
}

/** Whether the request's values would create a cycle with `item` as the target. */
export function wouldCreateCycle(
  builder: TaskBuilder,
  { bindings, selectedItems, itemParameters, item: first }: PreparedRequest,
  item: RecordRef,
): boolean {
  return [...bindings.keys()].some(
    (parameter) =>
      parameter.refers?.resource === item.resource &&
      (parameter.role.type === "field" || parameter.role.type === "option") &&
      !itemParameters.has(parameter) &&
      selectedItems.some((value) => value !== first && createsCycle(builder, item, parameter, value)),
  );
}

/** Returns the targets and one parameter from each required group. */
function chooseRequiredParameters(
  builder: TaskBuilder,
  signature: CallSignature,
  requiredItem: RecordRef | undefined,
): Parameter[] {
  const requiredParameters = signature.targets.slice();
  for (const group of signature.requiredGroups) {
    if (group.some((parameter) => requiredParameters.includes(parameter))) continue;
    const matching = requiredItem && group.find((parameter) => parameter.refers?.resource === requiredItem.resource);
    const usable = group.filter((parameter) => parameter.role.type !== "noise");
    requiredParameters.push(matching ?? builder.random.pickOne(usable.length ? usable : group));
  }
  // The item to add or remove is chosen first, since it determines the other parts of its composite key.
  const member = requiredParameters.find(({ role }) => role.type === "field" && role.mode)?.refers;
  if (!member) return requiredParameters;
  const isKeyPart = ({ role, refers }: Parameter) => role.type === "option" && refers?.resource === member.resource;
  return requiredParameters.sort((a, b) => Number(isKeyPart(a)) - Number(isKeyPart(b)));
}

function chooseSubject(
  builder: TaskBuilder,
  { signature, options }: PreparedRequest,
  requiredParameters: Parameter[],
): RecordRef | undefined {
  const { requiredItem, excludedItems = [] } = options;
  const { effect, resource, writes } = signature.variant;
  const subject =
    signature.targets[0]?.refers?.resource ?? (effect === "list" && !options.allowsEmptyList ? resource : undefined);
  if (subject === undefined) return undefined;
  if (signature.targets.length && requiredItem?.resource === subject) {
    return isApplicableTo(builder, signature, requiredItem) || makeItemApplicable(builder, signature, requiredItem)
      ? requiredItem
      : rejectPlan("the operation is not applicable to the item's state");
  }
  const scope = requiredParameters.find(
    (parameter) => isScopeParameter(builder, parameter) && parameter.refers?.resource === requiredItem?.resource,
  );
  const isInScope = (item: RecordRef) =>
    !requiredItem || !scope || findRelatedItem(builder, item, scope, [requiredItem]) === requiredItem;
  // Under a policy, users update their own record and no other.
  const isOwnUpdate = builder.apiIndex.simulation.policy?.model.owners.size && signature.variant.effect === "update";
  const isAllowed = (item: RecordRef) =>
    !excludedItems.includes(item) &&
    isInScope(item) &&
    (signature.targets.length === 0 ||
      (!(writes && !isOwnUpdate && isCurrentUser(builder, item)) &&
        !builder.contextValues.some((entry) => entry.item === item)));
  const scopeItems = requiredItem ? [requiredItem] : [];
  const suitable = chooseItem(
    builder,
    subject,
    scopeItems,
    (item) => isAllowed(item) && isApplicableTo(builder, signature, item),
  );
  if (suitable || signature.targets.length === 0) return suitable;
  const fallback =
    chooseItem(builder, subject, scopeItems, isAllowed) ?? rejectPlan(`there is no ${subject} to act on`);
  return makeItemApplicable(builder, signature, fallback) ? fallback : rejectPlan("no item is in an applicable state");
}

/** Whether the operation would change `item`: users do not ask to archive an archived item. */
export function isApplicableTo(builder: TaskBuilder, { variant, parameters }: CallSignature, item: RecordRef): boolean {
  const { status } = builder.apiIndex.getResource(item.resource);
  const needsUnfinishedItem = variant.writes && variant.verb.traits.includes("unfinishedObject");
  if (
    status &&
    needsUnfinishedItem &&
    isFinalStatus(builder.apiIndex, item.resource, builder.world.getFieldValue(item, status))
  )
    return false;
  if (
    variant.assignments.length &&
    variant.assignments.every(({ field, value }) => isSameJson(builder.world.getFieldValue(item, field), value))
  ) {
    return false;
  }
  return parameters.every((parameter) => {
    if (parameter.role.type !== "field" || !parameter.role.mode) return true;
    if (parameter.role.mode === "add") return !findSaturatedRelation(builder, parameter, item);
    const relation = getParameterRelation(builder, parameter);
    return !relation || relation.from !== item.resource || builder.world.getRelatedRecords(item, relation).length > 0;
  });
}

/** The relation that `parameter` adds to, if `item` is already related to every candidate item. */
function findSaturatedRelation(builder: TaskBuilder, parameter: Parameter, item: RecordRef): Relation | undefined {
  const relation =
    parameter.role.type === "field" && parameter.role.mode === "add"
      ? getParameterRelation(builder, parameter)
      : undefined;
  if (!relation?.many || relation.from !== item.resource) return undefined;
  return builder.world.getRelatedRecords(item, relation).length >= builder.getItems(relation.to).length
    ? relation
    : undefined;
}

function makeItemApplicable(builder: TaskBuilder, signature: CallSignature, item: RecordRef): boolean {
  const saturated = signature.parameters
    .map((parameter) => findSaturatedRelation(builder, parameter, item))
    .find(Boolean);
  if (saturated) {
    const relatedIndices = builder.world.getRelatedRecords(item, saturated).map(({ ordinal }) => ordinal);
    return (
      builder.overrideFields(item, [], [[saturated.field, relatedIndices.slice(1)]]) &&
      isApplicableTo(builder, signature, item)
    );
  }
  const [set] = signature.variant.assignments;
  if (!set) return false;
  const getGenerator = () => builder.apiIndex.simulation.getFieldGenerator(item.resource, set.field);
  const initialValue =
    pickOtherValue(builder, builder.apiIndex.getFieldDescriptor(item.resource, set.field), set.value) ??
    getGenerator().generateValue(createGenerationContext(builder));
  return (
    isScalar(initialValue) &&
    builder.overrideFields(item, [[set.field, initialValue]]) &&
    isApplicableTo(builder, signature, item)
  );
}

function bindTargets(
  builder: TaskBuilder,
  { signature, bindings, options, selectedItems, request }: PreparedRequest,
  item: RecordRef,
): EntityReference | undefined {
  const { targetReference, isAmbiguous } = options;
  const reference = bindKey(
    builder,
    bindings,
    signature.targets,
    item,
    targetReference ? { isImplied: true } : { isSubject: true, isAmbiguous },
    request.userValues,
  );
  if (reference && targetReference) rejectPlan("a listed item cannot be named in the call");
  selectedItems.push(item);
  return targetReference ?? reference;
}

/** Whether `parameter` identifies a parent scope instead of supplying a value. */
function isScopeParameter(builder: TaskBuilder, parameter: Parameter): boolean {
  if (parameter.role.type === "scope") return true;
  const { effect } = parameter.variant;
  return (
    !!parameter.refers &&
    (effect === "create" || effect === "list") &&
    getParameterRelation(builder, parameter)?.parent === true
  );
}

function bindScopes(builder: TaskBuilder, prepared: PreparedRequest, requiredParameters: Parameter[]): void {
  const { bindings, selectedItems, request } = prepared;
  const { requiredItem, excludedItems = [] } = prepared.options;
  const getParent = (parameter: Parameter): RecordRef => {
    const resource = parameter.refers?.resource as string;
    if (requiredItem?.resource === resource && !selectedItems.includes(requiredItem)) return requiredItem;
    const child = prepared.item ?? selectedItems[0];
    return (
      (child && findRelatedItem(builder, child, parameter, selectedItems)) ??
      chooseItem(
        builder,
        resource,
        selectedItems,
        (item) => !excludedItems.includes(item) && !selectedItems.includes(item),
      ) ??
      rejectPlan(`there is no ${resource}`)
    );
  };
  // An update that requires the item's parent, and cannot read it, keeps the current parent.
  const isUnchangedParent = (parameter: Parameter) =>
    isUpdate(prepared.signature) &&
    parameter !== prepared.options.updatedParameter &&
    parameter.role.type === "field" &&
    getParameterRelation(builder, parameter)?.parent === true &&
    prepared.signature.parameters.filter(({ role }) => role.type === "field").length > 1 &&
    !isResendable(builder, prepared, parameter);
  const scopeParameters = requiredParameters.filter(
    (parameter) => isScopeParameter(builder, parameter) || isUnchangedParent(parameter),
  );
  request.parents.push(...bindParents(builder, bindings, scopeParameters, selectedItems, getParent, { requiredItem }));
}

/** The target of an operation with no target parameter: the current user's record, or a parent's singleton. */
function findImplicitTarget(
  builder: TaskBuilder,
  { signature, selectedItems }: PreparedRequest,
): RecordRef | undefined {
  const { resource, variant } = signature;
  if (!resource || variant.effect === "create" || variant.fidelity !== "stateful") return undefined;
  if (variant.self) return builder.getItems(resource.name)[0];
  if (!resource.singleton) return undefined;
  const relations = builder.apiIndex.getParentRelations(resource.name);
  return builder
    .getItems(resource.name)
    .find((item) =>
      relations.every((relation) =>
        builder.world.getRelatedRecords(item, relation).some((parent) => selectedItems.includes(parent)),
      ),
    );
}

export const isKeyParameter = ({ resource }: CallSignature, { field }: Parameter): boolean =>
  !!resource && !!field && isSamePath(field, resource.key);
