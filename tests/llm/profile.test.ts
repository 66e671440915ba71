import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { openDataset } from "../../src/dataset/open.js";
import { inferApiModel } from "../../src/inference/infer.js";
import { groupOperations } from "../../src/llm/profile/groups.js";
import { readPrompt } from "../../src/llm/prompts.js";
import { createScriptedResponder } from "../../src/llm/scripted/responder.js";
import { getEntrySource } from "../../src/profile/provenance.js";
import { listEntries, mergeModules } from "../../src/profile/script/module-edits.js";
import { createProfile } from "../../src/run/create-profile.js";
import { estimateRun, generate } from "../../src/run/generate.js";
import { testScript } from "../../src/run/test-script.js";
import { readCatalog } from "../../src/spec/read.js";
import { createTempDirectory, LIBRARY, runCli } from "../run/harness.js";
import { startModelServer } from "./setup.js";

const DELETE_SCENARIO = `export const scenarios = {
  deleteBook: { tools: ["deleteBook"], run({ pick, user, call, assistant }) {
    const book = pick("book");
    user("Delete {book}.", { book });
    call("deleteBook", { bookId: book.id });
    assistant("I deleted the book.");
  } },
};`;
const FIXTURE = readFileSync(fileURLToPath(new URL("../fixtures/script/script.js", import.meta.url)), "utf8");
const MODULE = mergeModules("library.js", FIXTURE, DELETE_SCENARIO, new Set());
const toCodeBlock = (code) => `Here it is.\n\n\`\`\`js\n${code}\n\`\`\``;

/** A model that gives `modules` in turn as the writer, and `verdicts` as the judge. */
async function startAuthor(modules, verdicts = []) {
  const prompts = { writer: [], judge: [] };
  const respondToRows = createScriptedResponder();
  const { settings } = await startModelServer((request) => {
    if (request.system.startsWith(readPrompt("review-scenarios")))
      return { text: JSON.stringify({ failures: verdicts[prompts.judge.push(request.users[0]) - 1] ?? [] }) };
    if (!request.system.startsWith(readPrompt("write-script").slice(0, 200))) return respondToRows(request);
    return { text: modules[prompts.writer.push(request.users[0]) - 1] ?? toCodeBlock("") };
  });
  const directory = createTempDirectory();
  const out = join(directory, "profile.yaml");
  return { prompts, model: settings, directory, out, modulePath: join(directory, "profile-script/town-library.js") };
}

test("profile --judge-model sends the reviews to that model", async () => {
  const { model, out } = await startAuthor([toCodeBlock(MODULE)]);
  const judge = await startAuthor([]);
  const modelFlags = ["--model", model.model, "--no-cache"];
  const judgeFlags = ["--judge-model", judge.model.model];
  expect((await runCli(["profile", LIBRARY, "--out", out, ...modelFlags, ...judgeFlags])).code).toBe(0);
  expect([judge.prompts.writer.length, judge.prompts.judge.length]).toEqual([0, 1]);
});

