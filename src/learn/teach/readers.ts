import type { Encoder } from "../../encoder/encoder.js";
import type { TaughtKind } from "../../model/manifest.js";
import { DEFAULT_ENCODER, WORD_ENCODER } from "../../options.js";
import type { Watch } from "../../progress.js";
import { openNamedEncoder } from "../encoders.js";
import type { Reader } from "./teacher.js";

/** The middle layers know most about where a name begins and ends. */
const PHRASE_LAYERS: Reader["twelfths"] = [5, 10];

/** A masked language model's top layers serve its own task, and its low ones know which word this is. */
const WORD_LAYERS: Reader["twelfths"] = [1, 10];

/** A paraphrase model's top layers put words of one meaning together, across languages. */
const PARAPHRASE_LAYERS: Reader["twelfths"] = [5, 12];

/** Which encoder each kind of head reads: the one named, or else the one that suits it. */
export function chooseReaders(name: string | undefined, watch: Watch): Record<TaughtKind, Reader> {
  const opened = new Map<string, Promise<Encoder>>();
  const opener = (chosen: string) => (): Promise<Encoder> => {
    if (!opened.has(chosen)) opened.set(chosen, openNamedEncoder(chosen, watch));
    return opened.get(chosen) as Promise<Encoder>;
  };
  const forWords = name ?? WORD_ENCODER;
  return {
    "word-ridge": {
      open: opener(forWords),
      twelfths: forWords.startsWith(WORD_ENCODER) ? PARAPHRASE_LAYERS : WORD_LAYERS,
    },
    "phrase-ridge": { open: opener(name ?? DEFAULT_ENCODER), twelfths: PHRASE_LAYERS },
  };
}
