import { matmul } from "../engine/arithmetic.js";
import { type Feeds, input, type Tensor, zeros } from "../engine/tensor.js";

/** The row of each window's opening token, which stands for the whole window: [windows, width]. */
export function openings(vectors: Tensor): Tensor {
  return matmul(input("isOpening", ["windows", "pieces"]), vectors);
}

export function openingFeeds(lengths: number[]): Feeds {
  const isOpening = zeros([lengths.length, lengths.reduce((total, length) => total + length, 0)]);
  lengths.reduce((piece, length, window) => {
    isOpening.data[window * isOpening.shape[1] + piece] = 1;
    return piece + length;
  }, 0);
  return { isOpening };
}
