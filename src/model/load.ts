import { join } from "node:path";
import { readConfig } from "../encoder/config.js";
import { openEncoder } from "../encoder/encoder.js";
import type { Compute } from "../encoder/inference.js";
import type { Runtime } from "../engine/program.js";
import { SpanlearnError } from "../errors.js";
import { openSource, type Source } from "../hub/source.js";
import type { Watch } from "../progress.js";
import { LinearTagger } from "./linear-tagger.js";
import { isTaught, type Manifest, readManifest } from "./manifest.js";
import { copyModel } from "./pull.js";
import type { Tagger } from "./tagger.js";
import type { Taught } from "./taught.js";
import { readTaught, writeTaught } from "./taught-files.js";
import { TaughtTagger } from "./taught-tagger.js";

export async function loadTagger(model: string, compute: Compute, watch: Watch): Promise<Tagger> {
  const source = await openSource(model, watch);
  const manifest = await readManifest(source);
  if (!manifest) {
    const { architectures } = await readConfig(source);
    if (!architectures.some((name) => name.endsWith("ForTokenClassification"))) throw onlyAnEncoder(source);
    return LinearTagger.compile(await openEncoder(source), undefined, compute);
  }
  const [head] = manifest.heads;
  if (isTaught(head)) return taggerOf(await readTaught(source, manifest, compute, watch), manifest, compute);
  if (head.kind !== "linear") throw onlyAnEncoder(source);
  return LinearTagger.compile(await openEncoder(source), { manifest, head }, compute);
}

export async function taggerOf(taught: Taught, manifest: Manifest, runtime: Runtime): Promise<Tagger> {
  const tagger = await TaughtTagger.compile(taught, runtime);
  const { settings, leftOut } = manifest;
  return {
    description: { labels: taught.heads.flatMap((head) => head.settings.labels).sort(), settings, leftOut },
    dependsOn: manifest.encoders.filter(({ folder }) => !folder).map(({ name }) => name),
    tag: (texts, options) => tagger.tag(texts, options),
    async write(folder) {
      await writeTaught(folder, taught, manifest);
      // A model that came with its encoders goes on with them.
      for (const [index, { vectors }] of taught.heads.entries()) {
        const head = manifest.heads[index];
        const inside = isTaught(head) && manifest.encoders[head.encoder].folder;
        if (inside) await copyModel(vectors.encoder.source, join(folder, inside));
      }
    },
  };
}

function onlyAnEncoder({ name }: Source): SpanlearnError {
  return new SpanlearnError(
    "unsupported-model",
    `${name} is not a token classifier, so it has no labels to tag with. Give it to teach or train as --encoder.`,
  );
}
