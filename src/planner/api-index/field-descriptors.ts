import type { ApiModel, OperationVariant, Relation, Resource } from "../../api-model/api-model.js";
import type { FieldSubject, SemanticType } from "../../api-model/field-model.js";
import { getSchemaProperties } from "../../api-model/record-schemas.js";
import type { FieldUsage, UsageTrait } from "../../api-model/usage-model.js";
import { type FieldPath, isSamePath, type Json } from "../../core/json.js";
import { memoizeWeak } from "../../core/memoize.js";
import { isEnglish } from "../../core/words.js";
import type { Simulation } from "../../simulator/world.js";
import type { Schema } from "../../spec/schema.js";
import type { FieldDescriptor } from "../task.js";

/** The descriptor of a resource field. */
export interface ResourceFieldDescriptor extends FieldDescriptor {
  field: FieldPath;
  usage: FieldUsage;
  /** Set if the descriptor stands for the display field of an embedded item, such as an assignee's name. */
  via?: { relation: Relation; displayField: FieldPath };
}

const NAME_TYPES = new Set<SemanticType>(["title", "person", "username", "email", "phone", "word", "code", "file"]);
const TEMPORAL_TYPES = new Set<SemanticType>(["date", "datetime", "unixSeconds", "unixMillis"]);
const MONEY_TYPES = new Set<SemanticType>(["money", "cents", "mills"]);
const MAX_FIELD_DEPTH = 2;
const UNTRANSLATED_FACTOR = 0.1;

export const getInputSalience = ({ usage }: FieldDescriptor): number => usage?.inputSalience ?? 0;
export const getOutputSalience = ({ usage }: FieldDescriptor): number => usage?.outputSalience ?? 0;
export const hasTrait = ({ usage }: FieldDescriptor, trait: UsageTrait): boolean =>
  usage?.traits.includes(trait) ?? false;

/** Whether a summary leaves out `value` of the field. */
export const isOmittedValue = ({ usage }: FieldDescriptor, value: Json | undefined): boolean =>
  usage?.omittedValues?.some((omitted) => String(omitted).toLowerCase() === String(value).toLowerCase()) ?? false;

/** Whether users identify items by this field's value. False for an ID. */
export const isNameField = (descriptor: FieldDescriptor): boolean =>
  descriptor.isDisplayField === true || NAME_TYPES.has(descriptor.semanticType);
export const isSequenceNumber = (descriptor: FieldDescriptor): boolean => hasTrait(descriptor, "sequenceNumber");
export const isTemporal = ({ semanticType }: FieldDescriptor): boolean => TEMPORAL_TYPES.has(semanticType);
export const isMoney = ({ semanticType }: FieldDescriptor): boolean => MONEY_TYPES.has(semanticType);
export const isAmount = (descriptor: FieldDescriptor): boolean =>
  (isMoney(descriptor) || descriptor.semanticType === "number") &&
  (descriptor.schema.type === "number" || descriptor.schema.type === "integer");
export const isCategory = (descriptor: FieldDescriptor): boolean =>
  (descriptor.semanticType === "choice" || descriptor.semanticType === "flag") && descriptor.schema.type !== "array";
export const isRankable = (descriptor: FieldDescriptor): boolean =>
  hasTrait(descriptor, "rankable") && getInputSalience(descriptor) >= 0.3;
/** Whether users group items by the field, as in "all the draft ones" or "if it is archived". */
export const isStateField = (descriptor: FieldDescriptor): boolean =>
  hasTrait(descriptor, "grouping") && getInputSalience(descriptor) >= 0.6;
/** Whether a user would ask for the field by name. */
export const isRequestableField = (descriptor: FieldDescriptor): boolean =>
  hasTrait(descriptor, "requestable") && getOutputSalience(descriptor) >= 0.8;

