import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { getErrorMessage, UsageError } from "../core/errors.js";
import { DEFAULT_ROOT, FILES, fileExists, isDirectory } from "./files.js";
import { type Manifest, readManifest } from "./manifest.js";

export type Listed = { dir: string } & (
  | { state: "finished"; manifest: Manifest }
  | { state: "unfinished" }
  | { state: "unreadable"; problem: string }
);

/** `datasets/<api>/<version>` is two deep. */
const MAX_SEARCH_DEPTH = 2;
const compareNatural = (a: string, b: string): number => a.localeCompare(b, "en", { numeric: true });

async function findDatasets(dir: string, depth: number): Promise<Listed[]> {
  if (fileExists(dir, FILES.manifest)) {
    try {
      return [{ dir, state: "finished", manifest: await readManifest(dir) }];
    } catch (error) {
      return [{ dir, state: "unreadable", problem: getErrorMessage(error) }];
    }
  }
  if (fileExists(dir, FILES.checkpoint)) return [{ dir, state: "unfinished" }];
  if (depth === 0) return [];
  const names = (await readdir(dir, { withFileTypes: true }))
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name);
  const datasets: Listed[] = [];
  for (const name of names.sort(compareNatural)) datasets.push(...(await findDatasets(join(dir, name), depth - 1)));
  return datasets;
}

/** Lists the data sets in or under `root`, `datasets` by default, sorted by API and version. */
export async function listDatasets({ root }: { root?: string } = {}): Promise<Listed[]> {
  if (root !== undefined && !isDirectory(root)) throw new UsageError(`There is no folder ${root}.`);
  return isDirectory(root ?? DEFAULT_ROOT) ? findDatasets(root ?? DEFAULT_ROOT, MAX_SEARCH_DEPTH) : [];
}
