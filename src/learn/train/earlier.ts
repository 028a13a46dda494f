import type { Config } from "../../encoder/config.js";
import { type Encoder, openEncoder } from "../../encoder/encoder.js";
import type { Compute } from "../../encoder/inference.js";
import { SpanlearnError } from "../../errors.js";
import type { ClassCount } from "../../heads/class-choice.js";
import { openSource } from "../../hub/source.js";
import { classLayersOf, type Design, designOf, foreignDesign, taskOf } from "../../model/design.js";
import { loadTagger } from "../../model/load.js";
import { isTaught, isTrained, readManifest } from "../../model/manifest.js";
import { TrainedTagger } from "../../model/trained-tagger.js";
import type { Watch } from "../../progress.js";
import { withoutOverlaps } from "../../text/overlaps.js";
import { type Labelled, labelsIn } from "./corpus.js";

/** What `--from` starts with. */
export interface Earlier {
  /** A taught model has no weights that training could go on with, and a bare encoder has no head. */
  encoder?: Encoder;
  design?: Design;
  spanLabels: string[];
  classLabels: string[];
  classCount?: ClassCount;
  /** Adds the model's own answers, for those of its labels that the new data does not look for. */
  complete(data: Labelled[]): Promise<Labelled[]>;
}

export async function openEarlier(
  model: string,
  wordRule: number,
  options: Compute & Watch & { encoder?: string },
): Promise<Earlier> {
  const source = await openSource(model, options);
  const manifest = await readManifest(source);
  const encoder = manifest?.heads.some(isTaught) ? undefined : await openEncoder(source, wordRule);
  if (encoder && options.encoder !== undefined) {
    throw new SpanlearnError("bad-option", `${model} has an encoder of its own. Leave out --encoder.`);
  }
  const hasHead = manifest ? manifest.heads.some(isTrained) : encoder && taskOf(encoder.config);
  if (encoder && !hasHead) return { encoder, spanLabels: [], classLabels: [], complete: async (data) => data };

  const design = encoder && (manifest ? designOf(manifest, encoder.config) : foreignDesign(encoder));
  const tagger = await loadTagger(model, options, options);
  const { spanLabels, classLabels } = tagger.description;
  const classCount = design?.classes?.choice ?? manifest?.heads.find((head) => head.kind === "class-ridge")?.choice;

  async function complete(data: Labelled[]): Promise<Labelled[]> {
    const [marked, given] = [labelsIn(data, "span"), labelsIn(data, "text")];
    const unmarked = spanLabels.filter((label) => !marked.includes(label));
    const needsClasses = classLabels.length > 0 && data.some(({ classes }) => !classes);
    const needsSpans = unmarked.length > 0 || (spanLabels.length > 0 && data.some(({ spans }) => !spans));
    const ungiven = classCount === "one" ? [] : classLabels.filter((label) => !given.includes(label));
    if (unmarked.length > 0) {
      const message = `The data has no ${unmarked.join(", ")}, so ${model} marks them in it, to keep them.`;
      options.onProgress?.({ stage: "note", message });
    }
    const isNeeded = needsSpans || needsClasses || ungiven.length > 0;
    const found = isNeeded
      ? await tagger.tag(
          data.map(({ text }) => text),
          { signal: options.signal },
        )
      : [];
    if (tagger instanceof TrainedTagger) await tagger.release();

    return data.map(({ text, spans, classes }, index) => {
      const own = found[index] ?? {};
      const added = own.spans
        ?.filter(({ label }) => !spans || unmarked.includes(label))
        .map(({ start, end, label }) => ({ start, end, label }));
      const free = added && withoutOverlaps([...(spans ?? []), ...added]).filter((span) => added.includes(span));
      const guessed = own.classes?.map(({ label }) => label).filter((label) => !classes || ungiven.includes(label));
      // Where every text has a class, one that the model gives none teaches nothing.
      const isGuessed = guessed && (guessed.length > 0 || classCount === "any");
      return {
        text,
        spans: free ? [...(spans ?? []), ...free] : spans,
        classes: isGuessed ? [...(classes ?? []), ...guessed] : classes,
      };
    });
  }
  return { encoder, design, spanLabels, classLabels, classCount, complete };
}

/** Starts the new heads from the earlier ones: whole where they have the same shape, and row by row for each label. */
export function carryOver({ weights, config }: Encoder, earlier: Design, design: Design): void {
  const [oldRows, newRows] = [earlier, design].map((each) => rowNames(each, config));
  for (const [name, { shape, data }] of weights.learned) {
    const old = /^(embeddings|encoder)\./.test(name) ? undefined : weights.original(name);
    if (!old) continue;
    const places = newRows.get(name)?.map((row) => oldRows.get(name)?.indexOf(row) ?? -1);
    if (!places && String(old.shape) === String(shape)) data.set(old.data);
    const [width, oldWidth] = [shape[1] ?? 1, old.shape[1] ?? 1];
    const columns = name === "head.transitions" ? places : width === oldWidth ? [...new Array(width).keys()] : [];
    places?.forEach((from, row) => {
      columns?.forEach((column, at) => {
        if (from >= 0 && column >= 0) data[row * width + at] = old.data[from * oldWidth + column];
      });
    });
  }
}

/** For each weight that has a row for each tag or class, what its rows stand for. */
function rowNames(design: Design, config: Config): Map<string, string[]> {
  const { spans, classes } = design;
  const named = (names: string[], rows: string[] | undefined) =>
    rows ? names.map((name) => [name, rows] as const) : [];
  const { output } = classLayersOf(design, config);
  return new Map([
    ...named(["classifier.weight", "classifier.bias", "head.start", "head.end", "head.transitions"], spans?.tags),
    ...named(
      [`${output}.weight`, `${output}.bias`],
      classes?.labels.map((label) => `class ${label}`),
    ),
  ]);
}
