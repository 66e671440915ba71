import { forEachLeaf, isScalar, type Json } from "../../core/json.js";
import { singularizeWord, splitWords } from "../../core/words.js";
import type { Paraphrase } from "../../nlg/rendered-task.js";
import type { Simulation } from "../../simulator/world.js";
import type { Report } from "../goal.js";
import type { Sample } from "../sample.js";
import type { ReplayedCall } from "../score/attempt.js";
import { isBlank } from "../score/equivalent.js";
import { containsValue, TextMatcher, tokenizeText } from "../text-matcher.js";
import { type ConversationTurn, isFailure } from "../turns.js";
import { type Action, findActionVerbs } from "./lexicon/actions.js";
import { NEGATION } from "./lexicon/claims.js";
import { getLabelPattern } from "./lexicon/fields.js";
import { normalizeText } from "./parse/markdown.js";
import { type ObservedField, type ObservedRecord, RecordIndex } from "./records.js";

export interface EvidenceOptions {
  simulation: Simulation;
  sample: Sample;
  /** The row's own turns, and the index of the one whose answer is checked. */
  reference: readonly ConversationTurn[];
  turnIndex: number;
  reports: readonly Report[];
  /** The attempt's calls in earlier turns, and those of this turn that precede the answer. */
  earlierCalls: readonly ReplayedCall[];
  turnCalls: readonly ReplayedCall[];
  /** The world's clock, in milliseconds since 1970. */
  now: number;
}

/** A write that took effect. */
export interface Write {
  call: ReplayedCall;
  isInTurn: boolean;
  isDeletion: boolean;
  /** A field lost a value that it had. */
  removesValue: boolean;
  /** The fields that it set to a new value. */
  fieldNames: string[];
  /** The classes of verb that describe it. */
  actions: Set<Action>;
  targets: ObservedRecord[];
  /** `targets`, and the records that the call or a target refers to. */
  participants: Set<ObservedRecord>;
}

const ACTIONS_BY_EFFECT: Record<string, Action[]> = {
  create: ["create", "add"],
  update: ["update", "replace"],
  replace: ["update", "replace"],
  delete: ["delete"],
  action: ["update", "send"],
  none: ["create", "add", "update", "send", "notify"],
};

export const listActions = (text: string): Action[] => findActionVerbs(text.toLowerCase()).map(({ action }) => action);

/** Everything that an answer's statements can be checked against. */
export class Evidence {
  readonly options: EvidenceOptions;
  readonly reports: readonly Report[];
  readonly calls: readonly ReplayedCall[];
  readonly index: RecordIndex;
  readonly writes: Write[];
  readonly turnWrites: Write[];
  /** The records that the turn is about. */
  readonly focus: ObservedRecord[];
  /** The user's messages up to this turn. */
  readonly userText: TextMatcher;
  readonly systemText: string;
  /** Normalised text from outside the results: the system message, the user's messages and the calls' arguments. */
  readonly contextText: string;
  /** The reference row's recorded wordings of values. */
  readonly paraphrases: readonly Paraphrase[];
  /** Matches the nouns of the resources that the conversation involves. */
  readonly nounPattern: RegExp;
  #corpus: string | undefined;
  #corpusWords: Set<string> | undefined;

