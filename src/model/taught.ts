import { z } from "zod";
import type { WordVectors } from "../encoder/word-vectors.js";
import { phraseRidge } from "../heads/phrase-ridge.js";
import type { RidgeWeights } from "../heads/ridge.js";
import type { TaughtHead, TaughtSettings } from "../heads/taught-head.js";
import { wordRidge } from "../heads/word-ridge.js";
import type { TaughtKind } from "./taught-entry.js";

export const TAUGHT_HEADS: Record<TaughtKind, TaughtHead> = { "word-ridge": wordRidge, "phrase-ridge": phraseRidge };

const offset = z.int().min(0);
const SPAN = z.object({ start: offset, end: offset, label: z.string() });

/** What a taught model keeps of what it was taught. Offsets count UTF-16 units. */
export const RECORD = z.object({
  examples: z.array(
    z.object({
      text: z.string(),
      spans: z.array(SPAN),
      /** The labels that were looked for in it. It says nothing about any other. */
      labels: z.array(z.string()),
      /** Set where the text is a term from a list, not a sentence. */
      isTerm: z.boolean().optional(),
    }),
  ),
  /** For each head, the marked span that each column of its influences stands for. */
  sources: z.array(z.array(SPAN.extend({ example: offset }))),
});

export type KeptExample = z.infer<typeof RECORD>["examples"][number];
export type SourceSpan = z.infer<typeof RECORD>["sources"][number][number];

/** A head that has been solved for, with the word vectors that it reads. */
export interface SolvedHead {
  kind: TaughtKind;
  settings: TaughtSettings;
  vectors: WordVectors;
  ridges: RidgeWeights[];
  sources: SourceSpan[];
}

/** The whole of a taught model. Each head has labels of its own. */
export interface Taught {
  heads: SolvedHead[];
  examples: KeptExample[];
}
