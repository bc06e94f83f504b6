// Read paths: the field that sets them, and what a page shows to someone who has them.

import { h } from "../lib/dom.js";
import { isWithin } from "../lib/paths.js";
import { field } from "./forms.js";
import { notice } from "./notices.js";

/** @param {string[]} [paths] */
export function readPathsField(paths = []) {
  const attributes = { name: "read_paths", rows: 2, spellcheck: "false", placeholder: "The whole project if empty" };
  return field(
    "Can see only",
    h("textarea", attributes, paths.join("\n")),
    "One repository or folder on each line, such as files/clients/globex. Everything else is hidden.",
  );
}

/** @param {string} typed The value of a readPathsField. */
export const parseReadPaths = (typed) =>
  typed
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/** @param {string[] | undefined} paths */
export const readPathsNote = (paths) =>
  !!paths?.length && h("small", { class: "under" }, "Sees only ", h("bdi", {}, paths.join(", ")));

/** Whether the user may change a file, or add to a folder. @param {RepoVisit} visit @param {string} path */
export const canWriteAt = ({ canWrite, readPaths }, path) =>
  canWrite && (readPaths?.some((folder) => isWithin(path, folder)) ?? true);

/** Tells someone with read paths where their files are, on a folder above those. @param {RepoVisit} visit @param {string} path */
export function readPathsNotice({ repo, readPaths }, path) {
  return (
    !!readPaths &&
    !readPaths.some((folder) => isWithin(path, folder)) &&
    notice("info", [
      "You have access to ",
      readPaths.map((each, i) => [
        i > 0 && ", ",
        h("a", { href: repo.link("browse", { path: each }) }, h("bdi", {}, each)),
      ]),
      ".",
    ])
  );
}
