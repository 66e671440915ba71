// Runs in the sandbox: `db`, as a cache of the host's store. Passing JSON to the host is the main cost of a call, so a
// collection that the host has not changed is seeded here and never transferred.
import { createGenerator, createRandom, current, freezeDeep, getDate, getDateTime, send } from "./environment.js";

/** @typedef {import("./types.js").Data} Data */
/** @typedef {[collection: string, ordinal: number, record: Data]} Write */

/** Collection → its records by ordinal, with null for a deleted one. @type {Map<string, Data[]>} */
const initialRows = new Map();
/** @type {Map<string, Data[]>} */
const currentRows = new Map();
/** @type {Map<string, string>} */
const keyFields = new Map();
/** Record → its collection's name. @type {Map<Data, string>} */
export const collectionByRecord = new Map();
/** @type {string[]} */
const seedStack = [];
/** Collection → the seed of its initial records, unless the host has those. @type {Record<string, number>} */
let collectionSeeds = {};
/** Whether the host may hold records that differ from the initial ones and are not in `currentRows`. */
let hasHostChanges = false;

export const state = {
  /** @type {Record<string, import("./types.js").Collection>} */
  collections: {},
  /** @type {Data} */
  currentUser: undefined,
  /** See `UserSetup` in src/simulator/world.ts. @type {Data} */
  user: undefined,
  now: "",
};

/** @param {{ seed: number, now: number, currentUser: Data, user: Data, seeds: Record<string, number> }} world */
function selectInitialState({ seed, now, currentUser, user, seeds }) {
  initialRows.clear();
  collectionByRecord.clear();
  collectionSeeds = seeds;
  current.seed = seed;
  current.now = now;
  state.currentUser = freezeDeep(currentUser);
  state.user = user;
  state.now = getDateTime(0);
}

/** Without `initialState`, the last one stays selected. @param {{ initialState?: Data, hasChanges: boolean }} world */
export function selectWorld({ initialState, hasChanges }) {
  currentRows.clear();
  hasHostChanges = hasChanges;
  if (initialState) selectInitialState(initialState);
}

/** @param {string} collection @param {Data} record */
function register(collection, record) {
  if (record !== null) collectionByRecord.set(freezeDeep(record), collection);
  return record;
}

/** @param {string} collection @param {Data} record @returns {Data} */
export function getKey(collection, record) {
  let field = keyFields.get(collection);
  if (field === undefined) {
    field = String(send("key", collection));
    keyFields.set(collection, field);
  }
  return record[field] ?? field.split(".").reduce((value, name) => value?.[name], record);
}

/** Runs `action` with a new context whose generator, and `Math.random`, follow from `seed`.
 * @template T @param {number} seed @param {Data} db @param {(context: Data) => T} action */
export function runWithContext(seed, db, action) {
  const { nextFloat } = current;
  current.nextFloat = createGenerator(seed);
  try {
    const random = createRandom(seed, current.nextFloat);
    const { currentUser, user, now } = state;
    // A seed cannot read the collection that it is making.
    const userRecord = user && !seedStack.length ? db.get(user.resource, user.key) : undefined;
    return action({ db, random, currentUser, userRecord, now, date: getDate, dateTime: getDateTime });
  } finally {
    current.nextFloat = nextFloat;
  }
}

/** @param {string} collection @param {number} seed @returns {Data[]} */
function seedCollection(collection, seed) {
  if (seedStack.includes(collection))
    throw new Error(`the seeds read each other: ${[...seedStack, collection].join(" → ")}`);
  seedStack.push(collection);
  try {
    const records = runWithContext(seed, initialDatabase, (context) =>
      state.collections[collection]?.seed ? state.collections[collection].seed(context) : [],
    );
    if (!Array.isArray(records) || records.some((record) => typeof record !== "object" || record === null))
      throw new TypeError(`collections.${collection}.seed must return a list of objects`);
    return records;
  } finally {
    seedStack.pop();
  }
}

/** @param {string} collection */
export function getInitialRows(collection) {
  let rows = initialRows.get(collection);
  if (!rows) {
    const seed = collectionSeeds[collection];
    rows = /** @type {Data[]} */ (
      typeof seed === "number" ? seedCollection(collection, seed) : send("loadInitial", collection)
    );
    for (let ordinal = 0; ordinal < rows.length; ordinal++) register(collection, rows[ordinal]);
    initialRows.set(collection, rows);
  }
  return rows;
}

