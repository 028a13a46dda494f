import type { Manifest } from "./manifest.js";

/** A model's README: what it is, in a sentence or two, then its labels and settings. */
export function modelCard({ encoders, heads, settings }: Manifest, about: string): string {
  const labels = heads.flatMap((head) => ("labels" in head ? head.labels : []));
  const facts = {
    encoder: encoders.map(({ name, commit }) => (commit ? `${name}@${commit}` : name)).join(", "),
    ...(labels.length > 0 && { labels: labels.toSorted().join(", ") }),
    ...settings,
  };
  // Indented, so that labels stay text whatever they hold.
  const lines = Object.entries(facts).map(([name, value]) => `    ${name}: ${String(value).replace(/[\r\n]/g, " ")}`);
  return `---\nlibrary_name: spanlearn\npipeline_tag: token-classification\n---\n\n${about}\n\n${lines.join("\n")}\n`;
}
