import { stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { glob, isDynamicPattern } from "tinyglobby";
import { messageOf, SpanlearnError } from "../errors.js";
import { isStrings, systemCode } from "./problems.js";

/** What lies beside data in a folder without being data. */
const NOT_DATA = /^((readme|licen[cs]e)(\.(md|txt))?|thumbs\.db|desktop\.ini)$/i;

const byName = new Intl.Collator("en", { numeric: true }).compare;

/** The files that DATA names, each once, in the order in which they are read. Standard input stays `-`. */
export async function listFiles(data: string | string[]): Promise<string[]> {
  const names = typeof data === "string" ? [data] : data;
  if (!isStrings(names) || names.length === 0 || names.includes("")) {
    throw new SpanlearnError(
      "bad-option",
      "No data was named. Give a file, a folder, a glob, or - for standard input.",
    );
  }
  const files = new Map<string, string>();
  for (const name of names) {
    for (const file of await filesOf(name)) files.set(resolve(file), file);
  }
  return [...files.values()];
}

async function filesOf(name: string): Promise<string[]> {
  if (name === "-") return [name];
  const found = await stat(name).catch((error: unknown) => {
    if (systemCode(error) === "ENOENT" || systemCode(error) === "ENOTDIR") return undefined;
    throw new SpanlearnError("io", `${name} cannot be opened (${messageOf(error)}). Check its path and permissions.`);
  });
  if (found?.isDirectory()) {
    const files = (await glob("**/*", { cwd: name })).filter((file) => !NOT_DATA.test(basename(file)));
    if (files.length > 0) return files.sort(byName).map((file) => join(name, file));
    throw new SpanlearnError("not-found", `${name}: the folder holds no data files. Name one that does.`);
  }
  if (found) return [name];
  if (!isDynamicPattern(name))
    throw new SpanlearnError("not-found", `${name}: no such file or folder. Check the path.`);
  const files = await glob(name, { absolute: resolve(name) === name, expandDirectories: false });
  if (files.length > 0) return files.sort(byName);
  throw new SpanlearnError("not-found", `${name}: no file matches. Check the pattern.`);
}
