import type { History } from "../../metrics/history.js";
import type { Random } from "../../random.js";
import type { ClassExample, Example, Span } from "../../text/document.js";
import { mergeExamples } from "../examples.js";

/** Labelled data as it is gathered. A document that has both spans and classes is in both lists. */
export interface Corpus {
  examples: Example[];
  classified: ClassExample[];
}

/** All that is known of one text. What is absent was not looked for. */
export interface Labelled {
  text: string;
  spans?: Span[];
  classes?: string[];
}

/** One entry for each text, with the spans and classes of all its copies. */
export function mergeCorpus({ examples, classified }: Corpus): Labelled[] {
  const byText = new Map<string, Labelled>(mergeExamples(examples).map((example) => [example.text, example]));
  for (const { text, classes } of classified) {
    const known = byText.get(text);
    byText.set(text, { ...known, text, classes: [...new Set([...(known?.classes ?? []), ...classes])].sort() });
  }
  return [...byText.values()];
}

/** Sorted, so that nothing depends on which label came first. */
export function countLabels(all: Labelled[]): History["counts"] {
  const counted = (unit: "span" | "text", labels: string[]) => {
    const counts = new Map<string, number>();
    for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
    return [...counts.keys()].sort().map((label) => ({ label, unit, count: counts.get(label) as number }));
  };
  return [
    ...counted(
      "span",
      all.flatMap(({ spans = [] }) => spans.map(({ label }) => label)),
    ),
    ...counted(
      "text",
      all.flatMap(({ classes = [] }) => classes),
    ),
  ];
}

export function labelsIn(all: Labelled[], unit: "span" | "text"): string[] {
  return countLabels(all).flatMap((counted) => (counted.unit === unit ? [counted.label] : []));
}

/** Parts `count` texts from the rest, where that leaves every label an example to be learned from. */
export function setAside(all: Labelled[], count: number, random: Random): { kept: Labelled[]; dev: Labelled[] } {
  const keysOf = (some: Labelled[]): string[] => countLabels(some).map(({ unit, label }) => `${unit} ${label}`);
  const drawn = new Set(random.sample(all, count));
  const learned = new Set(keysOf(all.filter((labelled) => !drawn.has(labelled))));
  const dev = new Set([...drawn].filter((labelled) => keysOf([labelled]).every((key) => learned.has(key))));
  return { kept: all.filter((labelled) => !dev.has(labelled)), dev: all.filter((labelled) => dev.has(labelled)) };
}
