import { expect, test } from "vitest";
import { openDataset } from "../../src/dataset/open.js";
import { generate } from "../../src/run/generate.js";
import { buildOpenApi } from "../inference/spec-dsl.js";
import { createTempDirectory } from "../run/harness.js";
import { writeSpecFile } from "../spec/support.js";

test("a list of people does not repeat each name as first and last name", async () => {
  const spec = buildOpenApi(["GET /users >[User]", "GET /users/{id} >User"], {
    User: "{id!,displayName!,firstName!,lastName!}",
  });
  const { dir } = await generate({ specs: [writeSpecFile(spec)], count: 60, jobs: 1, out: createTempDirectory() });
  const rows = await Array.fromAsync((await openDataset(dir)).rows());
  const listLines = rows.flatMap(({ messages }) =>
    messages.flatMap(({ content = "" }) => content.match(/^- .*/gm) ?? []),
  );
  expect(listLines.length).toBeGreaterThan(0);
  expect(listLines.filter((line) => /^- (.+) \(full name: \1\)/.test(line))).toEqual([]);
});
