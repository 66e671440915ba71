import { memoizeWeak } from "../core/memoize.js";
import { splitWords } from "../core/words.js";
import type { Operation } from "../spec/catalog.js";
import { PERSON_ROLES } from "./lexicon/persons.js";
import { CHINESE_GENERIC_VERBS, getVerbIntent, type Intent, isParticleOf, toImperative } from "./lexicon/verbs.js";
import { isPlural, toNounKey } from "./names.js";
import { isDottedPath } from "./paths.js";
import type { Route } from "./route.js";
import { getElementSchema, isNumericSchema } from "./schema-utils.js";

/** The verb that the operation's id or summary starts with, if it implies an effect and is not an HTTP method. */
export const getDeclaredVerb = memoizeWeak((operation: Operation): string | undefined => {
  const { operationId = "", description = "", summary = description.slice(0, 40) } = operation;
  const [summaryWord] = splitWords(summary);
  const [idWord, idParticle] = splitWords(operationId.slice(operationId.lastIndexOf("/") + 1));
  // To check a guest in checks nothing.
  if (idWord === "check" && isParticleOf(idWord, idParticle)) return undefined;
  return (
    [idWord, toImperative(summaryWord), summaryWord].find(
      (word = "") => getVerbIntent(word) && !/^(post|put|patch)$/.test(word),
    ) ?? CHINESE_GENERIC_VERBS.find(([pattern]) => pattern.test(summary))?.[1]
  );
});

function inferIntentFromMethod(operation: Operation, route: Route, declaredIntent: Intent | undefined): Intent {
  const last = route.steps.at(-1);
  // In an RPC method path the HTTP method is not informative, and "step failed" reports an event.
  if (operation.method === "GET")
    return isDottedPath(operation.path) && (last?.words.length ?? 0) > 1 && /ed$/.test(last?.words.at(-1) ?? "")
      ? "action"
      : "read";
  if (operation.method === "DELETE") return "delete";
  const isAssociation =
    declaredIntent === "action" && !last?.keys.length && PERSON_ROLES.has(toNounKey(last?.words ?? []));
  if (operation.method === "PUT" || operation.method === "PATCH") return isAssociation ? "action" : "update";
  if (operation.method !== "POST") return "compute";
  if (declaredIntent && declaredIntent !== "action" && !(declaredIntent === "create" && last?.keys.length))
    return declaredIntent;
  if (last?.keys.length) return declaredIntent === "action" ? "action" : "update";
  return isPlural(last?.words.at(-1)) || operation.success.status === 201 ? "create" : "action";
}

/** "Add two numbers" creates no record. */
const isAddition = ({ summary, description, arguments: args }: Operation): boolean =>
  /^adds?\b[^.]*\b(numbers|integers)\b/i.test(description ?? summary ?? "") &&
  args.length > 0 &&
  args.every(({ schema }) => isNumericSchema(getElementSchema(schema)));

export function inferOperationIntent(operation: Operation, route: Route, isTool: boolean): Intent {
  if (isAddition(operation)) return "compute";
  const byVerb = getVerbIntent(route.verb);
  const declaredIntent = getVerbIntent(getDeclaredVerb(operation));
  const writes = byVerb !== "list" && byVerb !== "read" && byVerb !== "compute";
  if (isTool && operation.hints?.readOnly && writes) return byVerb ? "compute" : "read";
  if (isTool) return !writes && operation.hints?.readOnly === false ? "action" : (byVerb ?? declaredIntent ?? "action");
  if (/^(dryrun|preview|simulate)$/.test(toNounKey(route.steps.at(-1)?.words ?? [])) && operation.method !== "GET")
    return "compute";
  const last = route.steps.at(-1);
  const isComputation =
    !last?.keys.length && last?.words.some((word) => /^(evaluations?|validations?|calculations?|streamed)$/.test(word));
  if (
    !byVerb &&
    isComputation &&
    operation.method === "POST" &&
    operation.success.status === 200 &&
    declaredIntent !== "create"
  )
    return "compute";
  if (!byVerb) return inferIntentFromMethod(operation, route, declaredIntent);
  // `/stores/{id}/write` creates no store, and `/projects/{id}/saveAsTemplate` updates no project.
  const actsOnItem = Boolean(route.steps.at(-1)?.keys.length) && !route.object.length;
  const marksRead = route.verb === "read" && operation.method !== "GET" && getDeclaredVerb(operation) === "mark";
  if (actsOnItem && (marksRead || byVerb === "create" || (byVerb === "update" && route.qualifier.length)))
    return "action";
  if (operation.method === "DELETE" && byVerb !== "delete") return "action";
  // A GET is a write only if the path has a write verb that the declared verb does not contradict.
  return operation.method === "GET" && writes && declaredIntent && /list|read/.test(declaredIntent) ? "read" : byVerb;
}
