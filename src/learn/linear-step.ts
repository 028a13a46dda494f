import { groupBySize, layOut, WINDOW_PIECES } from "../encoder/batches.js";
import type { Encoder } from "../encoder/encoder.js";
import { chooseMix } from "../encoder/mixes.js";
import { learnedParameters } from "../encoder/parameters.js";
import { TrainableEncoder } from "../encoder/trainable.js";
import type { Gradients } from "../engine/adamw.js";
import type { Runtime } from "../engine/program.js";
import { input, type Values } from "../engine/tensor.js";
import { crossEntropy, IGNORED } from "../heads/cross-entropy.js";
import { linearScores } from "../heads/linear.js";
import type { Random } from "../random.js";
import { type MarkedPassage, tagIds } from "./examples.js";
import { HeadStage } from "./head-stage.js";

export interface LinearStepSettings {
  labels: string[];
  learnEmbeddings: boolean;
  batchBytes: number;
}

/** The loss and gradients of the encoder with a linear head: the mean cross-entropy of each word's first piece. */
export async function compileLinearStep(
  encoder: Encoder,
  { labels, ...settings }: LinearStepSettings,
  initial: Random,
  runtime: Runtime,
) {
  const { config, weights } = encoder;
  const parameters = learnedParameters(encoder, initial);
  const mix = chooseMix("last", undefined, config.layerCount);
  const body = await TrainableEncoder.compile(encoder, parameters, { ...settings, mix }, runtime);
  const scores = linearScores(input("vectors", ["pieces", body.width]), 2 * labels.length + 1, parameters);
  const head = await HeadStage.compile([scores], ["vectors"], weights, runtime);

  async function run(passages: MarkedPassage[], random: Random): Promise<{ loss: number; gradients: Gradients }> {
    const wordCount = passages.reduce((count, { words }) => count + words.length, 0);
    const total = { loss: 0, gradients: new Map() };
    // Passages do not affect each other's loss, so each group goes there and back before the next begins.
    for (const group of groupBySize(passages, ({ pieces }) => pieces.flat().length + 2, 0.8 * body.batchPieces)) {
      const layout = layOut(encoder, group, WINDOW_PIECES);
      const { vectors, backward } = await body.forward(layout, random);
      const gold = new Array<number>(vectors.shape[0]).fill(IGNORED);
      for (const [word, tag] of group.flatMap((passage) => tagIds(passage, labels)).entries()) {
        gold[layout.wordStarts[word]] = tag;
      }
      const lossOf = ([scores]: Values[]) => crossEntropy(scores, gold, wordCount);
      const { loss, inputGradients } = await head.run({ vectors }, random, lossOf, total.gradients);
      await backward(inputGradients[0], total.gradients);
      total.loss += loss;
    }
    return total;
  }

  return { run, release: () => Promise.all([body.release(), head.release()]) };
}
