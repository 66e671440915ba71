// Runs in the sandbox: one run of a scenario. The host renders its messages and answers its calls.
import { collectionByRecord, getKey, isForeignRecord, readOnlyDatabase, runWithContext, state } from "./database.js";
import { createRandom, send } from "./environment.js";
import { encodePhrase, format, getSignature } from "./phrases.js";

/** @typedef {import("./types.js").Data} Data @typedef {import("./types.js").Template} Template */
/**
 * Records are identified as `collection\nkey`. See `RunRequest` in src/composer/scenario-run.ts.
 * @typedef {{ name: string, seed: number, textSeed: number, style: string, withholds: boolean, isRelated: boolean,
 *   focus: string[], known: string[], excluded: string[] }} RunRequest
 */

/** Thrown to end a run early. */
export const STOP = Object.freeze({});

/** @param {string} collection @param {Data} record */
const getRecordId = (collection, record) => `${collection}\n${getKey(collection, record)}`;

/** @param {import("./types.js").Scenario} scenario @param {RunRequest} request */
export function runScenario(scenario, request) {
  const textRandom = createRandom(request.textSeed);
  const referenceRandom = createRandom(request.seed + 1);
  const known = new Set(request.known);
  /** The records that this run picked or named. @type {Set<string>} */
  const mentioned = new Set();
  /** @type {(() => unknown)[]} */
  let lookUps = [];
  let isFirstMessage = true;

  /** @param {string} type @param {Data} payload */
  function sendEvent(type, payload) {
    const reply = send(type, payload);
    if (reply === false) throw STOP;
    return reply;
  }
  /** @param {string} reason @returns {never} */
  function skipRun(reason) {
    send("skip", reason);
    throw STOP;
  }
  /** @param {Data} calls @param {boolean} mayFail @returns {Data[]} */
  const sendCalls = (calls, mayFail) => sendEvent("calls", { calls, mayFail });
  /** @type {import("./types.js").ScenarioContext["call"]} */
  const call = (tool, args = {}) => sendCalls([[tool, args]], false)[0].body;

  /** @param {Template} template */
  function pickTemplate(template) {
    const text = typeof template === "string" ? template : textRandom.pick(template ?? []);
    if (typeof text !== "string") throw new TypeError("a template is a string or a list of strings");
    return text;
  }

  /** @type {import("./phrases.js").Encoder} */
  const answerEncoder = {
    pickTemplate,
    encodeObject(_, name) {
      throw new TypeError(`{${name}} is an object: insert one of its fields, as in {${name}.name}`);
    },
  };

  runWithContext(request.seed, readOnlyDatabase, (context) => {
    const referenceContext = { ...context, call, format };

    /** The references to `record` that fit no other record. @param {string} collection @param {Data} record */
    function findUniqueReferences(collection, record) {
      /** @param {Data} row */
      function listReferences(row) {
        const found = [];
        for (const reference of state.collections[collection]?.references?.(row, referenceContext) ?? []) {
          if (!reference) continue;
          const values = reference.values ? { ...row, ...reference.values } : row;
          found.push({ reference, values, signature: getSignature(reference.text, values) });
        }
        return found;
      }
      const key = getKey(collection, record);
      const taken = new Set();
      for (const row of readOnlyDatabase.list(collection))
        if (getKey(collection, row) !== key) for (const { signature } of listReferences(row)) taken.add(signature);
      return listReferences(record).filter(({ signature }) => !taken.has(signature));
    }

    /** @type {import("./phrases.js").Encoder} */
    const userEncoder = {
      pickTemplate,
      encodeObject(record, name) {
        const collection = collectionByRecord.get(record);
        if (collection === undefined) return answerEncoder.encodeObject(record, name);
        const { references, again } = state.collections[collection] ?? {};
        if (!references) throw new TypeError(`{${name}} is a record, but collections.${collection} has no references`);
        const id = getRecordId(collection, record);
        mentioned.add(id);
        const peers = request.focus.filter((other) => other.startsWith(`${collection}\n`));
        if (again && isFirstMessage && peers.length === 1 && peers[0] === id && known.has(id))
          return { type: "phrase", phrase: encodePhrase(again, record, userEncoder) };
        const candidates = findUniqueReferences(collection, record);
        const preferred = candidates.filter(({ reference }) => !reference.lookUp === (request.style === "direct"));
        const chosen = referenceRandom.pick(preferred.length ? preferred : candidates);
        if (!chosen) skipRun(`every reference of collections.${collection} fits several records`);
        const phrase = encodePhrase(chosen.reference.text, chosen.values, userEncoder);
        if (chosen.reference.lookUp && !known.has(id)) lookUps.push(chosen.reference.lookUp);
        known.add(id);
        return { type: "phrase", phrase };
      },
    };

    /** @param {string} collection @param {Data[]} matches */
    function pickRecord(collection, matches) {
      /** @param {string[]} ids @param {boolean} isIncluded */
      const filterByIds = (ids, isIncluded) =>
        ids.length ? matches.filter((row) => ids.includes(getRecordId(collection, row)) === isIncluded) : undefined;
      const focused = request.isRelated ? filterByIds(request.focus, true) : undefined;
      const record = context.random.pick(focused?.length ? focused : (filterByIds(request.excluded, false) ?? matches));
      if (!record) skipRun(`no record of the collection "${collection}" matches`);
      mentioned.add(getRecordId(collection, record));
      return record;
    }

    scenario.run({
      ...referenceContext,
      skip: () => skipRun("the scenario called skip()"),
      callAll: (/** @type {Data} */ calls) => (calls.length ? sendCalls(calls, false).map(({ body }) => body) : []),
      attempt: (/** @type {string} */ tool, args = {}) => sendCalls([[tool, args]], true)[0],
      derived(/** @type {Data} */ value) {
        send("derived", [value]);
        return value;
      },
      pick(/** @type {string} */ collection, /** @type {Data} */ predicate) {
        const isEligible = (/** @type {Data} */ row) =>
          collection === state.user?.resource || !isForeignRecord(collection, row);
        return pickRecord(collection, readOnlyDatabase.list(collection, predicate).filter(isEligible));
      },
      pickForeign(/** @type {string} */ collection, /** @type {Data} */ predicate) {
        const matches = readOnlyDatabase.list(collection, predicate).filter((row) => isForeignRecord(collection, row));
        return pickRecord(collection, matches);
      },
      user(/** @type {Template} */ template, /** @type {Data} */ values, /** @type {Data} */ { withheld } = {}) {
        if (withheld && request.withholds && isFirstMessage) {
          sendEvent("user", encodePhrase(withheld.request, values, userEncoder));
          sendEvent("assistant", { ...encodePhrase(withheld.question, values, answerEncoder), outcome: "askMissing" });
          sendEvent("user", encodePhrase(withheld.reply, values, userEncoder));
        } else sendEvent("user", encodePhrase(template, values, userEncoder));
        isFirstMessage = false;
        const pending = lookUps;
        lookUps = [];
        for (const lookUp of pending) lookUp();
      },
      confirm(/** @type {Template} */ template, /** @type {Data} */ values) {
        sendEvent("confirm", encodePhrase(template, values, answerEncoder));
      },
      assistant(/** @type {Template} */ template, /** @type {Data} */ values, /** @type {Data} */ options) {
        sendEvent("assistant", { ...encodePhrase(template, values, answerEncoder), ...options });
      },
    });
  });
  return { mentioned: [...mentioned], known: [...known] };
}
