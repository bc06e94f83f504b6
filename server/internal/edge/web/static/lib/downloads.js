// The version at which this browser last downloaded each file. It is the base for merging the file
// when it comes back.

import { extensionOf } from "./paths.js";
import { readStored, writeStored } from "./storage.js";

const mergedOfficeFiles = ["xlsx", "xlsm", "xltx", "xltm", "docx", "docm", "dotx", "dotm"];

/** @typedef {import("./repo.js").Repo} Repo */

const keyOf = (/** @type {Repo} */ repo, /** @type {string} */ path) => `downloaded.${repo.path}/${path}`;

/** @param {Repo} repo @param {string} path @param {number | null} version Null forgets the file. */
export const rememberDownload = (repo, path, version) => writeStored(keyOf(repo, path), version);

/** After an upload, the copy on this computer is that version. @param {Repo} repo @param {string} path @param {number | null} version */
export function rememberUpload(repo, path, version) {
  // Remembering every file of a large upload would fill the storage that drafts need.
  if (mergedOfficeFiles.includes(extensionOf(path)) || readStored(keyOf(repo, path)) !== null)
    rememberDownload(repo, path, version);
}

/** Returns nothing for a file that cannot be merged. @param {Repo} repo @param {TreeItem} item @returns {number | undefined} */
export const downloadedAt = (repo, { path, lfs }) =>
  lfs && !mergedOfficeFiles.includes(extensionOf(path)) ? undefined : (readStored(keyOf(repo, path)) ?? undefined);
