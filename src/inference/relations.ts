import type { Relation } from "../api-model/api-model.js";
import { type FieldPath, isSamePath } from "../core/json.js";
import { splitWords } from "../core/words.js";
import type { Argument } from "../spec/catalog.js";
import type { Schema } from "../spec/schema.js";
import { isAssociation } from "./collection-endpoints.js";
import { parseKeyDescription } from "./key-descriptions.js";
import { ID_WORDS, isIdName, splitIdName } from "./lexicon/identifiers.js";
import { PERSON_ROLES } from "./lexicon/persons.js";
import { endsWithWords, normalizeWord, prependArticle, startsWithWords, toNounKey, type Words } from "./names.js";
import type { OperationAnalysis } from "./operation-analysis.js";
import type { CollectionEndpoint, ResourceBuilder } from "./resource-builder.js";
import { createResourceReference, type ResourceResolver } from "./resource-resolver.js";
import { hasIdProperty, measureSchemaOverlap } from "./schema-similarity.js";
import {
  createArraySchema,
  findPropertyName,
  getArrayItemSchema,
  getElementSchema,
  getScalarSchema,
  getSchemaProperties,
  isRecordSchema,
} from "./schema-utils.js";

const getPrimaryAddress = (resource: ResourceBuilder): string => resource.endpoints[0]?.step.address ?? "";

/** A `parent` field references `resource` itself, unless its description mentions another resource. */
const resolveParentResource = (
  resource: ResourceBuilder,
  name: string,
  { description }: Schema,
  resolver: ResourceResolver,
): ResourceBuilder => resolver.findByDescription(name, description) ?? resource;

function resolveEmbeddedResource(
  resource: ResourceBuilder,
  name: string,
  element: Schema,
  resolver: ResourceResolver,
): ResourceBuilder | undefined {
  const bySchema = resolver.findNearestBySchema(element, getPrimaryAddress(resource));
  if (bySchema) return bySchema;
  const words = splitWords(name);
  const byName =
    name === "parent"
      ? resolveParentResource(resource, name, element, resolver)
      : resolver.resolveStem(words, getPrimaryAddress(resource), true);
  if (!byName) return findSimilarResource(resource, element, resolver);
  const [primarySchema] = byName.schemas;
  return !primarySchema || measureSchemaOverlap(element, primarySchema).sharedRatio >= 0.6 ? byName : undefined;
}

/** Resolves by schema similarity, for a field whose name does not indicate its type, such as a series' `parts`. */
function findSimilarResource(
  container: ResourceBuilder,
  element: Schema,
  { resources }: ResourceResolver,
): ResourceBuilder | undefined {
  if (element.name || !hasIdProperty(element) || getSchemaProperties(element).size < 6) return undefined;
  const isSimilar = (schema: Schema) => {
    const { sharedRatio, distinctiveCount } = measureSchemaOverlap(element, schema);
    return sharedRatio >= 0.85 && distinctiveCount >= 5;
  };
  const similar = resources.filter((other) => other !== container && !other.singleton && other.schemas.some(isSimilar));
  return similar.length === 1 ? similar[0] : undefined;
}

