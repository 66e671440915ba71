import { memoizeWeak } from "../core/memoize.js";
import type { Schema } from "../spec/schema.js";
import { findCollectionEndpoints, getListWrapperWords } from "./collection-endpoints.js";
import { splitIdName } from "./lexicon/identifiers.js";
import { PERSON_NOUNS, PERSON_ROLES } from "./lexicon/persons.js";
import { endsWithWords, isPlural, normalizeWord, toNounKey } from "./names.js";
import type { OperationAnalysis } from "./operation-analysis.js";
import { areInDifferentPartitions, assignPartitions, getOwnerAddress } from "./partitions.js";
import { type CollectionEndpoint, ResourceBuilder } from "./resource-builder.js";
import { findWrappedRecord, getSchemaStemKey, hasIdProperty, measureSchemaOverlap } from "./schema-similarity.js";

const getQualifiedNounKey = memoizeWeak(
  ({ noun, ancestors }: CollectionEndpoint): string => toNounKey(ancestors.at(-1)?.words ?? []) + noun,
);
const getEndpointWords = memoizeWeak(({ step }: CollectionEndpoint) => step.words.map(normalizeWord));
const hasPersonNoun = ({ words }: ResourceBuilder): boolean => PERSON_NOUNS.has(normalizeWord(words.at(-1) ?? ""));

/** Scores the evidence that `endpoint` holds items of `resource`; 0 means no match. */
function scoreMatch(endpoint: CollectionEndpoint, resource: ResourceBuilder): number {
  if (areInDifferentPartitions(endpoint, resource.endpoints[0] as CollectionEndpoint)) return 0;
  // A guild's commands and an application's have similar schemas, but are separate collections.
  if (
    isSelfContained(endpoint) &&
    resource.endpoints.some((other) => isSelfContained(other) && getOwnerAddress(other) !== getOwnerAddress(endpoint))
  )
    return 0;
  const [itemSchema] = endpoint.schemas;
  return itemSchema && resource.schemas.length
    ? scoreMatchBySchema(endpoint, itemSchema, resource)
    : scoreMatchByName(endpoint, resource);
}

/** Whether items are both created and updated at the endpoint. */
const isSelfContained = memoizeWeak(
  ({ analyses, isCanonical, schemas }: CollectionEndpoint) =>
    isCanonical &&
    analyses.some(({ intent, subject }) => intent === "update" && subject?.keys.length) &&
    analyses.some(
      ({ intent, payload, verb, operation }) =>
        (intent === "create" && !payload.many && (!payload.item || schemas.includes(payload.item))) ||
        (operation.method === "PUT" && verb === "create"),
    ),
);

/** The nouns of the endpoints clustered into a resource so far. Cached, since each endpoint queries each resource. */
const getResourceNouns = memoizeWeak((_: ResourceBuilder) => new Set<string>());

/** The stems of the names of a resource's schemas so far. */
const getResourceStems = memoizeWeak((_: ResourceBuilder) => new Set<string | undefined>());

const hasSameNoun = ({ noun }: CollectionEndpoint, resource: ResourceBuilder): boolean =>
  getResourceNouns(resource).has(noun);

const isRpcEndpoint = memoizeWeak(
  ({ analyses }: CollectionEndpoint) => analyses.length > 0 && analyses.every(({ isRpcStyle }) => isRpcStyle),
);

/** Whether `endpoint` lists people in a role: `followers`, or the `cast` of a list of credits. */
const isPersonRoleEndpoint = (endpoint: CollectionEndpoint, resource: ResourceBuilder): boolean =>
  namesPersonRole(endpoint) && hasPersonNoun(resource);

const namesPersonRole = memoizeWeak(({ step, analyses }: CollectionEndpoint) =>
  [step.words.at(-1), analyses[0]?.payload.path.at(-1)].some((word) => PERSON_ROLES.has(normalizeWord(word ?? ""))),
);

/** Whether `endpoint` is a sub-path of a collection of `resource`, such as `/movie/popular`. */
const isBranchOfCollection = (endpoint: CollectionEndpoint, resource: ResourceBuilder): boolean => {
  const parentStep = endpoint.ancestors.at(-1);
  if (!parentStep || parentStep.keys.length) return false;
  const noun = toNounKey(parentStep.words);
  return resource.endpoints.some((other) => other.noun === noun);
};

