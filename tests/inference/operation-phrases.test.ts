import { describe, expect, test } from "vitest";
import { createPhraseTable } from "../../src/inference/phrases/phrase-table.js";

const resources = new Map(
  ["repository", "index", "task", "template"].map((noun) => [noun, { name: noun, noun, displayName: noun }]),
);

/** Returns the phrase for the last of `operations` on `resource`. Each operation is given as its effect and summary. */
function describeLastOperation(resource, ...operations) {
  const variants = operations.map(({ effect, summary, id, discriminator }) => ({
    operation: { name: id ?? "tool", operationId: id, summary, method: "POST", path: "/things", arguments: [] },
    effect,
    discriminator,
    resource,
    writes: effect !== "list" && effect !== "read",
    roles: new Map([["id", { type: effect === "list" ? "scope" : "target", refers: { resource } }]]),
  }));
  const { intent, verb, object, isWholeResource } = createPhraseTable({ resources, variants }).get(variants.at(-1));
  return `${intent === "act" ? verb.lemma : intent} ${isWholeResource ? "the" : "its"} ${object?.noun}`;
}

test("a plain effect takes the resource's noun, whatever the summary pads it with", () => {
  expect(
    describeLastOperation("task", { effect: "delete", summary: "Removes a single existing task resource by ID" }),
  ).toBe("delete the task");
});

test.each([
  ["List tasks containing a specific keyword", undefined],
  ["List tasks that are overdue", "that are overdue"],
])("beside another list, %s keeps the clause %s", (summary, expected) => {
  const variants = ["List tasks", summary].map((text) => ({
    operation: { name: text, summary: text, method: "GET", path: "/tasks", arguments: [] },
    ...{ effect: "list", resource: "task", writes: false, roles: new Map() },
  }));
  expect(createPhraseTable({ resources, variants }).get(variants[1]).manner).toBe(expected);
});

test("a verb in a name does not overrule the effect", () => {
  expect(describeLastOperation("template", { effect: "delete", id: "exportTemplate_delete" })).toBe(
    "delete the template",
  );
});

test("what is removed from an item is not the item", () => {
  expect(describeLastOperation("index", { effect: "delete", summary: "Removes a policy from an index" })).toBe(
    "remove its policy",
  );
});

test("a selector that deletes something of the target does not delete the target", () => {
  const operation = {
    effect: "none",
    id: "manage_repository_subscription",
    summary: "Manage a repository subscription",
  };
  expect(
    describeLastOperation("repository", { ...operation, discriminator: { argument: "action", value: "delete" } }),
  ).toBe("delete its subscription");
  expect(
    describeLastOperation("repository", { ...operation, discriminator: { argument: "action", value: "watch" } }),
  ).toBe("watch the repository");
});

test("lists of the same resource keep the words that tell them apart", () => {
  const subtasks = { effect: "list", summary: "Get subtasks from a task" };
  expect(describeLastOperation("task", subtasks, { effect: "list", summary: "Get dependencies from a task" })).toBe(
    "list its dependencies",
  );
});

describe("the evidence of a phrase", () => {
  function getEvidence(operation, effect = "action", siblingOperations = []) {
    const variants = [...siblingOperations, operation].map((overrides, index) => ({
      operation: { name: `tool${index}`, method: "POST", path: "/tasks/{id}", arguments: [], ...overrides },
      effect,
      resource: "task",
      writes: true,
      roles: new Map(),
    }));
    return createPhraseTable({ resources, variants }).get(variants.at(-1)).evidence;
  }

  test.each([
    [{ summary: "Cancel a task", description: "Stops it." }, "summary", "Cancel a task"],
    [{ summary: "Task cancellation", description: "Cancels a task. Needs a token." }, "description", "Cancels a task"],
    [{ description: "CancelTask cancels a task." }, "description", "CancelTask cancels a task"],
    [{ operationId: "cancelTask", description: "Requires the admin scope." }, "operationName", "cancelTask"],
    [{ operationId: "cancelTask", description: "Only an owner can do this." }, "operationName", "cancelTask"],
    [{ path: "/tasks/{id}/cancel" }, "path", "/tasks/{id}/cancel"],
    [{ path: "/tasks/{id}/thing" }, "fallback", "/tasks/{id}/thing"],
  ])("%j is a clean %s", (operation, source, text) => {
    expect(getEvidence(operation)).toEqual({ source, text, issues: [] });
  });

  test.each([
    ["Frobnicates a task", "unknownVerb"],
    ["Start or stop a task", "alternativeVerbs"],
    ["Get a task", "conflictingVerb"],
    ["Part of the board. Cancels a task.", "laterSentence"],
    ["Cancel a task if it is overdue", "droppedClause"],
    ["Reset weekly team capacity forecast", "longObject"],
  ])("%s has the issue %s", (summary, issue) => {
    expect(getEvidence({ summary }).issues).toEqual([issue]);
  });

  test("a summary that contradicts the effect is reported", () => {
    expect(getEvidence({ summary: "Create a task" }, "delete")).toMatchObject({
      source: "fallback",
      issues: ["conflictingVerb"],
    });
  });

  test("a phrase that a sibling also has is reported", () => {
    const operation = { summary: "Cancel a task" };
    expect(getEvidence(operation, "action", [operation]).issues).toEqual(["duplicatePhrase"]);
    expect(getEvidence(operation, "action", [{ summary: "Pause a task" }]).issues).toEqual([]);
  });
});
