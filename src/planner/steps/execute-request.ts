import { isScalar } from "../../core/json.js";
import type { RecordRef } from "../../simulator/world.js";
import type { Outcome, Request } from "../task.js";
import { type ExecutedCall, rejectPlan, type TaskBuilder, type TurnResult } from "../task-builder.js";
import { recordResolvedNames, summarizeItem } from "./facts.js";
import { readPages } from "./lookup.js";
import type { PreparedRequest } from "./prepare-request.js";
import { checkRecordUsage } from "./record-values.js";
import { buildReadOutcome, buildShapeOnlyOutcome, includeArrayFields } from "./report-item.js";
import { buildListOutcome, isPartialListRequest } from "./report-list.js";
import { extractUpdateFacts, summarizeCreatedItem } from "./report-write.js";
import { resendUnchangedFields } from "./resend.js";

/** The outcomes of a request, and the items that its answer names, in order. */
export interface ExecutedRequest extends TurnResult {
  items: RecordRef[];
}

/**
 * Executes the main call of `request` and returns its outcomes. Several `preparations` are one request about several
 * items: one bulk call if the operation supports it, otherwise parallel calls.
 */
export function executeRequest(
  builder: TaskBuilder,
  preparations: PreparedRequest[],
  request = preparations[0]?.request,
  group?: string,
): ExecutedRequest {
  const [first] = preparations;
  if (!first || !request) return rejectPlan("there is no prepared request");
  const { signature } = first;
  const { effect, writes, fidelity } = signature.variant;
  for (const prepared of preparations) checkRecordUsage(builder, prepared);
  recordResolvedNames(builder, request, first.selectedItems);
  if (effect === "list" && fidelity === "stateful") return executeListRequest(builder, first, request, group);

  if (effect === "read" && fidelity === "stateful") includeArrayFields(builder, signature.variant);
  for (const prepared of preparations) resendUnchangedFields(builder, prepared);
  // Summarised before the call, which may rename or delete the items.
  const changedItems =
    writes && effect !== "create" ? preparations.flatMap(({ item }) => (item ? summarizeItem(builder, item) : [])) : [];
  const hasMultipleTargets = preparations.length > 1;
  const isBulkCall = signature.isBulk && preparations.every((prepared) => hasSameScopes(first, prepared));
  const callGroup = group ?? (hasMultipleTargets ? `calls ${builder.executedCalls.length}` : undefined);
  const calls = (isBulkCall ? [preparations] : preparations.map((prepared) => [prepared])).map((members) => {
    const executed = builder.executeRequiredCall(
      signature,
      members.map(({ bindings }) => bindings),
      callGroup,
    );
    const prepared = members[0] as PreparedRequest;
    // One shape-only response covers all the items, not only the first.
    if (members.length > 1 && !writes && fidelity !== "stateful")
      return { outcomes: [buildShapeOnlyOutcome(builder, request, executed, undefined)], items: [] };
    // Each of several reads is answered on its own, under the name that the user gave it.
    return reportResult(
      builder,
      prepared,
      hasMultipleTargets && !isBulkCall && !writes ? prepared.request : request,
      executed,
      hasMultipleTargets,
    );
  });
  // The result may be the first source of a name. Skipped after a rename, where it would give the new name.
  if (!request.userValues.some(({ descriptor }) => descriptor.isDisplayField))
    recordResolvedNames(builder, request, first.selectedItems);
  const items: RecordRef[] = [];
  const outcomes: Outcome[] = [];
  for (const call of calls) {
    items.push(...call.items);
    outcomes.push(...call.outcomes);
  }

  const [subject] = items.length ? items : first.selectedItems;
  const hasSingleSubject =
    !outcomes.some(({ type }) => type === "listed") &&
    effect !== "delete" &&
    !hasMultipleTargets &&
    items.length <= 1 &&
    !builder.contextValues.some(({ item }) => item === subject);
  const focusedItem = hasSingleSubject ? subject : undefined;
  if (changedItems.length === 0) return { outcomes, items, focusedItem };
  const reportedItems = outcomes.flatMap((outcome) => (outcome.type === "done" ? outcome.items : []));
  return {
    outcomes: [
      {
        type: "done",
        request,
        items: changedItems.map((item, index) => ({ ...item, facts: reportedItems[index]?.facts ?? [] })),
      },
    ],
    items,
    focusedItem,
  };
}

const hasSameScopes = (a: PreparedRequest, b: PreparedRequest): boolean =>
  [...a.bindings].every(
    ([parameter, { value }]) => parameter.role.type !== "scope" || b.bindings.get(parameter)?.value === value,
  );

/** Reads every page, unless `request` gives a size, page or offset. */
function executeListRequest(
  builder: TaskBuilder,
  { signature, bindings }: PreparedRequest,
  request: Request,
  group?: string,
): ExecutedRequest {
  const callCount = builder.executedCalls.length;
  const { items, pages } = readPages(builder, signature, bindings, () => isPartialListRequest(request), group);
  if (builder.executedCalls.length === callCount) rejectPlan("an earlier call returned the same list");

  return { outcomes: [buildListOutcome(builder, request, pages.at(-1) as ExecutedCall, items)], items };
}

function reportResult(
  builder: TaskBuilder,
  prepared: PreparedRequest,
  request: Request,
  executed: ExecutedCall,
  isOneOfMany: boolean,
): ExecutedRequest {
  const { variant, result } = executed;
  if (variant.fidelity !== "stateful") {
    return {
      outcomes: [buildShapeOnlyOutcome(builder, request, executed, prepared.item)],
      items: prepared.item ? [prepared.item] : [],
    };
  }
  const items = [...result.items];
  if (variant.effect === "read") {
    if (items.length === 0) rejectPlan("the read returned no item");
    return { outcomes: items.map((item) => buildReadOutcome(builder, request, executed, item, isOneOfMany)), items };
  }
  if (variant.effect !== "create") {
    const summaries = items
      .map((item) => ({ facts: extractUpdateFacts(builder, executed, item) }))
      .filter(({ facts }) => facts.length);
    return { outcomes: [{ type: "done", request, items: summaries }], items };
  }
  for (const item of items) {
    for (const [{ field, role }, boundValue] of prepared.bindings) {
      if (field && role.type === "field" && isScalar(boundValue.value))
        builder.recordKnownValue(item, field, boundValue);
    }
  }
  return {
    outcomes: [
      { type: "done", request, items: items.map((item) => summarizeCreatedItem(builder, prepared, executed, item)) },
    ],
    items,
  };
}
