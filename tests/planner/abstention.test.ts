import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { formatInspection } from "../../src/cli/inspection.js";
import { formatRunSummary } from "../../src/cli/summary.js";
import { exportDataset } from "../../src/dataset/export/export.js";
import { FORMAT_NAMES } from "../../src/dataset/export/options.js";
import { openDataset } from "../../src/dataset/open.js";
import { runEpisode } from "../../src/episode/loop.js";
import { scoreEpisode } from "../../src/episode/score.js";
import { createEpisodeParts } from "../../src/episode/simulated-user.js";
import { getFinalCalls } from "../../src/episode/turns.js";
import { verifyDataset } from "../../src/evaluate/verify-dataset.js";
import { generate, inspect } from "../../src/index.js";
import { createEngine } from "../../src/simulator/engine.js";
import { createSampleValidator } from "../../src/verify/sample-validator.js";
import { createTempDirectory } from "../run/harness.js";

const getFixturePath = (name) => fileURLToPath(new URL(`../fixtures/planner/${name}`, import.meta.url));
const KILN = getFixturePath("kiln.yaml");
const CALCULATOR = getFixturePath("computed-result.yaml");

async function generateRows(spec, options = {}) {
  const result = await generate({ specs: [spec], count: 80, jobs: 1, out: createTempDirectory(), ...options });
  const dataset = await openDataset(result.dir);
  const { simulation } = await createEngine({ catalog: dataset.catalog, lang: "en" });
  const rows = await Array.fromAsync(dataset.rows());
  return { ...result, simulation, rows, endingRows: rows.filter(({ messages }) => getFinalCalls(messages).length) };
}

const listCalls = (rows) => rows.flatMap(({ messages }) => messages.flatMap(({ calls = [] }) => calls));
const listSuccesses = (rows) =>
  rows.flatMap(({ messages }) => messages.filter(({ role, status }) => role === "tool" && status < 400));

describe("an unknown result", () => {
  test.each(["en", "zh"])("is in no row in %s, and the rows verify", async (lang) => {
    const { rows, dir, manifest } = await generateRows(CALCULATOR, { lang });
    expect(listSuccesses(rows)).toEqual([]);
    expect(manifest.coverage).toMatchObject({ operations: 2, covered: 2 });
    expect(manifest.counts.calls).toBe(listCalls(rows).length);
    expect(await verifyDataset({ dir })).toMatchObject({ ok: true, replay: { rows: rows.length } });
  });

  test("is requested as a calculation, with a series of numbers or the target unit", async () => {
    const { endingRows } = await generateRows(CALCULATOR, { mix: { single: 1 } });
    expect(new Set(endingRows.map(({ operation }) => operation)).size).toBe(2);
    for (const { operation, messages } of endingRows) {
      expect(messages[1].content).toMatch(operation === "add_numbers" ? /add up/i : /to kilometres/);
      if (operation === "add_numbers") expect(getFinalCalls(messages)[0].arguments.numbers.length).toBeGreaterThan(1);
    }
  });

  test("ends a row after the lookups that its call needs", async () => {
    const { rows, endingRows } = await generateRows(KILN);
    expect(listSuccesses(rows).map(({ name }) => name)).not.toContain("estimateFiring");
    const finalCalls = endingRows.flatMap(({ messages }) => getFinalCalls(messages));
    expect(finalCalls.some(({ sources }) => sources.projectId?.[0].from === "result")).toBe(true);
  });

  test("is shown if a handler computes it", async () => {
    const directory = createTempDirectory();
    const handler = "add_numbers: ({ numbers }) => ({ result: numbers.reduce((a, b) => a + b, 0) })";
    writeFileSync(join(directory, "script.js"), `export const handlers = { ${handler} };`);
    writeFileSync(join(directory, "profile.yaml"), "script: script.js");
    const { rows } = await generateRows(CALCULATOR, { profile: join(directory, "profile.yaml") });
    expect(new Set(listSuccesses(rows).map(({ name }) => name))).toEqual(new Set(["add_numbers"]));
  });
});

