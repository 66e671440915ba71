import { readFileSync } from "node:fs";
import variant from "@jitl/quickjs-wasmfile-release-sync";
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSSyncVariant,
} from "quickjs-emscripten-core";
import { getOwnProperty, type Json } from "../../core/json.js";
import { resolvePackageFile } from "../../core/package-file.js";
import type { ScriptSource } from "../profile.js";
import { createScriptError } from "./errors.js";
import { freezeTopLevel, resolveImport } from "./source.js";

declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => never };

const RUNTIME_PREFIX = "apidrill:";
const MAIN_MODULE = `${RUNTIME_PREFIX}main.js`;
/** QuickJS polls once in 10,000 loop iterations or calls. Unlike a timeout, a count is equal on every machine. */
const MAX_POLLS = 1000;
const MAX_HOST_MESSAGES = 20_000;
const MAX_MESSAGE_CHARACTERS = 16_000_000;
const MAX_STACK_BYTES = 200_000;
/** In pages of 64 KiB: 16 and 128 MiB. */
const MEMORY_PAGES = { initial: 256, maximum: 2048 };

/** Message type → the function that answers it. Payloads come from assets/script, which no script can import. */
export type HostFunctions = Readonly<Record<string, (payload: never) => unknown>>;

/** A script in QuickJS, where it reaches nothing but the functions that each invocation is given. */
export class Sandbox {
  readonly #context: QuickJSContext;
  readonly #source: ScriptSource;
  readonly #dispatch: QuickJSHandle;
  /** One for each invocation in progress: a scenario's call invokes a handler. */
  readonly #frames: HostFunctions[] = [];
  readonly #commandHandles = new Map<string, QuickJSHandle>();
  #pollCount = 0;
  #messageCount = 0;
  /** Thrown by a host function. It is rethrown on the host, so that the script cannot catch it. */
  #hostError: unknown;

  constructor(context: QuickJSContext, source: ScriptSource) {
    this.#context = context;
    this.#source = source;
    const { runtime } = context;
    runtime.setMaxStackSize(MAX_STACK_BYTES);
    runtime.setInterruptHandler(() => ++this.#pollCount > MAX_POLLS || this.#messageCount > MAX_HOST_MESSAGES);
    runtime.setModuleLoader(
      (name) => this.#guardHost(() => this.#loadModule(name)),
      (importer, specifier) => this.#guardHost(() => resolveModule(importer, specifier, source)),
    );
    const host = context.newFunction("host", (type, payload) => {
      const reply = this.#guardHost(() => this.#answerMessage(context.getString(type), context.getString(payload)));
      return reply === undefined ? undefined : context.newString(reply);
    });
    context.setProp(context.global, "host", host);
    const main = `import { createDispatcher } from "./runtime.js"; import * as script from "script";
      export const dispatch = createDispatcher(script);`;
    const exports = this.#unwrap("loading", () => context.evalCode(main, MAIN_MODULE, { type: "module" }));
    this.#dispatch = context.getProp(exports, "dispatch");
    if (context.typeof(this.#dispatch) !== "function")
      throw createScriptError(source.entry, "a script cannot use await");
  }

  /** Runs a command of assets/script/runtime.js. `subject` names what is run, for errors: `handler "cancelOrder"`. */
  invoke(command: string, payload: unknown, subject: string, functions: HostFunctions = {}): Json | undefined {
    const context = this.#context;
    if (!this.#frames.length) [this.#pollCount, this.#messageCount] = [0, 0];
    this.#frames.push(functions);
    const commandHandle = this.#commandHandles.getOrInsertComputed(command, () => context.newString(command));
    const payloadHandle = context.newString(JSON.stringify(payload));
    const args = [commandHandle, payloadHandle];
    try {
      const result = this.#unwrap(subject, () => context.callFunction(this.#dispatch, context.undefined, args));
      const text = result.consume((handle) => context.getString(handle));
      if (text.length > MAX_MESSAGE_CHARACTERS)
        throw createScriptError(this.#source.entry, `${subject}: the result is too large`);
      return text === "" ? undefined : JSON.parse(text);
    } finally {
      payloadHandle.dispose();
      this.#frames.pop();
    }
  }

  #guardHost<Result>(action: () => Result): Result {
    try {
      return action();
    } catch (error) {
      this.#hostError ??= error;
      throw new Error("The host stopped the script");
    }
  }

  #answerMessage(type: string, payload: string): string | undefined {
    this.#messageCount++;
    if (type === "log") {
      console.error(...JSON.parse(payload));
      return undefined;
    }
    const answer = this.#frames.findLast((functions) => Object.hasOwn(functions, type))?.[type];
    if (!answer)
      throw createScriptError(this.#source.entry, "a context was used outside the function that received it");
    return JSON.stringify(answer(JSON.parse(payload) as never));
  }

  #loadModule(name: string): string {
    if (name.startsWith(RUNTIME_PREFIX))
      return readFileSync(resolvePackageFile(`assets/script/${name.slice(RUNTIME_PREFIX.length)}`), "utf8");
    const text = getOwnProperty(this.#source.files, name);
    if (text === undefined) throw createScriptError(name, "the script has no such file");
    return freezeTopLevel(name, text, "apidrill/freeze");
  }

  #unwrap(subject: string, run: () => ReturnType<QuickJSContext["evalCode"]>): QuickJSHandle {
    const result = run();
    const hostError = this.#hostError;
    this.#hostError = undefined;
    if (!result.error && hostError === undefined) return result.value;
    const isInterrupted = this.#pollCount > MAX_POLLS || this.#messageCount > MAX_HOST_MESSAGES;
    // Reading the error runs code in the sandbox, which must not be interrupted.
    [this.#pollCount, this.#messageCount] = [0, 0];
    const thrown = result.error && this.#context.dump(result.error);
    result.dispose();
    if (hostError !== undefined) throw hostError;
    const frames = String(thrown?.stack).matchAll(/(?:\(|at )([^()\n]+?):(\d+)(?::\d+)?\)?$/gm);
    const [, file, line] = frames.find(([, name = ""]) => Object.hasOwn(this.#source.files, name)) ?? [];
    const cause = isInterrupted ? "it does not finish; check for an endless loop" : describeThrown(thrown);
    throw createScriptError(file ? `${file}:${line}` : this.#source.entry, `${subject}: ${cause}`);
  }
}

function describeThrown(thrown: { name?: string; message?: string } | null | undefined): string {
  // With no memory left, QuickJS cannot create the error and throws null.
  if (!thrown?.message) return thrown === null ? "out of memory" : `it threw ${JSON.stringify(thrown)}`;
  const isFrozen = /read-only|not extensible|could not delete/.test(thrown.message);
  const hint = isFrozen ? " (records and top-level constants are frozen: copy them, or use db.update)" : "";
  return `${thrown.name}: ${thrown.message}${hint}`;
}

function resolveModule(importer: string, specifier: string, { entry }: ScriptSource): string {
  if (importer.startsWith(RUNTIME_PREFIX)) return specifier === "script" ? entry : RUNTIME_PREFIX + specifier.slice(2);
  return specifier === "apidrill/freeze" ? `${RUNTIME_PREFIX}freeze.js` : resolveImport(importer, specifier);
}

export async function createSandbox(source: ScriptSource): Promise<Sandbox> {
  const wasmMemory = new WebAssembly.Memory(MEMORY_PAGES);
  const quickJs = await newQuickJSWASMModuleFromVariant(
    newVariant(variant as unknown as QuickJSSyncVariant, { wasmMemory }),
  );
  return new Sandbox(quickJs.newContext(), source);
}
