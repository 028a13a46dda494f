import { digest } from "../digest.js";
import { type Encoder, WEIGHTS_FILE } from "../encoder/encoder.js";
import { AdamW, type Gradients, type Schedule } from "../engine/adamw.js";
import type { Values } from "../engine/tensor.js";
import { SpanlearnError, throwIfAborted } from "../errors.js";
import { checkDestination, writeFolder } from "../model/folder.js";
import type { Watch } from "../progress.js";
import type { Example } from "../text/document.js";
import { Checkpoint, type Position, type Run } from "./checkpoint.js";

/** A checkpoint of BERT-base can be over a gigabyte, so by default it is written no more often than this. */
const CHECKPOINT_SECONDS = 120;

/** A stop is kept waiting for a checkpoint only where that rescues enough work: half a minute's for a gigabyte. */
const BYTES_WORTH_A_MS = 30_000;

/** Begins the checkpoint's names for the best weights so far. */
const BEST = "best/";

/** What the one training loop needs to know about a kind of training. */
export interface Course {
  run: Run;
  weights: ReadonlyMap<string, Values>;
  schedule: Schedule;
  /** Depends on nothing but `step` and the weights, so that a resumed run repeats an unbroken one. */
  step(step: number): Promise<{ loss: number; gradients: Gradients }>;
  /** Scores the weights as they are after every so many steps, and after the last. */
  dev?: { every: number; inEpochs: boolean; f1(): Promise<number> };
}

export interface LoopOptions extends Watch {
  encoder?: string;
  out?: string;
  resume?: boolean;
  force?: boolean;
  checkpointEvery?: number;
}

/** Refuses, before any work, to run where that would overwrite a model or a stopped run. */
export async function checkStart({ out, resume, force, encoder }: LoopOptions): Promise<void> {
  if (out === undefined) {
    if (resume) throw new SpanlearnError("bad-option", "To resume, give the `out` of the run that was stopped.");
    return;
  }
  const { exists, path } = new Checkpoint(out);
  if (exists && !resume && !force) {
    throw new SpanlearnError(
      "exists",
      `${path} holds a stopped run. Add --resume to go on, or --force to start again.`,
    );
  }
  await checkDestination(out, force || (resume && exists), encoder ? [encoder] : []);
}

/** Saves a finished run's model in place of its checkpoint. It ignores Ctrl-C, which would lose more than it saves. */
export async function saveResult(
  { out, resume, force }: LoopOptions,
  fill: (draft: string) => Promise<void>,
): Promise<void> {
  if (out === undefined) return;
  await writeFolder(out, { force: force || resume }, fill);
  await new Checkpoint(out).remove();
}

/** What tells one run's data and encoder from another's. */
export async function hashInputs(examples: Example[], dev: Example[], { source }: Encoder): Promise<Run> {
  return { data: digest(examples), dev: digest(dev), encoder: await source.sha256(WEIGHTS_FILE) };
}

/** Takes every step, and leaves the weights at their best on dev data. Gives that step and its score. */
export async function runCourse(course: Course, options: LoopOptions): Promise<Position["best"]> {
  const { run, weights, schedule, dev } = course;
  const { out, resume, checkpointEvery = CHECKPOINT_SECONDS, signal, onProgress } = options;
  const note = (message: string): void => onProgress?.({ stage: "note", message });
  const optimiser = new AdamW(weights, schedule);
  const bestWeights = new Map<string, Values>();
  const checkpoint = out === undefined ? undefined : new Checkpoint(out);

  let position: Position = { step: 0 };
  let saved = { step: 0, at: Date.now() };
  const save = async (): Promise<void> => {
    await checkpoint?.write(run, position, position.step > 0 ? [...optimiser.state, ...bestWeights] : []);
    saved = { step: position.step, at: Date.now() };
  };

  if (resume && checkpoint?.exists) {
    position = checkpoint.read(run, (name, values) => {
      if (name.startsWith(BEST)) bestWeights.set(name, values);
      else optimiser.state.get(name)?.data.set(values.data);
    });
    saved.step = position.step;
    note(`Resuming after step ${position.step} of ${schedule.steps}.`);
  } else {
    if (resume) note("There is no checkpoint to resume, so training starts from the beginning.");
    await save();
  }

  try {
    while (position.step < schedule.steps) {
      const { step, best } = position;
      // Scoring opens a step, so that a run stopped in the middle of it scores again when resumed.
      if (dev && step > 0 && step % dev.every === 0 && best?.step !== step) await score(dev);
      throwIfAborted(signal);
      const { loss, gradients } = await course.step(step);
      if (!Number.isFinite(loss) || !optimiser.update(step, gradients)) {
        const cause = `The loss stopped being finite at step ${step + 1}. Try a lower --learning-rate.`;
        if (!position.best) throw new SpanlearnError("diverged", cause);
        note(`${cause} Keeping the weights of step ${position.best.step}.`);
        break;
      }
      position = { ...position, step: step + 1 };
      onProgress?.({ stage: "train", done: position.step, total: schedule.steps, loss });
      if (Date.now() - saved.at >= 1000 * checkpointEvery) await save();
    }
    if (dev && position.step === schedule.steps) await score(dev);
  } catch (error) {
    if (signal?.aborted && checkpoint) {
      const bytes = [...optimiser.state.values()].reduce((total, { data }) => total + data.byteLength, 0);
      if (position.step > saved.step && Date.now() - saved.at > bytes / BYTES_WORTH_A_MS) {
        note("Saving a checkpoint before stopping.");
        await save();
      }
      note(`Stopped. To go on from step ${saved.step}, repeat the command with --resume.`);
    }
    if (error instanceof SpanlearnError && error.code === "diverged") await checkpoint?.remove();
    throw error;
  }
  for (const [name, { data }] of bestWeights) weights.get(name.slice(BEST.length))?.data.set(data);
  return position.best;

  async function score({ every, inEpochs, f1: scoreWeights }: NonNullable<Course["dev"]>): Promise<void> {
    const { step } = position;
    const f1 = await scoreWeights();
    // A tie goes to the longer training.
    const best = f1 >= (position.best?.f1 ?? 0);
    if (best) {
      for (const [name, { shape, data }] of weights) bestWeights.set(BEST + name, { shape, data: data.slice() });
      position = { step, best: { step, f1 } };
    }
    onProgress?.({ stage: "dev", step, ...(inEpochs && { epoch: step / every }), f1, best });
  }
}
