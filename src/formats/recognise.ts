import { Fit, type Reading } from "./format.js";
import { badFile } from "./problems.js";
import type { Source } from "./source.js";
import { FORMAT_NAMES, FORMATS, type FormatName } from "./table.js";
import { refuseAsText, refuseByName } from "./unsupported.js";

/** Formats that only their layout gives away. They need many lines to judge, which a pipe may be slow to give. */
const BY_LAYOUT: readonly FormatName[] = ["markup", "conll", "csv", "tsv", "text"];

export async function recognise(source: Source, reading: Reading): Promise<FormatName> {
  refuseByName(source);
  const bySyntax = await bestOf(
    FORMAT_NAMES.filter((name) => !BY_LAYOUT.includes(name)),
    source,
    reading,
  );
  if (bySyntax) return bySyntax;
  const byLayout = (await bestOf(BY_LAYOUT, source, reading)) ?? "text";
  if (byLayout === "text" || byLayout === "markup") await refuseAsText(source, reading);
  return byLayout;
}

async function bestOf(names: readonly FormatName[], source: Source, reading: Reading): Promise<FormatName | undefined> {
  const fits: Fit[] = [];
  for (const name of names) fits.push(await FORMATS[name].fit(source, reading));
  const best = names.filter((_, index) => fits[index] > Fit.none && fits[index] === Math.max(...fits));
  if (best.length > 1) throw badFile(source.name, `this could be ${best.join(" or ")}. Say which with --format.`);
  return best.at(0);
}
