import { describe, expect, test } from "vitest";
import { inferApiModel } from "../../src/inference/infer.js";
import { createEngine } from "../../src/simulator/engine.js";
import { readCatalog } from "../../src/spec/read.js";
import {
  createFieldGenerator,
  createGenerationContext,
  generateValues,
  inferFieldEntry,
} from "../generators/support.js";
import { readTestCatalog } from "../spec/support.js";

const string = { type: "string" };
const integer = { type: "integer" };
const dateTime = { ...string, format: "date-time" };

test.each([
  ["enum", "mode", { ...string, enum: ["a", "b"] }],
  ["format", "contact", { ...string, format: "email" }],
  ["example", "id", { ...string, examples: ["cus_9s6XKzkN"] }],
  ["pattern", "title", { ...string, pattern: "^\\d{3}-\\d{3}$" }],
  ["name", "email", string],
  ["description", "speed", { ...string, description: "One of `fast` or `safe`." }],
  ["description", "yx", { ...string, description: "用户邮箱" }],
  ["type", "enabled", { type: "boolean" }],
  ["fallback", "nostro_account", string],
  ["fallback", "flavor_type", string],
  ["fallback", "wobble", integer],
])("the evidence is %s for %s", (expected, name, schema) => {
  expect(inferFieldEntry(schema, name).evidence).toBe(expected);
});

test.each([
  ["timeout_ms", integer, { unit: "milliseconds" }],
  ["retention", { ...integer, description: "How long logs are kept, in days." }, { unit: "days" }],
  ["amount", { ...integer, description: "In cents." }, { unit: "cents" }],
  ["client_secret", string, { isSecret: true, semanticType: "secret" }],
  ["next_page_token", string, { isSecret: false, semanticType: "opaque" }],
  ["created_at", dateTime, { isServerManaged: true, timestampRole: "created" }],
  ["created_before", dateTime, { timestampRole: "end" }],
  ["due_at", dateTime, { isServerManaged: false, timestampRole: "due" }],
  ["last_name", string, { isServerManaged: false }],
  [
    "state",
    { ...integer, description: "1 open, 2 closed" },
    {
      valueLabels: [
        { value: 1, label: "open" },
        { value: 2, label: "closed" },
      ],
    },
  ],
])("annotates %s", (name, schema, expected) => {
  expect(inferFieldEntry(schema, name)).toMatchObject(expected);
});

test.each([
  ["name", "my-first-project", /^[a-z\d]+(-[a-z\d]+)*$/],
  ["name", "first_project", /^[a-z\d]+(_[a-z\d]+)*$/],
  ["name", "FIRST_PROJECT", /^[A-Z\d]+(_[A-Z\d]+)*$/],
  ["name", "firstProject", /^[a-z][A-Za-z\d]*$/],
  ["name", "FirstProject", /^[A-Z][A-Za-z\d]*$/],
  ["name", "First project", / /],
  ["currency", "usd", /^[a-z]{3}$/],
  ["country", "de", /^[a-z]{2}$/],
])("a %s follows the casing of the example %s", (name, example, expectedPattern) => {
  for (const value of generateValues(createFieldGenerator({ ...string, examples: [example] }, name)))
    expect(value).toMatch(expectedPattern);
});

test.each([
  ["report_type", "The only currently supported value is `SALES_REPORT`. See the guide.", "SALES_REPORT"],
  ["schema_version", "This value must be 1113 or higher. It changes often.", "1113"],
])("%s takes the one value that its description gives", (name, description, expected) => {
  expect(new Set(generateValues(createFieldGenerator({ ...string, description }, name)))).toEqual(new Set([expected]));
});

const createBody = (schema) => ({ description: "OK", content: { "application/json": { schema } } });

/** An API with one collection, whose items are at `itemPath` and have the string fields `fieldNames`. */
function readCollectionApi(itemPath, fieldNames, parameter = {}) {
  const [, collectionPath, name] = /^(.*)\/\{(\w+)\}$/.exec(itemPath);
  const schema = { type: "object", properties: Object.fromEntries(fieldNames.map((field) => [field, string])) };
  const parameters = [{ name, in: "path", required: true, schema: string, ...parameter }];
  return readTestCatalog({
    openapi: "3.1.0",
    info: { title: "Test", version: "1" },
    paths: {
      [collectionPath]: {
        get: { operationId: "list", responses: { 200: createBody({ type: "array", items: schema }) } },
        post: { operationId: "create", requestBody: createBody(schema), responses: { 201: createBody(schema) } },
      },
      [itemPath]: {
        get: { operationId: "get", parameters, responses: { 200: createBody(schema) } },
        delete: { operationId: "remove", parameters, responses: { 204: { description: "Deleted" } } },
      },
    },
  });
}

