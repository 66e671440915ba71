import type { ArgumentRole, OperationVariant } from "../api-model/api-model.js";
import { isSamePath } from "../core/json.js";
import { memoize, memoizeWeak } from "../core/memoize.js";
import type { Operation, ToolOffer } from "../spec/catalog.js";
import { toolDefinition } from "../spec/tools.js";
import type { ApiIndex } from "./api-index/api-index.js";
import { rejectPlan, type TaskBuilder } from "./task-builder.js";

/** A tool with more arguments is trimmed to this count, or to the arguments that the task uses. */
const MAX_ARGUMENTS = 7;
/** By default, and beyond the first, distractors are added only while all the tools stay under this many characters. */
const MAX_TOOL_CHARACTERS = 5500;
const ESSENTIAL_ROLES = new Set<ArgumentRole["type"] | undefined>([
  "target",
  "selector",
  "search",
  "mask",
  "patch",
  "fieldName",
  "fieldValue",
]);
const DISTRACTOR_COUNTS = [1, 2, 2, 3, 3, 4, 5, 6];

const groupVariantsByOperation = memoizeWeak((apiIndex: ApiIndex) =>
  Map.groupBy(apiIndex.variants, ({ operation }) => operation.name),
);

const measureToolDefinition = memoizeWeak((operation: Operation) => {
  const { description, parameters } = toolDefinition(operation);
  const properties = Object.entries(parameters.properties ?? {});
  const baseSize = description.length + 120;
  const argumentSizes = new Map(
    properties.map(([name, schema]) => [name, JSON.stringify(schema).length + name.length]),
  );
  const computeSize = (names: readonly string[]) =>
    names.reduce((sum, name) => sum + (argumentSizes.get(name) ?? 0), baseSize);
  return { computeSize, fullSize: computeSize([...argumentSizes.keys()]) };
});

/** Returns the variants that the task depends on, and the argument names that it uses for each operation. */
function collectUsedTools({ executedCalls, turns }: TaskBuilder) {
  const variants: OperationVariant[] = [];
  const usedArguments = new Map<Operation, string[]>();
  const recordUse = (variant: OperationVariant, names: readonly (string | undefined)[]) => {
    if (!variants.includes(variant)) variants.push(variant);
    const requiredNames = usedArguments.getOrInsert(variant.operation, []);
    for (const name of names) if (name !== undefined && !requiredNames.includes(name)) requiredNames.push(name);
  };
  for (const { variant, call } of executedCalls) recordUse(variant, Object.keys(call.arguments));
  // A requested tool is offered even if it is never called; otherwise its absence would reveal the outcome.
  for (const { outcomes } of turns) {
    for (const { type, request } of outcomes) {
      if (type !== "declined")
        recordUse(
          request.variant,
          request.userValues.map(({ argument }) => argument),
        );
    }
  }
  return { variants, usedArguments };
}

/** Returns the tools that the task uses and non-equivalent distractors, in random order. */
export function selectTools(builder: TaskBuilder, scheduled: OperationVariant, distractors?: number): ToolOffer[] {
  const { apiIndex, random } = builder;
  const { variants, usedArguments } = collectUsedTools(builder);
  const tools: ToolOffer[] = [];
  let characterCount = 0;
  const buildSizedTool = (operation: Operation, requiredNames: readonly string[]) => {
    const tool = trimToolArguments(builder, operation, requiredNames);
    const { computeSize, fullSize } = measureToolDefinition(operation);
    return { tool, size: tool.arguments ? computeSize(tool.arguments) : fullSize };
  };
  for (const [operation, requiredNames] of usedArguments) {
    const { tool, size } = buildSizedTool(operation, requiredNames);
    tools.push(tool);
    characterCount += size;
  }

  const isValidDistractor = ({ operation }: OperationVariant) =>
    !variants.some((used) => getToolEquivalenceCheck(apiIndex)(used)(operation)) &&
    !builder.withheldVariants.some((withheld) => getToolSubstitutionCheck(apiIndex)(withheld)(operation));
  // Related operations are harder distractors, so they are sampled as often as all the others together.
  const pools = [
    scheduled.resource ? apiIndex.getResourceVariants(scheduled.resource) : [],
    apiIndex.getVariantsWithSameTag(scheduled.operation),
    apiIndex.variants,
    apiIndex.variants,
  ];
  const seen = new Set(usedArguments.keys());
  const distractorCount = distractors ? random.nextInt(1, distractors) : random.pickOne(DISTRACTOR_COUNTS);
  // A refusal uses no tool, and a shorter tool list must not reveal that.
  const targetCount = (tools.length || 2) + distractorCount;
  const characterLimit = distractors ? Number.POSITIVE_INFINITY : MAX_TOOL_CHARACTERS;
  for (let attempt = 0; tools.length < targetCount && attempt < Math.max(30, 4 * distractorCount); attempt++) {
    const other = random.tryPickOne(random.pickOne(pools));
    if (!other || seen.has(other.operation)) continue;
    seen.add(other.operation);
    if (!isValidDistractor(other)) continue;
    const { tool, size } = buildSizedTool(other.operation, []);
    if (characterCount + size > characterLimit && tools.length > usedArguments.size) continue;
    tools.push(tool);
    characterCount += size;
  }
  return tools.length ? random.shuffleItems(tools) : rejectPlan("every tool is a possible substitute");
}

