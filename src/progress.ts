/** What a long call tells its `onProgress`. */
export type Progress =
  /** Counts bytes. */
  | { stage: "download"; model: string; file: string; done: number; total: number }
  /** Counts the windows of the examples. */
  | { stage: "encode"; done: number; total: number }
  /** Counts documents. `tagFiles` gives the total once it has counted them. */
  | { stage: "tag"; done: number; total?: number }
  /** Counts optimiser steps. */
  | { stage: "train"; done: number; total: number; loss: number }
  /** Comes each time that training is scored on dev data, after `step` steps. */
  | { stage: "dev"; step: number; epoch?: number; f1: number; best: boolean }
  /** Counts test episodes. */
  | { stage: "episodes"; done: number; total: number }
  /** Something that the user should know, such as how many spans were trimmed. */
  | { stage: "note"; message: string };

/** The options of every long call. */
export interface Watch {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}
