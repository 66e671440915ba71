import type { OperationVariant, Relation } from "../api-model/api-model.js";
import { type FieldPath, getOwnProperty, isObject, type Json, type JsonObject, setOwnProperty } from "../core/json.js";
import { formatSuggestion } from "../core/words.js";
import { isScriptError } from "../profile/script/errors.js";
import type { HostFunctions } from "../profile/script/sandbox.js";
import { checkArguments } from "../spec/check.js";
import { ApiError } from "./api-error.js";
import { computeChanges } from "./changes.js";
import { toDocument } from "./documents.js";
import { executeRequest } from "./effects.js";
import { buildErrorResponse } from "./error-response.js";
import { InitialState } from "./initial-state.js";
import { createSinglePage, type Page } from "./paging.js";
import { enforcePolicy } from "./policy/enforcement.js";
import { findNamedRecords } from "./policy/named-records.js";
import type { Policy } from "./policy/policy.js";
import { Request, validateArgumentSize } from "./request.js";
import { SnapshotResult } from "./retained-result.js";
import { findHandledRows, type ScriptHost } from "./script-host.js";
import { State, type StoredRecord } from "./state.js";
import { buildSuccessBody } from "./success-response.js";
import type {
  CallResult,
  Change,
  InjectedFault,
  NamedRecord,
  RecordRef,
  RecordSetup,
  RetainedResult,
  Setup,
  Simulation,
  World,
} from "./world.js";

const FAULT_MESSAGES: Record<InjectedFault["type"], string> = {
  "rate-limit": "Rate limit exceeded. Try again shortly.",
  outage: "The service is temporarily unavailable.",
  timeout: "The request timed out.",
};
const EMPTY_LIST: readonly never[] = [];

export class SimulatedWorld implements World {
  readonly seed: number;
  readonly now: number;
  writeCount = 0;
  readonly #state: State;
  readonly #resolveVariant: Simulation["resolveVariant"];
  /** Operation name → number of calls so far, which determines the active fault. */
  readonly #callCounts = new Map<string, number>();
  #user?: World["user"];

  constructor(
    initialState: InitialState,
    public setup: Setup,
    resolveVariant: Simulation["resolveVariant"],
    readonly policy?: Policy,
  ) {
    this.seed = initialState.generatedValues.seed;
    this.now = initialState.generatedValues.now;
    this.#state = new State(initialState);
    this.#resolveVariant = resolveVariant;
  }

  get user(): World["user"] {
    if (!this.#user) {
      const { name, email } = this.#state.initialState.getCurrentUser();
      this.#user = { name, email };
    }
    return this.#user;
  }

  invokeScript(command: string, payload: unknown, subject: string, functions?: HostFunctions): Json | undefined {
    return this.#scriptHost?.invoke(this.#state, command, payload, subject, functions);
  }

