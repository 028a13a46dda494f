import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { SpanlearnError } from "../errors.js";

/**
 * The path of the engine's entry point. A bundle holds neither that nor the native libraries that it loads, so a
 * bundled copy of spanlearn starts the engine of the installed one.
 */
export function findChild(): string {
  // A CommonJS bundle has an empty `import.meta`.
  const here = import.meta.url ? fileURLToPath(import.meta.url) : __filename;
  if (here.endsWith(join("process", "find-child.js"))) return join(dirname(here), "child.js");
  try {
    return join(dirname(createRequire(here).resolve("spanlearn")), "process", "child.js");
  } catch (cause) {
    throw new SpanlearnError(
      "engine",
      `${here} has spanlearn bundled in, but its engine is a separate program with native libraries, which no bundle ` +
        `can hold. Install the same version of spanlearn in ${dirname(here)} or a folder above it, and ship that ` +
        "node_modules with the bundle.",
      { cause },
    );
  }
}
