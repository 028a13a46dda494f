import type { Document } from "../text/document.js";
import { offsetsOf } from "../text/offsets.js";
import { checkDocument } from "./check.js";
import { Fit, type Format, type Reading } from "./format.js";
import { parseJson, peekJson, splitJson, stringifyJson } from "./json.js";
import { BadRecord, badFile, isRecord, isStrings, quote } from "./problems.js";
import { joinTokens, PREFIXED_TAG, readTags } from "./tokens.js";
import { refuseToolRecord } from "./unsupported.js";

const TAG_FIELDS = ["ner_tags", "tags", "labels"];

/** Documents as JSON: one a line, each over several lines, or all in one array. */
export const jsonl: Format = {
  extensions: [".jsonl", ".ndjson", ".json"],
  holds: { document: "all", span: "all", class: "all" },

  async fit(source) {
    if (jsonl.extensions.includes(source.extension)) return Fit.name;
    return /^(\[\s*)?\{\s*"/.test(await peekJson(source)) ? Fit.content : Fit.none;
  },

  async *read(source, reading) {
    const isArray = (await source.peek(undefined, (head) => /\S/.test(head))).trimStart().startsWith("[");
    for await (const stretch of splitJson(source, isArray ? 1 : 0)) {
      const { text, place } = stretch;
      if (!stretch.isRecord && (isArray ? /^[\s,[\]]*$/.test(text) : text === ",")) continue;
      yield () => {
        if (stretch.isRecord) return parseRow(parseJson(stretch, reading.tally), place, reading);
        const remedy = 'Write each as {"text": "..."}, or name another format with --format.';
        throw new BadRecord(place, `${quote(text)} is not a JSON document. ${remedy}`);
      };
    }
  },

  async *write(documents, { extension, offsets }) {
    // Other programs expect a .json file to be one value.
    const isArray = extension === ".json";
    let count = 0;
    for await (const { document, place } of documents) {
      const json = stringifyJson(offsets === "utf16" ? document : inCodePoints(document), place);
      yield isArray ? `${count++ === 0 ? "[" : ","}\n${json}` : `${json}\n`;
    }
    if (isArray) yield count === 0 ? "[]\n" : "\n]\n";
  },
};

function inCodePoints(document: Document): Document {
  if (!document.spans?.length) return document;
  const { toCodePoints } = offsetsOf(document.text);
  const spans = document.spans.map((span) => ({
    ...span,
    start: toCodePoints(span.start),
    end: toCodePoints(span.end),
  }));
  return { ...document, spans };
}

function parseRow(row: unknown, place: string, { stated, offsets = "code-points", tally }: Reading): Document {
  if (!isRecord(row)) return checkDocument(row, place, offsets, tally);
  if (!stated) refuseToolRecord(row, place);
  const { tokens } = row;
  if (!isStrings(tokens)) return checkDocument(row, place, offsets, tally);

  const field = TAG_FIELDS.find((name) => holdsTags(row, name));
  // The tags become spans and are not kept, since they would contradict a model's spans later.
  const { [field ?? ""]: tags, ...untagged } = row;
  if (row.spans !== undefined && row.spans !== null) {
    if (field) tally.count(`Documents whose "${field}" gave way to their "spans"`, place);
    return checkDocument(field ? untagged : row, place, offsets, tally);
  }
  if (!field) return checkDocument({ ...row, text: row.text ?? tokens.join(" ") }, place, offsets, tally);

  if (Array.isArray(tags) && tags.some((tag) => typeof tag === "number")) {
    const remedy = 'Replace them with their names, such as "O" and "B-PER".';
    throw badFile(place, `"${field}" holds numbers, and the file does not say what they stand for. ${remedy}`);
  }
  if (!isStrings(tags) || tags.length !== tokens.length) {
    throw new BadRecord(
      place,
      `"${field}" does not match the ${tokens.length} tokens. Give one string for each token.`,
    );
  }
  const spans = readTags(tags, false, () => place);
  return checkDocument({ ...untagged, ...joinTokens(tokens, spans, row.text, place) }, place, "utf16", tally);
}

/** Beside a `text`, a field named `tags` or `labels` may as well hold the document's keywords. */
function holdsTags(row: Record<string, unknown>, field: string): boolean {
  const tags = row[field];
  if (!Array.isArray(tags)) return false;
  if (field === "ner_tags" || row.text === undefined) return true;
  const isTag = (tag: unknown) => tag === "O" || (typeof tag === "string" && PREFIXED_TAG.test(tag));
  return tags.some(isTag);
}
