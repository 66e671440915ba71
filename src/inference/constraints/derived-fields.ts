// Fields that copy, reformat or count other fields.
import type { Relation } from "../../api-model/api-model.js";
import type { FieldNode } from "../../api-model/field-tree.js";
import type { Expression, ValueRule } from "../../api-model/record-behavior.js";
import type { FieldPath, Json } from "../../core/json.js";
import { singularizeWord, splitWords } from "../../core/words.js";
import { inferSums } from "../fields/sums.js";
import { isIdWord } from "../lexicon/identifiers.js";
import { WRAPPER_NAMES } from "../lexicon/wrappers.js";
import { toNounKey } from "../names.js";
import {
  type BaseModel,
  createConstant,
  createCopyExpression,
  findSibling,
  getFieldModel,
  getRootField,
  isLeaf,
  toPhrase,
} from "./context.js";

/** Returns the rules that compute `field`, whose name has the words `phrase`; undefined if it does not match. */
export type RuleMatcher = (field: FieldNode, phrase: string, model: BaseModel) => ValueRule[] | undefined;

const FORMATTED_AFFIX = /^formatted | (formatted|normalized|currency)$/;
const COUNT_NAME = /^(?:total|num|count|number of) (.+)$|^(.+) (?:count|total)$/;
const NUMBERED_NOUN = /\b(track|chapter|episode|season|version|revision|step|line|lesson|volume|round)$/;
/** Captures the collection part of a generated URL or URI that identifies a record. */
const COLLECTION_URL = String.raw`^(https://(?:api|app)\.[^/]+/[^/]+/|(?:[a-z]+:){2,})[^/:]+$`;
const MINOR_UNIT_DIVISORS = new Map(Object.entries({ money: 1, cents: 100, mills: 1000 }));
const MEDIA_TYPES = Object.entries({
  png: "image/png",
  jpg: "image/jpeg",
  pdf: "application/pdf",
  json: "application/json",
  csv: "text/csv",
  txt: "text/plain",
  mp3: "audio/mpeg",
  wav: "audio/wav",
  mp4: "video/mp4",
});

const toRules = (value: Expression | undefined): ValueRule[] | undefined => value && [{ value }];

/** A new record's `slug`, and the `value` of an option, are derived from the label. */
export const matchSlug: RuleMatcher = ({ name, dottedPath, schema, layout }) => {
  const label = layout.resource.displayField?.join();
  if (label && name === "slug") return [{ when: [{ type: "created" }], value: { type: "slug", separator: "-" } }];
  const isOptionValue = dottedPath === "value" && label === "label" && !schema.enum;
  return isOptionValue ? [{ unless: [{ type: "created" }], value: { type: "slug", separator: "_" } }] : undefined;
};

/** A record's own URL or URI ends in its key. */
export const matchSelfUrl: RuleMatcher = ({ path, parent, root, layout: { resource } }, phrase) => {
  const isSelfUrl =
    path.length === 1
      ? /^((html|web|api|display|permalink) )?(url|href|uri|self)$/.test(phrase)
      : path.length === 2 && /^(external )?(url|link)s$/.test(toPhrase(parent?.name ?? ""));
  if (!isSelfUrl) return undefined;
  const key = (resource.singleton ? root.getChild("id")?.path : undefined) ?? resource.key;
  const parts: Expression[] = [
    { type: "match", input: { type: "generated" }, pattern: COLLECTION_URL },
    { type: "match", input: createCopyExpression(key), pattern: String.raw`^([\w.-]+)$` },
  ];
  return toRules({ type: "template", parts });
};

/** The third track of an album is track 3. */
export const matchPosition: RuleMatcher = ({ dottedPath, path, schema, role, layout }, phrase, model) => {
  const [noun] = NUMBERED_NOUN.exec(layout.resource.noun) ?? [];
  const isNumber = dottedPath === "$number" || (noun && [`${noun} number`, `${noun} no`, "number"].includes(phrase));
  if (schema.type !== "integer" || path.length > 1 || !(isNumber || /^(position|sort order|sequence)$/.test(phrase)))
    return undefined;
  // A key may repeat under different parents only if every call names the parent, and no change is recorded by key.
  const isAlwaysScoped = layout.variants.every(
    ({ writes, roles }) => !writes && roles.values().some(({ type }) => type === "scope"),
  );
  if (role && !isAlwaysScoped) return undefined;
  const isContainer = ({ many, to }: Relation) =>
    !many && to !== layout.resource.name && !model.resources.get(to)?.person;
  return toRules({ type: "position", relation: isNumber && !role ? layout.links.find(isContainer)?.field : undefined });
};

