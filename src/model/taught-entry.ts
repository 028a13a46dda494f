import { z } from "zod";
import { TAUGHT_SETTINGS } from "../heads/taught-head.js";

const SPAN_HEAD = TAUGHT_SETTINGS.extend({
  kind: z.enum(["word-ridge", "phrase-ridge"]),
  unit: z.literal("span"),
  /** An index into the model's encoders. */
  encoder: z.int().min(0),
  layers: z.array(z.int().min(0)).min(1),
});

/** The kinds of head that `teach` writes in a manifest. Each has an `encoder`. */
export const TAUGHT_ENTRIES = [SPAN_HEAD] as const;

export const LEFT_OUT = z.object({
  label: z.string(),
  spans: z.int(),
  f1: z.number().nullable(),
  needsMore: z.boolean(),
});

export type TaughtEntry = z.infer<(typeof TAUGHT_ENTRIES)[number]>;
export type TaughtKind = z.infer<typeof SPAN_HEAD>["kind"];
