import { AnnotationTable } from "../../api-model/annotation-table.js";
import type { ValueLabel } from "../../api-model/field-model.js";
import type { ChoiceModel, ChoiceTable, FieldPhrase } from "../../api-model/field-phrase.js";
import { isEnglish, splitWords } from "../../core/words.js";
import { listEnumValues, type Schema } from "../../spec/schema.js";
import { listFieldSubjects, type StructuralModel } from "../fields/subjects.js";
import { getStatusPhase } from "../lexicon/statuses.js";
import { capitalizeAcronym } from "./display-names.js";

const WORDS_ONLY = /^[A-Za-z]{2,}([ _-][A-Za-z]+)*$/;
const PERIOD = /^(every|last|next|past)[_-]?(\d+)[_-]?([a-z]{3,})$/i;
const HTTP_METHOD = /^(get|post|put|patch|head)$/i;

/** Whether `word` is part of a code such as `usb-micro-ab`. */
const isCodeWord = (word: string): boolean =>
  !/[aeiouy]/.test(word) || (word.length < 3 && !/^(in|on|to|of|by|no|up|at|as|or|is|me|do|be|id|ok)$/.test(word));

/** Returns the words of `value` after the first `prefixLength`; undefined if `value` is a code. */
function inferChoiceName(value: string, prefixLength = 0): string | undefined {
  const period = PERIOD.exec(value);
  if (period) return period.slice(1).join(" ").toLowerCase();
  const words = splitWords(value);
  const isCode =
    !WORDS_ONLY.test(value) ||
    /^[A-Z]{2,3}$/.test(value) ||
    words.some((word, index) => isCodeWord(word) && !(word === "a" && index > 0 && index < words.length - 1));
  return isCode ? undefined : words.slice(prefixLength).map(capitalizeAcronym).join(" ");
}

/** Counts the leading words that all `members` share: 2 for `ORDER_STATE_OPEN` and `ORDER_STATE_PAID`. */
function countSharedPrefixWords(members: string[]): number {
  if (members.length < 2 || !members.every((member) => /^[A-Z_]+$/.test(member))) return 0;
  const wordLists = members.map(splitWords);
  let length = 0;
  while (wordLists.every((words) => words.length > length + 1 && words[length] === wordLists[0]?.[length])) length++;
  return length;
}

const listStringMembers = (schema: Schema): string[] =>
  listEnumValues(schema).filter((member) => typeof member === "string");

/** Returns the names of those values of a field that differ from their entries in the `ChoiceTable`. */
export function inferValueNames(schema: Schema, valueLabels: readonly ValueLabel[] = []): FieldPhrase["valueNames"] {
  const members = listStringMembers(schema);
  const prefixLength = countSharedPrefixWords(members);
  const areMethods = members.filter((member) => HTTP_METHOD.test(member)).length > 1;
  const names = new Map<string, string | null>();
  for (const member of areMethods || prefixLength ? members : [])
    names.set(member, areMethods ? null : (inferChoiceName(member, prefixLength) ?? null));
  for (const { value, label } of valueLabels)
    names.set(String(value), isEnglish(label) ? splitWords(label).join(" ") : label);
  return names.size ? Object.fromEntries(names) : undefined;
}

export const createChoiceTable = (model: StructuralModel): ChoiceTable =>
  new AnnotationTable<string, ChoiceModel>({
    getId: (value) => value,
    inferEntry: (value) => ({ displayName: inferChoiceName(value), phase: getStatusPhase(value) }),
    listSubjects: (scope = model) =>
      new Set(listFieldSubjects(scope).flatMap(({ schema = {} }) => listStringMembers(schema))),
  });
