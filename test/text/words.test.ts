import fc from "fast-check";
import { expect, test } from "vitest";
import { isCaseless, unglue } from "../../src/text/casing.js";
import { spelling, splitRuns } from "../../src/text/words.js";

const runsOf = (text) => splitRuns(text, { start: 0, end: text.length });
const wordsOf = (text) => runsOf(text).map(({ start, end }) => text.slice(start, end));

test.each([
  ["l'Allemagne Merkel's Berlin-Paris", ["l", "'", "Allemagne", "Merkel", "'", "s", "Berlin", "-", "Paris"]],
  ["Paris, France", ["Paris", ",", "France"]],
  ["王小明去了Oslo。", ["王", "小", "明", "去", "了", "Oslo", "。"]],
  ["メルケルはベルリンへ", ["メルケル", "は", "ベルリン", "へ"]],
  ["👩‍👩‍👧Mira🇳🇴🇸🇪👍🏽", ["👩‍👩‍👧", "Mira", "🇳🇴", "🇸🇪", "👍🏽"]],
  ["\t a\u00a0b\u200bc\r\nd\u0085e", ["a", "b", "c", "d", "e"]],
  ["\u200eMi\u00adra\u200e \u0096 \ud800 x", ["Mi\u00adra", "x"]],
  ["Jose\u0301 می\u200cخواهم", ["Jose\u0301", "می\u200cخواهم"]],
  ["[SEP] </s>", ["[", "SEP", "]", "<", "/", "s", ">"]],
])("%j splits into its words", (text, words) => {
  expect(wordsOf(text)).toEqual(words);
});

test("spellings that look the same are shown to the tokenizer alike", () => {
  expect(spelling("Jo\u00adse\u0301")).toBe("José");
});

test("words begin and end on graphemes, and leave out nothing visible", () => {
  const parts = [
    ..."aZ9 .-'\n王かカ€",
    "e\u0301",
    "👩‍👩‍👧",
    "🇳🇴",
    "1️⃣",
    "น้ำ",
    "ที่",
    "कि",
    "한",
    "שָׁ",
    "ｶﾞ",
    "\u00a0",
    "❤️",
  ];
  const texts = fc.array(fc.constantFrom(...parts), { maxLength: 60 }).map((chosen) => chosen.join(""));
  fc.assert(
    fc.property(texts, (text) => {
      const edges = new Set([...Array.from(new Intl.Segmenter().segment(text), ({ index }) => index), text.length]);
      expect(runsOf(text).filter(({ start, end }) => !edges.has(start) || !edges.has(end))).toEqual([]);
      expect(wordsOf(text).join("")).toBe(text.replace(/\s/g, ""));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("a word of ten million letters is covered to its end", () => {
  expect(runsOf("é".repeat(1e7)).at(-1).end).toBe(1e7);
});

test.each([
  [
    "AngelaMerkel inParis derUSA àLyon 1990Berlin FCBayern caféZürich",
    "Angela Merkel in Paris der USA à Lyon 1990 Berlin FC Bayern café Zürich",
  ],
  ["McDonald MacLeod iPhone eBay mRNA PhD CDs 4K Oslo NATO", "McDonald MacLeod iPhone eBay mRNA PhD CDs 4K Oslo NATO"],
])("%j parts where its case shows a lost space, composed or not", (text, parted) => {
  for (const form of ["NFC", "NFD"]) {
    expect(text.normalize(form).split(" ").flatMap(unglue).join(" ")).toBe(parted.normalize(form));
  }
});

test.each([
  ["DIE STRAßE 5", true],
  ["die straße", true],
  ["Die straße", false],
  ["NATO 5 .", false],
  ["王 小", false],
])("whether %j has lost its case: %s", (text, answer) => expect(isCaseless(text.split(" "))).toBe(answer));
