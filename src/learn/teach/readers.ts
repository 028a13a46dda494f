import type { Encoder } from "../../encoder/encoder.js";
import type { TaughtKind } from "../../model/taught-entry.js";
import { DEFAULT_ENCODER, WORD_ENCODER } from "../../options.js";
import type { Watch } from "../../progress.js";
import { openNamedEncoder } from "../encoders.js";
import type { Reader } from "./teacher.js";

type Manner = Omit<Reader, "open">;

/** The middle layers know most about where a name begins and ends. */
const PHRASES: Manner = { twelfths: [5, 10], handicap: 0 };

/** A paraphrase model's top layers put words of one meaning together, across languages. */
const WORDS_BY_MEANING: Manner = { twelfths: [5, 12], handicap: 0 };

/** A masked language model's top layers serve its own task, and it keeps synonyms further apart. */
const WORDS: Manner = { twelfths: [1, 10], handicap: 0.1 };

/**
 * Which encoder each kind of head reads: the one named, or else the one that suits it. `earlier` opens those
 * of a model that is being added to, which may be at a commit, or in a folder, that their names no longer give.
 */
export function chooseReaders(
  name: string | undefined,
  watch: Watch,
  earlier: Partial<Record<TaughtKind, Reader["open"]>> = {},
): Record<TaughtKind, Reader> {
  const opened = new Map<string, Promise<Encoder>>();
  const opener = (chosen: string) => (): Promise<Encoder> => {
    if (!opened.has(chosen)) opened.set(chosen, openNamedEncoder(chosen, watch));
    return opened.get(chosen) as Promise<Encoder>;
  };
  const forWords = name ?? WORD_ENCODER;
  return {
    "word-ridge": {
      open: earlier["word-ridge"] ?? opener(forWords),
      ...(/paraphrase|sentence-transformers/.test(forWords) ? WORDS_BY_MEANING : WORDS),
    },
    "phrase-ridge": { open: earlier["phrase-ridge"] ?? opener(name ?? DEFAULT_ENCODER), ...PHRASES },
  };
}
