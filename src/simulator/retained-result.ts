import type { Json, JsonObject } from "../core/json.js";
import type { Edits, State, StoredRecord } from "./state.js";
import type { CallResult, Change, Failure, RecordRef, RetainedResult, Setup, World } from "./world.js";

/** A result that stays readable after later calls. Edits are copy-on-write, so a snapshot only holds references. */
export class SnapshotResult implements RetainedResult {
  readonly status: number;
  readonly failure?: Failure;
  readonly items: readonly RecordRef[];
  readonly total?: number;
  readonly next?: JsonObject;
  readonly changes: readonly Change[];
  readonly #world: World;
  readonly #state: State;
  readonly #renderBody: () => Json | undefined;
  readonly #snapshot = new Map<StoredRecord, Edits | undefined>();
  #rendered?: { setup: Setup; body: Json | undefined };

  constructor(world: World, state: State, result: CallResult, renderBody: () => Json | undefined) {
    this.status = result.status;
    this.failure = result.failure;
    this.items = result.items;
    this.total = result.total;
    this.next = result.next;
    this.changes = result.changes;
    this.#world = world;
    this.#state = state;
    this.#renderBody = renderBody;
    for (const row of state.editedRows) this.#snapshot.set(row, row.edits);
  }

  get body(): Json | undefined {
    const { setup } = this.#world;
    if (this.#rendered?.setup !== setup) this.#rendered = { setup, body: this.#readSnapshot(this.#renderBody) };
    return this.#rendered.body;
  }

  getNetChanges(): Change[] {
    return this.#readSnapshot(() => this.#world.changes());
  }

  /** Runs `read` with the writes of later calls undone. */
  #readSnapshot<T>(read: () => T): T {
    const state = this.#state;
    if (!state.editedRows.size) return read();
    const laterEdits = [...state.editedRows]
      .filter((row) => row.edits !== this.#snapshot.get(row))
      .map((row) => [row, row.edits] as const);
    for (const [row] of laterEdits) state.restoreEdits(row, this.#snapshot.get(row));
    try {
      return read();
    } finally {
      for (const [row, edits] of laterEdits) state.restoreEdits(row, edits);
    }
  }
}
