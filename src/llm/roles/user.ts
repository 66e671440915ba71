import { z } from "zod";
import { asksQuestion } from "../../episode/intent-patterns.js";
import type { User } from "../../episode/loop.js";
import { asksForConsent, statesRefusal } from "../../episode/policy/speech-acts.js";
import { formatIdentity, getAgreement, needsIdentity } from "../../episode/policy/user-replies.js";
import type { Message } from "../../episode/sample.js";
import { getAssistantPolicy } from "../../simulator/policy/policy.js";
import type { WorldOptions } from "../../simulator/world.js";
import type { ChunkContext } from "../chunk-context.js";
import { definePrompt } from "../prompts.js";
import { RowRejectedError } from "../stages.js";
import type { WrittenTask } from "./writer.js";

const requestUserReply = definePrompt("user", "user", z.object({ asked: z.boolean(), reply: z.string() }));

const MAX_QUESTIONS = 3;

/** What the user can see of a conversation. */
const getVisibleMessages = (messages: readonly Message[]) =>
  messages.flatMap((message) =>
    (message.role === "user" || message.role === "assistant") && message.content
      ? [{ [message.role]: message.content }]
      : [],
  );

/**
 * Sends the messages of `task` in order. The model is called only to answer a question, and the index of that turn is
 * added to `clarificationTurns`.
 */
export function createModelUser(
  chunkContext: ChunkContext,
  task: WrittenTask,
  clarificationTurns: Set<number>,
  world?: WorldOptions,
): User {
  const script = [task.message, ...task.followUps];
  const { simulation, language } = chunkContext;
  const policy = getAssistantPolicy(simulation);
  let turn = -1;
  let questionCount = 0;

  /** The questions that a policy makes the assistant ask need no model. */
  function replyByPolicy(messages: readonly Message[], question: string): string | undefined {
    if (!policy || !world) return undefined;
    if (needsIdentity(simulation, { world, language }, messages))
      return formatIdentity(policy, simulation.createWorld(world), language);
    return asksForConsent(question, language) && !statesRefusal(question) ? getAgreement(language) : undefined;
  }

  return async (messages) => {
    const last = messages.at(-1);
    let content = last?.role === "assistant" ? replyByPolicy(messages, last.content ?? "") : undefined;
    if (content !== undefined) clarificationTurns.add(turn);
    else if (last?.role === "assistant" && asksQuestion(last.content ?? "", chunkContext.language)) {
      if (questionCount === MAX_QUESTIONS) throw new RowRejectedError("too-long", "the teacher keeps asking");
      const answer = await requestUserReply(chunkContext.sendRequest, {
        withheld: task.withheld,
        conversation: getVisibleMessages(messages),
      });
      if (answer.asked) {
        content = answer.reply.trim();
        questionCount++;
        clarificationTurns.add(turn);
      }
    }
    content ??= script.shift();
    turn++;
    return content === undefined ? undefined : { role: "user", content };
  };
}
