// Changes to a document that keep its spans on the same words.

/** Takes out the spaces inside each name, and the one before it. */
function glue({ text, spans }) {
  const isTaken = (at) => text[at] === " " && spans.some(({ start, end }) => start - 1 <= at && at < end);
  return rewrite({ text, spans }, (character, at) => (isTaken(at) ? "" : character));
}

function rewrite({ text, spans }, change) {
  const parts = text.split("").map(change);
  const moved = (offset) => parts.slice(0, offset).join("").length;
  return {
    text: parts.join(""),
    spans: spans.map(({ start, end, label }) => ({ start: moved(start), end: moved(end), label })),
  };
}

function shoutNames(document) {
  const isInName = (at) => document.spans.some(({ start, end }) => start <= at && at < end);
  return rewrite(document, (character, at) => (isInName(at) ? character.toUpperCase() : character));
}

export const DAMAGE = {
  glued: glue,
  "names in capitals": shoutNames,
  capitals: (document) => rewrite(document, (character) => character.toUpperCase()),
  "lower case": (document) => rewrite(document, (character) => character.toLowerCase()),
};

/** GermEval's `LOCderiv` and `LOCpart` become `LOC`. */
export function mergeParts({ text, spans }) {
  return { text, spans: spans.map((span) => ({ ...span, label: span.label.replace(/deriv|part/, "") })) };
}
