import { type Values, zeros } from "./tensor.js";

/** A view of some rows of a matrix. */
export function rows({ shape: [, width], data }: Values, from: number, to: number): Values {
  return { shape: [to - from, width], data: data.subarray(from * width, to * width) };
}

export function copyRows(source: Values, from: number, target: Values, to: number, count: number): void {
  target.data.set(rows(source, from, from + count).data, to * target.shape[1]);
}

export function pickRows(source: Values, indices: readonly number[]): Values {
  const picked = zeros([indices.length, source.shape[1]]);
  for (const [row, index] of indices.entries()) copyRows(source, index, picked, row, 1);
  return picked;
}

export function joinRows(parts: Values[]): Values {
  const joined = zeros([parts.reduce((count, { shape }) => count + shape[0], 0), parts[0].shape[1]]);
  let offset = 0;
  for (const { data } of parts) {
    joined.data.set(data, offset);
    offset += data.length;
  }
  return joined;
}

export function addInto(total: Float32Array, part: Float32Array): void {
  for (let index = 0; index < part.length; index++) total[index] += part[index];
}