function scoreMatchByName(endpoint: CollectionEndpoint, resource: ResourceBuilder): number {
  const { noun } = endpoint;
  const [first] = resource.endpoints as [CollectionEndpoint];
  const names = [getQualifiedNounKey(first), first.noun];
  if (
    (endpoint.ancestors.length && names.includes(getQualifiedNounKey(endpoint))) ||
    (first.ancestors.length && noun === names[0])
  )
    return 4;
  const byParameter = endpoint.keys.some((keys) => toNounKey(splitIdName(keys.at(-1)?.name ?? "").stem) === first.noun);
  const isShared =
    !first.ancestors.length ||
    !endpoint.ancestors.length ||
    (!first.ancestors.some(({ keys }) => keys.length) && first.keys.length > 0);
  if (hasSameNoun(endpoint, resource) && (isShared || byParameter)) return 3;
  // `files.remote.add` and `files.list`: a non-plural word is a qualifier, not a new resource.
  if (
    isBranchOfCollection(endpoint, resource) &&
    isRpcEndpoint(endpoint) &&
    /(ed|al|te|ic|ive)$/.test(noun) &&
    endpoint.step.words.length === 1 &&
    endpoint.analyses.every(({ route }) => !route.object.length)
  )
    return 1;
  if (endpoint.isCanonical) return 0;
  if (byParameter) return 2;
  if (hasSameNoun(endpoint, resource) && resource.schemas.length && !endpoint.analyses.length) return 1.5;
  // "Starred repositories" are repositories, unless this endpoint creates items.
  if (
    (endpoint.keys.length && !isPersonRoleEndpoint(endpoint, resource)) ||
    endpoint.analyses.some(({ intent }) => intent === "create" && !isPersonRoleEndpoint(endpoint, resource))
  )
    return 0;
  const [head = "", ...rest] = endpoint.step.words;
  const isOwnerPrefix =
    PERSON_ROLES.has(head) ||
    endpoint.analyses.some((analysis) =>
      analysis.arguments.some(({ name }) => toNounKey(splitIdName(name).stem) === normalizeWord(head)),
    );
  const isSubset =
    (/ed$|^(sub|child|recent|open)$/.test(head) || (isOwnerPrefix && isRpcEndpoint(endpoint))) &&
    toNounKey(rest) === first.noun;
  const isBranch =
    isBranchOfCollection(endpoint, resource) && !isPlural(endpoint.step.words.at(-1)) && !endpoint.schemas.length;
  return isSubset || isBranch || (isPersonRoleEndpoint(endpoint, resource) && first.noun.endsWith("user")) ? 1 : 0;
}

function scoreMatchBySchema(endpoint: CollectionEndpoint, itemSchema: Schema, resource: ResourceBuilder): number {
  const [first] = resource.endpoints as [CollectionEndpoint];
  const [resourceSchema] = resource.schemas as [Schema];

  const sameNoun = hasSameNoun(endpoint, resource);
  const isBranch = isBranchOfCollection(endpoint, resource);
  const areBothCanonical = endpoint.isCanonical && first.isCanonical;
  const hasSameSuffix = () =>
    endsWithWords(endpoint.step.words, resource.words) || endsWithWords(resource.words, endpoint.step.words);
  if (areBothCanonical && !sameNoun && !isBranch && !hasSameSuffix()) return 0;
  const item = endpoint.isCanonical ? itemSchema : (findWrappedRecord(itemSchema)?.[1] ?? itemSchema);
  const stem = getSchemaStemKey(item);
  const sameSchema = resource.schemas.includes(item) || (stem !== undefined && getResourceStems(resource).has(stem));
  // Two products of one API may each define a different "thread".
  if (
    areBothCanonical &&
    !isRpcEndpoint(endpoint) &&
    measureSchemaOverlap(item, resourceSchema).sharedRatio < 0.9 &&
    !measureSchemaOverlap(item, resourceSchema).distinctiveCount
  )
    return 0;
  if (sameSchema) return 6 + Number(sameNoun) + Number(stem === first.noun);
  const hasDifferentSchemaName = stem !== undefined && getSchemaStemKey(resourceSchema) !== undefined;
  if (areBothCanonical && ((hasDifferentSchemaName && !isRpcEndpoint(endpoint)) || !sameNoun)) return 0;
  if (
    !sameNoun &&
    (endpoint.isCanonical ||
      (hasIdProperty(resourceSchema) && !hasIdProperty(item)) ||
      !endpoint.analyses.some(({ intent }) => intent === "list"))
  )
    return 0;
  const isMentioned = isBranch || getEndpointWords(endpoint).includes(first.noun);
  const isRelated = isMentioned || isPersonRoleEndpoint(endpoint, resource);
  // Job types can share nearly every field. One with its own schema name and read operation is a separate resource.
  const isSeparate = hasDifferentSchemaName && !isBranch && endpoint.analyses.some(({ intent }) => intent === "read");
  if (isSeparate && !sameNoun && !isRelated) return 0;
  const { sharedRatio, distinctiveCount } = resource.schemas
    .map((schema) => measureSchemaOverlap(item, schema))
    .reduce((a, b) => (b.sharedRatio > a.sharedRatio ? b : a));
  // If each response has a separate schema, two schemas of one resource may share little more than the id.
  if (sameNoun && isRpcEndpoint(endpoint) && hasIdProperty(item) && hasIdProperty(resourceSchema) && sharedRatio >= 0.2)
    return 4 + sharedRatio;
  if (sameNoun)
    return sharedRatio >= (hasDifferentSchemaName && !endpoint.referencesExisting ? 0.7 : 0.5)
      ? 4 + sharedRatio / 2 + distinctiveCount / 50
      : 0;
  if (isRelated && sharedRatio >= (hasDifferentSchemaName ? 0.8 : 0.4) && distinctiveCount > 0) return 2 + sharedRatio;
  if (isSeparate) return 0;
  return sharedRatio >= (hasDifferentSchemaName ? 0.9 : 0.6) && distinctiveCount >= 4
    ? 1 + sharedRatio + distinctiveCount / 100
    : 0;
}

