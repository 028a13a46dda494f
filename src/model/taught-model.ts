import { join } from "node:path";
import type { Runtime } from "../engine/program.js";
import type { Manifest } from "./manifest.js";
import { isTaught } from "./manifest.js";
import { copyModel } from "./pull.js";
import { describeLabels, type Tagger } from "./tagger.js";
import type { Taught } from "./taught.js";
import { writeTaught } from "./taught-files.js";
import { TaughtTagger } from "./taught-tagger.js";

export async function taggerOf(taught: Taught, manifest: Manifest, runtime: Runtime): Promise<Tagger> {
  const tagger = await TaughtTagger.compile(taught, runtime);
  const { settings, leftOut } = manifest;
  return {
    description: {
      ...describeLabels(
        taught.heads.flatMap((head) => head.settings.labels),
        [],
      ),
      settings,
      leftOut,
    },
    dependsOn: manifest.encoders.filter(({ folder }) => !folder).map(({ name }) => name),
    tokenizer: taught.heads[0].vectors.encoder.tokenizer,
    tag: async (texts, options) => (await tagger.tag(texts, options)).map((spans) => ({ spans })),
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
