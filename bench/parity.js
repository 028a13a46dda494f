// Compares spanlearn with Python's transformers on public models: node bench/parity.js --data FOLDER [--python PATH]
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { load } from "spanlearn";
import { settings, tagged } from "./data.js";

const ENCODERS = [
  "google-bert/bert-base-multilingual-cased",
  "sentence-transformers/all-MiniLM-L6-v2",
  "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
  "FacebookAI/roberta-base",
  "FacebookAI/xlm-roberta-base",
  "distilbert/distilbert-base-uncased",
];
const TEXTS = ["Mira Holm moved to Oslo last spring .", "La police a interpellé le chauffeur à Besançon", "Ja"];
const TAGGER = "dslim/bert-base-NER";

const { corpus, python } = settings({ python: { type: "string", default: "python3" } });

function peer(request) {
  const script = fileURLToPath(new URL("peer.py", import.meta.url));
  return JSON.parse(
    execFileSync(python, [script], { input: JSON.stringify(request), maxBuffer: 2 ** 30, stdio: "pipe" }),
  );
}

// Hidden states never leave the engine's process, so this runs the encoder here.
process.env.ORT_DISABLE_TELEMETRY = "1";
const { layOut } = await import("../dist/encoder/batches.js");
const { Inference } = await import("../dist/encoder/inference.js");
const { openNamedEncoder } = await import("../dist/learn/encoders.js");

for (const model of ENCODERS) {
  const encoder = await openNamedEncoder(model, {});
  const inference = await Inference.compile(encoder, encoder.config.layerCount, (states) => states, {
    threads: 1,
    precision: "fp32",
  });
  const report = { samePieces: true, lastLayer: [], anyLayer: [] };
  for (const [index, { ids, states }] of peer({ want: "states", model, texts: TEXTS }).entries()) {
    const text = TEXTS[index];
    const passages = await encoder.tokenizer.tokenize([{ text, range: { start: 0, end: text.length } }]);
    report.samePieces &&= String(layOut(encoder, passages, 256).windows[0].ids) === String(ids);
    const gaps = (await inference.run([{ ids }])).map(({ data }, layer) =>
      data.reduce((most, value, at) => Math.max(most, Math.abs(value - states[layer * data.length + at])), 0),
    );
    report.lastLayer.push(gaps.at(-1).toExponential(1));
    report.anyLayer.push(Math.max(...gaps).toExponential(1));
  }
  await inference.release();
  console.log(model, JSON.stringify(report));
}

const texts = (await corpus("wikiann/en/test.tsv", 500)).map(({ text }) => text);
const theirs = peer({ want: "spans", model: TAGGER, texts });
const model = await load(TAGGER, { precision: "fp32" });
const differing = (await tagged(model, texts)).flatMap(({ text, spans }, index) => {
  const ours = spans.map((span) => `${span.text}/${span.label}`);
  const offsets = spans.map(({ start, end, label }) => [
    [...text.slice(0, start)].length,
    [...text.slice(0, end)].length,
    label,
  ]);
  const other = theirs[index].map(([start, end, label]) => `${[...text].slice(start, end).join("")}/${label}`);
  return String(offsets) === String(theirs[index]) ? [] : [{ text, ours, theirs: other }];
});
console.log(
  differing.map((sentence) => JSON.stringify(sentence)).join("\n"),
  `\n${TAGGER}: the same spans in ${texts.length - differing.length} of ${texts.length} sentences`,
);
