import { Algebra } from "../engine/algebra.js";
import { matmul } from "../engine/arithmetic.js";
import { Program, type Runtime } from "../engine/program.js";
import { constant, input, type Values, zeros } from "../engine/tensor.js";
import { addInto, joinRows, rows } from "../engine/values.js";
import { throwIfAborted } from "../errors.js";
import type { Kernel } from "./kernels.js";

/** The most rows that the solution is written in. With no more rows than this, it is exact. */
const LANDMARKS = 1024;

/** Keeps the landmarks' kernel invertible in fp32 where two are the same. It is far below any row's noise. */
const JITTER = 0.005;

/** How many rows go through the sums at once. */
const CHUNK_ROWS = 1024;

/** One thing to learn from: a vector, the outputs that are 1 for it, and how far to doubt that. */
export interface Row {
  vector: Float32Array;
  on: number[];
  noise: number;
  /** The example span that it comes from, if that one can be named as evidence. */
  source?: number;
}

export interface RidgeWeights {
  /** [landmarks, width] */
  landmarks: Values;
  /** [landmarks, outputs] */
  outputs: Values;
  /** [landmarks, sources]: an output is a weighted sum of the examples' marks, and this gives those weights. */
  influences: Values;
}

/** A row of results for each row of vectors. */
export type Predict = (vectors: Values) => Promise<Values>;

export async function compilePrediction(
  kernel: Kernel,
  { landmarks, outputs }: Omit<RidgeWeights, "influences">,
  runtime: Runtime,
): Promise<Predict> {
  const given = input("vectors", ["rows", landmarks.shape[1]]);
  const program = await Program.compile([matmul(kernel(given, constant(landmarks)), constant(outputs))], runtime);
  return async (vectors) => (await program.run({ vectors }))[0];
}

export interface Ridge extends RidgeWeights {
  predict: Predict;
  /** Predicts as if these rows had not been learned from, without solving again. */
  without(left: Row[]): Promise<Predict>;
}

/**
 * Kernel ridge regression by Nyström's method: rows become features `Φ` through their kernel with the landmarks, and
 * only the sums `ΦᵀΦ` and `ΦᵀY` are kept.
 */
export class RidgeSolver {
  private constructor(
    private readonly algebra: Algebra,
    private readonly kernelProgram: Program,
  ) {}

  static async compile(kernel: Kernel, runtime: Runtime): Promise<RidgeSolver> {
    const [a, b] = ["a", "b"].map((name) => input(name, [`${name}Rows`, "width"]));
    return new RidgeSolver(await Algebra.compile(runtime), await Program.compile([kernel(a, b)], runtime));
  }

  async fit(all: Row[], outputCount: number, sourceCount: number, signal?: AbortSignal): Promise<Ridge> {
    const { algebra } = this;
    const landmarks = vectorsOf(chooseLandmarks(all));
    const [size] = landmarks.shape;
    const near = async (a: Values): Promise<Values> => (await this.kernelProgram.run({ a, b: landmarks }))[0];
    const basis = await algebra.inverseFactor(plusDiagonal(await near(landmarks), JITTER));

    const system = plusDiagonal(zeros([size, size]), 1);
    const sums = [zeros([size, outputCount]), zeros([size, Math.max(1, sourceCount)])];
    for (let from = 0; from < all.length; from += CHUNK_ROWS) {
      throwIfAborted(signal);
      const chunk = all.slice(from, from + CHUNK_ROWS);
      const features = byTrust(await algebra.product(await near(vectorsOf(chunk)), basis, "second"), chunk);
      addInto(system.data, (await algebra.product(features, features, "first")).data);
      const wanted = [
        targets(chunk, outputCount, ({ on }) => on),
        targets(chunk, sums[1].shape[1], ({ source }) =>
          source === undefined || source >= sourceCount ? [] : [source],
        ),
      ];
      for (const [index, sum] of sums.entries()) {
        addInto(sum.data, (await algebra.product(features, byTrust(wanted[index], chunk), "first")).data);
      }
    }
    const factor = await algebra.inverseFactor(system);
    const weightsFor = async (sum: Values): Promise<Values> =>
      algebra.product(basis, await algebra.solve(factor, sum), "first");
    const [outputs, influences] = [await weightsFor(sums[0]), await weightsFor(sums[1])];
    const predictBy =
      (weights: Values): Predict =>
      async (vectors) =>
        algebra.product(await near(vectors), weights);

    // Leaving rows out turns their residuals `r` into `(I − H)⁻¹ r`, where `H = Z Zᵀ` is their block of the hat matrix.
    let whitening: Values | undefined;
    async function without(left: Row[]): Promise<Predict> {
      if (left.length === 0) return predictBy(outputs);
      whitening ??= await algebra.product(factor, basis);
      const closeness = await near(vectorsOf(left));
      const z = byTrust(await algebra.product(closeness, whitening, "second"), left);
      const residuals = targets(left, outputCount, ({ on }) => on);
      addInto(residuals.data, (await algebra.product(closeness, outputs)).data, -1);
      const unexplained = plusDiagonal(zeros([left.length, left.length]), 1);
      addInto(unexplained.data, (await algebra.product(z, z, "second")).data, -1);
      const errors = await algebra.solve(await algebra.inverseFactor(unexplained), byTrust(residuals, left));
      const change = await algebra.product(whitening, await algebra.product(z, errors, "first"), "first");
      return predictBy({ shape: outputs.shape, data: outputs.data.map((weight, at) => weight - change.data[at]) });
    }
    return { landmarks, outputs, influences, predict: predictBy(outputs), without };
  }

  async release(): Promise<void> {
    await this.algebra.release();
    await this.kernelProgram.release();
  }
}

/** Marked rows are the rare ones, so they get up to half of the places. */
function chooseLandmarks(all: Row[]): Row[] {
  const [marked, unmarked] = [all.filter(({ on }) => on.length > 0), all.filter(({ on }) => on.length === 0)];
  const chosen = evenlySpaced(marked, Math.max(LANDMARKS / 2, LANDMARKS - unmarked.length));
  return [...chosen, ...evenlySpaced(unmarked, LANDMARKS - chosen.length)];
}

export function evenlySpaced<Item>(items: Item[], most: number): Item[] {
  const count = Math.min(most, items.length);
  return Array.from({ length: count }, (_, index) => items[Math.floor((index * items.length) / count)]);
}

function vectorsOf(some: Row[]): Values {
  return joinRows(some.map(({ vector }) => ({ shape: [1, vector.length], data: vector })));
}

function targets(some: Row[], width: number, columnsOf: (row: Row) => number[]): Values {
  const ones = zeros([some.length, width]);
  for (const [index, row] of some.entries()) for (const column of columnsOf(row)) ones.data[index * width + column] = 1;
  return ones;
}

/** Divides each row by the root of its noise, in place, which makes a weighted regression a plain one. */
function byTrust(matrix: Values, some: Row[]): Values {
  some.forEach(({ noise }, index) => {
    const [{ data }, trust] = [rows(matrix, index, index + 1), 1 / Math.sqrt(noise)];
    for (let at = 0; at < data.length; at++) data[at] *= trust;
  });
  return matrix;
}

function plusDiagonal(matrix: Values, amount: number): Values {
  for (let at = 0; at < matrix.data.length; at += matrix.shape[1] + 1) matrix.data[at] += amount;
  return matrix;
}
