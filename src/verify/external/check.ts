import { getErrorMessage } from "../../core/errors.js";
import { forEachLeaf, isObject, type Json, type JsonObject, type Scalar } from "../../core/json.js";
import type { ToolCall } from "../../episode/sample.js";
import { containsValue } from "../../episode/text-matcher.js";
import type { Rejection } from "../../planner/task.js";
import { isPlaceholderValue } from "../placeholder.js";
import { type Evidence, findFailingLeaf, isDateOrTime, visitCalls } from "../sources.js";
import type { ExternalCall } from "./calls.js";
import type { ExternalRow } from "./parse.js";
import { removeNullPadding } from "./schema.js";
import { createArgumentValidator } from "./validate.js";

export interface ExternalRowResult {
  issues: Rejection[];
  /** Heuristic findings, for which a translated or computed value can be a false positive. They fail no row. */
  warnings: Rejection[];
  calls: number;
  invalidCalls: number;
}

/** The checks that need no world. */
export function createExternalRowChecker(): (row: ExternalRow) => ExternalRowResult {
  const validateArguments = createArgumentValidator();

  function checkCall({ name, arguments: args, malformed }: ToolCall, { tools }: ExternalRow): Rejection | undefined {
    const createInvalidCallIssue = (detail: string) => ({ reason: "invalid-call", detail });
    if (malformed !== undefined)
      return createInvalidCallIssue(name ? `${name}: the arguments are not a JSON object` : "a call cannot be parsed");
    if (!tools.size)
      return createInvalidCallIssue("it makes a call, but has no tools in a column or in the system prompt");
    if (!tools.has(name)) return createInvalidCallIssue(`${name} is not on offer`);
    try {
      const problem = validateArguments(tools.get(name) ?? {}, args);
      return problem === undefined ? undefined : createInvalidCallIssue(`${name}: ${problem}`);
    } catch (error) {
      return { reason: "invalid-tool", detail: `${name}: ${getErrorMessage(error)}` };
    }
  }

  return (row) => {
    const issues: Rejection[] = [];
    const warnings: Rejection[] = [];
    let calls = 0;
    visitCalls(row.messages, (call: ExternalCall, evidence) => {
      calls++;
      const parameters = row.tools.get(call.name);
      let issue = checkCall(call, row);
      if (issue && call.isInline) {
        issue = checkCall({ ...call, arguments: removeNullPadding(call.arguments, parameters) as JsonObject }, row);
        const detail = `${call.name}: null arguments were read as absent, but a chat template would render them`;
        if (!issue) warnings.push({ reason: "null-padding", detail });
      }
      if (issue) issues.push(issue);
      else warnings.push(...findWarnings(call, parameters, evidence));
    });
    const invalidCalls = issues.length;
    if (row.formatError) issues.unshift({ reason: "malformed", detail: row.formatError });
    return { issues: deduplicateByReason(issues), warnings: deduplicateByReason(warnings), calls, invalidCalls };
  };
}

/** Whether `value` is the number of items in the last pages, and so the offset of the next. */
function isNextOffset(value: number, results: Evidence["results"]): boolean {
  let itemCount = 0;
  return results.toReversed().some((result) => {
    const page = [result, ...(isObject(result) ? Object.values(result) : [])].find(Array.isArray);
    itemCount += page?.length ?? Number.NaN;
    return itemCount === value;
  });
}

function findWarnings(
  { name, arguments: args }: ToolCall,
  parameters: Json | undefined,
  evidence: Evidence,
): Rejection[] {
  const warnings: Rejection[] = [];
  const hasSource = (value: Scalar) =>
    typeof value === "boolean" ||
    evidence.users.some((user) => user.mentions(value)) ||
    containsValue([evidence.results as Json[], parameters ?? null], value) ||
    evidence.system.mentions(value) ||
    isDateOrTime(value) ||
    (typeof value === "number" && isNextOffset(value, evidence.results));
  const ungroundedValue = findFailingLeaf(args, hasSource);
  if (ungroundedValue !== undefined) {
    warnings.push({
      reason: "ungrounded",
      detail: `${name}: nothing before it gives ${JSON.stringify(ungroundedValue)}`,
    });
  }
  forEachLeaf(args, (leaf, key) => {
    if (typeof leaf !== "string" || !isPlaceholderValue(leaf) || (leaf !== "string" && containsValue(parameters, leaf)))
      return;
    warnings.push({ reason: "filler", detail: `${name}.${key} is ${JSON.stringify(leaf)}` });
  });
  return warnings;
}

const deduplicateByReason = (issues: Rejection[]): Rejection[] =>
  issues.filter(({ reason }, index) => issues.findIndex((other) => other.reason === reason) === index);
