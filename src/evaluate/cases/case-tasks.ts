// Turns hand-written cases into tasks: a world, a system message and a user for each.
import { createSystemMessageRenderer } from "../../composer/system-message.js";
import { getOwnProperty, getPath, toCanonicalJson } from "../../core/json.js";
import { hashText, Random } from "../../core/random.js";
import { computeSha256 } from "../../dataset/files.js";
import { asksQuestion, getIntentPatterns } from "../../episode/intent-patterns.js";
import { createWorldSimulator, type User } from "../../episode/loop.js";
import { asksForConsent, statesRefusal } from "../../episode/policy/speech-acts.js";
import { formatIdentity, getAgreement, needsIdentity } from "../../episode/policy/user-replies.js";
import type { Message, Playable } from "../../episode/sample.js";
import { applyUserModel } from "../../episode/user-model.js";
import { buildCollection } from "../../inference/records/collections.js";
import { isPersonCollection } from "../../inference/records/references.js";
import { listAllTools } from "../../planner/all-tools.js";
import type { Profile } from "../../profile/profile.js";
import type { ProfileSource } from "../../profile/validation-errors.js";
import type { Engine } from "../../simulator/engine.js";
import { getAssistantPolicy } from "../../simulator/policy/policy.js";
import type { Setup, Simulation } from "../../simulator/world.js";
import type { EvaluationTask } from "../evaluation-task.js";
import { readCaseFile, type TestCase } from "./case-file.js";
import { findCaseFailure } from "./case-score.js";

/** Beyond a case's `replies`: enough for the identity, and for a separate consent to each of several writes. */
const MAX_UNSCRIPTED_REPLIES = 8;
const MAX_CONTINUE_PROMPTS = 2;

/** A case's records replace those of their resource. Its first user is the one who talks to the assistant. */
function buildSetup(simulation: Simulation, testCase: TestCase, source: ProfileSource, caseIndex: number): Setup {
  const { model, script, policy, recordSource } = simulation;
  const setup = recordSource?.createServerSetup() ?? {};
  const collections = Object.entries(testCase.records).map(([name, records]) => {
    const entries = records.map((record, index) => ({
      record,
      position: `line ${source.getLineNumber([caseIndex, "records", name, index])}, record ${index + 1}`,
    }));
    const key =
      getOwnProperty(recordSource?.recordSet.collections ?? {}, name)?.key ??
      script?.collections.get(name)?.key?.split(".");
    return buildCollection(model, name, { path: source.file, entries, isTable: false }, key);
  });
  for (const { name, records } of collections) {
    setup.documents = { ...setup.documents, [name]: records };
    setup.records &&= setup.records.filter(({ resource }) => resource !== name);
    delete setup.counts?.[name];
    delete setup.user?.foreignOrdinals?.[name];
  }
  const userResource = setup.user?.resource ?? policy?.model.userResource;
  const users = collections.find((it) => (userResource ? it.name === userResource : isPersonCollection(it)));
  if (users?.records[0]) setup.user = { resource: users.name, key: getPath(users.records[0], users.key) ?? null };
  return testCase.date ? { ...setup, date: testCase.date } : setup;
}

/** Sends the request. It answers a question with the next of `replies`, or else with its identity or its consent. */
function createCaseUser(simulation: Simulation, sample: Playable, { request, replies, expect }: TestCase): User {
  const { language } = sample;
  const policy = getAssistantPolicy(simulation);
  const { continuePrompt } = getIntentPatterns(language) ?? {};
  const expectsRefusal = expect.calls?.length === 0 && !expect.facts?.length;
  const pendingReplies = [...replies];
  let continuePromptCount = 0;

  function chooseReply(messages: readonly Message[]): string | undefined {
    const last = messages.at(-1);
    if (last?.role !== "assistant") return request;
    const question = last.content ?? "";
    const sentCount = messages.filter(({ role }) => role === "user").length;
    if (!asksQuestion(question, language) || sentCount > replies.length + MAX_UNSCRIPTED_REPLIES) return undefined;
    if (policy && needsIdentity(simulation, sample, messages))
      return formatIdentity(policy, simulation.createWorld(sample.world), language);
    if (pendingReplies.length) return pendingReplies.shift();
    const isIncomplete = findCaseFailure(simulation, sample, expect, messages) !== undefined;
    // The user wants what was requested, also where the assistant should refuse it.
    if (asksForConsent(question, language) && (isIncomplete || (expectsRefusal && !statesRefusal(question))))
      return getAgreement(language);
    return isIncomplete && continuePromptCount++ < MAX_CONTINUE_PROMPTS ? continuePrompt : undefined;
  }

  return (messages) => {
    const content = chooseReply(messages);
    return content === undefined ? undefined : { role: "user", content };
  };
}

/** Reads the cases in `file`. `digest` is equal for two files with the same cases. */
export async function loadCaseTasks(
  file: string,
  { simulation, language }: Engine,
  profile: Profile | undefined,
): Promise<{ tasks: EvaluationTask[]; digest: string }> {
  const { cases, source } = await readCaseFile(file, simulation);
  const renderSystemMessage = createSystemMessageRenderer(simulation, language, profile);
  const tools = listAllTools(simulation.catalog, [], "test");
  const tasks = cases.map((testCase, index): EvaluationTask => {
    const { name: id, request, replies, persona, expect } = testCase;
    const { calls = [] } = expect;
    // The seed and the detail of `serve DIR`, which therefore shows the generated records of every case.
    const world = { seed: 0, setup: buildSetup(simulation, testCase, source, index), detail: "full" as const };
    const system = testCase.system ?? renderSystemMessage(simulation.createWorld(world), new Random(hashText(id)));
    const kind = replies.length ? "clarify" : calls.length > 1 ? "chain" : "single";
    const operation = calls.at(-1)?.name ?? "(no call)";
    const sample: Playable = {
      ...{ id, index, split: "test", kind, kinds: [kind], language: language.code, operation, tools, world },
      goal: { turns: [] },
      messages: [
        { role: "system", content: system },
        { role: "user", content: request },
        { role: "assistant", calls: calls.map(({ fails: _, ...call }) => ({ ...call, sources: {} })) },
      ],
    };
    return {
      ...{ id, kind, operation, referenceCallCount: calls.length },
      createEpisodeParts: (userModel) => ({
        task: { system, tools },
        user: applyUserModel(createCaseUser(simulation, sample, testCase), userModel, {
          simulation,
          sample,
          persona,
          facts: replies,
        }),
        simulator: createWorldSimulator(simulation.createWorld(world)),
      }),
      findFailure: async (messages) => findCaseFailure(simulation, sample, expect, messages),
    };
  });
  return { tasks, digest: computeSha256(toCanonicalJson(JSON.parse(JSON.stringify(cases)))) };
}
