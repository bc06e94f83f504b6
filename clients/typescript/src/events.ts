// The two routes that answer with server-sent events.
import { Backoff, isTransient, sleep } from "./backoff.js";
import { BothyError, apiError, APIError, UnreachableError } from "./errors.js";
import type * as models from "./generated/models.js";
import type { CallOptions } from "./operation.js";
import type { RepoName } from "./transfer.js";
import type { Transport } from "./transport.js";

const accept = "text/event-stream";

interface ServerEvent {
  id?: string;
  event?: string;
  data?: string;
}

/** Yields each complete block. Unlike EventSource, it includes one that has only an id, which moves the position. */
async function* parseEvents(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<ServerEvent, void> {
  const decoder = new TextDecoder();
  let block: ServerEvent = {};
  let unfinished = "";
  for await (const chunk of chunks) {
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      const [, field, value = ""] = /^(id|event|data): ?([^\r]*)/.exec(line) ?? [];
      if (field === "data") block.data = (block.data ?? "") + value;
      else if (field === "id" || field === "event") block[field] = value;
      else if (line === "" || line === "\r") {
        yield block;
        block = {};
      }
    }
  }
}

export interface EventOptions extends CallOptions {
  /** Start after this version, or at the beginning for -1. By default, start after the head at the time that the loop begins. */
  after?: number | undefined;
}

export async function* followEvents(transport: Transport, name: RepoName, { after, signal }: EventOptions) {
  let last = after ?? (await transport.call("getHead", name, { signal })).version;
  let backoff: Backoff | undefined;
  for (;;) {
    try {
      const input = { ...name, since_version: last };
      const exchange = await transport.send("streamEvents", input, { signal, accept }, (exchange) => {
        // This throws if some other program has answered.
        exchange.version();
        return exchange;
      });
      backoff = new Backoff(transport.patienceMs);
      for await (const { id, data } of parseEvents(exchange.chunks())) {
        if (data === undefined) {
          // An id alone passes over the versions that are outside the token's read paths.
          if (id) last = Math.max(last, Number(id));
          continue;
        }
        const item = JSON.parse(data) as models.HistoryItem;
        if (item.version <= last) continue;
        if (item.version !== last + 1) throw new BothyError(`the events skip from version ${last} to ${item.version}`);
        last = item.version;
        yield item;
        signal?.throwIfAborted();
      }
    } catch (error) {
      const passing = isTransient(error) || (error instanceof APIError && error.code === "internal");
      if (!backoff || !passing) throw error;
    }
    await sleep(backoff.next(), signal);
  }
}

export interface AskOptions extends Omit<models.AskRequest, "question">, CallOptions {
  onProgress?: (step: models.AskProgress) => void;
}

/** Asks for events, which keep the connection alive while the model works. */
export async function ask(transport: Transport, name: RepoName, question: string, options: AskOptions) {
  const { signal, onProgress, ...rest } = options;
  const input = { ...name, body: { ...rest, question } };
  const exchange = await transport.send("ask", input, { signal, accept }, (exchange) => exchange);
  for await (const { event, data } of parseEvents(exchange.chunks())) {
    if (data === undefined) continue;
    if (event === "answer") return JSON.parse(data) as models.Answer;
    if (event === "error") throw apiError(JSON.parse(data) as models.Problem);
    onProgress?.(JSON.parse(data) as models.AskProgress);
  }
  throw new UnreachableError(exchange.host, "its reply ended before the answer");
}
