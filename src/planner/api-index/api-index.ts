import { findExclusionReason, findUnknownResultReason } from "../../api-model/abstention.js";
import type { ApiModel, OperationVariant, Relation, Resource, ResourceReference } from "../../api-model/api-model.js";
import { isGuess } from "../../api-model/confidence-model.js";
import type { OperationTrait } from "../../api-model/usage-model.js";
import { type FieldPath, isSamePath, type Json } from "../../core/json.js";
import { memoize, memoizeWeak } from "../../core/memoize.js";
import { Random } from "../../core/random.js";
import type { Simulation } from "../../simulator/world.js";
import type { Operation } from "../../spec/catalog.js";
import type { Schema } from "../../spec/schema.js";
import { buildSignatures, type CallSignature, type Parameter } from "./call-signature.js";
import {
  buildResourceFieldDescriptor,
  getInputSalience,
  getItemSchema,
  getOutputSalience,
  getSchemaAtPath,
  hasTrait,
  isNameField,
  isRankable,
  isTemporal,
  listScalarFields,
  type ResourceFieldDescriptor,
} from "./field-descriptors.js";

/** A list operation that can be called knowing only an item's name and its parents. */
export interface LookupOperation {
  signature: CallSignature;
  /** Parameters that reference other items, which must be resolved first. */
  scopes: Parameter[];
  /** The operation requires a search term. */
  requiresQuery: boolean;
  preference: number;
}

const getReferencedResources = memoizeWeak(
  ({ roles }: OperationVariant) =>
    new Set(roles.values().flatMap((role) => ("refers" in role && role.refers ? [role.refers.resource] : []))),
);

/** Lazy, memoised queries over a set of operation variants. */
export class ApiIndex {
  readonly toolCount: number;
  readonly #variantsByResource: Map<string | undefined, OperationVariant[]>;
  readonly #variantsByTag: Map<string, OperationVariant[]>;
  readonly #getDescriptorCache = memoize((_resource: string) => new Map<string, ResourceFieldDescriptor>());

  constructor(
    readonly simulation: Simulation,
    readonly variants: OperationVariant[],
    /** A language model will write the results that the simulator cannot know. */
    readonly hasSimulatorModel = false,
  ) {
    this.toolCount = new Set(variants.map(({ operation }) => operation)).size;
    this.#variantsByTag = Map.groupBy(variants, ({ operation }) => getTagKey(operation));
    this.#variantsByResource = Map.groupBy(variants, (variant) => variant.resource);
  }

  get model(): ApiModel {
    return this.simulation.model;
  }

  hasOperationTrait(variant: OperationVariant, trait: OperationTrait): boolean {
    return this.getUsage(variant).traits.includes(trait);
  }

  isImpliedStatus(variant: OperationVariant, value: Json | undefined): boolean {
    return typeof value === "string" && this.getUsage(variant).impliedStatuses.includes(value.toLowerCase());
  }

  readonly getUsage = memoize((variant: OperationVariant) => this.model.operationUsage.get(variant));

  readonly isRequestable = memoize((variant: OperationVariant) => !findExclusionReason(this.simulation, variant));

  readonly isResultKnown = memoize(
    (variant: OperationVariant) => this.hasSimulatorModel || !findUnknownResultReason(this.simulation, variant),
  );

  /** Whether the assistant can call `variant` for a value that a later call needs. */
  canSupplyValues(variant: OperationVariant): boolean {
    return (
      variant.fidelity === "stateful" &&
      this.isResultKnown(variant) &&
      !isGuess(this.model.confidence.get(variant).arguments)
    );
  }

  getResource(name: string): Resource {
    const resource = this.model.resources.get(name);
    if (!resource) throw new Error(`No resource is called ${name}`);
    return resource;
  }

  getResourceVariants(resource: string | undefined): OperationVariant[] {
    return this.#variantsByResource.get(resource) ?? [];
  }

