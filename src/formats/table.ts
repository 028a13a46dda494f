import { conll } from "./conll.js";
import { fewevent } from "./fewevent.js";
import type { Format } from "./format.js";
import { jsonl } from "./jsonl.js";
import { markup } from "./markup.js";
import { csv, tsv } from "./tables/delimited.js";
import { text } from "./text.js";

export const FORMATS = {
  jsonl,
  markup,
  conll,
  csv,
  tsv,
  fewevent,
  text,
} satisfies Record<string, Format>;

export type FormatName = keyof typeof FORMATS;

export const FORMAT_NAMES = Object.keys(FORMATS) as readonly FormatName[];
