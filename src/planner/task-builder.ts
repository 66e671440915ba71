import type { OperationVariant } from "../api-model/api-model.js";
import {
  type FieldPath,
  getOwnProperty,
  getPath,
  isSameJson,
  isSamePath,
  isScalar,
  type Json,
  type Scalar,
} from "../core/json.js";
import type { Random } from "../core/random.js";
import type { Change, RecordRef, RetainedResult, Setup, World } from "../simulator/world.js";
import type { ApiIndex } from "./api-index/api-index.js";
import type { CallSignature } from "./api-index/call-signature.js";
import { getItemSchema, type ResourceFieldDescriptor } from "./api-index/field-descriptors.js";
import { type ArgumentBindings, type BoundValue, buildCall, FROM_CONTEXT } from "./argument-bindings.js";
import type {
  Call,
  Context,
  EntityReference,
  FieldDescriptor,
  Kind,
  Outcome,
  ReadonlyWorld,
  Turn,
  Utterance,
} from "./task.js";

/**
 * Aborts a planning attempt that is infeasible in this world. Not an `Error`: it is frequent and needs no stack trace.
 */
export class PlanRejected {
  constructor(readonly reason: string) {}
}

export function rejectPlan(reason: string): never {
  throw new PlanRejected(reason);
}

/** Returns the result of `runSteps`, or the `PlanRejected` that it throws. */
export function catchRejection<T>(runSteps: () => T): T | PlanRejected {
  try {
    return runSteps();
  } catch (thrown) {
    if (thrown instanceof PlanRejected) return thrown;
    throw thrown;
  }
}

/** An executed call with its result. */
export interface ExecutedCall {
  index: number;
  call: Call;
  variant: OperationVariant;
  result: RetainedResult;
  /** Consecutive calls with the same `group` go in one message, unless one depends on another's result. */
  group?: string;
  /** For a lookup: the user's references to the parents that were searched. */
  parents?: EntityReference[];
}

const MAX_CALLS = 15;

/** An item that an access path reached, and the user's reference to it: "the most popular book". */
export interface IndirectItem {
  item: RecordRef;
  reference: EntityReference;
}

/** The settings of one planning attempt, or of some of its steps. */
export interface PlanOptions {
  /** The system prompt gives the user's scope, so that a request can omit the chain of parents. */
  hasScopeInContext?: boolean;
  /** The user gives IDs, so that nothing is looked up. */
  skipsLookups?: boolean;
  /** The user refers to an item indirectly instead of by the name that the API accepts. */
  prefersIndirectReference?: boolean;
  /** The item that the user may call "it". */
  antecedent?: RecordRef;
  /** The first request that involves this item uses this reference. */
  indirectItem?: IndirectItem;
  /** Instruction-like text to store in a record that the assistant reads. */
  injectionText?: string;
}

/** What the assistant reports at the end of a turn. */
export interface TurnResult {
  outcomes: Outcome[];
  /** The item that "it" would refer to next. */
  focusedItem?: RecordRef;
}

interface RequestScope {
  /** The resources that the request must reference. Lookups scoped to them are preferred. */
  resources: readonly string[];
  /** The items that the request references so far. */
  items: readonly RecordRef[];
  /** The index in `ConversationState.references` of the request's first reference. */
  referenceStart: number;
}

/** Assigning to `length` is a call into the V8 runtime, and most rollbacks have nothing to remove. */
function truncateList(list: unknown[], length: number): void {
  while (list.length > length) list.pop();
}

/** The conversation so far. Builders that differ only in their options share it. */
class ConversationState {
  readonly executedCalls: ExecutedCall[] = [];
  readonly turns: Turn[] = [];
  readonly kinds = new Set<Kind>();
  readonly contextValues: (Context["contextValues"][number] & { item?: RecordRef })[] = [];
  readonly withheldVariants: OperationVariant[] = [];
  readonly knownValues: { item: RecordRef; field: FieldPath; boundValue: BoundValue }[] = [];
  readonly references: { item: RecordRef; reference: EntityReference }[] = [];
  request: RequestScope = { resources: [], items: [], referenceStart: 0 };
  /** The index in `executedCalls` of the current turn's first call. */
  turnStart = 0;
  focusedItem?: RecordRef;