  /** The variants with the same API and first tag as `operation`. */
  getVariantsWithSameTag(operation: Operation): OperationVariant[] {
    return this.#variantsByTag.get(getTagKey(operation)) ?? [];
  }

  getFieldDescriptor(resource: string, field: FieldPath): ResourceFieldDescriptor {
    const cache = this.#getDescriptorCache(resource);
    const key = field.length === 1 ? (field[0] as string) : field.join("\n");
    let descriptor = cache.get(key);
    if (!descriptor) {
      descriptor = buildResourceFieldDescriptor(this.simulation, this.getResource(resource), field);
      cache.set(key, descriptor);
    }
    return descriptor;
  }

  readonly getSignatures = memoize((variant: OperationVariant) => buildSignatures(this.simulation, variant));

  getSignature(variant: OperationVariant): CallSignature {
    return this.getSignatures(variant)[0] as CallSignature;
  }

  /** The references that every call of `variant` must bind. Cheaper than `getSignature`, for scanning a whole API. */
  readonly getRequiredReferences = memoize((variant: OperationVariant): ResourceReference[] =>
    variant.operation.arguments.flatMap(({ name, required }) => {
      const role = variant.roles.get(name);
      if (!role || !("refers" in role) || !role.refers) return [];
      const isAlwaysSent = required || this.getUsage(variant).alwaysSent.includes(name);
      return isAlwaysSent || role.type === "target" || variant.needs.some((group) => group[0] === name)
        ? role.refers
        : [];
    }),
  );

  /** The variants that require an item of `resource` as their target, their parent or a value. */
  readonly getDependentVariants = memoize((resource: string): OperationVariant[] =>
    this.variants.filter(
      (variant) =>
        // Tested first, since it needs no inference for the variant.
        getReferencedResources(variant).has(resource) &&
        this.getRequiredReferences(variant).some((refers) => refers.resource === resource),
    ),
  );

  readonly getFields = memoize((resource: string): ResourceFieldDescriptor[] => [...this.#iterateFields(resource)]);

  readonly #getScalarFields = memoize((resource: string) => listScalarFields(this.getResource(resource)));

  /** A generator, because descriptors are expensive to build and a search may stop at the first. */
  *#iterateFields(resource: string): Generator<ResourceFieldDescriptor> {
    for (const field of this.#getScalarFields(resource)) yield this.getFieldDescriptor(resource, field);
    for (const relation of this.getResource(resource).relations) {
      const descriptor = this.#getEmbeddedDisplayField(relation);
      if (descriptor) yield descriptor;
    }
  }

  readonly #getEmbeddedDisplayField = memoize((relation: Relation): ResourceFieldDescriptor | undefined => {
    const { displayField } = this.getResource(relation.to);
    if (!relation.embedded || !displayField || !isVisibleRelation(relation)) return undefined;
    const { schema: member, semanticType } = this.getFieldDescriptor(relation.to, displayField);
    const schema: Schema = relation.many ? { type: "array", items: member } : member;
    const descriptor = this.getFieldDescriptor(relation.from, relation.field);
    // Users state an embedded item's name as often as they ask for it.
    const usage = { ...descriptor.usage, inputSalience: descriptor.usage.outputSalience };
    return { ...descriptor, schema, semanticType, isDisplayField: false, usage, via: { relation, displayField } };
  });

  /** The fields with positive output salience that the response of `variant` includes. */
  readonly getVisibleFields = memoize((variant: OperationVariant): ResourceFieldDescriptor[] => {
    if (!variant.resource || variant.fidelity !== "stateful") return [];
    return this.getFields(variant.resource).filter(
      (descriptor) => getOutputSalience(descriptor) > 0 && this.#isFieldVisible(variant, descriptor),
    );
  });

