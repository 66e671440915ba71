import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { verifyFile } from "../../src/evaluate/verify-file.js";

const tempDirectory = await mkdtemp(join(tmpdir(), "apidrill-verify-"));
afterAll(() => rm(tempDirectory, { recursive: true }));
let fileCount = 0;
const createFilePath = () => join(tempDirectory, `${++fileCount}.json`);
async function writeTempFile(content) {
  const file = createFilePath();
  await writeFile(file, content);
  return file;
}
const toJsonLines = (rows) => rows.map((row) => `${typeof row === "string" ? row : JSON.stringify(row)}\n`).join("");

const invite = {
  name: "invite",
  parameters: {
    type: "object",
    properties: { email: { type: "string" }, seats: { type: "integer" }, password: { type: "string" } },
    required: ["email"],
  },
};
const createOpenAiRow = (userText, args, name = "invite", tool = invite) => ({
  messages: [
    { role: "user", content: userText },
    {
      role: "assistant",
      tool_calls: [{ id: "c1", function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) } }],
    },
    { role: "tool", tool_call_id: "c1", content: JSON.stringify({ note: `Sent to\n${args.email}` }) },
    { role: "assistant", content: "Invited." },
  ],
  tools: [{ type: "function", function: tool }],
});
const createShareGptRow = (userText, args) => ({
  conversations: [
    { from: "human", value: userText },
    { from: "function_call", value: JSON.stringify({ name: "invite", arguments: args }) },
    { from: "observation", value: "ok" },
    { from: "gpt", value: 'Done: "]}' },
  ],
  tools: JSON.stringify([invite]),
});
const validRow = createOpenAiRow("Invite ana@example.com", { email: "ana@example.com" });

