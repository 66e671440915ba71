// Runs in the sandbox before the script: replaces every source of nondeterminism.

/** @type {(type: string, payload: string) => string | undefined} */
const sendText = Reflect.get(globalThis, "host");
Reflect.deleteProperty(globalThis, "host");

/** @typedef {import("./types.js").Data} Data @typedef {import("./types.js").Person} Person */

/** Sends a message to the host and returns its reply. @param {string} type @param {Data} payload @returns {Data} */
export function send(type, payload) {
  const reply = sendText(type, JSON.stringify(payload));
  return reply && JSON.parse(reply);
}

/** The world that the host selected last, and the generator behind `Math.random`. */
export const current = { seed: 0, now: 0, nextFloat: createGenerator(0) };

/** @param {number} seed */
export function createGenerator(seed) {
  const { imul } = Math;
  let state = seed | 0;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 0x1_0000_0000;
  };
}

/** @type {Record<string, string>} */
const ALPHABETS = {
  "#": "0123456789",
  "@": "ABCDEFGHJKLMNPQRSTUVWXYZ",
  "%": "0123456789abcdef",
  "*": "abcdefghijklmnopqrstuvwxyz0123456789",
};

const MAX_CACHED_PATTERNS = 1000;
/** @type {Map<string, string[]>} */
const patternCache = new Map();

/** Splits `pattern` into literal text, at even indices, and the alphabet of each wildcard. @param {string} pattern */
function parsePattern(pattern) {
  const parts = pattern.split(/([#@%*])/).map((part, index) => (index % 2 ? String(ALPHABETS[part]) : part));
  if (patternCache.size < MAX_CACHED_PATTERNS) patternCache.set(pattern, parts);
  return parts;
}

/** @param {number} seed @param {() => number} nextFloat @returns {import("./types.js").Random} */
export function createRandom(seed, nextFloat = createGenerator(seed)) {
  let personCount = 0;
  /** @param {string} pattern */
  const id = (pattern) => {
    /** @type {Data} */
    const parts = patternCache.get(pattern) ?? parsePattern(pattern);
    let text = parts[0];
    for (let index = 1; index < parts.length; index += 2)
      text += parts[index][(nextFloat() * parts[index].length) | 0] + parts[index + 1];
    return text;
  };
  return {
    id,
    int: (min, max) => min + Math.floor(nextFloat() * (max - min + 1)),
    float: (min, max, decimals = 2) => Number((min + nextFloat() * (max - min)).toFixed(decimals)),
    chance: (probability) => nextFloat() < probability,
    pick: (choices) => /** @type {Data} */ (choices[(nextFloat() * choices.length) | 0]),
    sample(choices, count) {
      const pool = [...choices];
      /** @type {Data[]} */
      const chosen = [];
      while (chosen.length < count && pool.length) chosen.push(pool.splice((nextFloat() * pool.length) | 0, 1)[0]);
      return chosen;
    },
    uuid: () => id("%%%%%%%%-%%%%-4%%%-a%%%-%%%%%%%%%%%%"),
    person: () => send("person", [seed, personCount++]),
  };
}

const DAY = 86_400_000;
const NativeDate = Date;

/** @param {number} days */
export const getDate = (days) => new NativeDate(current.now + days * DAY).toISOString().slice(0, 10);

/** @param {number} days @param {string} [time] */
export const getDateTime = (days, time) =>
  time
    ? `${getDate(days)}T${time.replace(/^\d:/, "0$&").padEnd(8, ":00")}Z`
    : `${new NativeDate(current.now + days * DAY).toISOString().slice(0, 19)}Z`;

/** @param {string} text */
const parseAsUtc = (text) =>
  NativeDate.parse(
    /(?:Z|GMT|UTC|:\d\d(?:\.\d+)? ?[+-]\d\d:?\d\d|^\d{4}(?:-\d\d){0,2})$/.test(text) ? text : `${text}Z`,
  );

/** The clock is the world's, and the time zone is UTC whatever the host's is. */
class WorldDate extends NativeDate {
  /** @param {Data[]} args */
  constructor(...args) {
    const [first = current.now, ...rest] = args;
    super(rest.length ? NativeDate.UTC(first, ...rest) : typeof first === "string" ? parseAsUtc(first) : first);
  }
}
Object.assign(WorldDate, { now: () => current.now, parse: parseAsUtc });
/** @type {Data} */
const datePrototype = NativeDate.prototype;
for (const name of Object.getOwnPropertyNames(datePrototype)) {
  if (/^[gs]etUTC/.test(name)) datePrototype[name.replace("UTC", "")] = datePrototype[name];
  else if (/^to(?:Locale)?(?:Date|Time)?String$/.test(name)) datePrototype[name] = datePrototype.toUTCString;
}
datePrototype.getTimezoneOffset = () => 0;
datePrototype.constructor = WorldDate;
Math.random = () => current.nextFloat();

function rejectMutation() {
  throw new TypeError("a top-level Map or Set is read-only: keep state in db");
}

/** Makes `value` deeply immutable, and returns it. @param {Data} value @returns {Data} */
export function freezeDeep(value) {
  if (typeof value !== "object" || value === null) return value;
  const isPlain = Object.getPrototypeOf(value) === Object.prototype;
  if (!isPlain && (value[Symbol.toStringTag] === "Module" || value instanceof RegExp)) return value;
  if (Object.isFrozen(value)) return value;
  if (!isPlain && (value instanceof Map || value instanceof Set)) {
    Object.assign(value, { set: rejectMutation, add: rejectMutation, delete: rejectMutation, clear: rejectMutation });
    for (const member of value.values()) freezeDeep(member);
  }
  const members = Object.values(Object.freeze(value));
  for (let index = 0; index < members.length; index++)
    if (typeof members[index] === "object") freezeDeep(members[index]);
  return value;
}

Object.assign(globalThis, {
  Date: WorldDate,
  structuredClone: (/** @type {Data} */ value) => JSON.parse(JSON.stringify(value)),
  console: { log: (/** @type {Data[]} */ ...values) => send("log", values) },
});
Object.freeze(globalThis);
