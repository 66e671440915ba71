import type { EnvelopeValue } from "../../api-model/api-model.js";
import { isSamePath } from "../../core/json.js";
import type { RecordRef } from "../../simulator/world.js";
import {
  getInputSalience,
  getOutputSalience,
  hasTrait,
  isMoney,
  isPersonNamePart,
  type ResourceFieldDescriptor,
} from "../api-index/field-descriptors.js";
import { isInactiveState } from "../api-index/states.js";
import type { Fact, Outcome, Request } from "../task.js";
import { type ExecutedCall, rejectPlan, type TaskBuilder } from "../task-builder.js";
import { buildFacts, getAnswerFields, getFieldValue, getReferencedNames, summarizeItem } from "./facts.js";
import type { ResponseList } from "./response-facts.js";
import { addFallbackFacts, completePersonName, selectSummaryFacts } from "./summary.js";

/** The answer truncates a longer list, and states that it does. */
const MAX_LISTED = 14;
/** Up to this many items, the answer reports facts for each. */
const MAX_DETAILED_ITEMS = 6;
const PAGINATION_FIELDS = new Set<EnvelopeValue>(["total", "hasMore", "nextCursor", "nextUrl", "pages"]);

export const isPartialListRequest = ({ userValues }: Request): boolean =>
  userValues.some(({ role }) => role === "size" || role === "page" || role === "offset");

/** Builds the outcome of a list request. `executed` is the call for its last page. */
export function buildListOutcome(
  builder: TaskBuilder,
  request: Request,
  executed: ExecutedCall,
  items: RecordRef[],
): Outcome {
  const { variant, result } = executed;
  const size = request.userValues.find(({ role }) => role === "size");
  const isPartial = isPartialListRequest(request);
  if (isPartial && items.length < Number(size?.value ?? 1))
    rejectPlan("the page has fewer items than the requested size");
  if (items.length > MAX_LISTED) rejectPlan("the item count exceeds MAX_LISTED");
  if (items.length === 0) return { type: "nothing", request };

  const chooseColumns = () => {
    const columns = selectColumns(builder, request, executed, items);
    return [...new Set([...getRequiredColumns(builder, request, executed, items), ...columns])];
  };
  const descriptors = getAnswerFields(builder, variant) ?? chooseColumns();
  const summaries = items.map((item) => {
    const facts = buildFacts(builder, item, descriptors);
    const { resource, name, facts: itemFacts } = summarizeItem(builder, item, facts);
    const nameWords = String(name?.value ?? "").split(" ");
    const repeatsName = ({ descriptor, value }: Fact) =>
      isPersonNamePart(builder.apiIndex.model, descriptor) && nameWords.includes(String(value));
    const others = itemFacts.every(repeatsName) ? [] : itemFacts;
    return name && hasTrait(name.descriptor, "foreignName")
      ? { resource, facts: [name, ...others] }
      : { resource, name, facts: others };
  });
  if (summaries.some(({ name, facts }) => !name && facts.length === 0))
    rejectPlan("a listed item has no name and no facts");
  const distinct = new Set(summaries.map(({ name }) => name?.value));
  if (summaries[0]?.name && items.length > 1 && distinct.size === 1) rejectPlan("all listed items have the same name");
  const { envelope } = variant.view;
  const total = envelope.some(({ holds }) => holds === "total") ? result.total : isPartial ? undefined : items.length;
  const hasMore = !!result.next && envelope.some(({ holds }) => PAGINATION_FIELDS.has(holds));
  return { type: "listed", request, items: summaries, total, hasMore };
}

/**
 * The column without which the list would mislead: a primary field such as a phone number, or a status that marks items
 * inactive.
 */
function getRequiredColumns(
  builder: TaskBuilder,
  { userValues }: Request,
  { variant }: ExecutedCall,
  items: RecordRef[],
): ResourceFieldDescriptor[] {
  const { status = [] } = builder.apiIndex.getResource((items[0] as RecordRef).resource);
  const isRequiredColumn = (descriptor: ResourceFieldDescriptor) => {
    if (descriptor.isDisplayField || userValues.some((userValue) => userValue.descriptor.name === descriptor.name))
      return false;
    if (descriptor.semanticType !== "choice")
      return descriptor.semanticType !== "text" && descriptor.semanticType !== "url" && hasTrait(descriptor, "primary");
    const isStatus = isSamePath(descriptor.field, status) && items.length <= MAX_DETAILED_ITEMS;
    return (
      isStatus &&
      items.some((item) =>
        isInactiveState(builder.apiIndex.model, descriptor, getFieldValue(builder, item, descriptor)),
      )
    );
  };
  return builder.getVisibleFields(variant).filter(isRequiredColumn).slice(0, 1);
}

