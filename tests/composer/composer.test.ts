import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { renderMessage } from "../../src/composer/phrase-renderer.js";
import { Random } from "../../src/core/random.js";
import { openDataset } from "../../src/dataset/open.js";
import { scoreEpisode } from "../../src/episode/score.js";
import { verifyDataset } from "../../src/evaluate/verify-dataset.js";
import { loadSpecs } from "../../src/inference/load.js";
import { generate } from "../../src/run/generate.js";
import { testScript } from "../../src/run/test-script.js";
import { createEngine } from "../../src/simulator/engine.js";
import { createTempDirectory, LIBRARY, readComparableManifest, runCli } from "../run/harness.js";

const FIXTURE = fileURLToPath(new URL("../fixtures/script", import.meta.url));
const options = { specs: [LIBRARY], profile: join(FIXTURE, "profile.yaml") };
const { simulation, language } = await createEngine(await loadSpecs(options));

async function generateRows(overrides = {}) {
  const { dir } = await generate({ ...options, count: 300, jobs: 1, out: createTempDirectory(), ...overrides });
  return Array.fromAsync((await openDataset(dir)).rows());
}
const listCalls = ({ messages }) => messages.flatMap(({ calls = [] }) => calls);

test("handlers and inferred operations share one store", () => {
  const world = simulation.createWorld({ seed: 1 });
  const listBooks = () => world.call("listBooks", {}).body;
  const [first, second] = listBooks();
  expect(Object.keys(first)).toEqual(["id", "title", "status", "pages"]);
  expect(world.call("getBook", { bookId: first.id }).body).toEqual(first);
  world.call("updateBook", { bookId: first.id, pages: 21 });
  expect(world.call("getBook", { bookId: first.id }).body).toEqual({ ...first, pages: 21 });
  const added = world.call("addBook", { title: "New" }).body;
  world.call("deleteBook", { bookId: second.id });
  expect(listBooks().map(({ id }) => id)).toContain(added.id);
  expect(world.call("updateBook", { bookId: second.id, pages: 30 })).toMatchObject({
    status: 404,
    failure: "not-found",
  });
  expect(world.changes()).toMatchObject([
    { type: "updated", key: first.id, fields: { pages: 21 }, before: { pages: first.pages } },
    { type: "created", fields: { title: "New" } },
    { type: "deleted", key: second.id },
  ]);
});

test("worlds that take turns in one sandbox stay apart", () => {
  const [left, right] = [simulation.createWorld({ seed: 1 }), simulation.createWorld({ seed: 1 })];
  const [{ id, pages }] = left.call("listBooks", {}).body;
  left.call("updateBook", { bookId: id, pages: 21 });
  expect(right.call("listBooks", {}).body[0].pages).toBe(pages);
  expect(left.call("listBooks", {}).body[0].pages).toBe(21);
  expect(left.restart().call("listBooks", {}).body[0].pages).toBe(pages);
});

test("the composer derives kinds, and the planner covers the other tools", async () => {
  const rows = await generateRows();
  const composed = rows.filter(({ scenarios }) => scenarios);
  expect(new Set(composed.map(({ kind }) => kind))).toEqual(
    new Set(["single", "chain", "parallel", "question", "followup", "clarify", "refuse", "recover"]),
  );
  expect(new Set(rows.filter(({ scenarios }) => !scenarios).map(({ operation }) => operation))).toEqual(
    new Set(["deleteBook"]),
  );
  expect(composed.some(({ messages }) => messages.some(({ content }) => /(that|the same) book/.test(content)))).toBe(
    true,
  );
  for (const row of composed) {
    expect(listCalls(row).length).toBeLessThanOrEqual(15);
    expect(row.goal.turns.length).toBeLessThanOrEqual(5);
    expect(scoreEpisode({ simulation, sample: row, messages: row.messages }).reward).toBe(1);
    if (listCalls(row).length)
      expect(scoreEpisode({ simulation, sample: row, messages: row.messages.slice(0, 2) }).reward).toBe(0);
  }
});

