import { join } from "node:path";
import type { Runtime } from "../engine/program.js";
import type { Manifest } from "./manifest.js";
import { copyModel } from "./pull.js";
import { describeLabels, type Tagger } from "./tagger.js";
import { encodersOf, type Taught } from "./taught.js";
import { writeTaught } from "./taught-files.js";
import { TaughtTagger } from "./taught-tagger.js";

export async function taggerOf(taught: Taught, manifest: Manifest, runtime: Runtime): Promise<Tagger> {
  const tagger = await TaughtTagger.compile(taught, runtime);
  const { settings, leftOut } = manifest;
  const spanLabels = taught.heads.flatMap((head) => head.settings.labels);
  const encoders = encodersOf(taught);
  return {
    description: { ...describeLabels(spanLabels, taught.classifier?.settings.labels ?? []), settings, leftOut },
    dependsOn: manifest.encoders.filter(({ folder }) => !folder).map(({ name }) => name),
    tokenizer: encoders[0].tokenizer,
    tag: (texts, options) => tagger.find(texts, options),
    async write(folder) {
      await writeTaught(folder, taught, manifest);
      // A model that came with its encoders goes on with them.
      for (const [index, { folder: inside }] of manifest.encoders.entries())
        if (inside) await copyModel(encoders[index].source, join(folder, inside));
    },
  };
}
