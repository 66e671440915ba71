import { getOwnProperty } from "../core/json.js";
import { hashText, mixSeeds, Random } from "../core/random.js";
import type { Sample } from "../episode/sample.js";
import { createSampleId } from "../episode/scripted.js";
import { isFailure } from "../episode/turns.js";
import type { Language } from "../nlg/locales/language.js";
import { listAllTools } from "../planner/all-tools.js";
import type { PlannerOptions } from "../planner/planner.js";
import type { Kind, Rejection, Split } from "../planner/task.js";
import { isScriptError } from "../profile/script/errors.js";
import type { Scenario } from "../profile/script/script.js";
import { getAssistantPolicy } from "../simulator/policy/policy.js";
import { findOperationOverride } from "../spec/overrides.js";
import { traceSources } from "../verify/sources.js";
import { type Conversation, getConversationLimits, listExchanges, toMessages } from "./conversation.js";
import { renderMessage } from "./phrase-renderer.js";
import { PolicyRowBuilder, RULE_ROW_SHARE } from "./policy/policy-rows.js";
import { type RunFailure, type RunOptions, runScenario } from "./scenario-run.js";
import { createScenarioSchedule } from "./scenario-schedule.js";
import { createSystemMessageRenderer } from "./system-message.js";
import { selectToolOffers } from "./tool-offers.js";
import {
  canRunInParallel,
  decorateRequest,
  joinParallelTurns,
  joinSequentialTurns,
  prefixFollowup,
} from "./turn-joining.js";

export interface ComposerOptions extends PlannerOptions {
  language: Language;
}

export interface RowRequest {
  index: number;
  split: Split;
  variant?: number;
}

export interface Composer {
  scenarios: readonly Scenario[];
  kinds: readonly Kind[];
  /** The same request always gives the same row. `scheduleIndex` counts the composer's rows only. */
  composeRow(request: RowRequest, scheduleIndex: number): Sample | Rejection;
  /** One attempt at `scenario` with no other, for testing a script. */
  composeScenario(scenario: Scenario, kind: Kind, index: number): Sample | RunFailure;
}

const ATTEMPTS_PER_ENTRY = 6;
const MAX_ATTEMPTS = 4 * ATTEMPTS_PER_ENTRY;
const FOLLOWUP_PROBABILITY = 0.3;
/** A user who has had to prove their identity more often settles several matters at once. */
const POLICY_FOLLOWUP_PROBABILITY = 0.5;
const RELATED_PROBABILITY = 0.75;
/** How often a further request is made in the same message as the last, without waiting for its answer. */
const SAME_MESSAGE_PROBABILITY = 0.35;
const FOLLOWUP_ATTEMPTS = 6;
const UNMERGEABLE_DETAIL = "no other scenario fits in the same message";
const COMPOSER_SALT = 0x636f6d70;

