// Resolves a `FieldSubject` to the id of its entry and to what the spec declares about it.
import type { ModelScope } from "../../api-model/annotation-table.js";
import type { ApiModel, OperationVariant, Resource } from "../../api-model/api-model.js";
import type { FieldSubject } from "../../api-model/field-model.js";
import { type FieldPath, isSamePath } from "../../core/json.js";
import { memoizeWeak } from "../../core/memoize.js";
import { hashText } from "../../core/random.js";
import type { Direction, Schema } from "../../spec/schema.js";
import { getArrayItemSchema, getElementSchema, getSchemaProperties } from "../schema-utils.js";

export type StructuralModel = Pick<ApiModel, "resources" | "variants">;

/** The facts about a subject that need no interpretation of names. */
export interface FieldDeclaration {
  schema: Schema;
  direction: Direction;
  api: string;
  /** The resource that has the field, or that the operation is about. */
  resource?: Resource;
  /** The names of the enclosing properties, then the value's own name. */
  names: FieldPath;
  description: string;
  /** The field of `resource` that the subject is, or that an argument writes. */
  field?: FieldPath;
  /** Values of a field with a role differ between the records of a collection. */
  role?: "key" | "label" | "unique";
  isPathParameter: boolean;
}

const ANY_SCHEMA: Schema = {};
/** Deeper fields are inferred on use and not stored, which bounds recursive schemas. */
const MAX_STORED_DEPTH = 3;
const MAX_WHOLE_GROUP_SIZE = 100;

const getRootSchema = ({ resource, variant, argument }: FieldSubject): Schema | undefined =>
  variant
    ? argument
      ? variant.operation.arguments.find(({ name }) => name === argument.name)?.schema
      : variant.view.schema
    : resource?.schema;

function getDeclaredSchema(subject: FieldSubject): Schema | undefined {
  let schema = getRootSchema(subject);
  for (const name of subject.path)
    schema &&= getSchemaProperties(schema).get(name) ?? getSchemaProperties(getElementSchema(schema)).get(name);
  return schema;
}

/** Schemas with equal signatures share an entry. Bounds and enum members are omitted, since generators enforce them. */
const getSignature: (schema: Schema) => string = memoizeWeak(({ type, format, pattern, ...schema }) =>
  JSON.stringify([
    type,
    format,
    pattern,
    !!schema.enum,
    schema.variants?.map(getSignature),
    [...(schema.properties?.keys() ?? [])],
  ]),
);

const hashSchema: (schema: Schema) => string = memoizeWeak((schema) => {
  const { items, prefixItems, variants, properties, additional, propertyNames, not, ...keywords } = schema;
  const text = JSON.stringify(keywords, Object.keys(keywords).sort());
  return hashText(`${getSignature(schema)}${text}${variants?.map(hashSchema)}`).toString(36);
});

/** Returns the schema from which the entry of `subject` is inferred, and the suffix of its id. */
function resolveSchema(subject: FieldSubject): { schema: Schema; suffix: string; declared?: Schema } {
  const declared = getDeclaredSchema(subject);
  const { schema = declared ?? ANY_SCHEMA } = subject;
  const isEquivalent = (other: Schema) => other === schema || getSignature(other) === getSignature(schema);
  if (declared && isEquivalent(declared)) return { schema: declared, suffix: "", declared };
  const element = declared && getArrayItemSchema(declared);
  if (element && isEquivalent(element)) return { schema: element, suffix: "[]", declared };
  return { schema, suffix: `~${hashSchema(schema)}`, declared };
}

export const getVariantId = ({ operation, discriminator }: OperationVariant): string =>
  discriminator ? `${operation.name}:${discriminator.value}` : operation.name;

function getRootId({ resources }: StructuralModel, { resource, variant, argument }: FieldSubject): string {
  if (!variant) return resource?.name ?? "#response";
  const tool = getVariantId(variant);
  if (!argument) return `${tool}#response`;
  return `${tool}${resources.has(tool) ? "#request" : ""}.${escapeName(argument.name)}`;
}

const escapeName = (name: string): string => (name.includes(".") ? name.replaceAll(".", "\\.") : name);

export const getFieldId = (model: StructuralModel, subject: FieldSubject): string =>
  [getRootId(model, subject), ...subject.path.map(escapeName)].join(".") + resolveSchema(subject).suffix;

function getWrittenField({ roles }: OperationVariant, argumentName: string, path: FieldPath): FieldPath | undefined {
  const role = roles.get(argumentName);
  if (role?.type === "field") return [...role.field, ...path];
  return role?.type === "records" && path.length ? path : undefined;
}

