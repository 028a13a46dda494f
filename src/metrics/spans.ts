import type { Span } from "../text/document.js";

export interface LabelScores {
  precision: number;
  recall: number;
  f1: number;
  /** How many gold spans have the label. */
  support: number;
}

/** Fractions from 0 to 1, of exact spans. The totals are micro averages. */
export interface Scores {
  precision: number;
  recall: number;
  f1: number;
  labels: Record<string, LabelScores>;
}

interface Counts {
  gold: number;
  predicted: number;
  right: number;
}

/** Scores one document after another. A span is right where its start, end and label are all a gold span's. */
export class SpanScorer {
  readonly #byLabel = new Map<string, Counts>();

  add(gold: readonly Span[], predicted: readonly Span[]): void {
    const wanted = distinct(gold);
    for (const label of wanted.values()) this.#countsOf(label).gold++;
    for (const [key, label] of distinct(predicted)) {
      const counts = this.#countsOf(label);
      counts.predicted++;
      if (wanted.has(key)) counts.right++;
    }
  }

  scores(): Scores {
    const byLabel = [...this.#byLabel].sort(([a], [b]) => (a < b ? -1 : 1));
    const sum = (name: keyof Counts) => byLabel.reduce((total, [, counts]) => total + counts[name], 0);
    return {
      ...fractions({ gold: sum("gold"), predicted: sum("predicted"), right: sum("right") }),
      // Unlike assignment, fromEntries makes `__proto__` an ordinary key.
      labels: Object.fromEntries(
        byLabel.map(([label, counts]) => [label, { ...fractions(counts), support: counts.gold }]),
      ),
    };
  }

  #countsOf(label: string): Counts {
    const counts = this.#byLabel.get(label) ?? { gold: 0, predicted: 0, right: 0 };
    this.#byLabel.set(label, counts);
    return counts;
  }
}

/** Each different span's label, by a key that is equal only for equal spans. */
function distinct(spans: readonly Span[]): Map<string, string> {
  return new Map(spans.map(({ start, end, label }) => [`${start} ${end} ${label}`, label]));
}

/** A fraction of nothing is 0, as in conlleval. */
function fractions({ gold, predicted, right }: Counts) {
  return {
    precision: right === 0 ? 0 : right / predicted,
    recall: right === 0 ? 0 : right / gold,
    f1: right === 0 ? 0 : (2 * right) / (gold + predicted),
  };
}
