/** `inParis`, `1990Berlin` and `FCBayern`, but not `McDonald`, `iPhone`, `mRNA`, `PhD` or `CDs`. */
const SEAMS = [
  /(?<=\p{L}\p{M}*\p{Ll}\p{M}*)(?<!Ma?c)(?=\p{Lu}\p{M}*\p{L})/u,
  /(?<=^[^\P{Ll}ie]\p{M}*|\p{Nd}|\p{Lu}{2})(?=\p{Lu}(?:\p{M}*\p{Ll}){2})/u,
];
const SEAM = new RegExp(SEAMS.map(({ source }) => source).join("|"), "u");

/** Longer than any few names in a row. What is longer still is a code, and parting it would only cost time. */
const LONGEST_GLUED = 100;

/** Parts a word where its case shows that a space was lost. */
export function unglue(word: string): string[] {
  return word.length > LONGEST_GLUED ? [word] : word.split(SEAM);
}

export function hasCase(word: string): boolean {
  return /[\p{Lu}\p{Ll}]/u.test(word);
}

/** Whether some words are all in capitals, or all in lower case. One word alone, such as `NATO`, shows nothing. */
export function isCaseless(words: string[]): boolean {
  // German capitals often keep their ß.
  const cases = [/\p{Lu}/u, /[^\P{Ll}ß]/u].filter((letter) => words.some((word) => letter.test(word)));
  return cases.length === 1 && words.filter(hasCase).length > 1;
}

/** The ways that a word may have been written, the likeliest first. */
export function casings(word: string): string[] {
  // The dot of a Turkish İ would otherwise become an accent.
  const lower = word.replaceAll("İ", "i").toLowerCase();
  return [lower, lower.replace(/^./u, (first) => first.toUpperCase()), word.toUpperCase()];
}
