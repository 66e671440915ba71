import { createHash } from "node:crypto";
import { ApidrillError, getErrorMessage } from "../core/errors.js";
import { getOwnProperty, isObject, type Json, type JsonObject } from "../core/json.js";
import { DynamicRefResolver } from "./dynamic-refs.js";
import { LIMITS } from "./limits.js";
import { parseText } from "./parse.js";
import { OperationError, toPointerSegment } from "./raw.js";
import type { RefPolicy } from "./ref-policy.js";
import { getSourceLabel, readSource, redactAddress } from "./source.js";

interface SpecFile {
  url: URL;
  root: Json;
}

const COMPONENT = /^(?:(?:\/components\/schemas|.*\/definitions|.*\/\$defs)?\/([^/]+))?$/;

/** Calls `visit` on every object, with the nearest enclosing one that has definitions of its own. */
function forEachObject(
  value: Json | undefined,
  visit: (node: JsonObject, scope?: JsonObject) => void,
  scope?: JsonObject,
): void {
  if (typeof value !== "object" || value === null) return;
  if (Array.isArray(value)) {
    for (const item of value) forEachObject(item, visit, scope);
    return;
  }
  const innerScope = value.$defs || value.definitions ? value : scope;
  visit(value, innerScope);
  for (const key in value) {
    const member = value[key];
    if (typeof member === "object") forEachObject(member, visit, innerScope);
  }
}

