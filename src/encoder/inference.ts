import { groupedAttention, groupedAttentionFeeds } from "../engine/grouped-attention.js";
import { Program, type Runtime } from "../engine/program.js";
import { type Tensor, type Values, zeros } from "../engine/tensor.js";
import { copyRows } from "../engine/values.js";
import { throwIfAborted } from "../errors.js";
import type { Precision } from "../options.js";
import type { Watch } from "../progress.js";
import { batchesOf, type Layout, ownedRows, type Window } from "./batches.js";
import { EMBEDDED, hiddenStates } from "./bert.js";
import { embed } from "./embeddings.js";
import type { Encoder } from "./encoder.js";
import { fixedParameters, type Parameters } from "./parameters.js";

/** Enough rows for the matrix products to run at full speed, and few enough to stay in the cache. */
const BATCH_PIECES = 768;

export interface Compute extends Runtime {
  precision: Precision;
}

/** An encoder with its weights fixed, and whatever a head computes from its states, as one program. */
export class Inference {
  private constructor(
    private readonly encoder: Encoder,
    private readonly program: Program,
  ) {}

  /** `finish` always runs in fp32. */
  static async compile(
    encoder: Encoder,
    depth: number,
    finish: (states: Tensor[], parameters: Parameters) => Tensor[],
    compute: Compute,
  ): Promise<Inference> {
    const { config, weights } = encoder;
    const parameters = fixedParameters(weights, compute.precision);
    const states = hiddenStates(config, depth, parameters, groupedAttention(config.headCount));
    return new Inference(encoder, await Program.compile(finish(states, fixedParameters(weights, "fp32")), compute));
  }

  run(batch: Pick<Window, "ids">[]): Promise<Values[]> {
    const lengths = batch.map(({ ids }) => ids.length);
    const feeds = groupedAttentionFeeds(lengths, this.encoder.config.width);
    return this.program.run({ ...feeds, [EMBEDDED]: embed(this.encoder, batch) });
  }

  /** The first output's row for each piece of the passages. */
  perPiece(layout: Layout, watch: Watch = {}): Promise<Values> {
    return this.#join(layout, "piece", ([first]) => first, watch);
  }

  /** A row for each word of the passages. `pool` turns a batch's outputs into a row for each word of its windows. */
  perWord(layout: Layout, pool: Pool, watch: Watch = {}): Promise<Values> {
    return this.#join(layout, "word", pool, watch);
  }

  release(): Promise<void> {
    return this.program.release();
  }

  async #join(layout: Layout, unit: "piece" | "word", pool: Pool, { signal, onProgress }: Watch): Promise<Values> {
    const rowCount = (unit === "piece" ? layout.wordStarts : layout.passageStarts).at(-1) as number;
    let joined: Values | undefined;
    let done = 0;
    for (const batch of batchesOf(layout.windows, BATCH_PIECES)) {
      throwIfAborted(signal);
      const result = await pool(await this.run(batch), batch);
      joined ??= zeros([rowCount, result.shape[1]]);
      for (const { from, to, count } of ownedRows(batch, unit)) copyRows(result, from, joined, to, count);
      done += batch.length;
      onProgress?.({ stage: "encode", done, total: layout.windows.length });
    }
    return joined ?? zeros([0, 0]);
  }
}

type Pool = (outputs: Values[], batch: Window[]) => Values | Promise<Values>;
