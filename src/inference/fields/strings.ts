// Weighs the evidence about a string: its format, description, examples, name and pattern.
import type { SemanticType } from "../../api-model/field-model.js";
import type { TimeFormat } from "../../core/time.js";
import { compilePattern } from "../../spec/check.js";
import { classifyEmail, classifyPhone } from "./contacts.js";
import {
  hasStructuredExamples,
  parseDescribedCodes,
  parseExampleValues,
  parseListedValues,
  parseOnlyValue,
} from "./description-parser.js";
import { getUsableExamples, inferTemplate, isPlaceholderText, UUID } from "./examples.js";
import { type FieldFacts, normalizeFieldName } from "./field-facts.js";
import { classifyId, PASSWORD_VALUE, UUID_VALUE } from "./identifiers.js";
import { classifyLabel } from "./labels.js";
import { inferNameFromDescription } from "./name-hints.js";
import { findNounPools } from "./nouns.js";
import { classifyNumericString } from "./numbers.js";
import {
  addEvidence,
  addOptions,
  type Classification,
  createRuleMatcher,
  matchName,
  useChoice,
  useGenerator,
  usePool,
  useTemplate,
} from "./rules.js";
import { matchStringRules, SLUG_NAME } from "./string-rules.js";
import { classifyStatedTimeFormat, classifyTimestamp } from "./timestamps.js";
import { classifyFileName, classifyHostName, classifyUrl } from "./web.js";

const useTimeFormat =
  (...formats: TimeFormat[]) =>
  (field: FieldFacts) =>
    classifyTimestamp(field, ...formats);

/** The patterns match `schema.format`. Any other format is treated as an alternative field name. */
const matchFormatRules = createRuleMatcher([
  [matchName("date"), useTimeFormat("date")],
  [matchName("(?:iso-)?date-time"), useTimeFormat("datetime", "offset")],
  [matchName("date-time-rfc-2822|http-date"), useTimeFormat("rfc2822")],
  [matchName("time"), useTimeFormat("zonedTime")],
  [matchName("iso-time"), useTimeFormat("time")],
  [matchName("duration"), usePool("isoDuration", "code")],
  [matchName("(?:idn-)?email"), classifyEmail],
  [matchName("url|[ui]ri(?:-reference|-template)?"), classifyUrl],
  [matchName("(?:idn-)?hostname"), classifyHostName],
  [matchName("ipv4"), useTemplate("{ipv4}")],
  [matchName("ipv6"), useTemplate("{ipv6}")],
  [matchName("uuid4?|guid"), UUID_VALUE],
  [matchName("snowflake"), useTemplate("{digits:18}", "id")],
  [matchName("byte|base64"), useGenerator("opaque", { id: "base64" })],
  [
    matchName("binary"),
    useChoice(["(binary data)"], "opaque"),
    { direction: "response", rawName: /^(?:body|result|response|data|)$/ },
  ],
  [matchName("binary"), classifyFileName],
  // Some specs give every sensitive field `format: password`, including names and documents.
  [matchName("password"), (field) => (classifyByName(field) ? undefined : PASSWORD_VALUE)],
  [matchName("regex"), usePool("regex", "code")],
  [matchName("json-pointer"), useChoice(["/name", "/status", "/description"], "code")],
  [matchName("json-pointer-uri-fragment"), useChoice(["#/name", "#/status"], "code")],
  [matchName("relative-json-pointer"), useChoice(["0/name", "1/status"], "code")],
]);

const classifyByName = (field: FieldFacts): Classification | undefined =>
  matchStringRules(field) ?? classifyNumericString(field);

const isKnown = (classification: Classification | undefined): classification is Classification =>
  classification !== undefined && classification.semanticType !== "unknown";

/** A qualifier at the end of a name, as in `name__contains` or `title_en`, does not change what it holds. */
const QUALIFIER =
  / (?:i?contains?|like|i?exact|in|not|n|eq|ne|[gl]te?|n?i(?:c|e|sw|ew)|prefix|pattern|filter|list|array|set|str|string|raw|normalized|en|\d+)$|\d+$/;