function inferFieldRelation(
  resource: ResourceBuilder,
  name: string,
  schema: Schema,
  resolver: ResourceResolver,
): Relation | undefined {
  const element = getElementSchema(schema);
  const embedded = isRecordSchema(element) && !getScalarSchema(element);
  const { stem, suffix } = splitIdName(name);
  const isParent = toNounKey(stem) === "parent" && (!suffix || ID_WORDS.has(suffix));
  const referenced = embedded
    ? resolveEmbeddedResource(resource, name, element, resolver)
    : isParent
      ? resolveParentResource(resource, name, schema, resolver)
      : resolver.resolveReference(name, schema, getPrimaryAddress(resource), schema.description)?.resource;
  if (!referenced?.isIdentifiable) return undefined;
  // A user's `user_id` or `username` is its own identifier, not a reference.
  const isOwnIdentifier =
    referenced === resource &&
    !embedded &&
    (!stem.length || resolver.findByNoun(stem, getPrimaryAddress(resource)) === resource);
  // The "username of the organization" is the organization's own, and no user's.
  const isOwnUsername =
    !stem.length && startsWithWords(parseKeyDescription(schema.description ?? "")?.owner ?? [], resource.words);
  // `/releases/tags/{tag}` makes `tag_name` a key of the release, so no two releases may share it.
  const isAlternateKey =
    suffix === "name" && resource.endpoints.slice(1).some(({ noun, keys }) => keys.length && noun === toNounKey(stem));
  const refers =
    isOwnIdentifier || isOwnUsername || isAlternateKey
      ? undefined
      : createResourceReference(referenced, embedded ? "" : name, schema, schema.description);
  // A count is often named after the counted resource: `comments: 3`.
  if (
    !refers ||
    (!getArrayItemSchema(schema) && refers.many && !suffix) ||
    (!suffix &&
      !embedded &&
      !getArrayItemSchema(schema) &&
      /s$/.test(name) &&
      stem.at(-1) !== normalizeWord(stem.at(-1) ?? ""))
  )
    return undefined;
  // A name field is a reference only if it is the referenced key or has a sibling id field.
  const hasSiblingId = [...resource.fields.keys()].some(
    (field) => isIdName(field) && toNounKey(splitIdName(field).stem) === toNounKey(stem),
  );
  // A role's `permissions` are strings, not references to a nested resource of that name.
  if (/^(permissions|scopes)$/.test(name) && element.type === "string" && referenced.endpoints.every(isNested))
    return undefined;
  // If there is a `role_id`, a bare `role` is not a reference.
  if (!suffix && !embedded && hasSiblingId) return undefined;
  if (
    suffix &&
    !ID_WORDS.has(suffix) &&
    !hasSiblingId &&
    !isSamePath(refers.field, referenced.key) &&
    !resource.hasInferredSchema
  )
    return undefined;
  const reason = embedded
    ? `${name} shows ${prependArticle(referenced.noun)}`
    : `${name} is named after ${referenced.noun}`;
  return {
    from: resource.name,
    field: [name],
    to: referenced.name,
    toField: refers.field,
    many: Boolean(getArrayItemSchema(schema)),
    embedded,
    parent: false,
    reason,
  };
}

/** Adds the relations that are inferred from the fields of `resource`. */
export function addFieldRelations(resource: ResourceBuilder, resolver: ResourceResolver): void {
  for (const [name, schema] of resource.fields) {
    if (name === resource.key[0] || name === resource.displayField?.[0] || name.startsWith("$")) continue;
    const relation = inferFieldRelation(resource, name, schema, resolver);
    if (relation) resource.relations.push(relation);
    // An album embeds the first page of its tracks.
    const page = relation ? undefined : schema.properties?.get("items");
    const pagedRelation =
      page && getArrayItemSchema(page) ? inferFieldRelation(resource, name, page, resolver) : undefined;
    if (pagedRelation?.embedded) resource.relations.push({ ...pagedRelation, field: [name, "items"] });
  }
  // An agent's `memory.blocks` duplicates its `blocks`.
  for (const relation of resource.relations.filter(
    ({ embedded, many, field }) => embedded && many && field.length === 1,
  )) {
    const [name = ""] = relation.field;
    for (const [part, { properties }] of resource.fields) {
      const inner = resource.findRelation(part) ? undefined : properties?.get(name);
      const isSame =
        inner && getArrayItemSchema(inner) && resolver.findBySchema(getElementSchema(inner))?.name === relation.to;
      if (isSame && name !== "items") resource.relations.push({ ...relation, field: [part, name] });
    }
  }
}

/** Returns a relation that no response contains, adding it if necessary. Idempotent. */
export function getOrAddHiddenRelation(
  from: ResourceBuilder,
  name: string,
  to: ResourceBuilder,
  many: boolean,
  reason: string,
): Relation {
  const existing = from.findRelation(`$${name}`);
  if (existing)
    return existing.to === to.name && existing.many === many
      ? existing
      : getOrAddHiddenRelation(from, `${name}_${to.name}`, to, many, reason);
  return addRelation(from, [`$${name}`], to, many, reason);
}