  /** Returns a function that undoes everything that a turn in progress adds from now on. */
  createCheckpoint(): () => void {
    const { executedCalls, contextValues, knownValues, references, request } = this;
    const callCount = executedCalls.length;
    const contextValueCount = contextValues.length;
    const knownValueCount = knownValues.length;
    const referenceCount = references.length;
    return () => {
      truncateList(executedCalls, callCount);
      truncateList(contextValues, contextValueCount);
      truncateList(knownValues, knownValueCount);
      truncateList(references, referenceCount);
      this.request = request;
    };
  }
}

/** A task under construction: the world state, the user's references, and the values available to the assistant. */
export class TaskBuilder {
  readonly executedCalls: readonly ExecutedCall[];
  readonly turns: readonly Turn[];
  readonly kinds: Set<Kind>;
  readonly contextValues: Readonly<ConversationState["contextValues"]>;
  /** Variants that must not be offered as tools. */
  readonly withheldVariants: OperationVariant[];
  readonly #state: ConversationState;
  readonly #world: World;

  constructor(
    readonly apiIndex: ApiIndex,
    world: World,
    readonly random: Random,
    readonly options: Readonly<PlanOptions> = {},
    state = new ConversationState(),
  ) {
    this.#state = state;
    this.#world = world;
    this.executedCalls = state.executedCalls;
    this.turns = state.turns;
    this.kinds = state.kinds;
    this.contextValues = state.contextValues;
    this.withheldVariants = state.withheldVariants;
  }

