// Sends files, and goes on with the rest when some are refused.

import { problemOf } from "./api.js";
import { rememberUpload } from "./downloads.js";
import { count, size } from "./format.js";
import { baseName, extensionOf } from "./paths.js";
import { wordConflict, wordProblem, wordViolation } from "./wording.js";
import { write } from "./writes.js";

/** @typedef {import("./repo.js").Repo} Repo */
/** @typedef {Picked & { base?: number, choices?: Record<string, string> }} Upload It may replace an existing file only if it has a base. */
/** @typedef {{ upload: Upload, reason: string, conflict?: Conflict }} Refusal */

// Small files share one version, up to these limits. A larger file is streamed alone.
const batchBytes = 16 << 20;
const batchFiles = 1000;

export const unreadableReason = "It could not be read from this computer.";

export class Uploader {
  sent = 0;
  merged = 0;
  keptBoth = 0;
  /** @type {Refusal[]} */
  refused = [];
  doneBytes = 0;
  /** @type {{ upload: Upload, reason: string, rule: string }[]} New files for which there was no room. */
  #unfitting = [];

  /**
   * @param {Repo} repo @param {number} largestFile
   * @param {{ signal: AbortSignal, onBytes: (bytes: number) => void, onDoubt: () => void }} watcher
   */
  constructor(repo, largestFile, watcher) {
    this.repo = repo;
    this.largestFile = largestFile;
    this.watcher = watcher;
  }

  /** @param {Upload[]} uploads */
  async send(uploads) {
    for (let start = 0, end = 0; start < uploads.length; start = end) {
      let bytes = 0;
      do bytes += uploads[end++].file.size;
      while (end < uploads.length && end - start < batchFiles && bytes + uploads[end].file.size <= batchBytes);
      await this.#sendBatch(uploads.slice(start, end));
      this.doneBytes += bytes;
      this.watcher.onBytes(this.doneBytes);
    }
  }

  /** Says why a file need not even be sent. @param {Upload} upload */
  #foreseen({ path, file, base }) {
    if (base !== undefined) return undefined;
    if (file.size > this.largestFile)
      return `It has ${size(file.size)}, and the largest file may have ${size(this.largestFile)}. Split or compress it.`;
    return this.#unfitting.find(
      ({ upload, rule }) =>
        rule === "max_files" ||
        (extensionOf(upload.path) === extensionOf(path) && upload.file.size <= file.size && rule !== "max_tree_bytes"),
    )?.reason;
  }

  /** Sets aside the uploads that have a reason, and returns the others. @param {Upload[]} batch @param {(upload: Upload, index: number) => Omit<Partial<Refusal>, "upload">} judge */
  #without(batch, judge) {
    return batch.filter((upload, i) => {
      const { reason, conflict } = judge(upload, i);
      if (reason) this.refused.push({ upload, reason, conflict });
      return !reason;
    });
  }

  /** @param {Upload[]} all @returns {Promise<void>} */
  async #sendBatch(all) {
    const batch = this.#without(all, (upload) => ({ reason: this.#foreseen(upload) }));
    if (!batch.length) return;
    try {
      const result = await this.#transmit(batch);
      // After a merge, no version is the copy on this computer.
      for (const { path } of batch)
        rememberUpload(this.repo, path, result.merged.includes(path) ? null : result.version);
      this.sent += batch.length;
      this.merged += result.merged.length;
      this.keptBoth += result.kept_both?.length ?? 0;
    } catch (error) {
      if (this.watcher.signal.aborted) throw error;
      for (const rest of await this.#afterRefusal(batch, error)) await this.#sendBatch(rest);
    }
  }

  /** Returns the batches to try next. @param {Upload[]} batch @param {unknown} error */
  async #afterRefusal(batch, error) {
    const problem = problemOf(error);
    const { status, code, conflicts = [], violations = [] } = problem;
    // A browser reports an unreadable file in the same way as a lost connection, so check which it was.
    const unreadable = status ? [] : await Promise.all(batch.map(({ file }) => isUnreadable(file)));
    const rest = this.#without(batch, ({ path }, i) => {
      const conflict = conflicts.find((each) => each.path === path);
      const violation = violations.find((each) => each.path && `${path}/`.startsWith(`${each.path}/`));
      if (unreadable[i]) return { reason: unreadableReason };
      return conflict
        ? { reason: wordConflict(conflict), conflict }
        : { reason: violation && wordViolation(violation) };
    });
    if (rest.length < batch.length) return [rest];
    if (![409, 413, 422].includes(status) && code !== "not_landed") throw error;
    // The refusal names no file, so halving finds those that fit.
    if (batch.length > 1 && code !== "not_landed")
      return [batch.slice(0, batch.length >> 1), batch.slice(batch.length >> 1)];
    const [violation] = violations;
    const reason = violation
      ? wordViolation(violation)
      : conflicts[0]
        ? wordConflict(conflicts[0])
        : wordProblem(problem).join(" ");
    if (violation?.remedy === "raise_limit" && batch[0].base === undefined)
      this.#unfitting.push({ upload: batch[0], reason, rule: violation.rule });
    return [this.#without(batch, () => ({ reason }))];
  }

  /** @param {Upload[]} batch */
  async #transmit(batch) {
    const { repo } = this;
    const { signal, onBytes, onDoubt } = this.watcher;
    const bytes = batch.reduce((sum, { file }) => sum + file.size, 0);
    const sending = {
      signal,
      onDoubt,
      onProgress: (/** @type {number} */ share) => onBytes(this.doneBytes + share * bytes),
    };
    const [{ path, base, file, choices }] = batch;
    const common = {
      message: `Upload ${batch.length === 1 ? baseName(path) : count(batch.length, "file")}`,
      on_stale: "replay",
    };
    if (batch.length === 1 && !choices) return write(repo, repo.url("file", { ...common, path, base }), file, sending);
    const changes = await Promise.all(
      batch.map(async ({ path, base, file, choices }) => ({
        op: "put",
        path,
        base,
        choices,
        base64: await base64(file),
      })),
    );
    return repo.write("submit", { ...common, changes }, sending);
  }
}

/** @param {File} file */
function isUnreadable(file) {
  return (file.size > batchBytes ? file.slice(0, 1) : file).arrayBuffer().then(
    () => false,
    () => true,
  );
}

/** @param {File} file @returns {Promise<string>} */
function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",").slice(1).pop() ?? "");
    reader.onerror = () => reject(new Error(`${file.name} could not be read from this computer`));
    reader.readAsDataURL(file);
  });
}
