import type { Range, Span } from "./document.js";
import { countWhile } from "./offsets.js";
import type { WordSpan } from "./tags.js";

export interface Alignment {
  /** In order, and with no overlap. */
  spans: WordSpan[];
  /** How many began or ended inside a word, and now cover all of it. */
  widened: number;
  /** How many were left out for a longer one. */
  overlapped: number;
}

/** Turns the spans that touch some words into runs of those words. */
export function alignSpans(words: readonly Range[], spans: readonly Span[]): Alignment {
  const touching = spans
    .map(({ start, end, label }) => {
      const from = countWhile(words.length, (word) => words[word].end <= start);
      const to = countWhile(words.length, (word) => words[word].start < end);
      return { from, to, label, start, end };
    })
    .filter(({ from, to }) => from < to)
    .sort((a, b) => b.to - b.from - (a.to - a.from) || a.from - b.from || (a.label < b.label ? -1 : 1));

  const taken = new Uint8Array(words.length);
  const kept = touching.filter(({ from, to }) => !taken.subarray(from, to).includes(1) && taken.fill(1, from, to));
  return {
    spans: kept.map(({ from, to, label }) => ({ from, to, label })).sort((a, b) => a.from - b.from),
    widened: kept.filter(({ from, to, start, end }) => words[from].start < start || words[to - 1].end > end).length,
    overlapped: touching.length - kept.length,
  };
}

export function rangeOfWords(words: readonly Range[], { from, to }: Pick<WordSpan, "from" | "to">): Range {
  return { start: words[from].start, end: words[to - 1].end };
}
