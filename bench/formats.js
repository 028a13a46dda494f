// Reads every corpus and export of the data folder with no options, and checks those whose counts are known:
// node bench/formats.js --data FOLDER
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { read } from "spanlearn";
import { settings } from "./data.js";

/** Documents, spans and classes. */
const COUNTS = {
  "wikiann/fr/train.tsv": [20000, 26447, 0],
  "wikiann/fr/dev.tsv": [10000, 13156, 0],
  "wikiann/fr/test.tsv": [10000, 13369, 0],
  "wikiann/zh/dev.tsv": [10000, 12493, 0],
  "germeval2014/train.txt": [24000, 29078, 0],
  "germeval2014/dev.txt": [2200, 2674, 0],
  "germeval2014/test.txt": [5100, 6178, 0],
  "germeval2014/NER-de-dev.tsv": [2200, 2674, 0],
  "lener-br/train.conll": [7827, 8894, 0],
  "lener-br/dev.conll": [1176, 1818, 0],
  "lener-br/test.conll": [1389, 1536, 0],
  "wnut17/wnut17train.conll": [3394, 1975, 0],
  "uner/en_ewt-ud-dev.iob2": [2001, 966, 0],
  "crossner/ai/train.txt": [100, 532, 0],
  "crossner/ai/dev.txt": [350, 1549, 0],
  "crossner/ai/test.txt": [431, 1809, 0],
  "litbank/105_persuasion.tsv": [45, 32, 0],
  "fewevent/dev.json": [2173, 2173, 0],
  "fewevent/test.json": [697, 697, 0],
  "fewevent/train-subset.json": [4146, 4146, 0],
  "maven/16-types.json": [9293, 9293, 0],
  "maven/multi-event-dev.json": [574, 643, 0],
  "sib200/fra_Latn/train.tsv": [701, 0, 701],
  "sib200/fra_Latn/dev.tsv": [99, 0, 99],
  "sib200/fra_Latn/test.tsv": [204, 0, 204],
  "exports/brat/litbank": [2, 93, 0],
  "exports/brat/news": [13, 119, 0],
  "exports/doccano/relation.jsonl": [1, 4, 0],
  "exports/doccano/setswana.jsonl": [454, 444, 0],
  "exports/label-studio/norwegian.json": [5, 115, 0],
  "exports/prodigy/fashion-brands.jsonl": [500, 238, 0],
};

/** These do not say enough to be read, and must ask for what they lack. */
const ASKS = { "exports/huggingface/spanish.jsonl": "--tag-names", "conlleval/output.txt": "--tag-column" };

const NOT_CORPORA = /README|LICENSE|type-split\.json|result\.txt|^exports\/brat\//;

const { data } = settings();
const files = readdirSync(data, { recursive: true })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => statSync(join(data, path)).isFile() && !NOT_CORPORA.test(path));

for (const path of [...new Set([...files, ...Object.keys(COUNTS), ...Object.keys(ASKS)])].sort()) {
  const counts = [0, 0, 0];
  let outcome;
  let isRight;
  try {
    for await (const { spans = [], classes = [] } of read(join(data, path))) {
      counts[0]++;
      counts[1] += spans.length;
      counts[2] += classes.length;
    }
    outcome = `${counts[0]} documents, ${counts[1]} spans, ${counts[2]} classes`;
    // A file with no known counts must at least have labels.
    isRight = path in COUNTS ? String(counts) === String(COUNTS[path]) : !(path in ASKS) && counts[1] + counts[2] > 0;
  } catch (error) {
    isRight = path in ASKS && error.message.includes(ASKS[path]);
    outcome = isRight ? `asks for ${ASKS[path]}` : error.message;
  }
  console.log(`${isRight ? (path in COUNTS ? "exact" : "ok   ") : "WRONG"} ${path}: ${outcome}`);
  if (!isRight) process.exitCode = 1;
}