describe.each([CALCULATOR, KILN])("a row that ends at its call", (spec) => {
  test("earns 1 for that call, and its episode ends there", async () => {
    const { endingRows, simulation } = await generateRows(spec);
    expect(endingRows.length).toBeGreaterThan(3);
    for (const sample of endingRows) {
      const agent = (messages) => sample.messages[messages.length];
      const { messages, ending } = await runEpisode({ ...createEpisodeParts(simulation, sample), agent });
      expect([ending, messages.at(-1).role]).toEqual(["finished", "tool"]);
      expect(scoreEpisode({ simulation, sample, messages }).reward).toBe(1);
    }
  });

  test("earns 0 for a wrong argument, and for a claim in place of the call", async () => {
    const { endingRows, simulation } = await generateRows(spec);
    const changeNumbers = (call) => JSON.parse(JSON.stringify(call), (_, it) => (typeof it === "number" ? it + 1 : it));
    for (const sample of endingRows.filter(({ operation }) => operation !== "listProjects")) {
      const wrongCalls = { role: "assistant", calls: getFinalCalls(sample.messages).map(changeNumbers) };
      for (const last of [wrongCalls, { role: "assistant", content: "Done. The result is 12." }])
        expect(scoreEpisode({ simulation, sample, messages: sample.messages.with(-1, last) }).reward).toBe(0);
    }
  });
});

test("the validator checks a final call, and rejects a row that was only truncated", async () => {
  const { rows, endingRows, simulation } = await generateRows(KILN);
  const validate = createSampleValidator({ simulation });
  const [sample] = endingRows;
  const calls = getFinalCalls(sample.messages).map((call) => ({ ...call, arguments: { unknown: 1 } }));
  const messages = sample.messages.with(-1, { role: "assistant", calls });
  expect(validate({ ...sample, messages })?.reason).toBe("invalid-call");
  const answered = rows.find((row) => row.messages.length === 5 && row.messages[2].calls);
  expect(validate({ ...answered, messages: answered.messages.slice(0, 3) })?.reason).toBe("malformed");
});

test("every export holds a row that ends at its call, or counts it as left out", async () => {
  const { dir, rows } = await generateRows(CALCULATOR);
  for (const format of FORMAT_NAMES) {
    const { lines, leftOut, out } = await exportDataset({ dir, format, out: createTempDirectory() });
    const sum = (counts) => Object.values(counts).reduce((total, count) => total + count, 0);
    expect(sum(lines), format).toBeGreaterThan(rows.length / 2);
    expect(sum(lines) + sum(leftOut), format).toBeGreaterThanOrEqual(rows.length);
    if (format !== "api-call") continue;
    const responses = readFileSync(join(out, "train.jsonl"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).expected_response);
    for (const response of responses.filter(({ status }) => status < 400))
      expect(response).toEqual({ status: 200, data: expect.any(Object), placeholder: true });
  }
});

describe("a guess", () => {
  test("leaves its operation out, and the summary and inspect say so", async () => {
    const result = await generateRows(KILN);
    expect(listCalls(result.rows).map(({ name }) => name)).not.toContain("calibrateKiln");
    expect(await formatRunSummary(result)).toMatch(/1 operation left out.*--model/s);
    expect(formatInspection(await inspect({ specs: [KILN] }))).toMatch(
      /calibrateKiln +nothing shows .* zorp.*--model/s,
    );
  });

  test("is also a text that a tool interprets and does not store", async () => {
    const parameters = { type: "object", required: ["zorp"], properties: { zorp: { type: "string" } } };
    const spec = join(createTempDirectory(), "tools.json");
    writeFileSync(spec, JSON.stringify([{ name: "calculate_heat", description: "Calculate the heat.", parameters }]));
    await expect(generateRows(spec)).rejects.toThrow(/No operation is left/);
  });

  test("is resolved by a profile's values", async () => {
    const { rows } = await generateRows(KILN, { profile: { values: { zorp: ["cone-6", "cone-10"] } } });
    const calls = listCalls(rows).filter(({ name }) => name === "calibrateKiln");
    expect(calls).not.toEqual([]);
    for (const call of calls) expect(["cone-6", "cone-10"]).toContain(call.arguments.zorp);
  });

  test("is omitted from results where the field is optional", async () => {
    const results = JSON.stringify(listSuccesses((await generateRows(KILN)).rows).map(({ body }) => body));
    expect(results).toContain('"name"');
    expect(results).not.toContain('"blix"');
  });

  test("fails a run that has no other operation", async () => {
    await expect(generateRows(KILN, { operations: ["calibrateKiln"] })).rejects.toThrow(
      /No operation is left.*--model/,
    );
  });
});

test("a write is stateful only if a read shows its change", async () => {
  const { tools } = await inspect({ specs: [KILN] });
  const fidelities = Object.fromEntries(tools.map(({ name, fidelity }) => [name, fidelity]));
  expect(fidelities).toMatchObject({ createProject: "stateful", createFeedback: "shape-only" });
});

