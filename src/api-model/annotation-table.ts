import { setOwnProperty } from "../core/json.js";
import type { EntrySource } from "../profile/profile.js";
import type { Argument } from "../spec/catalog.js";
import type { ApiModel, OperationVariant } from "./api-model.js";

/** The part of an API whose entries are resolved. */
export interface ModelScope extends Pick<ApiModel, "resources" | "variants"> {
  /** Defaults to every argument. */
  includesArgument?(variant: OperationVariant, argument: Argument): boolean;
}

export interface AnnotationSource<Subject, Entry> {
  /** Stable between runs and unique in the table, since stored entries refer to it. */
  getId(subject: Subject): string;
  /** Must not depend on which entries were inferred before. */
  inferEntry(subject: Subject): Entry;
  /** The subjects whose entries a data set stores. Without `scope`, those of the whole API. */
  listSubjects(scope?: ModelScope): Iterable<Subject>;
}

/** Values that replace those of an inferred entry. */
export interface Patch<Entry> {
  source: EntrySource;
  values: Partial<Entry>;
}

/** Returns the patches for the `entry` of `subject`. A later one takes precedence. */
type Patcher<Subject, Entry> = (subject: Subject, entry: Entry) => Patch<Entry>[];

/**
 * One part of the API model: plain JSON entries, each inferred on first use, because annotating all of a large API
 * takes longer than a short run.
 */
export class AnnotationTable<Subject, Entry> {
  readonly #source: AnnotationSource<Subject, Entry>;
  readonly #entries = new Map<string, Entry>();
  readonly #patchers: Patcher<Subject, Entry>[] = [];
  /** Entry id → key → the source of the last patch that has that key. */
  readonly #patchSources = new Map<string, Map<PropertyKey, EntrySource>>();

  constructor(source: AnnotationSource<Subject, Entry>) {
    this.#source = source;
  }

  getId(subject: Subject): string {
    return this.#source.getId(subject);
  }

  get(subject: Subject): Entry {
    return this.#getEntry(subject, this.#source.getId(subject));
  }

  #getEntry(subject: Subject, id: string): Entry {
    return this.#entries.getOrInsertComputed(id, () => this.#resolveEntry(subject, id));
  }

  #resolveEntry(subject: Subject, id: string): Entry {
    let entry = this.#source.inferEntry(subject);
    for (const listPatches of this.#patchers)
      for (const { source, values } of listPatches(subject, entry)) {
        entry = { ...entry, ...values };
        for (const key of Object.keys(values))
          this.#patchSources.getOrInsertComputed(id, () => new Map()).set(key, source);
      }
    return entry;
  }

  /** Applies `patcher` to each entry that is inferred from now on. */
  addPatcher(patcher: Patcher<Subject, Entry>): void {
    this.#patchers.push(patcher);
  }

  /** Returns who set `key` in the entry of `subject`, or undefined if no patch did. */
  getPatchSource(subject: Subject, key: keyof Entry): EntrySource | undefined {
    this.get(subject);
    return this.#patchSources.get(this.getId(subject))?.get(key);
  }

  /** Uses `entries` in place of inference. */
  loadEntries(entries: Readonly<Record<string, Entry>>): void {
    for (const [id, entry] of Object.entries(entries)) this.#entries.set(id, entry);
  }

  resolveEntries(scope?: ModelScope): Record<string, Entry> {
    const entries: Record<string, Entry> = {};
    for (const subject of this.#source.listSubjects(scope)) {
      const id = this.getId(subject);
      setOwnProperty(entries, id, this.#getEntry(subject, id));
    }
    return entries;
  }
}
