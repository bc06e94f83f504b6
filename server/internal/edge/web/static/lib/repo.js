import { address, get, getAll, inquire, queryString, request } from "./api.js";
import { decode } from "./text.js";
import { write } from "./writes.js";

/** How much of a file or a parsed text a page shows. */
const maxShownBytes = 4 << 20;

/** One repository's routes, and the addresses of its pages. */
export class Repo {
  /** @param {Repository} repository @param {number} head @param {AbortSignal} signal Aborts the repository's reads. */
  constructor({ id, project, name }, head, signal) {
    /** The latest version when the page opened. */
    this.opened = head;
    this.id = id;
    this.project = project;
    this.name = name;
    this.signal = signal;
    this.path = `/repos/${project}/${name}`;
  }

  /** @param {string} page @param {Query} [query] */
  link(page, query = {}) {
    return `#/p/${this.project}/${this.name}/${page}${queryString(query)}`;
  }

  /** @param {string} route @param {Query} [query] */
  url(route, query) {
    return address(`${this.path}/${route}`, query);
  }

  /** @param {string} route @param {Query} [query] */
  get(route, query) {
    return get(`${this.path}/${route}`, query, this.signal);
  }

  /** @param {string} route @param {Query} [query] */
  getAll(route, query) {
    return getAll(`${this.path}/${route}`, query, this.signal);
  }

  /** @param {string} question @returns {Promise<Answer>} */
  ask(question) {
    return inquire(`${this.path}/ask`, { question }, this.signal);
  }

  /** @returns {Promise<number>} */
  async head() {
    return (await get(`${this.path}/head`)).version;
  }

  /** Says what a write would do. @param {string} route @param {object} body @returns {Promise<WriteResult>} */
  dryRun(route, body) {
    return inquire(`${this.path}/${route}`, { ...body, dry_run: true });
  }

  /** @param {string} route @param {object} body @param {import("./writes.js").Sending} [sending] */
  write(route, body, sending) {
    return write(this, this.url(route), body, sending);
  }

  /**
   * Reads the start of a file or of its parsed text.
   * @param {"file" | "text"} route @param {Query} query
   */
  async read(route, query) {
    const response = await request(this.url(route, query), { signal: this.signal });
    const reader = /** @type {ReadableStream<Uint8Array<ArrayBuffer>>} */ (response.body).getReader();
    const chunks = [];
    let size = 0;
    while (size <= maxShownBytes) {
      const { value: chunk } = await reader.read();
      if (!chunk) break;
      chunks.push(chunk);
      size += chunk.length;
    }
    await reader.cancel();
    const bytes = new Uint8Array(await new Blob(chunks).slice(0, maxShownBytes).arrayBuffer());
    const cut = size > maxShownBytes;
    const { text, guessed } = decode(bytes, cut);
    return { bytes, text, guessed, cut, binary: text.slice(0, 8000).includes("\0") };
  }

  /**
   * Follows a file through the moves since a version.
   * @param {string} path @param {number} version @returns {Promise<string>} Its path now, or the last one that it had.
   */
  async pathNow(path, version) {
    /** @type {Version[]} */
    const later = await this.getAll("history", { path, since_version: version });
    const leaves = (/** @type {PathChange} */ each) =>
      each.from === path || (each.path === path && each.op === "delete");
    const left = later.findLast(({ changes }) => changes.some(leaves));
    const move = left?.changes.find(({ from }) => from === path);
    return left && move ? this.pathNow(move.path, left.version) : path;
  }
}
