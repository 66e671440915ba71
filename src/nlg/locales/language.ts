import type { Clause, Reply, Speech, SystemPromptData, Value } from "./phrases.js";
import type { PolicyPhrases } from "./policy-phrases.js";
import type { RenderContext } from "./render-context.js";
import type { SmallTalk } from "./small-talk.js";
import type { Vocabulary } from "./vocabulary.js";

/** The `language` export of the `index.ts` in a language's directory. */
export interface Language {
  code: string;
  vocabulary: Vocabulary;
  grammar: Grammar;
}

/** Renders phrase structures as text in one language. All output then goes through `RenderContext.finalizeText`. */
export interface Grammar {
  renderSpeech(speech: Speech, context: RenderContext): string;
  renderReplies(replies: Reply[], context: RenderContext): string;
  smallTalk: SmallTalk;
  connectives: Connectives;
  policy: PolicyPhrases;
  /** Renders `clause` as a bare verb phrase: "cancel order 12". */
  renderAction(clause: Clause, context: RenderContext): string;
  /** Renders the parts of a system prompt. The `context` part is empty if `promptData.current` is empty. */
  renderSystemPrompt(promptData: SystemPromptData, context: RenderContext): SystemPromptParts;
  /** Renders a value for a placeholder in a profile's `phrasings`, which supply the surrounding words. */
  renderValue(value: Value, context: RenderContext): string;
  /** Returns how an item can be named after `precedingText` in such a template. `verb` is the operation's. */
  classifyPlaceholder(precedingText: string, verb: string): PlaceholderForm;
}

/** `nounPhrase` also admits a description such as "that order"; the others admit only the bare name or key. */
export type PlaceholderForm = "nounPhrase" | "nameOrKey" | "name" | "key";

/** What the composer puts around a script's sentences, in the syntax of a script's templates. */
export interface Connectives {
  greeting: string;
  thanks: string;
  relatedFollowup: string;
  unrelatedFollowup: string;
  secondRequest: string;
  /** Precedes a request that is to be done after the one before it, in the same message. */
  nextRequest: string;
  /** `{goal}` is a scenario's. */
  refusal: readonly string[];
  /** Inserted between sentences. */
  separator: string;
}

export interface SystemPromptParts {
  role: string;
  /** Each part has `valueText`, for a profile's placeholders, and a full `sentence`. */
  date: { valueText: string; sentence: string };
  user: { valueText: string; sentence: string };
  context: { valueText: string; sentence: string };
  /** Inserted between the sentences. */
  separator: string;
}
