import type { Command } from "commander";
import { readTerms } from "../formats/terms.js";
import { type Model, read, type TeachOptions, teach } from "../index.js";
import { repeated, type SharedFlags, withFlags } from "./flags.js";
import { invoke } from "./invoke.js";
import { percent, printable, table } from "./terminal.js";

type TeachFlags = SharedFlags &
  Omit<TeachOptions, "terms" | "unlabelled"> & { out: string; terms?: string; unlabelled?: string[] };

export function addTeachCommand(program: Command): void {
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
