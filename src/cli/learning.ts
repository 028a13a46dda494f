import type { Command } from "commander";
import { readTerms } from "../formats/terms.js";
import { type Model, read, type TeachOptions, type TrainOptions, teach, train } from "../index.js";
import { DEFAULT_ENCODER } from "../options.js";
import { number, repeated, type SharedFlags, withFlags } from "./flags.js";
import { invoke } from "./invoke.js";
import { percent, printable, table } from "./terminal.js";

type TeachFlags = SharedFlags &
  Omit<TeachOptions, "terms" | "unlabelled"> & { out: string; terms?: string; unlabelled?: string[] };
type TrainFlags = SharedFlags & Omit<TrainOptions, "dev"> & { out: string; dev?: string[] };

export function addLearningCommands(program: Command): void {
  const teaching = program
    .command("teach")
    .description("Learn from a few examples, in seconds")
    .argument("[data...]", "files, folders, globs or - with examples")
    .requiredOption("--out <folder>", "where to save the model")
    .option("--encoder <name>", "a Hub name or a folder, in place of the default")
    .option("--terms <file>", "a table of terms and their labels")
    .option("--unlabelled <data>", "texts like those that will be tagged (repeatable)", repeated)
    .option("--from <model>", "a taught model to add these examples to")
    .option("--force", "replace the model that is at --out");
  withFlags(teaching, "teach examples.txt --out news", "reading", "compute").action(
    (data: string[], flags: TeachFlags) =>
      invoke(flags, async ({ options, reading, print }) => {
        const { labels: kept, mapLabels, ...plainReading } = reading;
        const { format, tagColumn, ...anyFormat } = plainReading;
        const terms = flags.terms === undefined ? undefined : await readTerms(flags.terms, reading);
        const unlabelled = flags.unlabelled && read(flags.unlabelled, { ...anyFormat, marks: false });
        const examples = data.length > 0 ? read(data, plainReading) : [];
        const model = await teach(examples, { ...options, terms, unlabelled, labels: kept, mapLabels });
        await model.close();
        const { labels, settings, leftOut } = model;
        print(
          { out: flags.out, labels, leftOut, settings },
          `${leftOutTable(model)}\nSaved the model in ${printable(flags.out)}.`,
        );
      }),
  );

  const training = program
    .command("train")
    .description("Fine-tune an encoder on a corpus")
    .argument("<data...>", "files, folders, globs or - with the corpus")
    .requiredOption("--out <folder>", "where to save the model")
    .option("--dev <data>", "data that chooses the best epoch (default: a tenth of the corpus)", repeated)
    .option("--encoder <name>", `a Hub name or a folder (default: ${DEFAULT_ENCODER})`)
    .option("--head <name>", "linear")
    .option("--epochs <n>", "passes over the corpus (default: 3, or more for a small one)", number)
    .option("--batch-size <n>", "sentences in a step (default: 32, or fewer for a small corpus)", number)
    .option("--learning-rate <rate>", "AdamW's highest rate (default: 5e-5)", number)
    .option("--resume", "go on from where the same command was stopped")
    .option("--force", "replace the model or the stopped run that is at --out");
  withFlags(training, "train train.conll --dev dev.conll --out ner", "reading", "compute").action(
    (data: string[], flags: TrainFlags) =>
      invoke(flags, async ({ options, reading, print }) => {
        const { labels, settings, close } = await train(read(data, reading), {
          ...options,
          dev: flags.dev && read(flags.dev, reading),
        });
        await close();
        const kept =
          "devF1" in settings
            ? ` Kept epoch ${settings.keptEpoch}, with dev F1 ${percent(Number(settings.devF1))}.`
            : "";
        print(
          { out: flags.out, labels, settings },
          printable(`Learned ${labels.join(", ")}.${kept}\nSaved the model in ${flags.out}.`),
        );
      }),
  );
}

function leftOutTable({ leftOut = [] }: Model): string {
  const rows = leftOut.map(({ label, spans, f1, needsMore }) => [
    label,
    String(spans),
    f1 === null ? "-" : percent(f1),
    needsMore ? "needs more examples" : "",
  ]);
  return table([["label", "spans", "left-out F1", ""], ...rows]);
}