/** Uses the field's name or, failing that, a name that its format or the opening of its description implies. */
function classifyByAnyName(field: FieldFacts): Classification | undefined {
  const { name, description, schema } = field;
  const classifyAlias = (alias: string | undefined) =>
    alias && alias !== name ? classifyByName({ ...field, name: alias }) : undefined;
  const hint = inferNameFromDescription(description);
  const byName = addEvidence(
    classifyByName(field) ?? classifyAlias(normalizeFieldName(name.replace(QUALIFIER, ""))),
    "name",
  );
  // A `user_id` or an `owner` may be an email address.
  if (hint === "email address" && (byName?.semanticType === "id" || byName?.semanticType === "username"))
    return addEvidence(classifyEmail(field), "description");
  if (isKnown(byName)) return byName;
  return (
    addEvidence(classifyAlias(normalizeFieldName(schema.format ?? "")), "format") ??
    byName ??
    addEvidence(classifyAlias(hint === "name" || hint === "id" ? `${name} ${hint}` : hint), "description")
  );
}

/** Semantic types for which the spec's examples take precedence, because the accepted words and codes are API-specific. */
const API_SPECIFIC_TYPES = new Set<SemanticType | undefined>([undefined, "unknown", "word", "code"]);
/** Semantic types that a list of values in the description overrides. */
const ENUMERABLE_TYPES = new Set([...API_SPECIFIC_TYPES, "text", "title", "color", "file", "place", "number"]);

function classifyListedValues(
  { description, role }: FieldFacts,
  namedType: SemanticType | undefined,
): Classification | undefined {
  if (!role && /^\W*true\W+or\W+false\W*$/i.test(description)) return useChoice(["true", "false"], "flag");
  if (role || !ENUMERABLE_TYPES.has(namedType)) return undefined;
  const onlyValue = parseOnlyValue(description);
  if (onlyValue !== undefined) return useChoice([onlyValue], "choice");
  const codes = parseDescribedCodes(description).map(({ value }) => String(value));
  const isLenient = !namedType || namedType === "unknown" || namedType === "word";
  const values = codes.length ? codes : parseListedValues(description, isLenient);
  // "With `as_user` set to `false`" refers to another argument.
  const refersToOtherArgument = values.includes("true") !== values.includes("false");
  return values.length > 1 && !refersToOtherArgument ? useChoice(values, "choice") : undefined;
}

/** An example can show that a field is not what its name suggests: an `owner` that is an email, a `project` that is an id. */
function classifyByExampleForm(field: FieldFacts, named: Classification | undefined): Classification | undefined {
  const [example = ""] = getUsableExamples(field);
  const namedType = named?.semanticType ?? "unknown";
  if (UUID.test(example)) return UUID_VALUE;
  if (/^(?:\w\w:){5}\w\w$/.test(example)) return matchStringRules(field, "mac");
  if (/^(?:\+\d{9,14}|(?:\+?1[ .-])?\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4})$/.test(example) && namedType !== "title")
    return classifyPhone(field);
  if (/^\w+(?:, \w+)* or \w+$/.test(example)) return useChoice(example.split(/, | or /), "choice");
  if (/^[a-z]+:[a-z]+:\w*\d/.test(example)) return { ...classifyId(field), semanticType: "code" };
  const [, prefix] = /^([a-z]+:)[a-z]+$/.exec(example) ?? [];
  if (prefix && named && namedType === "username") return useGenerator("code", { ...named.generator, prefix });
  if (/^https?:\/\//.test(example)) return classifyUrl(field);
  if (/^[\w.+-]+@[\w-]+\.[\w.]+$/.test(example)) return classifyEmail(field);
  const isIdLike = /^[a-z]*[_-]?(?=\w*\d\w*\d)\w{5,}$/i.test(example);
  const isAmbiguous = /^(?:title|person|username|unknown)$/.test(namedType) && !/name|title/.test(field.name);
  return isIdLike && isAmbiguous && field.role !== "label" ? classifyId(field) : undefined;
}

