import { createHash } from "node:crypto";

/** Tells whether a run has the same data and settings as an earlier one. */
export function digest(data: unknown): string {
  return createHash("sha256").update(JSON.stringify(data)).digest("hex");
}
