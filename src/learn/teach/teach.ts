import { type Encoder, openEncoder } from "../../encoder/encoder.js";
import type { Compute } from "../../encoder/inference.js";
import { SpanlearnError } from "../../errors.js";
import { openSource } from "../../hub/source.js";
import { checkDestination } from "../../model/folder.js";
import { isTaught, readManifest } from "../../model/manifest.js";
import { saveTagger, type Tagger } from "../../model/tagger.js";
import { TAUGHT_HEADS } from "../../model/taught.js";
import { describeTaught, openTaughtEncoder, readRecord } from "../../model/taught-files.js";
import { taggerOf } from "../../model/taught-model.js";
import type { TeachOptions } from "../../options.js";
import type { Watch } from "../../progress.js";
import type { Example } from "../../text/document.js";
import { scoreLeftOut } from "./left-out.js";
import { keepExamples, sampleUnlabelled } from "./material.js";
import { chooseReaders } from "./readers.js";
import { Teacher } from "./teacher.js";

export type TeachSettings = Omit<TeachOptions, "terms" | "unlabelled"> &
  Compute & { terms: Example[]; unlabelled: string[] };

export async function teach(given: Example[], options: TeachSettings): Promise<Tagger> {
  const { out, force, from, encoder, terms, precision, signal } = options;
  if (out !== undefined) await checkDestination(out, force);
  const earlier = from === undefined ? undefined : await openEarlier(from, options);
  const examples = keepExamples(given, terms, earlier?.examples);
  const unlabelled = sampleUnlabelled(options.unlabelled);

  const chosen = encoder ?? earlier?.chosenEncoder;
  const readers = chooseReaders(chosen, options, encoder === undefined ? earlier?.openers : {});
  const teacher = new Teacher(readers, options);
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
  if (out !== undefined) await saveTagger(tagger, out, options);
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
  const opened: Promise<Encoder>[] = [];
  const opener = (index: number) => (): Promise<Encoder> => {
    opened[index] ??= openTaughtEncoder(source, manifest.encoders[index], watch).then((found) => openEncoder(found));
    return opened[index];
  };
  const chosenEncoder = manifest.settings.chosenEncoder?.toString();
  // An encoder that the user chose serves every kind of label, even one that the model does not have yet.
  const users = chosenEncoder
    ? Object.keys(TAUGHT_HEADS).map((kind) => ({ kind, encoder: 0 }))
    : manifest.heads.filter(isTaught);
  const openers = Object.fromEntries(users.map(({ kind, encoder }) => [kind, opener(encoder)]));
  return { examples: (await readRecord(source)).examples, openers, chosenEncoder };
}
