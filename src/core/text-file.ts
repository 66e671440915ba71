import { createReadStream } from "node:fs";
import { readFile } from "node:fs/promises";
import { pipeline, type Readable } from "node:stream";
import { DecodeStream, decodeBuffer } from "encoding-sniffer";

// A byte-order mark takes precedence over the encoding label, so UTF-16 files from PowerShell are decoded correctly.
const UTF8_UNLESS_BOM = { transportLayerEncodingLabel: "utf-8" };

export const decodeText = (bytes: Buffer): string => decodeBuffer(bytes, UTF8_UNLESS_BOM);

export const readText = async (path: string): Promise<string> => decodeText(await readFile(path));

/** The file as a stream of strings. A failure to read surfaces as an error on the returned stream. */
export const streamText = (path: string): Readable =>
  pipeline(createReadStream(path), new DecodeStream(UTF8_UNLESS_BOM), () => {});

export interface Line {
  file: string;
  /** Counted from 1. */
  number: number;
  text: string;
}

/** The lines of a file that are not blank. `readline` would also break at U+2028, which JSON text may hold. */
export async function* readLines(file: string): AsyncGenerator<Line> {
  let lineNumber = 0;
  let remainder = "";
  for await (const chunk of streamText(file)) {
    const texts = (remainder + chunk).split("\n");
    remainder = texts.pop() as string;
    for (const text of texts) {
      lineNumber++;
      if (text.trim()) yield { file, number: lineNumber, text };
    }
  }
  if (remainder.trim()) yield { file, number: lineNumber + 1, text: remainder };
}
