import {
  copyWithPath,
  type FieldPath,
  getOwnProperty,
  getPath,
  isObject,
  type Json,
  type JsonObject,
} from "../core/json.js";
import { mixSeeds, Random } from "../core/random.js";
import { DAY_MS } from "../core/time.js";
import type { GeneratedPerson, GenerationContext } from "../generators/values.js";
import { isLooselyEqual } from "./compare.js";
import { listOrdinals, RecordGraph } from "./record-graph.js";
import { readPerson } from "./record-source.js";
import type { ScriptHost } from "./script-host.js";
import type { DetailLevel, Field } from "./tables/field.js";
import type { TableRelation } from "./tables/relation.js";
import { toRuleRecord } from "./tables/rules.js";
import type { Table } from "./tables/table.js";
import type { TableRegistry } from "./tables/table-registry.js";
import { adjustTimestamp } from "./timestamps.js";
import type { RecordSetup, Setup } from "./world.js";

const FIRST_MONDAY = Date.UTC(2025, 0, 6);
const WEEK_COUNT = 155;
const MAX_RULE_ATTEMPTS = 400;
/** Added to an ordinal on each retry, to generate a value that still differs from those of the other records. */
const RETRY_ORDINAL_STRIDE = 101;

/** Cache of the values that depend only on `seed`. No setup changes them, so a world shares them with its restarts. */
export class GeneratedValueCache {
  /** A weekday, between nine and five. */
  readonly now: number;
  readonly valuesByField = new Map<Field, Json[]>();

  constructor(
    readonly registry: TableRegistry,
    readonly seed: number,
    readonly detail: DetailLevel,
    readonly scriptHost?: ScriptHost,
    date?: string,
  ) {
    const random = new Random(mixSeeds(seed, 0));
    const day = random.nextInt(0, WEEK_COUNT - 1) * 7 + random.nextInt(0, 4);
    this.now = (date ? Date.parse(date) : FIRST_MONDAY + day * DAY_MS) + random.nextInt(9 * 3600, 17 * 3600 - 1) * 1000;
  }

  getCollectionSeed(table: Table | undefined): number {
    const seedTable = table?.behavior.isCurrentUser ? this.registry.userTable : table;
    return mixSeeds(this.seed, seedTable?.salt ?? 1);
  }

  createContext(table: Table | undefined, ordinal: number, salt: number): GenerationContext {
    const collectionSeed = this.getCollectionSeed(table);
    return {
      random: new Random(mixSeeds(mixSeeds(collectionSeed, ordinal), salt)),
      collection: collectionSeed,
      ordinal,
      now: this.now,
    };
  }

  getValue(field: Field, ordinal: number): Json {
    let values = this.valuesByField.get(field);
    if (!values) {
      values = [];
      this.valuesByField.set(field, values);
    }
    values[ordinal] ??= this.regenerateValue(field, ordinal, 0);
    return values[ordinal];
  }

  regenerateValue(field: Field, ordinal: number, attempt: number): Json {
    const retryOrdinal = ordinal + attempt * RETRY_ORDINAL_STRIDE;
    return field.getGenerator(this.detail).generateValue(this.createContext(field.table, retryOrdinal, field.salt));
  }
}

interface RecordOverrides {
  generatedFields: Set<Field>;
  values: Map<Field, Json>;
  links: Map<TableRelation, readonly number[]>;
}

/** The state before any call: `generatedValues`, overridden by `setup` and by the profile's records and rules. */
export class InitialState {
  readonly recordGraph: RecordGraph;
  readonly #overrides = new Map<Table, Map<number, RecordOverrides>>();
  readonly #documents = new Map<Table, readonly JsonObject[]>();
  readonly #attempts = new Map<Table, number[]>();
  readonly #adjustedTimestamps = new Map<Field, Json[]>();
  readonly #distinctValues = new Map<Field, Json[]>();

