import { groupBySize } from "../encoder/batches.js";
import type { Passage } from "../encoder/tokenizer.js";
import type { Reading } from "../encoder/word-vectors.js";
import type { Runtime } from "../engine/program.js";
import { sumRows } from "../engine/values.js";
import { throwIfAborted } from "../errors.js";
import { compilePrediction, type Predict, together } from "../heads/ridge.js";
import { TermList } from "../heads/term-list.js";
import type { Term } from "../options.js";
import type { Evidence, FoundSpan } from "../text/document.js";
import { longestOf, withoutOverlaps } from "../text/overlaps.js";
import type { WordSpan } from "../text/tags.js";
import { type FoundWords, type TaggingOptions, tagTexts } from "./tagger.js";
import { type SolvedHead, TAUGHT_HEADS, type Taught } from "./taught.js";

const EXAMPLES_SHOWN = 3;

/** How many words go through a ridge at once. */
const BATCH_WORDS = 512;

/** A head's ridges, ready to run. Only explaining needs the last one's influences. */
export interface Predictors {
  ridges: Predict[];
  influences?: Predict;
}

/** Tags with the heads that `teach` solved for. */
export class TaughtTagger {
  readonly #terms: TermList[];
  readonly #predictors: Predictors[];

  constructor(
    private readonly taught: Taught,
    predictors: Predictors[],
  ) {
    this.#predictors = predictors.map(({ ridges, influences }) => ({
      ridges: ridges.map(together),
      influences: influences && together(influences),
    }));
    this.#terms = taught.heads.map((head) => new TermList(head.kind === "phrase-ridge" ? termsOf(head, taught) : []));
  }

  static async compile(taught: Taught, runtime: Runtime): Promise<TaughtTagger> {
    const predictors = taught.heads.map(async ({ kind, ridges }) => {
      const { kernel } = TAUGHT_HEADS[kind];
      const { landmarks, influences } = ridges[ridges.length - 1];
      return {
        ridges: await Promise.all(ridges.map((ridge) => compilePrediction(kernel, ridge, runtime))),
        influences: await compilePrediction(kernel, { landmarks, outputs: influences }, runtime),
      };
    });
    return new TaughtTagger(taught, await Promise.all(predictors));
  }

  async tag(texts: string[], options: TaggingOptions): Promise<FoundSpan[][]> {
    const byEncoder: FoundSpan[][][] = [];
    for (const vectors of new Set(this.taught.heads.map((head) => head.vectors))) {
      const heads = this.taught.heads.filter((head) => head.vectors === vectors);
      const find = async (passages: Passage[]): Promise<FoundWords[][]> => {
        const found: FoundWords[][] = [];
        const readings = await vectors.read(passages, { signal: options.signal });
        for (const batch of groupBySize(readings, ({ words }) => words.length + 1, BATCH_WORDS)) {
          throwIfAborted(options.signal);
          const byPassage = batch.map(async (reading) => {
            const byHead = reading.words.length > 0 ? heads.map((head) => this.#find(head, reading, options)) : [];
            return (await Promise.all(byHead)).flat();
          });
          found.push(...(await Promise.all(byPassage)));
        }
        return found;
      };
      byEncoder.push(await tagTexts(texts, vectors.encoder.tokenizer, find));
    }
    // Where two heads claim the same words, the surer one has them.
    return texts.map((_, index) =>
      withoutOverlaps(byEncoder.flatMap((found) => found[index]).sort((a, b) => b.score - a.score)),
    );
  }

  async #find(head: SolvedHead, reading: Reading, { threshold, explain }: TaggingOptions): Promise<FoundWords[]> {
    const index = this.taught.heads.indexOf(head);
    const { ridges, influences } = this.#predictors[index];
    const found = await TAUGHT_HEADS[head.kind].find(head.settings, reading, ridges, threshold);
    const spans = this.#terms[index].addTo(found, reading.words);
    if (!explain || !influences) return spans;
    return Promise.all(
      spans.map(async (span) => ({ ...span, examples: await this.#evidence(head, reading, span, influences) })),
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

/** A listed name is that name wherever it stands. A listed verb may mean something else, so it is only an example. */
function termsOf({ settings }: SolvedHead, { examples }: Taught): Term[] {
  return examples
    .filter(({ isTerm }) => isTerm)
    .flatMap(({ text, spans }) => longestOf(spans).map(({ label }) => ({ term: text, label })))
    .filter(({ label }) => settings.labels.includes(label));
}
