// Installs the peers, makes the models that all of them run, and starts them.
import { execFileSync, spawn } from "node:child_process";
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

export const WORK = process.env.BENCH_WORK ?? here("../work");
export const PYTHON = join(WORK, "python", "bin", "python");
export const ENCODERS = {
  mBERT: "google-bert/bert-base-multilingual-cased",
  MiniLM: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
};

export const ENVIRONMENT = {
  ...process.env,
  ONNXRUNTIME_NODE_INSTALL: "skip",
  ORT_DISABLE_TELEMETRY: "1",
  HF_HUB_DISABLE_TELEMETRY: "1",
};

/** What the library gives its own process. */
const HEAP = { MALLOC_MMAP_THRESHOLD_: String(2 ** 25), MALLOC_TOP_PAD_: String(2 ** 28) };

const run = (program, ...args) => execFileSync(program, args, { stdio: ["ignore", 2, 2], env: ENVIRONMENT });

export function installPeers() {
  mkdirSync(WORK, { recursive: true });
  if (!existsSync(PYTHON)) {
    const packages = ["python=3.12", "pip", "pytorch-cpu", "transformers", "accelerate", "seqeval"];
    run("micromamba", "create", "-yq", "-p", join(WORK, "python"), "-c", "conda-forge", ...packages);
    run(PYTHON, "-m", "pip", "install", "-q", "onnx", "onnxruntime");
  }
  if (!existsSync(join(WORK, "node_modules"))) {
    writeFileSync(join(WORK, "package.json"), "{}");
    run("npm", "install", "--prefix", WORK, "@huggingface/transformers");
  }
}

/** A tagger in Hugging Face's plain layout, so that every contender reads it alike, with an int8 export beside it. */
export async function taggerOn(size, examples) {
  const [own, plain] = [join(WORK, `${size}-trained`), join(WORK, size)];
  const { train } = await import("spanlearn");
  if (!existsSync(own))
    await (await train(examples, { encoder: ENCODERS[size], epochs: 2, out: own, resume: true })).close();
  if (!existsSync(join(plain, "onnx", "model_quantized.onnx"))) {
    cpSync(own, plain, { recursive: true });
    rmSync(join(plain, "spanlearn.json"));
    run(PYTHON, here("export.py"), plain);
  }
  return plain;
}

/** Starts a contender. `ask` sends it a request and gives its next answer; `next` gives a further one. */
export function start(language, role, ...args) {
  const [program, script] = language === "python" ? [PYTHON, "peers.py"] : [process.execPath, "peers.js"];
  const env = { ...ENVIRONMENT, ...(role === "step" && HEAP) };
  const child = spawn(program, [here(script), role, ...args.map(String)], { env });
  let complaints = "";
  child.stderr.on("data", (chunk) => {
    complaints = (complaints + chunk).slice(-2000);
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function next() {
    const { value } = await lines.next();
    if (value === undefined) throw new Error(`${role} ended: ${complaints}`);
    return JSON.parse(value);
  }
  function ask(request) {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    return next();
  }
  return { ask, next, close: () => child.kill() };
}
