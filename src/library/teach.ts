import { documentsOf } from "../formats/given.js";
import type { Examples, TeachOptions } from "../options.js";
import { checkOptions, settingsOf } from "./check-options.js";
import { gatherExamples, gatherTerms, requireSpans } from "./gather.js";
import type { Model } from "./model.js";
import { startModel } from "./remote-model.js";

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
