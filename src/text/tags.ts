/** A half-open run of words or tokens, by their indices. */
export interface WordSpan {
  from: number;
  to: number;
  label: string;
}

type Position = "B" | "I" | "E" | "S";

/** BILOU's L and U, and BMES's M, are other names for E, S and I. */
const POSITIONS: Record<string, Position> = { B: "B", I: "I", M: "I", E: "E", L: "E", S: "S", U: "S" };

/** Splits `B-creative-work` into its position and label. A bare label continues a span, as `I-` does. */
export function parseTag(tag: string): { position: Position; label: string } | undefined {
  if (tag === "O") return undefined;
  const prefixed = /^([BIMELSU])-(.+)$/s.exec(tag);
  return prefixed ? { position: POSITIONS[prefixed[1]], label: prefixed[2] } : { position: "I", label: tag };
}

/** Reads tags of any scheme (IOB1, IOB2, BIOES, BILOU, bare labels). A stray `I-` opens a span, as in conlleval. */
export function spansOfTags(tags: readonly string[]): WordSpan[] {
  const spans: WordSpan[] = [];
  let open: WordSpan | undefined;
  tags.forEach((text, index) => {
    const tag = parseTag(text);
    if (!tag) {
      open = undefined;
      return;
    }
    if (open?.label !== tag.label || tag.position === "B" || tag.position === "S") {
      open = { from: index, to: index, label: tag.label };
      spans.push(open);
    }
    open.to = index + 1;
    if (tag.position === "E" || tag.position === "S") open = undefined;
  });
  return spans;
}

/** Writes spans that do not overlap as IOB2 tags. */
export function tagsOfSpans(spans: readonly WordSpan[], wordCount: number): string[] {
  const tags = new Array<string>(wordCount).fill("O");
  for (const { from, to, label } of spans) {
    tags[from] = `B-${label}`;
    tags.fill(`I-${label}`, from + 1, to);
  }
  return tags;
}

/** Every IOB2 tag of some labels: O, then each label's B and I. */
export function tagsOfLabels(labels: readonly string[]): string[] {
  return ["O", ...labels.flatMap((label) => [`B-${label}`, `I-${label}`])];
}
