import { expect, test } from "vitest";
import { extractServiceName } from "../../src/inference/phrases/service-name.js";
import { parseSummary } from "../../src/inference/phrases/summary-parser.js";
import { loadBoardFixture } from "./board-fixture.js";

const { request, named, descriptor, turns } = await loadBoardFixture("en");

test.each([
  ["Acme - REST API v2", "Acme"],
  ["Swagger Pet Shop - OpenAPI 3.0", "Pet Shop"],
  ["Acme API with fixes by a friend", "Acme"],
  ["help_desk_api", "help desk"],
  ["desk_tools", undefined],
  ["API", undefined],
  ["My API", undefined],
])("a spec titled %s is for the service %s", (title, name) => {
  expect(extractServiceName(title)).toBe(name);
});

test("a summary's clause ends at its comma", () => {
  expect(parseSummary("Wait for a run to be finished, and return results if requested").tail).toEqual([
    "to",
    "be",
    "finished",
  ]);
});

test("a question to the reader is not what an operation does", () => {
  expect(parseSummary("Starting a new project? Create a reply.").verb).toBe("create");
});

test("a participle is no part of the noun before it", () => {
  expect(parseSummary("Creates a vector representing the input").groups[0].words).toEqual(["vector"]);
});

test("a comparison says once what the items are", () => {
  const question = {
    type: "compare",
    descriptor: descriptor("task", "due_date"),
    isMaximum: true,
    other: named("task", "Pay rent"),
  };
  for (const { user } of turns(request("getTask", { target: named("task", "Renew the lease"), question })))
    expect(user.match(/\btask\b/g)).toHaveLength(1);
});

test("a place that is also the request's value is said once", () => {
  const tag = named("tag", "urgent");
  const target = { ...named("task", "Renew the lease"), parents: [tag] };
  const details = [{ role: "add", descriptor: descriptor("task", "tag_ids"), reference: tag }];
  for (const { user } of turns(request("addTagForTask", { target, userValues: details })))
    expect(user.match(/urgent/g)).toHaveLength(1);
});

test("a list is ours only where users can make its items", () => {
  const usesPluralPossessive = (operation) => turns(request(operation)).some(({ user }) => /\bour\b/.test(user));
  expect([usesPluralPossessive("listProjects"), usesPluralPossessive("listTags")]).toEqual([true, false]);
});

test("a title with a preposition keeps its quotation marks", () => {
  for (const { user } of turns(request("getTask", { target: named("task", "Lunch with Elena") })))
    expect(user).toContain('"Lunch with Elena"');
});

test("a period keeps its word for the present one", () => {
  expect(parseSummary("List usage this month").groups[0].words).toEqual(["usage", "this", "month"]);
});

test("an item that was found by its tag is the one with that tag", () => {
  const target = { ...named("task", "Renew the lease"), parents: [named("tag", "urgent")] };
  for (const { user } of turns(request("getTask", { target }))) expect(user).toMatch(/ with (the )?(tag|"urgent")/);
});
