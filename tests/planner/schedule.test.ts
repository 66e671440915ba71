import { expect, test, vi } from "vitest";
import { createPlanner } from "../../src/planner/planner.js";
import { createEngine } from "../../src/simulator/engine.js";
import { buildCatalog, buildOpenApi } from "../inference/spec-dsl.js";

const COLORS = "red green blue amber black white silver golden purple orange grey".split(" ");
const NOUNS = "book lamp chair table shelf poster basket kettle pillow mirror".split(" ");
const catalog = await buildCatalog(
  buildOpenApi(
    COLORS.flatMap((color) => NOUNS.map((noun) => `${color}_${noun}`)).flatMap((name) => [
      `GET /${name}s >[{id:int,name,${name}_price:int}]`,
      `GET /${name}s/{id} >{id:int,name,${name}_price:int}`,
    ]),
  ),
);
const createSimulation = async () => (await createEngine({ catalog })).simulation;
const listCalls = (task) => task.turns.flatMap(({ steps }) => steps.flat()).map((call) => [call.name, call.arguments]);

test("the first row of a large API assesses few of its operations", async () => {
  const simulation = await createSimulation();
  const getConfidence = vi.spyOn(simulation.model.confidence, "get");
  createPlanner({ simulation, seed: 1 }).planTask(0);
  expect(new Set(getConfidence.mock.calls.flat()).size).toBeLessThan(catalog.operations.length / 2);
});

test("the first round of a large API has each operation once, in whatever order its rows are planned", async () => {
  const indices = [...catalog.operations.keys()];
  const planTasks = async (order) => {
    const planner = createPlanner({ simulation: await createSimulation(), seed: 1 });
    return order.map((index) => planner.planTask(index));
  };
  const tasks = await planTasks(indices);
  const reversedTasks = await planTasks(indices.toReversed());

  expect(new Set(tasks.map(({ operation }) => operation)).size).toBe(indices.length);
  expect(reversedTasks.toReversed().map(listCalls)).toEqual(tasks.map(listCalls));
});
