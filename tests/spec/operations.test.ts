import { expect, test } from "vitest";
import { checkArguments } from "../../src/spec/check.js";
import { describeAuthOperation } from "../../src/spec/credentials.js";
import { fromApiCall, toApiCall, toHttpRequest } from "../../src/spec/http.js";
import { readCatalog } from "../../src/spec/read.js";
import { offeredTool, toolDefinition } from "../../src/spec/tools.js";
import {
  createJsonContent,
  createObjectSchema,
  createRequestSpec,
  createSpec,
  getNames,
  readFirstOperation,
  readTestCatalog,
  STRING_SCHEMA,
  writeSpecFile,
} from "./support.js";

const USERS = "examples/users.yaml";
const createQueryParameter = (name, schema = STRING_SCHEMA, overrides = {}) => ({
  name,
  in: "query",
  schema,
  ...overrides,
});
const createGetSpec = (parameters, path = "/things") => createSpec({ [path]: { get: { parameters } } });

test("an envelope is flattened and rebuilt, even when empty", async () => {
  const operation = await readFirstOperation(
    createRequestSpec(
      createObjectSchema({ data: createObjectSchema({ name: STRING_SCHEMA, note: STRING_SCHEMA }) }, ["data"]),
    ),
  );
  expect(getNames(operation.arguments)).toEqual(["name", "note"]);
  expect(toApiCall(operation, {}).body).toEqual({ data: {} });
  expect(toApiCall(operation, { name: "a" }).body).toEqual({ data: { name: "a" } });
  expect(fromApiCall(operation, toApiCall(operation, { name: "a" }))).toEqual({ name: "a" });
  expect(checkArguments(operation, { nme: "a" })).toBe('nme is not a known argument. Did you mean "name"?');
});

test("either-or requirements and limits on the whole body are enforced", async () => {
  const either = await readFirstOperation(
    createRequestSpec({
      ...createObjectSchema({ a: STRING_SCHEMA, b: STRING_SCHEMA }),
      oneOf: [{ required: ["a"] }, { required: ["b"] }],
    }),
  );
  expect([{ a: "x" }, { b: "x" }, {}, { a: "x", b: "x" }].map((args) => !checkArguments(either, args))).toEqual([
    true,
    true,
    false,
    false,
  ]);
  const patch = await readFirstOperation(
    createRequestSpec({ ...createObjectSchema({ a: STRING_SCHEMA, b: STRING_SCHEMA }), minProperties: 1 }),
  );
  expect(checkArguments(patch, {})).toBe("body must have at least 1 field");
});

test("argument names are portable, readable and distinct", async () => {
  const wire = ["DateSent<", "DateSent>", "filter[tag]", "filter_tag", "$top", "2fa", "名称", "状态"];
  const operation = await readFirstOperation(createGetSpec(wire.map((name) => createQueryParameter(name))));
  const names = getNames(operation.arguments);
  expect(names).toEqual([
    "DateSent_before",
    "DateSent_after",
    "query_filter_tag",
    "filter_tag",
    "top",
    "_2fa",
    "field",
    "query_field",
  ]);
  expect(Object.keys(toApiCall(operation, Object.fromEntries(names.map((name) => [name, "x"]))).parameters)).toEqual(
    wire,
  );
});

test("tools without a usable id are named from method and path", async () => {
  const paths = {
    "/v1/users": { get: {} },
    "/v1/users/{id}": { get: { operationId: "获取" } },
    "/role/deleteRole": { post: {} },
  };
  expect(getNames((await readTestCatalog(createSpec(paths))).operations)).toEqual([
    "get_users",
    "get_users_by_id",
    "delete_role",
  ]);
});

