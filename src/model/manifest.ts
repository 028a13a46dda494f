import { z } from "zod";
import { SpanlearnError } from "../errors.js";
import { parseModelJson, readModelJson } from "../hub/json.js";
import type { Source } from "../hub/source.js";
import { EPISODE_HEAD_NAMES, MIX_NAMES } from "../options.js";
import { WORD_RULE } from "../text/words.js";
import { LEFT_OUT, TAUGHT_ENTRIES, type TaughtEntry } from "./taught-entry.js";

export const MANIFEST_FILE = "spanlearn.json";
const FORMAT_VERSION = 2;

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

const HEAD = z.discriminatedUnion("kind", [
  ...TAUGHT_ENTRIES,
  z.object({ kind: z.literal("linear"), unit: z.literal("span"), labels: z.array(z.string()), threshold: z.number() }),
  z.object({
    kind: z.enum(EPISODE_HEAD_NAMES),
    unit: z.literal("span"),
    mix: z.object({ name: z.enum(MIX_NAMES), layers: z.array(z.int().min(0)).min(1) }),
  }),
]);

const MANIFEST = z.object({
  /** Each version so far has only added to the one before. */
  formatVersion: z.int().min(1),
  wordRule: z.int().min(1).max(WORD_RULE),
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

export function isTaught(head: HeadEntry): head is TaughtEntry {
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
