import { SpanlearnError } from "../errors.js";
import { documentsOf } from "../formats/given.js";
import { LabelChoice } from "../formats/labels.js";
import { type Scores, SpanScorer } from "../metrics/spans.js";
import type { Examples, TagOptions } from "../options.js";
import type { Document, Span } from "../text/document.js";
import type { Model } from "./model.js";

export { score } from "../metrics/score.js";

/** Tags labelled documents, and scores the spans found against theirs. `mapLabels` and `labels` apply to both. */
export async function evaluate(model: Model, data: Examples, options: TagOptions = {}): Promise<Scores> {
  const note = (message: string): void => options.onProgress?.({ stage: "note", message });
  const choice = new LabelChoice(options.mapLabels, options.labels);
  let [scored, unlabelled] = [0, 0];
  async function* labelled(): AsyncGenerator<Document> {
    for await (const document of documentsOf(data, "document", "markup", options)) {
      const { text, spans } = choice.apply(document);
      if (spans) yield { text, gold: spans };
      else unlabelled++;
    }
  }

  const scorer = new SpanScorer();
  for await (const { gold, spans } of model.tagAll(labelled(), options)) {
    scorer.add(gold as Span[], spans);
    scored++;
  }
  if (scored === 0) {
    throw new SpanlearnError(
      "bad-data",
      'No document is labelled, so there is nothing to score. Give data with marks, tags or "spans".',
    );
  }
  if (unlabelled > 0) note(`Left out of the scores for having no "spans": ${unlabelled} document(s).`);

  const scores = scorer.scores();
  const known = [...model.labels, ...Object.values(options.mapLabels ?? {})];
  const foreign = Object.keys(scores.labels).filter(
    (label) => scores.labels[label].support > 0 && !known.includes(label),
  );
  if (foreign.length > 0)
    note(`The model has no label ${foreign.join(", ")}. If only the names differ, use --map-labels.`);
  return scores;
}