/** @param {string} collection */
function getCurrentRows(collection) {
  let rows = currentRows.get(collection);
  if (!rows) {
    /** @type {Data[] | undefined} */
    const changedRows = hasHostChanges ? send("loadChanged", collection) : undefined;
    rows = changedRows?.map((record) => register(collection, record)) ?? getInitialRows(collection).slice();
    currentRows.set(collection, rows);
  }
  return rows;
}

/** Returns -1 if no record has `key`. @param {string} collection @param {Data[]} rows @param {string | number} key */
function findOrdinal(collection, rows, key) {
  const keyText = String(key);
  for (let ordinal = 0; ordinal < rows.length; ordinal++)
    if (rows[ordinal] && String(getKey(collection, rows[ordinal])) === keyText) return ordinal;
  return -1;
}

/** @param {(collection: string) => Data[]} getRows @returns {import("./types.js").ReadOnlyDatabase} */
function createReader(getRows) {
  // In QuickJS, a loop is several times as fast as a callback from a built-in method.
  return {
    list(collection, predicate) {
      const rows = getRows(collection);
      const matches = [];
      for (let ordinal = 0, count = rows.length; ordinal < count; ordinal++) {
        const row = rows[ordinal];
        if (row && (!predicate || predicate(row))) matches.push(row);
      }
      return matches;
    },
    find(collection, predicate) {
      const rows = getRows(collection);
      for (let ordinal = 0, count = rows.length; ordinal < count; ordinal++) {
        const row = rows[ordinal];
        if (row && predicate(row)) return row;
      }
    },
    get(collection, key) {
      const rows = getRows(collection);
      return rows[findOrdinal(collection, rows, key)];
    },
  };
}

const initialDatabase = Object.freeze(createReader(getInitialRows));
export const readOnlyDatabase = Object.freeze(createReader(getCurrentRows));

/** Whether the current `record` is another user, or belongs to one. @param {string} collection @param {Data} record */
export function isForeignRecord(collection, record) {
  const ordinals = state.user?.foreignOrdinals?.[collection];
  return Array.isArray(ordinals) && ordinals.includes(getCurrentRows(collection).indexOf(record));
}

/** The writes of the running handler, for the host to apply. @type {Write[] | undefined} */
let pendingWrites;

/** @param {string} collection @param {number} ordinal @param {Data} record */
function writeRecord(collection, ordinal, record) {
  if (!pendingWrites) throw new TypeError("only a running handler can write to db");
  for (const name in record) if (record[name] === undefined) delete record[name];
  getCurrentRows(collection)[ordinal] = register(collection, record);
  pendingWrites.push([collection, ordinal, record]);
  return record;
}

/** @param {string} collection @param {string | number} key */
function requireOrdinal(collection, key) {
  const ordinal = findOrdinal(collection, getCurrentRows(collection), key);
  if (ordinal < 0) throw new RangeError(`the collection "${collection}" has no record with the key ${key}`);
  return ordinal;
}

/** @param {string} collection */
function nextId(collection) {
  // A deleted record's key is not reused.
  const rows = [...getInitialRows(collection), ...getCurrentRows(collection)];
  return rows.reduce((highest, row) => Math.max(highest, (row && Number(getKey(collection, row))) || 0), 0) + 1;
}

/** @type {import("./types.js").Database} */
const writableDatabase = {
  ...readOnlyDatabase,
  nextId,
  insert(collection, record) {
    const key = getKey(collection, record);
    if (key !== undefined && readOnlyDatabase.get(collection, key))
      throw new RangeError(`the collection "${collection}" already has a record with the key ${key}`);
    const generatedKey = key === undefined ? { [String(keyFields.get(collection))]: nextId(collection) } : undefined;
    return writeRecord(collection, getCurrentRows(collection).length, { ...generatedKey, ...record, ...generatedKey });
  },
  update(collection, key, patch) {
    const ordinal = requireOrdinal(collection, key);
    return writeRecord(collection, ordinal, { ...getCurrentRows(collection)[ordinal], ...patch });
  },
  remove(collection, key) {
    const ordinal = requireOrdinal(collection, key);
    const record = getCurrentRows(collection)[ordinal];
    writeRecord(collection, ordinal, null);
    return record;
  },
};
Object.freeze(writableDatabase);

/** Like `runWithContext`, with a `db` that can write. Returns the result of `action` as `body`, and its writes.
 * @param {number} seed @param {(context: Data) => Data} action */
export function runTransaction(seed, action) {
  /** @type {Write[]} */
  const writes = [];
  pendingWrites = writes;
  try {
    return { body: runWithContext(seed, writableDatabase, action), writes };
  } catch (thrown) {
    if (writes.length) selectWorld({ hasChanges: true });
    throw thrown;
  } finally {
    pendingWrites = undefined;
  }
}
