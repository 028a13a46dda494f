import { digest } from "../../digest.js";
import type { Learner, Sweep } from "../../library/learner.js";
import type { Watch } from "../../progress.js";
import type { Found } from "../../text/document.js";
import { labelsOf } from "../project/labels.js";
import type { Project } from "../project/project.js";
import type { Label, Measure, Suggestions } from "../shapes.js";
import { chooseLessons } from "./lessons.js";
import type { Guess } from "./pool.js";

/** Low enough to let through whatever the model has any feeling for. */
const FAINT = 0.02;

/** The learner as the project sees it: taught from its answers, and speaking of labels by their ids. */
export class Student {
  /** Counts the models so far. */
  model = 0;
  /** How many answers the model was taught from. With none, there is no model. */
  examples = 0;
  #labels: Label[] = [];
  #taught = "";

  constructor(
    private readonly project: Project,
    readonly learner: Learner,
  ) {}

  async learn(watch: Watch = {}): Promise<void> {
    const labels = labelsOf(this.project);
    const { answers, ...lessons } = chooseLessons(this.project, labels);
    const taught = digest([labels, lessons]);
    if (taught === this.#taught) return;
    const { examples, classified } = lessons;
    const hasMarks =
      examples.some(({ spans }) => spans.length > 0) || classified.some(({ classes }) => classes.length > 0);
    if (hasMarks) await this.learner.teach(lessons, watch);
    [this.#taught, this.#labels, this.examples] = [taught, labels, hasMarks ? answers : 0];
    this.model++;
  }

  /** Ends the learner's process, which may have failed. The next lesson starts another. */
  forget(): Promise<void> {
    [this.#taught, this.examples] = ["", 0];
    return this.learner.close();
  }

  async suggest(texts: string[], threshold: number | null): Promise<Omit<Suggestions, "changes">[]> {
    const found: Found[] = await this.learner.tag(texts, { threshold: threshold ?? undefined, explain: true });
    return found.map(({ spans = [], classes = [] }) => ({
      spans: spans.map(({ start, end, label, score, examples = [] }) => ({
        start,
        end,
        label: idOf(this.#labels, "span", label),
        score,
        examples,
      })),
      classes: classes.map(({ label, score, examples = [] }) => ({
        label: idOf(this.#labels, "text", label),
        score,
        examples,
      })),
    }));
  }

  async guess(texts: string[]): Promise<Guess[][]> {
    const found = await this.learner.tag(texts, { threshold: FAINT, allClasses: true });
    return found.map(({ spans = [], classes = [] }) => [
      ...spans.map(({ label, score, text }) => ({
        label: idOf(this.#labels, "span", label),
        score,
        words: text.toLowerCase(),
      })),
      ...classes.map(({ label, score }) => ({ label: idOf(this.#labels, "text", label), score })),
    ]);
  }

  /** Scores the present model on left-out answers, a few at a time. Later models do not disturb it. */
  async *measure(): AsyncGenerator<void, Measure[]> {
    const labels = this.#labels;
    let sweep: Sweep[] | undefined = await this.learner.measure({ restart: true });
    for (; !sweep; sweep = await this.learner.measure({ restart: false })) yield;
    return sweep.map(({ byLabel, ...rest }) => ({
      ...rest,
      labels: Object.fromEntries(byLabel.map(({ unit, label, f1 }) => [idOf(labels, unit, label), f1])),
    }));
  }
}

function idOf(labels: Label[], unit: Label["unit"], name: string): number {
  return (labels.find((label) => label.unit === unit && label.name === name) as Label).id;
}
