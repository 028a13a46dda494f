import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough, Writable } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { write } from "../../src/formats/write.js";
import type { Document, Span } from "../../src/text/document.js";
import { folderOf, listen, marked, readAll } from "./scratch.js";

const ida = { text: "🎉 Ida sang", spans: [{ start: 3, end: 6, label: "PER" }] };

const word = fc
  .array(fc.constantFrom("a", "O", "7", "#", "👩‍🚀", "e\u0301", "שלום", "بيت", "東", "\u200f", ...'[]{}()\\"｛'), {
    minLength: 1,
    maxLength: 4,
  })
  .map((parts) => parts.join(""));
const label = fc.constantFrom("O", "__proto__", "Place of work", "地名", "B-side");

function documentsOf(gap: fc.Arbitrary<string>) {
  const run = fc.record({ words: fc.array(word, { minLength: 1, maxLength: 2 }), label: fc.option(label), gap });
  const document = fc.array(run, { minLength: 1, maxLength: 5 }).map((runs) => {
    let text = "";
    const spans: Span[] = [];
    for (const { words, label, gap } of runs) {
      const start = text === "" ? 0 : text.length + gap.length;
      text += (text === "" ? "" : gap) + words.join(" ");
      if (label !== null) spans.push({ start, end: text.length, label, text: text.slice(start) });
    }
    return { text, spans };
  });
  return fc.array(document, { minLength: 1, maxLength: 4 });
}

test.each([
  ["jsonl", ["", " ", "\r\n", "\t\u00a0", " \ud800 "]],
  ["fewevent", ["", " ", "\r\n", "\t\u00a0"]],
  ["markup", ["", " ", "\t\u00a0"]],
  ["conll", [" "]],
  ["csv", ["", " ", "\r\n", "\t\u00a0", ",", ";"]],
  ["tsv", ["", " ", "\r", "\t\u00a0"]],
] as const)(
  "%s reads back the texts and spans that were written",
  async (format, gaps) => {
    const path = join(folderOf(), "out");
    const comparable = (documents: Document[]) =>
      documents
        .map(({ text, spans }) => JSON.stringify([text, spans?.map(({ start, end, label }) => [start, end, label])]))
        .sort();
    const property = fc.asyncProperty(documentsOf(fc.constantFrom(...gaps)), async (all) => {
      const documents = all.filter(({ spans }) => format !== "fewevent" || spans.length > 0);
      await write(path, documents, { to: format, force: true });
      expect(comparable(await readAll(path, { format }))).toEqual(comparable(documents));
    });
    await fc.assert(property, { seed: 7, numRuns: 200 });
  },
  30_000,
);

test("files count code points unless told otherwise, and a span's other fields pass through", async () => {
  const stream = new PassThrough({ encoding: "utf8" });
  await write(stream, [{ ...ida, spans: ida.spans.map((span) => ({ ...span, examples: ["x"] })) }]);
  expect(JSON.parse(stream.read()).spans).toEqual([{ start: 2, end: 5, label: "PER", text: "Ida", examples: ["x"] }]);
  await write(stream, [ida], { offsets: "utf16" });
  expect(JSON.parse(stream.read()).spans[0].start).toBe(3);
});

test.each(["a.jsonl", "a.json", "a.txt", "a.conll", "new/a.conll.gz", "a.out"])(
  "%s reads back with no options",
  async (name) => {
    const path = join(folderOf(), name);
    await write(path, [ida, ida]);
    expect(marked(await readAll(path))).toEqual([["Ida/PER"], ["Ida/PER"]]);
  },
);

test("an extension that promises another format is refused", async () => {
  await expect(write(join(folderOf(), "a.pdf"), [ida])).rejects.toThrow(/formatted document.*--to/);
});

test("a file is replaced only with force", async () => {
  const path = join(folderOf({ "a.txt": "earlier" }), "a.txt");
  await expect(write(path, [ida])).rejects.toMatchObject({ code: "exists" });
  await write(path, [ida], { force: true });
  expect(readFileSync(path, "utf8")).toBe("🎉 [Ida]{PER} sang\n");
});

test.each(["bad-data", "aborted"])("a write that ends as %s leaves only the earlier file, whole", async (code) => {
  const folder = folderOf({ "a.jsonl": "earlier" });
  const controller = new AbortController();
  function* documents() {
    yield ida;
    if (code === "aborted") controller.abort();
    yield { ...ida, text: "" };
  }
  const writing = write(join(folder, "a.jsonl"), documents(), { force: true, signal: controller.signal });
  await expect(writing).rejects.toMatchObject({ code });
  expect(readdirSync(folder)).toEqual(["a.jsonl"]);
  expect(readFileSync(join(folder, "a.jsonl"), "utf8")).toBe("earlier");
});

test("a stream gets each document before the next is asked for", async () => {
  const stream = new PassThrough({ encoding: "utf8" });
  function* documents() {
    yield { text: "one" };
    expect(stream.read()).toBe('{"text":"one"}\n');
  }
  await write(stream, documents());
});

test("a stream that fails rejects with its error as the cause", async () => {
  const cause = new Error("closed");
  const stream = new Writable({ write: (_chunk, _encoding, done) => done(cause) });
  await expect(write(stream, [ida])).rejects.toMatchObject({ code: "io", cause });
});

test.each([
  ["markup", { text: "a\nb", spans: [] }, /line breaks/],
  ["markup", { text: "a" }, /Unlabelled/],
  ["markup", { ...ida, id: 1 }, /"id"/],
  [
    "markup",
    {
      ...ida,
      spans: [
        { start: 0, end: 6, label: "A" },
        { start: 3, end: 11, label: "B" },
      ],
    },
    /cross/,
  ],
  ["conll", { text: "a  b", spans: [] }, /spacing/],
  ["fewevent", { text: "a", spans: [] }, /no span/],
  ["text", ida, /Spans left out/],
] as const)("%s counts what it cannot hold of %j", async (to, document, note) => {
  const { notes, onProgress } = listen();
  await write(new PassThrough(), [document as Document], { to, onProgress });
  expect(notes).toEqual([expect.stringMatching(note)]);
});

test("markup refuses a label that it cannot hold", async () => {
  const documents = [{ text: "a", spans: [{ start: 0, end: 1, label: "x}" }] }];
  await expect(write(new PassThrough(), documents, { to: "markup" })).rejects.toThrow(/cannot hold the label/);
});