function safeDecodeUri(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function resolvePointer(root: Json | undefined, pointer: string): Json | undefined {
  let current = root;
  for (const segment of pointer.split("/").slice(1)) {
    const key = segment.replaceAll("~1", "/").replaceAll("~0", "~");
    current = Array.isArray(current)
      ? current[Number(key)]
      : isObject(current)
        ? getOwnProperty(current, key)
        : undefined;
  }
  return current;
}

/** A spec's main file and those that it refers to. A `$ref` is looked up on use, so an unused broken one costs nothing. */
export class DocumentStore {
  readonly #main: SpecFile;
  /** By URL: the file, or why it could not be read. */
  readonly #files = new Map<string, SpecFile | string>();
  /** For a `$ref` outside the main file: the file that holds it. */
  readonly #containingFiles = new Map<JsonObject, SpecFile>();
  /** For a `$ref` inside a self-contained schema, such as a tool's: that schema. */
  readonly #scopes = new Map<JsonObject, JsonObject>();
  readonly #anchors = new Map<string, JsonObject>();
  readonly #names = new Map<JsonObject, string>();
  readonly #targets = new Map<JsonObject | string, Json>();

  readonly #dynamicRefs = new DynamicRefResolver((node) => {
    try {
      return this.getRefTarget(node);
    } catch (error) {
      if (error instanceof OperationError) return undefined;
      throw error;
    }
  });
  #hasDynamicRefs = false;

  constructor(url: URL, root: Json) {
    this.#main = { url, root };
    this.#files.set(url.href, this.#main);
  }

  /** Reads every referenced file that `policy` allows, up to `remainingBytes` in total. */
  async loadReferencedFiles(policy: RefPolicy, remainingBytes: number): Promise<void> {
    const queue = [this.#main];
    for (const file of queue) {
      for (const address of this.#indexFile(file)) {
        if (this.#anchors.has(address) || !URL.canParse(address, file.url.href)) continue;
        const url = new URL(address, file.url);
        if (this.#files.has(url.href)) continue;
        if (this.#files.size > LIMITS.files) {
          throw new ApidrillError(
            "too-large",
            `${getSourceLabel(this.#main.url)} refers to more than ${LIMITS.files} files.`,
          );
        }
        try {
          const denialReason = await policy(url, file.url);
          if (denialReason) throw new Error(denialReason);
          const text = await readSource(url, getSourceLabel(url), remainingBytes);
          remainingBytes -= Buffer.byteLength(text);
          const loaded = { url, root: parseText(text, getSourceLabel(url)) };
          this.#files.set(url.href, loaded);
          queue.push(loaded);
        } catch (error) {
          if (error instanceof ApidrillError && error.code === "too-large") throw error;
          this.#files.set(url.href, getErrorMessage(error).replace(/\.$/, ""));
        }
      }
    }
    if (this.#hasDynamicRefs) this.#dynamicRefs.resolveDocuments(queue.map(({ root }) => root));
  }

  /**
   * Records the location of each `$ref` and anchor in `file`, and returns the addresses of the files that it
   * references.
   */
  #indexFile(file: SpecFile): Set<string> {
    const addresses = new Set<string>();
    forEachObject(file.root, (node, scope) => {
      if (typeof node.$anchor === "string") this.#anchors.set(`#${node.$anchor}`, node);
      if (typeof node.$dynamicAnchor === "string") this.#anchors.getOrInsert(`#${node.$dynamicAnchor}`, node);
      if (typeof node.$dynamicRef === "string") this.#hasDynamicRefs = true;
      if (typeof node.$id === "string") this.#anchors.set(node.$id, node);
      if (typeof node.$ref !== "string") return;
      if (file !== this.#main) this.#containingFiles.set(node, file);
      if (scope && scope !== file.root) this.#scopes.set(node, scope);
      if (!node.$ref.startsWith("#")) addresses.add(splitRef(node.$ref)[0]);
    });
    return addresses;
  }

  /** Returns the target of `node.$ref`. Throws an OperationError with the reason if it cannot be resolved. */
  getRefTarget(node: JsonObject): Json {
    const ref = String(node.$ref);
    const key = this.#containingFiles.has(node) || this.#scopes.has(node) ? node : ref;
    let target = this.#dynamicRefs.targets.get(node) ?? this.#targets.get(key);
    if (target === undefined) {
      target = this.#findTarget(node, ref);
      this.#targets.set(key, target);
    }
    return target;
  }

  #findTarget(node: JsonObject, ref: string): Json {
    const [address, fragment] = splitRef(ref);
    const pointer = safeDecodeUri(fragment);
    const containingFile = this.#containingFiles.get(node) ?? this.#main;
    const createUnresolvedError = (reason: string) =>
      new OperationError(`$ref "${redactAddress(ref)}" was not followed: ${reason}`);
    let root = address ? this.#anchors.get(address) : containingFile.root;
    if (root === undefined) {
      const file = URL.canParse(address, containingFile.url.href)
        ? this.#files.get(new URL(address, containingFile.url).href)
        : undefined;
      if (typeof file !== "object") throw createUnresolvedError(file ?? "it is not a valid address");
      root = file.root;
    }
    const scope = address ? undefined : this.#scopes.get(node);
    const isAnchor = pointer !== "" && !pointer.startsWith("/");
    const target = isAnchor
      ? this.#anchors.get(`#${pointer}`)
      : (resolvePointer(scope, pointer) ?? resolvePointer(root, pointer));
    if (target === undefined || target === null) throw createUnresolvedError("nothing is there");
    const component = COMPONENT.exec(pointer);
    const name = component && (component[1] ?? /([^/]+?)(?:\.\w+)?$/.exec(safeDecodeUri(address))?.[1]);
    if (name && isObject(target) && !this.#names.has(target)) this.#names.set(target, name);
    return target;
  }

  /** Resolves a parameter, body, response or path item through its references. Siblings of a `$ref` take precedence. */
  resolveObject(value: Json | undefined): JsonObject {
    let node = isObject(value) ? value : {};
    let overrides: JsonObject | undefined;
    for (let hops = 0; typeof node.$ref === "string"; hops++) {
      if (hops > LIMITS.nesting) throw new OperationError(`$ref "${redactAddress(node.$ref)}" leads back to itself`);
      if (Object.keys(node).length > 1) {
        const { $ref, ...siblings } = node;
        overrides = { ...siblings, ...overrides };
      }
      const target = this.getRefTarget(node);
      node = isObject(target) ? target : {};
    }
    return overrides ? { ...node, ...overrides } : node;
  }

  /** The component name under which a schema has been referred to. */
  getComponentName(node: JsonObject): string | undefined {
    return this.#names.get(node);
  }

  #getLoadedFiles(): SpecFile[] {
    return [...this.#files.values()].filter((file) => typeof file === "object");
  }

  visitObjects(visit: (node: JsonObject) => void): void {
    for (const file of this.#getLoadedFiles()) forEachObject(file.root, visit);
  }

  /** JSON pointers of the given objects, found in one walk. Outside the main file they start with the file's name. */
  findPointers(nodes: ReadonlySet<Json>): Map<Json, string> {
    const pointers = new Map<Json, string>();
    for (const file of nodes.size ? this.#getLoadedFiles() : []) {
      const prefix = file === this.#main ? "" : `${getSourceLabel(file.url)}#`;
      const keys: string[] = [];
      const visitValue = (value: Json | undefined): void => {
        if (typeof value !== "object" || value === null) return;
        if (nodes.has(value) && !pointers.has(value)) pointers.set(value, prefix + keys.map(toPointerSegment).join(""));
        for (const key in value) {
          keys.push(key);
          visitValue((value as JsonObject)[key]);
          keys.pop();
        }
      };
      visitValue(file.root);
    }
    return pointers;
  }

  computeHash(): string {
    const hash = createHash("sha256");
    for (const file of this.#getLoadedFiles()) hash.update(JSON.stringify(file.root));
    return hash.digest("hex");
  }
}

function splitRef(ref: string): [address: string, fragment: string] {
  const index = ref.indexOf("#");
  return index < 0 ? [ref, ""] : [ref.slice(0, index), ref.slice(index + 1)];
}
