import { formatCount, formatNumber } from "../core/numbers.js";
import type { Sample } from "../episode/sample.js";
import { estimateInputTokens, parseReply } from "./client/reply.js";
import type { RequestSender } from "./model.js";
import { createScriptedResponder } from "./scripted/responder.js";
import type { Mode, Role } from "./settings.js";
import { estimateTokens, getTotalUsage, recordUsage, type UsageStats } from "./usage-stats.js";

export interface Estimate {
  mode: Mode;
  rows: number;
  calls: number;
  inputTokens: number;
  outputTokens: number;
  /** `isProfile` marks the requests that write a profile first. */
  byRole: {
    role: Role;
    model: string;
    isProfile?: boolean;
    calls: number;
    inputTokens: number;
    outputTokens: number;
  }[];
}

/**
 * Replies from `samples` without a server and records the usage in `usageStats`, to measure the real prompts at no
 * cost.
 */
export function createDryRunSender(samples: readonly Sample[], usageStats: UsageStats): RequestSender {
  const respond = createScriptedResponder(samples);
  return async (role, request) => {
    const { system, turns } = request;
    const users = turns.flatMap((turn) => (turn.role === "user" ? turn.text : []));
    const reply = respond({ system, users, step: turns.filter((turn) => turn.role === "assistant").length });
    const usage = { inputTokens: estimateInputTokens(request), outputTokens: estimateTokens(reply) };
    recordUsage(usageStats, role, { calls: 1, cached: 0, ...usage });
    const calls = (reply.calls ?? []).map(({ name, arguments: args }, index) => {
      return { type: "tool-call", toolCallId: `call_${index}`, toolName: name, input: JSON.stringify(args) } as const;
    });
    const content = [{ type: "text", text: reply.text ?? "" } as const, ...calls];
    return parseReply({ content, finish: { unified: "stop", raw: undefined }, ...usage }, request);
  };
}

/** Extrapolates `usageStats` from `dryRunRowCount` rows to `rows`. */
export function computeEstimate(
  mode: Mode,
  rows: number,
  dryRunRowCount: number,
  usageStats: UsageStats,
  getModelName: (role: Role) => string,
): Estimate {
  const scaleCount = (count: number) => Math.ceil((count * rows) / Math.max(1, dryRunRowCount));
  const scaleUsage = ({ calls, inputTokens, outputTokens } = getTotalUsage(usageStats)) => ({
    calls: scaleCount(calls),
    inputTokens: scaleCount(inputTokens),
    outputTokens: scaleCount(outputTokens),
  });
  const byRole = (Object.keys(usageStats.usage) as Role[]).map((role) => ({
    role,
    model: getModelName(role),
    ...scaleUsage(usageStats.usage[role]),
  }));
  return { mode, rows, ...scaleUsage(), byRole };
}

export function addProfileEstimate(estimate: Estimate, profileRoles: Estimate["byRole"]): Estimate {
  const sum = (key: "calls" | "inputTokens" | "outputTokens") =>
    profileRoles.reduce((total, role) => total + role[key], estimate[key]);
  const byRole = [...profileRoles.map((role) => ({ ...role, isProfile: true })), ...estimate.byRole];
  return {
    ...estimate,
    calls: sum("calls"),
    inputTokens: sum("inputTokens"),
    outputTokens: sum("outputTokens"),
    byRole,
  };
}

export function formatEstimate(estimate: Estimate): string {
  const formatCost = ({ calls, inputTokens, outputTokens }: Omit<Estimate, "mode" | "rows" | "byRole">) =>
    `${formatCount(calls, "call")}, ${formatNumber(inputTokens)} tokens in, ${formatNumber(outputTokens)} out`;
  return [
    `${formatNumber(estimate.rows)} rows in ${estimate.mode} mode take about ${formatCost(estimate)}.`,
    ...estimate.byRole.map(
      (roleEstimate) =>
        `  ${roleEstimate.role.padEnd(10)}${formatCost(roleEstimate)} (${roleEstimate.model}${roleEstimate.isProfile ? ", once, for the profile" : ""})`,
    ),
    "That is if every row is kept, at four bytes to a token. Rejected rows and a model's reasoning come on top.",
  ].join("\n");
}
