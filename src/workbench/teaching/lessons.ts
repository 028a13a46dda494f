import type { Lessons } from "../../library/learner.js";
import { sheetsOf } from "../project/answers.js";
import type { Project } from "../project/project.js";
import type { Label, Sheet } from "../shapes.js";

/** A solve takes time in proportion to its words. This many keep it within a few seconds on a slow machine. */
const MOST_WORDS = 9000;

/** Classes are solved for with one row a text, however long. */
const MOST_ANSWERS = 1000;

/** Close enough for a budget, and far quicker than splitting. */
export function wordCount(text: string): number {
  return text.match(/[\p{sc=Han}\p{P}]|[^\s\p{sc=Han}\p{P}]{1,12}/gu)?.length ?? 0;
}

/** The answers to teach from, with labels by name, in the data's order. */
export function chooseLessons(project: Project, labels: Label[]): Lessons {
  const inOrder = (sheets: Sheet[]): Sheet[] => sheets.toSorted((a, b) => a.id - b.id);
  const namesOf = (own: Label[], ids: number[]): string[] =>
    own.flatMap(({ id, name }) => (ids.includes(id) ? name : [])).sort();
  const [ofSpans, ofTexts] = ["span", "text"].map((unit) => labels.filter((label) => label.unit === unit));

  const examples = inOrder(withinBudget(inTurn(project, ofSpans), ofSpans)).map(({ text, spans, lookedFor }) => ({
    text,
    spans: spans.flatMap(({ start, end, label: id }) =>
      lookedFor.includes(id) ? namesOf(ofSpans, [id]).map((label) => ({ start, end, label })) : [],
    ),
    labels: namesOf(ofSpans, lookedFor),
  }));
  const classified = inOrder(decisive(inTurn(project, ofTexts))).map(({ text, classes }) => ({
    text,
    classes: namesOf(ofTexts, classes),
  }));
  return { examples, classified };
}

/**
 * The answers that looked for any of some labels, those that matter most first: each label in turn brings its latest,
 * and so do the answers with none. So a rare label keeps all of its own, and the newest answer always counts.
 */
function inTurn(project: Project, labels: Label[]): Sheet[] {
  if (labels.length === 0) return [];
  const latest = (condition: string, value: number | string): number[] =>
    project.column(`SELECT text FROM answers WHERE ${condition} ORDER BY turn DESC LIMIT ${MOST_ANSWERS}`, value);
  const has = (table: string): string =>
    `EXISTS (SELECT 1 FROM ${table} WHERE text = answers.text AND +label IN (SELECT value FROM json_each(?1)))`;
  const lists = [
    latest(`${has("looked_for")} AND NOT ${has("marks")}`, JSON.stringify(labels.map(({ id }) => id))),
    ...labels.map(({ id }) =>
      latest("text IN (SELECT text FROM marks JOIN looked_for USING (text, label) WHERE label = ?)", id),
    ),
  ];
  const ids = new Set<number>();
  for (let place = 0; place < MOST_ANSWERS && ids.size < MOST_ANSWERS; place++) {
    for (const list of lists) if (place < list.length) ids.add(list[place]);
  }
  return sheetsOf(project, [...ids]);
}

/** Labels that were looked for in different answers are solved for apart, so an answer can be paid for several times. */
function withinBudget(sheets: Sheet[], labels: Label[]): Sheet[] {
  const cohorts = new Map(
    labels.map(({ id }) => [id, sheets.filter(({ lookedFor }) => lookedFor.includes(id)).length]),
  );
  let words = 0;
  return sheets.filter(({ text, lookedFor }, place) => {
    if (words >= MOST_WORDS && place > labels.length) return false;
    words += wordCount(text) * new Set(lookedFor.flatMap((id) => cohorts.get(id) ?? [])).size;
    return true;
  });
}

/**
 * One solve learns every class, so it takes only the answers that settle them all: those that looked for them or,
 * while no text has two classes, those that gave one.
 */
function decisive(sheets: Sheet[]): Sheet[] {
  const given = [...new Set(sheets.flatMap(({ classes }) => classes))];
  const areExclusive = sheets.every(({ classes }) => classes.length < 2);
  return sheets.filter(
    ({ classes, lookedFor }) => given.every((id) => lookedFor.includes(id)) || (areExclusive && classes.length === 1),
  );
}
