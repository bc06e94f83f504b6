import { address, get, getAll, queryString, request, write } from "./api.js";
import { decode } from "./text.js";

/** How much of a file or a parsed text a page shows. */
const maxShownBytes = 4 << 20;

/** One repository's routes, and the addresses of its pages. */
export class Repo {
  /** @param {Repository} repository @param {AbortSignal} signal Aborts the repository's reads. */
  constructor({ id, project, name }, signal) {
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
  async ask(question) {
    const options = { method: "POST", headers: { "Content-Type": "application/json" }, signal: this.signal };
    return (await request(this.url("ask"), { ...options, body: JSON.stringify({ question }) })).json();
  }

  /** @param {string} route @param {object} body */
  write(route, body) {
    return write(this.url(route), body);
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
   * Calls `report` with batches of the versions after `version`, until the signal aborts.
   * @param {number} version @param {(versions: Version[]) => void} report
   */
  follow(version, report) {
    /** @type {EventSource | undefined} */
    let source;
    /** @type {Version[]} */
    const batch = [];
    const connect = () => {
      // A browser allows few connections to one host, so a hidden tab closes its event stream.
      if (document.hidden || this.signal.aborted) return source?.close();
      if (source && source.readyState !== EventSource.CLOSED) return;
      source = new EventSource(this.url("events", { since_version: version }));
      source.onerror = () => setTimeout(connect, 5000);
      source.onmessage = (event) => {
        version = Number(event.lastEventId);
        batch.push(JSON.parse(event.data));
        if (batch.length === 1) setTimeout(() => this.signal.aborted || report(batch.splice(0)), 300);
      };
    };
    document.addEventListener("visibilitychange", connect, { signal: this.signal });
    this.signal.addEventListener("abort", connect);
    connect();
  }
}