/** Cached, because computing an entry's id costs more than the rest of a lookup. */
const getFieldPhrase = memoizeWeak(({ fieldPhrases }: ApiModel) =>
  memoizeWeak(({ subject }: FieldDescriptor) => subject && fieldPhrases.get(subject)),
);

export const isCurrency = (model: ApiModel, descriptor: FieldDescriptor): boolean =>
  descriptor.semanticType === "currency" ||
  (descriptor.semanticType === "choice" && getFieldPhrase(model)(descriptor)?.standard === "currency");

export function isPersonNamePart(model: ApiModel, descriptor: FieldDescriptor): boolean {
  const traits = descriptor.semanticType === "person" ? getFieldPhrase(model)(descriptor)?.label.traits : undefined;
  return !!traits && (traits.includes("givenName") || traits.includes("familyName"));
}

export const getPropertySchema = (schema: Schema | undefined, name: string): Schema | undefined =>
  schema && getSchemaProperties(schema).get(name);

export const getSchemaAtPath = (schema: Schema | undefined, path: FieldPath): Schema | undefined =>
  path.reduce(getPropertySchema, schema);

/** The schema of one item in a variant's response. */
export const getItemSchema = memoizeWeak(({ view }: OperationVariant): Schema | undefined => {
  const payloadSchema = getSchemaAtPath(view.schema, view.at ?? []);
  return getSchemaAtPath(view.many ? payloadSchema?.items : payloadSchema, view.inside ?? []);
});

/** Reads the model's entries for `subject`. An array gets the semantic type of its elements. */
export function buildDescriptor(
  model: ApiModel,
  subject: FieldSubject,
  { name, schema, description = schema.description }: Pick<FieldDescriptor, "name" | "schema" | "description">,
): FieldDescriptor & { usage: FieldUsage } {
  const { semanticType } = model.fields.get(
    schema.type === "array" ? { ...subject, schema: schema.items ?? {} } : subject,
  );
  return { name, description, schema, semanticType, subject, usage: model.fieldUsage.get(subject) };
}

export function buildResourceFieldDescriptor(
  simulation: Simulation,
  resource: Resource,
  field: FieldPath,
): ResourceFieldDescriptor {
  const schema = getSchemaAtPath(resource.schema, field) ?? {};
  const name = (field.at(-1) ?? resource.noun).replace(/^\$/, "");
  const descriptor = buildDescriptor(simulation.model, { resource, path: field }, { name, schema });
  const { usage } = descriptor;
  const factor = isSamePath(field, resource.status ?? []) ? 1 : getTranslationFactor(simulation, descriptor);
  // A relation has the semantic type of the field that it references.
  if (schema.type !== "array")
    descriptor.semanticType = simulation.getFieldGenerator(resource.name, field).semanticType;
  return {
    ...descriptor,
    field,
    isDisplayField: resource.displayField !== undefined && isSamePath(field, resource.displayField),
    usage: { ...usage, inputSalience: usage.inputSalience * factor, outputSalience: usage.outputSalience * factor },
  };
}

/** A salience multiplier that penalises a field whose name has no translation into the output language. */
export const getTranslationFactor = ({ values }: Simulation, { name, description = "" }: FieldDescriptor): number =>
  values.hasUntranslatedWord(name) && isEnglish(description) ? UNTRANSLATED_FACTOR : 1;

/** The paths of the scalar and scalar-array fields of `resource`, excluding relation fields. */
export function listScalarFields(
  resource: Resource,
  schema = resource.schema,
  parentPath: FieldPath = [],
): FieldPath[] {
  return [...(schema.properties ?? [])].flatMap(([name, property]) => {
    const field = [...parentPath, name];
    if (name.startsWith("$") || resource.relations.some((relation) => isSamePath(relation.field, field))) return [];
    if (property.type === "object")
      return field.length < MAX_FIELD_DEPTH ? listScalarFields(resource, property, field) : [];
    const member = property.type === "array" ? property.items : property;
    return member?.type && member.type !== "object" && member.type !== "array" ? [field] : [];
  });
}
