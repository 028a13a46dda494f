import { SpanlearnError, throwIfAborted } from "../errors.js";
import type { Watch } from "../progress.js";
import type { Document, Many } from "../text/document.js";
import { checkDocument } from "./check.js";
import type { OffsetUnit, Placed } from "./format.js";
import { type Writable, writeToFile, writeToStream } from "./output.js";
import { checkChoice, quote } from "./problems.js";
import { extensionOf } from "./source.js";
import { FORMAT_NAMES, FORMATS, type FormatName } from "./table.js";
import { Tally } from "./tally.js";
import { TABLE_EXTENSION, unsupportedKind } from "./unsupported.js";

export type { Writable };

export interface WriteOptions extends Watch {
  /** By default it follows the path's extension, and is otherwise jsonl. */
  to?: FormatName;
  /** What the written offsets count; code points by default. */
  offsets?: OffsetUnit;
  /** Replaces a file that exists. */
  force?: boolean;
}

/** Writes documents as they arrive: to a file, which appears only once it is whole, to a stream, or to `-`. */
export async function write(
  path: string | Writable,
  documents: Many<Document>,
  options: WriteOptions = {},
): Promise<void> {
  const { to, offsets = "code-points", force = false, signal } = options;
  checkChoice("--to", to, FORMAT_NAMES);
  checkChoice("--offsets", offsets, ["code-points", "utf16"]);
  if (typeof path === "string" ? path === "" : typeof path?.write !== "function") {
    throw new SpanlearnError("bad-option", `The output is ${quote(path)}. Give a file's path or a writable stream.`);
  }
  if (
    typeof documents !== "object" ||
    !(Symbol.iterator in Object(documents) || Symbol.asyncIterator in Object(documents))
  ) {
    throw new SpanlearnError("bad-data", `The documents are ${quote(documents)}. Give a list or a stream of them.`);
  }
  const extension = typeof path === "string" ? extensionOf(path) : "";
  const name = to ?? formatOf(extension);
  const tally = new Tally(options);

  async function* checked(): AsyncGenerator<Placed> {
    let count = 0;
    throwIfAborted(signal);
    for await (const given of documents) {
      throwIfAborted(signal);
      const place = `document ${++count}`;
      const document = checkDocument(given, place, "utf16", tally);
      if (!FORMATS[name].holdsFields) countLosses(document, name, place, tally);
      yield { document, place };
    }
    throwIfAborted(signal);
  }

  const chunks = FORMATS[name].write(checked(), { extension, offsets, tally });
  if (typeof path === "string" && path !== "-") await writeToFile(path, chunks, force);
  else await writeToStream(path === "-" ? process.stdout : path, chunks);
  tally.report();
}

function formatOf(extension: string): FormatName {
  const name = FORMAT_NAMES.find((name) => FORMATS[name].extensions.includes(extension));
  const kind = extension === TABLE_EXTENSION ? "a TSV table" : unsupportedKind(extension);
  if (name || !kind) return name ?? "jsonl";
  const remedy = `End the name in .jsonl, .conll or .txt, or give --to with one of: ${FORMAT_NAMES.join(", ")}.`;
  throw new SpanlearnError("bad-option", `${extension} means ${kind}, which spanlearn does not write. ${remedy}`);
}

/** What a format of bare texts and spans has no place for. */
function countLosses(document: Document, name: FormatName, place: string, tally: Tally): void {
  const held = name === "conll" ? ["text", "spans", "tokens", "conll"] : ["text", "spans"];
  const count = (owner: string, fields: object, kept: string[]) => {
    for (const [field, value] of Object.entries(fields)) {
      if (value === undefined || kept.includes(field)) continue;
      tally.count(`${owner} whose ${quote(field)} was left out, since ${name} has no place for it`, place);
    }
  };
  count("Documents", document, held);
  for (const span of document.spans ?? []) count("Spans", span, ["start", "end", "label", "text"]);
  if (!document.text.isWellFormed()) tally.count("Documents with half a character, written as U+FFFD", place);
}
