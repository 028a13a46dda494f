import { readConfig } from "../encoder/config.js";
import { openEncoder } from "../encoder/encoder.js";
import type { Compute } from "../encoder/inference.js";
import { SpanlearnError } from "../errors.js";
import { openSource, type Source } from "../hub/source.js";
import type { Watch } from "../progress.js";
import { LinearTagger } from "./linear-tagger.js";
import { isTaught, readManifest } from "./manifest.js";
import type { Tagger } from "./tagger.js";
import { readTaught } from "./taught-files.js";
import { taggerOf } from "./taught-model.js";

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
  return LinearTagger.compile(await openEncoder(source, manifest.wordRule), { manifest, head }, compute);
}

function onlyAnEncoder({ name }: Source): SpanlearnError {
  return new SpanlearnError(
    "unsupported-model",
    `${name} is not a token classifier, so it has no labels to tag with. Give it to teach or train as --encoder.`,
  );
}
