import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Gives the run one temporary directory, which is removed with everything that the tests left in it. */
export default function createTempRoot() {
  const root = mkdtempSync(join(tmpdir(), "apidrill-tests-"));
  process.env.TMPDIR = root;
  return () => rmSync(root, { recursive: true, force: true, maxRetries: 3 });
}
