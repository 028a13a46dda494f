import { WINDOW_PIECES } from "../encoder/batches.js";
import type { Compute } from "../encoder/inference.js";
import { SpanScorer } from "../metrics/spans.js";
import { LinearTagger } from "../model/linear-tagger.js";
import { createManifest } from "../model/manifest.js";
import { DEFAULT_ENCODER, type TrainOptions } from "../options.js";
import { Random } from "../random.js";
import type { Example } from "../text/document.js";
import { openNamedEncoder } from "./encoders.js";
import { labelsOf, markPassages, mergeExamples } from "./examples.js";
import { compileLinearStep } from "./linear-step.js";
import { checkStart, hashInputs, runCourse, saveResult } from "./loop.js";

const LEARNING_RATE = 5e-5;

/** Fewer steps than this leave a new head untrained, so a small corpus gets smaller batches and more epochs. */
const LEAST_STEPS = 160;

/** Names for the seed's independent streams. */
const [SPLIT, INITIAL, ORDER, STEP] = [0, 1, 2, 3];

export type TrainSettings = Omit<TrainOptions, "dev"> & Compute & { dev?: Example[] };

/** Fine-tunes an encoder, all but its embeddings, with a linear head. */
export async function train(given: Example[], options: TrainSettings): Promise<LinearTagger> {
  const { seed = 0, learningRate = LEARNING_RATE, signal, onProgress } = options;
  await checkStart(options);
  const merged = mergeExamples(given);
  const { examples, dev } = options.dev ? { examples: merged, dev: options.dev } : setAside(merged, seed);
  if (!options.dev) {
    const message = dev.length
      ? `Set aside ${dev.length} of ${merged.length} examples to choose the best epoch. Give --dev to train on all.`
      : "There are too few examples to set some aside, so the last epoch is kept. With so few, try teach.";
    onProgress?.({ stage: "note", message });
  }

  const encoder = await openNamedEncoder(options.encoder ?? DEFAULT_ENCODER, options);
  const passages = await markPassages(examples, encoder.tokenizer, options);
  const labels = labelsOf(examples);
  const batchSize = options.batchSize ?? Math.max(4, Math.min(32, Math.ceil(passages.length / 16)));
  const epochSteps = Math.ceil(passages.length / batchSize);
  const epochs = options.epochs ?? Math.max(3, Math.min(30, Math.ceil(LEAST_STEPS / epochSteps)));
  const steps = epochs * epochSteps;
  const settings = { examples: examples.length, devExamples: dev.length, epochs, batchSize, learningRate, seed };

  const head = { kind: "linear", unit: "span", labels, threshold: 0 } as const;
  const { name, commit } = encoder.source;
  const compileTagger = (results: Record<string, number>): Promise<LinearTagger> => {
    const content = { encoders: [{ name, commit, folder: "." }], heads: [head], settings: { ...settings, ...results } };
    const manifest = createManifest({ windowPieces: WINDOW_PIECES, ...content });
    return LinearTagger.compile(encoder, { manifest, head }, options);
  };

  async function devF1(): Promise<number> {
    const tagger = await compileTagger({});
    const texts = dev.map(({ text }) => text);
    const found = await tagger.tag(texts, { signal });
    await tagger.release();
    const scorer = new SpanScorer();
    for (const [index, { spans }] of dev.entries()) scorer.add(spans, found[index].spans ?? []);
    return scorer.scores().f1;
  }

  const stepSettings = { labels, learnEmbeddings: false, batchBytes: 1e9 };
  const linearStep = await compileLinearStep(encoder, stepSettings, new Random(seed, INITIAL), options);
  const hashes = await hashInputs(examples, dev, encoder);
  const best = await runCourse(
    {
      run: { command: "train", ...hashes, ...settings, precision: options.precision },
      weights: encoder.weights.learned,
      schedule: { learningRate, steps, warmupSteps: Math.floor(steps / 10), weightDecay: 0.01, maxNorm: 1 },
      step(step) {
        const first = (step % epochSteps) * batchSize;
        const order = new Random(seed, ORDER, Math.floor(step / epochSteps)).sample(passages, first + batchSize);
        return linearStep.run(order.slice(first), new Random(seed, STEP, step));
      },
      dev: dev.length > 0 ? { every: epochSteps, inEpochs: true, f1: devF1 } : undefined,
    },
    options,
  );
  await linearStep.release();

  const tagger = await compileTagger(best ? { keptEpoch: best.step / epochSteps, devF1: best.f1 } : {});
  await saveResult(options, (draft) => tagger.write(draft));
  return tagger;
}

/** A tenth, up to 500, where that is enough to choose by. Every label keeps an example to be learned from. */
function setAside(all: Example[], seed: number): { examples: Example[]; dev: Example[] } {
  const count = all.length < 100 ? 0 : Math.min(500, Math.floor(all.length / 10));
  const drawn = new Set(new Random(seed, SPLIT).sample(all, count));
  const learned = new Set(labelsOf(all.filter((example) => !drawn.has(example))));
  const isDev = (example: Example): boolean =>
    drawn.has(example) && example.spans.every(({ label }) => learned.has(label));
  return { examples: all.filter((example) => !isDev(example)), dev: all.filter(isDev) };
}
