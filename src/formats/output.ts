import { randomUUID } from "node:crypto";
import { mkdir, open, realpath, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { messageOf, SpanlearnError } from "../errors.js";
import { printable, printableJson } from "./printable.js";
import { systemCode } from "./problems.js";

type Chunks = AsyncIterable<string | Uint8Array>;

/** What `write` needs of a stream. Node's `Writable` fits it. */
export interface Writable {
  isTTY?: boolean;
  write(chunk: string | Uint8Array, done: (error?: Error | null) => void): unknown;
  on?(event: "error", listener: () => void): unknown;
  off?(event: "error", listener: () => void): unknown;
}

/** Leaves the stream open. A failure's `cause` is the stream's own error, such as EPIPE. */
export async function writeToStream(stream: Writable, chunks: Chunks, isJson: boolean): Promise<void> {
  // A stream also emits its failure, after the callback, and ends the process if nothing listens.
  const listener = () => {};
  stream.on?.("error", listener);
  let failure: Error | null | undefined;
  try {
    for await (const chunk of chunks) {
      const shown = stream.isTTY ? forTerminal(chunk, isJson) : chunk;
      failure = await new Promise<Error | null | undefined>((resolve) => stream.write(shown, resolve));
      if (failure) throw cannotWrite("The output", failure);
    }
  } finally {
    if (!failure) stream.off?.("error", listener);
  }
}

function forTerminal(chunk: string | Uint8Array, isJson: boolean): string {
  if (typeof chunk === "string") return isJson ? printableJson(chunk) : printable(chunk);
  throw new SpanlearnError(
    "bad-option",
    "This format is binary, and a terminal cannot show it. Give --out with a file.",
  );
}

/** Writes beside the file and renames at the end, so that the path never holds half an output. */
export async function writeToFile(path: string, chunks: Chunks, force: boolean): Promise<void> {
  const gzip = /\.gz$/i.test(path);
  try {
    const earlier = await checkFree(path, force);
    // A device or a named pipe is written to, and never replaced.
    if (earlier && !earlier.isFile()) return await pour(chunks, path, gzip);

    const target = earlier ? await realpath(path) : path;
    await mkdir(dirname(target), { recursive: true });
    // Hidden, so that a folder or a glob that is being read never includes it.
    const draft = join(dirname(target), `.spanlearn-${randomUUID()}.part`);
    try {
      await pour(chunks, draft, gzip, earlier?.mode);
      await checkFree(path, force);
      await rename(draft, target);
    } finally {
      await rm(draft, { force: true });
    }
  } catch (error) {
    throw systemCode(error) ? cannotWrite(path, error) : error;
  }
}

async function checkFree(path: string, force: boolean) {
  const found = await stat(path).catch(() => undefined);
  if (found?.isDirectory() || /[/\\]$/.test(path)) {
    throw new SpanlearnError("bad-option", `${path} is a folder. Name a file to write.`);
  }
  if (found?.isFile() && !force) {
    throw new SpanlearnError("exists", `${path} already exists. Choose another name, or give --force to replace it.`);
  }
  return found;
}

async function pour(chunks: Chunks, path: string, gzip: boolean, mode?: number): Promise<void> {
  const file = (await open(path, "w", mode)).createWriteStream();
  await (gzip ? pipeline(chunks, createGzip(), file) : pipeline(chunks, file));
}

function cannotWrite(name: string, cause: unknown): SpanlearnError {
  const remedy = "Check the path, its permissions and the free space.";
  return new SpanlearnError("io", `${name} cannot be written (${messageOf(cause)}). ${remedy}`, { cause });
}
