import type { KeptExample } from "../../model/taught.js";
import type { TaughtKind } from "../../model/taught-entry.js";
import type { Range } from "../../text/document.js";
import { splitRuns } from "../../text/words.js";
import { labelsOf } from "../examples.js";

/** Labels that one head learns, from the examples in which they were looked for. */
export interface Group {
  kind: TaughtKind;
  labels: string[];
  /** The other labels of its kind. There are some only where labels were looked for in different examples. */
  rivals: string[];
  /** Indices of examples. */
  examples: number[];
}

/** Events and names want different encoders and heads, so each label goes by what its spans look like. */
export function groupLabels(examples: KeptExample[]): Group[] {
  const labels = labelsOf(examples);
  const shares = labels.map((label) => phraseShare(examples, label));
  const overall = shares.reduce((sum, share) => sum + share, 0) / labels.length;

  const groups = new Map<string, Omit<Group, "rivals">>();
  labels.forEach((label, index) => {
    // A few spans say little, so a doubtful label goes with the others.
    const kind = (2 * shares[index] + overall) / 3 > 0.6 ? "phrase-ridge" : "word-ridge";
    const own = examples.flatMap((example, at) => (example.labels.includes(label) ? [at] : []));
    const key = `${kind} ${own}`;
    groups.set(key, { kind, labels: [...(groups.get(key)?.labels ?? []), label], examples: own });
  });
  const all = [...groups.values()];
  return all.map((group) => ({
    ...group,
    rivals: all.flatMap((other) => (other !== group && other.kind === group.kind ? other.labels : [])),
  }));
}

function phraseShare(examples: KeptExample[], label: string): number {
  const verdicts = examples.flatMap((example) =>
    example.spans.filter((span) => span.label === label).map((span) => looksLikeName(example, span)),
  );
  return verdicts.filter(Boolean).length / verdicts.length;
}

/** It has several words, as a run without spaces soon will; or a digit; or a capital that opens no sentence. */
function looksLikeName({ text, isTerm }: KeptExample, { start, end }: Range): boolean {
  const runs = splitRuns(text, { start, end });
  if (runs.length > 1 || runs.some(({ unspaced }) => unspaced)) return true;
  return /[\p{Lu}\p{Nd}]/u.test(text.slice(start === 0 && !isTerm ? 1 : start, end));
}
