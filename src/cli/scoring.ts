import { readFile } from "node:fs/promises";
import type { Command } from "commander";
import { messageOf } from "../errors.js";
import { listFiles } from "../formats/read.js";
import {
  type Comparison,
  compare,
  evaluate,
  type LoadOptions,
  load,
  read,
  type Scores,
  SpanlearnError,
  score,
} from "../index.js";
import { number, type SharedFlags, withFlags } from "./flags.js";
import { invoke } from "./invoke.js";
import { percent, table } from "./terminal.js";

type CompareFlags = SharedFlags & { a: string[]; b: string[]; seed?: number };

export function addScoringCommands(program: Command): void {
  const evaluating = program
    .command("eval")
    .description("Tag labelled data, and score the result")
    .argument("<model>", "a model's folder, or a token classifier's name on the Hugging Face Hub")
    .argument("<data...>", "files, folders, globs or - with the right answers")
    .option("--threshold <score>", "keep the spans that score at least this, from 0 to 1", number);
  withFlags(evaluating, "eval ner test.conll", "reading", "compute").action(
    (name: string, data: string[], flags: SharedFlags & LoadOptions) =>
      invoke(flags, async ({ options, reading, print }) => {
        await listFiles(data);
        const { labels, mapLabels, ...plainReading } = reading;
        const { signal, onProgress } = options;
        const model = await load(name, options);
        const scores = await evaluate(model, read(data, plainReading), {
          labels,
          mapLabels,
          signal,
          onProgress,
        }).finally(model.close);
        const { precision = "int8", threshold } = options;
        print(
          { ...scores, settings: { model: name, data, precision, threshold, labels, mapLabels } },
          scoreTable(scores),
        );
      }),
  );

  const scoring = program
    .command("score")
    .description("Score predicted spans against the right ones")
    .argument("<gold>", "the right answers")
    .argument("<predicted>", "a model's answers for the same texts");
  withFlags(scoring, "score test.conll tagged.jsonl", "reading").action(
    (gold: string, predicted: string, flags: SharedFlags) =>
      invoke(flags, async ({ options, reading, print }) => {
        const scores = await score(read(gold, reading), read(predicted, reading), options);
        print(
          { ...scores, settings: { gold, predicted, labels: flags.labels, mapLabels: flags.mapLabels } },
          scoreTable(scores),
        );
      }),
  );

  const comparing = program
    .command("compare")
    .description("Test whether one method's F1 is better than another's (Almost Stochastic Order)")
    .requiredOption("--a <files...>", "--json results of one method, one for each training seed")
    .requiredOption("--b <files...>", "those of the other")
    .option("--seed <n>", "seeds the bootstrap (default: 0)", number);
  withFlags(comparing, "compare --a weighted-*.json --b last-*.json").action((flags: CompareFlags) =>
    invoke(flags, async ({ options: { a, b, seed = 0 }, print }) => {
      const [first, second] = await Promise.all([a, b].map((files) => Promise.all(files.map(readF1))));
      const comparison = compare(first, second, { seed });
      print({ ...comparison, settings: { a, b, seed } }, verdict(comparison, a.length, b.length));
    }),
  );
}

function scoreTable({ labels, ...total }: Scores): string {
  const support = Object.values(labels).reduce((sum, label) => sum + label.support, 0);
  const rows = [...Object.entries(labels), ["all", { ...total, support }] as const].map(([label, scores]) => [
    label,
    ...[scores.precision, scores.recall, scores.f1].map(percent),
    String(scores.support),
  ]);
  return table([["label", "precision", "recall", "F1", "spans"], ...rows]);
}

async function readF1(path: string): Promise<number> {
  try {
    const { f1 } = JSON.parse(await readFile(path, "utf8")) as { f1?: unknown };
    if (typeof f1 !== "number") throw new Error('it has no "f1"');
    return f1;
  } catch (error) {
    const remedy = "Give what eval, score or episodes test prints with --json.";
    throw new SpanlearnError("bad-data", `Cannot read ${path}: ${messageOf(error)}. ${remedy}`);
  }
}

function verdict({ a, b, epsMin }: Comparison, countA: number, countB: number): string {
  const rows = [
    ["a", String(countA), percent(a.mean), percent(a.deviation)],
    ["b", String(countB), percent(b.mean), percent(b.deviation)],
  ];
  const reading = epsMin < 0.2 ? "a is better" : epsMin < 0.5 ? "a is probably better" : "a is not shown to be better";
  const caution = Math.min(countA, countB) < 5 ? " With under five runs a side, the test says little." : "";
  return `${table([["", "runs", "mean F1", "deviation"], ...rows])}\nepsMin ${epsMin.toFixed(3)}: ${reading}.${caution}`;
}
