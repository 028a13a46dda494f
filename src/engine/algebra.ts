import { matmul } from "./arithmetic.js";
import { Program, type Runtime } from "./program.js";
import { input, type Values, zeros } from "./tensor.js";

/** Matrices up to this size are factored by plain loops, which beat calling the runtime. */
const SMALL = 48;

/** Dense linear algebra on values in memory, with its products on the runtime. */
export class Algebra {
  private constructor(private readonly products: Record<"plain" | "first" | "second", Program>) {}

  static async compile(runtime: Runtime): Promise<Algebra> {
    const [a, b] = ["a", "b"].map((name) => input(name, [`${name}Rows`, `${name}Columns`]));
    return new Algebra({
      plain: await Program.compile([matmul(a, b)], runtime),
      first: await Program.compile([matmul(a, b, { transposeA: true })], runtime),
      second: await Program.compile([matmul(a, b, { transposeB: true })], runtime),
    });
  }

  async product(a: Values, b: Values, transposed: "plain" | "first" | "second" = "plain"): Promise<Values> {
    return (await this.products[transposed].run({ a, b }))[0];
  }

  /**
   * For a positive definite `A = L Lᵀ`, the lower triangular `M = L⁻¹`, so that `A⁻¹ = Mᵀ M`. It works by halves, which
   * leaves nearly all of the arithmetic to matrix products.
   */
  async inverseFactor(matrix: Values): Promise<Values> {
    const [size] = matrix.shape;
    if (size <= SMALL) return smallInverseFactor(matrix);
    const half = size >> 1;
    const rest = size - half;

    const top = await this.inverseFactor(block(matrix, 0, 0, half, half));
    const below = await this.product(block(matrix, half, 0, rest, half), top, "second");
    const explained = await this.product(below, below, "second");
    const remainder = block(matrix, half, half, rest, rest);
    for (let at = 0; at < remainder.data.length; at++) remainder.data[at] -= explained.data[at];
    const bottom = await this.inverseFactor(remainder);
    const corner = await this.product(bottom, await this.product(below, top));
    for (let at = 0; at < corner.data.length; at++) corner.data[at] *= -1;

    const factor = zeros([size, size]);
    place(factor, 0, 0, top);
    place(factor, half, 0, corner);
    place(factor, half, half, bottom);
    return factor;
  }

  /** `A⁻¹ b`, given `A`'s inverse factor. */
  async solve(inverseFactor: Values, b: Values): Promise<Values> {
    return this.product(inverseFactor, await this.product(inverseFactor, b), "first");
  }

  async release(): Promise<void> {
    for (const program of Object.values(this.products)) await program.release();
  }
}

function block({ shape, data }: Values, top: number, left: number, height: number, width: number): Values {
  const part = zeros([height, width]);
  for (let row = 0; row < height; row++) {
    const from = (top + row) * shape[1] + left;
    part.data.set(data.subarray(from, from + width), row * width);
  }
  return part;
}

function place(whole: Values, top: number, left: number, { shape: [height, width], data }: Values): void {
  for (let row = 0; row < height; row++) {
    whole.data.set(data.subarray(row * width, (row + 1) * width), (top + row) * whole.shape[1] + left);
  }
}

/** Cholesky's method, and forward substitution, a row at a time. */
function smallInverseFactor({ shape: [size], data }: Values): Values {
  const [lower, inverse] = [new Float64Array(size * size), new Float64Array(size * size)];
  for (let row = 0; row < size; row++) {
    for (let column = 0; column <= row; column++) {
      let left = data[row * size + column];
      for (let at = 0; at < column; at++) left -= lower[row * size + at] * lower[column * size + at];
      lower[row * size + column] = row === column ? Math.sqrt(left) : left / lower[column * size + column];
    }
    for (let column = 0; column <= row; column++) {
      let left = Number(row === column);
      for (let at = column; at < row; at++) left -= lower[row * size + at] * inverse[at * size + column];
      inverse[row * size + column] = left / lower[row * size + row];
    }
  }
  return { shape: [size, size], data: Float32Array.from(inverse) };
}
