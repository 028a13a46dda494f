import { expect, test } from "vitest";
import { chainLoss, viterbi } from "../../src/heads/chain.js";
import { foreignLinear, linear } from "../../src/heads/linear.js";
import { Random } from "../../src/random.js";
import { tagsOfLabels } from "../../src/text/tags.js";

const TAGS = 3;

function drawCase(seed) {
  const random = new Random(seed);
  const draw = (count) => new Float32Array(count).map(() => random.normal(2));
  const length = 1 + random.below(5);
  const scores = { shape: [length, TAGS], data: draw(length * TAGS) };
  const chain = { start: draw(TAGS), end: draw(TAGS), transitions: draw(TAGS * TAGS) };
  const paths = Array.from({ length: TAGS ** length }, (_, code) =>
    [...code.toString(TAGS).padStart(length, "0")].map(Number),
  );
  const scoreOf = (path) =>
    path.reduce(
      (total, tag, at) =>
        total + scores.data[at * TAGS + tag] + (at ? chain.transitions[path[at - 1] * TAGS + tag] : 0),
      chain.start[path[0]] + chain.end[path.at(-1)],
    );
  return { scores, chain, paths, scoreOf, gold: paths[random.below(paths.length)] };
}

test("the best path and the loss are those found by trying every path", () => {
  for (let seed = 0; seed < 50; seed++) {
    const { scores, chain, paths, scoreOf, gold } = drawCase(seed);
    expect(viterbi(scores, chain)).toEqual(paths.reduce((best, path) => (scoreOf(path) > scoreOf(best) ? path : best)));
    const normaliser = Math.log(paths.reduce((total, path) => total + Math.exp(scoreOf(path)), 0));
    const loss = chainLoss(scores, chain, gold, 1, scores.data.slice(), structuredClone(chain));
    expect(loss).toBeCloseTo(normaliser - scoreOf(gold), 6);
  }
});

test.each([
  [
    "O I-PER",
    [
      [5, 0, 0, 0, 0],
      [0, 0, 0, 3, 4],
    ],
    ["1-2 PER"],
    ["1-2 PER"],
  ],
  [
    "B-PER I-LOC",
    [
      [0, 0, 0, 5, 0],
      [0, 0, 4, 0, 3],
    ],
    ["0-2 PER"],
    ["0-1 PER", "1-2 LOC"],
  ],
  [
    "a weak I-PER after O",
    [
      [5, 0, 0, 0, 0],
      [3, 0, 0, 0, 4],
    ],
    [],
    ["1-2 PER"],
  ],
])("scores that favour %s give well-formed tags, but open a span in a foreign model", (_, rows, own, foreign) => {
  const tags = tagsOfLabels(["LOC", "PER"]);
  const scores = { shape: [rows.length, tags.length], data: Float32Array.from(rows.flat()) };
  const decode = (head) =>
    head
      .decoder(tags)
      .decode(scores)
      .map(({ from, to, label }) => `${from}-${to} ${label}`);
  expect(decode(linear)).toEqual(own);
  expect(decode(foreignLinear)).toEqual(foreign);
});
