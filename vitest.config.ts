import { defineConfig } from "vitest/config";
import { WEBGPU_ENVIRONMENT } from "./scripts/test-tools.js";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // The engine's own tests load the runtime directly, not through the child process that silences it.
    env: { ORT_DISABLE_TELEMETRY: "1", ...WEBGPU_ENVIRONMENT },
    // Most tests wait on one child process with one thread.
    maxWorkers: 2,
    // The first test to need a public model downloads it.
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
