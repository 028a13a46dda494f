import { throwIfAborted } from "../../errors.js";
import { evenlySpaced } from "../../heads/ridge.js";
import { SpanScorer } from "../../metrics/spans.js";
import { TAUGHT_HEADS } from "../../model/taught.js";
import type { LeftOut } from "../../options.js";
import type { WordSpan } from "../../text/tags.js";
import type { Fitted } from "./teacher.js";

/** Enough for a steady figure. Each costs a small solve, which is cubic in its words. */
const LESSONS = 200;
const LESSON_WORDS = 500;

/** Below either of these, more examples are the best thing that a user can do for a label. */
const ENOUGH = { spans: 5, f1: 0.6 };

/** Scores each label by tagging each lesson as if the model had been taught without it. */
export async function scoreLeftOut(heads: Fitted[], signal: AbortSignal | undefined): Promise<LeftOut[]> {
  const entries: LeftOut[] = [];
  for (const { kind, settings, ridges, problems, lessons } of heads) {
    const scorer = new SpanScorer();
    const short = [...lessons.keys()].filter((index) => lessons[index].words.length <= LESSON_WORDS);
    const having = (label: string): number[] =>
      short.filter((index) => lessons[index].spans.some((span) => span.label === label));
    const ofRareLabels = settings.labels.flatMap((label) => evenlySpaced(having(label), ENOUGH.spans));
    for (const index of new Set([...evenlySpaced(short, LESSONS), ...ofRareLabels])) {
      throwIfAborted(signal);
      const without = await Promise.all(ridges.map((ridge, at) => ridge.without(problems[at].byLesson[index])));
      const found = await TAUGHT_HEADS[kind].find(settings, lessons[index], without);
      scorer.add(lessons[index].spans.map(asSpan), found.map(asSpan));
    }

    const { labels } = scorer.scores();
    for (const label of settings.labels) {
      const spans = lessons.flatMap((lesson) => lesson.spans).filter((span) => span.label === label).length;
      const f1 = having(label).length > 1 ? labels[label].f1 : null;
      entries.push({ label, spans, f1, needsMore: spans < ENOUGH.spans || (f1 ?? 0) < ENOUGH.f1 });
    }
  }
  return entries.sort((a, b) => (a.label < b.label ? -1 : 1));
}

function asSpan({ from, to, label }: WordSpan) {
  return { start: from, end: to, label };
}