export function addRelation(
  from: ResourceBuilder,
  field: FieldPath,
  to: ResourceBuilder,
  many: boolean,
  reason: string,
): Relation {
  const key = to.getFieldSchema(to.key) ?? {};
  if (!from.getFieldSchema(field)) from.setField(field, many ? createArraySchema(key) : key);
  const relation = {
    from: from.name,
    field,
    to: to.name,
    toField: to.key,
    many,
    embedded: false,
    parent: false,
    reason,
  };
  from.relations.push(relation);
  return relation;
}

const getFieldStem = (relation: Relation): Words =>
  splitIdName(relation.field.findLast((name, index) => name !== "items" && (name !== "data" || !index)) ?? "items")
    .stem;

/** Returns the relation from `child` to `owner` that most likely means "belongs to". */
export function findBelongsToRelation(child: ResourceBuilder, owner: ResourceBuilder): Relation | undefined {
  const relations = child.relations.filter(({ to }) => to === owner.name);
  const isNamedAfterOwner = (relation: Relation) =>
    [owner.words, splitWords(owner.noun)].some((noun) => endsWithWords(noun, getFieldStem(relation))) &&
    child !== owner;
  const isParent = (relation: Relation) => toNounKey(getFieldStem(relation)) === "parent";
  const isOwnership = (relation: Relation) => /^(owner|author|creator|user)$/.test(toNounKey(getFieldStem(relation)));
  return (
    relations.find((relation) => relation.parent) ??
    relations.find((relation) => isNamedAfterOwner(relation) && !relation.many) ??
    relations.find((relation) => isParent(relation) && !relation.many) ??
    relations.find(isNamedAfterOwner) ??
    relations.find(
      (relation) =>
        !relation.many &&
        (isOwnership(relation) ||
          (child !== owner && !owner.person && relations.length === 1 && getFieldStem(relation).length === 1)),
    )
  );
}

/** Returns the relation between `owner` and its nested collection `words` of `child` items, adding it if necessary. */
export function getOrAddRelation(
  child: ResourceBuilder,
  owner: ResourceBuilder,
  words: Words,
  isCanonical: boolean,
  reason: string,
): Relation {
  const noun = toNounKey(words);
  const isChildNoun = endsWithWords(child.words, words) || endsWithWords(splitWords(child.noun), words);
  const hasManyRelation = owner.relations.find(
    (relation) => relation.to === child.name && relation.many && toNounKey(getFieldStem(relation)) === noun,
  );
  if (child === owner) {
    if (!/^(sub|child)/.test(noun) && !(isCanonical && isChildNoun))
      return hasManyRelation ?? getOrAddHiddenRelation(owner, words.join("_"), child, true, reason);
    return findBelongsToRelation(child, owner) ?? getOrAddHiddenRelation(child, "parent", owner, false, reason);
  }
  const isMembers = child.person && PERSON_ROLES.has(noun) && !isCanonical;
  const belongsToRelation =
    isCanonical || (isChildNoun && !(isMembers && hasManyRelation)) ? findBelongsToRelation(child, owner) : undefined;
  const chosen = belongsToRelation ?? (isCanonical && child.endpoints.every(isNested) ? undefined : hasManyRelation);
  if (chosen) return chosen;
  return isCanonical
    ? getOrAddHiddenRelation(child, owner.name, owner, false, reason)
    : getOrAddHiddenRelation(owner, words.join("_"), child, true, reason);
}

function isDescendant(
  resource: ResourceBuilder | undefined,
  ancestor: ResourceBuilder,
  resolver: ResourceResolver,
): boolean {
  if (!resource) return false;
  return resource === ancestor || isDescendant(resolver.getByName(resource.parentRelation?.to), ancestor, resolver);
}

