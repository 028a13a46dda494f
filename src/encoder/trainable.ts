import { accumulate, type Gradients } from "../engine/adamw.js";
import { maskedAttention, maskedAttentionFeeds } from "../engine/masked-attention.js";
import type { Runtime } from "../engine/program.js";
import { type Pass, Stage } from "../engine/stage.js";
import { type Values, zeros } from "../engine/tensor.js";
import { copyRows } from "../engine/values.js";
import { Random } from "../random.js";
import { batchesOf, type Layout, ownedRows, type Window } from "./batches.js";
import { EMBEDDED, hiddenStates } from "./bert.js";
import { embed, embeddingGradients } from "./embeddings.js";
import type { Encoder } from "./encoder.js";
import { applyMix, depthOf, type MixChoice } from "./mixes.js";
import type { Parameters } from "./parameters.js";
import { embeddingTables } from "./tables.js";

/** Activations take about this many bytes for each piece, layer and unit of width. */
const ACTIVATION_BYTES = 80;

export interface TrainableSettings {
  mix: MixChoice;
  learnEmbeddings: boolean;
  /** How much memory the activations of one batch may take. */
  batchBytes: number;
}

/** The encoder and its mix as the first stage of a training step. */
export class TrainableEncoder {
  private constructor(
    private readonly encoder: Encoder,
    private readonly stage: Stage,
    /** The width of the vectors that it gives. */
    readonly width: number,
    /** The most pieces that it runs at once. */
    readonly batchPieces: number,
  ) {}

  static async compile(
    encoder: Encoder,
    parameters: Parameters,
    { mix, learnEmbeddings, batchBytes }: TrainableSettings,
    runtime: Runtime,
  ): Promise<TrainableEncoder> {
    const { config, weights } = encoder;
    if (learnEmbeddings) for (const { name, shape } of embeddingTables(config)) parameters.take(name, shape);
    const attend = maskedAttention(config.headCount, config.attentionDropout);
    const vectors = applyMix(mix, hiddenStates(config, depthOf(mix), parameters, attend), parameters);
    const isLearned = (name: string): boolean => weights.learned.has(name) || (learnEmbeddings && name === EMBEDDED);
    const stage = await Stage.compile([vectors], isLearned, runtime);
    const batchPieces = batchBytes / (ACTIVATION_BYTES * config.width * (depthOf(mix) + 1));
    return new TrainableEncoder(encoder, stage, Number(vectors.shape[1]), Math.min(batchPieces, 2048));
  }

  /**
   * Gives a vector for each piece of the passages. Only the last batch's activations are kept, so memory is bounded:
   * `backward` runs the others again, with the same dropout masks.
   */
  async forward(
    layout: Layout,
    random: Random,
  ): Promise<{ vectors: Values; backward(gradient: Values, into: Gradients): Promise<void> }> {
    const batches = batchesOf(layout.windows, this.batchPieces).map((windows) => ({
      windows,
      seed: random.below(2 ** 32),
    }));
    const vectors = zeros([layout.wordStarts.at(-1) as number, this.width]);
    let kept: Pass | undefined;
    for (const { windows, seed } of batches) {
      kept = undefined;
      kept = await this.#run(windows, seed);
      for (const { from, to, count } of ownedRows(windows, "piece"))
        copyRows(kept.outputs[0], from, vectors, to, count);
    }

    const backward = async (gradient: Values, into: Gradients): Promise<void> => {
      for (const { windows, seed } of batches.toReversed()) {
        const pass = kept ?? (await this.#run(windows, seed));
        kept = undefined;
        const share = zeros(pass.outputs[0].shape);
        for (const { from, to, count } of ownedRows(windows, "piece")) copyRows(gradient, to, share, from, count);
        const gradients = await pass.backward([share]);
        const embedded = gradients.get(EMBEDDED);
        gradients.delete(EMBEDDED);
        accumulate(into, gradients);
        if (embedded) accumulate(into, embeddingGradients(this.encoder.config, windows, embedded));
      }
    };
    return { vectors, backward };
  }

  release(): Promise<void> {
    return this.stage.release();
  }

  #run(batch: Window[], seed: number): Promise<Pass> {
    const { config, weights } = this.encoder;
    const lengths = batch.map(({ ids }) => ids.length);
    const feeds = { ...Object.fromEntries(weights.learned), ...maskedAttentionFeeds(lengths, config.headCount) };
    return this.stage.forward({ ...feeds, [EMBEDDED]: embed(this.encoder, batch) }, new Random(seed));
  }
}
