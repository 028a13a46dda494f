import { SpanlearnError } from "../errors.js";
import { documentsOf } from "../formats/given.js";
import {
  DEFAULT_ENCODER,
  type Description,
  type Examples,
  type LoadOptions,
  type Pulled,
  type PullOptions,
  type SpanOptions,
  type TeachOptions,
  type TrainOptions,
  WORD_ENCODER,
} from "../options.js";
import { EngineProcess } from "../process/engine-process.js";
import { checkName, checkOptions, settingsOf } from "./check-options.js";
import { gatherCorpus, gatherExamples, gatherTerms, requireSpans } from "./gather.js";
import type { Model } from "./model.js";
import { modelIn } from "./remote-model.js";

/** Loads a model folder, or a token classifier from the Hugging Face Hub. */
export async function load(model: string, options: LoadOptions = {}): Promise<Model> {
  checkName("a model's folder or its name on the Hub", model);
  checkOptions(options, "load");
  const { threads, precision } = settingsOf(options);
  return startModel(options, (engine) => engine.call("load", { model, compute: { threads, precision } }, options));
}

/** Learns from a few examples, in seconds. Documents with no `spans` key among them count as unlabelled text. */
export async function teach(data: Examples, options: TeachOptions = {}): Promise<Model> {
  checkOptions(options, "teach");
  const { examples, unlabelled } = await gatherExamples(data, "example", options);
  const terms = await gatherTerms(options.terms ?? [], options);
  if (options.from === undefined && terms.length === 0)
    requireSpans(examples, "example", examples.length + unlabelled.length);
  if (unlabelled.length > 0) {
    options.onProgress?.({
      stage: "note",
      message: `Examples: ${examples.length}. Unlabelled documents: ${unlabelled.length}.`,
    });
  }
  for await (const { text } of documentsOf(options.unlabelled ?? [], "unlabelled text", "text", options))
    unlabelled.push(text);
  return startModel({}, (engine) =>
    engine.call("teach", { examples, settings: { ...settingsOf(options), terms, unlabelled } }, options),
  );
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