test("a fault is sent back, and the repair replaces only its entries", async () => {
  const faulty = MODULE.replace('call("getBook", { bookId: book.id })', 'call("getBook", { bookId: book.title })');
  const repair = `export const scenarios = { ${listEntries("a.js", MODULE).get("scenarios.askPageCount")} };`;
  const corrections = '\n```json\n{"operations": {"listBooks": {"writes": false}, "getBook": {"writes": "no"}}}\n```';
  const { prompts, model, out, modulePath } = await startAuthor([
    toCodeBlock(faulty) + corrections,
    toCodeBlock(repair),
  ]);
  const { dropped, profile } = await createProfile({ specs: [LIBRARY], out, model });
  expect(prompts.writer[0]).toMatch(/## updateBook \(PATCH .*\n.*\nargs: \{\n {2}bookId: integer/);
  expect(prompts.writer[1]).toMatch(/scenarios\.askPageCount: getBook\(.*failed with 400/);
  expect([prompts.writer.length, prompts.judge.length]).toEqual([2, 1]);
  expect(dropped).toMatchObject([{ path: ["operations.getBook.writes"] }]);
  expect(prompts.judge[0]).toMatch(/call: updateBook .*result: /);
  expect(readFileSync(modulePath, "utf8")).toBe(MODULE);
  expect(profile.script).toBe("profile-script/index.js");
  expect(profile.operations).toEqual({ listBooks: { writes: false } });
  expect(getEntrySource(profile, ["operations", "listBooks", "writes"])).toBe("llm");
  expect(await testScript({ specs: [LIBRARY], profile: out })).toMatchObject({ ok: true, uncoveredTools: [] });
});

test("a reply that does not parse is asked for again", async () => {
  const { prompts, model, out } = await startAuthor([toCodeBlock("export const = ;"), toCodeBlock(MODULE)]);
  expect((await createProfile({ specs: [LIBRARY], out, model })).dropped).toEqual([]);
  expect(prompts.writer[1]).toMatch(/SyntaxError.*export const = ;/);
});

test("what fails its review twice, or its test in every round, is dropped and listed", async () => {
  const faulty = MODULE.replace("I deleted the book.", "I deleted {title}.");
  const verdict = [{ scenario: "sumPages", problem: "nobody asks this" }];
  const { prompts, model, out, modulePath } = await startAuthor([toCodeBlock(faulty)], [verdict, verdict]);
  const { dropped } = await createProfile({ specs: [LIBRARY], out, model });
  expect(dropped).toMatchObject([
    { path: ["scenarios.sumPages"], message: expect.stringContaining("nobody asks this") },
    { path: ["scenarios.deleteBook"], message: expect.stringContaining("{title} is undefined") },
  ]);
  expect(prompts.writer).toHaveLength(5);
  expect(readFileSync(modulePath, "utf8")).not.toMatch(/sumPages|I deleted/);
});

test("after the spec changes, only changed tools are asked for, and a person's edits stay", async () => {
  const rewritten = MODULE.replace("How many pages does", "How long is").replace("Done:", "Finished:");
  const { prompts, model, directory, out, modulePath } = await startAuthor([
    toCodeBlock(MODULE),
    toCodeBlock(rewritten),
  ]);
  await createProfile({ specs: [LIBRARY], out, model });
  writeFileSync(modulePath, MODULE.replace("Done:", "All right:").replaceAll("\n", "\r\n"));
  writeFileSync(out, `${readFileSync(out, "utf8")}\n# Ours.\nsystem: You are the librarian.\n`);
  expect((await createProfile({ specs: [LIBRARY], out, model })).usage.toolCount).toBe(0);
  expect(prompts.writer).toHaveLength(1);

  const spec = join(directory, "library.yaml");
  writeFileSync(
    spec,
    readFileSync(LIBRARY, "utf8")
      .replace("Get a book", "Show a book")
      .replace(/ {4}delete:\n(.*\n){3}/, ""),
  );
  await createProfile({ specs: [spec], out, model });
  expect(prompts.writer[1].match(/^- tools\.\w+/gm)).toEqual(["- tools.getBook"]);
  const text = readFileSync(modulePath, "utf8");
  expect([/All right:/.test(text), /How long is/.test(text), /"deleteBook"/.test(text)]).toEqual([true, true, false]);
  expect(readFileSync(out, "utf8")).toContain("# Ours.\nsystem: You are the librarian.");
  expect((await testScript({ specs: [spec], profile: out })).ok).toBe(true);
});

test("generate writes the profile first, reuses it, and offline makes no request for a row", async () => {
  const { prompts, model, directory } = await startAuthor([toCodeBlock(MODULE)]);
  const options = { specs: [LIBRARY], model, mode: "offline", count: 40, out: join(directory, "rows") };
  expect((await estimateRun(options)).byRole.map(({ role, isProfile }) => [role, isProfile])).toEqual([
    ["writer", true],
    ["judge", true],
  ]);
  expect(existsSync(join(directory, "rows-profile"))).toBe(false);
  const { dir } = await generate(options);
  expect((await Array.fromAsync((await openDataset(dir)).rows())).every(({ scenarios }) => scenarios)).toBe(true);
  expect(existsSync(join(directory, "rows-profile/en.yaml"))).toBe(true);
  expect((await generate(options)).existed).toBe(true);
  expect((await estimateRun(options)).calls).toBe(0);
  expect([prompts.writer.length, prompts.judge.length]).toEqual([1, 1]);
});

test("the budget covers the profile", async () => {
  const { prompts, model, directory } = await startAuthor([toCodeBlock(MODULE)]);
  const options = { specs: [LIBRARY], model: { ...model, maxCalls: 1 }, out: join(directory, "rows") };
  await expect(generate(options)).rejects.toThrow(/budget ran out while the profile was written/);
  expect([prompts.writer.length, prompts.judge.length]).toEqual([1, 0]);
});

test("with a model that cannot write a script, generate goes on without one", async () => {
  const { model, directory } = await startAuthor(["I cannot.", "No way.", "Not me."]);
  const notices = [];
  const { manifest } = await generate({
    specs: [LIBRARY],
    model,
    count: 10,
    out: join(directory, "rows"),
    onNotice: (notice) => notices.push(notice),
  });
  expect(manifest.counts.rows).toBe(10);
  expect(notices.join()).toMatch(/no usable script.*--no-profile/s);
});

test("a spec of 1,000 operations becomes small groups, with each parent in an earlier wave", async () => {
  const response = {
    description: "OK",
    content: { "application/json": { schema: { type: "object", properties: { id: { type: "string" } } } } },
  };
  const paths = {
    "/projects": { get: { responses: { 200: response } } },
    "/projects/{projectId}": { get: { responses: { 200: response } } },
  };
  const letters = [..."bcdfghjklmnprstv"];
  for (const noun of letters.flatMap((first) => letters.map((second) => `${first}o${second}let`)).slice(0, 250)) {
    paths[`/projects/{projectId}/${noun}s`] = { post: { responses: { 201: response } } };
    paths[`/projects/{projectId}/${noun}s/{id}`] = Object.fromEntries(
      ["get", "patch", "delete"].map((method) => [method, { responses: { 200: response } }]),
    );
  }
  const spec = join(createTempDirectory(), "large.json");
  writeFileSync(spec, JSON.stringify({ openapi: "3.1.0", info: { title: "Large", version: "1" }, paths }));
  const model = inferApiModel(await readCatalog([spec]));
  const groups = groupOperations(model, model.variants);
  expect(groups.flatMap(({ variants }) => variants)).toHaveLength(1002);
  expect(Math.max(...groups.map(({ variants }) => variants.length))).toBeLessThanOrEqual(14);
  expect(groups.filter(({ wave }) => wave === 0)).toMatchObject([{ resources: expect.arrayContaining(["project"]) }]);
  expect(Math.max(...groups.map(({ wave }) => wave))).toBeLessThanOrEqual(3);
});

test("a strong model's recorded replies give the example's script", async () => {
  const readFile = (path) => readFileSync(fileURLToPath(new URL(path, import.meta.url)), "utf8");
  const readReplies = (role) => [1, 2].map((round) => readFile(`../fixtures/llm/wallet-replies/${role}-${round}.txt`));
  const verdicts = readReplies("judge").map((reply) => JSON.parse(reply).failures);
  const { prompts, model, directory, out } = await startAuthor(readReplies("writer"), verdicts);
  const specs = [fileURLToPath(new URL("../../examples/wallet.yaml", import.meta.url))];
  expect((await createProfile({ specs, out, model })).dropped).toEqual([]);
  expect([prompts.writer.length, prompts.judge.length]).toEqual([2, 2]);
  expect(readFileSync(join(directory, "profile-script/fernbank-wallet-api.js"), "utf8")).toBe(
    readFile("../../examples/wallet-profile-script/fernbank-wallet-api.js"),
  );
  const { manifest } = await generate({ specs, profile: out, count: 400, out: join(directory, "rows") });
  expect(manifest.coverage).toMatchObject({ operations: 10, covered: 10 });
  expect(Object.keys(manifest.counts.kinds)).toHaveLength(10);
});
