import type { Document } from "../text/document.js";
import { checkDocument } from "./check.js";
import { parseMarks } from "./marks.js";
import { Tally } from "./tally.js";

/**
 * Checks an example that a caller passed directly: a line of markup, or a document with UTF-16 offsets.
 * `place` names it in messages, such as "example 3".
 */
export function toDocument(given: string | Document, place: string): Document {
  return checkDocument(typeof given === "string" ? parseMarks(given, place) : given, place, "utf16", new Tally());
}
