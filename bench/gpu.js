// Times `train` and tagging on the GPU against the same machine's CPU: node bench/gpu.js --data FOLDER
import { train } from "spanlearn";
import { settings, tagged } from "./data.js";
import { spread, timed } from "./speed/measures.js";

const { sample } = settings();
const [ROUNDS, ROUND_STEPS, BATCH] = [3, 8, 16];
// The first round compiles the GPU's programs, and is not counted.
const data = await sample("germeval2014/train.txt", (ROUNDS + 1) * ROUND_STEPS * BATCH);
const texts = (await sample("germeval2014/dev.txt", 500)).map(({ text }) => text);

async function measure(device) {
  const ends = [];
  const onProgress = ({ stage, done }) => stage === "train" && done % ROUND_STEPS === 0 && ends.push(performance.now());
  const model = await train(data, { device, dev: data.slice(0, BATCH), epochs: 1, batchSize: BATCH, onProgress });
  const tagging = [];
  for (let round = 0; round <= ROUNDS; round++) tagging.push((await timed(() => tagged(model, texts))).seconds);
  await model.close();
  return {
    "a step of training": ends.slice(1).map((end, round) => (end - ends[round]) / 1000 / ROUND_STEPS),
    [`tagging ${texts.length} sentences`]: tagging.slice(1),
  };
}

const [gpu, cpu] = [await measure("webgpu"), await measure("cpu")];
for (const [work, seconds] of Object.entries(gpu)) {
  const ratios = seconds.map((own, round) => cpu[work][round] / own);
  console.log(`${work}: ${spread(seconds)} s on the GPU, ${spread(cpu[work])} s on the CPU; ratio ${spread(ratios)}`);
}