test("one message can ask for two things in order, but names no record that does not exist yet", async () => {
  const rows = await generateRows({ mix: { chain: 1, followup: 3 } });
  const joinedRows = rows.filter(({ scenarios, goal }) => scenarios?.length === 2 && goal.turns.length === 1);
  const lendAndAsk = joinedRows.filter(({ scenarios }) => scenarios.join() === "lendBook,askPageCount");
  expect(lendAndAsk.length).toBeGreaterThan(0);
  for (const row of lendAndAsk) {
    const callMessages = row.messages.filter(({ calls }) => calls);
    expect(callMessages.every(({ calls }) => calls.length === 1)).toBe(true);
    const writeIndex = row.messages.findIndex(({ calls }) => calls?.[0].name === "updateBook");
    const answer = { role: "assistant", content: row.messages.at(-1).content.split("\n\n")[0] };
    const firstHalf = [...row.messages.slice(0, writeIndex + 2), answer];
    expect(scoreEpisode({ simulation, sample: row, messages: row.messages }).reward).toBe(1);
    expect(scoreEpisode({ simulation, sample: row, messages: firstHalf }).reward).toBe(0);
  }
  const createdFirst = joinedRows.filter(({ scenarios }) => scenarios[0] === "addBook");
  expect(createdFirst.length).toBeGreaterThan(0);
  for (const row of createdFirst) {
    const { id } = row.messages.find(({ name }) => name === "addBook").body;
    expect(row.messages[1].content).not.toContain(`book ${id}`);
    expect(listCalls(row).map((call) => call.arguments.bookId)).not.toContain(id);
  }
  for (const { scenarios = [], goal } of rows) expect(scenarios.length).toBeLessThanOrEqual(2 * goal.turns.length);
});

test("a refusal offers neither the tool nor one that could replace it", async () => {
  const rows = (await generateRows({ mix: { refuse: 1 }, count: 60 })).filter(
    ({ scenarios }) => scenarios?.[0] === "askPageCount",
  );
  expect(rows.length).toBeGreaterThan(5);
  for (const { tools } of rows) expect(tools.filter(({ name }) => /^(get|list)/.test(name))).toEqual([]);
});

test("a held-out tool occurs only in the test split", async () => {
  const rows = await generateRows({ holdOut: ["addBook"], splits: { train: 2, validation: 0, test: 1 } });
  const offering = rows.filter(({ tools }) => tools.some(({ name }) => name === "addBook"));
  expect(new Set(offering.map(({ split }) => split))).toEqual(new Set(["test"]));
});

test("rows are identical on any number of threads, and replay without the script's file", async () => {
  const cwd = createTempDirectory();
  cpSync(FIXTURE, cwd, { recursive: true });
  for (const jobs of ["1", "3"]) {
    const args = ["generate", LIBRARY, "--profile", "profile.yaml", "-n", "400", "--jobs", jobs, "--out", jobs];
    expect((await runCli(args, { cwd, env: { ...process.env, TZ: jobs === "1" ? "UTC" : "Asia/Tokyo" } })).code).toBe(
      0,
    );
  }
  expect(readComparableManifest(join(cwd, "3"))).toEqual(readComparableManifest(join(cwd, "1")));
  rmSync(join(cwd, "script.js"));
  expect(await verifyDataset({ dir: join(cwd, "1") })).toMatchObject({ ok: true, replay: { rows: 400 } });
});

test.each([
  [
    "an argument from the store",
    'user("Lend me a book."); call("getBook", { bookId: book.id }); assistant("Done.");',
    /getBook\.bookId: \d+ has no source/,
  ],
  [
    "an answer from the store",
    'user("Hi."); call("listBooks", { title: "" }); assistant("It is on {shelf}.", { shelf: book.$shelf });',
    /no message or result shows/,
  ],
  ["a failing call", 'user("Show book 7."); call("getBook", { bookId: 7 }); assistant("Done.");', /failed with 404/],
  [
    "a missing placeholder",
    'user("Show {title}.", {});',
    /scenario\.js:\d+: scenario "faulty": .*\{title\} is undefined/,
  ],
  ["no matching record", 'pick("book", () => false);', /0 of 40 runs gave a row, because no record/],
])("testScript reports %s", async (_, body, expected) => {
  const { files } = (await loadSpecs(options)).profile.script;
  const scenario = `export { collections, handlers } from "./script.js";
    export const scenarios = { faulty: { tools: ["getBook"], run({ pick, user, call, assistant }) { const book = pick("book"); ${body} } } };`;
  const profile = { script: { entry: "scenario.js", files: { ...files, "scenario.js": scenario } } };
  const { ok, scenarios } = await testScript({ specs: [LIBRARY], profile });
  expect(ok).toBe(false);
  expect(scenarios[0].problems[0]).toMatch(expected);
});

test("a value that looks like a template stays text", () => {
  const phrase = { template: "[Rename|Rename] it [sic] to {name} [|].", values: { name: "[a|b] {name}" } };
  const { content } = renderMessage(phrase, { language, now: 0, speaker: "user", random: new Random(1) });
  expect(content).toBe("Rename it [sic] to [a|b] {name}.");
});
