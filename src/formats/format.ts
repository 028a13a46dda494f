import type { Document } from "../text/document.js";
import type { Source } from "./source.js";
import type { Tally } from "./tally.js";

/** What a file's offsets count. */
export type OffsetUnit = "code-points" | "utf16";

/** How well a file fits a format. The best fit wins, and two equal best fits are an error. */
export const Fit = { none: 0, fallback: 1, possible: 2, content: 3, name: 4, dialect: 5 } as const;
export type Fit = (typeof Fit)[keyof typeof Fit];

export interface Reading {
  /** Whether the user named the format, so that nothing about it was guessed. */
  stated: boolean;
  offsets: OffsetUnit;
  lines: boolean;
  marks: boolean;
  tagColumn?: number;
  tally: Tally;
}

export interface Writing {
  /** That of the output's name, or empty for a stream. */
  extension: string;
  offsets: OffsetUnit;
  tally: Tally;
}

/** One record of a file. Parsing is put off, so that a record that throws `BadRecord` does not end the file. */
export type Entry = () => Document;

/** A checked document, and how messages name it. */
export interface Placed {
  document: Document;
  place: string;
}

export interface Format {
  /** An output with one of these extensions is written in this format. */
  extensions: readonly string[];
  /** Whether it has a place for classes, scores and other fields. Where not, `write` counts them as left out. */
  holdsFields: boolean;
  fit(source: Source, reading: Reading): Promise<Fit>;
  read(source: Source, reading: Reading): AsyncIterable<Entry>;
  write(documents: AsyncIterable<Placed>, writing: Writing): AsyncIterable<string>;
}
