import { expect, test } from "vitest";
import { DEFAULT_RECIPE, PAPER_RECIPE, recipeOf } from "../../src/learn/train/recipes.js";

test.each([
  ["default", DEFAULT_RECIPE, { tune: "adapters", recipeVersion: 3 }, 3],
  ["paper", PAPER_RECIPE, { tune: "all", recipe: "paper" }, 1],
])("a run of the %s recipe goes on by the rules that it began with", (_, current, run, wordRule) => {
  const fifth = { ...current, version: 5, wordRule };
  expect(recipeOf(run, current)).toEqual({ ...fifth, version: run.recipeVersion, hasOldDataRules: true, cutRule: 1 });
  expect(recipeOf({ ...run, recipeVersion: 4 }, current)).toEqual({ ...fifth, version: 4, cutRule: 1 });
  expect(recipeOf({ ...run, recipeVersion: 5 }, current)).toEqual(fifth);
  expect(recipeOf({ ...run, recipeVersion: current.version }, current)).toBe(current);
  expect(recipeOf(undefined, current)).toBe(current);
});