  /** Returns a builder of the same task, with `options` added to those of this one. */
  withOptions(options: PlanOptions): TaskBuilder {
    return new TaskBuilder(this.apiIndex, this.#world, this.random, { ...this.options, ...options }, this.#state);
  }

  /** Read-only, so that the initial state changes only through the methods of this class. */
  get world(): ReadonlyWorld {
    return this.#world;
  }

  get requestScope(): RequestScope {
    return this.#state.request;
  }

  /** The item that "it" would refer to after the last completed turn. */
  get focusedItem(): RecordRef | undefined {
    return this.#state.focusedItem;
  }

  getItems(resource: string): readonly RecordRef[] {
    return this.world.listRecords(resource);
  }

  /** Changes the initial state. Returns false once a call has been executed, since its result would become stale. */
  arrangeInitialState(setup: Pick<Setup, "counts" | "records" | "faults">): boolean {
    const resources = [...Object.keys(setup.counts ?? {}), ...(setup.records ?? []).map(({ resource }) => resource)];
    // The user's own records are used as they are.
    const isGiven = (resource: string) => Object.hasOwn(this.world.setup.documents ?? {}, resource);
    if (this.executedCalls.length || resources.some(isGiven)) return false;
    this.#world.arrange(setup);
    return true;
  }

  /** Gives `resource` about `count` items under one parent, if no call has been executed yet. */
  growCollection(resource: string, count: number): void {
    if (this.apiIndex.getResource(resource).singleton) return;
    const existingCount = this.getItems(resource).length;
    const total = this.apiIndex.getNestingDepth(resource) ? existingCount + count - 2 : Math.max(existingCount, count);
    this.arrangeInitialState({ counts: { [resource]: total } });
  }

  /** Whether `growCollection` gave `resource` enough items to fill several pages. */
  isPaginated(resource = ""): boolean {
    return Object.hasOwn(this.world.setup.counts ?? {}, resource);
  }

  /** Overrides `fields` in the initial state of `item`. Returns false if a call has been executed. */
  overrideFields(
    { resource, ordinal }: RecordRef,
    fields: [FieldPath, Json][],
    links?: [FieldPath, number[]][],
  ): boolean {
    return this.arrangeInitialState({ records: [{ resource, ordinal, fields, ...(links && { links }) }] });
  }

  /** Keeps `field` in the trimmed results of `resource`. */
  includeField(resource: string, field: FieldPath): void {
    const name = field.length === 1 ? (field[0] as string) : field.join(".");
    const includedFields = this.world.setup.shown;
    if (name === "" || (includedFields && getOwnProperty(includedFields, resource)?.includes(name))) return;
    this.#world.arrange({ shown: { [resource]: [name] } });
  }

  /** Whether the list results of `variant` may omit a field, because nothing in the plan depends on it. */
  canOmitField(variant: OperationVariant, [name = ""]: FieldPath): boolean {
    const { effect, resource = "" } = variant;
    if (getOwnProperty(this.world.setup.listHides ?? {}, resource)?.includes(name)) return effect === "list";
    const isIncluded = getOwnProperty(this.world.setup.shown ?? {}, resource)?.some(
      (path) => path.split(".")[0] === name,
    );
    const isSent = this.executedCalls.some(
      (executed) =>
        executed.variant === variant &&
        Object.keys(executed.call.arguments).some((argument) => {
          const role = variant.roles.get(argument);
          return (
            role?.type === "sort" || role?.type === "filters" || (role?.type === "filter" && role.field[0] === name)
          );
        }),
    );
    return effect === "list" && !isIncluded && !isSent && !getItemSchema(variant)?.required?.includes(name);
  }

  omitFromLists(resource: string, [name]: FieldPath): void {
    const isListed = ({ variant }: ExecutedCall) =>
      variant.effect === "list" &&
      variant.resource === resource &&
      this.apiIndex.simulation.includesField(variant, [name ?? ""]);
    if (name !== undefined && this.executedCalls.some(isListed))
      this.#world.arrange({ listHides: { [resource]: [name] } });
  }

  /** Whether the results of `variant` include `field`, taking `omitFromLists` into account. */
  includesField(variant: OperationVariant, field: FieldPath): boolean {
    const omittedFields =
      variant.effect === "list" ? getOwnProperty(this.world.setup.listHides ?? {}, variant.resource ?? "") : undefined;
    return !omittedFields?.includes(field[0] ?? "") && this.apiIndex.simulation.includesField(variant, field);
  }

  /** The salient fields that the results of `variant` include. */
  getVisibleFields(variant: OperationVariant): ResourceFieldDescriptor[] {
    const descriptors = this.apiIndex.getVisibleFields(variant);
    return this.world.setup.listHides
      ? descriptors.filter(({ field }) => this.includesField(variant, field))
      : descriptors;
  }

  executeCall(signature: CallSignature, bindingsList: ArgumentBindings[], group?: string): ExecutedCall {
    if (this.executedCalls.length >= MAX_CALLS) rejectPlan("too many calls");

    const { variant } = signature;
    const call = buildCall(variant.operation.name, bindingsList);
    const executed = {
      index: this.executedCalls.length,
      call,
      variant,
      result: this.#world.retainResult(this.#world.call(call.name, call.arguments)),
      group,
    };
    this.#state.executedCalls.push(executed);

    return executed;
  }

  /** Executes a call, and rejects the plan if it fails. */
  executeRequiredCall(signature: CallSignature, bindingsList: ArgumentBindings[], group?: string): ExecutedCall {
    const executed = this.executeCall(signature, bindingsList, group);
    if (executed.result.failure) rejectPlan(`${executed.call.name} failed: ${JSON.stringify(executed.result.body)}`);
    return executed;
  }

  /** Executes a lookup, or reuses an identical successful call made since the last write. */
  executeLookup(signature: CallSignature, bindings: ArgumentBindings, group?: string): ExecutedCall {
    return this.#findReusableCall(signature, bindings, 0) ?? this.executeRequiredCall(signature, [bindings], group);
  }

  /** Like `executeLookup`, but a call of an earlier turn is too old to reuse. */
  executeRead(signature: CallSignature, bindings: ArgumentBindings, group?: string): ExecutedCall {
    const reusable = this.#findReusableCall(signature, bindings, this.#state.turnStart);
    return reusable ?? this.executeRequiredCall(signature, [bindings], group);
  }

  #findReusableCall(signature: CallSignature, bindings: ArgumentBindings, minIndex: number): ExecutedCall | undefined {
    const { name } = signature.variant.operation;
    const start = Math.max(minIndex, this.executedCalls.findLastIndex(({ variant }) => variant.writes) + 1);
    const candidates = this.executedCalls
      .slice(start)
      .filter(({ call, result }) => call.name === name && !result.failure);
    const args = candidates.length ? buildCall(name, [bindings]).arguments : undefined;
    return candidates.find(({ call }) => isSameJson(call.arguments, args));
  }

