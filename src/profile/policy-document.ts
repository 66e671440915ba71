import { ApidrillError, getErrorMessage } from "../core/errors.js";
import { memoize } from "../core/memoize.js";
import { readText } from "../core/text-file.js";
import { scrubText } from "../privacy/scrub.js";
import type { PolicyEntries } from "./profile.js";

/** The document goes into every row, so a longer one is probably the wrong file. */
const MAX_DOCUMENT_LENGTH = 200_000;

/** Reads a policy in prose. Secrets and personal data are replaced, since rows may hold none. */
export async function readPolicyDocument(file: string): Promise<{ text: string }> {
  const createError = (reason: string, cause?: unknown) =>
    new ApidrillError("bad-profile", `Cannot read the policy document ${file}: ${reason}`, { cause });
  const content = await readText(file).catch((cause: unknown) => {
    throw createError(getErrorMessage(cause), cause);
  });
  const text = content.replace(/\r\n?/g, "\n").trim();
  if (!text) throw createError("it is empty.");
  if (text.startsWith("%PDF") || text.includes("\0")) throw createError("it is not text. Save it as text or Markdown.");
  if (text.length > MAX_DOCUMENT_LENGTH) throw createError(`it has more than ${MAX_DOCUMENT_LENGTH} characters.`);
  return { text: scrubText(text) };
}

/** The document's text, once it has been loaded. */
export const getDocumentText = (policy: PolicyEntries | undefined): string | undefined =>
  typeof policy?.document === "object" ? policy.document.text : undefined;

/** Created on first use, since loading its rules would slow every start. */
const getSentenceSegmenter = memoize((locale: string) => new Intl.Segmenter(locale, { granularity: "sentence" }));

/** Returns the sentences of a text or Markdown document. A heading counts as one. */
export const splitSentences = (document: string): string[] =>
  document
    .split(/\n(?=\s*(?:\n|[-*+•#|]|\d+[.)、]))|(?<=^#.*)\n/m)
    .map((block) => block.replace(/^\s*(?:[-*+•]|\d+[.)、])\s+/, "").replace(/\s+/g, " "))
    .filter((block) => block.trim())
    .flatMap((block) => Array.from(getSentenceSegmenter("en").segment(block), ({ segment }) => segment.trim()))
    .filter((sentence) => /\p{L}/u.test(sentence));
