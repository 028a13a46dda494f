import { layOut, WINDOW_PIECES } from "../encoder/batches.js";
import type { Encoder } from "../encoder/encoder.js";
import { type Compute, Inference } from "../encoder/inference.js";
import { pickRows } from "../engine/values.js";
import { SpanlearnError } from "../errors.js";
import { type Chain, wellFormedChain } from "../heads/chain.js";
import { decodeLinear, linearScores } from "../heads/linear.js";
import type { Description } from "../options.js";
import type { Found } from "../text/document.js";
import { parseTag, tagsOfLabels } from "../text/tags.js";
import { modelCard } from "./card.js";
import { writeCheckpointFiles } from "./checkpoint-files.js";
import { writeJson, writeText } from "./folder.js";
import { type HeadEntry, MANIFEST_FILE, type Manifest } from "./manifest.js";
import { describeLabels, type Tagger, type TaggingOptions, tagTexts } from "./tagger.js";

const ABOUT =
  "A span tagger fine-tuned with spanlearn. Run it with `spanlearn tag`, or as a token classifier in `transformers`.";

export interface Trained {
  manifest: Manifest;
  head: Extract<HeadEntry, { kind: "linear" }>;
}

/** A model that `train` made or, with no manifest, any Hugging Face token classifier. */
export class LinearTagger implements Tagger {
  readonly description: Description;
  readonly dependsOn = [];
  readonly #chain: Chain | undefined;

  private constructor(
    private readonly encoder: Encoder,
    private readonly inference: Inference,
    private readonly tags: string[],
    private readonly trained: Trained | undefined,
  ) {
    const labels = [...new Set(tags.flatMap((tag) => parseTag(tag)?.label ?? []))].sort();
    this.description = { ...describeLabels(labels, []), settings: trained?.manifest.settings ?? {} };
    this.#chain = trained && wellFormedChain(tags);
  }

  static async compile(encoder: Encoder, trained: Trained | undefined, compute: Compute): Promise<LinearTagger> {
    const tags = trained ? tagsOfLabels(trained.head.labels) : foreignTags(encoder);
    const { layerCount } = encoder.config;
    const inference = await Inference.compile(
      encoder,
      layerCount,
      (states, parameters) => [linearScores(states[layerCount], tags.length, parameters)],
      compute,
    );
    return new LinearTagger(encoder, inference, tags, trained);
  }

  async tag(texts: string[], options: TaggingOptions): Promise<Found[]> {
    const { threshold = this.trained?.head.threshold ?? 0, explain, signal } = options;
    if (explain) throw new SpanlearnError("bad-option", "Only a taught model holds examples. Leave out --explain.");
    const found = await tagTexts(texts, this.encoder.tokenizer, async (passages) => {
      const layout = layOut(this.encoder, passages, this.trained?.manifest.windowPieces ?? WINDOW_PIECES);
      const scores = await this.inference.perPiece(layout, { signal });
      return passages.map((_, index) => {
        const firstPieces = layout.wordStarts.slice(layout.passageStarts[index], layout.passageStarts[index + 1]);
        const spans = decodeLinear(pickRows(scores, firstPieces), this.tags, this.#chain);
        return spans.filter(({ score }) => score >= threshold);
      });
    });
    return found.map((spans) => ({ spans }));
  }

  get tokenizer() {
    return this.encoder.tokenizer;
  }

  async write(folder: string): Promise<void> {
    await writeCheckpointFiles(folder, this.encoder, ["classifier.weight", "classifier.bias"], {
      architectures: [`${this.encoder.config.family.className}ForTokenClassification`],
      id2label: { ...this.tags },
      label2id: Object.fromEntries(this.tags.map((tag, id) => [tag, id])),
    });
    if (!this.trained) return;
    await writeJson(folder, MANIFEST_FILE, this.trained.manifest);
    await writeText(folder, "README.md", modelCard(this.trained.manifest, ABOUT));
  }

  release(): Promise<void> {
    return this.inference.release();
  }
}

function foreignTags({ config, weights }: Encoder): string[] {
  const [tagCount] = weights.shape("classifier.weight") ?? [0];
  return Array.from({ length: tagCount }, (_, id) => config.outputNames[id] ?? `LABEL_${id}`);
}