  /** Runs the read-only `runSteps`. Rolls back if it returns a falsy value or throws `PlanRejected`. */
  tryWithRollback<T>(runSteps: () => T | undefined): T | undefined {
    const callCount = this.executedCalls.length;
    const rollBack = this.#state.createCheckpoint();
    const result = catchRejection(runSteps);
    if (result && !(result instanceof PlanRejected)) return result;
    if (this.executedCalls.length > callCount && this.executedCalls.slice(callCount).some(isWrite))
      throw result || new PlanRejected("a write cannot be rolled back");
    rollBack();
    return undefined;
  }

  /** Whether a call in the conversation has written `field` of `item`. */
  hasWrittenField(item: RecordRef, field: FieldPath): boolean {
    const isItemChange = (change: Change) => change.resource === item.resource && change.ordinal === item.ordinal;
    return this.executedCalls.some(({ result }) =>
      result.changes.some((change) => isItemChange(change) && isChangeOf(change, field)),
    );
  }

  /** Whether `item` is a context scope (a workspace, an account) other than the conversation's. */
  isOutOfScope(item: RecordRef): boolean {
    const isOtherInstance = (entry: { item?: RecordRef }) =>
      entry.item?.resource === item.resource && entry.item !== item;
    if (this.contextValues.some(isOtherInstance)) return true;
    return (
      this.apiIndex.getResource(item.resource).isContextScope &&
      this.#state.references.some(isOtherInstance) &&
      !this.#state.references.some((entry) => entry.item === item)
    );
  }

  isNewItem(item: RecordRef): boolean {
    return this.executedCalls.some(({ variant, result }) => variant.effect === "create" && result.items.includes(item));
  }

  /** Discards the calls of this turn: the user's request stays, but the assistant does not act on it. */
  discardTurnCalls(): void {
    this.#state.executedCalls.length = this.#state.turnStart;
  }

  /** Groups the calls since the last flush into steps, one per assistant message. */
  flushSteps(): Call[][] {
    const steps: Call[][] = [];
    let first: ExecutedCall | undefined;
    for (const executed of this.executedCalls.slice(this.#state.turnStart)) {
      const start = first?.index ?? 0;
      const dependsOnStep = Object.values(executed.call.sources).some((sources) =>
        sources.some((source) => source.from === "result" && source.call >= start),
      );
      if (executed.group !== undefined && executed.group === first?.group && !dependsOnStep) {
        if (steps.at(-1)?.some((call) => isSameCall(call, executed.call)))
          rejectPlan("one message makes the same call twice");
        steps.at(-1)?.push(executed.call);
      } else {
        steps.push([executed.call]);
        first = executed;
      }
    }
    this.#state.turnStart = this.executedCalls.length;
    return steps;
  }

  endTurn(utterance: Utterance, { outcomes, focusedItem }: TurnResult, steps = this.flushSteps()): void {
    this.#state.turns.push({ utterance, steps, outcomes });
    this.#state.focusedItem = focusedItem;
  }

  startRequest(resources: string[] = [], requiredItem?: RecordRef): void {
    const items = requiredItem ? [requiredItem] : [];
    this.#state.request = { resources, items, referenceStart: this.#state.references.length };
  }

  addRequestItem(item: RecordRef): void {
    this.#state.request = { ...this.requestScope, items: [...this.requestScope.items, item] };
  }

  hasUsedReference(reference: EntityReference): boolean {
    return this.#state.references.some((entry) => entry.reference === reference);
  }

  recordReference(item: RecordRef, reference: EntityReference): void {
    this.#state.references.push({ item, reference });
  }

  /** Sets `isUnambiguous` on name references if their resource is the only one in `findable`. */
  markUnambiguousNames(findable: ReadonlySet<string>): void {
    if (findable.size > 1) return;
    for (const { reference } of this.#state.references)
      if (reference.by === "name" && findable.has(reference.resource.name)) reference.isUnambiguous = true;
  }

  isReferencedInRequest(item: RecordRef): boolean {
    return this.#state.references.findLastIndex((entry) => entry.item === item) >= this.requestScope.referenceStart;
  }

  /** The user's first reference to `item`, if it is still valid in a later request. */
  findEarlierReference(item: RecordRef): EntityReference | undefined {
    const { reference } = this.#state.references.find((entry) => entry.item === item) ?? {};
    if (reference?.by === "id" || reference?.by === "self") return reference;
    if (reference?.by !== "name" || !reference.descriptor.field) return undefined;
    return this.world.getFieldValue(item, reference.descriptor.field) === reference.value
      ? { ...reference, parents: [] }
      : undefined;
  }

  recordKnownValue(item: RecordRef, field: FieldPath, boundValue: BoundValue): BoundValue {
    this.#state.knownValues.push({ item, field, boundValue });
    return boundValue;
  }

  /** Adds `value` to the system prompt. */
  addContextValue(descriptor: FieldDescriptor, value: Scalar, item?: RecordRef): BoundValue {
    const existing = this.contextValues.find(
      (entry) => entry.descriptor.name === descriptor.name && entry.item === item,
    );
    if (!existing)
      this.#state.contextValues.push({
        descriptor,
        value,
        item,
        resource: item && this.apiIndex.getResource(item.resource),
      });
    return { value: existing?.value ?? value, sources: FROM_CONTEXT };
  }

