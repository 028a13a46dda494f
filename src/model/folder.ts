import { existsSync, realpathSync, rmSync, statSync } from "node:fs";
import { mkdir, mkdtemp, readdir, realpath, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve, sep } from "node:path";
import { WEIGHTS_FILE } from "../encoder/encoder.js";
import { SpanlearnError, throwIfAborted } from "../errors.js";
import { diskError } from "../hub/disk.js";
import type { SaveOptions } from "../options.js";
import { MANIFEST_FILE } from "./manifest.js";

/** All that a model's folder holds. Anything else in one is the user's, and is never deleted. */
const MODEL_FILE =
  /^(spanlearn\.json|README\.md|config\.json|tokenizer(_config)?\.json|vocab\.(txt|json)|merges\.txt|\w+\.safetensors|examples\.json|encoder-\d+|\.DS_Store)$/;

/** Fails unless a model may be saved at `folder` with no harm to `inputs`. Call it before any long work. */
export async function checkDestination(folder: string, force = false, inputs: string[] = []): Promise<void> {
  const taken = (cause: string): SpanlearnError => new SpanlearnError("exists", `${folder} ${cause}`);
  const entries = await readdir(folder).catch((error: NodeJS.ErrnoException): string[] => {
    if (error.code === "ENOENT") return [];
    if (error.code === "ENOTDIR") throw taken("is a file, or inside one. Give --out a new folder.");
    throw diskError("write", folder, error);
  });
  if (!existsSync(folder)) return;
  const target = realpathSync(folder);
  const isInside = (path: string): boolean =>
    existsSync(path) && `${realpathSync(path)}${sep}`.startsWith(target + sep);
  // Saving renames the folder, which the system refuses for a mounted one, and which strands a shell that is in it.
  if (isInside(".") || statSync(target).dev !== statSync(dirname(target)).dev) {
    throw taken("is the current folder, or a mounted one. Give --out a new folder inside it.");
  }
  if (inputs.some(isInside)) throw taken("holds what this model is made from. Give --out a new folder.");
  if (entries.length === 0) return;
  const stranger = entries.find((entry) => !MODEL_FILE.test(entry));
  const isModel =
    entries.includes(MANIFEST_FILE) || (entries.includes("config.json") && entries.includes(WEIGHTS_FILE));
  if (!isModel) throw taken("already exists, and is not a model. Give --out a new folder.");
  if (stranger)
    throw taken(`holds ${stranger}, which replacing the model would delete. Move it, or use another --out.`);
  if (!force) throw taken("already holds a model. Add --force to replace it, or give --out a new folder.");
}

/** Fills a new folder beside `folder` and then swaps it in, so that a model is either whole or not there. */
export async function writeFolder(
  folder: string,
  { force, signal }: SaveOptions,
  fill: (draft: string) => Promise<void>,
): Promise<void> {
  await checkDestination(folder, force);
  const target = existsSync(folder) ? await realpath(folder) : resolve(folder);
  let workspace: string | undefined;
  try {
    await mkdir(dirname(target), { recursive: true });
    workspace = await mkdtemp(join(dirname(target), `.${basename(target)}.saving-`));
    const [draft, earlier] = [join(workspace, "new"), join(workspace, "earlier")];
    await mkdir(draft);
    // A process that is told to end at once takes its draft with it.
    const discard = (): void => rmSync(dirname(draft), { recursive: true, force: true });
    process.once("exit", discard);
    await fill(draft).finally(() => process.off("exit", discard));
    throwIfAborted(signal);
    if (existsSync(target)) await rename(target, earlier);
    await rename(draft, target).catch(async (error: unknown) => {
      if (existsSync(earlier)) await rename(earlier, target);
      throw error;
    });
  } catch (error) {
    throw diskError("write", folder, error);
  } finally {
    if (workspace) await rm(workspace, { recursive: true, force: true });
  }
}

export function writeText(folder: string, file: string, text: string): Promise<void> {
  return writeFile(join(folder, file), text, { flush: true });
}

export function writeJson(folder: string, file: string, value: unknown): Promise<void> {
  return writeText(folder, file, `${JSON.stringify(value, null, 2)}\n`);
}
