import { readFileSync, writeFileSync } from "node:fs";
import fc from "fast-check";

function withHeader(bytes, edit) {
  const dataStart = 8 + bytes.readUInt32LE();
  const [header, data] = [JSON.parse(bytes.subarray(8, dataStart)), Buffer.from(bytes.subarray(dataStart))];
  edit(header, data);
  const [length, text] = [Buffer.alloc(8), Buffer.from(JSON.stringify(header))];
  length.writeUInt32LE(text.length);
  return Buffer.concat([length, text, data]);
}

/** Changes a safetensors file's header or data. */
export function editWeights(path, edit) {
  writeFileSync(path, withHeader(readFileSync(path), edit));
}

const VALUES = fc.oneof(
  fc.constantFrom(0, -1, 1, 2, 3, 0.5, 17, 999, 2 ** 31, 2 ** 53 - 1, 1e308, -1e308),
  fc.constantFrom(undefined, null, true, "", "__proto__", [], {}, [0], [999], ["a", "a"]),
);

/** The path of every value in some JSON. */
const placesIn = (json) =>
  typeof json === "object" && json
    ? Object.entries(json).flatMap(([key, value]) => [[key], ...placesIn(value).map((rest) => [key, ...rest])])
    : [];

function replaced(json, place, value) {
  const copy = structuredClone(json);
  place.slice(0, -1).reduce((part, key) => part[key], copy)[place.at(-1)] = value;
  return JSON.stringify(copy);
}

/** Texts of JSON with one value replaced or removed. */
const changesTo = (json) =>
  fc
    .tuple(fc.constantFrom(...placesIn(json)), VALUES)
    .map(([place, value]) => ({ place: place.join("."), value, text: () => replaced(json, place, value) }));

/** Changes to a JSON or safetensors file. Most leave it well formed, so that they get past the first check. */
export function damaging(name, whole) {
  const cut = fc.nat(whole.length - 1).map((at) => ({ cut: at, bytes: () => whole.subarray(0, at) }));
  const mostly = (...kinds) => fc.oneof(cut, ...kinds.map((arbitrary) => ({ arbitrary, weight: 5 })));
  if (name.endsWith(".json")) {
    return mostly(changesTo(JSON.parse(whole)).map(({ text, ...change }) => ({ ...change, bytes: text })));
  }
  const { __metadata__: metadata, ...entries } = JSON.parse(whole.subarray(8, 8 + whole.readUInt32LE()));
  const weights = fc.constantFrom(...Object.keys(entries));
  const edited = (change, edit) => ({ ...change, bytes: () => withHeader(whole, edit) });
  const count = (shape) => shape.reduce((product, size) => product * size, 1);
  const reshaped = fc.tuple(weights, fc.nat(3)).map(([weight, kind]) => {
    const own = entries[weight].shape;
    const shape = [[count(own)], own.toReversed(), [1, count(own)], [...own, 1]][kind];
    return edited({ weight, shape }, (header) => Object.assign(header[weight], { shape }));
  });
  const swapped = fc
    .tuple(weights, fc.oneof(weights, fc.constant("other")))
    .map(([weight, other]) =>
      edited({ weight, other }, (header) =>
        Object.assign(header, { [weight]: entries[other], [other]: entries[weight] }),
      ),
    );
  if (!metadata.spanlearn) return mostly(reshaped, swapped);
  const texts = fc.oneof(changesTo(JSON.parse(metadata.spanlearn)), fc.constant({ text: () => "{" }));
  const misdescribed = texts.map(({ text, ...change }) =>
    edited(change, (header) => Object.assign(header.__metadata__, { spanlearn: text() })),
  );
  return mostly(reshaped, swapped, misdescribed);
}