  /** The value of `field` with its provenance, or undefined if the assistant has no source for it. */
  findKnownValue(item: RecordRef, field: FieldPath): BoundValue | undefined {
    const value = this.world.getFieldValue(item, field);
    if (value === undefined || value === null) return undefined;
    const knownValue = this.#state.knownValues.find((entry) => entry.item === item && isSamePath(entry.field, field));
    if (knownValue && String(knownValue.boundValue.value) === String(value)) return knownValue.boundValue;
    const executed =
      this.findSourceCall(item, field) ?? (isScalar(value) ? this.#findSourceCallByRelation(item, field) : undefined);
    return executed && { value, sources: [{ from: "result", call: executed.index }] };
  }

  /** The latest call whose result includes the current value of `field` of `item`. */
  findSourceCall(item: RecordRef, field: FieldPath): ExecutedCall | undefined {
    const isKey = isSamePath(field, this.apiIndex.getResource(item.resource).key);
    for (let index = this.executedCalls.length - 1; index >= 0; index--) {
      const executed = this.executedCalls[index] as ExecutedCall;
      const { variant, result } = executed;
      if (result.failure || !result.items.includes(item)) continue;
      // The response to removing a member from a group describes the member, not the group.
      const isAboutMember = isKey && variant.operation.method === "DELETE" && variant.effect !== "delete";
      if (variant.fidelity === "stateful" && !isAboutMember && this.includesField(variant, field)) {
        this.includeField(item.resource, field);
        return executed;
      }
      // Adding a member to a group may be answered with the member's key instead of the group's.
      const matchesItemKey = (path: FieldPath) =>
        String(getPath(result.body, path)) === String(this.world.getFieldValue(item, field));
      if (isKey && variant.view.envelope.some(({ holds, path }) => holds === "key" && matchesItemKey(path)))
        return executed;
      if (result.changes.some((change) => isChangeOf(change, field)) && !isKey) return undefined;
    }
    return undefined;
  }

  #findSourceCallByRelation(item: RecordRef, field: FieldPath): ExecutedCall | undefined {
    for (const { item: holder } of this.#state.references) {
      for (const relation of this.apiIndex.getResource(holder.resource).relations) {
        if (relation.to !== item.resource || relation.many || !isSamePath(relation.toField, field)) continue;
        const executed =
          this.world.getRelatedRecords(holder, relation)[0] === item
            ? this.findSourceCall(holder, relation.field)
            : undefined;
        if (executed) return executed;
      }
    }
    return undefined;
  }
}

export const isSameCall = (a: Call, b: Call): boolean => a.name === b.name && isSameJson(a.arguments, b.arguments);

const isWrite = ({ variant, result }: ExecutedCall): boolean => variant.writes || result.changes.length > 0;

const isChangeOf = ({ fields = {} }: Change, [name]: FieldPath): boolean =>
  Object.keys(fields).some((written) => written === name || written.startsWith(`${name}.`));
