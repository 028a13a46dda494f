import { messageOf, SpanlearnError } from "../errors.js";

/** Words a failure of the file system. Errors that are already worded pass through. */
export function diskError(action: "read" | "write", path: string, error: unknown): SpanlearnError {
  if (error instanceof SpanlearnError) return error;
  const remedy = action === "read" ? "it is a file that you may read" : "you may write there and the disk has room";
  return new SpanlearnError("io", `Cannot ${action} ${path}: ${messageOf(error)}. Check that ${remedy}.`, {
    cause: error,
  });
}
