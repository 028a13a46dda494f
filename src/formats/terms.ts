import { parse } from "csv-parse/sync";
import { messageOf } from "../errors.js";
import type { Term } from "../options.js";
import { listFiles } from "./files.js";
import { badFile } from "./problems.js";
import { Source } from "./source.js";

const SHAPE = "Give a term and its label on each line, with a tab, comma or semicolon between them.";

/** Reads tables of terms: two columns, or any columns under a header that has `term` and `label`. */
export async function readTerms(data: string, { encoding = "utf-8" } = {}): Promise<Term[]> {
  const terms: Term[][] = [];
  for (const path of await listFiles(data)) {
    const source = new Source(path, encoding);
    terms.push(parseTerms(await source.peek(Infinity), source.name));
  }
  return terms.flat();
}

function parseTerms(text: string, name: string): Term[] {
  const rows = parseRows(text, name);
  const namesOf = ({ record }: Row): string[] => record.map((cell) => cell.toLowerCase());
  const header = rows.findIndex((row) => ["term", "label"].every((column) => namesOf(row).includes(column)));
  const [termColumn, labelColumn] =
    header < 0 ? [0, 1] : ["term", "label"].map((column) => namesOf(rows[header]).indexOf(column));
  const width = header < 0 ? 2 : rows[header].record.length;

  const terms = rows.slice(header + 1).map(({ record, info }) => {
    const [term, label] = [record[termColumn], record[labelColumn]];
    const fault = !term
      ? "the term is missing"
      : !label
        ? "the label is missing"
        : record.slice(width).some(Boolean) && "there are too many cells";
    if (fault) throw badFile(`${name}:${info.lines}`, `${fault}. ${SHAPE}`);
    return { term, label };
  });
  if (terms.length === 0) throw badFile(name, `there are no terms. ${SHAPE}`);
  return terms;
}

interface Row {
  record: string[];
  info: { lines: number };
}

/** The delimiter is the one that the most lines have. */
function parseRows(text: string, name: string): Row[] {
  const lines = text.split(/[\r\n]+/, 1000);
  const linesWith = (mark: string): number => lines.filter((line) => line.includes(mark)).length;
  const [delimiter] = ["\t", ";", ","].sort((a, b) => linesWith(b) - linesWith(a));
  try {
    const leniently = {
      relax_column_count: true,
      relax_quotes: true,
      skip_records_with_empty_values: true,
      trim: true,
    };
    return parse(text, {
      delimiter,
      record_delimiter: ["\r\n", "\n", "\r"],
      info: true,
      ...leniently,
    }) as unknown as Row[];
  } catch (error) {
    throw badFile(name, `${messageOf(error)}. ${SHAPE}`);
  }
}
