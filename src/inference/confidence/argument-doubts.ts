import type { ArgumentRole, OperationVariant, Resource, ResourceReference } from "../../api-model/api-model.js";
import { type FieldPath, isSamePath } from "../../core/json.js";
import { singularizeWord, splitWords } from "../../core/words.js";
import type { Argument } from "../../spec/catalog.js";
import type { Schema } from "../../spec/schema.js";
import { hasStructuredExamples } from "../fields/description-parser.js";
import { isIdName, splitIdName } from "../lexicon/identifiers.js";
import { createWordSet } from "../names.js";
import { findRequiredAlternatives } from "../prose-annotations.js";
import type { Doubt, DoubtModel } from "./doubts.js";
import { hasGuessedNames, isUnobservable } from "./resource-evidence.js";

const MAX_DEPTH = 3;
/** The values of these arguments come from the names and values of a record's fields, not from their own schemas. */
const FIELD_VALUED_ROLES = new Set<ArgumentRole["type"] | undefined>([
  "search",
  "filters",
  "patch",
  "fieldName",
  "fieldValue",
  "mask",
  "precondition",
]);
const KEY_NOUNS = createWordSet("id key number no ref reference identifier code locator index item");

function listValueDoubts(
  model: DoubtModel,
  variant: OperationVariant,
  argument: Argument,
  path: FieldPath,
  schema: Schema,
): Doubt[] {
  if (schema.default !== undefined || schema.pattern) return [];
  if (schema.items) return listValueDoubts(model, variant, argument, path, schema.items);
  if (schema.properties?.size) {
    return [...schema.properties]
      .filter(([name, { readOnly }]) => path.length < MAX_DEPTH && !readOnly && schema.required?.includes(name))
      .flatMap(([name, property]) => listValueDoubts(model, variant, argument, [...path, name], property));
  }
  const { evidence, semanticType, isUnlistedChoice } = model.fields.get({ variant, argument, path, schema });
  if (evidence !== "fallback") return [];
  const name = [argument.name, ...path].join(".");
  if (semanticType === "object") {
    // The fields of the resource stand in for the properties of a record that has no schema.
    const isRecord = variant.roles.get(argument.name)?.type === "records" && variant.effect === "update";
    return isRecord ? [] : [{ score: 0.1, reason: `the required object ${name} has no documented properties` }];
  }
  if (isUnlistedChoice)
    return [{ score: 0.2, reason: `only the server knows the choices of the required argument ${name}` }];
  const isText = schema.type !== "integer" && schema.type !== "number";
  // An API mostly stores the text in the body of a write, but interprets any other.
  const isStored =
    (argument.location === "body" && variant.writes) ||
    ["field", "records"].includes(variant.roles.get(argument.name)?.type ?? "");
  const score = semanticType === "unknown" && isText && !isStored ? 0.3 : 0.6;
  return [{ score, reason: `nothing shows which values the required argument ${name} takes` }];
}

/** Whether the name of an argument that is sent a generated id says that it takes something else: `term`, `playlistElementId`. */
function namesOtherThing(model: DoubtModel, argument: Argument, resource: Resource, field: FieldPath): boolean {
  const { stem, suffix } = splitIdName(argument.path.at(-1) ?? argument.name);
  const nouns = stem.map(singularizeWord);
  const headNoun = nouns.at(-1);
  if (argument.location !== "path" || !headNoun || resource.person || !isIdName(field.at(-1) ?? "")) return false;
  if (model.fields.get({ resource, path: field }).semanticType !== "id") return false;
  const knownWords = splitWords(`${resource.name} ${resource.noun} ${field.join(" ")}`).map(singularizeWord);
  // Either may be an abbreviation of the other, or several words without a separator.
  const isKnown = (noun: string) => knownWords.some((word) => word.includes(noun) || noun.includes(word));
  if (isKnown(headNoun) || KEY_NOUNS.has(headNoun)) return false;
  return nouns.some(isKnown) || (!suffix && !/\b(?:ids?|identifiers?)\b/i.test(argument.description ?? ""));
}

