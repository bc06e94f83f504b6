import { APIError, UnreachableError } from "./errors.js";

const firstPauseMs = 50;
const longestPauseMs = 4000;

export interface Failure {
  error: unknown;
  /** False only if the request cannot have left this process. */
  sent: boolean;
  retryAfterMs?: number;
}

/** Paces the retries of one call. */
export class Backoff {
  readonly #patienceMs: number;
  #since = 0;
  #failures = 0;

  constructor(patienceMs: number) {
    this.#patienceMs = patienceMs;
  }

  /** Returns how long to pause before another attempt, or undefined if there should be none. */
  after(failure: Failure): number | undefined {
    const limit = this.#limit(failure);
    const first = this.#failures === 0;
    if (first) this.#since = performance.now();
    const pause = (failure.retryAfterMs ?? 0) + this.next();
    const inTime = performance.now() - this.#since + pause <= limit;
    return limit > 0 && (inTime || (first && !failure.retryAfterMs)) ? pause : undefined;
  }

  /** Returns a pause that grows, with jitter so that refused writers do not return together. */
  next(): number {
    const ceiling = Math.min(firstPauseMs * 2 ** this.#failures++, longestPauseMs);
    return (ceiling / 2) * (1 + Math.random());
  }

  #limit({ error, sent }: Failure): number {
    if (!isTransient(error)) return 0;
    if (error instanceof APIError && error.code === "overloaded") return this.#patienceMs;
    return this.#patienceMs / (sent ? 3 : 20);
  }
}

export function isTransient(error: unknown): boolean {
  if (error instanceof APIError) {
    return error.status === 429 || error.status > 501 || error.code === "outcome_unknown";
  }
  return error instanceof UnreachableError && error.transient;
}

export function retryAfterMs(headers: Headers): number {
  const value = headers.get("Retry-After") ?? "";
  const wait = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return wait > 0 ? wait : 0;
}

/** Pauses, and ends early if the signal aborts. */
export function sleep(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", wake);
  });
}
