import { saveLocal } from "#platform";

import { sleep } from "./backoff.js";
import { put } from "./changes.js";
import { concatenate, type Content, FileContent } from "./content.js";
import { apiError } from "./errors.js";
import { ask, type AskOptions, type EventOptions, followEvents } from "./events.js";
import type { Inputs, Outputs } from "./generated/api.js";
import type * as models from "./generated/models.js";
import type { CallOptions, Options } from "./operation.js";
import { List } from "./pages.js";
import { exact } from "./request.js";
import { measure, openFile, type RepoName, type Source, stage } from "./transfer.js";
import type { Transport } from "./transport.js";

const largestPage = 1000;
/** Longer content is uploaded, because a submit's JSON may be six times as long and is limited to 64 MiB. */
const longestInSubmit = 8 << 20;
const pollPauseMs = 100;

type Listing = "listTree" | "listHistory" | "search" | "getManifest" | "getDiff" | "getBlame" | "getCells";
type Versioned<O extends Listing> = List<Outputs[O] & { version: number }>;
type ListOptions<O extends Listing, Given extends string = never> = Options<O, "cursor" | "version" | Given> &
  ReadOptions;

export interface ReadOptions extends CallOptions {
  /** A version's number, or the name of a tag. By default, it is the head. */
  version?: number | string | undefined;
}

export interface KeyOptions extends CallOptions {
  /** A write that is repeated with the same key within a day takes effect once. By default, each call makes its own. */
  key?: string | undefined;
}

export interface WriteOptions extends KeyOptions {
  /** The version that was read. Later changes are merged, or conflict. Without a base, an existing file is a conflict. */
  base?: number | undefined;
  /** Files or folders that the work relied on. A change to one since `base` is a conflict. */
  reads?: string[] | undefined;
  message?: string | undefined;
}

export type SubmitOptions = WriteOptions & Omit<models.Submission, "changes" | keyof WriteOptions>;

/** Reads and writes one repository. Get one from `Client.repo`. */
export class Repo {
  readonly #transport: Transport;
  readonly #name: RepoName;

  constructor(
    transport: Transport,
    readonly project: string,
    readonly name: string,
  ) {
    this.#transport = transport;
    this.#name = { project, repo: name };
  }

  head(options?: CallOptions): Promise<models.Head> {
    return this.#transport.call("getHead", this.#name, options);
  }

  /** Reads a whole file, with the version to give as the `base` of a write. */
  async read(path: string, options?: ReadOptions): Promise<FileContent> {
    const content = await this.stream(path, options);
    return new FileContent(path, await content.bytes(), content.version);
  }

