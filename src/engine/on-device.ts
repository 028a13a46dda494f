import { BETA_1, BETA_2, type Descent } from "./adam-kernel.js";
import { add, div, mul, sub } from "./arithmetic.js";
import { type Held, type Resident, release } from "./held.js";
import { Program } from "./program.js";
import { reshape } from "./shapes.js";
import { input, operate, type Tensor, type Values } from "./tensor.js";

type Formula = (...operands: Tensor[]) => Tensor[];

const copy: Formula = (x) => [operate("Identity", [x], x.shape)];

const FORMULAS = {
  upload: copy,
  // The runtime's own way to read a GPU's tensor aborts the process.
  download: copy,
  plus: (a, b) => [add(a, b)],
  addSquares: (total, x) => [
    add(
      total,
      reshape(
        operate(
          "ReduceSumSquare",
          [x],
          x.shape.map(() => 1),
        ),
        [1],
      ),
    ),
  ],
  descend(weight, mean, variance, given, clip, shrink, size, epsilon) {
    const gradient = mul(given, clip);
    const newMean = add(mul(mean, BETA_1), mul(gradient, 1 - BETA_1));
    const newVariance = add(mul(variance, BETA_2), mul(mul(gradient, gradient), 1 - BETA_2));
    const step = div(mul(newMean, size), add(operate("Sqrt", [newVariance], weight.shape), epsilon));
    return [sub(mul(weight, shrink), step), newMean, newVariance];
  },
} satisfies Record<string, Formula>;

/** One for each formula and rank. They last as long as the process, since they own their results' memory. */
const programs = new Map<string, Program>();

async function compute(name: keyof typeof FORMULAS, operands: Held[]): Promise<Held[]> {
  const key = `${name} ${operands.map(({ shape }) => shape.length)}`;
  if (!programs.has(key)) {
    const inputs = operands.map(({ shape }, index) =>
      input(
        `${index}`,
        shape.map((_, axis) => `size${index}_${axis}`),
      ),
    );
    const outputs = (FORMULAS[name] as Formula)(...inputs);
    const resident = name === "download" ? [] : outputs;
    programs.set(key, await Program.compileGraph({ inputs, outputs }, { threads: 1 }, { device: "webgpu", resident }));
  }
  return (programs.get(key) as Program).apply(operands);
}

const single = (value: number): Values => ({ shape: [1], data: Float32Array.of(value) });

export async function upload(values: Values): Promise<Resident> {
  return (await compute("upload", [values]))[0] as Resident;
}

export async function download(resident: Resident): Promise<Values> {
  return (await compute("download", [resident]))[0] as Values;
}

/** The sum takes the place of both. */
export async function plus(a: Resident, b: Resident): Promise<Resident> {
  const [sum] = await compute("plus", [a, b]);
  release([a, b]);
  return sum as Resident;
}

export async function sumOfSquares(parts: Resident[]): Promise<number> {
  if (parts.length === 0) return 0;
  const totals: Held[] = [single(0)];
  for (const part of parts) totals.push(...(await compute("addSquares", [totals[totals.length - 1], part])));
  const { data } = await download(totals[totals.length - 1] as Resident);
  release(totals);
  return data[0];
}

/** A step of AdamW. The new weight, mean and variance take the place of the old. */
export async function descend(state: Resident[], gradient: Resident, descent: Descent): Promise<Resident[]> {
  const { clip, shrink, size, epsilon } = descent;
  const next = await compute("descend", [...state, gradient, ...[clip, shrink, size, epsilon].map(single)]);
  release(state);
  return next as Resident[];
}
