// Makes one call of the API, with as many attempts as are safe.
import { Backoff, retryAfterMs, sleep } from "./backoff.js";
import { Content } from "./content.js";
import { notBothy, OutcomeUnknownError, APIError, refusal, UnreachableError } from "./errors.js";
import { Exchange, type Outgoing } from "./exchange.js";
import { type Inputs, type Outputs, routes } from "./generated/api.js";
import type { CallOptions, Operation } from "./operation.js";
import { buildRequest } from "./request.js";

const keyHeader = "Idempotency-Key";

/** These change nothing, or nothing that matters, although their method is not GET. */
const reads: Operation[] = [
  "ask",
  "beginLogin",
  "collectLogin",
  "compareFiles",
  "createFileLink",
  "getTexts",
  "lfsBatch",
  "locate",
  "mergeFiles",
  "previewConsent",
  "previewInvitation",
  "startCompaction",
];
/** These have no idempotency key, but have the same effect when they arrive twice. */
const repeatable: Operation[] = ["patchContract", "setMember", "updateCell", "updateProject", "updateUser"];
/** A refusal for too many guesses at a password lasts minutes. */
const neverRetried: Operation[] = ["setPassword", "signIn"];
/** The server may work on these for long before it answers. */
const slow: Operation[] = ["ask", "purge"];
const slowReplyMs = 6 * 3600 * 1000;

export interface Settings {
  url: string;
  token: string;
  patienceMs: number;
  stallMs: number;
  fetch: typeof fetch;
}

export interface SendOptions extends CallOptions {
  accept?: string;
  /** Hands a redirect to the consumer. Otherwise a redirect is an error. */
  redirects?: boolean;
}

/** Reads a successful reply. If it fails, the attempt has failed. */
export type Consumer<T> = (exchange: Exchange, response: Response) => T | Promise<T>;

export class Transport {
  readonly patienceMs: number;
  readonly stallMs: number;
  readonly #settings: Settings;

  constructor(settings: Settings) {
    this.#settings = settings;
    this.patienceMs = settings.patienceMs;
    this.stallMs = settings.stallMs;
  }

  call<O extends Operation>(operation: O, input: Inputs[O], { signal }: CallOptions = {}): Promise<Outputs[O]> {
    const consumers = { json: readJSON, stream: readStream, none: readNothing };
    return this.send(operation, input, { signal }, consumers[routes[operation].reply] as Consumer<Outputs[O]>);
  }

  /** Is like `call`, and adds the version that the reply is from. */
  versioned<O extends Operation>(operation: O, input: Inputs[O], options: CallOptions) {
    return this.send(operation, input, options, async (exchange, response) => ({
      ...((await readJSON(exchange, response)) as Outputs[O] & object),
      version: exchange.version(),
    }));
  }

  async send<O extends Operation, T>(operation: O, input: Inputs[O], options: SendOptions, consume: Consumer<T>) {
    const request = this.#prepare(operation, input, options);
    const key = request.headers.get(keyHeader) ?? undefined;
    const { write, resend } = classify(operation, input);
    const backoff = new Backoff(neverRetried.includes(operation) ? 0 : this.patienceMs);
    let uncertain = false;
    for (;;) {
      const exchange = new Exchange(request);
      let response: Response | undefined;
      try {
        response = await exchange.send(this.#settings.fetch);
        if (response.ok || (options.redirects && isRedirect(response))) return await consume(exchange, response);
        throw refusal(exchange.host, response.status, await exchange.text());
      } catch (error) {
        exchange.hangUp();
        const { sent } = exchange;
        uncertain ||= write && sent && mayHaveLanded(error);
        const failure = { error, sent, retryAfterMs: response ? retryAfterMs(response.headers) : 0 };
        const pause = uncertain && !resend ? undefined : backoff.after(failure);
        if (pause === undefined) {
          throw uncertain && !(key && isFinalRefusal(error))
            ? new OutcomeUnknownError(exchange.host, key, error)
            : error;
        }
        await sleep(pause, options.signal);
      }
    }
  }

  /** Uses a signed link, with the link's own headers and never the token. Its errors name only the host, since the rest is a secret. */
  async follow(href: string, request: Omit<Outgoing, "url" | "stallMs">): Promise<[Exchange, Response]> {
    if (!URL.canParse(href)) throw notBothy(new URL(this.#settings.url).host, "it gave a link that is not a URL");
    const exchange = new Exchange({ ...request, url: new URL(href), stallMs: this.stallMs });
    const response = await exchange.send(this.#settings.fetch);
    if (response.ok) return [exchange, response];
    exchange.hangUp();
    throw new UnreachableError(exchange.host, `it answered ${response.status} to a signed link`);
  }

  #prepare(operation: Operation, input: object, { signal, accept }: SendOptions): Outgoing {
    const route = routes[operation];
    const request = buildRequest(`${this.#settings.url}/api/v1`, route, { ...input });
    const { headers } = request;
    if (route.headers.includes(keyHeader) && !headers.get(keyHeader)) headers.set(keyHeader, randomKey());
    if (this.#settings.token) headers.set("Authorization", `Bearer ${this.#settings.token}`);
    if (accept) headers.set("Accept", accept);
    return { ...request, signal, stallMs: slow.includes(operation) && !accept ? slowReplyMs : this.stallMs };
  }
}

function classify(operation: Operation, input: object): { write: boolean; resend: boolean } {
  const route = routes[operation];
  const { body } = input as { body?: { dry_run?: boolean; version?: number } };
  // With its version fixed, a tag is the same request even if the head moves.
  const fixedTag = operation === "createTag" && body?.version !== undefined;
  return {
    write: route.method !== "GET" && !reads.includes(operation) && !body?.dry_run,
    resend: route.headers.includes(keyHeader) || repeatable.includes(operation) || fixedTag,
  };
}

function mayHaveLanded(error: unknown): boolean {
  if (error instanceof APIError) return error.status >= 500 && error.code !== "unavailable";
  return !(error instanceof UnreachableError) || error.transient;
}

/** The server gives these only after it has looked up the key, so they prove that no earlier attempt landed. */
function isFinalRefusal(error: unknown): boolean {
  return error instanceof APIError && [409, 410, 422].includes(error.status);
}

/** A browser hides the status and the headers of a redirect. */
export function isRedirect(response: Response): boolean {
  return response.status === 307 || response.type === "opaqueredirect";
}

/** Browsers offer `randomUUID` only to pages that came by HTTPS. */
function randomKey(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (word) => word.toString(16).padStart(8, "0")).join("");
}

async function readJSON(exchange: Exchange, response: Response): Promise<unknown> {
  const text = await exchange.text();
  try {
    return JSON.parse(text);
  } catch {
    if (!response.headers.get("Content-Type")?.startsWith("application/json")) {
      throw notBothy(exchange.host, "its reply is not JSON");
    }
    throw new UnreachableError(exchange.host, "its reply was cut off");
  }
}

function readStream(exchange: Exchange): Content {
  return new Content(exchange.chunks(), exchange.version(), exchange.hangUp);
}

async function readNothing(exchange: Exchange): Promise<void> {
  if (await exchange.text()) throw notBothy(exchange.host, "its reply should be empty");
}
