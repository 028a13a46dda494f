import { Fit, type Format } from "../format.js";
import { namedHeader } from "./header.js";
import { readTable } from "./read-table.js";
import type { Cell } from "./rows.js";
import { spanRows, TABLE_HOLDS } from "./span-rows-write.js";

/** Excel's workbooks. */
export const xlsx: Format = {
  extensions: [".xlsx"],
  holds: TABLE_HOLDS,

  async fit(source) {
    const isNamed = source.extension === ".xlsx" || source.extension === ".xlsm";
    return isNamed || (await source.startsWith("PK\x03\x04")) ? Fit.dialect : Fit.none;
  },

  async *read(source, reading) {
    const { openSheet } = await import("./workbook.js");
    const hasHeader = (head: Cell[][]) => namedHeader(head, reading.textColumn) >= 0;
    yield* readTable(
      await openSheet(source, reading.sheet, hasHeader, reading.tally, "Name one with --sheet."),
      reading,
    );
  },

  async *write(documents, writing) {
    const { writeWorkbook } = await import("./workbook-write.js");
    yield* writeWorkbook(spanRows(documents, { ...writing, saved: true }), writing.tally);
  },
};