describe("evidence in names and prose", () => {
  const LIST = {
    type: "array",
    items: {
      type: "object",
      properties: Object.fromEntries(["id", "name", "city", "country"].map((name) => [name, { type: "string" }])),
    },
  };
  const createResponses = (schema) => ({ 200: { description: "OK", content: { "application/json": { schema } } } });
  const createParameter = (name, location) => ({
    name,
    in: location,
    required: location === "path",
    schema: { type: "string" },
  });
  const inspectPaths = async (paths) => (await inspect({ specs: [writeSpec(paths)] })).tools;
  function writeSpec(paths) {
    const spec = join(createTempDirectory(), "spec.json");
    writeFileSync(spec, JSON.stringify({ openapi: "3.1.0", info: { title: "Mill", version: "1" }, paths }));
    return spec;
  }

  test("a fragment of a path is no noun", async () => {
    const [tool] = await inspectPaths({ "/totals/by_size": { get: { responses: createResponses(LIST) } } });
    expect(tool.leftOut).toMatch(/"by size.*" is not a noun/);
  });

  test("a call needs one of the arguments that its description requires", async () => {
    const description = "Lists samples. At least one city or country must be supplied.";
    const parameters = ["city", "country", "name"].map((name) => createParameter(name, "query"));
    const [tool] = await inspectPaths({
      "/samples": { get: { description, parameters, responses: createResponses(LIST) } },
    });
    expect(tool.behaviours[0].needs).toEqual([["city", "country"]]);
  });

  test("a replacement is left out if nothing reads the fields that it would drop", async () => {
    const requestBody = { content: { "application/json": { schema: LIST.items } } };
    const parameters = [createParameter("id", "path")];
    const tools = await inspectPaths({
      "/depots": { post: { requestBody, responses: createResponses(LIST.items) } },
      "/depots/{id}": { put: { parameters, requestBody, responses: createResponses(LIST.items) } },
    });
    expect(tools.map(({ leftOut }) => leftOut)).toEqual([undefined, expect.stringContaining("replaces a record")]);
  });

  test("a status that only reports the outcome is never an error in a success", async () => {
    const properties = { ...LIST.items.properties, status: { type: "string", enum: ["ok", "error"] } };
    const requestBody = { content: { "application/json": { schema: LIST.items } } };
    const responses = createResponses({ type: "object", required: ["status"], properties });
    const spec = writeSpec({
      "/depots": { post: { requestBody, responses } },
      "/depots/{id}": { patch: { parameters: [createParameter("id", "path")], requestBody, responses } },
    });
    const statuses = listSuccesses((await generateRows(spec)).rows).map(({ body }) => body.status);
    expect(new Set(statuses)).toEqual(new Set(["ok"]));
  });

  test("removing a record from one of its collections is not taken for deleting it", async () => {
    const list = { get: { responses: createResponses(LIST) } };
    const parameters = [createParameter("id", "path")];
    const removal = { summary: "Delete a device from a user", parameters, responses: { 204: { description: "OK" } } };
    const tools = await inspectPaths({
      "/devices": list,
      "/user/devices": list,
      "/user/devices/{id}": { delete: removal },
    });
    expect(tools.at(-1).leftOut).toMatch(/changes an association/);
  });

  test("a parameter that is described as an API key is no argument", async () => {
    const key = { ...createParameter("key", "query"), required: true, description: "Your registered API key." };
    const [tool] = await inspectPaths({
      "/projects": { get: { parameters: [key], responses: createResponses(LIST) } },
    });
    expect(tool.parameters.properties).toEqual({});
  });

  test("a POST with no verb is not taken for a create in an API that changes nothing", async () => {
    const requestBody = { content: { "application/json": { schema: LIST.items } } };
    const tools = await inspectPaths({
      "/owners": {
        get: { responses: createResponses(LIST) },
        post: { requestBody, responses: createResponses(LIST.items) },
      },
    });
    expect(tools.map(({ leftOut }) => leftOut)).toEqual([undefined, expect.stringContaining("no verb")]);
  });

  test("a name takes the form of the examples in its description", async () => {
    const description = "The name of a project, for example en.wikipedia.";
    const parameters = [{ ...createParameter("project", "query"), required: true, description }];
    const spec = writeSpec({
      "/edits": { get: { summary: "Count edits", parameters, responses: createResponses({}) } },
    });
    const calls = listCalls((await generateRows(spec, { count: 20 })).rows);
    expect(new Set(calls.map((call) => call.arguments.project))).toEqual(new Set(["en.wikipedia"]));
  });

  test("a slug is sent the name of a record that has no slug", async () => {
    const [, tool] = await inspectPaths({
      "/projects": { get: { responses: createResponses(LIST) } },
      "/projects/{project_slug}": {
        delete: {
          parameters: [createParameter("project_slug", "path")],
          responses: { 204: { description: "Deleted" } },
        },
      },
    });
    expect(tool.behaviours[0].roles.project_slug).toBe("target (project.name)");
  });
});
