import { containsLeaf, type Json, type JsonObject, setOwnProperty } from "../core/json.js";
import { hashText, mixSeeds, Random } from "../core/random.js";
import { formatSuggestion } from "../core/words.js";
import { createScriptError } from "../profile/script/errors.js";
import type { HostFunctions } from "../profile/script/sandbox.js";
import type { LoadedScript } from "../profile/script/script.js";
import { ApiError } from "./api-error.js";
import { projectDocument, toDocument, writeDocument } from "./documents.js";
import type { InitialState } from "./initial-state.js";
import { State, type StoredRecord } from "./state.js";
import { createRow } from "./store.js";
import type { Table } from "./tables/table.js";
import type { Failure } from "./world.js";

interface HandlerReply {
  body?: Json;
  writes?: [collection: string, ordinal: number, record: JsonObject | null][];
  failure?: { status: number; message: string; body?: Json };
}

const FAILURES_BY_STATUS: Readonly<Record<number, Failure>> = { 404: "not-found", 409: "conflict", 429: "rate-limit" };
const NO_FIELDS: ReadonlySet<never> = new Set();

/** Connects a script to the worlds of a simulation. The state stays here, and the sandbox caches one world's records. */
export class ScriptHost {
  /** The state that the sandbox has cached. */
  #selected: State | undefined;
  #selectedInitialState: InitialState | undefined;
  #invocationDepth = 0;

  constructor(
    readonly script: LoadedScript,
    /** Otherwise a handler's error is a 500 response, so that one odd call does not end a server or an evaluation. */
    readonly throwsOnError: boolean,
  ) {}

  /** Call after `state` changed other than through a handler. */
  invalidateCache(state: State): void {
    if (this.#selected === state) this.#selected = undefined;
    if (this.#invocationDepth) this.#selectState(state);
  }

  invoke(
    state: State,
    command: string,
    payload: unknown,
    subject: string,
    functions?: HostFunctions,
  ): Json | undefined {
    this.#selectState(state);
    this.#invocationDepth++;
    try {
      return this.script.sandbox.invoke(
        command,
        payload,
        subject,
        Object.assign(this.#createStoreFunctions(state, subject), functions),
      );
    } finally {
      this.#invocationDepth--;
    }
  }

  #selectState(state: State): void {
    const { initialState } = state;
    const keepsInitialRows = this.#selectedInitialState === initialState;
    if (keepsInitialRows && this.#selected === state) return;
    [this.#selected, this.#selectedInitialState] = [state, initialState];
    const world = {
      initialState: keepsInitialRows ? undefined : this.#describeInitialState(initialState),
      hasChanges: initialState.hasOverrides() || state.editedRows.size > 0,
    };
    this.script.sandbox.invoke("selectWorld", world, "loading");
  }

  #describeInitialState(initialState: InitialState) {
    const { seed, now } = initialState.generatedValues;
    const seeds: JsonObject = {};
    for (const name of this.script.collections.keys())
      if (initialState.isSeededByScript(name)) setOwnProperty(seeds, name, mixSeeds(seed, hashText(name)));
    return { seed, now, currentUser: initialState.getCurrentUser(), user: initialState.setup.user, seeds };
  }

  #createStoreFunctions(state: State, subject: string): HostFunctions {
    const { initialState } = state;
    const { registry, now } = initialState.generatedValues;
    const getTable = (name: string) => {
      const isGiven = Object.hasOwn(initialState.setup.documents ?? {}, name);
      if (isGiven || this.script.collections.has(name) || registry.model.resources.has(name))
        return registry.getTable(name);
      const suggestion = formatSuggestion(String(name), [
        ...this.script.collections.keys(),
        ...registry.model.resources.keys(),
      ]);
      throw createScriptError(this.script.entry, `${subject}: there is no collection "${name}".${suggestion}`);
    };
    const listDocuments = (source: State, table: Table) =>
      source.getAllRows(table).map((row) => (source.isExisting(row) ? toDocument(source, row) : null));
    return {
      key: (name: string) => getTable(name).resource.key.join("."),
      loadInitial: (name: string) => listDocuments(new State(initialState), getTable(name)),
      loadChanged: (name: string) => {
        const table = getTable(name);
        const isAffecting = (row: StoredRecord) => row.table === table || row.edits?.deleted;
        const isChanged = initialState.hasOverrides(table) || state.editedRows.values().some(isAffecting);
        return isChanged ? listDocuments(state, table) : undefined;
      },
      // Ordinal 0 is left to the current user.
      person: ([collection, index]: [number, number]) =>
        registry.values.generatePerson({
          random: new Random(mixSeeds(collection, index)),
          collection,
          ordinal: index + 1,
          now,
        }),
    };
  }

  getSeededDocuments(initialState: InitialState, { resource: { name } }: Table): JsonObject[] {
    const state = this.#selected?.initialState === initialState ? this.#selected : new State(initialState);
    return this.invoke(state, "getInitialRows", name, `collections.${name}.seed`) as JsonObject[];
  }

  /** Runs the handler of the tool `name` and applies its writes. Throws an `ApiError` if it calls `fail`. */
  runHandler(state: State, name: string, args: JsonObject): Json | undefined {
    const { registry, seed } = state.initialState.generatedValues;
    // Reads do not advance the seed, so an agent's extra reads leave generated ids as they are.
    const handlerSeed = mixSeeds(mixSeeds(seed, hashText(name)), state.handlerWriteCounts.get(name) ?? 0);
    const reply = this.invoke(
      state,
      "runHandler",
      { name, args, seed: handlerSeed },
      `handler "${name}"`,
    ) as HandlerReply;
    const { body, writes = [], failure } = reply;
    if (failure) {
      const { status, message } = failure;
      throw new ApiError(FAILURES_BY_STATUS[status] ?? "rule", message, undefined, { status, body: failure.body });
    }
    for (const [collection, ordinal, document] of writes) {
      const table = registry.getTable(collection);
      const row = state.getAllRows(table)[ordinal] ?? createRow(state, table, NO_FIELDS);
      if (document) writeDocument(state, row, document);
      else state.deleteRow(row);
    }
    if (writes.length) state.handlerWriteCounts.set(name, (state.handlerWriteCounts.get(name) ?? 0) + 1);
    // A deletion cascades to children, which the sandbox does not know.
    if (writes.some(([, , document]) => !document)) this.invalidateCache(state);
    return body === undefined ? undefined : projectDocument(body);
  }
}

/** Returns the records of `table` that a handler changed or, failing those, whose keys its response `body` holds. */
export function findHandledRows(state: State, table: Table, changed: readonly StoredRecord[], body: Json | undefined) {
  const changedRows = changed.filter((row) => row.table === table);
  return changedRows.length
    ? changedRows
    : state.getExistingRows(table).filter((row) => containsLeaf(body, state.getKey(row)));
}
