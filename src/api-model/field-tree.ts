// The fields of a resource as a tree, which inference annotates and the simulator stores values in.
import { type FieldPath, isSamePath, type Json } from "../core/json.js";
import type { Schema } from "../spec/schema.js";
import type { ApiModel, OperationVariant, Relation, Resource } from "./api-model.js";
import { getPreferredVariants, getRecordSchema, getSchemaAtPath } from "./record-schemas.js";

/** Objects nested deeper than this are generated and stored as single values. */
const MAX_BRANCH_DEPTH = 3;
const STRING_SCHEMA: Schema = { type: "string" };
const EMPTY_PATH: FieldPath = [];

/** The facts about a resource that determine its field tree. */
export class RecordLayout {
  readonly variants: OperationVariant[];
  /** Parent relations first. */
  readonly links: Relation[];
  /** The paths of the key, label, status, unique fields and relations, which the schema need not declare. */
  readonly namedPaths: FieldPath[];
  /** The schemas with which responses render the records. */
  readonly responseSchemas: Schema[];

  constructor(
    { resources, variants }: Pick<ApiModel, "resources" | "variants">,
    readonly resource: Resource,
  ) {
    const { name, key, displayField, status, unique, relations } = resource;
    this.variants = variants.filter((variant) => variant.resource === name);
    this.links = relations
      .filter((link) => !isCircular(link, resource, resources.get(link.to)))
      .sort((a, b) => Number(b.parent) - Number(a.parent));
    this.namedPaths = [key, displayField, status, ...unique, ...this.links.map(({ field }) => field)].filter(
      (path) => !!path,
    );
    const reads = this.variants.filter(({ writes }) => !writes);
    this.responseSchemas = [
      ...new Set((reads.length ? reads : this.variants).flatMap((variant) => getRecordSchema(variant) ?? [])),
    ];
  }

  /** Returns `schema` without the enum members that the preferred variants of some response schema reject. */
  narrowEnum(name: string, schema: Schema): Schema {
    let choices = schema.enum;
    if (!choices) return schema;
    for (const responseSchema of this.responseSchemas) {
      const propertySchemas = getPreferredVariants(responseSchema, this.resource).flatMap(
        ({ properties }) => properties?.get(name) ?? [],
      );
      const acceptedChoices: Json[] = choices.filter((choice) =>
        propertySchemas.some((propertySchema) => propertySchema.enum?.includes(choice) ?? true),
      );
      if (acceptedChoices.length && (responseSchema.variants || name !== this.resource.status?.[0]))
        choices = acceptedChoices;
    }
    const fallback = choices.find((choice) => choice === schema.default);
    return choices.length === schema.enum?.length
      ? schema
      : { ...schema, enum: choices, default: fallback, examples: [] };
  }
}

/** A key that is also a relation could be defined in terms of itself; such a key is generated instead. */
function isCircular(link: Relation, resource: Resource, target: Resource | undefined): boolean {
  if (!target) return true;
  const isSelfReference = target.name === resource.name;
  if (link.parent && !isSelfReference) return false;
  const endsInLink = target.relations.some(({ field }) => field.every((name, index) => name === link.toField[index]));
  return endsInLink && (isSelfReference || link.field.every((name, index) => name === resource.key[index]));
}

/** The deepest `field` on a path, and the `rest` of the path inside that field's value. */
export interface FieldLocation<Node> {
  field: Node;
  rest: FieldPath;
}

/** A branch with child fields, a relation, or a leaf that holds a value. */
export class FieldNode {
  readonly parent: this | undefined;
  readonly root: this;
  readonly path: FieldPath;
  readonly dottedPath: string;
  readonly role: "key" | "label" | "unique" | undefined;
  readonly link: Relation | undefined;
  readonly isBranch: boolean;
  /** The key or the label is a descendant of this field. */
  readonly containsIdentifier: boolean;
  readonly #children = new Map<string, FieldNode>();
  readonly #location: FieldLocation<this> = { field: this, rest: EMPTY_PATH };

  constructor(
    readonly layout: RecordLayout,
    parent?: FieldNode,
    readonly name = "",
    readonly schema = layout.resource.schema,
  ) {
    const path = parent ? [...parent.path, name] : [];
    const { key, displayField, unique } = layout.resource;
    const isThisPath = (other: FieldPath | undefined) => other !== undefined && isSamePath(other, path);
    this.parent = parent as this | undefined;
    this.root = this.parent?.root ?? this;
    this.path = path;
    this.dottedPath = path.join(".");
    if (isThisPath(key)) this.role = "key";
    else this.role = isThisPath(displayField) ? "label" : unique.some(isThisPath) ? "unique" : undefined;
    this.link = parent && layout.links.find(({ field }) => isThisPath(field));
    this.containsIdentifier = this.#isPrefixOf(key) || this.#isPrefixOf(displayField ?? []);
    const hasFields = !schema.variants && !!schema.properties?.size && path.length <= MAX_BRANCH_DEPTH;
    this.isBranch =
      !parent || (!this.link && (hasFields || layout.namedPaths.some((other) => this.#isPrefixOf(other))));
  }

  #isPrefixOf(path: FieldPath): boolean {
    return path.length > this.path.length && this.path.every((name, index) => name === path[index]);
  }

  /** A subclass returns an instance of itself. */
  protected createChild(name: string, schema: Schema): FieldNode {
    return new FieldNode(this.layout, this, name, schema);
  }

  getChild(name: string): this | undefined {
    return (this.isBranch ? (this.#children.get(name) ?? this.#addChild(name)) : undefined) as this | undefined;
  }

  #addChild(name: string): FieldNode | undefined {
    const passesThroughChild = (path: FieldPath) => this.#isPrefixOf(path) && path[this.path.length] === name;
    const schema =
      this.schema.properties?.get(name) ??
      (this.layout.namedPaths.some(passesThroughChild) ? STRING_SCHEMA : undefined);
    if (!schema) return undefined;
    const child = this.createChild(name, this.parent ? schema : this.layout.narrowEnum(name, schema));
    this.#children.set(name, child);
    return child;
  }

  get children(): this[] {
    return [...(this.schema.properties?.keys() ?? [])].flatMap((name) => this.getChild(name) ?? []);
  }

  resolvePath(path: FieldPath): FieldLocation<this> {
    let field = this;
    for (let depth = 0; depth < path.length; depth++) {
      const child = field.getChild(path[depth] as string);
      if (!child) return { field, rest: path.slice(depth) };
      field = child;
    }
    return field.#location;
  }

  /** Whether this is `other` or a descendant of it. */
  isWithin(other: FieldNode): boolean {
    return this === other || (this.parent?.isWithin(other) ?? false);
  }

  /** Whether the field is non-nullable and required by its parent schema or by some response schema. */
  get isRequired(): boolean {
    const parentSchemas = [
      this.parent?.schema,
      ...this.layout.responseSchemas.map((schema) => getSchemaAtPath(schema, this.path.slice(0, -1))),
    ];
    return !this.schema.nullable && parentSchemas.some((schema) => schema?.required?.includes(this.name));
  }
}
