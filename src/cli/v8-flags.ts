/**
 * Tunes V8 for row generation. The flags apply to the whole process, so the library never sets them. Call this after
 * the modules have loaded, since changing a flag invalidates their code cache.
 */
export function tuneV8ForGeneration(): void {
  // Loaded here, so that other commands start without it.
  const { setFlagsFromString } = process.getBuiltinModule("node:v8");
  // Thousands of functions are moderately hot. At the default count, optimising them costs more time than it saves.
  setFlagsFromString("--invocation-count-for-turbofan=30000");
  // A batch of worlds can survive one scavenge, from which V8 would infer that their allocation sites are long-lived.
  setFlagsFromString("--no-allocation-site-pretenuring");
}