/** The scrubber cannot detect names or street addresses, so an `example` that resembles one is not copied. */
const isPossiblyPersonal = (example: string, name: string): boolean =>
  /^(?:\p{Lu}\p{Ll}+ \p{Lu}\p{Ll}+$|\d+\w? \p{Lu})/u.test(example) ||
  (name.endsWith("name") && /^[\p{Lu}\p{Script=Han}]/u.test(example));

/** Uses the examples themselves, or values in their format. */
function classifyByExampleValues(field: FieldFacts, named: Classification | undefined): Classification | undefined {
  const { schema, description, role, name } = field;
  const isStructuredName = !role && named?.semanticType === "title" && hasStructuredExamples(description);
  if (!(API_SPECIFIC_TYPES.has(named?.semanticType) || isStructuredName) || SLUG_NAME.test(name)) return undefined;
  const defaults = typeof schema.default === "string" && !isPlaceholderText(schema.default) ? [schema.default] : [];
  const examples = [...new Set([...getUsableExamples(field), ...parseExampleValues(description), ...defaults])].filter(
    (example) => example.length <= 80 && (isKnown(named) || !isPossiblyPersonal(example, name)),
  );
  const [first] = examples;
  if (first === undefined) return undefined;
  const isSerialNumber = /\d{4}/.test(first) && !/^(?:19|20)\d\d\b|[./:]/.test(first);
  const template = (isSerialNumber || role) && !/model|version/.test(name) && inferTemplate(first, role ? 3 : 0);
  if (template) return useTemplate(template, named?.semanticType === "unknown" ? "unknown" : "code");
  // Generated addresses, versions and paths are preferred to examples, because they vary and use reserved ranges.
  if (role || (named?.semanticType === "code" && /^[\d.:/]+$|\.[a-z]{2,4}$/.test(first))) return undefined;
  return useChoice(examples, /\s.*\s/.test(first) ? "text" : /^[\p{L} _-]+$/u.test(first) ? "word" : "code");
}

/** Nouns that, as a field's name, more often hold a setting than the name of an item. */
const ABSTRACT_NOUN =
  /^(?:method|filter|template|policy|rule|config|configuration|setting|preference|param|parameter|claim|restriction|constraint|layout|option|run|call|session|check|flag|feature|entry|view|limit|level|list|change|update|schema|index|case|stage|process|order|test|source|choice|result|grant|condition|position|licen[cs]e)$/;

/** For a field that no rule matches. One that is named after a known noun, such as `project`, holds such a name. */
function classifyUnmatched(field: FieldFacts, named: Classification | undefined): Classification {
  const { name, role, owner, domains, schema } = field;
  if (!named && /\{\d\d\}/.test(schema.pattern ?? "")) return classifyId(field);
  if (role === "label") return addEvidence(classifyLabel(field, { noun: owner }), "fallback");
  if (role && !findNounPools(name, domains)) return addEvidence(classifyId(field), "fallback");
  const noun = name.replace(
    /^(?:default|new|old|parent|target|source|dest|primary|related|item) | (?:list|array)$/g,
    "",
  );
  const isNoun = role || (!named && !noun.includes(" ") && !ABSTRACT_NOUN.test(noun) && findNounPools(noun, domains));
  return isNoun ? addEvidence(classifyLabel(field, { noun }), "name") : (named ?? usePool("plainWord", "unknown"));
}

const NON_KEY_TYPES = new Set<SemanticType>(["word", "text", "secret", "opaque", "unknown"]);

/** No response shows a hidden key, so an argument that takes it is the only evidence of its type. */
function classifyHiddenKey(field: FieldFacts): Classification {
  const [argument] = field.referringArguments;
  const rawName = argument?.path.at(-1) ?? field.rawName;
  const description = argument?.description ?? argument?.schema.description ?? "";
  const schema = argument?.schema.type === "string" && !argument.schema.enum ? argument.schema : field.schema;
  const classification = selectClassification({
    ...field,
    rawName,
    name: normalizeFieldName(rawName),
    description,
    schema,
  });
  return NON_KEY_TYPES.has(classification.semanticType) ? classifyId({ ...field, name: "id" }) : classification;
}

