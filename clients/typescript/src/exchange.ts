// One HTTP request, with a watch for a connection that stalls.
import { chunksOf, concatenate, streamOf } from "./content.js";
import { messageOf, notBothy, UnreachableError } from "./errors.js";
import type { Bytes } from "./operation.js";

/** The lowest rates, in bytes a millisecond, at which a body is expected to be sent and then stored. */
const slowestUpload = 50;
const slowestStore = 1000;
const longestTimerMs = 2 ** 31 - 1;

/** Node.js gives these codes to failures that come before any byte of a request is sent. */
const neverConnected = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$/;
const untrusted = /CERT|^UNABLE_TO_VERIFY_LEAF_SIGNATURE$|^ERR_SSL_WRONG_VERSION_NUMBER$/;

export interface Outgoing {
  url: URL;
  method: string;
  headers: Headers;
  body?: string | Bytes | undefined;
  signal: AbortSignal | undefined;
  stallMs: number;
}

export class Exchange {
  /** False only if the request cannot have left this process. */
  sent = false;
  readonly host: string;
  readonly #request: Outgoing;
  readonly #connection = new AbortController();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #response: Response | undefined;

  constructor(request: Outgoing) {
    this.#request = request;
    this.host = request.url.host;
  }

  /** Sends the request, and follows no redirect. The caller must then read the body, or call `hangUp`. */
  async send(fetcher: typeof fetch): Promise<Response> {
    const { url, method, headers, body, signal } = this.#request;
    signal?.throwIfAborted();
    const init = {
      method,
      headers,
      body: (typeof body === "function" ? streamOf(this.#watched(body)) : body) as BodyInit | undefined,
      signal: this.#connection.signal,
      credentials: "omit",
      cache: "no-store",
      duplex: "half",
      // In any other mode, Node.js keeps a copy of the whole body in memory, in case of a redirect.
      redirect: typeof body === "function" || body instanceof Blob ? "error" : "manual",
      window: null,
    } as const;
    signal?.addEventListener("abort", this.#abort);
    this.#watch(sizeOf(body) / slowestUpload);
    this.sent = true;
    try {
      this.#response = await fetcher(url, init);
      return this.#response;
    } catch (error) {
      const code = codeOf(error);
      this.sent = !neverConnected.test(code) && !untrusted.test(code);
      const failure = this.#explain(error);
      this.hangUp();
      throw failure;
    } finally {
      clearTimeout(this.#timer);
    }
  }

  /** Yields the reply's body. The watch runs during reads, and not while the caller is busy between them. */
  async *chunks(): AsyncGenerator<Uint8Array, void> {
    try {
      if (!this.#response?.body) return;
      this.#watch();
      for await (const chunk of chunksOf(this.#response.body)) {
        clearTimeout(this.#timer);
        yield chunk;
        this.#watch();
      }
    } catch (error) {
      throw this.#explain(error);
    } finally {
      this.hangUp();
    }
  }

  async text(): Promise<string> {
    return new TextDecoder().decode(await concatenate(this.chunks()));
  }

  /** Returns the version that a repository's reply names. */
  version(): number {
    const version = this.#response?.headers.get("Bothy-Version") ?? "";
    if (!/^\d+$/.test(version)) throw notBothy(this.host, "its reply names no version");
    return Number(version);
  }

  /** Frees the connection. One whose reply was read to its end is used again. */
  readonly hangUp = (): void => {
    clearTimeout(this.#timer);
    this.#request.signal?.removeEventListener("abort", this.#abort);
    this.#connection.abort();
  };

  readonly #abort = (): void => this.#connection.abort(this.#request.signal?.reason);

  #watch(extraMs = 0): void {
    const { stallMs } = this.#request;
    const stalled = () => this.#connection.abort(new UnreachableError(this.host, `it stalled for ${stallMs} ms`));
    clearTimeout(this.#timer);
    if (!this.#connection.signal.aborted)
      this.#timer = setTimeout(stalled, Math.min(stallMs + extraMs, longestTimerMs));
  }

  /** Yields a request's body. The watch runs while the network is busy, and not while the source is read. */
  async *#watched(open: () => AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array, void> {
    let size = 0;
    try {
      for await (const chunk of open()) {
        this.#connection.signal.throwIfAborted();
        size += chunk.length;
        if (!this.#response) this.#watch();
        yield chunk;
        if (!this.#response) clearTimeout(this.#timer);
      }
    } catch (error) {
      // The source's own error is what the caller must see, and it is no reason to try again.
      this.#connection.abort(error);
      throw error;
    }
    if (!this.#response) this.#watch(size / slowestStore);
  }

  #explain(error: unknown): unknown {
    if (this.#connection.signal.aborted) return this.#connection.signal.reason;
    const cause = error instanceof Error && error.cause ? error.cause : error;
    const code = codeOf(error);
    return new UnreachableError(this.host, messageOf(cause) || code, { cause, transient: !untrusted.test(code) });
  }
}

function codeOf(error: unknown): string {
  const code = (error as { cause?: { code?: unknown } } | undefined)?.cause?.code;
  return typeof code === "string" ? code : "";
}

function sizeOf(body: Outgoing["body"]): number {
  if (body === undefined || typeof body === "function") return 0;
  return body instanceof Blob ? body.size : body.length;
}