test("credentials are never arguments, except in the path", async () => {
  const headers = ["Authorization", "X-CSRF-Token", "Accept", "X-Region"].map((name) => ({
    name,
    in: "header",
    schema: STRING_SCHEMA,
  }));
  const parameters = [
    createQueryParameter("api_key"),
    createQueryParameter("appid"),
    createQueryParameter("page_token"),
    { name: "sid", in: "cookie" },
    ...headers,
  ];
  const spec = createSpec({
    "/invites/{token}": {
      post: {
        parameters,
        requestBody: createJsonContent(createObjectSchema({ token: STRING_SCHEMA, name: STRING_SCHEMA }, ["token"])),
      },
    },
  });
  spec.components.securitySchemes = { key: { type: "apiKey", in: "query", name: "appid" } };
  const { operations, warnings } = await readTestCatalog(spec);
  expect(getNames(operations[0].arguments)).toEqual(["token", "page_token", "X_Region", "name"]);
  expect(operations[0].body.schema.required).toEqual([]);
  expect(warnings).toMatchObject([{ pointer: "/paths/~1invites~1{token}/post" }]);
});

test("a body that holds only a credential gives no argument", async () => {
  const requestBody = {
    ...createJsonContent(createObjectSchema({ api_key: STRING_SCHEMA }, ["api_key"])),
    required: true,
  };
  const { operations } = await readTestCatalog(createSpec({ "/reports": { post: { requestBody } } }));
  expect(operations[0].arguments).toEqual([]);
});

test("a nested token stays only if it is required", async () => {
  const createCardSchema = (required) => createObjectSchema({ token: STRING_SCHEMA, brand: STRING_SCHEMA }, required);
  const body = createObjectSchema({ card: createCardSchema(["token"]), backup: createCardSchema([]) });
  const { operations } = await readTestCatalog(
    createSpec({ "/charges": { post: { requestBody: createJsonContent(body) } } }),
  );
  expect(operations[0].arguments.map(({ schema }) => [...schema.properties.keys()])).toEqual([
    ["token", "brand"],
    ["brand"],
  ]);
});

test("a tool from a tool list keeps the credentials that it requires", async () => {
  const properties = { access_token: STRING_SCHEMA, api_key: STRING_SCHEMA, city: STRING_SCHEMA };
  const inputSchema = createObjectSchema(properties, ["access_token"]);
  const { operations } = await readTestCatalog({ tools: [{ name: "list_trips", inputSchema }] });
  expect(operations[0].arguments).toMatchObject([{ name: "access_token", required: true }, { name: "city" }]);
});

test.each([
  ["POST /users/login", true],
  ["GET /sign-out", true],
  ["POST /oauth2/token", true],
  ["GET /oauth.v2.access", true],
  ["POST /users/{id}/tokens", false],
  ["GET /sys-login-log", false],
  ["GET /users/{login}", false],
  ["GET /logins", false],
  ["POST /get_login_status", false],
])("%s is about credentials: %s", (endpoint, expected) => {
  const [method, path] = endpoint.split(" ");
  expect(describeAuthOperation(method, path, []) !== undefined).toBe(expected);
});

test("deprecated and login operations are skipped unless asked for", async () => {
  const spec = createSpec({ "/old": { get: { deprecated: true } }, "/login": { post: {} }, "/new": { get: {} } });
  expect((await readTestCatalog(spec)).skipped.map(({ cause }) => cause)).toEqual(["deprecated", "credentials"]);
  expect((await readTestCatalog(spec, { includeDeprecated: true, includeAuth: true })).operations).toHaveLength(3);
});

test("filters combine, and one that matches nothing says so", async () => {
  const readOperationNames = async (options) => getNames((await readCatalog([USERS], options)).operations);
  expect(await readOperationNames({ tags: ["Teams"], methods: ["get"] })).toEqual(["listTeams", "getTeam"]);
  expect(await readOperationNames({ paths: ["/users/{userId}/devices"], exclude: ["DELETE"] })).toEqual([
    "listDevices",
    "addDevice",
  ]);
  expect(await readOperationNames({ paths: ["/users/*/suspend"] })).toEqual(["suspendUser"]);
  expect(await readOperationNames({ operations: ["delete*"] })).toEqual(["deleteUser", "deleteTeam"]);
  await expect(readOperationNames({ tags: ["team"] })).rejects.toThrow(
    '--tag "team" matches no operation. Did you mean "teams"?',
  );
  await expect(readOperationNames({ tags: ["devices"], methods: ["patch"] })).rejects.toThrow(
    "No operation passes --tag and --method.",
  );
});

