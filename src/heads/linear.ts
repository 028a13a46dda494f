import type { Parameters } from "../encoder/parameters.js";
import type { Tensor, Values } from "../engine/tensor.js";
import { rows } from "../engine/values.js";
import { spansOfTags, type WordSpan } from "../text/tags.js";
import { type Chain, viterbi } from "./chain.js";
import { bestTags, logSumExp } from "./cross-entropy.js";

/** The head of `transformers`' token classifiers, under the same weight names: [pieces, tags]. */
export function linearScores(vectors: Tensor, tagCount: number, parameters: Parameters): Tensor {
  return parameters.dense("classifier", parameters.dropout(vectors), tagCount, (random) => random.normal(0.02));
}

/**
 * Reads spans from each word's scores. With no `chain`, each word takes its best tag, as in `transformers`.
 * A span's score is the mean probability of its words' tags.
 */
export function decodeLinear(scores: Values, tags: readonly string[], chain?: Chain): (WordSpan & { score: number })[] {
  const path = chain ? viterbi(scores, chain) : bestTags(scores);
  return spansOfTags(path.map((tag) => tags[tag])).map((span) => {
    let total = 0;
    for (let word = span.from; word < span.to; word++) {
      const { data } = rows(scores, word, word + 1);
      total += Math.exp(data[path[word]] - logSumExp(data));
    }
    return { ...span, score: total / (span.to - span.from) };
  });
}
