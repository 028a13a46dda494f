import { setImmediate } from "node:timers/promises";
import { SpanlearnError, throwIfAborted } from "../errors.js";
import { toDocument } from "../formats/given.js";
import { quote } from "../formats/problems.js";
import type { Examples } from "../options.js";
import type { Watch } from "../progress.js";
import type { Document, Example, Many } from "../text/document.js";

/** Checks what a caller passed, one document at a time. `noun` names one in messages. */
export async function* documentsOf(
  given: Many<string | Document>,
  noun: string,
  strings: "markup" | "text",
  { signal }: Watch,
): AsyncGenerator<Document> {
  if (typeof given !== "object" || !(Symbol.iterator in Object(given) || Symbol.asyncIterator in Object(given))) {
    throw new SpanlearnError("bad-data", `The ${noun}s are ${quote(given)}. Give a list of them, or read(path).`);
  }
  let count = 0;
  for await (const item of given) {
    throwIfAborted(signal);
    yield toDocument(strings === "text" && typeof item === "string" ? { text: item } : item, `${noun} ${++count}`);
    // A list in memory would otherwise hold the event loop from its start to its end.
    if (count % 1000 === 0) await setImmediate();
  }
}

/** Parts the documents that someone has looked at from those with no `spans` key, which teach nothing. */
export async function gatherExamples(given: Examples, noun: string, watch: Watch) {
  const examples: Example[] = [];
  const unlabelled: string[] = [];
  for await (const { text, spans } of documentsOf(given, noun, "markup", watch)) {
    if (spans) examples.push({ text, spans: spans.map(({ start, end, label }) => ({ start, end, label })) });
    else unlabelled.push(text);
  }
  return { examples, unlabelled };
}

export function requireSpans(examples: Example[], noun: string, count: number): void {
  if (examples.some(({ spans }) => spans.length > 0)) return;
  const found = count === 0 ? `There are no ${noun}s` : `There are no labels in the ${count} ${noun}(s)`;
  throw new SpanlearnError(
    "bad-data",
    `${found}. Mark the words to learn, as in "Police [arrested]{Arrest} two men.", or give data with tags or "spans".`,
  );
}

/** The examples of a corpus, of which at least one must have a span. */
export async function gatherCorpus(given: Examples, noun: string, watch: Watch): Promise<Example[]> {
  const { examples, unlabelled } = await gatherExamples(given, noun, watch);
  requireSpans(examples, noun, examples.length + unlabelled.length);
  if (unlabelled.length > 0) {
    watch.onProgress?.({ stage: "note", message: `Left out for having no "spans": ${unlabelled.length} ${noun}(s).` });
  }
  return examples;
}
