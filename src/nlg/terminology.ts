import type { ApiModel, Resource } from "../api-model/api-model.js";
import type { SemanticType } from "../api-model/field-model.js";
import type { FieldLabel, FieldPhrase } from "../api-model/field-phrase.js";
import { getOwnProperty } from "../core/json.js";
import { memoize, memoizeWeak } from "../core/memoize.js";
import { countOwnerWords } from "../core/noun-phrases.js";
import { isEnglish, singularizeWord } from "../core/words.js";
import type { FieldDescriptor } from "../planner/task.js";
import type { Attribute, Noun, Word } from "./locales/phrases.js";

/** The model's names for resources and fields, with the profile's glossary applied. Results are memoized. */
export interface Terminology {
  /** `text` is English display text; `key` is an optional key in the profile's glossary. */
  getWord(text: string, key?: string): Word;
  getNoun(text: string): Noun;
  /** The noun for the authenticated user. */
  selfNoun: Noun;
  /** The attribute for an item's ID. */
  idAttribute: Attribute;
  getResourceNoun(resource: Resource): Noun;
  /** Returns `noun` without the prefix `parent`: "member" for "project member" in a project. */
  getChildNoun(noun: Noun): (parent: string) => Noun;
  getFieldPhrase(descriptor: FieldDescriptor): FieldPhrase;
  getAttribute(descriptor: FieldDescriptor): Attribute;
  /** These use the corresponding label of the `FieldPhrase`, and equal `getAttribute` if it has none. */
  getShortAttribute(descriptor: FieldDescriptor): Attribute;
  getNestedAttribute(descriptor: FieldDescriptor): Attribute;
  getQualifiedAttribute(descriptor: FieldDescriptor): Attribute;
  getComparedAttribute(descriptor: FieldDescriptor): Attribute;
}

const SCALES: Partial<Record<SemanticType, Attribute["scale"]>> = {
  date: "time",
  datetime: "time",
  unixSeconds: "time",
  unixMillis: "time",
  number: "number",
  money: "number",
  cents: "number",
  mills: "number",
};

export function createTerminology(
  model: ApiModel,
  glossary: Readonly<Record<string, string>> = {},
  domainTranslations?: Word["domainTranslations"],
): Terminology {
  const lookUpGlossary = (...keys: (string | undefined)[]): string | undefined =>
    keys.map((key) => key && getOwnProperty(glossary, key)).find(Boolean);
  const translateText = (text: string): string =>
    lookUpGlossary(text, text.toLowerCase()) ??
    text
      .split(" ")
      .map((word) => lookUpGlossary(word, word.toLowerCase(), singularizeWord(word)) ?? word)
      .join(" ");

  /** A `glossary` entry takes precedence over `text` and `localText`. */
  function createWord(text: string, localText: string | undefined, ...keys: (string | undefined)[]): Word {
    const glossaryText = lookUpGlossary(...keys) ?? translateText(text);
    return { text: glossaryText, nativeText: glossaryText === text ? localText : undefined, domainTranslations };
  }

  /** A noun that the glossary renames in English also has the traits of its new name. */
  function createNoun(text: string, word: Word): Noun {
    const noun: Noun = { ...word, container: false };
    for (const name of isEnglish(word.text) ? [text, word.text] : [text])
      for (const trait of model.nouns.get(name).traits) noun[trait] = true;
    return noun;
  }

  const getPlainWord = memoize((text: string): Word => createWord(text, undefined));
  const getNoun = memoize((text: string): Noun => createNoun(text, getPlainWord(text)));
  // A value that the planner derives has no subject in the spec, so it is described by its name.
  const getFieldPhrase = memoizeWeak(({ subject, name, schema }: FieldDescriptor) =>
    model.fieldPhrases.get(subject ?? { path: [name], schema }),
  );

  function createAttribute(descriptor: FieldDescriptor, label: FieldLabel): Attribute {
    const { semanticType, schema } = descriptor;
    const { displayName, referenceName, flag, traits = [] } = label;
    const { localName } = getFieldPhrase(descriptor);
    const keys = [descriptor.field?.join("."), descriptor.name];
    const word = createWord(displayName, localName, ...keys);
    // An idiom would hide the glossary's word.
    const isRenamed = word.text !== displayName;
    return {
      word,
      relationWord: referenceName ? createWord(referenceName, localName?.replace(/\s*ids?$/i, ""), ...keys) : word,
      semanticType,
      fieldRole: isRenamed ? undefined : label.role,
      traits,
      event: isRenamed ? undefined : label.event,
      countedNoun: isRenamed ? undefined : label.countedNoun,
      isBoolean: semanticType === "flag" || schema.type === "boolean",
      flag: flag ? { style: flag.style, word: createWord(flag.text, localName, ...keys) } : { style: "switch", word },
      scale: SCALES[semanticType] ?? "text",
      isArray: schema.type === "array" || (referenceName !== undefined && displayName.endsWith("s")),
    };
  }

  const getAttribute = memoizeWeak((descriptor: FieldDescriptor) =>
    createAttribute(descriptor, getFieldPhrase(descriptor).label),
  );
  const createAttributeGetter = (key: "shortLabel" | "nestedLabel" | "qualifiedLabel" | "comparedLabel") =>
    memoizeWeak((descriptor: FieldDescriptor) => {
      const label = getFieldPhrase(descriptor)[key];
      return label ? createAttribute(descriptor, label) : getAttribute(descriptor);
    });

  return {
    getWord: (text, key) => getPlainWord(lookUpGlossary(key) ?? text),
    getNoun,
    selfNoun: { ...getNoun("user"), person: true },
    idAttribute: getAttribute({ name: "id", schema: {}, semanticType: "id" }),
    getResourceNoun: memoizeWeak(({ name, displayName, localNoun, person }) => ({
      ...createNoun(displayName, createWord(displayName, localNoun, name)),
      person,
    })),
    getChildNoun: memoizeWeak((noun) =>
      memoize((parent) => {
        const words = noun.text.split(" ");
        const prefixLength = noun.nativeText ? 0 : countOwnerWords(words, parent);
        const child = prefixLength ? getNoun(words.slice(prefixLength).join(" ")) : undefined;
        return child && !child.generic ? { ...child, person: noun.person } : noun;
      }),
    ),
    getFieldPhrase,
    getAttribute,
    getShortAttribute: createAttributeGetter("shortLabel"),
    getNestedAttribute: createAttributeGetter("nestedLabel"),
    getQualifiedAttribute: createAttributeGetter("qualifiedLabel"),
    getComparedAttribute: createAttributeGetter("comparedLabel"),
  };
}
