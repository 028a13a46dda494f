import { existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { z } from "zod";
import type { Values } from "../engine/tensor.js";
import { SpanlearnError } from "../errors.js";
import { diskError } from "../hub/disk.js";
import { parseModelJson } from "../hub/json.js";
import { WeightFile, writeWeights } from "../hub/safetensors.js";

const FORMAT_VERSION = 1;

const HEADER = z.object({
  formatVersion: z.literal(FORMAT_VERSION),
  /** The data, encoder and settings, which a resumed run must share. */
  run: z.record(z.string(), z.union([z.string(), z.number()])),
  position: z.object({
    /** How many steps have been taken. */
    step: z.int().min(0),
    best: z.object({ step: z.int(), f1: z.number() }).optional(),
  }),
});

export type Run = z.infer<typeof HEADER>["run"];
export type Position = z.infer<typeof HEADER>["position"];

/** A run's state between two steps, in one file beside the folder that its model will go in. */
export class Checkpoint {
  readonly path: string;

  constructor(out: string) {
    this.path = `${resolve(out)}.checkpoint`;
  }

  get exists(): boolean {
    return existsSync(this.path);
  }

  /** Reads the state back, unless it is another run's. */
  read(run: Run, restore: (name: string, values: Values) => void): Position {
    const file = WeightFile.open(this.path);
    try {
      const header = parseModelJson(this.path, JSON.parse(file.metadata.spanlearn ?? "null"), HEADER);
      const changed = Object.keys(run).filter((key) => run[key] !== header.run[key]);
      if (changed.length > 0) {
        throw new SpanlearnError(
          "bad-option",
          `${this.path} is from a run that differs in: ${changed.join(", ")}. ` +
            "Repeat the first command with --resume, or use --force instead to start again.",
        );
      }
      for (const name of file.names) restore(name, file.read(name));
      return header.position;
    } finally {
      file.close();
    }
  }

  async write(run: Run, position: Position, state: Iterable<[string, Values]>): Promise<void> {
    const header = JSON.stringify({ formatVersion: FORMAT_VERSION, run, position });
    const entries = Array.from(state, ([name, { shape, data }]) => [name, { shape, read: () => data }] as const);
    try {
      await mkdir(dirname(this.path), { recursive: true });
      await writeWeights(`${this.path}.partial`, entries, { spanlearn: header });
      await rename(`${this.path}.partial`, this.path);
    } catch (error) {
      await rm(`${this.path}.partial`, { force: true });
      throw diskError("write", this.path, error);
    }
  }

  async remove(): Promise<void> {
    for (const path of [this.path, `${this.path}.partial`]) await rm(path, { force: true });
  }
}
