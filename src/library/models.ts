import type { Examples, LoadOptions, SpanOptions, TrainOptions } from "../options.js";
import { EngineProcess } from "../process/engine-process.js";
import { checkName, checkOptions, settingsOf, TRAIN_ONLY } from "./check-options.js";
import { gatherCorpus } from "./gather.js";
import { type Description, type Model, modelIn } from "./model.js";

/** Loads a model folder, or a token classifier from the Hugging Face Hub. */
export async function load(model: string, options: LoadOptions = {}): Promise<Model> {
  checkName("a model's folder or its name on the Hub", model);
  checkOptions(options);
  const { threads, precision } = settingsOf(options);
  return startModel(options, (engine) => engine.call("load", { model, compute: { threads, precision } }, options));
}

/** Fine-tunes an encoder on a corpus, and keeps the epoch that does best on dev data. */
export async function train(data: Examples, options: TrainOptions = {}): Promise<Model> {
  checkOptions(options, TRAIN_ONLY);
  const examples = await gatherCorpus(data, "example", options);
  const dev = options.dev === undefined ? undefined : await gatherCorpus(options.dev, "dev example", options);
  return startModel({}, (engine) =>
    engine.call("train", { examples, settings: { ...settingsOf(options), dev } }, options),
  );
}

async function startModel(
  defaults: SpanOptions,
  make: (engine: EngineProcess) => Promise<Description>,
): Promise<Model> {
  const engine = new EngineProcess();
  try {
    return modelIn(engine, await make(engine), defaults);
  } catch (error) {
    await engine.close();
    throw error;
  }
}