export function createComposer(options: ComposerOptions): Composer {
  const { simulation, language, seed, mix, focus, holdOut = [], distractors, profile } = options;
  const renderSystemMessage = createSystemMessageRenderer(simulation, language, profile);
  const { connectives } = language.grammar;
  const profileWeights = new Map(
    simulation.catalog.operations.map((operation) => [
      operation.name,
      findOperationOverride(profile, operation)?.weight,
    ]),
  );
  const { maxTurns } = getConversationLimits(simulation);
  const policy = getAssistantPolicy(simulation);
  const policyRows = policy && new PolicyRowBuilder({ ...options, simulation: { ...simulation, policy } });
  const getToolWeight = (name: string) =>
    (profileWeights.get(name) ?? 1) * (getOwnProperty(focus?.operations ?? {}, name) ?? 1);
  const getWeight = ({ weight, tools }: Scenario) => weight * getToolWeight(tools[0] as string);

  function createScope(excludedTools: readonly string[]) {
    const variants = simulation.model.variants.filter(
      ({ operation: { name } }) => getToolWeight(name) > 0 && !excludedTools.includes(name),
    );
    const available = new Map(variants.toReversed().map((variant) => [variant.operation.name, variant]));
    const scenarios = (simulation.script?.scenarios ?? []).filter(
      (scenario) => scenario.weight > 0 && scenario.tools.every((name) => available.has(name)),
    );
    return {
      available,
      scenarios,
      scenariosByName: new Map(scenarios.map((scenario) => [scenario.name, scenario])),
      schedule: createScenarioSchedule(scenarios, {
        seed,
        getWeight,
        mix,
        kindFocus: focus?.kinds,
        refusalShare: policy && RULE_ROW_SHARE,
      }),
    };
  }
  const trainingScope = createScope(holdOut);
  const testScope = holdOut.length ? createScope([]) : trainingScope;
  type Scope = typeof trainingScope;

  function composeAttempt(
    scope: Scope,
    { scenario, kind }: { scenario: Scenario; kind: Kind },
    { index, split, variant = 0 }: RowRequest,
    attemptSeed: number,
    allowsFollowups: boolean,
  ): Sample | RunFailure {
    const random = new Random(attemptSeed);
    const textRandom = new Random(mixSeeds(attemptSeed, COMPOSER_SALT + variant));
    const world = simulation.createTaskWorld(random.nextUint32());
    const isDerived = scenario.kind !== kind;
    const mainTool = scenario.tools[0] as string;
    if (kind === "recover" && isDerived)
      world.arrange({ faults: [{ operation: mainTool, type: random.pickOne(["rate-limit", "outage"]), times: 1 }] });
    const conversation: Conversation = {
      world,
      system: renderSystemMessage(world, textRandom),
      turns: [],
      scenarios: [],
      focus: [],
      mentioned: new Set(),
      known: new Set(),
      derived: new Set(),
    };
    const isRefusal = kind === "refuse" && isDerived;
    const runOptions: RunOptions = {
      simulation,
      language,
      random,
      textRandom,
      isToolAllowed: (name) => scope.available.has(name),
      style:
        kind === "single" || (kind !== "chain" && random.nextBoolean(kind === "parallel" ? 0.6 : 0.35))
          ? "direct"
          : "lookup",
    };
    const withholds = kind === "clarify" && isDerived;
    const failure = runScenario(conversation, scenario, { ...runOptions, withholds, stopsAfterRequest: isRefusal });
    if (failure) return failure;

    if (isRefusal) addRefusal(conversation, scenario, textRandom);
    if (kind === "parallel" && isDerived) {
      if (conversation.turns.length > 1 || !conversation.turns.every(canRunInParallel))
        return { detail: UNMERGEABLE_DETAIL, isFault: false, isKindUnsuitable: runOptions.style === "direct" };
      const other = pickUnrelated(
        scope,
        conversation,
        random,
        (candidate) => candidate.kind === undefined && isWrite(scope, candidate) === isWrite(scope, scenario),
      );
      const isMerged =
        other &&
        !runLaterScenario(conversation, other, { ...runOptions, isConcurrent: true }) &&
        joinParallelTurns(conversation, simulation, connectives, textRandom);
      if (!isMerged) return { detail: UNMERGEABLE_DETAIL, isFault: false };
    }
    const canContinue = allowsFollowups && kind !== "single" && (kind !== "refuse" || policy) && (!mix || mix.followup);
    const turnCount = conversation.turns.length;
    if (
      kind === "followup" ||
      (canContinue && random.nextBoolean(policy ? POLICY_FOLLOWUP_PROBABILITY : FOLLOWUP_PROBABILITY))
    )
      addFollowups(scope, conversation, runOptions, random.pickOne([1, 1, 2, 2, 3, 4]));
    const hasFollowup = conversation.turns.length > turnCount;
    const [firstTurn] = conversation.turns;
    if (firstTurn && !policy) decorateRequest(firstTurn.user, connectives, textRandom);

    const messages = toMessages(conversation);
    traceSources(simulation, messages, conversation.derived);
    const calledTools = listExchanges(conversation.turns).map(({ call }) => call.name);
    const { scenarios } = conversation;
    const tools = selectToolOffers({
      available: scope.available,
      scenarios,
      calledTools,
      isRefusal,
      distractors,
      allTools: options.tools && listAllTools(simulation.catalog, holdOut, split),
      random,
    });
    if (!tools.length) return { detail: "every other tool might do the same work", isFault: false };
    const kinds = listKinds(conversation, hasFollowup);
    const actualKind = kinds.includes(kind) ? kind : (kinds[0] as Kind);
    return {
      id: createSampleId(world.seed, index, variant),
      index,
      ...(variant ? { variant } : {}),
      split,
      kind: actualKind,
      kinds: [...new Set([actualKind, ...kinds])],
      language: language.code,
      operation: mainTool,
      scenarios: scenarios.map(({ name }) => name),
      tools,
      messages,
      world: { seed: world.seed, setup: split === "test" ? world.freeze() : world.setup },
      goal: { turns: conversation.turns.map(({ goal, reports }) => goal ?? { reports }) },
    };
  }

  const isWrite = ({ available }: Scope, { tools }: Scenario) => available.get(tools[0] as string)?.writes;

  function addRefusal({ turns, world }: Conversation, { goal = "" }: Scenario, random: Random): void {
    const phrase = { template: random.pickOne(connectives.refusal), values: { goal } };
    const { content } = renderMessage(phrase, { language, now: world.now, speaker: "assistant", random });
    for (const turn of turns)
      Object.assign(turn, { answer: { role: "assistant", content }, reports: [{ type: "declined" }] });
  }

  /** Samples a scenario about another tool, preferring those of the same part of the API. */
  function pickUnrelated(
    scope: Scope,
    { scenarios }: Conversation,
    random: Random,
    isSuitable: (scenario: Scenario) => boolean,
  ) {
    const getTag = ({ tools }: Scenario) => scope.available.get(tools[0] as string)?.operation.tags[0];
    const tag = getTag(scenarios.at(-1) as Scenario);
    const sameTagBoost = Math.max(1, scope.scenarios.length / 20);
    return random.pickWeighted(scope.scenarios, (other) =>
      scenarios.some(({ tools }) => tools[0] === other.tools[0]) || !isSuitable(other)
        ? 0
        : getWeight(other) * (getTag(other) === tag ? sameTagBoost : 1),
    );
  }

  function addFollowups(scope: Scope, conversation: Conversation, runOptions: RunOptions, count: number): void {
    const { random, textRandom } = runOptions;
    const isInMix = ({ kind }: Scenario) => kind !== "refuse" && (!mix || !kind || Boolean(mix[kind]));
    const targetCount = conversation.scenarios.length + count;
    for (let attempt = 0; attempt < FOLLOWUP_ATTEMPTS && conversation.scenarios.length < targetCount; attempt++) {
      const turnCount = conversation.turns.length;
      if (turnCount >= maxTurns || conversation.turns.at(-1)?.reports[0]?.type.startsWith("ask")) return;
      if (listExchanges(conversation.turns).some(({ call }) => call.name === policy?.model.handoffTool)) return;
      const successors = (conversation.scenarios.at(-1)?.next ?? [])
        .flatMap((name) => scope.scenariosByName.get(name) ?? [])
        .filter((other) => isInMix(other) && !conversation.scenarios.includes(other));
      const isRelated = successors.length > 0 && random.nextBoolean(RELATED_PROBABILITY);
      const scenario = isRelated ? random.pickOne(successors) : pickUnrelated(scope, conversation, random, isInMix);
      if (!scenario) return;
      const failure = runLaterScenario(conversation, scenario, { ...runOptions, isRelated });
      if (failure?.hasWrites) return;
      if (failure) continue;
      // A policy's turns are inserted for one request at a time.
      const canJoin = !policy && (!mix || mix.chain) && conversation.turns.length === turnCount + 1;
      const isJoined =
        canJoin &&
        random.nextBoolean(SAME_MESSAGE_PROBABILITY) &&
        joinSequentialTurns(conversation, simulation, connectives, textRandom);
      const user = isJoined ? undefined : conversation.turns[turnCount]?.user;
      if (user) prefixFollowup(user, isRelated, connectives, textRandom);
    }
  }

  function upholdPolicy(draft: Sample | RunFailure, isForbidden = false): Sample | RunFailure {
    if (!policyRows || "isFault" in draft) return draft;
    return isForbidden ? policyRows.createForbiddenRow(draft) : policyRows.applyPolicy(draft);
  }

  function composeRow(request: RowRequest, scheduleIndex: number): Sample | Rejection {
    const scope = request.split === "test" ? testScope : trainingScope;
    if (!scope.schedule.kinds.length) return { reason: "no task", detail: "every scenario is held out" };
    const random = new Random(mixSeeds(mixSeeds(seed, COMPOSER_SALT), request.index));
    let entry = scope.schedule.getEntry(scheduleIndex, random);
    let detail = "";
    // Without scenarios for it, a forbidden request is made from the policy's keys.
    const lacksRefusals = policy && !scope.schedule.kinds.includes("refuse") && scheduleIndex >= scope.scenarios.length;
    const isForbidden = Boolean(lacksRefusals && (!mix || mix.refuse) && random.nextBoolean(RULE_ROW_SHARE));
    let entryAttemptCount = 0;
    for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
      const attemptSeed = random.nextUint32();
      const outcome = catchScenarioError(
        () =>
          upholdPolicy(
            composeAttempt(scope, entry, request, attemptSeed, true),
            isForbidden && attempt <= ATTEMPTS_PER_ENTRY * 2,
          ),
        scheduleIndex >= scope.scenarios.length,
      );
      if ("id" in outcome && (!mix || mix[outcome.kind])) return outcome;
      detail = `${entry.scenario.name}: ${"id" in outcome ? `it gives no ${entry.kind} task` : outcome.detail}`;
      if ("isFault" in outcome && outcome.isFault) return { reason: "scenario-fault", detail };
      if (++entryAttemptCount < ATTEMPTS_PER_ENTRY && !("isFault" in outcome && outcome.isKindUnsuitable)) continue;
      entry = scope.schedule.sampleEntry(random);
      entryAttemptCount = 0;
    }
    return { reason: "no task", detail };
  }

  return {
    scenarios: testScope.scenarios,
    kinds: testScope.schedule.kinds,
    composeRow,
    composeScenario(scenario, kind, index) {
      // With one seed, every scenario's sample would have the template at the same position.
      const attemptSeed = mixSeeds(mixSeeds(seed, hashText(scenario.name)), index);
      return upholdPolicy(composeAttempt(testScope, { scenario, kind }, { index, split: "train" }, attemptSeed, false));
    },
  };
}