  get #scriptHost(): ScriptHost | undefined {
    return this.#state.initialState.generatedValues.scriptHost;
  }

  call(name: string, args: JsonObject, validateArguments?: () => string | undefined): CallResult {
    const state = this.#state;
    const variant = this.#resolveVariant(name, isObject(args) ? args : {});
    if (!variant) {
      const names = state.initialState.generatedValues.registry.catalog.operations.map((operation) => operation.name);
      return this.createErrorResult(
        undefined,
        new ApiError("unknown-tool", `There is no tool "${name}".${formatSuggestion(name, names)}`),
      );
    }
    state.journal.clear();
    const fault = this.#findActiveFault(name);
    const failure = fault && new ApiError(fault.type, FAULT_MESSAGES[fault.type]);
    if (failure && !(fault.type === "timeout" && fault.applied)) return this.createErrorResult(variant, failure);
    try {
      const isHandled = this.#scriptHost?.script.handlers.has(name) ?? false;
      const identified =
        this.policy && enforcePolicy(this.policy, this, { variant, args, isHandled, validateArguments });
      if (identified?.result && !failure) return identified.result;
      if (this.#scriptHost && isHandled) {
        const result = this.#callHandler(this.#scriptHost, variant, args, validateArguments);
        return failure
          ? { ...this.createErrorResult(variant, failure), items: result.items, changes: result.changes }
          : result;
      }
      const request = new Request(state, variant, args, validateArguments);
      const page =
        identified && ["none", "read"].includes(variant.effect)
          ? createSinglePage([identified.user as StoredRecord])
          : executeRequest(request);
      const changes = state.journal.size ? computeChanges(state, state.journal) : EMPTY_LIST;
      if (state.journal.size) {
        this.writeCount++;
        this.#scriptHost?.invalidateCache(state);
      }
      if (failure) return { ...this.createErrorResult(variant, failure), items: page.rows, changes };
      return new SuccessResult(request, page, changes, this);
    } catch (error) {
      if (state.journal.size) this.#scriptHost?.invalidateCache(state);
      state.rollBackCall();
      if (isScriptError(error) && !this.#scriptHost?.throwsOnError)
        return this.createErrorResult(variant, new ApiError("script-error", error.message));
      if (error instanceof ApiError) return this.createErrorResult(variant, failure ?? error);
      throw error;
    }
  }

  #callHandler(
    scriptHost: ScriptHost,
    { operation, resource, effect }: OperationVariant,
    args: JsonObject,
    validateArguments = () => checkArguments(operation, args),
  ): CallResult {
    const state = this.#state;
    const errorMessage = validateArgumentSize(args) ?? validateArguments();
    if (errorMessage) throw new ApiError("invalid", errorMessage);
    const { status } = operation.success;
    const body = scriptHost.runHandler(state, operation.name, args);
    const changedRows = [...state.journal.keys()];
    if (changedRows.length) this.writeCount++;
    const { registry } = state.initialState.generatedValues;
    let items: readonly RecordRef[] | undefined;
    return {
      status,
      body: status === 204 ? undefined : body,
      changes: changedRows.length ? computeChanges(state, state.journal) : EMPTY_LIST,
      // Lazy, since finding them transfers the collection from the sandbox, and scenarios never ask.
      get items() {
        items ??=
          resource === undefined ? EMPTY_LIST : findHandledRows(state, registry.getTable(resource), changedRows, body);
        return items;
      },
      get total() {
        return effect === "list" ? this.items.length : undefined;
      },
    };
  }

  retainResult(result: CallResult): RetainedResult {
    const renderBody = () => (result instanceof SuccessResult ? result.renderBody() : result.body);
    return new SnapshotResult(this, this.#state, result, renderBody);
  }

  createErrorResult(variant: OperationVariant | undefined, apiError: ApiError): CallResult {
    const response = buildErrorResponse(this.#state.initialState.generatedValues, variant, apiError);
    return { ...response, failure: apiError.failure, items: EMPTY_LIST, changes: EMPTY_LIST };
  }

  #findActiveFault(name: string): InjectedFault | undefined {
    let previousCallCount = this.#callCounts.get(name) ?? 0;
    this.#callCounts.set(name, previousCallCount + 1);
    return this.setup.faults?.find(({ operation, times }) => {
      if (operation === name) previousCallCount -= times;
      return operation === name && previousCallCount < 0;
    });
  }

  listRecords(resource: string): readonly RecordRef[] {
    return this.#state.getExistingRows(this.#state.initialState.generatedValues.registry.getTable(resource));
  }

  /** Resolves by `resource` and `ordinal`, so a reference from another world with the same initial state also works. */
  #findRow({ resource, ordinal }: RecordRef): StoredRecord | undefined {
    return this.#state.getAllRows(this.#state.initialState.generatedValues.registry.getTable(resource))[ordinal];
  }

  getFieldValue(item: RecordRef, field: FieldPath): Json | undefined {
    const row = this.#findRow(item);
    return row && this.#state.getValueAtPath(row, field);
  }

  getKey(item: RecordRef): Json {
    const row = this.#findRow(item);
    return row ? this.#state.getKey(row) : null;
  }

  getDocument(item: RecordRef): JsonObject {
    const row = this.#findRow(item);
    return row ? toDocument(this.#state, row) : {};
  }

  findNamedRecords(name: string, args: JsonObject): NamedRecord[] {
    const variant = this.#resolveVariant(name, args);
    return variant ? findNamedRecords(this.#state, variant, args, this.policy?.model) : [];
  }

  getRelatedRecords(item: RecordRef, link: Relation): readonly RecordRef[] {
    const row = this.#findRow(item);
    const relation = row?.table.registry.findRelation(link);
    return row && relation?.from === row.table ? this.#state.getRelatedRows(row, relation) : EMPTY_LIST;
  }

  arrange({ counts, records, shown, listHides, faults }: Setup): void {
    const setup = { ...this.setup };
    if (counts) setup.counts = { ...setup.counts, ...counts };
    if (records) setup.records = [...(setup.records ?? []), ...records];
    if (faults) setup.faults = [...(setup.faults ?? []), ...faults];
    if (shown) setup.shown = mergeFieldLists(setup.shown, shown);
    if (listHides) setup.listHides = mergeFieldLists(setup.listHides, listHides);
    if (counts || records)
      this.#state.replaceInitialState(new InitialState(this.#state.initialState.generatedValues, setup));
    this.setup = setup;
  }

  changes(): Change[] {
    const previousEdits = [...this.#state.editedRows].map((row) => [row, undefined] as const);
    return computeChanges(this.#state, previousEdits);
  }

  restart(): World {
    return new SimulatedWorld(this.#state.initialState, this.setup, this.#resolveVariant, this.policy);
  }

  freeze(): Setup {
    const { initialState, tables } = this.#state;
    const counts = { ...this.setup.counts };
    for (const table of tables) setOwnProperty(counts, table.resource.name, initialState.recordGraph.getCount(table));
    const records = new Map<string, Required<RecordSetup>>();
    const getRecordSetup = (resource: string, ordinal: number) => {
      const record = records.get(`${ordinal} ${resource}`) ?? { resource, ordinal, drawn: true, fields: [], links: [] };
      records.set(`${ordinal} ${resource}`, record);
      return record;
    };
    for (const [field, values] of initialState.generatedValues.valuesByField) {
      values.forEach((_, ordinal) => {
        if (initialState.isExplicitlySet(field, ordinal)) return;
        getRecordSetup(field.table.resource.name, ordinal).fields.push([
          field.path,
          initialState.getValue(field, ordinal),
        ]);
      });
    }
    for (const [{ link }, targets] of initialState.recordGraph.targetCache) {
      targets.forEach((ordinals, ordinal) => {
        getRecordSetup(link.from, ordinal).links.push([link.field, [...ordinals]]);
      });
    }
    return { ...this.setup, counts, records: [...records.values(), ...(this.setup.records ?? [])] };
  }
}

function mergeFieldLists(base: Record<string, string[]> | undefined, additions: Record<string, string[]>) {
  const merged = { ...base };
  for (const resource in additions) {
    const fields = getOwnProperty(merged, resource)?.slice() ?? [];
    for (const field of additions[resource] ?? []) if (!fields.includes(field)) fields.push(field);
    setOwnProperty(merged, resource, fields);
  }
  return merged;
}

class SuccessResult implements CallResult {
  readonly status: number;
  readonly items: readonly RecordRef[];
  readonly total?: number;
  readonly next?: JsonObject;
  readonly #request: Request;
  readonly #page: Page;
  readonly #world: World;
  #rendered?: { body: Json | undefined };

  constructor(
    request: Request,
    page: Page,
    readonly changes: readonly Change[],
    world: World,
  ) {
    this.status = request.variant.operation.success.status;
    this.items = page.rows;
    this.total = request.variant.effect === "list" ? page.total : undefined;
    this.next = page.next;
    this.#request = request;
    this.#page = page;
    this.#world = world;
  }

  // A method, since V8 allocates a closure that is assigned to a property in the old generation, with all it references.
  renderBody(): Json | undefined {
    return buildSuccessBody(this.#request, this.#page, this.#world.setup);
  }

  get body(): Json | undefined {
    this.#rendered ??= { body: this.renderBody() };
    return this.#rendered.body;
  }
}
