import type { AssistantMessage, Message, ToolCall, ToolMessage, UserMessage } from "./sample.js";

export interface Exchange {
  call: ToolCall;
  result: ToolMessage;
}

/** A user's message and what the assistant did about it. */
export interface ConversationTurn {
  user: UserMessage;
  exchanges: Exchange[];
  /** Absent where the conversation stops before the closing message. */
  answer?: AssistantMessage;
  /** The calls with which the conversation ends. They have no results. */
  finalCalls?: ToolCall[];
}

/** Groups messages by user turn, and pairs each call with its result. A call with no result is in no exchange. */
export function splitTurns(messages: readonly Message[]): ConversationTurn[] {
  const turns: ConversationTurn[] = [];
  let turn: ConversationTurn | undefined;
  messages.forEach((message, index) => {
    if (message.role === "user") {
      turn = { user: message, exchanges: [] };
      turns.push(turn);
    } else if (message.role === "assistant" && turn) {
      if (!message.calls?.length) turn.answer = message;
      else if (index === messages.length - 1) turn.finalCalls = message.calls;
      message.calls?.forEach((call, offset) => {
        const result = messages[index + 1 + offset];
        if (result?.role === "tool") turn?.exchanges.push({ call, result });
      });
    }
  });
  return turns;
}

/** Lists every call of `turn`, with its result if it has one. */
export const listTurnCalls = ({
  exchanges,
  finalCalls,
}: ConversationTurn): { call: ToolCall; result?: ToolMessage }[] =>
  finalCalls ? [...exchanges, ...finalCalls.map((call) => ({ call }))] : exchanges;

export const isFailure = (result: ToolMessage): boolean => result.failure !== undefined || result.status >= 400;

/** Some servers leave a model's reasoning in its reply. The user does not see it, so it is no part of the answer. */
export const stripReasoning = (content: string): string => content.split("</think>").at(-1)?.trim() ?? "";

/** Returns the calls with which `messages` end, if any. */
export function getFinalCalls(messages: readonly Message[]): ToolCall[] {
  const last = messages.at(-1);
  return (last?.role === "assistant" && last.calls) || [];
}

/** The names of the tools that `messages` call successfully or end with, without duplicates. */
export function listCoveredTools(messages: readonly Message[]): string[] {
  const names = new Set<string>();
  for (const message of messages) if (message.role === "tool" && !isFailure(message)) names.add(message.name);
  for (const { name } of getFinalCalls(messages)) names.add(name);
  return [...names];
}