/** Returns the values that the path parameter of `get` takes for the records of a world. */
async function listPathValues(catalog, lang = "en") {
  const { simulation } = await createEngine({ catalog, lang });
  const [{ refers }] = simulation.resolveVariant("get", {}).roles.values();
  const world = simulation.createWorld({ seed: 1 });
  const values = world.listRecords(refers.resource).map((record) => world.getFieldValue(record, refers.field));
  expect(values.length).toBeGreaterThan(1);
  return values;
}

test.each([
  ["urn:acme:order:81734", "urn:acme:invoice:"],
  ["acme:order:4iV5W9uY", "acme:invoice:"],
  ["https://api.example.com/orders/81734", "https://api.example.com/invoices/"],
])(
  "a record's uri has the form of %s, the example of an argument that takes a URI",
  async (example, expectedPrefix) => {
    const schema = { type: "object", required: ["id", "uri"], properties: { id: string, uri: string } };
    const uriParameter = { name: "source_uri", in: "query", schema: string, example };
    const idParameter = { name: "id", in: "path", required: true, schema: string };
    const catalog = await readTestCatalog({
      openapi: "3.1.0",
      info: { title: "Test", version: "1" },
      paths: {
        "/invoices": {
          get: {
            operationId: "list",
            parameters: [uriParameter],
            responses: { 200: createBody({ type: "array", items: schema }) },
          },
        },
        "/invoices/{id}": {
          get: { operationId: "get", parameters: [idParameter], responses: { 200: createBody(schema) } },
        },
      },
    });
    const { simulation } = await createEngine({ catalog });
    const { body } = simulation.createWorld({ seed: 1 }).call("list", {});
    expect(body.length).toBeGreaterThan(0);
    for (const { id, uri } of body) expect(uri).toBe(expectedPrefix + id);
  },
);

describe("a value that identifies a record", () => {
  test.each([
    ["/suppressions/{email}", {}],
    ["/emails/{email}", {}],
    ["/suppressions/{entry}", { schema: { ...string, format: "email" } }],
    ["/suppressions/{id}", { description: "The email address to look up." }],
  ])("is an email address for %s, although no response shows it", async (itemPath, parameter) => {
    for (const value of await listPathValues(await readCollectionApi(itemPath, ["reason", "origin"], parameter)))
      expect(value).toMatch(/^[a-z.\d]+@example\.(com|org|net)$/);
  });

  test.each(["en", "zh"])("is a slug in %s if it is a name in a path, also in a create", async (lang) => {
    const catalog = await readCollectionApi("/projects/{name}", ["id", "name", "description"]);
    const { simulation } = await createEngine({ catalog, lang });
    const variant = simulation.resolveVariant("create", {});
    const argument = variant.operation.arguments.find(({ name }) => name === "name");
    const newNames = generateValues(
      simulation.values.compileGenerator(argument.schema, { variant, argument, path: [] }),
    );
    for (const value of [...(await listPathValues(catalog, lang)), ...newNames]) expect(value).toMatch(/^[a-z\d-]+$/);
  });

  test("follows the example of the path parameter", async () => {
    const catalog = await readCollectionApi("/albums/{id}", ["id", "title"], { example: "alb_4aawyAB9vmqN" });
    for (const value of await listPathValues(catalog)) expect(value).toMatch(/^alb_\w{12}$/);
  });
});

describe("the table", async () => {
  const catalog = await readCatalog(["examples/users.yaml"]);

  test("holds plain JSON under readable ids, whatever was inferred before", () => {
    const entries = inferApiModel(catalog).fields.resolveEntries();
    expect(JSON.parse(JSON.stringify(entries))).toStrictEqual(entries);
    expect(Object.keys(entries)).toEqual(
      expect.arrayContaining(["user.email", "createUser.email", "listUsers#response"]),
    );
    const model = inferApiModel(catalog);
    model.fields.get({ resource: model.resources.get("user"), path: ["email"], schema: { ...string, format: "uri" } });
    expect(model.fields.resolveEntries()).toEqual(entries);
  });

  test("determines the generated values", async () => {
    const { simulation } = await createEngine({ catalog });
    const entry = inferApiModel(catalog).fields.resolveEntries()["user.name"];
    const generator = { id: "template", template: "agent-{digits:3}", casing: "upper" };
    simulation.model.fields.loadEntries({ "user.name": { ...entry, semanticType: "code", generator } });
    const world = simulation.createWorld({ seed: 1 });
    expect(world.getFieldValue(world.listRecords("user")[2], ["name"])).toMatch(/^AGENT-\d{3}$/);
    expect(simulation.getFieldGenerator("user", ["name"]).semanticType).toBe("code");
  });

  test("cannot make a value invalid with a generator of another type", async () => {
    const { simulation } = await createEngine({ catalog });
    const subject = { path: ["count"], schema: { ...integer, minimum: 5 } };
    Object.assign(simulation.model.fields.get(subject), { generator: { id: "person", part: "email" } });
    const value = simulation.values.compileGenerator(subject.schema, subject).generateValue(createGenerationContext(0));
    expect(value).toBeGreaterThanOrEqual(5);
  });
});