/** A display name equals the record's label. A join record has none, so it uses that of an embedded record. */
const matchDisplayName: RuleMatcher = ({ path, layout }, phrase, model) => {
  if (path.length > 1 || !/^(display( name)?|friendly name)$/.test(phrase)) return undefined;
  const embeddedLabels = layout.links.flatMap(({ embedded, many, field, to }) => {
    const label = embedded && !many && model.resources.get(to)?.displayField;
    return label ? [[...field, ...label]] : [];
  });
  const label = layout.resource.displayField ?? embeddedLabels[0];
  return label && toRules(createCopyExpression(label));
};

/** In `{value, label}`, the label names the value. */
const matchChoiceLabel: RuleMatcher = ({ name, parent, schema }) => {
  const valueField = name === "label" && parent?.parent ? parent.getChild("value") : undefined;
  const values = valueField?.schema.enum?.filter((value) => value !== "");
  if (!valueField || !values) return undefined;
  const labels = schema.enum?.length === values.length ? schema.enum : undefined;
  const entries = values.map((value, index): [Json, Json] => [
    value,
    labels?.[index] ?? toPhrase(String(value)).replace(/^./, (letter) => letter.toUpperCase()),
  ]);
  return [
    { value: { type: "lookup", input: createCopyExpression(valueField.path), entries } },
    { value: createConstant(null) },
  ];
};

/** `project_name`, beside a relation to a project, is that project's name. */
const matchDenormalizedField: RuleMatcher = (field, phrase, model) => {
  const words = phrase === "username" ? ["user", phrase] : splitWords(field.name);
  if (words.length < 2 || field.schema.type !== "string" || field.schema.enum) return undefined;
  for (const link of field.layout.links) {
    const target = model.resources.get(link.to);
    const isSibling = field.root.resolvePath(link.field).field.parent === field.parent;
    const stem = splitWords(link.field.at(-1) ?? "").filter((word) => !isIdWord(word));
    if (!target || link.many || link.to === link.from || !isSibling) continue;
    if (!stem.length || !stem.every((word, index) => word === words[index])) continue;
    const suffix = words.slice(stem.length).join(" ");
    const source = getRootField(model, target).children.find(({ name }) =>
      [suffix, phrase, words.join("")].includes(toPhrase(name)),
    );
    const path = source?.path ?? (/^(display )?(name|title)$/.test(suffix) ? target.displayField : undefined);
    if (!path || (source && !isLeaf(source))) continue;
    if (source?.name !== field.name || source.role || target.person)
      return toRules(createCopyExpression([...link.field, ...path]));
  }
  return undefined;
};

/** `amount_formatted` is `amount` in another format, and `html_description` is `description` as HTML. */
const matchFormattedValue: RuleMatcher = (field, phrase, model) => {
  const isHtml = /^html | html$/.test(phrase);
  const plainName = phrase.replace(isHtml ? /^html | html$/ : FORMATTED_AFFIX, "");
  const source = plainName === phrase ? undefined : findSibling(field, (other) => other === plainName);
  if (!source || source.isBranch || (phrase.endsWith("currency") && field.schema.type !== "number")) return undefined;
  const { semanticType } = getFieldModel(model, source);
  const copy = createCopyExpression(source.path);
  if (isHtml) return semanticType === "text" ? toRules({ type: "template", parts: ["<p>", copy, "</p>"] }) : undefined;
  const divisor = source.schema.type !== "string" && MINOR_UNIT_DIVISORS.get(semanticType);
  return toRules(divisor ? { type: "quotient", field: source.path, divisor } : copy);
};

/** A nested object that is named after its owner, such as `message` in a message, duplicates the owner's fields. */
const matchNestedDuplicate: RuleMatcher = ({ name, parent, layout: { resource } }, phrase) => {
  const owner = parent?.parent;
  // So does a nested field that is prefixed with the resource's noun, such as an agent's `memory.agent_type`.
  const isDuplicate =
    owner &&
    (parent.name === (owner.name || resource.noun) || (!owner.parent && phrase.startsWith(`${resource.noun} `)));
  const source = isDuplicate ? owner.getChild(name) : undefined;
  return source && !source.isBranch ? toRules(createCopyExpression(source.path)) : undefined;
};

/** A file's type follows from the extension of its name. */
const matchFileType: RuleMatcher = (field, phrase, model) => {
  const isMediaType = /^(mime ?type|content type|media type)$/.test(phrase);
  if (!isMediaType && !/^(file ?type|(file )?extension|ext)$/.test(phrase)) return undefined;
  const nameField = findSibling(field, (_, sibling) => isFileName(model, sibling));
  if (!nameField) return undefined;
  const extension: Expression = {
    type: "match",
    input: createCopyExpression(nameField.path),
    pattern: String.raw`\.(\w+)$`,
  };
  if (!isMediaType) return toRules(extension);
  return [
    { value: { type: "lookup", input: extension, entries: MEDIA_TYPES } },
    { value: createConstant("application/octet-stream") },
  ];
};

