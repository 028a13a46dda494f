import type { Values } from "../engine/tensor.js";
import { parseTag } from "../text/tags.js";
import { logSumExp } from "./cross-entropy.js";

/** The scores that a sequence of tags gets apart from its words. */
export interface Chain {
  start: Float32Array;
  end: Float32Array;
  /** [from, to] */
  transitions: Float32Array;
}

/** Forbids `I-` except after `B-` or `I-` of the same label, and prefers nothing. */
export function wellFormedChain(tags: readonly string[]): Chain {
  const parsed = tags.map(parseTag);
  const after = (previous: (typeof parsed)[number]): number[] =>
    parsed.map((tag) => (tag?.position === "I" && tag.label !== previous?.label ? -Infinity : 0));
  return {
    start: Float32Array.from(after(undefined)),
    end: new Float32Array(tags.length),
    transitions: Float32Array.from(parsed.flatMap(after)),
  };
}

/** The sequence of tags with the highest sum of scores (Viterbi, 1967). */
export function viterbi({ shape: [length, tags], data }: Values, { start, end, transitions }: Chain): number[] {
  if (length === 0) return [];
  const cameFrom = new Uint16Array(length * tags);
  let best = Float64Array.from(start, (score, tag) => score + data[tag]);
  for (let at = 1; at < length; at++) {
    const next = new Float64Array(tags).fill(-Infinity);
    for (let from = 0; from < tags; from++) {
      for (let to = 0; to < tags; to++) {
        const score = best[from] + transitions[from * tags + to] + data[at * tags + to];
        if (score > next[to]) {
          next[to] = score;
          cameFrom[at * tags + to] = from;
        }
      }
    }
    best = next;
  }
  const totals = best.map((score, tag) => score + end[tag]);
  const path = [totals.indexOf(Math.max(...totals))];
  for (let at = length - 1; at > 0; at--) path.push(cameFrom[at * tags + path[path.length - 1]]);
  return path.reverse();
}

/**
 * A conditional random field's negative log-likelihood of one sequence (Lafferty et al., 2001), times `weight`.
 * Its gradient, which is the marginals less the gold tags, is added to `scoreGradient` and `chainGradient`.
 */
export function chainLoss(
  { shape: [length, tags], data }: Values,
  { start, end, transitions }: Chain,
  gold: readonly number[],
  weight: number,
  scoreGradient: Float32Array,
  chainGradient: Chain,
): number {
  const perTag = (score: (tag: number) => number): Float64Array => new Float64Array(tags).map((_, tag) => score(tag));
  const step = (at: number, from: number, to: number): number => transitions[from * tags + to] + data[at * tags + to];

  // The log of the summed scores of all paths up to, and on from, each tag at each place.
  const before = [perTag((tag) => start[tag] + data[tag])];
  const after = new Array<Float64Array>(length).fill(Float64Array.from(end));
  for (let at = 1; at < length; at++) {
    before.push(perTag((to) => logSumExp(perTag((from) => before[at - 1][from] + step(at, from, to)))));
  }
  for (let at = length - 1; at > 0; at--) {
    after[at - 1] = perTag((from) => logSumExp(perTag((to) => step(at, from, to) + after[at][to])));
  }
  const normaliser = logSumExp(perTag((tag) => before[0][tag] + after[0][tag]));

  let goldScore = start[gold[0]] + data[gold[0]] + end[gold[length - 1]];
  for (let at = 0; at < length; at++) {
    if (at > 0) goldScore += step(at, gold[at - 1], gold[at]);
    for (let to = 0; to < tags; to++) {
      const slope = weight * (Math.exp(before[at][to] + after[at][to] - normaliser) - Number(to === gold[at]));
      scoreGradient[at * tags + to] += slope;
      if (at === 0) chainGradient.start[to] += slope;
      if (at === length - 1) chainGradient.end[to] += slope;
      for (let from = 0; at > 0 && from < tags; from++) {
        const marginal = Math.exp(before[at - 1][from] + step(at, from, to) + after[at][to] - normaliser);
        const isGold = from === gold[at - 1] && to === gold[at];
        chainGradient.transitions[from * tags + to] += weight * (marginal - Number(isGold));
      }
    }
  }
  return weight * (normaliser - goldScore);
}
