import { BETA_1, BETA_2, compileAdamKernel } from "./adam-kernel.js";
import { type Values, zeros } from "./tensor.js";
import { addInto, dot } from "./values.js";

const EPSILON = 1e-8;

/** How many rows of a table are updated at once. */
const TABLE_ROWS = 64;

export interface Schedule {
  learningRate: number;
  /** The rate rises from zero over these steps, then falls to zero at `steps`. */
  warmupSteps: number;
  steps: number;
  /** Applies to matrices, not to biases or gains. */
  weightDecay: number;
  /** Gradients are scaled down to this joint norm. */
  maxNorm: number;
}

/** A weight's gradient. A table that is looked up by row gives just the rows that were used. */
export type Gradient = Float32Array | Map<number, Float32Array>;

export type Gradients = Map<string, Gradient>;

/** Adds `parts` to `totals`, which takes over their memory. */
export function accumulate<Key>(totals: Map<Key, Gradient>, parts: ReadonlyMap<Key, Gradient>): void {
  for (const [key, part] of parts) {
    const total = totals.get(key);
    if (!total) totals.set(key, part);
    else if (part instanceof Map) accumulate(total as typeof part, part);
    else addInto(total as typeof part, part);
  }
}

/** Adam with decoupled weight decay (Loshchilov and Hutter, 2019). It updates the weights in place. */
export class AdamW {
  /** Everything that a resumed run needs, by name: the weights and their two moments. */
  readonly state: ReadonlyMap<string, Values>;
  readonly #descend = compileAdamKernel();

  constructor(
    weights: ReadonlyMap<string, Values>,
    private readonly schedule: Schedule,
  ) {
    const moments = (kind: string) =>
      Array.from(weights, ([name, { shape }]): [string, Values] => [`${kind}/${name}`, zeros(shape)]);
    this.state = new Map([...weights, ...moments("mean"), ...moments("variance")]);
  }

  /** Takes step number `step`, counted from 0. Gives false, and changes nothing, if a gradient is not finite. */
  update(step: number, gradients: Gradients): boolean {
    const parts = [...gradients.values()].flatMap((gradient) =>
      gradient instanceof Map ? [...gradient.values()] : [gradient],
    );
    const norm = Math.sqrt(parts.reduce((total, part) => total + dot(part, part), 0));
    if (!Number.isFinite(norm)) return false;

    const rate = learningRateAt(step, this.schedule);
    const clip = Math.min(1, this.schedule.maxNorm / (norm + 1e-6));
    // Both bias corrections are folded into the step's size and epsilon.
    const correction = Math.sqrt(1 - BETA_2 ** (step + 1));
    const size = (rate * correction) / (1 - BETA_1 ** (step + 1));

    for (const [name, gradient] of gradients) {
      const stored = [name, `mean/${name}`, `variance/${name}`].map((key) => this.state.get(key) as Values);
      const [{ shape }, state] = [stored[0], stored.map(({ data }) => data)];
      const shrink = shape.length > 1 ? 1 - rate * this.schedule.weightDecay : 1;
      const descent = { clip, shrink, size, epsilon: EPSILON * correction };
      if (gradient instanceof Map)
        for (const [offset, part] of denseParts(gradient, shape)) this.#descend(state, offset, part, descent);
      else this.#descend(state, 0, gradient, descent);
    }
    return true;
  }
}

function learningRateAt(step: number, { learningRate, warmupSteps, steps }: Schedule): number {
  return learningRate * (step < warmupSteps ? step / warmupSteps : (steps - step) / (steps - warmupSteps));
}

/** A table's unused rows have a gradient of zero, and still move, as in PyTorch. */
function* denseParts(used: Map<number, Float32Array>, [rowCount, width]: number[]): Generator<[number, Float32Array]> {
  const part = new Float32Array(TABLE_ROWS * width);
  for (let first = 0; first < rowCount; first += TABLE_ROWS) {
    const count = Math.min(TABLE_ROWS, rowCount - first);
    part.fill(0);
    for (let row = 0; row < count; row++) part.set(used.get(first + row) ?? [], row * width);
    yield [first * width, part.subarray(0, count * width)];
  }
}
