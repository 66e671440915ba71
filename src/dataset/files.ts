import { createHash, type Hash, hash } from "node:crypto";
import { createReadStream, existsSync, statSync } from "node:fs";
import { rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { SPLITS, type Split } from "../planner/task.js";

export const DEFAULT_ROOT = "datasets";

export const FILES = {
  /** Written last: its presence marks the data set as finished. */
  manifest: "manifest.json",
  /** The progress of an unfinished run. */
  checkpoint: "unfinished.json",
  catalog: "catalog.json",
  tools: "tools.json",
  domain: "domain.json",
  model: "model.json",
  profile: "profile.json",
} as const;

export const getSplitFileName = (split: Split): string => `${split}.jsonl`;

export const fileExists = (dir: string, name: string): boolean => existsSync(join(dir, name));

export const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;

export const isDirectory = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

export const mapSplits = <T>(createValue: (split: Split) => T): Record<Split, T> =>
  Object.fromEntries(SPLITS.map((split) => [split, createValue(split)])) as Record<Split, T>;

export const computeSha256 = (content: string | Buffer): string => hash("sha256", content);

/** Returns the undigested SHA-256 hash of the file at `path`, which can still be updated. */
export async function hashFile(path: string): Promise<Hash> {
  const hash = createHash("sha256");
  for await (const bytes of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(bytes);
  return hash;
}

export const TEMP_SUFFIX = ".draft";

/** Writes `content` to `path` atomically: after a crash the file is either unchanged or complete. */
export async function replaceFile(path: string, content: string | Buffer): Promise<void> {
  await writeFile(path + TEMP_SUFFIX, content, { flush: true });
  await rename(path + TEMP_SUFFIX, path);
}
