// Tags in int8 and fp32 by turns, and compares speed and F1: node bench/int8.js --data FOLDER [--sentences N]
import { load, score } from "spanlearn";
import { percent, settings, tagged } from "./data.js";

const ROUNDS = 5;
const { corpus, sentences } = settings({ sentences: { type: "string", default: "10000" } });
const gold = await corpus("wikiann/en/dev.tsv", Number(sentences));

const runs = [];
for (const precision of ["fp32", "int8"]) {
  const model = await load("dslim/bert-base-NER", { precision });
  await tagged(model, gold.slice(0, 50));
  runs.push({ precision, model, seconds: [], documents: [] });
}
for (let round = 0; round < ROUNDS; round++) {
  const share = gold.slice((round * gold.length) / ROUNDS, ((round + 1) * gold.length) / ROUNDS);
  for (const { model, seconds, documents } of runs) {
    const began = performance.now();
    documents.push(...(await tagged(model, share)));
    seconds.push((performance.now() - began) / 1000);
  }
}

for (const { precision, seconds, documents } of runs) {
  const rate = Math.round(gold.length / seconds.reduce((total, part) => total + part));
  console.log(`${precision}: F1 ${percent((await score(gold, documents)).f1)}, ${rate} sentences a second`);
}
const ratios = runs[0].seconds.map((seconds, round) => seconds / runs[1].seconds[round]).sort((a, b) => a - b);
const [lowest, , median, , highest] = ratios.map((ratio) => ratio.toFixed(2));
console.log(`int8 is ${median} times as fast (${lowest} to ${highest})`);
console.log(`int8's spans against fp32's: F1 ${percent((await score(runs[0].documents, runs[1].documents)).f1)}`);
