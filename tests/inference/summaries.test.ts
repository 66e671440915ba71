import { describe, expect, test } from "vitest";
import { extractLocalName, humanizeName } from "../../src/inference/phrases/display-names.js";
import { parseOperationName, parseSummary } from "../../src/inference/phrases/summary-parser.js";

const formatParsedSummary = (parsed) =>
  parsed &&
  [parsed.verb, ...parsed.groups.map((group) => [group.preposition, ...group.words].filter(Boolean).join(" "))].join(
    " | ",
  );

describe("a summary becomes a verb and noun phrases", () => {
  test.each([
    ["Adds a tag to a task.", "add | tag | to task"],
    ["Returns a list of all the invoices in the account", "return | invoices | in account"],
    ["Get a project's custom fields", "get | custom fields | of project"],
    ["This endpoint allows you to cancel an existing order.", "cancel | order"],
    ["[Beta] Retrieve details about the specified `CronJob` (v2)", "retrieve | cron job"],
    ["Create a note of any kind", "create | note"],
    ["Cancelling a scan", "cancel | scan"],
    ["Frobnicates the widget", "frobnicate | widget"],
    ["Creates or updates policies", "create | policies"],
    ["Post Clear Task Instances", "clear | task instances"],
    ["Part of the travel system. Books a flight given the dates.", "book | flight"],
    ["Upload a file that can be used across endpoints", "upload | file"],
    ["Logs out the session", "log out | session"],
    ["Searches through source code", "search | source code"],
    ["Patch Task Dry Run", "patch | task"],
    ["OpenApi schema for this API", undefined],
    ["Order details", undefined],
    ["分页获取角色列表", undefined],
  ])("%s", (summary, expected) => expect(formatParsedSummary(parseSummary(summary))).toBe(expected));

  test.each([
    ["mergePullRequest", "merge | pull request"],
    ["switchschedule", "switch | schedule"],
    ["invite_revoke", "revoke | invite"],
    ["listBatchV1NamespacedJob", "list | batch job"],
    ["slack_send_message", "send | message"],
  ])("the name %s", (name, expected) => expect(formatParsedSummary(parseOperationName(name))).toBe(expected));
});

test.each([
  ["billingAddr", "billing address"],
  ["primary_ip_url", "primary IP URL"],
  ["userIDs", "user IDs"],
  ["OAuthApp", "OAuth app"],
  ["constructor", "constructor"],
])("%s is said as %s", (name, said) => expect(humanizeName(name)).toBe(said));

test("a short description in another script names its field", () => {
  expect(extractLocalName("用户状态 1正常 2冻结")).toBe("用户状态");
  expect(extractLocalName("The user's status")).toBeUndefined();
});