const listFindableResources = memoizeWeak((apiIndex: ApiIndex) =>
  memoize((toolName: string) => {
    const canFindByName = (variant: OperationVariant) =>
      variant.effect === "list" &&
      !variant.namedFilter &&
      apiIndex.getRequiredReferences(variant).every(({ resource }) => apiIndex.getResource(resource).isContextScope);
    const variants = groupVariantsByOperation(apiIndex).get(toolName) ?? [];
    return variants.filter(canFindByName).flatMap(({ resource }) => resource || []);
  }),
);

/** The resources whose items `tools` can look up by name alone. */
export function getFindableResources(apiIndex: ApiIndex, tools: readonly ToolOffer[]): Set<string> {
  const resources = new Set<string>();
  const listResources = listFindableResources(apiIndex);
  for (const { name } of tools) for (const resource of listResources(name)) resources.add(resource);
  return resources;
}

function trimToolArguments(
  { apiIndex, random }: TaskBuilder,
  operation: Operation,
  requiredNames: readonly string[],
): ToolOffer {
  const { name, arguments: allArguments } = operation;
  if (allArguments.length <= MAX_ARGUMENTS) return { name };
  const { essential, likely, rest } = rankArguments(apiIndex)(operation);
  const keptNames = new Set([...essential, ...requiredNames]);
  // Extra arguments are sampled from those that a task could use, so that an argument's presence reveals nothing.
  for (const pool of [likely, rest]) {
    for (
      let attempt = 0;
      pool.length && attempt < 12 && keptNames.size < Math.max(MAX_ARGUMENTS, requiredNames.length + 1);
      attempt++
    )
      keptNames.add(random.pickOne(pool));
  }
  return {
    name,
    arguments: allArguments.filter((argument) => keptNames.has(argument.name)).map((argument) => argument.name),
  };
}

const rankArguments = memoizeWeak((apiIndex: ApiIndex) =>
  memoizeWeak((operation: Operation) => {
    const variants = groupVariantsByOperation(apiIndex).get(operation.name) ?? [];
    const classifyArgument = ({ name, required }: Operation["arguments"][number]) => {
      const roles = variants.map((variant) => variant.roles.get(name)?.type);
      const isNeeded = variants.some(
        (variant) =>
          variant.needs.some((group) => group[0] === name) ||
          apiIndex.getUsage(variant).alwaysSent.includes(name) ||
          apiIndex.getUsage(variant).neverTrimmed?.includes(name),
      );
      if (required || isNeeded || roles.some((role) => ESSENTIAL_ROLES.has(role))) return "essential";
      return roles.every((role) => role === "noise") ? "rest" : "likely";
    };
    const groups = Map.groupBy(operation.arguments, classifyArgument);
    const getArgumentNames = (group: string) => (groups.get(group as "rest") ?? []).map(({ name }) => name);
    return {
      essential: getArgumentNames("essential"),
      likely: getArgumentNames("likely"),
      rest: getArgumentNames("rest"),
    };
  }),
);

const getEffectClass = ({ effect }: OperationVariant) => (effect === "replace" ? "update" : effect);

const getWrittenFields = memoizeWeak((variant: OperationVariant) => [
  ...variant.assignments.map(({ field }) => field),
  ...[...variant.roles.values()].flatMap((role) => {
    if (role.type === "patch" || role.type === "fieldName") return role.choices.map(({ field }) => field);
    return role.type === "field" ? [role.field] : [];
  }),
]);

