// The entry point of the process that runs a model or a training job.
import { messageOf, SpanlearnError } from "../errors.js";
import type { Watch } from "../progress.js";
import { jobs } from "./jobs.js";
import type { Reply, Request } from "./protocol.js";

const running = new Map<number, AbortController>();

function reply(message: Reply): void {
  if (process.connected) process.send?.(message);
}

async function run(id: number, job: string, input: unknown): Promise<void> {
  const controller = new AbortController();
  running.set(id, controller);
  const work = jobs[job as keyof typeof jobs] as (input: unknown, watch: Watch) => Promise<unknown>;
  try {
    const result = await work(input, { signal: controller.signal, onProgress: (progress) => reply({ id, progress }) });
    reply({ id, result });
  } catch (error) {
    const { code, message } =
      error instanceof SpanlearnError ? error : new SpanlearnError("engine", `The engine failed: ${messageOf(error)}`);
    reply({ id, error: { code, message, stack: error instanceof Error ? error.stack : undefined } });
  } finally {
    running.delete(id);
  }
}

process.on("message", (request: Request) => {
  if ("abort" in request) running.get(request.id)?.abort();
  else void run(request.id, request.job, request.input);
});

// A terminal sends Ctrl-C to both processes. The parent decides what it means, and this one ends when that one does.
process.on("SIGINT", () => undefined);
process.on("disconnect", () => process.exit());
if (!process.connected) process.exit();
