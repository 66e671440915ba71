// Runs in the sandbox: the commands that the host invokes.
import { getInitialRows, readOnlyDatabase, runTransaction, runWithContext, selectWorld, state } from "./database.js";
import { current } from "./environment.js";
import { format } from "./phrases.js";
import { runScenario, STOP } from "./scenarios.js";

/** @typedef {import("./types.js").Data} Data */

class Failure {
  /** @param {number} status @param {string} message @param {Data} body */
  constructor(status, message, body) {
    Object.assign(this, { status, message, body });
  }
}

/** @param {number} status @param {string} message @param {Data} body */
function fail(status, message, body) {
  if (!Number.isInteger(status) || status < 400 || status > 599 || typeof message !== "string")
    throw new TypeError(`fail takes a status from 400 to 599 and a message, not ${status} and ${message}`);
  throw new Failure(status, message, body);
}

/** @param {Record<string, Data> | undefined} entries @param {(entry: Data) => Data} describe */
const describeEntries = (entries, describe) =>
  Object.fromEntries(Object.entries(entries ?? {}).map(([name, entry]) => [name, describe(entry)]));

/** @param {import("./types.js").Script} script */
export function createDispatcher(script) {
  state.collections = script.collections ?? {};
  /** @type {Record<string, (payload: Data) => Data>} */
  const commands = {
    describe: () => ({
      exports: Object.keys(script),
      collections: describeEntries(script.collections, (entry) => ({ key: entry?.key, seed: typeof entry?.seed })),
      handlers: describeEntries(script.handlers, (handler) => typeof handler),
      scenarios: describeEntries(script.scenarios, (entry) => ({
        ...entry,
        run: typeof entry?.run === "function" ? String(entry.run) : undefined,
      })),
    }),
    describeCollection: (name) =>
      runWithContext(current.seed, readOnlyDatabase, (context) => {
        const records = readOnlyDatabase.list(name);
        const { key = "id", references } = state.collections[name] ?? {};
        const texts =
          records[0] && references?.(records[0], { ...context, format }).flatMap((it) => (it ? it.text : []));
        return { key, records, references: texts ?? [] };
      }),
    selectWorld,
    getInitialRows,
    getSystemContext: () =>
      runWithContext(current.seed, readOnlyDatabase, (context) => script.systemContext?.(context)),
    runHandler({ name, args, seed }) {
      try {
        return runTransaction(seed, (context) => {
          context.fail = fail;
          const body = script.handlers?.[name]?.(args, context);
          if (body instanceof Promise) throw new TypeError("a handler cannot be async");
          return body;
        });
      } catch (thrown) {
        if (thrown instanceof Failure) return { failure: thrown };
        throw thrown;
      }
    },
    runScenario(request) {
      try {
        return runScenario(/** @type {Data} */ (script.scenarios)[request.name], request);
      } catch (thrown) {
        if (thrown !== STOP) throw thrown;
      }
    },
  };
  return (/** @type {string} */ command, /** @type {string} */ payload) =>
    JSON.stringify(commands[command]?.(JSON.parse(payload))) ?? "";
}