describe("verifyFile", () => {
  test("names each faulty row and its reason", async () => {
    const rows = [
      validRow,
      createOpenAiRow("Invite bo@example.com", { email: "bo@example.com", seats: "two" }),
      createOpenAiRow("Invite cy@example.com", { email: "cy@example.com", role: "admin" }),
      createOpenAiRow("Invite di@example.com", { email: "di@example.com" }, "remove"),
      createOpenAiRow("Invite ed", '{"email": '),
      validRow,
      "{not json",
      { messages: [validRow.messages[0], validRow.messages[2], { role: "assistant", content: "Hm." }] },
      createOpenAiRow("Invite flo@example.com", { email: "flo@example.com" }, "invite", {
        name: "invite",
        parameters: { ...invite.parameters, type: "objet" },
      }),
    ];
    const result = await verifyFile({ file: await writeTempFile(toJsonLines(rows)) });
    expect(result.faults.map(({ row, reason }) => `${row} ${reason}`)).toEqual([
      ...["2 invalid-call", "3 invalid-call", "4 invalid-call", "5 invalid-call"],
      ...["6 duplicate", "7 unreadable", "8 malformed", "9 invalid-tool"],
    ]);
    expect(result).toMatchObject({ ok: false, rows: 9, failed: 8, calls: 7, invalidCalls: 5 });
  });

  test("doubts a value with no source, without failing the row", async () => {
    const file = await writeTempFile(
      toJsonLines([createOpenAiRow("Invite Ana with two seats", { email: "ana@example.com", seats: 2 })]),
    );
    const { ok, doubts } = await verifyFile({ file });
    expect(ok).toBe(true);
    expect(doubts.faults).toMatchObject([{ reason: "ungrounded", detail: expect.stringContaining("ana@example.com") }]);
  });

  test.each([
    [2, 0],
    [7, 1],
  ])("after a page of two items, the offset %i gives %i doubts", async (offset, expectedCount) => {
    const tool = { name: "list", parameters: { type: "object", properties: { offset: { type: "integer" } } } };
    const row = createOpenAiRow("List everyone", { offset }, "list", tool);
    const firstCall = { id: "first", type: "function", function: { name: "list", arguments: "{}" } };
    const firstResult = { role: "tool", tool_call_id: "first", content: '{"people":["Ana","Ben"]}' };
    row.messages.splice(1, 0, { role: "assistant", tool_calls: [firstCall] }, firstResult);
    const { ok, doubts } = await verifyFile({ file: await writeTempFile(toJsonLines([row])) });
    expect([ok, doubts.faults.length]).toEqual([true, expectedCount]);
  });

  const rows = [createShareGptRow("邀请 a@example.com", { email: "a@example.com" }), createShareGptRow("Invite", {})];
  const array = JSON.stringify(rows, null, 2);
  test.each([
    ["JSON Lines", toJsonLines(rows)],
    ["an array", array],
    ["indented objects", rows.map((row) => JSON.stringify(row, null, 2)).join("\n")],
    ["CRLF and a byte-order mark", `\ufeff${toJsonLines(rows).replaceAll("\n", "\r\n")}`],
    ["CR line endings", toJsonLines(rows).replaceAll("\n", "\r")],
    ["UTF-16", Buffer.from(`\ufeff${array}`, "utf16le")],
  ])("reads ShareGPT as %s", async (_, content) => {
    const result = await verifyFile({ file: await writeTempFile(content) });
    expect(result).toMatchObject({ format: "sharegpt", rows: 2, faults: [{ row: 2, reason: "invalid-call" }] });
  });

  test("reads an array whose rows straddle the pieces in which it is read", async () => {
    const many = Array.from({ length: 600 }, (_, index) =>
      createShareGptRow(`\\"[ a${index}@example.com`, { email: `a${index}@example.com` }),
    );
    expect(await verifyFile({ file: await writeTempFile(JSON.stringify(many)) })).toMatchObject({
      ok: true,
      rows: 600,
    });
  });

  test("a cleaned copy has no repeats, and the same stand-in wherever a value stood", async () => {
    const personal = createOpenAiRow("Invite maria.lopez@gmail.com, password Tr0ub4dor&3", {
      email: "maria.lopez@gmail.com",
      password: "Tr0ub4dor&3",
    });
    const longId = JSON.stringify(validRow).replace("{", '{"id":12345678901234567891,');
    const clean = createFilePath();
    const result = await verifyFile({ file: await writeTempFile(toJsonLines([personal, personal, longId])), clean });
    expect(result.cleaned).toMatchObject({ rows: 2, scrubbed: 1 });
    expect(JSON.stringify(result)).not.toMatch(/gmail|Tr0ub4dor/);

    const [first, second] = (await readFile(clean, "utf8")).split("\n");
    expect(first).not.toMatch(/gmail|Tr0ub4dor/);
    expect(second).toBe(longId);
    const [user, call, tool] = JSON.parse(first).messages;
    const { email, password } = JSON.parse(call.tool_calls[0].function.arguments);
    expect(user.content).toBe(`Invite ${email}, password ${password}`);
    expect(JSON.parse(tool.content).note).toBe(`Sent to\n${email}`);
    expect((await verifyFile({ file: clean })).ok).toBe(true);
  });

  test("invalid rows leave the copy only on request, and an array stays an array", async () => {
    const file = await writeTempFile(array);
    const [kept, dropped] = [createFilePath(), createFilePath()];
    await verifyFile({ file, clean: kept });
    await verifyFile({ file, clean: dropped, dropInvalid: true });
    expect(JSON.parse(await readFile(kept, "utf8"))).toEqual(rows);
    expect(JSON.parse(await readFile(dropped, "utf8"))).toEqual([rows[0]]);
  });

  test("cleaning stops if it would drop nearly every row, unless forced", async () => {
    const invalidRows = Array.from({ length: 19 }, (_, index) => ({
      ...createShareGptRow(`Invite ${index}`, {}),
      tools: "",
    }));
    const [file, clean] = [await writeTempFile(toJsonLines([validRow, ...invalidRows])), createFilePath()];
    const namesBefore = await readdir(tempDirectory);
    await expect(verifyFile({ file, clean, dropInvalid: true })).rejects.toThrow(
      /drop 19 of the 20 rows.*\n {2}invalid-call: 19, such as row 2: .*no tools/,
    );
    expect(await readdir(tempDirectory)).toEqual(namesBefore);
    expect((await verifyFile({ file, clean, dropInvalid: true, force: true })).cleaned.rows).toBe(1);
  });

  test("never overwrites a file, and leaves no copy of a broken one", async () => {
    const file = await writeTempFile(array.slice(0, -20));
    await expect(verifyFile({ file, clean: file })).rejects.toThrow("already exists");
    const before = await readdir(tempDirectory);
    await expect(verifyFile({ file, clean: createFilePath() })).rejects.toThrow("cut off");
    expect(await readdir(tempDirectory)).toEqual(before);
  });

  test.each(["", "openapi: 3.0.0\n", '{"openapi":"3.0.0"}'])(
    "refuses %j, which holds no conversations",
    async (content) => {
      await expect(verifyFile({ file: await writeTempFile(content) })).rejects.toThrow("holds no conversations");
    },
  );

  test("says so where the cause is that the file is not JSON", async () => {
    const file = await writeTempFile(`// exported\n${JSON.stringify([createOpenAiRow("Invite Ann", {})], null, 2)}`);
    await expect(verifyFile({ file })).rejects.toThrow("Its first row is not valid JSON");
  });
});
