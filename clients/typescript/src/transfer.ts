// Moves files of any size, and checks the SHA-256 of the large ones.
import { newSHA256, openLocal } from "#platform";

import { Backoff, sleep } from "./backoff.js";
import { chunksOf, concatenate, Content } from "./content.js";
import { BothyError, ContentMismatchError, apiError } from "./errors.js";
import type { Inputs } from "./generated/api.js";
import type { LfsAction, LfsObject } from "./generated/models.js";
import type { Bytes, CallOptions } from "./operation.js";
import { checkBytes } from "./request.js";
import { isRedirect, type Transport } from "./transport.js";

export interface RepoName {
  project: string;
  repo: string;
}

/** Content to upload. A string is the name of a local file, and needs Node.js. */
export type Source = Bytes | string;

/** Reads a source once, to learn its size and hash. */
export async function measure(source: Source, { signal }: CallOptions): Promise<{ body: Bytes; object: LfsObject }> {
  const body = typeof source === "string" ? await openLocal(source) : checkBytes(source);
  const hash = newSHA256();
  let size = 0;
  for await (const chunk of body instanceof Uint8Array
    ? [body]
    : body instanceof Blob
      ? chunksOf(body.stream())
      : body()) {
    signal?.throwIfAborted();
    if (!(chunk instanceof Uint8Array)) throw new TypeError("a stream to upload must yield bytes");
    hash.update(chunk);
    size += chunk.length;
  }
  return { body, object: { oid: hash.hex(), size } };
}

export async function openFile(
  transport: Transport,
  input: Inputs["getFile"],
  { signal }: CallOptions = {},
): Promise<Content> {
  // A file that is not in LFS is small, so it is read whole, and a broken connection is retried.
  const small = await transport.send("getFile", input, { signal, redirects: true }, async (exchange, response) => {
    if (!isRedirect(response)) return new Content([await concatenate(exchange.chunks())], exchange.version());
    exchange.hangUp();
    return undefined;
  });
  if (small) return small;

  // A browser cannot see where a redirect leads, and no redirect has the hash. So the file is looked up instead.
  const { project, repo, path } = input;
  const lookup = { project, repo, path, version: input.version, limit: 1 };
  const { items, version } = await transport.versioned("listTree", lookup, { signal });
  const [item] = items;
  if (item?.sha256 && item.path.split("/").length === path.split("/").length) {
    const object = { oid: item.sha256, size: item.size };
    return new Content(verified(path, object, download(transport, { project, repo }, object, signal)), version);
  }
  if (input.version !== undefined) throw new BothyError(`the server redirects for ${path}, which is not a large file`);
  // Someone has replaced the file between the two requests.
  return openFile(transport, { ...input, version }, { signal });
}

/** Yields an object. After a broken connection it gets a new link, and resumes where it stopped. */
async function* download(transport: Transport, name: RepoName, object: LfsObject, signal: AbortSignal | undefined) {
  let backoff = new Backoff(transport.patienceMs);
  for (let offset = 0; ;) {
    const link = await getLink(transport, name, "download", object, signal);
    if (!link) throw new BothyError(`the server gave no link for ${object.oid}`);
    const headers = new Headers(link.header);
    if (offset > 0) headers.set("Range", `bytes=${offset}-`);
    const before = offset;
    try {
      const [exchange, response] = await transport.follow(link.href, { method: "GET", headers, signal });
      let position = response.status === 206 ? offset : 0;
      for await (const chunk of exchange.chunks()) {
        const unseen = chunk.subarray(offset - position);
        position += chunk.length;
        offset += unseen.length;
        if (unseen.length > 0) yield unseen;
      }
      return;
    } catch (error) {
      if (offset > before) backoff = new Backoff(transport.patienceMs);
      await pauseOrThrow(backoff, error, signal);
    }
  }
}

/** Withholds the last bytes if the content is wrong, so that no reader mistakes it for complete. */
async function* verified(path: string, object: LfsObject, chunks: AsyncIterable<Uint8Array>) {
  const hash = newSHA256();
  let size = 0;
  let last: Uint8Array | undefined;
  for await (const chunk of chunks) {
    hash.update(chunk);
    size += chunk.length;
    if (size >= object.size) {
      last = chunk;
      break;
    }
    yield chunk;
  }
  if (size !== object.size || hash.hex() !== object.oid) {
    throw new ContentMismatchError(`the download of ${path} does not match its size and SHA-256`);
  }
  if (last) yield last;
}

/** Uploads an object through a signed link, unless the repository has it already. The store checks its hash. */
export async function stage(transport: Transport, name: RepoName, source: Source, { signal }: CallOptions) {
  const { body, object } = await measure(source, { signal });
  const backoff = new Backoff(transport.patienceMs);
  for (;;) {
    const link = await getLink(transport, name, "upload", object, signal);
    if (!link) return object;
    const headers = new Headers(link.header);
    // S3 refuses a stream of unknown length.
    if (typeof body === "function") headers.set("Content-Length", String(object.size));
    try {
      const [exchange] = await transport.follow(link.href, { method: "PUT", headers, body, signal });
      await exchange.text();
      return object;
    } catch (error) {
      await pauseOrThrow(backoff, error, signal);
    }
  }
}

async function pauseOrThrow(backoff: Backoff, error: unknown, signal: AbortSignal | undefined): Promise<void> {
  const pause = backoff.after({ error, sent: true });
  if (pause === undefined) throw error;
  await sleep(pause, signal);
}

async function getLink(
  transport: Transport,
  name: RepoName,
  operation: "upload" | "download",
  object: LfsObject,
  signal: AbortSignal | undefined,
): Promise<LfsAction | undefined> {
  const { objects } = await transport.call("lfsBatch", { ...name, body: { operation, objects: [object] } }, { signal });
  const [answer] = objects;
  if (!answer) throw new BothyError(`the server did not answer for ${object.oid}`);
  if (!answer.error) return answer.actions?.[operation];
  const { code: status, message: detail } = answer.error;
  if (status === 422) {
    const hint = "Leave the file out, or have an owner change the contract.";
    throw apiError({ status, title: "Unprocessable Content", code: "contract_violation", detail, hint });
  }
  const hint = "Only content of a version that is still retained can be fetched.";
  throw apiError({ status, title: "Not Found", code: "not_found", detail, hint });
}