function getRole({ key, displayField, unique }: Resource, field: FieldPath): FieldDeclaration["role"] {
  if (isSamePath(key, field)) return "key";
  if (displayField && isSamePath(displayField, field)) return "label";
  return unique.some((path) => isSamePath(path, field)) ? "unique" : undefined;
}

export function resolveDeclaration({ resources }: StructuralModel, subject: FieldSubject): FieldDeclaration {
  const { variant, argument, path } = subject;
  const { schema, suffix, declared } = resolveSchema(subject);
  const resource = variant ? resources.get(variant.resource ?? "") : subject.resource;
  const field = variant ? argument && getWrittenField(variant, argument.name, path) : path;
  const names = argument ? [...argument.path, ...path] : path;
  const argumentDescription = path.length ? undefined : argument?.description;
  const isElement = suffix === "[]" || (suffix !== "" && declared?.type === "array");
  // A response that is an array of strings holds record names.
  const bodyName = isElement && schema.type === "string" ? "name" : "result";
  return {
    schema,
    direction: argument ? "request" : "response",
    api: variant?.operation.api ?? resource?.api ?? "",
    resource,
    names: names.length ? names : [argument ? (field?.at(-1) ?? argument.name) : bodyName],
    description:
      (isElement ? schema.description : undefined) ??
      argumentDescription ??
      (declared?.variants ? declared.description : undefined) ??
      schema.description ??
      declared?.description ??
      "",
    field,
    role: resource && field && !isElement ? getRole(resource, field) : undefined,
    isPathParameter: argument?.location === "path",
  };
}

function* iterateNestedSubjects(subject: FieldSubject, schema: Schema, ancestors: Schema[]): Generator<FieldSubject> {
  yield { ...subject, schema };
  if (ancestors.includes(schema)) return;
  const enclosing = [...ancestors, schema];
  for (const member of schema.variants ?? (schema.type === "array" ? [schema.items ?? ANY_SCHEMA] : []))
    yield* iterateNestedSubjects(subject, member, enclosing);
  if (subject.path.length >= MAX_STORED_DEPTH) return;
  for (const [name, property] of schema.properties ?? [])
    yield* iterateNestedSubjects({ ...subject, path: [...subject.path, name] }, property, enclosing);
}

/** Whether `path` leads into an embedded record, to a value that is a field of that record's own resource. */
const isFieldOfTarget = ({ resources }: StructuralModel, { relations }: Resource, path: FieldPath): boolean =>
  relations.some(({ field, to, embedded }) => {
    const name = embedded && isSamePath(field, path.slice(0, field.length)) ? path[field.length] : undefined;
    return name !== undefined && (resources.get(to)?.schema.properties?.has(name) ?? true);
  });

/** Yields the subjects of each resource, each argument, and each response body outside its records. */
function* iterateSubjectGroups(scope: ModelScope): Generator<FieldSubject[]> {
  const { resources, variants, includesArgument = () => true } = scope;
  for (const resource of resources.values())
    yield [...iterateNestedSubjects({ resource, path: [] }, resource.schema, [])].filter(
      ({ path }) => !isFieldOfTarget(scope, resource, path),
    );
  for (const variant of variants) {
    const { operation, view } = variant;
    for (const argument of [operation, ...(operation.forms ?? [])].flatMap((form) => form.arguments))
      if (includesArgument(variant, argument))
        yield [...iterateNestedSubjects({ variant, argument, path: [] }, argument.schema, [])];
    const recordSchema = view.at && variant.resource && getDeclaredSchema({ variant, path: view.at });
    if (view.schema)
      yield [...iterateNestedSubjects({ variant, path: [] }, view.schema, recordSchema ? [recordSchema] : [])];
  }
}

const listSubjectGroups = memoizeWeak((scope: ModelScope) => [...iterateSubjectGroups(scope)]);

/** Returns the fields of every resource, every argument, and the parts of every response body outside its records. */
export const listFieldSubjects = (scope: ModelScope): FieldSubject[] => listSubjectGroups(scope).flat();

/**
 * `listFieldSubjects` with only the top-level fields of a very large schema, which may nest thousands. For the tables
 * that decide wording and salience: no replay reads those.
 */
export const listProminentSubjects = (scope: ModelScope): FieldSubject[] =>
  listSubjectGroups(scope).flatMap((group) =>
    group.length > MAX_WHOLE_GROUP_SIZE ? group.filter(({ path }) => path.length <= 1) : group,
  );