test("several specs share one catalog with unique names", async () => {
  const other = { ...createSpec({ "/people": { get: { operationId: "listUsers" } } }), info: { title: "Payroll" } };
  const { apis, operations } = await readCatalog([USERS, writeSpecFile(other), USERS]);
  expect(apis.map(({ id }) => id)).toEqual(["user-directory", "payroll"]);
  expect(getNames(operations)).toEqual(
    expect.arrayContaining(["user_directory_listUsers", "payroll_listUsers", "getUser"]),
  );
});

test("a profile renames tools and arguments, and corrects schemas", async () => {
  const readWithOverride = (getUser) =>
    readCatalog([USERS], { operations: ["getUser"], profile: { operations: { getUser } } });
  const { operations } = await readWithOverride({
    name: "fetch_user",
    arguments: { userId: "id" },
    schemas: { id: { type: "integer" } },
    response: STRING_SCHEMA,
  });
  expect(toolDefinition(operations[0])).toMatchObject({
    name: "fetch_user",
    parameters: { properties: { id: { type: "integer" } } },
  });
  expect(toApiCall(operations[0], { id: 4 }).parameters).toEqual({ userId: 4 });
  expect(operations[0].success.schema).toEqual(STRING_SCHEMA);
  await expect(readWithOverride({ arguments: { userid: "id" } })).rejects.toThrow(
    'no argument "userid". Did you mean "userId"?',
  );
});

test("a large argument is pruned but keeps what is required, and an offer trims a tool", async () => {
  const createWideSchema = (inner) =>
    createObjectSchema(
      {
        ...Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`field${index}`, inner])),
        last: STRING_SCHEMA,
      },
      ["last"],
    );
  const definition = toolDefinition(
    await readFirstOperation(
      createRequestSpec(
        createObjectSchema(
          { big: createWideSchema(createWideSchema(STRING_SCHEMA)), a: STRING_SCHEMA, b: STRING_SCHEMA },
          ["big"],
        ),
      ),
    ),
  );
  expect(JSON.stringify(definition).length).toBeLessThan(2000);
  expect(definition.parameters.properties.big.required).toEqual(["last"]);
  expect(Object.keys(offeredTool(definition, { name: "send", arguments: ["b"] }).parameters.properties)).toEqual([
    "big",
    "b",
  ]);
});

test("__proto__ and constructor are ordinary properties", async () => {
  const properties = '{"__proto__":{"type":"integer"},"constructor":{"type":"string"}}';
  const spec = JSON.stringify(createRequestSpec(createObjectSchema("HERE", ["__proto__", "constructor"]))).replace(
    '"HERE"',
    properties,
  );
  for (const source of [spec, `// with a comment\n${spec}`, `# as YAML\n${spec}`]) {
    const operation = await readFirstOperation(source);
    expect(JSON.stringify(toolDefinition(operation).parameters.properties)).toBe(properties);
    expect(checkArguments(operation, {})).toBe("__proto__ is required");
    const args = '{"__proto__":1,"constructor":"x"}';
    expect(toHttpRequest(operation, JSON.parse(args), "").body).toBe(args);
  }
});

