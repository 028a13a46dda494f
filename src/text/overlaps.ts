import type { Range, Span } from "./document.js";

/** Keeps each range that overlaps none kept before it, and gives them in the order of the text. */
export function withoutOverlaps<Item extends Range>(bestFirst: readonly Item[]): Item[] {
  const taken = new Uint8Array(bestFirst.reduce((length, { end }) => Math.max(length, end), 0));
  const kept: Item[] = [];
  for (const item of bestFirst) {
    if (taken.subarray(item.start, item.end).includes(1)) continue;
    taken.fill(1, item.start, item.end);
    kept.push(item);
  }
  return kept.sort((a, b) => a.start - b.start);
}

/** A model's spans do not overlap, so of examples that do, the longest is learned. */
export function longestOf<Item extends Span>(spans: readonly Item[]): Item[] {
  const length = ({ start, end }: Range): number => end - start;
  return withoutOverlaps(
    spans.toSorted((a, b) => length(b) - length(a) || a.start - b.start || (a.label < b.label ? -1 : 1)),
  );
}
