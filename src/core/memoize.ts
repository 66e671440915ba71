interface Cache<Key, Value> {
  get(key: Key): Value | undefined;
  has(key: Key): boolean;
  set(key: Key, value: Value): unknown;
}

/** Caches the results of `compute` in `cache`, keyed by the identity of its argument. */
export function memoize<Key, Value>(
  compute: (key: Key) => Value,
  cache: Cache<Key, Value> = new Map(),
): (key: Key) => Value {
  return (key) => {
    let value = cache.get(key);
    if (value === undefined && !cache.has(key)) {
      value = compute(key);
      cache.set(key, value);
    }
    return value as Value;
  };
}

/** Like `memoize`, for module-level use: a result is garbage-collected with its key. */
export const memoizeWeak = <Key extends object, Value>(compute: (key: Key) => Value): ((key: Key) => Value) =>
  memoize(compute, new WeakMap());

const MAX_BOUNDED_SIZE = 20_000;

/** Like `memoize`, for module-level use where keys may be data: the cache is cleared when it is full. */
export function memoizeBounded<Value>(compute: (text: string) => Value): (text: string) => Value {
  const cache = new Map<string, Value>();
  const lookUp = memoize(compute, cache);
  return (text) => {
    if (cache.size > MAX_BOUNDED_SIZE) cache.clear();
    return lookUp(text);
  };
}
