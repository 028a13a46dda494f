import { execSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { scratch } from "./fixtures.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));

const PROGRAM = `
import { type FoundSpan, load, teach } from "spanlearn";
const taught = await teach(["Police [arrested]{Arrest} two men."], { out: "mine" });
await taught.close();
const spans: FoundSpan[] = (await (await load("mine")).tag("Officers arrested the driver.")).spans;
console.log(spans[0].text);
// @ts-expect-error: the options are typed
export const wrong = () => teach([], { precision: "fp8" });
`;

test("installed from its package, the command and the typed library both teach and tag", () => {
  const cwd = scratch();
  const env = { ...process.env, ONNXRUNTIME_NODE_INSTALL: "skip" };
  const run = (command) => execSync(command, { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();
  writeFileSync(join(cwd, "package.json"), '{ "type": "module" }');
  writeFileSync(join(cwd, "program.ts"), PROGRAM);
  run(`npm install --prefer-offline ./${run(`npm pack --silent --ignore-scripts "${ROOT}"`)}`);

  run("npx spanlearn teach node_modules/spanlearn/examples/events.txt --out news");
  const { spans } = JSON.parse(run('npx spanlearn tag news --text "La police a interpellé le chauffeur."'));
  expect(spans).toMatchObject([{ text: "interpellé", label: "Arrest" }]);

  run(
    `"${join(ROOT, "node_modules/.bin/tsc")}" program.ts --strict --module nodenext --target es2023 --skipLibCheck false`,
  );
  expect(run("node program.js")).toBe("arrested");
});
