// What a repository already has at the paths of an upload or a move.

import { getAll, problemOf } from "./api.js";
import { fold, folderOf } from "./paths.js";

/** @typedef {import("./repo.js").Repo} Repo */

/**
 * Lists the existing items in the folders that hold the paths, keyed by folded path.
 * @param {Repo} repo @param {string[]} paths @param {Query} query @returns {Promise<Map<string, TreeItem>>}
 */
export async function existingItems(repo, paths, query) {
  const found = new Map();
  /** @type {string[]} */
  const missing = [];
  for (const path of [...new Set(paths.map(folderOf))].sort()) {
    if (missing.some((folder) => path.startsWith(`${folder}/`))) continue;
    try {
      for (const item of await getAll(`${repo.path}/tree`, { ...query, path })) found.set(fold(item.path), item);
    } catch (error) {
      if (problemOf(error).status !== 404) throw error;
      missing.push(path);
    }
  }
  return found;
}

/**
 * Returns those of some files that have exactly the content of the item which they would replace.
 * @template {{ old: TreeItem, file: File }} Pair
 * @param {Repo} repo @param {Pair[]} pairs @param {number} version @returns {Promise<Set<Pair>>}
 */
export async function unchangedAmong(repo, pairs, version) {
  const alike = pairs.filter(({ old, file }) => old.type === "file" && old.size === file.size);
  const unhashed = alike.filter(({ old }) => !old.sha256).map(({ old }) => old.path);
  const hashed = await existingItems(repo, unhashed, { version, hashes: true });
  const unchanged = new Set();
  for (const pair of alike) {
    const stored = pair.old.sha256 ?? hashed.get(fold(pair.old.path))?.sha256;
    // A file that cannot be read is reported when it is sent.
    if (stored === (await hashOf(pair.file).catch(() => ""))) unchanged.add(pair);
  }
  return unchanged;
}

/** The browser's own digest cannot stream, and is missing from a page that is served over plain HTTP. @param {File} file */
async function hashOf(file) {
  const hash = (await import("../vendor/hashes/sha2.js")).sha256.create();
  const step = 4 << 20;
  for (let at = 0; at < file.size; at += step)
    hash.update(new Uint8Array(await file.slice(at, at + step).arrayBuffer()));
  return Array.from(hash.digest(), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
