import { Random } from "../random.js";
import { type Counts, type Fractions, fractions, LabelCounts } from "./counts.js";

export type Interval = [low: number, high: number];

/** A measure that no resample defines, such as the precision of a label that is never predicted, has none. */
export type Intervals = Partial<Record<keyof Fractions, Interval>>;

const RESAMPLES = 1000;

/** Past this many documents, each joins a random group. Groups vary as their sums do, so memory is all that changes. */
const MOST_GROUPS = 1000;

/** 95% percentile intervals. Whole documents are resampled, since the errors in one are not independent. */
export class Bootstrap {
  readonly #groups: LabelCounts[] = [];
  readonly #random: Random;
  /** For each resample, how often it drew each group. All labels share them. */
  #draws: Uint8Array[] | undefined;

  constructor(seed = 0) {
    this.#random = new Random(seed);
  }

  add(document: LabelCounts): void {
    const index = this.#groups.length < MOST_GROUPS ? this.#groups.length : this.#random.below(MOST_GROUPS);
    this.#groups[index] ??= new LabelCounts();
    this.#groups[index].merge(document);
    this.#draws = undefined;
  }

  /** Of one label or, with none, of the micro average. */
  intervals(label?: string): Intervals {
    this.#draws ??= Array.from({ length: RESAMPLES }, () => this.#draw());
    const present = this.#groups.flatMap((group, index) => {
      const counts = label === undefined ? group.total() : group.get(label);
      return counts ? { index, counts } : [];
    });
    const resamples = this.#draws.map((draws) => {
      const sum: Counts = { gold: 0, predicted: 0, right: 0 };
      for (const { index, counts } of present) {
        sum.gold += draws[index] * counts.gold;
        sum.predicted += draws[index] * counts.predicted;
        sum.right += draws[index] * counts.right;
      }
      return sum;
    });
    const interval = (measure: keyof Fractions, divisor: (sum: Counts) => number): Interval | undefined => {
      const values = Float64Array.from(resamples.filter(divisor), (sum) => fractions(sum)[measure]).sort();
      const tail = Math.floor(0.025 * values.length);
      return values.length > 0 ? [values[tail], values[values.length - 1 - tail]] : undefined;
    };
    return {
      precision: interval("precision", ({ predicted }) => predicted),
      recall: interval("recall", ({ gold }) => gold),
      f1: interval("f1", ({ gold, predicted }) => gold + predicted),
    };
  }

  #draw(): Uint8Array {
    const draws = new Uint8Array(this.#groups.length);
    for (const _ of this.#groups) draws[this.#random.below(draws.length)]++;
    return draws;
  }
}
