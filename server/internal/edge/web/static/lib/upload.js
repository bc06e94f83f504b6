// Finds the files in a drop, and sends them.

import { getAll, problemOf, write } from "./api.js";
import { rememberDownload } from "./downloads.js";
import { count } from "./format.js";
import { baseName, fold, folderOf } from "./paths.js";

/** @typedef {import("./repo.js").Repo} Repo */
/** @typedef {Picked & { base?: number, choices?: Record<string, string> }} Upload It may replace an existing file only if it has a base. */
/** @typedef {{ upload: Upload, reason: string, conflict?: Conflict }} Refusal */

// Small files share one version, up to these limits. A larger file is streamed alone.
const batchBytes = 16 << 20;
const batchFiles = 1000;

export const unreadableReason = "It could not be read from this computer.";

/**
 * Whether a path is one that programs leave beside people's files, such as .DS_Store.
 * @param {string} path
 */
export const isJunk = (path) =>
  /(^|\/)(\.DS_Store|Thumbs\.db|desktop\.ini|~\$[^/]*|\.env|\.git|\.bothy|_parsed|\.venv|node_modules|__pycache__)(\/|$)/i.test(
    path,
  );

/**
 * Lists the dropped files. Call it during the drop event, since the items are gone afterwards.
 * @param {DataTransfer} transfer @returns {Promise<Picked[]>}
 */
export async function droppedFiles(transfer) {
  const found = [...transfer.items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? filesOrUnreadable(entry) : file ? [{ path: file.name, file }] : [];
  });
  return (await Promise.all(found)).flat();
}

/** @param {FileSystemEntry} entry @returns {Promise<Picked[]>} */
function filesOrUnreadable(entry) {
  return filesIn(entry).catch(() => [
    { path: entry.fullPath.slice(1), file: new File([], entry.name), unreadable: true },
  ]);
}

/** @param {FileSystemEntry} entry @returns {Promise<Picked[]>} */
async function filesIn(entry) {
  const path = entry.fullPath.slice(1);
  if (isJunk(path)) return [{ path, file: new File([], entry.name) }];
  if (entry.isFile)
    return [
      { path, file: await new Promise((...settle) => /** @type {FileSystemFileEntry} */ (entry).file(...settle)) },
    ];
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((...settle) => reader.readEntries(...settle));
    if (!entries.length) return files.flat();
    files.push(...(await Promise.all(entries.map(filesOrUnreadable))));
  }
}

/**
 * Lists the existing items in the folders that hold the paths, keyed by folded path.
 * @param {Repo} repo @param {string[]} paths @param {number} version @returns {Promise<Map<string, TreeItem>>}
 */
export async function existingItems(repo, paths, version) {
  const found = new Map();
  /** @type {string[]} */
  const missing = [];
  for (const path of [...new Set(paths.map(folderOf))].sort()) {
    if (missing.some((folder) => path.startsWith(`${folder}/`))) continue;
    try {
      for (const item of await getAll(`${repo.path}/tree`, { path, version, authors: true }))
        found.set(fold(item.path), item);
    } catch (error) {
      if (problemOf(error).status !== 404) throw error;
      missing.push(path);
    }
  }
  return found;
}

/** Sends files, and continues with the rest when some are refused. */
export class Uploader {
  sent = 0;
  merged = 0;
  keptBoth = 0;
  /** @type {Refusal[]} */
  refused = [];
  doneBytes = 0;

  /** @param {Repo} repo @param {AbortSignal} signal @param {(bytes: number) => void} onProgress */
  constructor(repo, signal, onProgress) {
    this.repo = repo;
    this.signal = signal;
    this.onProgress = onProgress;
  }

  /** @param {Upload[]} uploads */
  async send(uploads) {
    for (let start = 0, end = 0; start < uploads.length; start = end) {
      let bytes = 0;
      do bytes += uploads[end++].file.size;
      while (end < uploads.length && end - start < batchFiles && bytes + uploads[end].file.size <= batchBytes);
      await this.#sendBatch(uploads.slice(start, end), bytes);
      this.doneBytes += bytes;
      this.onProgress(this.doneBytes);
    }
  }

  /** @param {Upload[]} batch @param {number} bytes */
  async #sendBatch(batch, bytes) {
    while (batch.length) {
      try {
        const result = await this.#transmit(batch, bytes);
        // After a merge, no version is the copy on this computer.
        for (const { path } of batch)
          rememberDownload(this.repo, path, result.merged.includes(path) ? null : result.version);
        this.sent += batch.length;
        this.merged += result.merged.length;
        this.keptBoth += result.kept_both?.length ?? 0;
        return;
      } catch (error) {
        const { status, conflicts = [], violations = [] } = problemOf(error);
        // A browser reports an unreadable file in the same way as a lost connection, so check which
        // it was.
        const unreadable = status ? [] : await Promise.all(batch.map(({ file }) => isUnreadable(file)));
        const before = batch.length;
        batch = batch.filter((upload, i) => {
          const conflict = conflicts.find(({ path }) => path === upload.path);
          const violation = violations.find(({ path }) => path && `${upload.path}/`.startsWith(`${path}/`));
          const reason = unreadable[i]
            ? unreadableReason
            : (conflict?.message ?? (violation && `${violation.message}. ${violation.fix}`));
          if (reason) this.refused.push({ upload, reason, conflict });
          return !reason;
        });
        if (batch.length === before) throw error;
      }
    }
  }

  /** @param {Upload[]} batch @param {number} bytes */
  async #transmit(batch, bytes) {
    const transfer = {
      signal: this.signal,
      onProgress: (/** @type {number} */ share) => this.onProgress(this.doneBytes + share * bytes),
    };
    const [{ path, base, file, choices }] = batch;
    const common = {
      message: `Upload ${batch.length === 1 ? baseName(path) : count(batch.length, "file")}`,
      on_stale: "replay",
    };
    if (batch.length === 1 && !choices) return write(this.repo.url("file", { ...common, path, base }), file, transfer);
    const changes = await Promise.all(
      batch.map(async ({ path, base, file, choices }) => ({
        op: "put",
        path,
        base,
        choices,
        base64: await base64(file),
      })),
    );
    return write(this.repo.url("submit"), { ...common, changes }, transfer);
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
