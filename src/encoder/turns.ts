// Shares the engine's one thread between calls by time. Left to the event loop, a short call would wait for one of a
// long call's batches at each of its own steps, and a taught model takes a step for each passage.
import { setImmediate } from "node:timers/promises";

/** Calls that are under way and not resting. */
let working = 0;
/** Wakes each resting call, the earliest first. */
const resting = new Set<() => void>();

function pause(): void {
  const [wakeEarliest] = resting;
  if (--working === 0) wakeEarliest?.();
}

/** Does work that longer work will give way to. */
export async function inTurns<Result>(work: () => Promise<Result>): Promise<Result> {
  working++;
  try {
    return await work();
  } finally {
    pause();
  }
}

/** Rests until the other calls have ended or rested, for at most `milliseconds`. A call that is alone goes straight on. */
export async function giveWay(milliseconds: number): Promise<void> {
  // Lets in the calls that came during the last batch.
  await setImmediate();
  if (working + resting.size <= 1) return;
  await new Promise<void>((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      resting.delete(wake);
      working++;
      resolve();
    };
    const timer = setTimeout(wake, milliseconds);
    resting.add(wake);
    pause();
  });
}
