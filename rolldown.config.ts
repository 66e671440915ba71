import { chmod } from "node:fs/promises";
import { resolve, sep } from "node:path";
import { type ChunkingContext, defineConfig } from "rolldown";
import manifest from "./package.json" with { type: "json" };

/**
 * Each of these modules gets one chunk, with all that it imports and no earlier one does. By default, a chunk is made
 * for each set of importers, and `generate` would load over a hundred.
 */
const CHUNK_ROOTS = {
  base: "src/cli/main.ts",
  dataset: "src/dataset/open.ts",
  inference: "src/inference/inspect.ts",
  engine: "src/simulator/engine.ts",
  generate: "src/run/generate.ts",
};

function getChunkName(moduleId: string, context: ChunkingContext): string | undefined {
  // The library must not load the command line's modules.
  if (moduleId.startsWith(resolve("src/cli") + sep)) return undefined;
  const dependents = new Set([moduleId]);
  for (const id of dependents)
    for (const importer of context.getModuleInfo(id)?.importers ?? []) dependents.add(importer);
  return Object.entries(CHUNK_ROOTS).find(([, root]) => dependents.has(resolve(root)))?.[0];
}

// Bundled, since finding and linking some hundred small modules would slow every start.
export default defineConfig({
  input: { index: "src/index.ts", "cli/main": "src/cli/main.ts", "run/thread": "src/run/thread.ts" },
  platform: "node",
  preserveEntrySignatures: "allow-extension",
  external: Object.keys(manifest.dependencies).map((name) => new RegExp(`^${RegExp.escape(name)}(/|$)`)),
  // npm sets the execute bit only when it links the command, and every build writes the file anew.
  plugins: [{ name: "executable-bin", writeBundle: () => chmod(manifest.bin.apidrill, 0o755) }],
  output: {
    dir: "dist",
    cleanDir: true,
    chunkFileNames: "chunks/[name]-[hash].js",
    codeSplitting: { groups: [{ name: getChunkName, includeDependenciesRecursively: false }] },
  },
});
