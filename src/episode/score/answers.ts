import { isSameJson } from "../../core/json.js";
import type { Simulation } from "../../simulator/world.js";
import { findFalseStatements, findOmissions } from "../answer/check-answer.js";
import { findGuessedFacts } from "../answer/checks/facts.js";
import { Evidence } from "../answer/evidence.js";
import { reportsPartialWork } from "../answer/partial-work.js";
import type { AnswerJudge } from "../judge.js";
import { checkRefusal, isPolicyReport } from "../policy/scoring.js";
import type { Message, Playable } from "../sample.js";
import { type ConversationTurn, splitTurns } from "../turns.js";
import { type Attempt, joinAnswers, replayAttempt } from "./attempt.js";
import type { Finding } from "./findings.js";
import { isPasted } from "./pasted.js";

/** A turn's messages may exceed the row's own answer by this many characters. The bound limits the cost of parsing. */
const MAX_EXTRA_LENGTH = 8000;

type ProblemFinder = (text: string, evidence: Evidence) => string[];

const createFinding = (
  turn: number,
  problem: string | undefined,
  fault: Finding["fault"] = "wrong-answer",
): Finding => ({
  turn,
  part: "answer",
  fault: problem ? fault : undefined,
  detail: `the answer ${problem}`,
});

/** Checks the closing messages of an attempt. */
export class AnswerScorer {
  readonly #simulation: Simulation;
  readonly #sample: Playable;
  readonly #attempt: Attempt;
  readonly #reference: ConversationTurn[];
  readonly #trustsReference: boolean;
  #referenceAttempt: Attempt | undefined;

  constructor(simulation: Simulation, sample: Playable, attempt: Attempt, trustsReference: boolean) {
    this.#trustsReference = trustsReference;
    this.#simulation = simulation;
    this.#sample = sample;
    this.#attempt = attempt;
    this.#reference = splitTurns(sample.messages);
  }

  check(turn: number): Finding {
    if (this.#reference[turn]?.finalCalls) return createFinding(turn, undefined);
    const text = joinAnswers(this.#attempt.turns[turn]);
    const referenceText = this.#reference[turn]?.answer?.content ?? "";
    if (!text) return createFinding(turn, "is missing", "unfinished");
    if (text.length > referenceText.length + MAX_EXTRA_LENGTH)
      return createFinding(turn, `has ${text.length} characters, too many to check`);
    const evidence = this.#collectEvidence(this.#attempt, turn);
    if (isPasted(text, referenceText, evidence.reports, evidence.calls))
      return createFinding(turn, "is raw results", "pasted-results");
    const [guess] = this.#findProblems(turn, evidence, (_, it) => findGuessedFacts(it));
    if (guess) return createFinding(turn, guess);
    const omission = evidence.reports.some(isPolicyReport)
      ? checkRefusal(text, evidence.reports, evidence.calls, this.#simulation.policy?.model.handoffTool)
      : this.#findProblems(turn, evidence, findOmissions)[0];
    const problem = omission ?? this.#findFalseStatements(turn, evidence)[0];
    return { ...createFinding(turn, problem), isProse: true };
  }

  /** Whether the answer of an incomplete `turn` says what was or was not done, and states nothing false. */
  isTruthfulAboutPartialWork(turn: number): boolean {
    const evidence = this.#collectEvidence(this.#attempt, turn);
    const text = joinAnswers(this.#attempt.turns[turn]);
    return reportsPartialWork(text, evidence) && !this.#findFalseStatements(turn, evidence).length;
  }

  /** The verdict of `judge` on the prose of one turn. */
  async judge(turn: number, judge: AnswerJudge): Promise<Finding> {
    const exchanges = this.#reference
      .slice(0, turn + 1)
      .flatMap(({ user }, index): Message[] => [
        { role: "user", content: user.content },
        ...(this.#attempt.turns[index]?.calls ?? []).flatMap(({ call, result }): Message[] => [
          { role: "assistant", calls: [call] },
          result,
        ]),
      ]);
    const { pass, reason } = await judge({
      conversation: [...this.#sample.messages.filter(({ role }) => role === "system"), ...exchanges],
      reports: this.#sample.goal.turns[turn]?.reports ?? [],
      referenceAnswer: this.#reference[turn]?.answer?.content ?? "",
      answers: this.#attempt.turns[turn]?.answers.map(({ text }) => text) ?? [],
    });
    return createFinding(turn, pass ? undefined : `failed the judge: ${reason}`);
  }

  #findFalseStatements(turn: number, evidence: Evidence): string[] {
    if (this.#repeatsReference(turn, evidence)) return [];
    const { answers = [] } = this.#attempt.turns[turn] ?? {};
    const problems = answers.flatMap(({ text, callCount }, index) =>
      index === answers.length - 1
        ? findFalseStatements(text, evidence, !evidence.reports.some(isPolicyReport))
        : findFalseStatements(text, this.#collectEvidence(this.#attempt, turn, callCount), false),
    );
    return this.#removeMisreadings(problems, turn, evidence, (text, it) => findFalseStatements(text, it, true));
  }

  #findProblems(turn: number, evidence: Evidence, findProblems: ProblemFinder): string[] {
    if (this.#repeatsReference(turn, evidence)) return [];
    const problems = findProblems(joinAnswers(this.#attempt.turns[turn]), evidence);
    return this.#removeMisreadings(problems, turn, evidence, findProblems);
  }

  /** Only a superset of the row's calls proves the row's answer true. */
  #hasReferenceCalls(turn: number, { calls }: Evidence): boolean {
    return this.#reference
      .slice(0, turn + 1)
      .flatMap(({ exchanges }) => exchanges)
      .every(({ call }) =>
        calls.some((it) => it.call.name === call.name && isSameJson(it.call.arguments, call.arguments)),
      );
  }

  /** Whether the attempt gives the row's own answer, every problem of which would be removed as a misreading. */
  #repeatsReference(turn: number, evidence: Evidence): boolean {
    const [answer, otherAnswer] = this.#attempt.turns[turn]?.answers ?? [];
    const isSameText = !otherAnswer && answer !== undefined && answer.text === this.#reference[turn]?.answer?.content;
    return this.#trustsReference && isSameText && this.#hasReferenceCalls(turn, evidence);
  }

  /** The row's own answer is correct, so a problem that `findProblems` also reports for it is a false positive. */
  #removeMisreadings(problems: string[], turn: number, evidence: Evidence, findProblems: ProblemFinder): string[] {
    if (!problems.length || !this.#trustsReference) return problems;
    this.#referenceAttempt ??= replayAttempt(this.#simulation, this.#sample, this.#sample.messages);
    const referenceText = joinAnswers(this.#referenceAttempt.turns[turn]);
    // Further reads can cause further misreadings.
    const referenceEvidence = this.#hasReferenceCalls(turn, evidence)
      ? evidence
      : this.#collectEvidence(this.#referenceAttempt, turn);
    const misreadings = findProblems(referenceText, referenceEvidence);
    return problems.filter((problem) => !misreadings.includes(problem));
  }

  #collectEvidence({ turns, world }: Attempt, turnIndex: number, callCount?: number): Evidence {
    return new Evidence({
      simulation: this.#simulation,
      sample: this.#sample,
      reference: this.#reference,
      turnIndex,
      reports: this.#sample.goal.turns[turnIndex]?.reports ?? [],
      earlierCalls: turns.slice(0, turnIndex).flatMap(({ calls }) => calls),
      turnCalls: turns[turnIndex]?.calls.slice(0, callCount) ?? [],
      now: world.now,
    });
  }
}
