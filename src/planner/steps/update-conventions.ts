// Reads that an update needs before its call: for the entity tag, and for field names that no tool documents.
import type { FieldPath } from "../../core/json.js";
import type { RecordRef } from "../../simulator/world.js";
import type { Parameter } from "../api-index/call-signature.js";
import { type BoundValue, coerceToParameter, FROM_SCHEMA } from "../argument-bindings.js";
import { rejectPlan, type TaskBuilder } from "../task-builder.js";
import { readKnownItem } from "./lookup.js";
import type { PreparedRequest } from "./prepare-request.js";

/** Returns the entity tag of `item` from a result that no later write has outdated. */
function findCurrentTag(builder: TaskBuilder, item: RecordRef, field: FieldPath): BoundValue | undefined {
  const source = builder.findSourceCall(item, field);
  const lastWriteIndex = builder.executedCalls.findLastIndex(
    ({ variant, result }) => variant.writes && result.items.includes(item),
  );
  return source && source.index >= lastWriteIndex ? builder.findKnownValue(item, field) : undefined;
}

/** Binds a required precondition to the target's entity tag, or to `*` if no result can show it. */
function bindPrecondition(builder: TaskBuilder, { item, bindings }: PreparedRequest, parameter: Parameter): void {
  const { field = [], argument } = parameter;
  const tag =
    item &&
    (findCurrentTag(builder, item, field) ??
      (readKnownItem(builder, item, [field], bindings) && findCurrentTag(builder, item, field)));
  const wildcard = argument.location === "body" ? undefined : "*";
  const value = coerceToParameter(parameter, tag?.value ?? wildcard) ?? rejectPlan("no result shows the entity tag");
  bindings.set(parameter, { value, sources: tag?.sources ?? FROM_SCHEMA });
}

export function applyUpdateConventions(builder: TaskBuilder, prepared: PreparedRequest): void {
  const { signature, bindings, item } = prepared;
  for (const group of signature.requiredGroups)
    for (const parameter of group)
      if (parameter.role.type === "precondition") bindPrecondition(builder, prepared, parameter);
  for (const { fieldName, field = [], variant, argument } of bindings.keys()) {
    if (fieldName === undefined || !item) continue;
    const role = variant.roles.get(argument.name);
    if (role && "isDocumented" in role && role.isDocumented) continue;
    if (!builder.findSourceCall(item, field) && !readKnownItem(builder, item, [field], bindings))
      rejectPlan("no result shows the name of the field");
  }
}
