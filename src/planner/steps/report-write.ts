import type { ApiModel, OperationVariant } from "../../api-model/api-model.js";
import { getSchemaAtPath } from "../../api-model/record-schemas.js";
import type { ResponseRole } from "../../api-model/usage-model.js";
import { getPath, isScalar } from "../../core/json.js";
import { memoizeWeak } from "../../core/memoize.js";
import type { RecordRef } from "../../simulator/world.js";
import { hasTrait, type ResourceFieldDescriptor } from "../api-index/field-descriptors.js";
import { getPhase, isUnfinishedPhase } from "../api-index/states.js";
import type { Fact, RecordSummary } from "../task.js";
import { type ExecutedCall, rejectPlan, type TaskBuilder } from "../task-builder.js";
import { buildFact, buildFacts, getAnswerFields, summarizeItem } from "./facts.js";
import type { PreparedRequest } from "./prepare-request.js";
import {
  extractResponseFacts,
  extractResponseValues,
  getResponseDescriptor,
  getResponseRole,
  isTopic,
} from "./response-facts.js";

const MAX_SHORT_KEY_LENGTH = 24;
const MAX_KEY_LENGTH = 50;
const KEY_REPORT_PROBABILITY = 0.6;
const MAX_FACTS = 3;

/** The facts to report from the response to a shape-only write: its output, reference, URL and status. */
export function extractWriteFacts(builder: TaskBuilder, executed: ExecutedCall, hasTarget: boolean): Fact[] {
  const { apiIndex } = builder;
  const { values } = extractResponseValues(builder, executed);
  const findByRole = (role: ResponseRole) => values.find((fact) => getResponseRole(fact) === role);
  const status = findByRole("status");
  const phase = status && getPhase(apiIndex.model, status.descriptor, status.value);
  if (status?.value === false || phase === "failed") rejectPlan("the response reports a failure");
  const isAnswerFixed = apiIndex.getUsage(executed.variant).answerFields !== undefined;
  if (isAnswerFixed) return extractResponseFacts(builder, executed).facts;
  const output = apiIndex.hasOperationTrait(executed.variant, "query")
    ? extractResponseFacts(builder, executed).facts
    : [];
  if (output.length) return output.slice(0, MAX_FACTS);
  const isOwnReference = (fact: Fact) =>
    getResponseRole(fact) === "reference" && (isTopic(fact) || hasTrait(fact.descriptor, "reportedOnCreate"));
  const isNumericTopic = (fact: Fact) => isTopic(fact) && fact.descriptor.semanticType === "number";
  const key = (hasTarget ? undefined : findByRole("id")) ?? values.find(isOwnReference);
  const facts = [
    findByRole("output") ?? (hasTarget ? undefined : values.find(isNumericTopic)),
    key && String(key.value).length <= MAX_KEY_LENGTH ? key : undefined,
    findByRole("link"),
    !hasTarget || (isUnfinishedPhase(phase) && !apiIndex.isImpliedStatus(executed.variant, status?.value))
      ? status
      : undefined,
  ];
  return facts.filter((fact) => fact !== undefined).slice(0, MAX_FACTS);
}

/**
 * The facts to report after a write to an existing `item`: the model's `answerFields`, or else a constant status such
 * as "received", which says that the write is accepted but not complete.
 */
export function extractUpdateFacts(builder: TaskBuilder, executed: ExecutedCall, item: RecordRef): Fact[] {
  const answerFields = getAnswerFields(builder, executed.variant);
  if (answerFields) return buildFacts(builder, item, answerFields);
  return extractPendingStatus(builder, executed);
}

/** The values by which a response can say that the write is accepted but not complete: constants, and a job's status. */
const listPendingStatuses = memoizeWeak((model: ApiModel) =>
  memoizeWeak((variant: OperationVariant) => {
    const { schema: body = {}, receipt = [] } = variant.view;
    const constants = [...(body.properties ?? [])].flatMap(([name, schema]) =>
      schema.enum?.length === 1 ? { path: [name], value: schema.enum[0] } : [],
    );
    return [...constants, ...receipt].flatMap(({ path, value = null }) => {
      const descriptor = getResponseDescriptor(model, variant, path, getSchemaAtPath(body, path) ?? {});
      const isPending =
        descriptor.usage?.responseRole === "status" && isUnfinishedPhase(getPhase(model, descriptor, value));
      return isPending ? { path, descriptor, value } : [];
    });
  }),
);

function extractPendingStatus({ apiIndex: { model } }: TaskBuilder, { variant, result }: ExecutedCall): Fact[] {
  const status = listPendingStatuses(model)(variant).find(({ path, value }) => getPath(result.body, path) === value);
  return status ? [{ descriptor: status.descriptor, value: status.value }] : [];
}

const getCreationFields = memoizeWeak((fields: ResourceFieldDescriptor[]) =>
  fields.filter((descriptor) => hasTrait(descriptor, "reportedOnCreate")).slice(0, MAX_FACTS),
);

/**
 * Summarises the new `item` with the server-generated values that the user needs: its ID, its URL, a pending status.
 */
export function summarizeCreatedItem(
  builder: TaskBuilder,
  { bindings }: PreparedRequest,
  executed: ExecutedCall,
  item: RecordRef,
): RecordSummary {
  const { key, status } = builder.apiIndex.getResource(item.resource);
  const sentValues = [...bindings.values()].map(({ value }) => value);
  const getGeneratedFacts = (
    descriptor: ResourceFieldDescriptor | undefined,
    predicate = (_: string) => true,
  ): Fact[] => {
    const value = descriptor && builder.world.getFieldValue(item, descriptor.field);
    const isGenerated = descriptor && isScalar(value) && !sentValues.includes(value) && predicate(String(value));
    return isGenerated && builder.findSourceCall(item, descriptor.field) === executed
      ? [buildFact(builder, item, descriptor) ?? []].flat()
      : [];
  };
  const { resource, name } = summarizeItem(builder, item);
  // A name that the user did not supply is a generated value, and is not reported.
  const isNamed = name !== undefined && sentValues.includes(name.value);
  const answerFields = getAnswerFields(builder, executed.variant);
  // Within one conversation, either all new items report their IDs or none does.
  const reportsKeys = (builder.random.seed >>> 0) % 100 < KEY_REPORT_PROBABILITY * 100;
  const maxKeyLength = isNamed ? (reportsKeys ? MAX_SHORT_KEY_LENGTH : 0) : MAX_KEY_LENGTH;
  const statusField = status && builder.apiIndex.getFieldDescriptor(item.resource, status);
  const statusValue = status && builder.world.getFieldValue(item, status);
  const phase = statusField && getPhase(builder.apiIndex.model, statusField, statusValue);
  if (phase === "failed" && !sentValues.includes(statusValue ?? null)) rejectPlan("the new item has a failure status");
  const isStatusNotable =
    (isUnfinishedPhase(phase) || phase === "draft") && !builder.apiIndex.isImpliedStatus(executed.variant, statusValue);
  const facts = answerFields
    ? buildFacts(builder, item, answerFields)
    : [
        ...(executed.variant.view.receipt ? extractPendingStatus(builder, executed) : []),
        ...getGeneratedFacts(
          builder.apiIndex.getFieldDescriptor(item.resource, key),
          (value) => value.length <= maxKeyLength,
        ),
        ...getCreationFields(builder.apiIndex.getFields(item.resource)).flatMap((descriptor) =>
          descriptor !== statusField || isStatusNotable ? getGeneratedFacts(descriptor) : [],
        ),
      ];
  return { resource, name: isNamed ? name : undefined, facts };
}
