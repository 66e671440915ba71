import type { OperationVariant } from "../api-model/api-model.js";
import { singularizeWord, splitWords } from "../core/words.js";
import type { Argument } from "../spec/catalog.js";
import { mentionsValue } from "./discriminators.js";
import type { OperationAnalysis } from "./operation-analysis.js";
import { findRequiredAlternatives, isDescribedAsRequired } from "./prose-annotations.js";

const REQUIREMENT_PATTERN = /\b(must|required?|needs?|have to)\b/i;
const ALTERNATIVE_PATTERN = /\b(either|one of|at least one|or)\b/i;
const EXCLUSION_PATTERN =
  /\b(mutually exclusive|(cannot|can't|can not|must not) be (used|combined|specified|set|provided) (together )?with|not both|only one of|exactly one of)\b/i;
const CONDITION_PATTERN = /\b(if|when|whenever)\b/i;

/** Returns the names of the `optional` arguments that occur in `sentence`, quoted or in snake_case or camelCase. */
function findMentionedArguments(sentence: string, optional: Argument[]): string[] {
  const tokens = new Set(
    [...sentence.matchAll(/[`'"*]([\w.-]+)[`'"*]|\b(\w+_\w+|[A-Za-z][a-z]+[A-Z]\w*)\b/g)].map(
      (match) => match[1] ?? match[2],
    ),
  );
  return optional.filter(({ path, name }) => tokens.has(path.at(-1) ?? name)).map(({ name }) => name);
}

/** Returns the names of the `optional` arguments that `text` has as plain words: "the old password". */
function findSpelledOutArguments(text: string, optional: Argument[]): string[] {
  const toPhrase = (words: string) =>
    ` ${words
      .toLowerCase()
      .split(/[^a-z\d]+/)
      .map(singularizeWord)
      .join(" ")} `;
  const phrase = toPhrase(text);
  return optional.filter(({ name }) => phrase.includes(toPhrase(splitWords(name).join(" ")))).map(({ name }) => name);
}

/** Parses simple constraints that are in descriptions but not in schemas: "give a `project` or a `tag`". */
export function parseArgumentConstraints({
  operation,
  when: discriminator,
  arguments: args,
  resource,
}: OperationAnalysis): Pick<OperationVariant, "needs" | "excludes"> {
  const optional = args.filter(({ required }) => !required);
  const requiredAnyOf = new Map<string, string[]>();
  const mutuallyExclusive = new Map<string, string[]>();
  const addGroup = (groups: Map<string, string[]>, names: string[]) => groups.set([...names].sort().join(), names);
  // A partial update shares the schema of the create, but not its requirements.
  const isSharedBody =
    operation.method === "PATCH" && resource?.schemas.some(({ name }) => name && name === operation.body?.schema.name);
  for (const { name, description, location } of optional)
    if (isDescribedAsRequired(description) && !(isSharedBody && location === "body")) addGroup(requiredAnyOf, [name]);
  for (const { name, description = "" } of [{ name: undefined, description: operation.description }, ...optional]) {
    if (!REQUIREMENT_PATTERN.test(description) && !EXCLUSION_PATTERN.test(description)) continue;
    for (const sentence of description.split(/(?<=[.!])\s|\n\n/)) {
      const mentioned = findMentionedArguments(sentence, optional);
      const group = [...new Set([...(name ? [name] : []), ...mentioned])];
      if (EXCLUSION_PATTERN.test(sentence) && group.length > 1) addGroup(mutuallyExclusive, group);
      if (!REQUIREMENT_PATTERN.test(sentence) || /\bnot required\b/i.test(sentence)) continue;
      // "Give a `project` if you do not give `assignee`": the first alternative is always valid.
      const requirement = sentence.replace(/\bif you do not\b.*/is, "");
      const isAlternative = /required (unless|if (no |\S+ is (not|absent|omitted)))/i.test(sentence);
      if (
        name &&
        discriminator &&
        (mentionsValue(sentence, String(discriminator.value)) || /\ball \w+ except\b/.test(sentence)) &&
        !CONDITION_PATTERN.test(sentence.replace(/when (the )?[`'"]?(method|action)/i, "")) &&
        !ALTERNATIVE_PATTERN.test(sentence.replace(/['"`],? or ['"`]/g, ""))
      )
        addGroup(requiredAnyOf, [name]);
      else if (isAlternative && group.length > 1) addGroup(requiredAnyOf, group);
      else if (
        ALTERNATIVE_PATTERN.test(requirement) &&
        !CONDITION_PATTERN.test(requirement) &&
        !discriminator &&
        /must|one of/i.test(requirement)
      ) {
        const choices = findMentionedArguments(requirement, optional);
        if (choices.length > (requirement === sentence ? 1 : 0)) addGroup(requiredAnyOf, choices);
      }
    }
  }
  const alternativesText = findRequiredAlternatives(operation.description);
  const alternatives = alternativesText ? findSpelledOutArguments(alternativesText, optional) : [];
  if (alternatives.length && !requiredAnyOf.size && !discriminator) addGroup(requiredAnyOf, alternatives);
  return { needs: [...requiredAnyOf.values()], excludes: [...mutuallyExclusive.values()] };
}
