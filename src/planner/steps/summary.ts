import { getPath } from "../../core/json.js";
import { memoizeWeak } from "../../core/memoize.js";
import type { RecordRef } from "../../simulator/world.js";
import {
  getOutputSalience,
  isOmittedValue,
  isPersonNamePart,
  type ResourceFieldDescriptor,
} from "../api-index/field-descriptors.js";
import type { Fact, FieldDescriptor } from "../task.js";
import type { ExecutedCall, TaskBuilder } from "../task-builder.js";
import { buildFact, findCurrency, getFieldValue, isReportableValue } from "./facts.js";
import { findItemInBody } from "./resend.js";

const TARGET_FACT_COUNT = 3;
/** Each selected fact multiplies the salience of the remaining fields of its type by this factor. */
const SAME_TYPE_DECAY = 0.6;

const getFactType = ({ via, semanticType }: ResourceFieldDescriptor): string => (via ? "link" : semanticType);

/**
 * Selects up to `count` facts that summarise `item`: the most salient fields, of varied types. Only the first may have
 * low salience.
 */
export function selectSummaryFacts(
  builder: TaskBuilder,
  item: RecordRef,
  descriptors: readonly ResourceFieldDescriptor[],
  count: number,
): Fact[] {
  const facts: Fact[] = [];
  const [label] = builder.apiIndex.getNameFields(item.resource);
  const reportedValues = label ? [getFieldValue(builder, item, label)] : [];
  const remaining = descriptors.map((descriptor) => ({ descriptor, salience: getOutputSalience(descriptor) }));
  while (facts.length < count && remaining.length) {
    const mostSalient = remaining.reduce((best, next) => (next.salience > best.salience ? next : best));
    remaining.splice(remaining.indexOf(mostSalient), 1);
    const { descriptor } = mostSalient;
    if (facts.length > 0 && getOutputSalience(descriptor) < 0.6) continue;
    const value = getFieldValue(builder, item, descriptor);
    const isOmitted =
      isOmittedValue(descriptor, value) || (typeof value !== "boolean" && reportedValues.includes(value));
    const fact = isOmitted ? undefined : buildFact(builder, item, descriptor);
    if (!fact) continue;
    facts.push(fact);
    reportedValues.push(value);
    for (const other of remaining)
      if (getFactType(other.descriptor) === getFactType(descriptor)) other.salience *= SAME_TYPE_DECAY;
  }
  return completePersonName(builder, item, descriptors, facts);
}

/** If `facts` has only a first name or only a last name, adds the other. */
export function completePersonName(
  builder: TaskBuilder,
  item: RecordRef,
  descriptors: readonly ResourceFieldDescriptor[],
  facts: Fact[],
): Fact[] {
  const isNamePart = (descriptor: FieldDescriptor) => isPersonNamePart(builder.apiIndex.model, descriptor);
  const nameParts = facts.filter(({ descriptor }) => isNamePart(descriptor));
  const other =
    nameParts.length === 1
      ? descriptors.find((descriptor) => isNamePart(descriptor) && descriptor !== nameParts[0]?.descriptor)
      : undefined;
  const fact = other && buildFact(builder, item, other);
  return fact ? [...facts, fact] : facts;
}

const getFallbackFields = memoizeWeak((fields: ResourceFieldDescriptor[]) =>
  fields
    .filter((descriptor) => !descriptor.via && !descriptor.isDisplayField && getOutputSalience(descriptor) > 0)
    .sort((a, b) => getOutputSalience(b) - getOutputSalience(a)),
);

/**
 * Adds fields that the result already includes if `facts` is too short for a summary. `executed` is the call that
 * returned `item`.
 */
export function addFallbackFacts(
  builder: TaskBuilder,
  item: RecordRef,
  executed: ExecutedCall,
  facts: Fact[],
  isInformative: (fact: Fact) => boolean,
): Fact[] {
  if (facts.length >= TARGET_FACT_COUNT) return facts;
  const body = findItemInBody(executed, item);
  const allFacts = [...facts];
  for (const descriptor of getFallbackFields(builder.apiIndex.getFields(item.resource))) {
    if (allFacts.length >= TARGET_FACT_COUNT) break;
    if (allFacts.length > (descriptor.semanticType === "url" ? 0 : 1) && getOutputSalience(descriptor) < 0.2) continue;
    const value = getPath(body, descriptor.field);
    if (!isReportableValue(value) || allFacts.some((fact) => fact.descriptor === descriptor || fact.value === value))
      continue;
    const fact = { descriptor, value, currency: findCurrency(builder, item, descriptor) };
    if (value === builder.options.injectionText || !isInformative(fact)) continue;
    if (isOmittedValue(descriptor, value)) continue;
    builder.includeField(item.resource, descriptor.field);
    allFacts.push(fact);
  }
  return allFacts;
}
