import { z } from "zod";
import { SpanlearnError } from "../errors.js";
import { TAUGHT_SETTINGS } from "../heads/taught-head.js";
import { parseModelJson, readModelJson } from "../hub/json.js";
import type { Source } from "../hub/source.js";
import { EPISODE_HEAD_NAMES, MIX_NAMES } from "../options.js";
import { WORD_RULE } from "../text/words.js";

export const MANIFEST_FILE = "spanlearn.json";
const FORMAT_VERSION = 1;

const ENCODER = z.object({
  /** What it is, or was fine-tuned from: a Hub name or an absolute path. */
  name: z.string(),
  commit: z.string().optional(),
  /** Where the model's own folder holds it, if it does. */
  folder: z
    .string()
    .regex(/^(\.|[\w-]+)$/, "must be a folder inside the model's")
    .optional(),
  /** The hash of the only weights that a taught model works with. */
  sha256: z.string().optional(),
});

const TAUGHT_HEAD = TAUGHT_SETTINGS.extend({
  kind: z.enum(["word-ridge", "phrase-ridge"]),
  unit: z.literal("span"),
  /** An index into the model's encoders. */
  encoder: z.int().min(0),
  layers: z.array(z.int().min(0)).min(1),
});

const LEFT_OUT = z.object({ label: z.string(), spans: z.int(), f1: z.number().nullable(), needsMore: z.boolean() });

const HEAD = z.discriminatedUnion("kind", [
  TAUGHT_HEAD,
  z.object({ kind: z.literal("linear"), unit: z.literal("span"), labels: z.array(z.string()), threshold: z.number() }),
  z.object({
    kind: z.enum(EPISODE_HEAD_NAMES),
    unit: z.literal("span"),
    mix: z.object({ name: z.enum(MIX_NAMES), layers: z.array(z.int().min(0)).min(1) }),
  }),
]);

const MANIFEST = z.object({
  formatVersion: z.literal(FORMAT_VERSION),
  wordRule: z.literal(WORD_RULE),
  windowPieces: z.int().min(16),
  encoders: z.array(ENCODER).min(1),
  heads: z.array(HEAD).min(1),
  /** How it was learned, and from how much. Nothing here affects its answers. */
  settings: z.record(z.string(), z.union([z.string(), z.number()])),
  leftOut: z.array(LEFT_OUT).optional(),
});

export type Manifest = z.infer<typeof MANIFEST>;
export type EncoderEntry = z.infer<typeof ENCODER>;
export type HeadEntry = z.infer<typeof HEAD>;
export type TaughtKind = z.infer<typeof TAUGHT_HEAD>["kind"];

export function isTaught(head: HeadEntry): head is z.infer<typeof TAUGHT_HEAD> {
  return "encoder" in head;
}

export function createManifest(content: Omit<Manifest, "formatVersion" | "wordRule">): Manifest {
  return { formatVersion: FORMAT_VERSION, wordRule: WORD_RULE, ...content };
}

/** Gives nothing for a checkpoint that spanlearn did not write. */
export async function readManifest(source: Source): Promise<Manifest | undefined> {
  const path = await source.find(MANIFEST_FILE);
  if (!path) return undefined;
  const json = await readModelJson(path, z.looseObject({ formatVersion: z.int() }));
  if (json.formatVersion > FORMAT_VERSION) {
    throw new SpanlearnError(
      "unsupported-model",
      `${path} has format version ${json.formatVersion}, and this release reads up to ${FORMAT_VERSION}. Upgrade spanlearn.`,
    );
  }
  return parseModelJson(path, json, MANIFEST);
}
