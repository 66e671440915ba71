import { getOwnProperty } from "../core/json.js";
import type { Profile } from "../profile/profile.js";
import type { Operation } from "../spec/catalog.js";
import type { OperationAnalysis } from "./operation-analysis.js";
import { convertShapeToSchema } from "./records/shapes.js";
import { addRelation } from "./relations.js";
import type { ResourceBuilder } from "./resource-builder.js";
import { createResourceReference, type ResourceResolver } from "./resource-resolver.js";
import { getArrayItemSchema, getElementSchema, isRecordSchema } from "./schema-utils.js";
import type { ArgumentRoles } from "./targets.js";

// Corrections with unknown names are skipped here: profile validation needs the domain, so it runs afterwards.

export function applyOperationCorrection(analysis: OperationAnalysis, resolver: ResourceResolver): void {
  const { effect, resource: resourceName, sets } = analysis.correction ?? {};
  const resource = resolver.getByName(resourceName);
  if (resource) analysis.resource = resource;
  if (effect && effect !== "none") analysis.intent = effect === "replace" ? "update" : effect;
  else if (sets) analysis.intent = "action";
  if (resource || effect) analysis.isPartial = analysis.intent === "action";
}

/** The profile's record files describe a resource that no response does. */
export function applyRecordShape(resource: ResourceBuilder, profile: Profile | undefined): void {
  const { shape, key } = getOwnProperty(profile?.recordSet?.collections ?? {}, resource.name) ?? {};
  if (!shape || !key) return;
  resource.schemas.unshift(convertShapeToSchema(shape));
  resource.key = key;
}

export function applyFieldCorrections(resource: ResourceBuilder, profile: Profile | undefined): void {
  const { key, label, noun } = getOwnProperty(profile?.resources ?? {}, resource.name) ?? {};
  if (noun) resource.noun = noun;
  if (key && resource.getFieldSchema(key.split("."))) resource.key = key.split(".");
  if (label && resource.getFieldSchema(label.split("."))) resource.displayField = label.split(".");
}

export function applyRelationCorrections(resolver: ResourceResolver, profile: Profile | undefined): void {
  for (const [qualifiedName, target] of Object.entries(profile?.links ?? {})) {
    const [to = false, ...toField] = target ? target.split(".") : [];
    resolver.corrections.set(qualifiedName, to);
    const referenced = resolver.getByName(to);
    const hasToField = toField.length > 0 && referenced?.getFieldSchema(toField) !== undefined;
    if (hasToField) {
      resolver.correctedKeyFields.set(qualifiedName, toField);
      referenced.addUniqueField(toField);
    }
    const [name, ...field] = qualifiedName.split(".");
    const resource = resolver.getByName(name);
    const schema = resource?.getFieldSchema(field);
    if (!resource || !schema) continue;
    const existingIndex = resource.relations.findIndex((relation) => relation.field.join(".") === field.join("."));
    if (existingIndex >= 0) resource.relations.splice(existingIndex, 1);
    if (!referenced) continue;
    const relation = addRelation(
      resource,
      field,
      referenced,
      Boolean(getArrayItemSchema(schema)),
      "the profile says so",
    );

    relation.embedded = isRecordSchema(getElementSchema(schema));
    relation.toField = hasToField
      ? toField
      : (createResourceReference(referenced, relation.embedded ? "" : (field.at(-1) ?? ""), schema)?.field ??
        referenced.key);
  }
}

/** Applies the profile's links of the form `resource.field` to the `roles` that reference that resource. */
export function applyKeyFieldCorrections(
  roles: ArgumentRoles,
  { name, specName = name }: Operation,
  resolver: ResourceResolver,
): void {
  if (!resolver.correctedKeyFields.size) return;
  for (const [argument, role] of roles) {
    const key =
      [`${name}.${argument}`, `${specName}.${argument}`].find((id) => resolver.correctedKeyFields.has(id)) ?? "";
    const field = resolver.correctedKeyFields.get(key);
    if (field && "refers" in role && role.refers?.resource === resolver.corrections.get(key) && role.refers)
      roles.set(argument, { ...role, refers: { ...role.refers, field } });
  }
}
