import { AnnotationTable } from "../../api-model/annotation-table.js";
import type { FieldModel, FieldSubject, FieldTable } from "../../api-model/field-model.js";
import type { FieldLabel, FieldPhrase, FieldPhraseTable } from "../../api-model/field-phrase.js";
import type { FieldPath } from "../../core/json.js";
import { pluralizeWord, singularizeWord, splitWords } from "../../core/words.js";
import {
  type FieldDeclaration,
  getFieldId,
  listProminentSubjects,
  resolveDeclaration,
  type StructuralModel,
} from "../fields/subjects.js";
import { isWrapperName } from "../lexicon/wrappers.js";
import { normalizeName, type Words } from "../names.js";
import { getArrayItemSchema, getSchemaAtPath, getSchemaProperties } from "../schema-utils.js";
import { inferValueNames } from "./choice-names.js";
import { extractLocalName, formatWords } from "./display-names.js";
import { inferFieldLabel, isGroupName, type LabelContext } from "./field-labels.js";
import { splitUnitSuffix } from "./field-roles.js";
import { isSameNoun } from "./noun-matching.js";

/** Names that are ambiguous without the name of the enclosing object. */
const PARENT_DEPENDENT_NAME =
  /^(id|name|value|type|code|url|key|text|title|status|enabled|count|total|start|end|min|max|date|email|size|number|mode|content|reason|level|state|unit|kind|method)$/;
const COMPARISON_WORD =
  /^(min|max|minimum|maximum|after|before|since|until|from|to|gte?|lte?|ne|n|not|contains|icontains|ic|like|pattern|prefix|starts|ends|with)$/;
/** A standard code is rendered as a name only if the field name identifies the standard. */
const STANDARDS = [
  ["currency", /currency/i],
  ["country", /country|market/i],
  ["language", /lang|locale/i],
] as const;

/** Returns the words that name the value at `path`, which include the parent's where the last name is ambiguous. */
function getPathWords(path: FieldPath, isArray: boolean): Words {
  const segments = path.map(splitWords).filter((words) => words.length);
  // A header's "X-" prefix is not part of its display name.
  const words = segments.at(-1)?.filter((word, index, all) => index > 0 || word !== "x" || all.length < 3) ?? path;
  const name = words.join(" ");
  if (name === "reply to") return ["reply-to", "address"];
  if (isArray && words.length > 1 && words.at(-1) === "list")
    return [...words.slice(0, -2), pluralizeWord(words.at(-2) ?? "")];
  const parent = segments.at(-2);
  if (!parent) return words;
  const isGrouped = isGroupName(parent.join("_"));
  // The owner's login is displayed as "the owner".
  const standsForParent = /^(login|username|label)$/.test(name) && (parent[0] === "status" || !isGrouped);
  if (standsForParent || name === "value" || name === "items" || (name === "data" && path[0] === "relationships"))
    return parent;
  if (isGrouped || !PARENT_DEPENDENT_NAME.test(name)) return words;
  return [...parent.slice(0, -1), singularizeWord(parent.at(-1) ?? ""), ...words];
}

/** Returns the field of the variant's resource that an argument sets or filters. */
function findResourceField({ variant, argument, path }: FieldSubject): FieldPath | undefined {
  const role = argument && variant?.roles.get(argument.name);
  if (role?.type === "field" || role?.type === "filter") return [...role.field, ...path];
  return role?.type === "records" && path.length ? path : undefined;
}

/** Returns the names that describe a response property: those within its array, without wrappers. */
function getResponsePath({ variant, path }: FieldSubject): FieldPath {
  const start = path.findLastIndex(
    (_, index) => getSchemaAtPath(variant?.view.schema, path.slice(0, index))?.type === "array",
  );
  const names = path
    .slice(Math.max(start, 0))
    .filter((name, index, all) => index === all.length - 1 || !isWrapperName(name));
  const [name = "result", parent] = names.toReversed();
  if (parent === undefined) return [name];
  // The `amount` of a `balance` is the balance.
  if (name === "value" || name === "amount") return names.slice(0, -1);
  // A one-word name is ambiguous, unless the operation is named after its parent.
  const isTopic = normalizeName(variant?.operation.name ?? "").includes(singularizeWord(normalizeName(parent)));
  return start < 0 && !isTopic && splitWords(name).length === 1 ? [`${parent} ${name}`] : names;
}

function getNamePath(subject: FieldSubject, { names }: FieldDeclaration): FieldPath {
  const { variant, argument } = subject;
  if (variant && !argument) return getResponsePath(subject);
  if (!variant) return names;
  return findResourceField(subject) ?? names.slice(-1);
}

/** Returns `words` without the resource's noun, unless the rest is uninformative or names another field. */
function getShortWords(words: Words, subject: FieldSubject, declaration: FieldDeclaration, context: LabelContext) {
  const { resource } = declaration;
  if (!resource) return undefined;
  const { variant } = subject;
  const isTaken = (name: string) =>
    (variant?.operation.arguments.map((argument) => argument.name) ?? [...getSchemaProperties(resource.schema).keys()])
      .map(normalizeName)
      .includes(name);
  // A domain's `domain` argument is its name.
  const isName = variant?.writes && /^(title|word)$/.test(context.semanticType) && isSameNoun(words, resource.noun);
  if (isName) return isTaken("name") ? undefined : ["name"];
  const [first = "", ...rest] = words;
  const hasNounPrefix =
    first === splitWords(resource.noun).at(-1) ||
    (context.isDisplayField && formatWords([first]) === resource.displayName.split(" ")[0]);
  const isUsable = !/^(|ids?|number|key|code|count)$/.test(rest.join(" ")) && !isTaken(rest.join(""));
  return hasNounPrefix && isUsable ? rest : undefined;
}