  /**
   * Whether a stateful `variant` returns a field with at least `minSalience`. Cheaper than `getVisibleFields`, for
   * scanning a whole API.
   */
  hasSalientField(variant: OperationVariant, minSalience: number): boolean {
    return this.#iterateFields(variant.resource as string).some(
      (descriptor) => getOutputSalience(descriptor) >= minSalience && this.#isFieldVisible(variant, descriptor),
    );
  }

  #isFieldVisible(variant: OperationVariant, { isDisplayField, field, via }: ResourceFieldDescriptor): boolean {
    return (
      !isDisplayField &&
      this.simulation.includesField(variant, field) &&
      (!via || includesDisplayField(getSchemaAtPath(getItemSchema(variant), field), via.displayField))
    );
  }

  /** The fields by which a user would identify an item of `resource`, most likely first. */
  readonly getNameFields = memoize((resource: string): ResourceFieldDescriptor[] => {
    const { displayField, unique, key, schema } = this.getResource(resource);
    const distinct = [...(displayField ? [displayField] : []), ...unique, key].filter(
      (field) => !field[0]?.startsWith("$"),
    );
    const descriptors = [...new Set(distinct.map((field) => this.getFieldDescriptor(resource, field)))].filter(
      isNameField,
    );
    if (descriptors.length) return descriptors;
    return this.#getScalarFields(resource)
      .filter((field) => getSchemaAtPath(schema, field)?.type === "string")
      .map((field) => this.getFieldDescriptor(resource, field))
      .filter(
        (descriptor) =>
          isNameField(descriptor) && hasTrait(descriptor, "substituteName") && getInputSalience(descriptor) >= 0.3,
      )
      .sort((a, b) => getInputSalience(b) - getInputSalience(a));
  });

  readonly hasLongKey = memoize((resource: string): boolean => {
    const source = this.simulation.getFieldGenerator(resource, this.getResource(resource).key);
    const key = source.generateValue({ random: new Random(0), collection: 0, ordinal: 0, now: 0 });
    return source.semanticType === "id" && String(key).length > 12;
  });

  /** The date field by which a user selects an item that has no name: "the latest order". */
  readonly findRecencyField = memoize((resource: string): ResourceFieldDescriptor | undefined => {
    const dates = this.getLookups(resource)
      .flatMap(({ signature }) => this.getVisibleFields(signature.variant))
      .filter((descriptor) => isTemporal(descriptor) && isRankable(descriptor));
    return (
      dates.find((descriptor) => hasTrait(descriptor, "recency")) ??
      dates.find((descriptor) => getInputSalience(descriptor) >= 0.9)
    );
  });

  readonly getLookups = memoize((resource: string): LookupOperation[] =>
    this.getResourceVariants(resource)
      .filter((variant) => variant.effect === "list" && this.canSupplyValues(variant))
      .flatMap((variant) => this.#toLookup(this.getSignature(variant)) ?? []),
  );

  #toLookup(signature: CallSignature): LookupOperation | undefined {
    const { variant } = signature;
    const names = this.getNameFields(variant.resource as string);
    const scopes: Parameter[] = [];
    let requiresQuery = false;
    for (const group of signature.requiredGroups) {
      const contextParameter = group.find(
        (parameter) => parameter.refers && this.getResource(parameter.refers.resource).isContextScope,
      );
      const parameter = contextParameter ?? group.find(({ refers }) => refers) ?? (group[0] as Parameter);
      if (parameter.refers?.resource === variant.resource) return undefined;
      if (parameter.refers) scopes.push(parameter);
      else if (names.some((name) => isLookupParameter(parameter, name))) requiresQuery = true;
      else if (!isAutoFilled(parameter)) return undefined;
    }
    const canSearch = signature.parameters.some((parameter) =>
      names.some((name) => isLookupParameter(parameter, name)),
    );
    const isUserScopeList = this.hasOperationTrait(variant, "ownItems") && signature.resource?.isContextScope === true;
    if (variant.namedFilter && !requiresQuery && !isUserScopeList) return undefined;
    if (!requiresQuery && this.hasOperationTrait(variant, "incidentalList")) return undefined;
    const isSubset = scopes.some(
      ({ role }) => role.type === "scope" && role.relation && role.relation.from !== variant.resource,
    );
    const hopCount = scopes.filter(({ refers }) => refers && !this.getResource(refers.resource).isContextScope).length;
    return {
      signature,
      scopes,
      requiresQuery,
      preference: (canSearch ? 40 : 1) / 100 ** hopCount / (isSubset ? 50 : 1),
    };
  }

  /** The operations that read one item, given its key and its parents'. */
  readonly getReadSignatures = memoize((resource: string): CallSignature[] =>
    this.getResourceVariants(resource)
      .filter((variant) => variant.effect === "read" && !variant.self && this.canSupplyValues(variant))
      .map((variant) => this.getSignature(variant))
      .filter(({ requiredGroups }) =>
        requiredGroups.every((group) => group.some((parameter) => parameter.refers || isAutoFilled(parameter))),
      ),
  );

  /** The operation that returns the authenticated user. */
  readonly findSelfReadSignature = memoize((resource: string): CallSignature | undefined =>
    this.getResourceVariants(resource)
      .filter((variant) => variant.effect === "read" && variant.self && this.canSupplyValues(variant))
      .map((variant) => this.getSignature(variant))
      .find(({ requiredGroups }) => requiredGroups.every((group) => group.some(isAutoFilled))),
  );

  /** The to-one relations that point to `resource`, such as an order's customer. */
  readonly getInboundToOneRelations = memoize((resource: string): Relation[] =>
    this.getInboundRelations(resource).filter((relation) => !relation.many),
  );

  /** The visible relations, to-one or to-many, that point to `resource`. */
  getInboundRelations(resource: string): Relation[] {
    this.#inboundRelations ??= Map.groupBy(
      [...this.model.resources.values()].flatMap(({ relations, singleton }) =>
        singleton ? [] : relations.filter(isVisibleRelation),
      ),
      ({ to }) => to,
    );
    return this.#inboundRelations.get(resource) ?? [];
  }
  #inboundRelations?: Map<string, Relation[]>;

  readonly getParentRelations = memoize((resource: string): Relation[] =>
    this.getResource(resource).relations.filter((relation) => relation.parent),
  );

  readonly getNestingDepth: (resource: string) => number = memoize((resource: string) =>
    Math.max(
      0,
      ...this.getParentRelations(resource).map((relation) =>
        relation.to === resource ? 0 : 1 + this.getNestingDepth(relation.to),
      ),
    ),
  );

  findRelation(resource: string, field: FieldPath): Relation | undefined {
    return this.getResource(resource).relations.find((relation) => isSamePath(relation.field, field));
  }
}

const getTagKey = memoizeWeak(({ api, tags }: Operation) => `${api} ${tags[0]}`);

const includesDisplayField = (embedded: Schema | undefined, displayField: FieldPath): boolean =>
  getSchemaAtPath(embedded?.items ?? embedded, displayField) !== undefined;

const isVisibleRelation = (relation: Relation): boolean => !relation.field[0]?.startsWith("$");

/** Whether the assistant can bind `parameter` without input from the user. */
export function isAutoFilled(parameter: Parameter): boolean {
  if (parameter.refers) return false;
  if (parameter.fixedValue !== undefined || parameter.argument.location === "header" || parameter.isFromContext)
    return true;
  const { type } = parameter.role;
  if (type === "page" || type === "offset" || type === "size" || type === "precondition") return true;
  return parameter.schema.default !== undefined && type !== "field" && type !== "search" && type !== "filter";
}

/** Whether a parameter searches or filters by `field`. */
export function isLookupParameter({ role }: Parameter, { field }: ResourceFieldDescriptor): boolean {
  if (role.type === "search") return role.fields.some((searched) => isSamePath(searched, field));
  if (role.type !== "filter" || role.refers || !isSamePath(role.field, field)) return false;
  return role.comparison === "equals" || role.comparison === "contains";
}
