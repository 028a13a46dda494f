import { fstatSync, type Stats, statSync } from "node:fs";
import type { Command } from "commander";
import { listFiles } from "../formats/read.js";
import { FORMAT_NAMES } from "../formats/table.js";
import {
  type LoadOptions,
  load,
  type PullOptions,
  pull,
  read,
  SpanlearnError,
  type TaggedDocument,
  type WriteOptions,
  write,
} from "../index.js";
import { number, repeated, type SharedFlags, withFlags } from "./flags.js";
import { invoke } from "./invoke.js";
import { highlight, printable } from "./terminal.js";

type TagFlags = SharedFlags & LoadOptions & Pick<WriteOptions, "to" | "force"> & { text?: string[]; out?: string };

export function addTaggingCommands(program: Command): void {
  const tagging = program
    .command("tag")
    .description("Mark the spans in texts")
    .argument("<model>", "a model's folder, or a token classifier's name on the Hugging Face Hub")
    .argument("[data...]", "files, folders, globs or - (default: standard input)")
    .option("--text <text>", "a text to tag, in place of files (repeatable)", repeated)
    .option("--out <file>", "where to write (default: standard output)")
    .option("--to <format>", `the output's format (default: by --out's extension): ${FORMAT_NAMES.join(", ")}`)
    .option("--threshold <score>", "keep the spans that score at least this, from 0 to 1", number)
    .option("--explain", "show the examples behind each span of a taught model")
    .option("--force", "replace the file at --out");
  withFlags(tagging, 'tag news --text "Officers detained the driver."', "reading", "compute").action(tag);

  const pulling = program
    .command("pull")
    .description("Download a model or an encoder, and all that it needs")
    .argument("[model]", "a Hub name or a model's folder (default: what teach and train use)")
    .option("--out <folder>", "copy it into a folder that needs no cache or network")
    .option("--force", "replace the model that is at --out");
  withFlags(pulling, "pull news --out news-offline").action(
    (model: string | undefined, flags: SharedFlags & PullOptions) =>
      invoke(flags, async ({ options, print }) => {
        const pulled = await pull(model, options);
        const lines = pulled.map(
          ({ name, commit, folder }) => `${commit ? `${name}@${commit}` : name} is in ${folder}.`,
        );
        print({ pulled }, printable(lines.join("\n")));
      }),
  );
}

function tag(name: string, given: string[], flags: TagFlags): Promise<void> {
  return invoke(flags, async ({ options: { text, out = "-", to, force, ...options }, reading }) => {
    if (text && given.length > 0) throw new SpanlearnError("bad-option", "Give either files or --text, not both.");
    if (!text && given.length === 0 && process.stdin.isTTY) {
      throw new SpanlearnError("bad-option", "There is nothing to tag. Give a file or --text, or pipe text in.");
    }
    const files = text ? [] : await listFiles(given.length > 0 ? given : "-");
    refuseToWriteOver(files, out);

    const { labels, mapLabels, ...plainReading } = reading;
    const toTerminal = out === "-" && process.stdout.isTTY;
    let modelLabels: string[] = [];
    // The model loads only once the output has been found free.
    async function* tagged(): AsyncGenerator<TaggedDocument> {
      const model = await load(name, { ...options, labels, mapLabels });
      modelLabels = model.labels;
      try {
        const documents = text ?? read(given.length > 0 ? given : "-", { ...plainReading, marks: false });
        yield* model.tagAll(documents, {
          signal: options.signal,
          onProgress: toTerminal ? undefined : options.onProgress,
        });
      } finally {
        await model.close();
      }
    }

    if (toTerminal && !to && !flags.json) {
      for await (const document of tagged()) process.stdout.write(`${highlight(document, modelLabels)}\n`);
    } else {
      await write(out, tagged(), {
        to,
        force,
        offsets: flags.offsets,
        signal: options.signal,
        onProgress: options.onProgress,
      });
    }
  });
}

/** Compares the files themselves, since a link or a redirection gives one file several names. */
function refuseToWriteOver(inputs: string[], out: string): void {
  const stat = (path: string, descriptor: number): Stats | undefined =>
    path === "-" ? fstatSync(descriptor) : statSync(path, { throwIfNoEntry: false });
  const target = stat(out, 1);
  if (!target?.isFile()) return;
  const same = inputs.find((input) => stat(input, 0)?.ino === target.ino && stat(input, 0)?.dev === target.dev);
  if (same) throw new SpanlearnError("exists", `${same} is both an input and the output. Write somewhere else.`);
}
