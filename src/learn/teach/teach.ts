import { openEncoder } from "../../encoder/encoder.js";
import type { Compute } from "../../encoder/inference.js";
import { SpanlearnError } from "../../errors.js";
import { openSource } from "../../hub/source.js";
import { checkDestination, writeFolder } from "../../model/folder.js";
import { taggerOf } from "../../model/load.js";
import { isTaught, readManifest } from "../../model/manifest.js";
import type { Tagger } from "../../model/tagger.js";
import { describeTaught, openTaughtEncoder, readRecord } from "../../model/taught-files.js";
import type { TeachOptions } from "../../options.js";
import type { Watch } from "../../progress.js";
import type { Example } from "../../text/document.js";
import { scoreLeftOut } from "./left-out.js";
import { keepExamples, sampleUnlabelled } from "./material.js";
import { chooseReaders } from "./readers.js";
import { Teacher } from "./teacher.js";

export type TeachSettings = Omit<TeachOptions, "unlabelled"> & Compute & { unlabelled: string[] };

export async function teach(given: Example[], options: TeachSettings): Promise<Tagger> {
  const { out, force, from, encoder, terms, precision, signal } = options;
  if (out !== undefined) await checkDestination(out, force);
  const earlier = from === undefined ? undefined : await openEarlier(from, options);
  const examples = keepExamples(given, terms, earlier?.examples);
  const unlabelled = sampleUnlabelled(options.unlabelled);

  const chosen = encoder ?? earlier?.chosenEncoder;
  const readers = chooseReaders(chosen, options);
  // The earlier model's own encoders, which may be at a commit, or in a folder, that their names no longer give.
  if (encoder === undefined) for (const { kind, open } of earlier?.encoders ?? []) readers[kind].open = open;
  const teacher = await Teacher.start(readers, options);
  const heads = await teacher.teach(examples, unlabelled);
  const leftOut = await scoreLeftOut(heads, signal);
  await teacher.release();

  const termCount = examples.filter(({ isTerm }) => isTerm).length;
  const counts = { examples: examples.length - termCount, terms: termCount, unlabelled: unlabelled.length };
  const settings = { ...counts, precision, ...(chosen && { chosenEncoder: chosen }) };
  // Only the weights are kept: the lessons' vectors can be large.
  const solved = heads.map(({ problems, lessons, ridges, ...head }) => ({
    ...head,
    ridges: ridges.map(({ landmarks, outputs, influences }) => ({ landmarks, outputs, influences })),
  }));
  const taught = { heads: solved, examples };
  const tagger = await taggerOf(taught, await describeTaught(taught, { settings, leftOut }), options);
  if (out !== undefined) await writeFolder(out, options, (draft) => tagger.write(draft));
  return tagger;
}

async function openEarlier(model: string, watch: Watch) {
  const source = await openSource(model, watch);
  const manifest = await readManifest(source);
  if (!manifest?.heads.some(isTaught)) {
    throw new SpanlearnError(
      "unsupported-model",
      `${model} was not taught, so it has no examples to add to. Give it as --encoder instead.`,
    );
  }
  const encoders = manifest.heads.filter(isTaught).map(({ kind, encoder }) => ({
    kind,
    open: async () => openEncoder(await openTaughtEncoder(source, manifest.encoders[encoder], watch)),
  }));
  const { examples } = await readRecord(source);
  return { examples, encoders, chosenEncoder: manifest.settings.chosenEncoder?.toString() };
}
