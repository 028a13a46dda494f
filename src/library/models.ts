import { SpanlearnError } from "../errors.js";
import {
  DEFAULT_ENCODER,
  type Examples,
  type LoadOptions,
  type Pulled,
  type PullOptions,
  type TrainOptions,
  WORD_ENCODER,
} from "../options.js";
import { EngineProcess } from "../process/engine-process.js";
import { checkName, checkOptions, settingsOf } from "./check-options.js";
import { gatherCorpus } from "./gather.js";
import type { Model } from "./model.js";
import { startModel } from "./remote-model.js";

/** Loads a model folder, or a token classifier from the Hugging Face Hub. */
export async function load(model: string, options: LoadOptions = {}): Promise<Model> {
  checkName("a model's folder or its name on the Hub", model);
  checkOptions(options, "load");
  const { threads, precision } = settingsOf(options);
  return startModel(options, (engine) => engine.call("load", { model, compute: { threads, precision } }, options));
}

/** Fine-tunes an encoder on a corpus, and keeps the epoch that does best on dev data. */
export async function train(data: Examples, options: TrainOptions = {}): Promise<Model> {
  checkOptions(options, "train");
  const examples = await gatherCorpus(data, "example", options);
  const dev = options.dev === undefined ? undefined : await gatherCorpus(options.dev, "dev example", options);
  return startModel({}, (engine) =>
    engine.call("train", { examples, settings: { ...settingsOf(options), dev } }, options),
  );
}

/** Downloads a model or encoder and all that it needs. With none named, gets the encoders of `teach` and `train`. */
export async function pull(model?: string, options: PullOptions = {}): Promise<Pulled[]> {
  checkOptions(options, "pull");
  const { out, force } = options;
  if (model !== undefined) checkName("a model's folder or its name on the Hub", model);
  else if (out !== undefined) throw new SpanlearnError("bad-option", "Name the model to copy into --out.");
  return EngineProcess.once(async (engine) => {
    const pulled: Pulled[] = [];
    for (const name of model === undefined ? [DEFAULT_ENCODER, WORD_ENCODER] : [model]) {
      pulled.push(...(await engine.call("pull", { model: name, out, force }, options)));
    }
    return pulled;
  });
}
