import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { load, train } from "spanlearn";
import { expect, test } from "vitest";
import { scratch, tiny } from "../fixtures.js";

const VOCABULARY = [
  ...["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"],
  ...[..."Sabcdeghiklmnoöprstuvwz"].flatMap((letter) => [letter, `##${letter}`]),
  ..."Wir die der ein sahen Stadt deutsche römische heimische alte ganze dieheimische".split(" "),
];

const CORPUS = [
  "Wir sahen die [deutsche]{Place} Stadt",
  "Wir sahen der [römische]{Place} Stadt",
  "Wir sahen ein [heimische]{Place} Stadt",
  "Wir sahen die [alte]{Place} einheimische Stadt",
  "Wir sahen die [ganze]{Place} ganze Stadt",
  "Wir sahen geheim [vertraulich]{Place} Stadt",
  "Wir sahen die [ξενικός]{Place} Stadt",
];

async function trained(options = {}) {
  const [encoder, out] = [scratch(), join(scratch(), "model")];
  cpSync(tiny(), encoder, { recursive: true });
  rmSync(join(encoder, "tokenizer.json"));
  writeFileSync(join(encoder, "vocab.txt"), VOCABULARY.join("\n"));
  writeFileSync(join(encoder, "tokenizer_config.json"), JSON.stringify({ do_lower_case: false }));
  await (
    await train(CORPUS, { encoder, out, threads: 1, epochs: 80, tune: "all", learningRate: 0.02, ...options })
  ).close();
  return out;
}

const seamsOf = (folder) => JSON.parse(readFileSync(join(folder, "spanlearn.json"), "utf8")).seams;

test("a saved model finds a name in lower case that has lost the space before it, and parts nothing else", async () => {
  const model = await load(await trained(), { threads: 1 });
  for (const form of ["NFC", "NFD"]) {
    const { spans } = await model.tag("Wir sahen derrömische Stadt".normalize(form));
    expect(spans).toMatchObject([{ start: 13, text: "römische".normalize(form), label: "Place" }]);
  }

  const parts = {
    derdeutsche: ["der", "deutsche"],
    diedeutscheStadt: ["die", "deutsche", "Stadt"],
    // The corpus has `ein` as a prefix, the vocabulary has the next one whole, and no span follows `sahen`.
    eindeutsche: ["eindeutsche"],
    dieheimische: ["dieheimische"],
    sahendeutsche: ["sahendeutsche"],
    // One is too short, and the other is as often no name.
    diealte: ["diealte"],
    dieganze: ["dieganze"],
  };
  const texts = Object.keys(parts);
  const words = await model.words(texts);
  await model.close();
  const found = texts.map((text, index) => words[index].map(({ start, end }) => text.slice(start, end)));
  expect(found).toEqual(Object.values(parts));
});

test("the folder holds no word of the corpus that the vocabulary lacks", async () => {
  const seams = seamsOf(await trained({ epochs: 1 }));
  expect(seams).toEqual({ before: ["der", "die"], names: ["deutsche", "heimische", "römische"] });
});

test("the paper's recipe reads words as they are written", async () => {
  expect(seamsOf(await trained({ epochs: 1, recipe: "paper" }))).toBeUndefined();
});