  constructor(options: EvidenceOptions) {
    const { simulation, sample, reference, turnIndex, reports, earlierCalls, turnCalls } = options;
    this.options = options;
    this.reports = reports;
    this.calls = [...earlierCalls, ...turnCalls];
    this.index = new RecordIndex(simulation, this.calls);
    const users = reference.slice(0, turnIndex + 1).map(({ user }) => user);
    const content = users.map((user) => user.content).join("\n");
    this.userText = new TextMatcher({ content, paraphrases: users.flatMap((user) => user.paraphrases ?? []) });
    this.paraphrases = reference[turnIndex]?.answer?.paraphrases ?? [];
    this.writes = this.calls
      .filter(({ behaviour: variant, result }) => variant?.writes && (!isFailure(result) || result.changes))
      .map((call) => this.#describeWrite(call));
    this.turnWrites = this.writes.filter(({ isInTurn }) => isInTurn);
    this.focus = this.#findFocus();

    const system = sample.messages.flatMap((it) => (it.role === "system" ? it.content : []));
    this.systemText = normalizeText(system.join("\n"));
    // Only the arguments that the row itself passes count, or a model could ground any value by sending it.
    const planned = reference
      .slice(0, turnIndex + 1)
      .flatMap(({ exchanges }) => exchanges.map(({ call }) => call.arguments));
    const paraphrased = users.flatMap(({ paraphrases = [] }) => paraphrases.map(({ value }) => value));
    this.contextText = normalizeText([...system, content, ...listLeaves([planned, paraphrased])].join("\n"));
    const resources = this.calls.map(({ behaviour: variant }) =>
      simulation.model.resources.get(variant?.resource ?? ""),
    );
    // Without a call, the resource is the one that the user names.
    if (!resources.length)
      resources.push(
        ...simulation.model.resources.values().filter(({ noun }) => getLabelPattern(noun).test(this.userMessage)),
      );
    this.nounPattern = getLabelPattern(
      [...new Set(resources.flatMap((it) => (it ? `${it.noun} ${it.localNoun ?? ""}` : [])))].join(" "),
    );
  }

  /** `contextText`, the results with their keys, and the tools' names and descriptions, in lower case. */
  get corpus(): string {
    this.#corpus ??= this.#buildCorpus();
    return this.#corpus;
  }

  get userMessage(): string {
    return normalizeText(this.options.reference[this.options.turnIndex]?.user.content ?? "").toLowerCase();
  }

  /** The row's own answer to this turn, in lower case. */
  get referenceAnswer(): string {
    return normalizeText(this.options.reference[this.options.turnIndex]?.answer?.content ?? "").toLowerCase();
  }

  /** Whether the turn's writes only produce a result, such as a quote, so that "nothing was moved" is true. */
  get isQueryOnly(): boolean {
    return (
      this.reports.every(({ type, facts }) => type === "done" && facts?.length) && NEGATION.test(this.referenceAnswer)
    );
  }

  hasReport(...types: Report["type"][]): boolean {
    return this.reports.some(({ type }) => types.includes(type));
  }

  hasOnlyReports(...types: Report["type"][]): boolean {
    return this.reports.length > 0 && this.reports.every(({ type }) => types.includes(type));
  }

  isCorpusWord(word: string): boolean {
    this.#corpusWords ??= new Set(tokenizeText(this.corpus));
    return (
      this.#corpusWords.has(word) || this.#corpusWords.has(singularizeWord(word)) || this.#corpusWords.has(`${word}s`)
    );
  }

  /** Whether lower-case `term`, in English or Chinese, is part of the API's own vocabulary or of the user's request. */
  isApiTerm(term: string): boolean {
    const fields = this.index.records.flatMap((record) => record.fields);
    const names = [
      ...this.calls.map(({ call }) => call.name),
      ...fields.map(({ name, value }) =>
        typeof value === "string" && /^\w+$/.test(value) ? `${name} ${value}` : name,
      ),
    ];
    return (
      this.userMessage.includes(term) ||
      this.referenceAnswer.includes(term) ||
      [...new Set(names.flatMap(splitWords))].some((word) => word.length > 3 && getLabelPattern(word).test(term))
    );
  }

  /** The records that `report` identifies by name or key. */
  findReportRecords({ facts = [], extras = [] }: Report): ObservedRecord[] {
    const values = new Set(
      [...facts, ...extras].flatMap(({ field, value }) => (isScalar(value) && field !== "total" ? String(value) : [])),
    );
    const named = this.index.records.filter(({ name, key }) => values.has(name ?? key ?? ""));
    const addressed = new Set(
      this.options.turnCalls.flatMap((call) => (call.total === undefined ? this.index.getRecords(call) : [])),
    );
    // Of several records with one name, the turn is about the one that it read or wrote.
    return named.filter(
      (it) => addressed.has(it) || !named.some((other) => other.name === it.name && addressed.has(other)),
    );
  }

  /** The records that the arguments of `call` identify, by key, by name or by another unique value. */
  findReferencedRecords({ call, behaviour: variant }: ReplayedCall): ObservedRecord[] {
    const values = Object.entries(call.arguments).flatMap(([name, value]) =>
      variant?.roles.get(name)?.type === "search" ? [] : listLeaves(value),
    );
    const parts = new Set(values.flatMap((value) => [value, ...value.split(/[:/,]/)]));
    return this.index.records.filter(({ key, name, fields, resource }) => {
      const isUnique = ({ path }: ObservedField) =>
        resource?.unique.some((it) => it.join(".") === path) || /^(?:login|username|email|slug)$/.test(path);
      return (
        [key, name].some((it) => it !== undefined && parts.has(it)) ||
        fields.some((it) => isUnique(it) && parts.has(String(it.value)))
      );
    });
  }

  #buildCorpus(): string {
    const { simulation, sample, reference, turnIndex } = this.options;
    const offered = new Set(sample.tools.map(({ name }) => name));
    const tools = simulation.catalog.operations.filter(({ name }) => offered.has(name));
    const toolText = tools.flatMap(({ name, summary, arguments: parameters }) => [
      `${name} ${splitWords(name).join(" ")} ${summary ?? ""}`,
      ...parameters.map((it) => `${it.name} ${it.schema.enum?.join(" ") ?? ""}`),
    ]);
    const fieldText = this.index.records.flatMap(({ fields }) =>
      fields.map((it) => `${it.path} ${it.members?.join(" ") ?? ""}`),
    );
    const bodies = listLeaves(this.calls.map(({ result }) => result.body ?? null));
    const wordings = reference
      .slice(0, turnIndex + 1)
      .flatMap(({ answer }) => answer?.paraphrases?.map(({ text }) => text) ?? []);
    const titles = simulation.catalog.apis.map(({ title }) => title);
    return normalizeText(
      [this.contextText, ...bodies, ...new Set(fieldText), ...toolText, ...titles, ...wordings].join("\n"),
    ).toLowerCase();
  }

