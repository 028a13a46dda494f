import { Random } from "../random.js";
import { mul } from "./arithmetic.js";
import { elementCount, type Shape, type Tensor, type Values } from "./tensor.js";

/** How many places in the pool a mask can start at. */
const STARTS = 1 << 22;

/** An input that a `Stage` fills by itself, with 0 at the given rate and `1 / (1 − rate)` elsewhere. */
export function dropoutMask(shape: Shape, rate: number): Tensor {
  return { type: "float32", shape, origin: { kind: "dropout-mask", rate } };
}

export function dropout(x: Tensor, rate: number): Tensor {
  return rate === 0 ? x : mul(x, dropoutMask(x.shape, rate));
}

const pools = new Map<number, Float32Array>();

/**
 * A mask is a view into one long pool of random values, from a start that `random` picks. So it costs nothing to draw,
 * and follows from the seed and the step, where the runtime's own dropout would start afresh in a resumed run.
 */
export function drawMask(shape: number[], rate: number, random: Random): Values {
  const count = elementCount(shape);
  let pool = pools.get(rate);
  if (!pool || pool.length < STARTS + count) {
    const stream = new Random();
    pool = new Float32Array(STARTS + 2 * count).map(() => (stream.next() < rate ? 0 : 1 / (1 - rate)));
    pools.set(rate, pool);
  }
  const start = random.below(STARTS);
  return { shape, data: pool.subarray(start, start + count) };
}
