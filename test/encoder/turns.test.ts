import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { giveWay, inTurns } from "../../src/encoder/turns.js";

const AN_HOUR = 3_600_000;

/** A call of several steps, which logs each and does `between` after it. */
const call = (log, name, steps, between) =>
  inTurns(async () => {
    for (let step = 0; step < steps; step++) {
      log.push(name);
      await between();
    }
  });

test("a short call does all of its steps between two batches of a long one", async () => {
  const log = [];
  await Promise.all([call(log, "L", 3, () => giveWay(AN_HOUR)), call(log, "s", 5, setImmediate)]);
  expect(log.join("")).toBe("LsssssLL");
});

test("long calls alternate, and none rests while nothing else works", async () => {
  const log = [];
  await Promise.all(["A", "B"].map((name) => call(log, name, 3, () => giveWay(AN_HOUR))));
  expect(log.join("")).toBe("ABABAB");
});

test("a long call goes on when its rest is over, though another never ends", async () => {
  const log = [];
  await inTurns(() => call(log, "L", 3, () => giveWay(1)));
  expect(log.join("")).toBe("LLL");
});