/**
 * With `isTolerated`, an exception in a scenario's own code costs one row. Each scenario's first row is not tolerated,
 * so a broken one stops the run at once, while a case that is rare cannot end a long run.
 */
function catchScenarioError<Result>(action: () => Result, isTolerated: boolean): Result | RunFailure {
  try {
    return action();
  } catch (error) {
    if (!isTolerated || !isScriptError(error) || !error.message.includes(': scenario "')) throw error;
    return { detail: error.message, isFault: true, hasWrites: true };
  }
}

/** Earlier scenarios may have left a state that this one's author did not foresee. */
const runLaterScenario = (...args: Parameters<typeof runScenario>): RunFailure | undefined =>
  catchScenarioError(() => runScenario(...args), true);

/** The kinds that the conversation shows, most specific first. The calls' sources must have been traced. */
function listKinds({ turns, scenarios }: Conversation, hasFollowup: boolean): Kind[] {
  const exchanges = listExchanges(turns);
  const reportTypes = turns.flatMap(({ reports }) => reports.map(({ type }) => type));
  const kinds: (Kind | false | undefined)[] = [
    ...scenarios.map(({ kind }) => kind),
    !exchanges.length && reportTypes.includes("declined") && "refuse",
    reportTypes.some((type) => type.startsWith("ask") && type !== "askConsent") && "clarify",
    exchanges.some(({ result }) => isFailure(result)) && "recover",
    hasFollowup && "followup",
    turns.some(({ steps }) => steps.some((step) => step.length > 1)) && "parallel",
    turns.some(({ steps }) => steps.length > 1) && "chain",
  ];
  const found = kinds.filter((kind) => kind !== undefined && kind !== false);
  return found.length ? found : ["single"];
}
