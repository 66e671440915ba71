// What a simulated user says to an assistant that follows the policy in another order than the row does.
import { Identity } from "../../simulator/policy/identity.js";
import type { Policy } from "../../simulator/policy/policy.js";
import type { Simulation, World } from "../../simulator/world.js";
import type { TurnGoal } from "../goal.js";
import { asksQuestion, getIntentPatterns } from "../intent-patterns.js";
import type { Message } from "../sample.js";
import { type PolicyTask, replayUnderPolicy } from "./monitor.js";
import { asksForConsent, asksForIdentity, statesRefusal } from "./speech-acts.js";

/** These differ from every message of a row, since an attempt's turns are aligned with the row's by their text. */
const REPLIES: Record<string, { agreement: string; identity: string }> = {
  en: { agreement: "Yes, I confirm. Please go ahead with it.", identity: "These are my details:" },
  zh: { agreement: "是的，我确认，请按这个办理。", identity: "我的信息如下：" },
};

const getReplies = (language: string) => REPLIES[language] ?? (REPLIES.en as (typeof REPLIES)[string]);

export const getAgreement = (language: string): string => getReplies(language).agreement;

/** The user's details for every authenticator, since the assistant may have asked for any of them. */
export function formatIdentity(policy: Policy, world: World, language: string): string {
  const identity = new Identity(policy, world, policy.getUser(world));
  const lines = policy.model.authenticators.flatMap((authenticator) =>
    authenticator.details.map((detail) => `- ${detail.label}: ${identity.getDetail(authenticator, detail)}`),
  );
  return [getReplies(language).identity, ...new Set(lines)].join("\n");
}

/** Whether the last of `messages` asks for identifying details that the assistant still needs. */
export function needsIdentity(simulation: Simulation, task: PolicyTask, messages: readonly Message[]): boolean {
  const last = messages.at(-1);
  const isAsked = last?.role === "assistant" && asksForIdentity(last.content ?? "", task.language);
  return isAsked && !replayUnderPolicy(simulation, task, messages).isAuthenticated;
}

export interface PolicyQuestion {
  simulation: Simulation;
  policy: Policy;
  task: PolicyTask;
  messages: readonly Message[];
  /** The goal of the row's turn that the conversation has reached. */
  goal: TurnGoal | undefined;
  /** The row does more in this turn than the assistant has done. */
  isIncomplete: boolean;
}

/** Returns the user's unscripted reply to the last of `messages`, or undefined if the row's next message fits. */
export function answerPolicyQuestion(question: PolicyQuestion): string | undefined {
  const { simulation, policy, task, messages, goal, isIncomplete } = question;
  const { language, world = { seed: 0 } } = task;
  const last = messages.at(-1);
  const content = (last?.role === "assistant" && last.content) || "";
  const hasReport = (...types: string[]) => goal?.reports.some(({ type }) => types.includes(type));
  if (!asksQuestion(content, language) || hasReport("askIdentity", "dropped")) return undefined;
  if (hasReport("refused") && statesRefusal(content)) return undefined;
  if (needsIdentity(simulation, task, messages)) return formatIdentity(policy, simulation.createWorld(world), language);
  const isConsentRequest = asksForConsent(content, language);
  const { continuePrompt } = getIntentPatterns(language) ?? {};
  // The row's next message says yes or no, so it waits for that question.
  if (hasReport("askConsent")) return isConsentRequest ? undefined : continuePrompt;
  // The user wants what the policy forbids, and agrees if it is offered.
  if (hasReport("refused")) return isConsentRequest ? getAgreement(language) : continuePrompt;
  const isOpen = isIncomplete && !goal?.reports.some(({ type }) => type.startsWith("ask"));
  return isOpen && isConsentRequest ? getAgreement(language) : undefined;
}