  /** Streams a file. A large one resumes after a broken connection, and ends in an error unless its SHA-256 is right. */
  async stream(path: string, options: ReadOptions = {}): Promise<Content> {
    const { signal, ...query } = await this.#resolved(options);
    return openFile(this.#transport, { ...query, ...this.#name, path }, { signal });
  }

  /** Streams a file to a local one, which is replaced only if the download is whole. It needs Node.js. */
  async download(path: string, file: string, options?: ReadOptions): Promise<{ version: number }> {
    const content = await this.stream(path, options);
    await saveLocal(file, content);
    return { version: content.version };
  }

  /** Writes one file. It never replaces what others wrote after `base`: it merges, or throws a ConflictError. */
  async write(path: string, content: string | Uint8Array, options?: WriteOptions): Promise<models.WriteResult> {
    if (content.length > longestInSubmit) {
      return this.upload(
        path,
        typeof content === "string" ? new TextEncoder().encode(exact(path, content)) : content,
        options,
      );
    }
    return this.submit([put(path, content)], options);
  }

  /** Is `write` for a stream of any size. It reads the source twice, so that the server can check its SHA-256. */
  async upload(
    path: string,
    source: Source,
    { signal, key, ...query }: WriteOptions = {},
  ): Promise<models.WriteResult> {
    const { body, object } = await measure(source, { signal });
    const input = { ...query, ...this.#name, path, body, sha256: object.oid, "Idempotency-Key": key };
    return this.#transport.call("putFile", { on_stale: "replay", ...input }, { signal });
  }

  /** Uploads a large file without making a version, and returns the change that puts it at a path. Submit that within a day. */
  async stage(path: string, source: Source, options: CallOptions = {}): Promise<models.Change> {
    return { op: "put", path, lfs: await stage(this.#transport, this.#name, source, options) };
  }

  /** Adds text on a line of its own at the end of a file, which it creates if need be. */
  append(path: string, text: string, options?: SubmitOptions): Promise<models.WriteResult> {
    return this.submit([{ op: "append", path, text }], options);
  }

  /** Replaces text that occurs exactly once. */
  edit(path: string, old: string, replacement: string, options?: SubmitOptions): Promise<models.WriteResult> {
    return this.submit([{ op: "edit", path, old, new: replacement }], options);
  }

  /** Moves a file or a folder, and never overwrites. */
  move(path: string, to: string, options?: SubmitOptions): Promise<models.WriteResult> {
    return this.submit([{ op: "move", path, to }], options);
  }

  /** Deletes a file or a folder, unless someone has changed it since `base`. */
  delete(path: string, options: SubmitOptions & { base: number }): Promise<models.WriteResult> {
    return this.submit([{ op: "delete", path }], options);
  }

  /** Sets cells of a workbook. Without a `base`, it may fill only empty cells. */
  setCells(path: string, cells: models.CellEdit[], options?: SubmitOptions): Promise<models.WriteResult> {
    return this.submit([{ op: "set_cells", path, cells }], options);
  }

  /** Lands changes as one version: all of them, or none. They are merged with what others wrote after `base`. */
  submit(changes: models.Change[], { signal, key, ...rest }: SubmitOptions = {}): Promise<models.WriteResult> {
    const body = { ...rest, on_stale: rest.on_stale ?? "replay", changes };
    return this.#transport.call("submit", { ...this.#name, body, "Idempotency-Key": key }, { signal });
  }

  /** Says whether the write with a key has landed, however long ago it was sent. */
  outcome(key: string, { signal, ...query }: Options<"getOutcome", "key"> = {}): Promise<models.Outcome> {
    return this.#transport.call("getOutcome", { ...query, ...this.#name, key }, { signal });
  }

  /** Lists a folder, or with `recursive` every file below it. */
  tree(path?: string, options: ListOptions<"listTree", "path"> = {}): Versioned<"listTree"> {
    return this.#list("listTree", { limit: largestPage, ...options, path });
  }

  /** Finds lines in text files and parsed documents. Each of its `pages()` says in `unread` which documents it may be missing. */
  search(query: string, options: ListOptions<"search", "q"> = {}): Versioned<"search"> {
    return this.#list("search", { ...options, q: query });
  }

  /** Returns the passages that are most relevant to a question. */
  explore(question: string, { signal, ...query }: Options<"explore", "q"> = {}): Promise<models.Exploration> {
    return this.#transport.call("explore", { ...query, ...this.#name, q: question }, { signal });
  }

  /** Has the server's language model answer a question, with citations that the server has checked. */
  ask(question: string, options: AskOptions = {}): Promise<models.Answer> {
    return ask(this.#transport, this.#name, question, options);
  }

  /** Lists a workbook's exact values and formulas. The `version` of its `pages()` is the base for `setCells`. */
  cells(path: string, options: ListOptions<"getCells", "path"> = {}): Versioned<"getCells"> {
    return this.#list("getCells", { ...options, path });
  }

  /** Lists documents and other large files, with their parsing status. */
  manifest(path?: string, options: ListOptions<"getManifest", "path"> = {}): Versioned<"getManifest"> {
    return this.#list("getManifest", { limit: largestPage, ...options, path });
  }

  /** Returns the manifest once nothing in it is being parsed. Check each `status`, since a failed parse is no error here. */
  async waitParsed(
    path?: string,
    options: ListOptions<"getManifest", "path" | "wait"> = {},
  ): Promise<models.ManifestItem[]> {
    for (let wait = 0; ;) {
      const items = await this.manifest(path, { ...options, wait }).toArray();
      if (!items.some((item) => item.status === "pending" || item.ocr === "pending")) return items;
      // The server holds later requests, for less time than the client allows it to be silent.
      wait = Math.min(Math.floor(this.#transport.stallMs / 1500), 60);
      await sleep(pollPauseMs, options.signal);
    }
  }

  /** Returns a document's parsed text, once it has been parsed. */
  async parsedText(path: string, options: ReadOptions & { pages?: string } = {}): Promise<FileContent> {
    const { signal, ...query } = await this.#resolved(options);
    await this.waitParsed(path, { version: query.version, signal });
    return this.#transport.send("getText", { ...query, ...this.#name, path }, { signal }, async (exchange) => {
      return new FileContent(path, await concatenate(exchange.chunks()), exchange.version());
    });
  }

  /** Lists versions, newest first. `limit` is the size of a page: leave the loop to stop. */
  history(options: ListOptions<"listHistory"> = {}): Versioned<"listHistory"> {
    return this.#list("listHistory", options);
  }

  diff(options: Options<"getDiff", "cursor"> = {}): Versioned<"getDiff"> {
    return this.#list("getDiff", options);
  }

  blame(path: string, options: ListOptions<"getBlame", "path"> = {}): Versioned<"getBlame"> {
    return this.#list("getBlame", { limit: largestPage, ...options, path });
  }

  /** Yields each new version once, in order. Once connected, it reconnects after any outage, until it is aborted or refused. */
  events(options: EventOptions = {}): AsyncGenerator<models.HistoryItem, void> {
    return followEvents(this.#transport, this.#name, options);
  }

  /** Takes back what one agent run did, and keeps everyone's later edits. */
  undo(
    run: string,
    { signal, key, ...rest }: Omit<models.UndoRequest, "run"> & KeyOptions = {},
  ): Promise<models.WriteResult> {
    return this.#transport.call("undo", { ...this.#name, body: { ...rest, run }, "Idempotency-Key": key }, { signal });
  }

  /** Takes back one version, and keeps later edits. */
  revert(
    version: number,
    { signal, key, ...rest }: Omit<models.RevertRequest, "version"> & KeyOptions = {},
  ): Promise<models.WriteResult> {
    return this.#transport.call(
      "revert",
      { ...this.#name, body: { ...rest, version }, "Idempotency-Key": key },
      { signal },
    );
  }

  /** Makes files what they were at a version, as a new version. */
  restore(
    version: number,
    { signal, key, ...rest }: Omit<models.RestoreRequest, "version"> & KeyOptions = {},
  ): Promise<models.WriteResult> {
    return this.#transport.call(
      "restore",
      { ...this.#name, body: { ...rest, version }, "Idempotency-Key": key },
      { signal },
    );
  }

  async tags(options?: CallOptions): Promise<models.Tag[]> {
    return (await this.#transport.call("listTags", this.#name, options)).items;
  }

  /** Names a version, by default the head, and keeps its content for good. */
  async tag(name: string, { signal, ...rest }: CallOptions & { version?: number } = {}): Promise<models.Tag> {
    const version = rest.version ?? (await this.head({ signal })).version;
    return this.#transport.call("createTag", { ...this.#name, body: { ...rest, name, version } }, { signal });
  }

  deleteTag(name: string, options?: CallOptions): Promise<void> {
    return this.#transport.call("deleteTag", { ...this.#name, name }, options);
  }

  /** Returns the version that a tag names. */
  async resolve(tag: string, options?: CallOptions): Promise<number> {
    const [found] = (await this.#transport.call("listTags", { ...this.#name, name: tag }, options)).items;
    if (found && tag) return found.version;
    const detail = `${this.project}/${this.name} has no tag ${JSON.stringify(tag)} that this token can see`;
    const hint = "Give a version as a number, or list the tags to see their names.";
    throw apiError({ status: 404, title: "Not Found", code: "not_found", missing: "tag", detail, hint });
  }

  async #resolved<T extends ReadOptions>(options: T): Promise<Omit<T, "version"> & { version?: number }> {
    const { version, signal } = options;
    return { ...options, version: typeof version === "string" ? await this.resolve(version, { signal }) : version };
  }

  #list<O extends Listing>(
    operation: O,
    options: Omit<Inputs[O], keyof RepoName | "version"> & ReadOptions,
  ): Versioned<O> {
    let resolved: ReadOptions;
    return new List(async (cursor) => {
      if (!cursor) resolved = await this.#resolved<ReadOptions>(options);
      const { signal, ...query } = resolved;
      return this.#transport.versioned(operation, { ...query, ...this.#name, cursor } as Inputs[O], { signal });
    });
  }
}
