import type { Command } from "commander";
import { read, type TrainOptions, train } from "../index.js";
import { DEFAULT_ENCODER } from "../options.js";
import { number, repeated, type SharedFlags, withFlags } from "./flags.js";
import { invoke } from "./invoke.js";
import { percent, printable } from "./terminal.js";

type TrainFlags = SharedFlags & Omit<TrainOptions, "dev"> & { out: string; dev?: string[] };

export function addTrainCommand(program: Command): void {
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
    .option("--checkpoint-every <seconds>", "how often to save the run's state (default: 120)", number)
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