const isSalientColumn = (descriptor: ResourceFieldDescriptor): boolean =>
  getOutputSalience(descriptor) >= (descriptor.semanticType === "flag" ? 1.5 : 0.9);

/** The fields to report with each name: the sort field, or the most salient. Items with no name get more. */
function selectColumns(
  builder: TaskBuilder,
  request: Request,
  executed: ExecutedCall,
  items: RecordRef[],
): ResourceFieldDescriptor[] {
  const { userValues } = request;
  const [first] = items as [RecordRef];
  const referencedNames = getReferencedNames(request);
  const visibleFields = builder.getVisibleFields(executed.variant);
  const sorted = visibleFields.find((descriptor) =>
    userValues.some((userValue) => userValue.role === "sort" && userValue.descriptor === descriptor),
  );
  if (sorted) return [sorted];
  const isEligible = (descriptor: ResourceFieldDescriptor) =>
    !descriptor.via?.relation.parent &&
    !(
      descriptor.via &&
      [getFieldValue(builder, first, descriptor) ?? null].flat().every((name) => referencedNames.includes(name))
    ) &&
    !userValues.some(
      (userValue) => userValue.comparison === "equals" && userValue.descriptor.field?.[0] === descriptor.field[0],
    );
  const eligibleFields = visibleFields.filter(isEligible);
  const getDescriptors = (facts: Fact[]) => facts.map(({ descriptor }) => descriptor as ResourceFieldDescriptor);
  const selectFacts = (descriptors: ResourceFieldDescriptor[], maxCount: number) =>
    selectSummaryFacts(builder, first, descriptors, maxCount);
  const countDistinctValues = (descriptor: ResourceFieldDescriptor) =>
    new Set(items.map((item) => getFieldValue(builder, item, descriptor))).size;
  const isVarying = (descriptor: ResourceFieldDescriptor) => countDistinctValues(descriptor) > 1;
  const label = summarizeItem(builder, first).name?.descriptor as ResourceFieldDescriptor | undefined;
  const addFallbackColumns = (facts: Fact[]) => {
    const [sample = first] = executed.result.items;
    const isInformative = ({ descriptor }: Fact) => eligibleFields.includes(descriptor as ResourceFieldDescriptor);
    return getDescriptors(addFallbackFacts(builder, sample, executed, facts, isInformative));
  };
  if (!label || label.semanticType === "id" || hasTrait(label, "foreignName")) {
    // A column with the same value in every row does not distinguish the items.
    const descriptors = addFallbackColumns(selectFacts(eligibleFields, 4));
    const differing = descriptors.filter(isVarying);
    return (differing.length > 1 ? differing : descriptors).slice(0, items.length > MAX_DETAILED_ITEMS ? 2 : 3);
  }
  // A user who looks up one item by name expects more than that name.
  if (items.length === 1) {
    const facts = selectFacts(eligibleFields.filter(isSalientColumn), userValues.length ? 2 : 1);
    return facts.length || !userValues.length ? getDescriptors(facts) : addFallbackColumns([]).slice(0, 2);
  }
  const brief = eligibleFields.filter(
    ({ semanticType, schema }) => semanticType !== "text" && semanticType !== "flag" && schema.type !== "array",
  );
  // A substitute for a display name, such as a call's phone number, does not identify the item.
  const isSubstituteName = !label.isDisplayField && !builder.apiIndex.getResource(first.resource).person;
  if (countDistinctValues(label) < items.length || isSubstituteName)
    return getDescriptors(selectFacts(brief.filter(isVarying), 2));
  const salientFields = brief.filter(
    (descriptor) =>
      getInputSalience(descriptor) >= 1.5 && getOutputSalience(descriptor) >= 1.5 && isVarying(descriptor),
  );
  const isContent = salientFields.some((descriptor) => getInputSalience(descriptor) > 3);
  if (items.length > MAX_DETAILED_ITEMS || !(isContent || builder.random.nextBoolean(0.5))) return [];
  const columns = getDescriptors(completePersonName(builder, first, eligibleFields, selectFacts(salientFields, 1)));
  // A monetary amount is reported with its date.
  return columns.some(isMoney)
    ? [...columns, ...salientFields.filter((descriptor) => hasTrait(descriptor, "recency"))]
    : columns;
}

/** Builds the outcome for an array in a response whose elements map to no resource. */
export const buildResponseListOutcome = (request: Request, { descriptor, members }: ResponseList): Outcome => ({
  type: "listed",
  request,
  descriptor,
  items: members.slice(0, MAX_LISTED),
  hasMore: members.length > MAX_LISTED,
});
