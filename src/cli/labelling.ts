import type { Command } from "commander";

export function addLabelCommand(_program: Command): void {}