/**
 * Whether the noun has another owner as its prefix: a project's `team-secrets` belong to the team, unlike its
 * `secrets`.
 */
function hasOtherOwner(
  { step: { words }, ancestors, partition }: CollectionEndpoint,
  resources: ResourceBuilder[],
): boolean {
  if (!partition || words.length < 2) return false;
  const owner = toNounKey(words.slice(0, -1));
  return (
    !ancestors.some((step) => toNounKey(step.words) === owner) &&
    resources.some(({ endpoints }) => endpoints[0]?.noun === owner)
  );
}

const OWNER_TIE_BREAK = 0.001;

/** Whether `endpoint` is below the item that owns `resource`: an issue's labels are those of its repository. */
const isWithinOwner = ({ ancestors }: CollectionEndpoint, resource: ResourceBuilder): boolean => {
  const ownerAddress = getOwnerAddress(resource.endpoints[0] as CollectionEndpoint);
  return ancestors.some(({ address }) => address === ownerAddress);
};

/**
 * Canonical endpoints sort first, then shallower ones, so that each resource is created from its best-described
 * endpoint.
 */
const getEndpointRank = (endpoint: CollectionEndpoint): number =>
  (endpoint.isCanonical ? 0 : endpoint.isMembership ? 90 : 100) +
  (endpoint.schemas.length ? 0 : 40) +
  (endpoint.keys.length ? 0 : 20) +
  (getSchemaStemKey(endpoint.schemas[0]) === endpoint.noun ? 0 : 5) +
  endpoint.ancestors.filter(({ keys }) => keys.length).length * 2 +
  endpoint.ancestors.length / 10 +
  endpoint.step.words.length / 100;

/** Finds the collection endpoints in `analyses`, and clusters those with the same item type into one resource. */
export function clusterResources(analyses: OperationAnalysis[]): {
  places: Map<string, CollectionEndpoint>;
  entities: ResourceBuilder[];
} {
  const endpoints = findCollectionEndpoints(analyses);
  assignPartitions([...endpoints.values()]);
  const resources: ResourceBuilder[] = [];
  const ranked = [...endpoints.values()]
    .map((endpoint) => ({ place: endpoint, order: getEndpointRank(endpoint) }))
    .sort((a, b) => a.order - b.order);
  for (const { place: endpoint } of ranked) {
    let bestScore = 0;
    for (const resource of hasOtherOwner(endpoint, resources) ? [] : resources) {
      const matchScore = scoreMatch(endpoint, resource);
      const score = matchScore && matchScore + (isWithinOwner(endpoint, resource) ? OWNER_TIE_BREAK : 0);
      if (score > bestScore) [bestScore, endpoint.resource] = [score, resource];
    }
    const isNew = !endpoint.resource;
    if (!endpoint.resource) {
      const [example] = endpoint.analyses;
      const reason = example ? `${example.operation.name} is about it` : "paths take its identifier";
      endpoint.resource = new ResourceBuilder(endpoint.step.words, reason);
      resources.push(endpoint.resource);
    }
    endpoint.resource.endpoints.push(endpoint);
    if (isNew || endpoint.isCanonical || isPlural(endpoint.step.words.at(-1)))
      getResourceNouns(endpoint.resource).add(endpoint.noun);
    if (isRpcEndpoint(endpoint)) getResourceNouns(endpoint.resource).add(toNounKey(getListWrapperWords(endpoint)));
    for (const schema of endpoint.schemas) {
      const item = isNew || endpoint.isCanonical ? schema : (findWrappedRecord(schema)?.[1] ?? schema);
      if (!endpoint.resource.schemas.includes(item)) endpoint.resource.schemas.push(item);
      getResourceStems(endpoint.resource).add(getSchemaStemKey(item));
    }
  }
  return { places: endpoints, entities: resources };
}
