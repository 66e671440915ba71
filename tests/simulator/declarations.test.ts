// The simulator follows the model's entries, so editing an entry changes what a world returns.
import { describe, expect, it } from "vitest";
import { createEngine } from "../../src/simulator/engine.js";
import { buildCatalog, buildOpenApi } from "../inference/spec-dsl.js";
import { callSuccessfully, SEEDS } from "./studio-fixture.js";

const TABLES = ["resourceBehaviors", "fieldBehaviors", "operationBehaviors", "responseBindings", "errorBindings"];
const catalog = await buildCatalog(
  buildOpenApi(
    [
      "GET /runs ?name >[Run]",
      "GET /runs/special >[Run]",
      "GET /runs/{id} >Run",
      "POST /runs <{name!} >Run",
      "POST /quotes/calculate <{city!} >{city,zzz!,status!}",
    ],
    { Run: "{id!,name!,status!:queued|succeeded|xyz,completed_at:date,abc,step_count:int,steps:[text]}" },
  ),
);

/** Returns a simulation whose model has `entries`, by table name, in place of the inferred ones. */
async function createSimulation(entries = {}) {
  const { simulation } = await createEngine({ catalog });
  for (const [table, tableEntries] of Object.entries(entries)) simulation.model[table].loadEntries(tableEntries);
  return simulation;
}

const createWorld = async (entries) => (await createSimulation(entries)).createWorld({ seed: 1, detail: "full" });
const createConstant = (value) => ({ type: "constant", value });
const NAME = { type: "copy", field: ["name"] };
const RECORD_COUNTS = Array(3).fill([9, 9]);

it("entries are plain JSON, and a model that loads them gives the same responses", async () => {
  const inferred = await createSimulation();
  const stored = JSON.parse(JSON.stringify(TABLES.map((table) => [table, inferred.model[table].resolveEntries()])));
  for (const [table, entries] of stored) expect(entries).toEqual(inferred.model[table].resolveEntries());
  const loaded = await createSimulation(Object.fromEntries(stored));
  const calls = [
    ["post_runs", { name: "Nightly" }],
    ["get_runs", {}],
    ["get_runs_special", {}],
    ["get_runs_by_id", { id: "missing" }],
    ["post_quotes_calculate", { city: "Oslo" }],
  ];
  const listBodies = (world) => calls.map(([name, args]) => world.call(name, args).body);
  for (const seed of SEEDS)
    expect(listBodies(loaded.createWorld({ seed }))).toEqual(listBodies(inferred.createWorld({ seed })));
});

describe("an edited entry changes", () => {
  it("the record count, the meaning of a status and the initial status", async () => {
    const stateMachine = { field: ["status"], states: { failed: ["xyz"] }, initial: "xyz" };
    const computed = [
      { when: [{ type: "phase", phases: ["failed"] }], value: createConstant("broken") },
      { value: createConstant("fine") },
    ];
    const world = await createWorld({
      resourceBehaviors: { run: { recordCounts: RECORD_COUNTS, stateMachine } },
      fieldBehaviors: { "run.abc": { computed } },
    });
    const runs = callSuccessfully(world, "get_runs");
    expect(runs).toHaveLength(9);
    for (const { status, abc } of runs) expect(abc).toBe(status === "xyz" ? "broken" : "fine");
    expect(callSuccessfully(world, "post_runs", { name: "Nightly" })).toMatchObject({ status: "xyz", abc: "broken" });
  });

  it.each([
    [NAME, "Nightly Build"],
    [{ type: "template", parts: ["<", NAME, ">"] }, "<Nightly Build>"],
    [{ type: "match", input: NAME, pattern: " (.+)" }, "Build"],
    [{ type: "lookup", input: NAME, entries: [["Nightly Build", "n"]] }, "n"],
    [{ type: "slug", separator: "+" }, "nightly+build"],
    [{ type: "length", field: ["steps"] }, "0"],
  ])("a computed field: %j", async (value, expected) => {
    const world = await createWorld({ fieldBehaviors: { "run.abc": { computed: [{ value }] } } });
    expect(callSuccessfully(world, "post_runs", { name: "Nightly Build" }).abc).toBe(expected);
  });

  it("a create default", async () => {
    const world = await createWorld({
      fieldBehaviors: { "run.abc": { onCreate: [{ value: createConstant("low") }] } },
    });
    expect(callSuccessfully(world, "post_runs", { name: "Nightly" }).abc).toBe("low");
  });

  it("a named filter", async () => {
    const selection = { type: "equals", field: ["status"], value: "queued" };
    const world = await createWorld({
      resourceBehaviors: { run: { recordCounts: RECORD_COUNTS } },
      operationBehaviors: { get_runs_special: { selection } },
    });
    const queuedRuns = callSuccessfully(world, "get_runs").filter(({ status }) => status === "queued");
    expect(queuedRuns).not.toEqual([]);
    expect(callSuccessfully(world, "get_runs_special")).toEqual(queuedRuns);
  });

  it("a success body", async () => {
    const responseBindings = {
      "post_quotes_calculate#response.zzz": { echo: [{ type: "argument", argument: "city" }] },
      "post_quotes_calculate#response.status": { values: [createConstant("priced")] },
    };
    const body = callSuccessfully(await createWorld({ responseBindings }), "post_quotes_calculate", { city: "Oslo" });
    expect(body).toEqual({ city: "Oslo", zzz: "Oslo", status: "priced" });
  });

  it("an error body", async () => {
    const properties = { http: { holds: "status" }, kind: { codes: { "not-found": "E7" } } };
    const world = await createWorld({ errorBindings: { "get_runs_by_id#error.common": { properties } } });
    expect(world.call("get_runs_by_id", { id: "missing" }).body).toEqual({ http: 404, kind: "E7" });
  });
});

it("a name means nothing without an entry", async () => {
  const fieldBehaviors = { "run.completed_at": {}, "run.step_count": {} };
  const resourceBehaviors = { run: { recordCounts: RECORD_COUNTS } };
  const isConsistent = (run) =>
    run.step_count === run.steps.length && "completed_at" in run === (run.status === "succeeded");
  expect(callSuccessfully(await createWorld({ resourceBehaviors }), "get_runs").every(isConsistent)).toBe(true);
  const runs = callSuccessfully(await createWorld({ resourceBehaviors, fieldBehaviors }), "get_runs");
  expect(runs.every((run) => "completed_at" in run)).toBe(true);
  expect(runs.every((run) => run.step_count === run.steps.length)).toBe(false);
});

it.each([
  [["POST /imports/{id}/pause >Import"], false],
  [[], true],
])("with the actions %j and no status, that a record has completed is %s", async (actions, expected) => {
  const routes = ["GET /imports >[Import]", "GET /imports/{id} >Import", ...actions];
  const spec = buildOpenApi(routes, { Import: "{id!,name!,completed_at:date}" });
  const { simulation } = await createEngine({ catalog: await buildCatalog(spec) });
  const records = callSuccessfully(simulation.createWorld({ seed: 1, detail: "full" }), "get_imports");
  expect(records.length).toBeGreaterThan(0);
  expect(records.some((record) => "completed_at" in record)).toBe(expected);
});
