import type { Document, Span } from "../text/document.js";
import { offsetsOf } from "../text/offsets.js";
import { splitRuns } from "../text/words.js";
import type { OffsetUnit } from "./format.js";

/** A document's spans, with their offsets as a file counts them. */
export function spansIn({ text, spans = [] }: Document, unit: OffsetUnit): Span[] {
  if (unit === "utf16" || spans.length === 0) return spans;
  const { toCodePoints } = offsetsOf(text);
  return spans.map((span) => ({ ...span, start: toCodePoints(span.start), end: toCodePoints(span.end) }));
}

/** Whether an offset lies outside every word. In a script without spaces, any offset may. */
export function isWordEdge(text: string, offset: number): boolean {
  return splitRuns(text, { start: Math.max(0, offset - 4), end: offset + 4 }).every(
    ({ start, end, unspaced }) => unspaced || offset <= start || offset >= end,
  );
}