function selectClassification(field: FieldFacts): Classification {
  const { schema, role, name, examples } = field;
  const byFormat = schema.format && matchFormatRules(field, schema.format);
  if (byFormat) return addEvidence(byFormat, "format");
  const named = classifyByAnyName(field);
  const namedType = named?.semanticType;
  const canBeTime =
    role !== "label" &&
    !name.endsWith("version") &&
    (examples.length > 0 || (namedType !== "text" && namedType !== "title"));
  const time = canBeTime && classifyStatedTimeFormat(field);
  if (time) return time;
  const stated =
    addEvidence(classifyListedValues(field, namedType), "description") ??
    (/^(?:q|query|search)$/.test(name)
      ? undefined
      : addEvidence(classifyByExampleForm(field, named) ?? classifyByExampleValues(field, named), "example"));
  if (stated)
    return named && (schema.pattern || schema.maxLength) ? addOptions(stated, { fallback: named.generator }) : stated;
  // A key in a path is a name, even if its field is called `topic` or `note`.
  if (namedType === "text" && role && field.isInPath)
    return addEvidence(classifyLabel(field, { noun: field.owner }), "name");
  return isKnown(named) ? named : classifyUnmatched(field, named);
}

/** Codes that are valid in either case, so that only an example shows which the API uses. */
const CASE_INSENSITIVE_TYPES = new Set<SemanticType>(["currency", "country", "language", "color"]);

function followExampleCase(classification: Classification, field: FieldFacts): Classification {
  const [example = ""] = CASE_INSENSITIVE_TYPES.has(classification.semanticType) ? getUsableExamples(field) : [];
  const casing = /^[^A-Z]*[a-z][^A-Z]*$/.test(example)
    ? "lower"
    : /^[^a-z]*[A-Z][^a-z]*$/.test(example)
      ? "upper"
      : undefined;
  return casing ? addOptions(classification, { casing }) : classification;
}

const WORD_SAMPLES = ["Brand refresh", "brand-refresh", "brand_refresh", "brand", "BRAND_REFRESH", "BRAND"];
/** The forms that generated values can take. A schema that rejects all of them contradicts the semantic type. */
const SAMPLES_BY_TYPE: Partial<Record<SemanticType, readonly string[]>> = {
  title: WORD_SAMPLES,
  word: WORD_SAMPLES,
  text: ["Reviewed every quarter"],
  person: ["Maya Novak", "maya.novak", ...WORD_SAMPLES],
  username: ["maya.novak", ...WORD_SAMPLES],
  email: ["maya.novak@example.com", "mnovak@example.com"],
  phone: ["+12025550142", "2025550142"],
  url: ["https://app.example.com/orders"],
  file: ["price-list.pdf", "storefront.png"],
  place: ["Austin", "TX", "12 Mill Road"],
  country: ["US", "USA", "us", "Canada"],
  language: ["en", "en-US", "EN"],
  currency: ["USD", "usd"],
  timezone: ["Europe/London"],
  color: ["#1e88e5", "1e88e5", "1E88E5", "blue"],
  number: ["12", "12.5"],
  money: ["12", "12.50"],
};

export function classifyString(field: FieldFacts): Classification {
  const isHiddenKey = field.role === "key" && field.rawName.startsWith("$");
  const classification = followExampleCase(isHiddenKey ? classifyHiddenKey(field) : selectClassification(field), field);
  const { semanticType, generator } = classification;
  const { pattern, maxLength = Infinity } = field.schema;
  // Other types are truncated to `maxLength`.
  const lengthLimit = semanticType === "email" || semanticType === "url" ? maxLength : Infinity;
  const isRejected = (sample: string) =>
    sample.length > lengthLimit || (!!pattern && !compilePattern(pattern)?.test(sample));
  const isContradicted = generator.id !== "choice" && SAMPLES_BY_TYPE[semanticType]?.every(isRejected);
  return isContradicted ? addEvidence(useGenerator("code", { id: "pattern" }), "pattern") : classification;
}
