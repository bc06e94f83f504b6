// The version at which this browser last downloaded each workbook and Word file. It is the base
// for merging the file when it comes back.

import { extensionOf } from "./paths.js";
import { readStored, writeStored } from "./storage.js";

const merged = ["xlsx", "xlsm", "xltx", "xltm", "docx", "docm", "dotx", "dotm"];

/** @typedef {import("./repo.js").Repo} Repo */

const keyOf = (/** @type {Repo} */ repo, /** @type {string} */ path) => `downloaded.${repo.path}/${path}`;

/** @param {Repo} repo @param {string} path @param {number | null} version Null forgets the file. */
export function rememberDownload(repo, path, version) {
  if (merged.includes(extensionOf(path))) writeStored("localStorage", keyOf(repo, path), version);
}

/** @param {Repo} repo @param {string} path @returns {number | undefined} */
export const downloadedAt = (repo, path) => readStored("localStorage", keyOf(repo, path)) ?? undefined;