test("an HTTP request escapes its values and honours styles", async () => {
  const list = { type: "array", items: STRING_SCHEMA };
  const parameters = [
    createQueryParameter("a", list),
    createQueryParameter("b", list, { explode: false }),
    createQueryParameter("c", list, { style: "pipeDelimited" }),
    createQueryParameter("d", createObjectSchema({ x: STRING_SCHEMA }), { style: "deepObject" }),
    { name: "X-Note", in: "header", schema: STRING_SCHEMA },
  ];
  const operation = await readFirstOperation(createGetSpec(parameters, "/files/{name}"));
  const args = { name: "a/b c?$&", a: ["1", "2"], b: ["1,", "2"], c: ["1", "2"], d: { x: "&" }, X_Note: "a\r\nb" };
  expect(toHttpRequest(operation, args, "https://example.com/v1/")).toEqual({
    method: "GET",
    url: "https://example.com/v1/files/a%2Fb%20c%3F%24%26?a=1&a=2&b=1%2C,2&c=1%7C2&d%5Bx%5D=%26",
    headers: { "X-Note": "a%0D%0Ab" },
  });
  expect(() => toHttpRequest(operation, { name: ".." }, "")).toThrow("needs a value for name");
});

test("Swagger forms and uploads are encoded", async () => {
  const createFormField = (name, overrides) => ({ name, in: "formData", type: "string", ...overrides });
  const { operations, apis } = await readTestCatalog({
    swagger: 2,
    basePath: "/api/",
    parameters: { title: createFormField("title", { required: true }) },
    paths: {
      "/form": {
        post: {
          parameters: [
            { $ref: "#/parameters/title" },
            createFormField("tags", { type: "array", items: STRING_SCHEMA }),
          ],
        },
      },
      "/upload": { post: { parameters: [createFormField("title"), createFormField("file", { type: "file" })] } },
    },
  });
  expect(apis[0]).toMatchObject({ format: "swagger", basePath: "/api" });
  expect(toHttpRequest(operations[0], { title: "a b", tags: ["x", "y"] }, "").body).toBe("title=a%20b&tags=x,y");
  const upload = toHttpRequest(operations[1], { title: "é", file: "hello" }, "https://example.com");
  const form = await new Request(upload.url, upload).formData();
  expect([form.get("title"), await form.get("file").text()]).toEqual(["é", "hello"]);
});

const note = { name: "notes.get", description: "Read a note." };
const input = createObjectSchema({ id: STRING_SCHEMA }, ["id"]);
test.each([
  ["mcp", { jsonrpc: "2.0", id: 1, result: { tools: [{ ...note, inputSchema: input }] } }],
  [
    "mcp",
    {
      tools: [
        {
          ...note,
          inputSchema: { ...createObjectSchema({ id: { $ref: "#/$defs/Id" } }, ["id"]), $defs: { Id: STRING_SCHEMA } },
        },
      ],
    },
  ],
  ["openai-tools", [{ type: "function", function: { ...note, parameters: input } }]],
  ["openai-tools", { model: "m", messages: [], tools: [{ type: "function", ...note, parameters: input }] }],
  ["bfcl", `${JSON.stringify({ ...note, parameters: { ...input, type: "dict" } })}\r\n`.repeat(2)],
])("reads a %s tool list", async (format, list) => {
  const { apis, operations } = await readTestCatalog(list);
  expect(apis[0].format).toBe(format);
  expect(operations.map(toolDefinition)).toEqual([
    { name: "notes_get", description: "Read a note.", parameters: input },
  ]);
  expect(toApiCall(operations[0], { id: "n1" })).toEqual({
    method: "POST",
    endpoint: "/notes.get",
    parameters: {},
    body: { id: "n1" },
  });
});

test("a tool keeps its shape, hints and Python-style types", async () => {
  const properties = {
    at: { type: "dict", properties: { x: { type: "float" }, path: { type: "tuple", items: { type: "any" } } } },
  };
  const operation = await readFirstOperation([
    { name: "go", parameters: { type: "dict", properties }, annotations: { readOnlyHint: true } },
  ]);
  expect(operation.hints).toEqual({ readOnly: true });
  expect(toolDefinition(operation).parameters.properties).toEqual({
    at: { type: "object", properties: { x: { type: "number" }, path: { type: "array", items: {} } } },
  });
});
