// What the folder and file pages share: the breadcrumbs, and what they say of an old version or a path that is gone.

import { go, h } from "../lib/dom.js";
import { when } from "../lib/format.js";
import { baseName, folderOf } from "../lib/paths.js";
import { icon } from "./icons.js";
import { who } from "./labels.js";
import { notice } from "./notices.js";
import { restoreVersion } from "./rollback.js";

/** @typedef {import("../views/text.js").Source} Source */

/** Links to the folders above a path. @param {Omit<Source, "at">} source */
export function breadcrumbs({ repo, path, version }) {
  const names = path.split("/").slice(0, -1);
  const crumb = (/** @type {string} */ name, /** @type {number} */ depth) => {
    const folder = names.slice(0, depth).join("/");
    return h("a", { href: repo.link("browse", { path: folder, version }), "data-folder": folder }, h("bdi", {}, name));
  };
  return !!path && h("nav", { class: "trail", "aria-label": "Folders" }, ["Files", ...names].map(crumb));
}

/** @param {RepoVisit} visit @param {Source} source */
export function pastNotice({ canWrite, head }, { repo, path, version }) {
  if (version === undefined || version >= head) return false;
  const goToLatest = async () =>
    go(repo.link("browse", { path: path && (await repo.pathNow(path, version).catch(() => path)) }));
  return notice(
    "warning",
    `You are looking at version ${version}. The latest is ${head}.`,
    canWrite && h("button", { onclick: () => restoreVersion(repo, version, path) }, "Restore…"),
    h("button", { onclick: goToLatest }, "Go to the latest"),
  );
}

/** Says what became of a path that is no longer there, or nothing if it never was. @param {RepoVisit} visit @param {string} path @returns {Promise<Child>} */
export async function goneState({ repo, canWrite, compaction }, path) {
  /** @type {Version | undefined} */
  const last = (await repo.get("history", { path, limit: 1 })).items[0];
  const change = last?.changes[0];
  if (!last || !change) return undefined;
  const { version, time } = last;
  // Of a folder, the change names one file.
  const below = change.from?.slice(path.length) ?? "";
  const movedTo =
    change.from &&
    (below
      ? folderOf(change.path.endsWith(below) ? `${change.path.slice(0, -below.length)}/` : change.path)
      : await repo.pathNow(change.path, version));
  const isMoved = movedTo !== undefined;
  return h(
    "div",
    { class: "empty" },
    icon("file"),
    h("h1", {}, h("bdi", {}, baseName(path)), isMoved ? " has been moved" : " has been deleted"),
    h("p", {}, who(last), isMoved ? " moved it " : " deleted it ", when(time), `, in version ${version}.`),
    h(
      "div",
      { class: "actions" },
      isMoved &&
        h("a", { class: "button primary", href: repo.link("browse", { path: movedTo }) }, "Go to where it is now"),
      !isMoved &&
        canWrite &&
        version > compaction.oldest_version &&
        h("button", { class: "primary", onclick: () => restoreVersion(repo, version - 1, path) }, "Bring it back…"),
      h("a", { class: "button", href: repo.link("history", { path }) }, "Earlier versions"),
    ),
  );
}
