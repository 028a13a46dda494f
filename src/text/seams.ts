import { spelling } from "./words.js";

/** Where a space may be lost with no capital to show it: between one of the `before` words and one of the `names`. */
export interface Seams {
  before: ReadonlySet<string>;
  names: ReadonlySet<string>;
}

/** Longer than any two words of a vocabulary. */
const LONGEST_PAIR = 60;

/** Each place in a word that has one of the seams' words on either side. */
export function seamsIn(word: string, { before, names }: Seams): number[] {
  const places: number[] = [];
  for (let at = 1; at < word.length && word.length <= LONGEST_PAIR; at++) {
    if (before.has(spelling(word.slice(0, at))) && names.has(spelling(word.slice(at)))) places.push(at);
  }
  return places;
}

export function partAtSeam(word: string, seams: Seams): string[] {
  const [at] = seamsIn(word, seams);
  return at ? [word.slice(0, at), word.slice(at)] : [word];
}
