import { SpanlearnError } from "../errors.js";
import { documentsOf } from "../formats/given.js";
import { quote } from "../formats/problems.js";
import { Tally } from "../formats/tally.js";
import type { Watch } from "../progress.js";
import type { Document, Many } from "../text/document.js";
import { type Scores, SpanScorer } from "./spans.js";

const SAME_TEXTS = "Both must hold the same texts, in the same order.";

/** Scores predicted spans against gold ones. The two must be documents of the same texts, in the same order. */
export async function score(gold: Many<Document>, predicted: Many<Document>, options: Watch = {}): Promise<Scores> {
  const scorer = new SpanScorer();
  const tally = new Tally(options);
  const answers = documentsOf(predicted, "predicted document", "markup", options);
  let count = 0;
  let labelled = 0;
  try {
    for await (const wanted of documentsOf(gold, "gold document", "markup", options)) {
      const { done, value: answer } = await answers.next();
      if (done)
        throw badData(`The predictions end after ${count} document(s), but the gold data has more. ${SAME_TEXTS}`);
      const place = `document ${++count}`;
      if (answer.text !== wanted.text) throw badData(`${difference(wanted.text, answer.text, place)} ${SAME_TEXTS}`);
      if (!wanted.spans) {
        tally.count('Gold documents with no "spans", left out of the scores', place);
        continue;
      }
      if (!answer.spans) tally.count('Predicted documents with no "spans", scored as finding nothing', place);
      scorer.add(wanted.spans, answer.spans ?? []);
      labelled++;
    }
    if (!(await answers.next()).done) {
      throw badData(`The gold data ends after ${count} document(s), but there are more predictions. ${SAME_TEXTS}`);
    }
  } finally {
    await answers.return();
  }
  if (labelled === 0) {
    throw badData(
      'No gold document is labelled, so there is nothing to score. Give gold data with marks, tags or "spans".',
    );
  }
  tally.report();
  return scorer.scores();
}

function difference(gold: string, predicted: string, place: string): string {
  let same = 0;
  while (gold[same] === predicted[same]) same++;
  const around = (text: string) => quote(text.slice(Math.max(0, same - 20)));
  return `The texts of ${place} differ at character ${same + 1}: gold has ${around(gold)} and predicted has ${around(predicted)}.`;
}

function badData(message: string): SpanlearnError {
  return new SpanlearnError("bad-data", message);
}
