export type Scalar = string | number | boolean;
export type Json = Scalar | null | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

/** Property names from the root of a value. Empty means the value itself. */
export type FieldPath = readonly string[];

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const isScalar = (value: unknown): value is Scalar =>
  typeof value === "string" || typeof value === "number" || typeof value === "boolean";

/** Reads an own property, so that a field called `constructor` is an ordinary field. */
export const getOwnProperty = <T>(object: Readonly<Record<string, T>>, key: string): T | undefined =>
  Object.hasOwn(object, key) ? object[key] : undefined;

/** Writes an own property, so that a field called `__proto__` is an ordinary field. */
export function setOwnProperty<T>(object: Record<string, T>, key: string, value: T): void {
  if (key !== "__proto__") object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

export function getPath(value: Json | undefined, path: FieldPath): Json | undefined {
  let current = value;
  for (const key of path) current = isObject(current) ? getOwnProperty(current, key) : undefined;
  return current;
}

/** Returns a copy of `root` with `value` at `path`. Copies each object along `path` and mutates none. */
export function copyWithPath(root: Json | undefined, path: FieldPath, value: Json): Json {
  const [key, ...rest] = path;
  if (key === undefined) return value;
  const copy = isObject(root) ? { ...root } : {};
  setOwnProperty(copy, key, copyWithPath(getOwnProperty(copy, key), rest, value));
  return copy;
}

export function isSamePath(a: FieldPath, b: FieldPath): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}

/** Calls `visit` for every scalar inside a value, with the nearest property name. */
export function forEachLeaf(value: Json | undefined, visit: (leaf: Scalar, key: string) => void, key = ""): void {
  if (value === null || value === undefined) return;
  if (typeof value !== "object") visit(value, key);
  else if (Array.isArray(value)) for (const item of value) forEachLeaf(item, visit, key);
  else for (const name in value) forEachLeaf(value[name], visit, name);
}

export const containsLeaf = (value: Json | undefined, leaf: Json): boolean =>
  typeof value === "object" && value !== null
    ? Object.values(value).some((member) => containsLeaf(member, leaf))
    : value === leaf;

/** JSON text with sorted keys: equal values give equal text. */
export function toCanonicalJson(value: Json | undefined): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value ?? null);
  let members = "";
  if (Array.isArray(value)) {
    for (const member of value) members += `${members && ","}${toCanonicalJson(member)}`;
    return `[${members}]`;
  }
  for (const key of Object.keys(value).sort())
    members += `${members && ","}${JSON.stringify(key)}:${toCanonicalJson(value[key])}`;
  return `{${members}}`;
}

export function isSameJson(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true;
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((member, index) => isSameJson(member, b[index]));
  if (!isObject(a) || !isObject(b)) return false;
  const names = Object.keys(a);
  return names.length === Object.keys(b).length && names.every((name) => isSameJson(a[name], getOwnProperty(b, name)));
}