/** Names a nested property together with the object that contains it. */
function inferQualifiedLabel(
  model: StructuralModel,
  subject: FieldSubject,
  buildLabel: (words: Words) => FieldLabel,
): FieldLabel | undefined {
  const name = subject.path.at(-1);
  if (name === undefined || (subject.path.length < 2 && !subject.argument)) return undefined;
  const parentSubject = { ...subject, path: subject.path.slice(0, -1), schema: undefined };
  const parent = resolveDeclaration(model, parentSubject);
  const [outer, inner] = [getPathWords(getNamePath(parentSubject, parent), false), splitWords(name)];
  // A map key is user-defined, so it is quoted verbatim.
  if (parent.schema.additional && !parent.schema.properties?.has(name))
    return { displayName: `"${name}" ${singularizeWord(formatWords(outer))}` };
  if (isGroupName(outer.join("_")) || inner.includes(outer.at(-1) ?? "")) return buildLabel(inner);
  return buildLabel(name === "value" ? outer : [...outer, ...inner]);
}

/** Returns the field's unit in the singular, unless `description` only mentions it in passing: "after one hour". */
function getRenderedUnit({ unit }: FieldModel, description: string): string | undefined {
  if (!unit || unit === "cents" || unit === "mills" || unit === "percent") return undefined;
  const singular = unit.slice(0, -1);
  const text = description.toLowerCase();
  const isStated = [`in ${unit}`, `number of ${unit}`, `(${unit})`].some((statement) => text.includes(statement));
  return isStated || !text.includes(singular) ? singular : undefined;
}

function inferFieldPhrase(model: StructuralModel, subject: FieldSubject, field: FieldModel): FieldPhrase {
  const declaration = resolveDeclaration(model, subject);
  const { schema, description } = declaration;
  const { semanticType, timestampRole } = field;
  const isBoolean = semanticType === "flag" || schema.type === "boolean";
  const context = { semanticType, timestampRole, isBoolean, description, isDisplayField: declaration.role === "label" };
  const path = getNamePath(subject, declaration);
  // The boolean `status` of a response is its result, not an enabled flag.
  const isVerdict = isBoolean && subject.variant && !subject.argument && /^(status|decision)$/i.test(path.join());
  const pathWords = isVerdict ? ["check", "result"] : getPathWords(path, schema.type === "array");
  const { words, unit: suffixUnit } = splitUnitSuffix(pathWords, semanticType);
  const buildLabel = (labelWords: Words) => inferFieldLabel(splitUnitSuffix(labelWords, semanticType).words, context);
  const label = inferFieldLabel(words, context);
  const ifDifferent = (other: FieldLabel | undefined) => (other?.displayName === label.displayName ? undefined : other);
  const shortWords = getShortWords(words, subject, declaration, context);
  const comparedWords = words.filter((word) => !COMPARISON_WORD.test(word));
  const isComparable = subject.argument && !findResourceField(subject) && comparedWords.length < words.length;
  const unit = suffixUnit ?? getRenderedUnit(field, description);
  return {
    label,
    shortLabel: shortWords && buildLabel(shortWords),
    nestedLabel:
      subject.argument && subject.path.length
        ? ifDifferent(buildLabel(getPathWords(path.slice(-1), false)))
        : undefined,
    qualifiedLabel: ifDifferent(inferQualifiedLabel(model, subject, buildLabel)),
    comparedLabel: isComparable ? buildLabel(comparedWords.length ? comparedWords : ["date"]) : undefined,
    localName: extractLocalName(description),
    unit: unit && !label.displayName.includes(unit) ? unit : undefined,
    standard: STANDARDS.find(
      ([standard, pattern]) => pattern.test(path.at(-1) ?? "") && [standard, "choice"].includes(semanticType),
    )?.[0],
    valueNames: inferValueNames(schema, semanticType === "choice" ? field.valueLabels : undefined),
  };
}

export function createFieldPhraseTable(model: StructuralModel, fields: FieldTable): FieldPhraseTable {
  /** For an array, returns the entry of its elements. */
  function getValueModel(subject: FieldSubject): FieldModel {
    const elementSchema = getArrayItemSchema(resolveDeclaration(model, subject).schema);
    return fields.get(elementSchema ? { ...subject, schema: elementSchema } : subject);
  }

  // Many arguments compare their label with that of one field.
  const inferredPhrases = new Map<string, FieldPhrase>();
  const inferPhraseCached = (subject: FieldSubject) =>
    inferredPhrases.getOrInsertComputed(getFieldId(model, subject), () =>
      inferFieldPhrase(model, subject, getValueModel(subject)),
    );

  /** Returns the resource's field whose label the argument `subject` shares, since both hold the same kind of value. */
  function findLabelSource(subject: FieldSubject, phrase: FieldPhrase): FieldSubject | undefined {
    const resource = model.resources.get(subject.variant?.resource ?? "");
    const path = findResourceField(subject);
    if (!resource || !path || !getSchemaAtPath(resource.schema, path)) return undefined;
    const source = { resource, path };
    const sourceLabel = inferPhraseCached(source).label;
    return JSON.stringify(sourceLabel) === JSON.stringify(phrase.label) ? source : undefined;
  }

  const table: FieldPhraseTable = new AnnotationTable({
    getId: (subject) => getFieldId(model, subject),
    listSubjects: (scope = model) => listProminentSubjects(scope),
    inferEntry(subject) {
      const phrase = inferPhraseCached(subject);
      const source = findLabelSource(subject, phrase);
      if (!source) return phrase;
      const { label, shortLabel } = table.get(source);
      return {
        ...phrase,
        label,
        shortLabel: label.displayName === phrase.label.displayName ? phrase.shortLabel : shortLabel,
      };
    },
  });
  return table;
}
