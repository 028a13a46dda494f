import { extname } from "node:path";
import { decode } from "./decode.js";

/** How much of a file is looked at to tell its format and layout, in UTF-16 units. */
export const HEAD_LENGTH = 1 << 16;

const LINE_END = /\r\n|\n|\r/;

export interface Line {
  text: string;
  number: number;
}

/** In lower case, and past a `.gz`. */
export function extensionOf(path: string): string {
  return extname(path.toLowerCase().replace(/\.gz$/, ""));
}

/** One input's text. It may be peeked at any number of times, and then read once. */
export class Source {
  readonly path: string;
  /** How messages name it. */
  readonly name: string;
  readonly extension: string;
  readonly #chunks: AsyncGenerator<string>;
  #head = "";
  #ended = false;

  constructor(path: string, encoding: string, signal?: AbortSignal) {
    this.path = path;
    this.name = path === "-" ? "standard input" : path;
    this.extension = extensionOf(path);
    this.#chunks = decode(path, this.name, encoding, signal);
  }

  /** The start of the text: at least `length` units, or all there is. A slow pipe is cut short by `enough`. */
  async peek(length = HEAD_LENGTH, enough?: (head: string) => boolean): Promise<string> {
    while (!this.#ended && this.#head.length < length && !enough?.(this.#head)) {
      const next = await this.#chunks.next();
      if (next.done) this.#ended = true;
      else this.#head += next.value;
    }
    return this.#head;
  }

  /** The whole lines at the start of the text. */
  async peekLines(length = HEAD_LENGTH): Promise<string[]> {
    const head = await this.peek(length);
    const lines = head.slice(0, length).split(LINE_END);
    return head.length < length || lines.length === 1 ? lines : lines.slice(0, -1);
  }

  async *chunks(): AsyncGenerator<string> {
    yield this.#head;
    yield* this.#chunks;
  }

  async *lines(): AsyncGenerator<Line> {
    let number = 0;
    let unfinished = "";
    let afterReturn = false;
    for await (const chunk of this.chunks()) {
      if (chunk === "") continue;
      const parts = (afterReturn && chunk[0] === "\n" ? chunk.slice(1) : chunk).split(LINE_END);
      afterReturn = chunk.endsWith("\r");
      parts[0] = unfinished + parts[0];
      unfinished = parts.pop() ?? "";
      for (const text of parts) yield { text, number: ++number };
    }
    if (unfinished !== "") yield { text: unfinished, number: number + 1 };
  }

  async close(): Promise<void> {
    await this.#chunks.return(undefined);
  }
}
