/** Converts between the two ways of counting into one text. Offsets past its end stay past its end. */
export interface Offsets {
  toUtf16(codePoints: number): number;
  toCodePoints(utf16: number): number;
}

/** How many of the first `length` indices pass a test that holds up to some index and fails from there on. */
export function countWhile(length: number, holds: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function offsetsOf(text: string): Offsets {
  // Only a surrogate pair makes the two counts differ.
  const pairs = Array.from(text.matchAll(/[\ud800-\udbff][\udc00-\udfff]/g), (match) => match.index);
  return {
    toUtf16: (codePoints) => codePoints + countWhile(pairs.length, (pair) => pairs[pair] - pair < codePoints),
    toCodePoints: (utf16) => utf16 - countWhile(pairs.length, (pair) => pairs[pair] < utf16),
  };
}