export function markParentRelation(
  child: ResourceBuilder,
  owner: ResourceBuilder,
  relation: Relation,
  resolver: ResourceResolver,
): void {
  if (relation.from === child.name && !relation.many && !child.parentRelation && !isDescendant(owner, child, resolver))
    relation.parent = true;
}

/** Whether items are created at `endpoint`, rather than only referenced from another collection. */
export function isOriginEndpoint(endpoint: CollectionEndpoint): boolean {
  const { resource, isCanonical, keys, analyses, schemas } = endpoint;
  if (endpoint.isMembership) return false;
  if (
    isCanonical ||
    analyses.some(
      (analysis) =>
        createsNewItem(analysis, endpoint) && analysis.payload.item && schemas.includes(analysis.payload.item),
    )
  )
    return true;
  if (
    endpoint !== resource?.endpoints[0] ||
    (analyses.length > 0 && analyses.every(({ route }) => /^(at|de)tach$/.test(route.verb ?? "")))
  )
    return false;
  // A resource that is only listed, under several parent types, has no parent.
  return keys.length > 0 || !isNested(endpoint) || !resource.endpoints.slice(1).some(isNested);
}

const isNested = ({ ancestors }: CollectionEndpoint): boolean => ancestors.some(({ keys }) => keys.length);

/** Whether the write at `endpoint` creates an item, rather than associating an existing one. */
function createsNewItem(analysis: OperationAnalysis, endpoint: CollectionEndpoint): boolean {
  const { resource, step } = endpoint;
  if (
    analysis.intent !== "create" ||
    isAssociation(analysis) ||
    analysis.payload.many ||
    (endpoint.referencesExisting && !endpoint.isCanonical)
  )
    return false;
  if (resource?.person && isNested(endpoint) && endpoint !== resource.endpoints[0]) return false;
  return !analysis.arguments.some(({ name, required, location }) => {
    const { stem } = splitIdName(name);
    return (
      required &&
      location === "body" &&
      isIdName(name) &&
      [step.words, resource?.words ?? []].some((noun) => toNounKey(noun) === toNounKey(stem))
    );
  });
}

export const findEndpointOwner = (
  endpoint: CollectionEndpoint,
  resolver: ResourceResolver,
): ResourceBuilder | undefined =>
  resolver.endpoints.get(endpoint.ancestors.findLast(({ keys }) => keys.length)?.address ?? "")?.resource;

/** Returns the resource that a part of a composite key of `resource` names: the organization in `/{org}/{name}`. */
export function findKeyPartOwner(
  resource: ResourceBuilder,
  { name }: Argument,
  resolver: ResourceResolver,
): ResourceBuilder | undefined {
  const { stem } = splitIdName(name);
  const owner = stem.length && !resource.findField(name) ? resolver.findByNoun(stem, "", 1) : undefined;
  return owner !== resource && owner?.isIdentifiable && !owner.person ? owner : undefined;
}

/** A key that is unique only within another item makes that item the parent. */
function addCompositeKeyParent(resource: ResourceBuilder, resolver: ResourceResolver): void {
  const owner = resource.endpoints
    .flatMap(({ keys }) => keys.flatMap((group) => group.slice(0, -1)))
    .map((argument) => findKeyPartOwner(resource, argument, resolver))
    .find(Boolean);
  if (!owner || resource.parentRelation || isDescendant(owner, resource, resolver)) return;
  const reason = `its key includes ${prependArticle(owner.noun)}`;
  markParentRelation(resource, owner, getOrAddRelation(resource, owner, resource.words, true, reason), resolver);
}

/** Whether `endpoint` is the only one at which items of `resource` are created. */
function isOnlyCreateEndpoint(endpoint: CollectionEndpoint, resource: ResourceBuilder): boolean {
  const creates = resource.analyses.filter(({ intent, isPartial }) => intent === "create" && !isPartial);
  return (
    creates.length > 0 &&
    creates.every((analysis) => endpoint.analyses.includes(analysis) && createsNewItem(analysis, endpoint))
  );
}

