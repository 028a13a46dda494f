import { execFile, execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { load } from "spanlearn";
import { expect, test } from "vitest";
import { tiny } from "../fixtures.js";

const enginePid = () => Number(execFileSync("pgrep", ["-n", "-P", String(process.pid), "-f", "child.js"]));

test("an idle model lets its program end, and the library prints nothing", async () => {
  const program = `import { load } from "spanlearn"; await (await load(${JSON.stringify(tiny())})).tag("Mira");`;
  const result = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", program]);
  expect(result).toEqual({ stdout: "", stderr: "" });
});

test("calls reject once the engine has died, or the model is closed", async () => {
  const model = await load(tiny());
  const tagging = model.tag("word ".repeat(500_000));
  process.kill(enginePid(), "SIGKILL");
  await expect(tagging).rejects.toMatchObject({ name: "SpanlearnError", code: "engine" });
  await expect(model.tag("Mira")).rejects.toMatchObject({ code: "engine" });

  const other = await load(tiny());
  await other.close();
  await expect(other.tag("Mira")).rejects.toMatchObject({ code: "closed" });
});

test("a signal stops one call, and the model goes on", async () => {
  const model = await load(tiny());
  const controller = new AbortController();
  const tagging = model.tag("word ".repeat(500_000), { signal: controller.signal });
  controller.abort();
  await expect(tagging).rejects.toMatchObject({ code: "aborted" });
  expect((await model.tag("Mira")).text).toBe("Mira");
  await model.close();
});

test("a stream is read only a little ahead, and what came before its failure is still tagged", async () => {
  const model = await load(tiny());
  let given = 0;
  function* texts() {
    while (given < 20_000) yield `Text ${given++}`;
    throw new Error("cut off");
  }
  const leads = [];
  const consume = async () => {
    for await (const { text } of model.tagAll(texts()))
      leads.push(text === `Text ${leads.length}` ? given - leads.length : NaN);
  };
  await expect(consume()).rejects.toThrow("cut off");
  expect(leads).toHaveLength(20_000);
  expect(Math.max(...leads)).toBeLessThan(5000);
  await model.close();
});

test.runIf(process.platform === "linux")(
  "the engine runs with the runtime's telemetry off, whatever the caller set",
  async () => {
    process.env.ORT_DISABLE_TELEMETRY = "0";
    const model = await load(tiny()).finally(() => (process.env.ORT_DISABLE_TELEMETRY = "1"));
    expect(readFileSync(`/proc/${enginePid()}/environ`, "utf8").split("\0")).toContain("ORT_DISABLE_TELEMETRY=1");
    await model.close();
  },
);

test("a signal stops a stream whose source is waiting", async () => {
  const model = await load(tiny());
  const controller = new AbortController();
  async function* stalled() {
    yield "Mira";
    await new Promise(() => undefined);
  }
  const stream = model.tagAll(stalled(), { signal: controller.signal });
  await stream.next();
  const waiting = stream.next();
  controller.abort();
  await expect(waiting).rejects.toMatchObject({ code: "aborted" });
  await model.close();
});
