import { WINDOW_PIECES } from "../../encoder/batches.js";
import type { Encoder } from "../../encoder/encoder.js";
import type { Compute } from "../../encoder/inference.js";
import { type Reading, WordVectors } from "../../encoder/word-vectors.js";
import { joinRows, sumRows } from "../../engine/values.js";
import { evenlySpaced, type Ridge, RidgeSolver } from "../../heads/ridge.js";
import type { Lesson, Material, Problem } from "../../heads/taught-head.js";
import { type KeptExample, type SolvedHead, type SourceSpan, TAUGHT_HEADS } from "../../model/taught.js";
import type { TaughtKind } from "../../model/taught-entry.js";
import type { Watch } from "../../progress.js";
import { rangeOfWords } from "../../text/align.js";
import { BACKGROUND } from "../../text/background.js";
import { longestOf } from "../../text/overlaps.js";
import { markPassages, noteOverlaps } from "../examples.js";
import { type Group, groupLabels } from "./groups.js";

/** How many example spans a head can name as evidence. Each costs a column of weights. */
const SOURCES = 1024;

/** An encoder, and the first and last of its layers to average, in twelfths of its depth. */
export interface Reader {
  open(): Promise<Encoder>;
  twelfths: [number, number];
  handicap: Material["handicap"];
}

/** A solved head, with what it takes to score it on lessons that are left out. */
export interface Fitted extends SolvedHead {
  ridges: Ridge[];
  problems: Problem[];
  lessons: Lesson[];
}

/** Solves for heads. It loads an encoder when a label first needs it, and can go on to teach other examples. */
export class Teacher {
  readonly #vectors = new Map<TaughtKind, WordVectors>();
  readonly #solvers = new Map<TaughtKind, RidgeSolver>();

  /** With `remember`, no passage is encoded twice. With `explain: false`, no influences are solved for. */
  constructor(
    private readonly readers: Record<TaughtKind, Reader>,
    private readonly options: Compute & Watch & { remember?: boolean; explain?: boolean },
  ) {}

  async teach(given: KeptExample[], unlabelled: string[] = []): Promise<Fitted[]> {
    // Overlaps are settled before the labels go to their several heads.
    const examples = given.map((example) => ({ ...example, spans: longestOf(example.spans) }));
    noteOverlaps(
      given.flatMap(({ spans }) => spans).length - examples.flatMap(({ spans }) => spans).length,
      this.options,
    );
    const heads: Fitted[] = [];
    for (const group of groupLabels(examples)) heads.push(await this.#fit(group, examples, unlabelled));
    return heads;
  }

  /** Frees what solving needs. The encoders stay, for the heads to tag with. */
  async release(): Promise<void> {
    for (const solver of this.#solvers.values()) await solver.release();
  }

  async #fit(
    { kind, labels, rivals, examples: indices }: Group,
    all: KeptExample[],
    unlabelled: string[],
  ): Promise<Fitted> {
    const vectors = await this.#vectorsFor(kind);
    const isOwn = ({ label }: { label: string }): boolean => labels.includes(label);
    // A term of another head's label is no evidence here.
    const used = indices.filter((index) => !all[index].isTerm || all[index].spans.some(isOwn));
    const examples = used.map((index) => ({ ...all[index], spans: all[index].spans.filter(isOwn) }));
    const passages = await markPassages(examples, vectors.encoder.tokenizer, this.options);
    const readings = await vectors.read(passages, this.options);
    const lessons = readings.map((reading, index): Lesson => ({ ...reading, spans: passages[index].spans }));

    const marked = lessons.flatMap(({ spans }, index) => spans.map((span) => ({ span, passage: passages[index] })));
    const named = labels.flatMap((label) =>
      evenlySpaced(
        marked.filter(({ span }) => span.label === label),
        Math.ceil(SOURCES / labels.length),
      ),
    );
    const sources = named.map(({ span, passage }, column): SourceSpan => {
      span.source = column;
      return { example: used[passage.example], ...rangeOfWords(passage.words, span), label: span.label };
    });

    const isTerm = (index: number): boolean => Boolean(examples[passages[index].example].isTerm);
    const head = TAUGHT_HEADS[kind];
    const material = {
      labels,
      lessons: lessons.filter((_, index) => !isTerm(index)),
      terms: lessons.filter((_, index) => isTerm(index)),
      read: (texts: string[]) => this.#read(vectors, texts),
      rivals: await this.#lessonsOf(rivals, all, vectors),
      handicap: this.readers[kind].handicap,
      unlabelled,
    };
    const solver = this.#solvers.get(kind) ?? (await RidgeSolver.compile(head.kernel, this.options));
    this.#solvers.set(kind, solver);
    const solve = ({ byLesson, others, outputCount }: Problem, sourceCount = 0): Promise<Ridge> =>
      solver.fit([...byLesson.flat(), ...others], outputCount, sourceCount, this.options.signal);
    const { settings, problems } = await head.pose(material, async (problem) => (await solve(problem)).predict);
    const ridges: Ridge[] = [];
    const explained = this.options.explain === false ? undefined : problems.at(-1);
    for (const problem of problems) ridges.push(await solve(problem, problem === explained ? sources.length : 0));
    return { kind, settings, vectors, ridges, sources, problems, lessons: material.lessons };
  }

  async #lessonsOf(labels: string[], all: KeptExample[], vectors: WordVectors): Promise<Lesson[]> {
    const examples = all.map(({ text, spans }) => ({
      text,
      spans: spans.filter(({ label }) => labels.includes(label)),
    }));
    const passages = await markPassages(
      examples.filter(({ spans }) => spans.length > 0),
      vectors.encoder.tokenizer,
    );
    const readings = await vectors.read(passages, { signal: this.options.signal });
    return readings.map((reading, index) => ({ ...reading, spans: passages[index].spans }));
  }

  async #vectorsFor(kind: TaughtKind): Promise<WordVectors> {
    const known = this.#vectors.get(kind);
    if (known) return known;
    const encoder = await this.readers[kind].open();
    const [first, last] = this.readers[kind].twelfths.map((share) =>
      Math.ceil((share * encoder.config.layerCount) / 12),
    );
    const layers = Array.from({ length: last - first + 1 }, (_, index) => first + index);
    const vectors = await WordVectors.compile(encoder, layers, WINDOW_PIECES, this.options);

    const everyday = joinRows((await this.#read(vectors, BACKGROUND)).map((reading) => reading.vectors));
    vectors.centre = sumRows(everyday).map((sum) => sum / everyday.shape[0]);
    if (this.options.remember) vectors.remember();
    this.#vectors.set(kind, vectors);
    return vectors;
  }

  /** Reads each text as one passage. */
  async #read(vectors: WordVectors, texts: string[]): Promise<Reading[]> {
    const stretches = texts.map((text) => ({ text, range: { start: 0, end: text.length } }));
    return vectors.read(await vectors.encoder.tokenizer.tokenize(stretches), { signal: this.options.signal });
  }
}
