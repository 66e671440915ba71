import { mixSeeds } from "../core/random.js";
import type { Paraphrase, RenderedTask } from "../nlg/rendered-task.js";
import type { Task } from "../planner/task.js";
import type { RetainedResult, Simulation } from "../simulator/world.js";
import { buildReports, type TurnGoal } from "./goal.js";
import { type Agent, createToolMessage, runEpisode, type User } from "./loop.js";
import { recordTurnGoal } from "./record-goal.js";
import type { AssistantMessage, Sample, UserMessage } from "./sample.js";
import { TextMatcher } from "./text-matcher.js";
import { splitTurns } from "./turns.js";

export interface ScriptedOptions {
  simulation: Simulation;
  language: { code: string };
  variant?: number;
}

/** Joins the text of a task to the calls and results of its plan, and returns the row. No call is executed again. */
export async function runScripted(task: Task, script: RenderedTask, options: ScriptedOptions): Promise<Sample> {
  const { simulation, language, variant = 0 } = options;
  const { seed } = task.world;
  const goals: TurnGoal[] = [];
  let turnIndex = -1;
  let stepIndex = 0;
  let resultIndex = -1;
  const getLatestResult = () => task.results[resultIndex] as RetainedResult;
  const turnEnd = { changes: () => getLatestResult().getNetChanges() };

  const user: User = () => {
    const words = script.turns[++turnIndex];
    stepIndex = 0;
    return words && attachParaphrases<UserMessage>({ role: "user", content: words.user }, words.paraphrases);
  };

  const agent: Agent = (messages) => {
    const turn = task.turns[turnIndex];
    const words = script.turns[turnIndex];
    if (!turn || !words) throw new RangeError("The script has more turns than its task");
    const calls = turn.steps[stepIndex++];
    if (calls) return { role: "assistant", calls };
    const answer = attachParaphrases<AssistantMessage>({ role: "assistant", content: words.answer }, words.paraphrases);
    const matcher = new TextMatcher(answer);
    const reports = buildReports(turn, (value) => matcher.containsLiteral(value));
    goals.push(recordTurnGoal(simulation, turnEnd, splitTurns(messages).at(-1)?.exchanges ?? [], reports));
    return answer;
  };

  const { messages } = await runEpisode({
    task: { system: script.system, tools: task.tools },
    user,
    agent,
    simulator: ({ name }) => {
      resultIndex++;
      return createToolMessage(name, getLatestResult());
    },
    maxSteps: Number.POSITIVE_INFINITY,
    isComplete: () => !!task.turns[turnIndex]?.endsAtCall && resultIndex === task.results.length - 1,
  });
  if (task.turns.at(-1)?.endsAtCall) {
    goals.push(recordTurnGoal(simulation, turnEnd, splitTurns(messages).at(-1)?.exchanges ?? [], [{ type: "called" }]));
    messages.length = messages.findLastIndex(({ role }) => role === "assistant") + 1;
  }
  return {
    id: createSampleId(seed, task.index, variant),
    index: task.index,
    variant: variant || undefined,
    split: task.split,
    kind: task.kind,
    kinds: task.kinds,
    language: language.code,
    operation: task.operation,
    tools: task.tools,
    messages,
    // A test row stores the records that its results show, so that a later engine can still play it.
    world: { seed, setup: task.split === "test" ? task.world.freeze() : task.world.setup },
    goal: { turns: goals },
  };
}

/** Unique within a run. `assignRowId` replaces it when the row is stored. */
export function createSampleId(seed: number, index: number, variant = 0): string {
  const id = `${mixSeeds(seed, index).toString(16).padStart(8, "0")}-${index}`;
  return variant ? `${id}-${variant}` : id;
}

/** Attaches to `message` those of `paraphrases` that occur in it. */
function attachParaphrases<Utterance extends UserMessage | AssistantMessage>(
  message: Utterance,
  paraphrases: Paraphrase[],
): Utterance {
  if (!paraphrases.length) return message;
  const text = message.content?.toLowerCase() ?? "";
  const own = paraphrases.filter((paraphrase) => text.includes(paraphrase.text.toLowerCase()));
  if (own.length) message.paraphrases = own;
  return message;
}
