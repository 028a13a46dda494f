import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { fixture, scratch } from "./fixtures.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));

const SERVICE = `
import { load, read } from "spanlearn";
async function main() {
  const model = await load(process.argv[2], { threads: 1 });
  for await (const { spans } of model.tagAll(read("*.txt"))) console.log(spans.map(({ text }) => text).join());
}
main();
`;

/** Bundles a service in a project that has spanlearn installed, and gives the bundle's path. */
async function bundle(format, external) {
  const project = scratch();
  const installed = join(project, "node_modules", "spanlearn");
  mkdirSync(installed, { recursive: true });
  for (const name of ["dist", "package.json"]) cpSync(join(ROOT, name), join(installed, name), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(installed, "node_modules"), "junction");
  writeFileSync(join(project, "service.js"), SERVICE);
  const outfile = join(project, "build", format === "esm" ? "service.mjs" : "service.cjs");
  const options = { bundle: true, platform: "node", format, external, outfile, logLevel: "silent" };
  const { warnings } = await build({ ...options, entryPoints: [join(project, "service.js")] });
  expect(warnings).toEqual([]);
  // A service may well have a file of this name.
  writeFileSync(join(project, "build", "child.js"), "process.exit(3)");
  return outfile;
}

function runOffline(path) {
  const cwd = scratch();
  writeFileSync(join(cwd, "news.txt"), "Jonas moved to Oslo last spring");
  const env = { HOME: cwd, HF_HUB_OFFLINE: "1" };
  const { stdout, stderr } = spawnSync(process.execPath, [path, fixture("stored/v1/trained")], { cwd, env });
  return `${stdout}${stderr}`;
}

test.for([
  ["esm", []],
  ["cjs", []],
  ["esm", ["spanlearn"]],
  ["cjs", ["spanlearn"]],
])("a service that esbuild bundles as %s, leaving out %j, tags offline", async ([format, external]) => {
  const path = await bundle(format, external);
  expect(runOffline(path)).toBe("Jonas,Oslo\n");
  if (external.length > 0) return;
  const alone = join(scratch(), format === "esm" ? "alone.mjs" : "alone.cjs");
  cpSync(path, alone);
  expect(runOffline(alone)).toMatch(/SpanlearnError: .*Install spanlearn in .* ship that node_modules/);
});

test("a bundle can import all that the package exports", async () => {
  const [bundled, plain] = [await import("../dist/bundled.js"), await import("../dist/index.js")];
  expect(Object.keys(bundled).sort(), "the names in src/bundled.ts").toEqual(Object.keys(plain).sort());
});
