import { dropout } from "../engine/dropout.js";
import { denseInt8 } from "../engine/int8.js";
import { dense } from "../engine/layers.js";
import { constant, input, type Tensor, zeros } from "../engine/tensor.js";
import type { Random } from "../random.js";
import type { Config } from "./config.js";
import type { Weights } from "./weights.js";

/** Draws one starting value of a weight that no checkpoint supplies. */
export type Initialiser = (random: Random) => number;

/** How a graph gets its weights. The same code builds a network for training and for inference, given either kind. */
export interface Parameters {
  take(name: string, shape: number[], initialiser?: Initialiser): Tensor;
  /** The layer whose weights are `name.weight` and `name.bias`. */
  dense(name: string, x: Tensor, outputs: number, initialiser?: Initialiser): Tensor;
  /** At the encoder's own rate. */
  dropout(x: Tensor): Tensor;
}

/** Weights as constants. */
export function fixedParameters(weights: Weights, precision: "int8" | "fp32"): Parameters {
  const take = (name: string, shape: number[]): Tensor => constant(weights.read(name, shape));
  return {
    take,
    dense(name, x, outputs) {
      const weight = weights.read(`${name}.weight`, [outputs, Number(x.shape[1])]);
      const bias = take(`${name}.bias`, [outputs]);
      return precision === "int8" ? denseInt8(x, weight, bias) : dense(x, constant(weight), bias);
    },
    dropout: (x) => x,
  };
}

/** Weights as inputs, each of which joins `weights.learned`. One with an initialiser starts afresh. */
export function learnedParameters(
  { config, weights }: { config: Config; weights: Weights },
  random: Random,
): Parameters {
  const take = (name: string, shape: number[], initialiser?: Initialiser): Tensor => {
    const fresh = initialiser && { shape, data: zeros(shape).data.map(() => initialiser(random)) };
    weights.learned.set(name, fresh ?? weights.read(name, shape));
    return input(name, shape);
  };
  return {
    take,
    dense: (name, x, outputs, initialiser) =>
      dense(
        x,
        take(`${name}.weight`, [outputs, Number(x.shape[1])], initialiser),
        take(`${name}.bias`, [outputs], initialiser && (() => 0)),
      ),
    dropout: (x) => dropout(x, config.dropout),
  };
}

/** What PyTorch's `Linear` starts from. */
export function uniformFor(inputs: number): Initialiser {
  return (random) => (2 * random.next() - 1) / Math.sqrt(inputs);
}
