import type { Passage } from "../encoder/tokenizer.js";
import type { Reading } from "../encoder/word-vectors.js";
import type { Program, Runtime } from "../engine/program.js";
import { sumRows } from "../engine/values.js";
import { compilePrediction, type Predict } from "../heads/ridge.js";
import type { Evidence, FoundSpan } from "../text/document.js";
import type { WordSpan } from "../text/tags.js";
import { type FoundWords, type TaggingOptions, tagTexts } from "./tagger.js";
import { type SolvedHead, TAUGHT_HEADS, type Taught } from "./taught.js";

const EXAMPLES_SHOWN = 3;

/** Tags with the heads that `teach` solved for. */
export class TaughtTagger {
  private constructor(
    private readonly taught: Taught,
    /** For each head: a program for each ridge, then one for the last ridge's influences. */
    private readonly programs: Map<SolvedHead, Program[]>,
  ) {}

  static async compile(taught: Taught, runtime: Runtime): Promise<TaughtTagger> {
    const programs = new Map<SolvedHead, Program[]>();
    for (const head of taught.heads) {
      const { landmarks, influences } = head.ridges[head.ridges.length - 1];
      const ridges = head.ridges.map((ridge) => compilePrediction(ridge.landmarks, ridge.outputs, runtime));
      programs.set(head, await Promise.all([...ridges, compilePrediction(landmarks, influences, runtime)]));
    }
    return new TaughtTagger(taught, programs);
  }

  async tag(texts: string[], options: TaggingOptions): Promise<FoundSpan[][]> {
    const byEncoder: FoundSpan[][][] = [];
    for (const vectors of new Set(this.taught.heads.map((head) => head.vectors))) {
      const heads = this.taught.heads.filter((head) => head.vectors === vectors);
      const find = async (passages: Passage[]): Promise<FoundWords[][]> => {
        const found: FoundWords[][] = [];
        for (const reading of await vectors.read(passages, { signal: options.signal })) {
          const byHead = reading.words.length > 0 ? heads.map((head) => this.#find(head, reading, options)) : [];
          found.push((await Promise.all(byHead)).flat());
        }
        return found;
      };
      byEncoder.push(await tagTexts(texts, vectors.encoder.tokenizer, find));
    }
    return texts.map((text, index) =>
      withoutOverlaps(
        byEncoder.flatMap((found) => found[index]),
        text.length,
      ),
    );
  }

  async release(): Promise<void> {
    for (const program of [...this.programs.values()].flat()) await program.release();
  }

  async #find(head: SolvedHead, reading: Reading, { threshold, explain }: TaggingOptions): Promise<FoundWords[]> {
    const predictors = (this.programs.get(head) as Program[]).map(
      (program): Predict =>
        async (vectors) =>
          (await program.run({ vectors }))[0],
    );
    const spans = await TAUGHT_HEADS[head.kind].find(head.settings, reading, predictors, threshold);
    if (!explain) return spans;
    const influence = predictors[predictors.length - 1];
    return Promise.all(
      spans.map(async (span) => ({ ...span, examples: await this.#evidence(head, reading, span, influence) })),
    );
  }

  /** The examples of a span's label that added most to its output. */
  async #evidence(
    { kind, sources }: SolvedHead,
    reading: Reading,
    span: WordSpan,
    influence: Predict,
  ): Promise<Evidence[]> {
    const shares = sumRows(await influence(TAUGHT_HEADS[kind].vectorsOf(reading, span)));
    const helping = sources
      .map((source, column) => ({ ...source, share: shares[column] }))
      .filter(({ label, share }) => label === span.label && share > 0)
      .sort((a, b) => b.share - a.share);
    const total = helping.reduce((sum, { share }) => sum + share, 0);
    return helping.slice(0, EXAMPLES_SHOWN).map(({ example, start, end, share }) => {
      const { text } = this.taught.examples[example];
      return { text, span: text.slice(start, end), weight: share / total };
    });
  }
}

/** Where two heads claim the same words, the surer one has them. */
function withoutOverlaps(spans: FoundSpan[], textLength: number): FoundSpan[] {
  const taken = new Uint8Array(textLength);
  return spans
    .sort((a, b) => b.score - a.score)
    .filter(({ start, end }) => !taken.subarray(start, end).includes(1) && taken.fill(1, start, end))
    .sort((a, b) => a.start - b.start);
}
