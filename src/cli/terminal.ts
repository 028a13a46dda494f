import { styleText } from "node:util";
import { printable } from "../formats/printable.js";
import type { TaggedDocument } from "../index.js";

const COLOURS = ["cyan", "yellow", "green", "magenta", "blue", "red"] as const;

export { printable };

export function percent(fraction: number): string {
  return (100 * fraction).toFixed(2);
}

/** The first column is aligned left, and the others right. */
export function table(rows: string[][]): string {
  const cells = rows.map((row) => row.map(printable));
  const widths = cells[0].map((_, column) => Math.max(...cells.map((row) => row[column].length)));
  const pad = (cell: string, column: number): string => cell[column === 0 ? "padEnd" : "padStart"](widths[column]);
  return cells.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

/** A document as a line of markup with scores, and under it any examples behind its spans. */
export function highlight({ text, spans }: TaggedDocument, labels: readonly string[]): string {
  let [line, done] = ["", 0];
  for (const span of spans) {
    const colour = COLOURS[Math.max(0, labels.indexOf(span.label)) % COLOURS.length];
    const mark = styleText(["bold", colour], `[${printable(span.text)}]`);
    line += printable(text.slice(done, span.start)) + mark;
    line += styleText("dim", `{${printable(span.label)} ${span.score.toFixed(2)}}`);
    done = span.end;
  }
  const reasons = spans.flatMap(({ text: found, examples = [] }) =>
    examples.map(({ span, text, weight }) =>
      printable(`  ${found}: ${Math.round(100 * weight)}% from "${span}" in: ${text}`),
    ),
  );
  return [line + printable(text.slice(done)), ...reasons].join("\n");
}
