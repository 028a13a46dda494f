import type { Tokenizer } from "../../encoder/tokenizer.js";
import type { Manifest } from "../../model/manifest.js";
import { seamsIn } from "../../text/seams.js";
import { spelling } from "../../text/words.js";
import type { MarkedPassage } from "../examples.js";

/** A shorter one ends too many other words by chance. */
const NAME = /^(?:\p{Ll}\p{M}*){5,}$/u;
const NEIGHBOUR = /^\p{L}\p{M}*(?:\p{Ll}\p{M}*)+$/u;

/**
 * Finds the words in lower case that mostly begin a span, and the words that spans follow. The model holds them as text,
 * so only the vocabulary's own words are taken, and nothing private. No word of the corpus itself has a seam.
 */
export function learnSeams(passages: MarkedPassage[], tokenizer: Tokenizer): Manifest["seams"] {
  /** For each word, how many more of its uses begin a span than do not. */
  const leads = new Map<string, number>();
  const before = new Set<string>();
  for (const { words, pieces, spans } of passages) {
    const [starts, ends] = [spans.map(({ from }) => from), spans.map(({ to }) => to)].map((each) => new Set(each));
    for (const [at, text] of words.map((word) => spelling(word.text)).entries()) {
      const isPublic = tokenizer.isWhole(pieces[at]);
      leads.set(text, (leads.get(text) ?? 0) + (isPublic && starts.has(at) ? 1 : -1));
      if (isPublic && starts.has(at + 1) && !ends.has(at + 1) && NEIGHBOUR.test(text)) before.add(text);
    }
  }
  const names = new Set([...leads.keys()].filter((word) => NAME.test(word) && (leads.get(word) as number) > 0));
  if (names.size === 0) return undefined;

  // A word that the corpus also has as a prefix, as `over` is in `overthrown`, shows no lost space.
  const prefixes = new Set(
    [...leads.keys()].flatMap((word) => seamsIn(word, { before, names }).map((at) => word.slice(0, at).toLowerCase())),
  );
  return { before: [...before].filter((word) => !prefixes.has(word.toLowerCase())).sort(), names: [...names].sort() };
}
