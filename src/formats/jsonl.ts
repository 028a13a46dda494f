import { Fit, type Format } from "./format.js";
import { peekJson } from "./json.js";
import { badFile } from "./problems.js";
import { type Fields, type Parser, readRecords, writeRecords } from "./records.js";
import { rowParser } from "./row-parser.js";
import { spansIn } from "./spans.js";
import { doccanoTool } from "./tools/doccano.js";
import { labelStudioTool } from "./tools/label-studio.js";
import { prodigyTool } from "./tools/prodigy.js";
import { toolParser } from "./tools/tool.js";

const TOOLS = [prodigyTool, labelStudioTool, doccanoTool];

/** Documents as JSON. Unless the user names this format, a record that an annotation tool wrote is read as the tool's. */
export const jsonl: Format = {
  extensions: [".jsonl", ".ndjson", ".json"],
  holds: { document: "all", span: "all", class: "all" },

  async fit(source) {
    if (jsonl.extensions.includes(source.extension)) return Fit.name;
    return /^(\[\s*)?\{\s*"/.test(await peekJson(source)) ? Fit.content : Fit.none;
  },

  read(source, reading) {
    return readRecords(source, reading, (sample) => (reading.stated ? rowParser(sample, false) : anyParser(sample)));
  },

  write(documents, { extension, offsets = "code-points" }) {
    return writeRecords(documents, extension === ".json", (document) =>
      document.spans ? { ...document, spans: spansIn(document, offsets) } : document,
    );
  },
};

/** Each record is judged, since a tool's first records may be ones that nobody has annotated. */
function anyParser(sample: Fields[]): Parser {
  const plain = rowParser(sample, true);
  const tools = TOOLS.map((tool) => ({
    tool,
    parse: toolParser(tool, sample),
    met: sample.some((record) => tool.claims(record, false)),
  }));
  return (record, place, reading) => {
    const [found, rival] = tools.filter(({ tool, met }) => tool.claims(record, met));
    if (!found) return plain(record, place, reading);
    if (rival) throw badFile(place, `this could be ${found.tool.name} or ${rival.tool.name}. Say which with --format.`);
    found.met = true;
    reading.tally.count(`Records read as ${found.tool.name}`, place);
    return found.parse(record, place, reading);
  };
}