  constructor(
    readonly generatedValues: GeneratedValueCache,
    readonly setup: Pick<Setup, "counts" | "records" | "documents" | "user">,
  ) {
    this.recordGraph = new RecordGraph(
      generatedValues.seed,
      setup.counts,
      (relation, ordinal) => this.#getConfiguredTargets(relation, ordinal),
      (table) => this.getDocuments(table)?.length,
    );
    const { registry } = generatedValues;
    for (const resource of registry.profile?.records ? Object.keys(registry.profile.records) : []) {
      if (!registry.model.resources.has(resource)) continue;
      getProfileRecords(registry.getTable(resource)).forEach((record, ordinal) => {
        this.#applyRecordSetup({
          resource,
          ordinal,
          fields: Object.entries(record).map(([name, value]) => [name.split("."), value]),
        });
      });
    }
    for (const record of setup.records ?? []) this.#applyRecordSetup(record);
  }

  #applyRecordSetup({ resource, ordinal, drawn, fields = [], links = [] }: RecordSetup): void {
    const table = this.generatedValues.registry.getTable(resource);
    const records = this.#overrides.get(table) ?? new Map<number, RecordOverrides>();
    const record = records.get(ordinal) ?? { generatedFields: new Set(), values: new Map(), links: new Map() };
    this.#overrides.set(table, records.set(ordinal, record));
    const storeValue = (path: FieldPath, value: Json) => {
      const { field, rest } = table.resolvePath(path);
      if (drawn) record.generatedFields.add(field);
      else record.generatedFields.delete(field);
      if (rest.length) {
        const currentValue =
          record.values.get(field) ?? (field.isBranch ? {} : this.generatedValues.getValue(field, ordinal));
        record.values.set(field, copyWithPath(currentValue, rest, value));
      } else if (field.isBranch && isObject(value)) {
        for (const [name, propertyValue] of Object.entries(value)) storeValue([...path, name], propertyValue);
      } else record.values.set(field, value);
    };
    for (const [path, value] of fields) storeValue(path, value);
    for (const [path, ordinals] of links) {
      const relation = table.getField(path).relation;
      if (relation) record.links.set(relation.canonical, ordinals);
    }
  }

  /** Returns the records of `table` if the setup or a script gives them whole. */
  getDocuments(table: Table): readonly JsonObject[] | undefined {
    const { scriptHost } = this.generatedValues;
    if (scriptHost && this.isSeededByScript(table.resource.name)) return this.#getSeededDocuments(scriptHost, table);
    return this.setup.documents && getOwnProperty(this.setup.documents, table.resource.name);
  }

  #getSeededDocuments(scriptHost: ScriptHost, table: Table): readonly JsonObject[] {
    return this.#documents.getOrInsertComputed(table, () => scriptHost.getSeededDocuments(this, table));
  }

  /** A collection that only the script knows starts empty if it has no seed. */
  isSeededByScript(name: string): boolean {
    const { registry } = this.generatedValues;
    const collection = registry.script?.collections.get(name);
    if (!collection || Object.hasOwn(this.setup.documents ?? {}, name)) return false;
    return collection.hasSeed || !registry.model.resources.has(name);
  }

  /** Without `table`, whether any table has overrides. */
  hasOverrides(table?: Table): boolean {
    return table ? this.#overrides.has(table) : this.#overrides.size > 0;
  }

  getCurrentUser(): GeneratedPerson {
    const { generatedValues } = this;
    const { registry } = generatedValues;
    const userTable = this.setup.user ? registry.getTable(this.setup.user.resource) : registry.userTable;
    const person = registry.values.generatePerson(generatedValues.createContext(userTable, 0, 0));
    // A script's seed is made from the current user, so only given records can supply one.
    const isGiven = this.setup.user && Object.hasOwn(this.setup.documents ?? {}, this.setup.user.resource);
    const [document] = (userTable && isGiven && this.getDocuments(userTable)) || [];
    const recordSet = registry.profile?.recordSet;
    if (document && recordSet) return registry.values.completePerson(readPerson(document, recordSet), person);
    const [record] = document ? [document] : userTable ? getProfileRecords(userTable) : [];
    if (!userTable || !record) return person;
    const emailField = userTable.root.children.find((field) => field.getGenerator().semanticType === "email");
    const [name, email] = [userTable.resource.displayField, emailField?.path].map(
      (path) => path && getPath(record, path),
    );
    return { ...person, ...(typeof name === "string" && { name }), ...(typeof email === "string" && { email }) };
  }

  /** A record may specify a relation by ordinal, or by the value of the target's field. */
  #getConfiguredTargets(relation: TableRelation, ordinal: number): readonly number[] | undefined {
    const record = this.#overrides.get(relation.from)?.get(ordinal);
    if (!record || record.links.has(relation)) return record?.links.get(relation);
    const providedRelation = relation.from.relations.find(
      (alias) => alias.canonical === relation && record.values.has(alias.field),
    );
    if (!providedRelation) return undefined;
    const { to, link } = providedRelation;
    const { field, rest } = to.resolvePath(link.toField);
    const ordinals = listOrdinals(this.recordGraph.getCount(to));
    const expectedValues = [record.values.get(providedRelation.field) ?? []].flat();
    const found = expectedValues.flatMap((value) => {
      const key = isObject(value) ? getPath(value, link.toField) : value;
      return ordinals.find((other) => isLooselyEqual(getPath(this.getValue(field, other), rest), key)) ?? [];
    });
    return found.length || !link.parent ? found : undefined;
  }

  /**
   * Returns the value that the setup or the profile set, if any. For a branch, this is null or its undeclared
   * properties.
   */
  getOverride(field: Field, ordinal: number): Json | undefined {
    return this.#overrides.size ? this.#overrides.get(field.table)?.get(ordinal)?.values.get(field) : undefined;
  }

  /** Whether the value was set explicitly, in which case no computed field replaces it. */
  isExplicitlySet(field: Field, ordinal: number): boolean {
    return (
      this.getOverride(field, ordinal) !== undefined &&
      !this.#overrides.get(field.table)?.get(ordinal)?.generatedFields.has(field)
    );
  }

  hasExplicitValueIn(branch: Field, ordinal: number): boolean {
    if (!branch.isBranch) return this.isExplicitlySet(branch, ordinal);
    const fields = [...(this.#overrides.get(branch.table)?.get(ordinal)?.values.keys() ?? [])];
    return fields.some((field) => field.isWithin(branch) && this.isExplicitlySet(field, ordinal));
  }

  /** A leaf's value. */
  getValue(field: Field, ordinal: number): Json {
    if (!field.table.registry.profile) {
      const override = this.getOverride(field, ordinal);
      return override === undefined ? this.#getGeneratedValue(field, ordinal) : override;
    }
    return this.#getCandidateValue(field, ordinal, this.#findBestAttempt(field, ordinal));
  }

  #getCandidateValue(field: Field, ordinal: number, attempt: number): Json {
    const override = this.getOverride(field, ordinal);
    if (override !== undefined) return override;
    const { table } = field;
    const solution = table.rules?.solved
      .get(field)
      ?.evaluateWith((input) => this.#readRuleInput(input, ordinal, attempt));
    if (solution !== undefined) return solution;
    if (
      field.role === "key" ||
      field.role === "unique" ||
      table.rules?.unique.includes(field) ||
      isProfileRecordLabel(field)
    ) {
      return this.#getDistinctValue(field, ordinal);
    }
    return attempt
      ? this.generatedValues.regenerateValue(field, ordinal, attempt)
      : this.#getGeneratedValue(field, ordinal);
  }

  #getGeneratedValue(field: Field, ordinal: number): Json {
    const generated = this.generatedValues.getValue(field, ordinal);
    if (!field.behavior.timeline || field.table.rules) return generated;
    // While a profile's checks search for a parent's values, those values are provisional.
    if (field.table.registry.profile) return adjustTimestamp(this, field, ordinal, generated);
    const timestamps = this.#adjustedTimestamps.getOrInsert(field, []);
    timestamps[ordinal] ??= adjustTimestamp(this, field, ordinal, generated);
    return timestamps[ordinal];
  }

  /** Returns the value of `field` as a rule input. */
  #readRuleInput(field: Field, ordinal: number, attempt: number): Json | undefined {
    const { relation, table } = field;
    if (relation) return this.#readRuleRelation(relation, ordinal);
    const formula = table.rules?.computed.get(field);
    if (formula) return formula.evaluateWith((input) => this.#readRuleInput(input, ordinal, attempt));
    if (!field.isBranch) return this.#getCandidateValue(field, ordinal, attempt);
    return toRuleRecord(field, (child) => this.#readRuleInput(child, ordinal, attempt));
  }

  #readRuleRelation({ canonical, to, from, link }: TableRelation, ordinal: number): Json | undefined {
    if (to === from) return undefined;
    const { inverse } = canonical;
    const allOrdinals = listOrdinals(this.recordGraph.getCount(to));
    const targetOrdinals = inverse
      ? allOrdinals.filter((other) => this.recordGraph.getTargets(inverse, other).includes(ordinal))
      : this.recordGraph.getTargets(canonical, ordinal);
    const values = targetOrdinals.map((other) => {
      const readField = (field: Field) => this.#readRuleInput(field, other, this.#findBestAttempt(field, other));
      return link.embedded ? toRuleRecord(to.root, readField) : (readField(to.getField(link.toField)) ?? null);
    });
    return link.many ? values : values[0];
  }

  /** Returns a value that differs from those of the profile's records and of all lower ordinals. */
  #getDistinctValue(field: Field, ordinal: number): Json {
    const values = this.#distinctValues.get(field) ?? [];
    this.#distinctValues.set(field, values);
    const reserved = getProfileRecords(field.table).map((record) => getPath(record, field.path));
    while (values.length <= ordinal) {
      const isTaken = (value: Json) => [...reserved, ...values].some((other) => isLooselyEqual(other, value));
      let value = this.generatedValues.getValue(field, values.length);
      for (let attempt = 1; attempt < 20 && isTaken(value); attempt++) {
        value = this.generatedValues.regenerateValue(field, values.length, attempt);
      }
      values.push(value);
    }
    return values[ordinal] as Json;
  }

  /**
   * Returns the first generation attempt whose `checkedFields` pass the profile's checks, or else the one with the
   * fewest violations.
   */
  #findBestAttempt(field: Field, ordinal: number): number {
    const { table } = field;
    const { rules } = table;
    if (!rules?.checkedFields.has(table.root.getChild(field.path[0] ?? "") ?? field)) return 0;
    const attempts = this.#attempts.get(table) ?? [];
    this.#attempts.set(table, attempts);
    if (attempts[ordinal] !== undefined) return attempts[ordinal];
    attempts[ordinal] = 0;
    let best = { attempt: 0, violationCount: Number.POSITIVE_INFINITY };
    for (let attempt = 0; attempt < MAX_RULE_ATTEMPTS && best.violationCount; attempt++) {
      const readField = (input: Field) => this.#readRuleInput(input, ordinal, attempt);
      const violationCount = rules.checks.filter(({ formula }) => formula.evaluateWith(readField) === false).length;
      if (violationCount < best.violationCount) best = { attempt, violationCount };
    }
    attempts[ordinal] = best.attempt;
    return best.attempt;
  }
}

/** Returns the records that the profile lists itself. */
export function getProfileRecords({ registry, resource }: Table): readonly JsonObject[] {
  const records = registry.profile?.records && getOwnProperty(registry.profile.records, resource.name);
  return Array.isArray(records) ? records : [];
}

const isProfileRecordLabel = (field: Field): boolean =>
  field.role === "label" && getProfileRecords(field.table).length > 0;
