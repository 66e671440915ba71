import { isSameJson, type Json } from "../core/json.js";
import { isTextPart } from "../spec/text-parts.js";
import { getRecordSeed } from "./record-seeds.js";
import { type GeneratorFactory, type GeneratorTarget, REQUIRED_ONLY_DEPTH } from "./target.js";

/** Ends the recursion for an array schema that contains itself. */
const MAX_ELEMENT_DEPTH = 12;

function getDefaultLengthRange({ schema, direction, context, depth }: GeneratorTarget): [number, number] {
  const { type, variants, properties } = schema.items ?? {};
  const hasContainerElements = type === "object" || type === "array" || variants !== undefined;
  if (variants?.some(isTextPart)) return [1, 1];
  // If the schema gives the elements no type, an empty array is more accurate than guessed elements.
  if (direction === "response" && schema.readOnly && !type && !variants && !properties) return [0, 0];
  if (depth >= REQUIRED_ONLY_DEPTH + (direction === "request" ? 2 : hasContainerElements ? 0 : 1)) return [0, 0];
  // A series of measurements, unlike a list of ids, is pointless with one element.
  if (direction === "request" && type === "number") return [3, 5];
  return hasContainerElements && (depth > 0 || context.detail === "minimal") ? [1, 1] : [1, 2];
}

export const createArrayGenerator: GeneratorFactory<"array"> = ({ isEmpty }, target) => {
  const { schema, salt, depth, compileChild } = target;
  const { items = {}, prefixItems = [], minItems = 0, maxItems = Infinity, uniqueItems } = schema;
  const [minLength = 0, maxLength = 0] = (isEmpty ? [0, 0] : getDefaultLengthRange(target)).map((length) =>
    Math.min(maxItems, Math.max(minItems, prefixItems.length || length)),
  );
  const elementDepth = items.type === "array" || items.variants ? depth + 1 : depth;
  const elementGenerator = depth > MAX_ELEMENT_DEPTH ? undefined : compileChild(items, {}, elementDepth);
  const prefixGenerators = prefixItems.map((item) => compileChild(item, {}, depth + 1));
  return {
    elementType: elementGenerator?.semanticType,
    generateValue(context) {
      const length = context.random.nextInt(minLength, maxLength);
      const list: Json[] = [];
      // The elements get a separate `collection` seed, so that two person elements of one array differ.
      const collectionSeed = getRecordSeed(context, salt);
      for (let ordinal = 0; list.length < length && ordinal < length * 30; ordinal++) {
        const value =
          (prefixGenerators[list.length] ?? elementGenerator)?.generateValue({
            random: context.random,
            collection: collectionSeed,
            ordinal,
            now: context.now,
          }) ?? null;
        const isRequired = list.length < Math.max(minItems, prefixGenerators.length);
        if ((isRequired && !uniqueItems) || !list.some((other) => isSameJson(other, value))) list.push(value);
        else if (!isRequired) break;
      }
      return elementGenerator?.semanticType.startsWith("date") && !prefixGenerators.length ? list.sort() : list;
    },
  };
};