export const isFileName = (model: BaseModel, field: FieldNode): boolean =>
  /name$/i.test(field.name) && isLeaf(field) && getFieldModel(model, field).semanticType === "file";

/** `total` follows from its operands. If `slots` was set explicitly, `open_slots` is what remains of it. */
const matchSum: RuleMatcher = ({ name, parent, root }, _, model) => {
  const toPath = (operand: string): FieldPath => [...(parent?.path ?? []), operand];
  const sums = inferSums(parent?.schema ?? {});
  const sum = sums.find(({ total }) => total === name);
  if (sum) {
    const fields = sum.parts.filter((part) => !sum.deductions?.includes(part)).map(toPath);
    return toRules(
      sum.isProduct ? { type: "product", fields } : { type: "sum", fields, subtract: sum.deductions?.map(toPath) },
    );
  }
  const whole = sums.find(({ remainderPart }) => remainderPart === name);
  if (!whole) return undefined;
  const total = toPath(whole.total);
  const subtract = whole.parts.filter((part) => part !== name).map(toPath);
  const minimum = getFieldModel(model, root.resolvePath(total).field).semanticType === "number" ? 0 : undefined;
  return [
    {
      when: [{ type: "written", fields: [total], includesSetup: true }],
      value: { type: "sum", fields: [total], subtract, minimum },
    },
  ];
};

/** `comment_count` is the length of a sibling array, or else the number of related comment records. */
const matchCount: RuleMatcher = (field, phrase, model) => {
  const [, before, after] = COUNT_NAME.exec(phrase) ?? [];
  const countedNoun = before ?? after;
  if (!countedNoun || !["integer", "number", "string"].includes(field.schema.type ?? "")) return undefined;
  if (MINOR_UNIT_DIVISORS.has(getFieldModel(model, field).semanticType)) return undefined;
  const isCountedNoun = (name: string) => toNounKey(splitWords(name)) === toNounKey(splitWords(countedNoun));
  const sibling = findSibling(field, isCountedNoun);
  const list = [sibling, sibling?.getChild("items")].find((other) => other?.schema.type === "array");
  if (list) return toRules({ type: "length", field: list.path });
  const { resource } = field.layout;
  for (const { name, noun, relations } of field.path.length === 1 ? model.resources.values() : []) {
    const link = relations.find(({ to }) => to === resource.name);
    if (link && (isCountedNoun(noun) || isCountedNoun(noun.replace(`${resource.noun} `, ""))))
      return toRules({ type: "count", resource: name, relation: link.field });
  }
  return undefined;
};

/** A paginated list that is nested in a record has exactly one page. */
const matchNestedPagination: RuleMatcher = (field, phrase) => {
  if (field.path.length < 2 || !/^(total|count|offset|next|previous)$/.test(phrase)) return undefined;
  const list = findSibling(field, (name, { schema }) => schema.type === "array" && WRAPPER_NAMES.has(name));
  if (!list) return undefined;
  const isLength = phrase === "total" || phrase === "count";
  return toRules(isLength ? { type: "length", field: list.path } : createConstant(phrase === "offset" ? 0 : null));
};

/** An array such as `subtransactions` is empty, since generated amounts would not sum to the record's total. */
const matchSubrecords: RuleMatcher = ({ schema, layout }, phrase) =>
  schema.type === "array" && singularizeWord(phrase.replace(" ", "")) === `sub${layout.resource.noun.split(" ").at(-1)}`
    ? toRules(createConstant([]))
    : undefined;

/** Back-references in array elements, such as `order_id` in each of an order's lines, refer to the owning record. */
const matchBackReferences: RuleMatcher = ({ schema, root, layout: { resource } }) => {
  const entries = [...(schema.items?.properties?.keys() ?? [])].flatMap((name): [string, FieldPath][] => {
    const [, suffix] = ` ${toPhrase(name)}`.split(` ${resource.noun} `);
    if (!suffix || !toPhrase(name).startsWith(resource.noun)) return [];
    if (isIdWord(suffix)) return [[name, resource.key]];
    const source = root.getChild(name);
    return source && !source.isBranch && source.schema.type !== "array" ? [[name, source.path]] : [];
  });
  return entries.length
    ? [{ unless: [{ type: "created" }], value: { type: "elements", properties: Object.fromEntries(entries) } }]
    : undefined;
};

export const DERIVED_FIELD_MATCHERS = [
  matchSlug,
  matchDisplayName,
  matchChoiceLabel,
  matchSelfUrl,
  matchDenormalizedField,
  matchFormattedValue,
  matchNestedDuplicate,
  matchFileType,
  matchSum,
  matchCount,
  matchPosition,
  matchNestedPagination,
  matchSubrecords,
  matchBackReferences,
];
