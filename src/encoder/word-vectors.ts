import { type Tensor, type Values, zeros } from "../engine/tensor.js";
import { addInto, rows, sumRows, toUnit } from "../engine/values.js";
import type { Watch } from "../progress.js";
import { layOut, type Window } from "./batches.js";
import type { Encoder } from "./encoder.js";
import { type Compute, Inference } from "./inference.js";
import type { Passage } from "./tokenizer.js";

/** A passage as a taught head sees it. */
export interface Reading {
  words: string[];
  /** [words, width] */
  vectors: Values;
}

/**
 * A frozen encoder's vector for each word: in each of some layers the mean of its pieces at unit length, then the mean
 * of those layers, less the centre of all words, at unit length again.
 */
export class WordVectors {
  /** The mean word. Until it is set, vectors are not centred. */
  centre: Float32Array | undefined;
  #remembered: Map<string, Values> | undefined;

  private constructor(
    readonly encoder: Encoder,
    readonly layers: number[],
    readonly windowPieces: number,
    private readonly inference: Inference,
  ) {}

  static async compile(
    encoder: Encoder,
    layers: number[],
    windowPieces: number,
    compute: Compute,
  ): Promise<WordVectors> {
    const chosen = (states: Tensor[]): Tensor[] => layers.map((layer) => states[layer]);
    const inference = await Inference.compile(encoder, Math.max(...layers), chosen, compute);
    return new WordVectors(encoder, layers, windowPieces, inference);
  }

  /** From now on, keeps every passage's vectors, for a caller that meets the same ones again and again. */
  remember(): void {
    this.#remembered = new Map();
  }

  async read(passages: Passage[], watch: Watch = {}): Promise<Reading[]> {
    const known = this.#remembered ?? new Map<string, Values>();
    const keyOf = ({ pieces }: Passage): string => pieces.join(" ");
    const fresh = passages.filter((passage) => !known.has(keyOf(passage)));
    const layout = layOut(this.encoder, fresh, this.windowPieces);
    const all = await this.inference.perWord(layout, (states, batch) => this.#pool(states, batch), watch);
    for (const [index, passage] of fresh.entries()) {
      known.set(keyOf(passage), rows(all, layout.passageStarts[index], layout.passageStarts[index + 1]));
    }
    return passages.map((passage) => ({
      words: passage.words.map(({ text }) => text),
      vectors: known.get(keyOf(passage)) as Values,
    }));
  }

  #pool(states: Values[], batch: Window[]): Values {
    const wordCount = batch.reduce((count, { wordStarts }) => count + wordStarts.length - 1, 0);
    const vectors = zeros([wordCount, states[0].shape[1]]);
    let [first, row] = [0, 0];
    for (const { ids, wordStarts } of batch) {
      for (let word = 0; word + 1 < wordStarts.length; word++) {
        const { data } = rows(vectors, row, ++row);
        for (const state of states) {
          addInto(
            data,
            toUnit(sumRows(rows(state, first + wordStarts[word], first + wordStarts[word + 1]))),
            1 / states.length,
          );
        }
        if (!this.centre) continue;
        addInto(data, this.centre, -1);
        toUnit(data);
      }
      first += ids.length;
    }
    return vectors;
  }
}
