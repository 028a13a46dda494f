import { existsSync } from "node:fs";
import type { Reading } from "./format.js";
import { badFile, isRecord } from "./problems.js";
import type { Source } from "./source.js";

/** Files that would otherwise pass for plain text, or fail for a reason that is not the real one. */
const KINDS: [RegExp, string][] = [
  [/^\.(xlsx?|xlsm|ods|numbers)$/, "a spreadsheet"],
  [/^\.(parquet|arrow)$/, "a Parquet or Arrow table"],
  [/^\.ann$/, "brat's annotations"],
  [/^\.spacy$/, "spaCy's binary format"],
  [/^\.(docx?|odt|rtf|pdf)$/, "a formatted document"],
  [/^\.(zip|tar|tgz|bz2|xz|zst|7z)$/, "an archive"],
];

/** A token and its tag as a spreadsheet saves them: `Oslo;B-LOC`, or each in quotes. */
const TAGGED_ROW = /([,;]|\t")"?(O|[BI]-[^\s,;"]+)"?$/;

export function unsupportedKind(extension: string): string | undefined {
  return KINDS.find(([pattern]) => pattern.test(extension))?.[1];
}

function refusal(place: string, kind: string, otherwise: string) {
  const remedy = `Save it as JSON Lines with "text" and "spans", as CoNLL or as plain text${otherwise}.`;
  return badFile(place, `this looks like ${kind}, which spanlearn does not read. ${remedy}`);
}

export function refuseByName(source: Source): void {
  const kind = unsupportedKind(source.extension);
  if (kind) throw refusal(source.name, kind, "; if it is one of those, say so with --format");
}

/** The last check of a file that is about to be read line by line, or whole, as text. */
export async function refuseAsText(source: Source, { marks }: Reading): Promise<void> {
  const otherwise = "; to read it as it is, give --format text or --format markup";
  const head = await source.peek();
  if (head.includes("\0")) {
    const remedy = "If it is text in UTF-16, give --encoding utf-16le or --encoding utf-16be.";
    throw badFile(source.name, `this holds zero bytes, as binary files do. ${remedy}`);
  }
  const lines = (await source.peekLines()).filter((line) => line.trim() !== "");
  const hasTaggedRows = lines.filter((line) => TAGGED_ROW.test(line)).length > lines.length / 2;
  if (hasTaggedRows) throw refusal(source.name, "a table with a token in each row", otherwise);
  if (marks && source.path.endsWith(".txt") && existsSync(source.path.replace(/txt$/, "ann"))) {
    throw refusal(source.name, "brat's format, with its spans in a .ann file", otherwise);
  }
}

/** Such a record would be read as unlabelled, or a rejected one as right. */
export function refuseToolRecord(record: Record<string, unknown>, place: string): void {
  const kind = toolOf(record);
  if (kind) throw refusal(place, kind, '; to read only its "text" and "spans", give --format jsonl');
}

function toolOf(record: Record<string, unknown>): string | undefined {
  const { text, spans, data, answer } = record;
  if (answer === "accept" || answer === "reject" || answer === "ignore") return "a Prodigy export";
  if (Array.isArray(spans)) return undefined;
  if (text === undefined && isRecord(data)) return "a Label Studio export";
  if ("Comments" in record || (text === undefined && typeof data === "string")) return "a doccano export";
  for (const [field, value] of Object.entries(record)) {
    const item: unknown = Array.isArray(value) ? value[0] : undefined;
    const isTriple =
      Array.isArray(item) && item.length === 3 && typeof item[0] === "number" && typeof item[2] === "string";
    if (isTriple || (isRecord(item) && "start_offset" in item)) return "a doccano export";
    if (!isRecord(item) || !("start" in item)) continue;
    if ("labels" in item) return "a Label Studio export";
    if ("label" in item) return `an export with its spans in ${JSON.stringify(field)}`;
  }
  return undefined;
}
