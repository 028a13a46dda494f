/** Each code, and whose fault it is: the command exits 2 for the input's, and 1 for the environment's. */
const FAULTS = {
  "bad-option": "input",
  "bad-data": "input",
  "not-found": "input",
  exists: "input",
  "unknown-model": "input",
  "unsupported-model": "input",
  "bad-model": "input",
  closed: "input",
  network: "environment",
  io: "environment",
  engine: "environment",
  "no-device": "environment",
  diverged: "environment",
  aborted: "environment",
} as const;

export type ErrorCode = keyof typeof FAULTS;

/** Every failure that spanlearn reports. The message gives the place, the cause and the remedy. */
export class SpanlearnError extends Error {
  override readonly name = "SpanlearnError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}

export function isInputFault(error: SpanlearnError): boolean {
  return FAULTS[error.code] === "input";
}

export function throwIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new SpanlearnError("aborted", "Stopped.", { cause: signal.reason });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