/** The Jaccard similarity of the keywords of `a` and `b`. */
function computeKeywordSimilarity(apiIndex: ApiIndex, a: OperationVariant, b: OperationVariant): number {
  const [keywordsA, keywordsB] = [apiIndex.getUsage(a).keywords, apiIndex.getUsage(b).keywords];
  const sharedCount = keywordsA.filter((word) => keywordsB.includes(word)).length;
  return sharedCount / Math.max(1, keywordsA.length + keywordsB.length - sharedCount);
}

const listsAsEquivalent = (apiIndex: ApiIndex, variant: OperationVariant, { operation }: OperationVariant): boolean =>
  apiIndex.getUsage(variant).equivalentTools.includes(operation.name);

/** Returns a memoised test of whether some variant of an operation is in `relation` to a given variant. */
const createToolCheck = (relation: typeof isEquivalentVariant) =>
  memoizeWeak((apiIndex: ApiIndex) =>
    memoize((variant: OperationVariant) =>
      memoize(({ name }: Operation) =>
        (groupVariantsByOperation(apiIndex).get(name) ?? []).some((other) => relation(apiIndex, other, variant)),
      ),
    ),
  );
const getToolEquivalenceCheck = createToolCheck(isEquivalentVariant);
const getToolSubstitutionCheck = createToolCheck(isPossibleSubstitute);

const getEquivalenceCheck = memoizeWeak((apiIndex: ApiIndex) =>
  memoize((used: OperationVariant) => memoize((other: OperationVariant) => isEquivalentVariant(apiIndex, other, used))),
);

/** Whether the conversation has used a different tool that is equivalent to `next`. */
export const hasUsedEquivalentTool = ({ executedCalls, apiIndex }: TaskBuilder, next: OperationVariant): boolean =>
  executedCalls.some(
    ({ variant }) => variant.operation !== next.operation && getEquivalenceCheck(apiIndex)(variant)(next),
  );

/** Whether `other` can replace `used`, which would make the correct tool ambiguous. */
export function isEquivalentVariant(apiIndex: ApiIndex, other: OperationVariant, used: OperationVariant): boolean {
  if (listsAsEquivalent(apiIndex, used, other) || listsAsEquivalent(apiIndex, other, used)) return true;
  if (other.writes !== used.writes) return false;
  const isSameResource = other.resource !== undefined && other.resource === used.resource;
  if (!isSameResource || other.effect === "none" || used.effect === "none")
    return computeKeywordSimilarity(apiIndex, other, used) >= 0.75;
  if (getEffectClass(other) === getEffectClass(used) && other.effect !== "action") {
    if (other.namedFilter && other.namedFilter !== used.namedFilter) return false;
    // A list under a different parent is not equivalent.
    const knownResources = [...used.roles.values()].flatMap((role) =>
      "refers" in role && role.refers ? role.refers.resource : [],
    );
    const needsOtherReference = apiIndex
      .getRequiredReferences(other)
      .some(({ resource }) => !knownResources.includes(resource) && !apiIndex.getResource(resource).isContextScope);
    return other.effect !== "list" || !needsOtherReference;
  }
  const isEdit = ({ effect }: OperationVariant) => effect === "update" || effect === "replace" || effect === "action";
  if (!isEdit(other) || !isEdit(used)) return false;
  if (other.effect === "action" && used.effect === "action")
    return computeKeywordSimilarity(apiIndex, other, used) >= 0.75;
  return getWrittenFields(other).some((field) =>
    getWrittenFields(used).some((usedField) => isSamePath(field, usedField)),
  );
}

/** Whether `other` might replace `withheld`. A refusal must be unambiguous, so this returns true when uncertain. */
export function isPossibleSubstitute(apiIndex: ApiIndex, other: OperationVariant, withheld: OperationVariant): boolean {
  if (other === withheld || isEquivalentVariant(apiIndex, other, withheld)) return true;
  if (other.writes !== withheld.writes) return false;
  const isSameResource = other.resource !== undefined && other.resource === withheld.resource;
  // A resource may embed the withheld one: a plan's export may contain its transactions.
  const embedsResource =
    other.resource &&
    apiIndex
      .getResource(other.resource)
      .relations.some((relation) => relation.embedded && relation.to === withheld.resource);
  if (embedsResource && !other.writes) return true;
  const isClearlyDifferent =
    other.effect !== withheld.effect && [other, withheld].some(({ effect }) => effect === "create");
  return (isSameResource && !isClearlyDifferent) || computeKeywordSimilarity(apiIndex, other, withheld) >= 0.4;
}