/** Whether `argument` is described by structured examples, such as `en.wikipedia`, but is sent a name from a pool. */
function ignoresDescribedForm(model: DoubtModel, argument: Argument, resource: Resource, field: FieldPath): boolean {
  if (!hasStructuredExamples(argument.description ?? "")) return false;
  const { generator, evidence } = model.fields.get({ resource, path: field });
  return generator.id === "pool" && evidence !== "profile" && evidence !== "example";
}

/** Without a lookup, the user has to give the name of a record, which is then as much a guess as its generator. */
function listReferenceDoubts(model: DoubtModel, argument: Argument, refers: ResourceReference): Doubt[] {
  const { name } = argument;
  const resource = model.resources.get(refers.resource);
  if (resource && namesOtherThing(model, argument, resource, refers.field))
    return [{ score: 0.2, reason: `the name of ${name} suggests another value than the id of ${resource.name}` }];
  if (resource && ignoresDescribedForm(model, argument, resource, refers.field))
    return [{ score: 0.2, reason: `the description of ${name} shows a form that the generated values lack` }];
  if (!resource?.displayField || !isSamePath(resource.displayField, refers.field) || !hasGuessedNames(model, resource))
    return [];
  return [{ score: 0.4, reason: `nothing shows which names the required argument ${name} takes` }];
}

/** Whether `variant` is described as changing a value, but has only arguments that identify records. */
function lacksValueArgument(model: DoubtModel, variant: OperationVariant): boolean {
  const { traits } = model.operationUsage.get(variant);
  const isValue = ({ name, location }: Argument) =>
    location !== "path" && !["target", "scope", "noise", "selector"].includes(variant.roles.get(name)?.type ?? "");
  return traits.includes("needsValue") && !variant.assignments.length && !variant.operation.arguments.some(isValue);
}

/** Whether `variant` overwrites optional fields that the assistant can neither read nor expect the user to repeat. */
function wouldLoseFields(model: DoubtModel, variant: OperationVariant): boolean {
  if (variant.effect !== "replace" && (variant.effect !== "update" || variant.operation.method !== "PUT")) return false;
  const optionalFields = variant.operation.arguments.filter(
    ({ name, required }) => !required && variant.roles.get(name)?.type === "field",
  );
  return optionalFields.length > 1 && isUnobservable(model, variant);
}

/** A create that marks nothing as required still needs its `type`, which decides what the record is. */
function findUnlistedType(model: DoubtModel, variant: OperationVariant): Argument | undefined {
  const body = variant.operation.arguments.filter(({ location }) => location === "body");
  if (variant.effect !== "create" || body.some(({ required }) => required)) return undefined;
  const argument = body.find(({ name, schema }) => name === "type" && schema.default === undefined);
  return argument && model.fields.get({ variant, argument, path: [] }).isUnlistedChoice ? argument : undefined;
}

/** Lists the reasons to doubt that the real API accepts the generated values of the arguments that every call has. */
export function listArgumentDoubts(model: DoubtModel, variant: OperationVariant): Doubt[] {
  if (lacksValueArgument(model, variant)) return [{ score: 0.1, reason: "no documented argument takes the new value" }];
  if (
    !variant.needs.length &&
    findRequiredAlternatives(variant.operation.description) &&
    !variant.operation.arguments.some(({ required }) => required)
  )
    return [{ score: 0.2, reason: "its description requires one of several values, and no argument matches them" }];
  const unlistedType = findUnlistedType(model, variant);
  if (unlistedType)
    return [
      { score: 0.4, reason: `a new record probably needs ${unlistedType.name}, whose choices only the server knows` },
    ];
  if (wouldLoseFields(model, variant))
    return [{ score: 0.2, reason: "it replaces a record whose other fields no operation reads" }];
  const { alwaysSent, fromContext } = model.operationUsage.get(variant);
  return variant.operation.arguments.flatMap((argument) => {
    const { name, required, schema } = argument;
    const role = variant.roles.get(name);
    if (!(required || alwaysSent.includes(name)) || fromContext.includes(name) || FIELD_VALUED_ROLES.has(role?.type))
      return [];
    return role && "refers" in role && role.refers
      ? listReferenceDoubts(model, argument, role.refers)
      : listValueDoubts(model, variant, argument, [], schema);
  });
}