/** Adds the parent relation that the path of `resource` implies. */
export function addPathParentRelation(resource: ResourceBuilder, resolver: ResourceResolver): void {
  addEndpointParent(resource, resolver);
  addCompositeKeyParent(resource, resolver);
}

function addEndpointParent(resource: ResourceBuilder, resolver: ResourceResolver): void {
  const [first] = resource.endpoints;
  const parentAddress = first?.ancestors.at(-1)?.address;
  // The parent of `/cart/items` is the singleton cart.
  const container = resource.singleton
    ? undefined
    : resolver.resources.find(
        (other) =>
          other.singleton &&
          other.endpoints[0]?.step.address === parentAddress &&
          other.relations.some((relation) => relation.many && relation.to === resource.name),
      );
  if (container)
    markParentRelation(
      resource,
      container,
      getOrAddHiddenRelation(resource, container.name, container, false, `its path is under ${container.noun}`),
      resolver,
    );
  const endpoint = resource.endpoints.find(
    (candidate) => isOriginEndpoint(candidate) && findEndpointOwner(candidate, resolver),
  );
  const owner = endpoint && findEndpointOwner(endpoint, resolver);
  if (!endpoint || !owner || owner === resource) return;
  const reason = `its path is under ${owner.noun}`;
  const id = resource.singleton && resource.findField("id");
  // If a singleton's only scalar field is `id`, that is the parent's id.
  const isParentId =
    id &&
    [...getSchemaProperties(resource.schemas[0] ?? {}).values()].filter((field) => getScalarSchema(field)).length === 1;
  const inner = resource.fields.has("metadata")
    ? findPropertyName(resource.fields.get("metadata") ?? {}, owner.noun)
    : undefined;
  const relation = inner
    ? addRelation(resource, ["metadata", inner], owner, false, reason)
    : isParentId
      ? addRelation(resource, [id], owner, false, reason)
      : getOrAddRelation(resource, owner, endpoint.step.words, true, reason);
  if (endpoint === resource.endpoints[0] || isOnlyCreateEndpoint(endpoint, resource))
    markParentRelation(resource, owner, relation, resolver);
}

/** Sets `inverseOf` on inverse relations, and `sameAs` on duplicates such as `payee_name` and `payee_id`. */
export function markRelationPairs(resource: ResourceBuilder, resolver: ResourceResolver): void {
  const getRank = (relation: Relation) =>
    relation.parent ? 0 : isIdName(relation.field.at(-1) ?? "") ? 1 : relation.embedded ? 2 : 3;
  for (const similar of Map.groupBy(
    resource.relations,
    (relation) => `${relation.to} ${relation.many} ${toNounKey(getFieldStem(relation))}`,
  ).values()) {
    const [first, ...others] = similar.toSorted((a, b) => getRank(a) - getRank(b));
    for (const relation of others) relation.sameAs = first?.field;
  }
  for (const relation of resource.relations) {
    const other = relation.many && relation.embedded ? resolver.getByName(relation.to) : undefined;
    const isNamed =
      other === resource
        ? /^(child|sub)/.test(toNounKey(getFieldStem(relation)))
        : other && endsWithWords(other.words, getFieldStem(relation));
    const inverse = other && isNamed ? findBelongsToRelation(other, resource) : undefined;
    if (inverse && !inverse.many) relation.inverseOf = inverse.sameAs ?? inverse.field;
  }
  // A project's `project_brief` is the inverse of the brief's `project`.
  for (const relation of resource.relations.filter(({ many, parent, embedded }) => embedded && !many && !parent)) {
    const part = resolver.getByName(relation.to);
    const isPart = part && part !== resource && startsWithWords(part.words, resource.words);
    const inverse =
      isPart && toNounKey(getFieldStem(relation)) === toNounKey(part.words)
        ? findBelongsToRelation(part, resource)
        : undefined;
    if (inverse && !inverse.many && !inverse.parent) relation.inverseOf = inverse.sameAs ?? inverse.field;
  }
}
