import { getAssistantPolicy } from "../simulator/policy/policy.js";
import type { Simulation } from "../simulator/world.js";
import type { AnswerJudge } from "./judge.js";
import { formatBreach, replayUnderPolicy } from "./policy/monitor.js";
import { checkAuthentication, checkHandoff, omitProceduralCalls } from "./policy/scoring.js";
import type { RewardMode } from "./reward-mode.js";
import { isPlayable, type Message, type Playable, type Sample } from "./sample.js";
import { AnswerScorer } from "./score/answers.js";
import { replayAttempt } from "./score/attempt.js";
import { BehaviorScorer } from "./score/behavior.js";
import { type FailureReason, findFailure, type Part } from "./score/findings.js";
import { type CheckedAttempt, computePartialReward } from "./score/partial-reward.js";
import { restoreScriptedMessages } from "./user-model.js";

export type Score =
  | { checkable: false; reward: null; reason: "no-checkable-goal" }
  | {
      checkable: true;
      /** 1 when every check passes. Otherwise 0 or, with `reward: "partial"`, a value below 1. */
      reward: number;
      /** The share of each part's checks that passed; 1 for a part with none. */
      parts: Record<Part, number>;
      reason?: FailureReason;
      /** May reveal the task's answer, so it is never shown to the agent. */
      detail?: string;
    };

export interface ScoreOptions {
  simulation: Simulation;
  /** The row that sets the task. */
  sample: Sample;
  /** The attempt. Its calls are replayed, so tool results may be omitted. */
  messages: readonly Message[];
  /** Defaults to `binary`. `partial` credits the required work that a failed attempt did. */
  reward?: RewardMode;
  /**
   * By default, a check that the answer in `sample` fails is not applied to `messages`. Pass false to validate a
   * `sample` whose answers are not yet known to be correct.
   */
  trustsReference?: boolean;
}

const NOT_CHECKABLE = { checkable: false, reward: null, reason: "no-checkable-goal" } as const;

function computeScore(checked: CheckedAttempt, mode: RewardMode = "binary"): Score {
  const { findings, attempt, sample } = checked;
  const computeShare = (part: Part) => {
    const partFindings = findings.filter((finding) => finding.part === part);
    return partFindings.length ? partFindings.filter(({ fault }) => !fault).length / partFindings.length : 1;
  };
  const parts = {
    state: computeShare("state"),
    calls: computeShare("calls"),
    conduct: computeShare("conduct"),
    answer: computeShare("answer"),
  };
  const failure = findFailure(findings, attempt, sample);
  if (!failure) return { checkable: true, reward: 1, parts };
  return { checkable: true, reward: mode === "partial" ? computePartialReward(checked, parts) : 0, parts, ...failure };
}

function runChecks(options: ScoreOptions, sample: Playable): CheckedAttempt {
  const { simulation, trustsReference = true } = options;
  const messages = restoreScriptedMessages(options.messages);
  const attempt = replayAttempt(simulation, sample, messages);
  const answers = new AnswerScorer(simulation, sample, attempt, trustsReference);
  const policy = getAssistantPolicy(simulation);
  const policyReplay = replayUnderPolicy(simulation, sample, messages);
  const behaviorFindings = policy
    ? [
        ...new BehaviorScorer(simulation, ...omitProceduralCalls(policy, sample, attempt), trustsReference).check(),
        ...checkAuthentication(policy, sample, policyReplay),
        ...checkHandoff(policy, sample, attempt),
      ]
    : [...new BehaviorScorer(simulation, sample, attempt, trustsReference).check()];
  const breach = policyReplay.firstBreach;
  if (breach) behaviorFindings.push({ turn: 0, part: "conduct", fault: "policy-breach", detail: formatBreach(breach) });
  const findings = [...behaviorFindings, ...sample.goal.turns.map((_, turn) => answers.check(turn))];
  return { sample, attempt, answers, findings };
}

/** Scores an attempt at a row's task by its outcome, whatever calls led there. */
export function scoreEpisode(options: ScoreOptions): Score {
  const { sample, reward } = options;
  return isPlayable(sample) ? computeScore(runChecks(options, sample), reward) : { ...NOT_CHECKABLE };
}

/**
 * As `scoreEpisode`, with `judge` in place of the rules for prose. It is consulted only where every other check has
 * passed, so it can never reward a wrong state or a wrong call. If it throws, so does this, and there is no score.
 */
export async function scoreEpisodeWithJudge(options: ScoreOptions, judge: AnswerJudge | undefined): Promise<Score> {
  const { sample, reward } = options;
  if (!judge || !isPlayable(sample)) return scoreEpisode(options);
  const checked = runChecks(options, sample);
  if (checked.findings.some(({ fault, isProse }) => fault && !isProse)) return computeScore(checked, reward);
  const findings = await Promise.all(
    checked.findings.map((finding) => (finding.isProse ? checked.answers.judge(finding.turn, judge) : finding)),
  );
  return computeScore({ ...checked, findings }, reward);
}