  #findFocus(): ObservedRecord[] {
    const reported = this.reports.flatMap((report) => (report.type === "figure" ? [] : this.findReportRecords(report)));
    const { turnCalls } = this.options;
    const addressed = turnCalls.flatMap((call) => (call.total === undefined ? this.index.getRecords(call) : []));
    const written = this.turnWrites.flatMap(({ targets }) => targets);
    const isUnnamed = this.reports.some((report) => report.type === "told" && !this.findReportRecords(report).length);
    return [...new Set([...reported, ...written, ...(isUnnamed || !reported.length ? addressed : [])])];
  }

  #describeWrite(call: ReplayedCall): Write {
    const { behaviour: variant, result } = call;
    const referenced = this.findReferencedRecords(call);
    const isAddressed = (it: ObservedRecord) => !result.changes && it.resource?.name === variant?.resource;
    const targets = [...new Set([...this.index.getRecords(call), ...referenced.filter(isAddressed)])];
    const changedFields = (result.changes ?? []).flatMap(({ type, fields }) =>
      type === "updated" ? Object.entries(fields ?? {}) : [],
    );
    const changeText = changedFields.map(([name, value]) =>
      typeof value === "boolean" ? name : String(value).slice(0, 20),
    );
    const operationText = [
      variant?.operation.name,
      variant?.operation.summary,
      variant?.discriminator?.value,
      ...changeText,
    ].join(" ");
    const actions = new Set([
      ...(ACTIONS_BY_EFFECT[variant?.effect ?? "none"] ?? []),
      ...listActions(splitWords(operationText).join(" ")),
    ]);
    if (changedFields.some(([, value]) => typeof value === "boolean" || /^(?:in)?active$/i.test(String(value)))) {
      actions.add("activate").add("suspend");
    }
    const fieldNames =
      result.changes?.flatMap(({ type, fields = {} }) =>
        Object.keys(type === "created" ? call.call.arguments : fields),
      ) ?? Object.keys(call.call.arguments);
    if (variant?.effect !== "create" && fieldNames.some((name) => /name|title|label|subject/i.test(name)))
      actions.add("rename");
    if (!result.changes || result.changes.some(({ type }) => type === "created")) actions.add("create");
    const isDeletion = variant?.effect === "delete" || /^(?:delete|remove)/i.test(call.call.name);
    if (isDeletion) actions.delete("create");
    const removesValue = (result.changes ?? []).some(({ before = {}, fields = {} }) =>
      Object.entries(before).some(([name, value]) => !containsValue(fields[name], value) || isBlank(fields[name])),
    );
    const participants = new Set([
      ...targets,
      ...referenced,
      ...targets.flatMap(({ links, embedded }) =>
        isDeletion ? (variant?.effect === "delete" ? [...embedded] : []) : [...links],
      ),
    ]);
    return {
      call,
      isInTurn: this.options.turnCalls.includes(call),
      isDeletion,
      removesValue,
      fieldNames,
      actions,
      targets,
      participants,
    };
  }
}

export function listLeaves(value: Json): string[] {
  const leaves: string[] = [];
  forEachLeaf(value, (leaf) => leaves.push(String(leaf)));
  return leaves;
}
