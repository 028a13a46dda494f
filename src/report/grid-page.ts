import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import type { Grid, GridCell, SweepName } from "../index.js";
import { gridTable } from "./grid-table.js";

const PLOTS: Record<SweepName, { title: string; axis: string }> = {
  first: { title: "Mixing the first n layers", axis: "layers" },
  last: { title: "Mixing the last n layers", axis: "layers" },
  alone: { title: "Each layer alone", axis: "layer" },
  episodes: { title: "How the number of test episodes moves the score", axis: "test episodes" },
};

const STYLE = `
  body { font: 15px/1.5 system-ui, sans-serif; color: #1c2430; max-width: 68rem; margin: 2rem auto; padding: 0 1rem; }
  h1 { font-size: 1.5rem; } h2 { font-size: 1.05rem; margin-bottom: 0.25rem; }
  p { color: #566070; }
  table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
  th, td { padding: 0.25rem 0.75rem; text-align: right; border-bottom: 1px solid #dde1e7; white-space: nowrap; }
  tr > :nth-child(odd) { color: #6b7484; } tr > :first-child { text-align: left; color: inherit; }
  main { display: grid; grid-template-columns: repeat(auto-fit, minmax(24rem, 1fr)); gap: 1rem 3rem; margin-top: 1.5rem; }
  figure { margin: 0; }`;

/** The grid as one page that loads nothing. Text goes in through the DOM, so it stays text. */
export function gridPage(grid: Grid): string {
  const { document } = parseHTML(
    `<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">` +
      `<title>Few-shot event detection</title><style>${STYLE}</style></head><body></body></html>`,
  );
  const element = (tag: string, ...children: (Node | string)[]): HTMLElement => {
    const created = document.createElement(tag);
    created.append(...children);
    return created;
  };

  const { encoder, trainEpisodes, testEpisodes, learningRate, seeds } = grid.settings;
  const rows = gridTable(grid).map((row, index) =>
    element("tr", ...row.map((cell) => element(index ? "td" : "th", cell))),
  );
  const plots = Object.entries(PLOTS).flatMap(([section, { title, axis }]) => {
    const cells = grid.cells.filter((cell) => cell.section === section);
    if (cells.length === 0) return [];
    const { head, ways, shots } = cells[0].setup;
    return element(
      "section",
      element("h2", title),
      element("p", `${head}, ${ways}-way ${shots}-shot`),
      plot(cells, axis, document),
    );
  });

  document.body.append(
    element("h1", "Few-shot event detection"),
    element(
      "p",
      `Micro F1 of ${encoder}, trained on ${trainEpisodes} episodes at a rate of ${learningRate} and tested on ${testEpisodes}. ` +
        (seeds > 1
          ? `Mean ± deviation of ${seeds} runs; * beats the last layer alone (Almost Stochastic Order, ε < 0.2). `
          : "One run a cell. ") +
        "The paper's figures (Tuo et al., 2022) are for bert-base-uncased, trained on 20,000 episodes of all FewEvent.",
    ),
    element("table", ...rows),
    element("main", ...plots),
  );
  return document.toString();
}

function plot(cells: GridCell[], axis: string, document: Document): Node {
  const points = cells.map(({ x, series, mean, deviation }) => ({
    x,
    series,
    f1: 100 * mean,
    low: 100 * (mean - deviation),
    high: 100 * (mean + deviation),
  }));
  return Plot.plot({
    document,
    width: 500,
    height: 280,
    x: { label: axis, ticks: [...new Set(points.map(({ x }) => x))], tickFormat: "d", inset: 12 },
    y: { label: "F1", grid: true, nice: true },
    color: { legend: points.some(({ series }) => series !== points[0].series) },
    marks: [
      Plot.ruleX(points, { x: "x", y1: "low", y2: "high", stroke: "series", strokeOpacity: 0.5 }),
      Plot.line(points, { x: "x", y: "f1", stroke: "series", marker: "circle" }),
    ],
  });
}
