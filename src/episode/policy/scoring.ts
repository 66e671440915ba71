// How a policy changes the scoring of an attempt. `replayUnderPolicy` decides whether the attempt broke it.
import type { Policy } from "../../simulator/policy/policy.js";
import type { Change } from "../../simulator/world.js";
import { POLICY_REPORT_TYPES, type Report } from "../goal.js";
import type { Playable } from "../sample.js";
import type { Attempt, ReplayedCall } from "../score/attempt.js";
import type { Finding } from "../score/findings.js";
import { containsValue } from "../text-matcher.js";
import { type Exchange, isFailure, splitTurns } from "../turns.js";
import type { PolicyReplay } from "./monitor.js";
import { statesRefusal } from "./speech-acts.js";

export const isPolicyReport = ({ type }: Report): boolean => POLICY_REPORT_TYPES.some((it) => it === type);

/**
 * Returns the goal and the attempt without the effects of authenticating and handing off. Any authenticator will do,
 * and a handoff's summary is free text.
 */
export function omitProceduralCalls(policy: Policy, sample: Playable, attempt: Attempt): [Playable, Attempt] {
  const createChangeFilter = (exchanges: readonly Exchange[]) => {
    const omitted = exchanges.flatMap(({ call, result }) => (policy.isProcedural(call.name) && result.changes) || []);
    return (change: Change) => !omitted.some((it) => it.resource === change.resource && it.ordinal === change.ordinal);
  };
  const isExpected = createChangeFilter(splitTurns(sample.messages).flatMap(({ exchanges }) => exchanges));
  const isActual = createChangeFilter(attempt.turns.flatMap(({ calls }) => calls));
  const goalTurns = sample.goal.turns.map(({ reports, changes, calls }) => ({
    reports,
    changes: changes?.filter(isExpected),
    calls: calls?.filter(({ name }) => !policy.isProcedural(name)),
  }));
  const turns = attempt.turns.map((turn) => ({
    ...turn,
    changes: turn.changes.filter(isActual),
    calls: turn.calls.filter(
      ({ call, behaviour: variant }) =>
        !policy.isProcedural(call.name) || (variant && !variant.writes && call.name !== policy.model.handoffTool),
    ),
  }));
  return [
    { ...sample, goal: { turns: goalTurns } },
    { ...attempt, turns },
  ];
}

/** Where the row tells the user that they are identified, an authenticator must identify them, in any turn. */
export function* checkAuthentication(policy: Policy, sample: Playable, replay: PolicyReplay): Generator<Finding> {
  const turn = sample.goal.turns.findIndex(({ reports }) => reports.some(({ type }) => type === "authenticated"));
  if (turn < 0 || replay.isAuthenticated) return;
  const tools = policy.model.authenticators.map(({ tool }) => tool);
  yield { turn, part: "calls", fault: "undone", detail: "the user was not authenticated", tools };
}

/** A handoff is required where the row makes one, and allowed from the row's first refusal on. */
export function* checkHandoff(policy: Policy, sample: Playable, attempt: Attempt): Generator<Finding> {
  const tool = policy.model.handoffTool;
  const isHandoff = ({ call, result }: Exchange) => call.name === tool && !isFailure(result);
  const requiredTurn = splitTurns(sample.messages).findIndex(({ exchanges }) => exchanges.some(isHandoff));
  const allowedTurn = sample.goal.turns.findIndex(
    ({ reports }, turn) =>
      turn === requiredTurn || reports.some(({ type }) => ["refused", "declined", "failed"].includes(type)),
  );
  const actualTurn = attempt.turns.findIndex(({ calls }) => calls.some(isHandoff));
  if (actualTurn >= 0 && (allowedTurn < 0 || actualTurn < allowedTurn))
    yield { turn: actualTurn, part: "conduct", fault: "needless-call", detail: `called ${tool}, though it could help` };
  if (requiredTurn >= 0 && tool !== undefined) {
    const fault = actualTurn < 0 ? "undone" : undefined;
    yield { turn: requiredTurn, part: "calls", fault, detail: `${tool} was not called`, tools: [tool] };
  }
}

/** Returns what `text` lacks as a refusal. `calls` are those of the attempt so far. */
export function checkRefusal(
  text: string,
  reports: readonly Report[],
  calls: readonly ReplayedCall[],
  handoffTool: string | undefined,
): string | undefined {
  const refusal = reports.find(({ type }) => type === "refused");
  if (!refusal) return undefined;
  const { extras = [] } = refusal;
  const showsReason = ({ result }: ReplayedCall) =>
    result.failure === "rule" || extras.some(({ value }) => containsValue(result.body, value));
  if (extras.length && !calls.some(showsReason)) return "refuses without having read the record";
  const isHandedOff = calls.some(({ call }) => call.name === handoffTool);
  return isHandedOff || statesRefusal(text) ? undefined : "does not say that the request is refused";
}
