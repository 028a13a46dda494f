import { WINDOW_PIECES } from "../../encoder/batches.js";
import type { Tuning } from "../../options.js";
import { WORD_RULE, WORD_RULES } from "../../text/words.js";

/** The settings of a run that no option gave. */
export interface Recipe {
  tune(isRateGiven: boolean): Tuning;
  learningRate(tune: Tuning): number;
  /** Given how many items there are to learn from. */
  batchSize(items: number): number;
  epochs(epochSteps: number): number;
  /** How many of some texts are set aside, where no dev data is given. */
  devCount(texts: number): number;
  /** The share of the steps over which the rate rises. */
  warmup: number;
  windowPieces: number;
  wordRule: number;
  /** Which of a word's pieces have a loss. */
  taggedPieces: "first" | "all";
  /** The share of items that are read as if they had no case, so that the model does not depend on it. */
  caselessShare: number;
}

/** Fewer steps than this leave a new head untrained, so a small corpus gets smaller batches and more epochs. */
const LEAST_STEPS = 160;

export const DEFAULT_RECIPE: Recipe = {
  // The rates that people know for BERT are those of whole weights, and would leave adapters untrained.
  tune: (isRateGiven) => (isRateGiven ? "layers" : "adapters"),
  learningRate: (tune) => (tune === "adapters" ? 1e-3 : 5e-5),
  batchSize: (items) => Math.max(4, Math.min(16, Math.ceil(items / 64))),
  epochs: (epochSteps) => Math.max(3, Math.min(30, Math.ceil(LEAST_STEPS / epochSteps))),
  devCount: (texts) => (texts < 100 ? 0 : Math.min(500, Math.floor(texts / 10))),
  warmup: 0.1,
  windowPieces: WINDOW_PIECES,
  wordRule: WORD_RULE,
  taggedPieces: "first",
  caselessShare: 0.1,
};

/** Nath et al. (2021). They name no optimiser, so the rate is BERT's usual one. */
export const PAPER_RECIPE: Recipe = {
  tune: () => "all",
  learningRate: () => 5e-5,
  batchSize: () => 64,
  epochs: () => 3,
  devCount: (texts) => Math.floor(texts / 5),
  warmup: 0,
  windowPieces: 128,
  wordRule: WORD_RULES.plain,
  taggedPieces: "all",
  caselessShare: 0,
};

/** The recipe by which an earlier release began a run. */
export function recipeOf(run: Record<string, string | number>): Recipe {
  return {
    ...DEFAULT_RECIPE,
    tune: () => run.tune as Tuning,
    learningRate: () => Number(run.learningRate),
    batchSize: () => Number(run.batchSize),
    epochs: () => Number(run.epochs),
    wordRule: Number(run.wordRule),
    caselessShare: Number(run.caselessShare),
  };
}
