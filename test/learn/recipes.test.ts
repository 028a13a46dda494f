import { expect, test } from "vitest";
import { DEFAULT_RECIPE, PAPER_RECIPE, recipeOf } from "../../src/learn/train/recipes.js";

test.each([
  ["default", DEFAULT_RECIPE, { tune: "adapters", recipeVersion: 3 }],
  ["paper", PAPER_RECIPE, { tune: "all", recipe: "paper" }],
])("a run of the %s recipe goes on by the rules that it began with", (_, current, run) => {
  expect(recipeOf(run, current)).toEqual({ ...current, version: run.recipeVersion, hasOldDataRules: true, cutRule: 1 });
  expect(recipeOf({ ...run, recipeVersion: 4 }, current)).toEqual({ ...current, version: 4, cutRule: 1 });
  expect(recipeOf({ ...run, recipeVersion: current.version }, current)).toBe(current);
  expect(recipeOf(undefined, current)).toBe(current);
});
