// What the folder and file pages share: the breadcrumbs, the notice for an old version, and the
// move and delete buttons.

import { go, h } from "../lib/dom.js";
import { baseName, folderOf } from "../lib/paths.js";
import { formDialog, field, input } from "./forms.js";
import { notice, toast } from "./notices.js";
import { restoreVersion } from "./rollback.js";

/** @typedef {import("./viewers.js").Source} Source */

/**
 * Links to the folders above a path.
 * @param {Source} source
 */
export function breadcrumbs({ repo, path, version }) {
  const names = path.split("/").slice(0, -1);
  const crumb = (/** @type {string} */ name, /** @type {number} */ depth) =>
    h("a", { href: repo.link("browse", { path: names.slice(0, depth).join("/"), version }) }, h("bdi", {}, name));
  return !!path && h("nav", { class: "trail", "aria-label": "Folders" }, ["Files", ...names].map(crumb));
}

/** @param {RepoVisit} visit @param {Source} source */
export function pastNotice({ canWrite, head }, { repo, path, version }) {
  return (
    version !== undefined &&
    version < head &&
    notice(
      "warning",
      `You are looking at version ${version}. The latest is ${head}.`,
      canWrite && h("button", { onclick: () => restoreVersion(repo, version, path) }, "Restore…"),
      h("a", { class: "button", href: repo.link("browse", { path }) }, "Go to the latest"),
    )
  );
}

/** @param {RepoVisit} visit @param {string} path */
export function manageButtons({ repo, head }, path) {
  const name = baseName(path);
  /** @param {string} message @param {object} change @param {string} next */
  const submit = async (message, change, next) => {
    const { version } = await repo.write("submit", {
      base: head,
      on_stale: "replay",
      allow_mass_delete: true,
      message,
      changes: [{ path, ...change }],
    });
    toast(`Done, as version ${version}.`);
    go(repo.link("browse", { path: next }));
  };
  const move = () =>
    formDialog({
      title: `Rename or move ${name}`,
      body: field("New path", input("to", { value: path }), "Folders are made as needed."),
      confirm: "Move",
      submit: ({ to }) => submit(`Move ${name} to ${to.trim()}`, { op: "move", to: to.trim() }, to.trim()),
    });
  const remove = () =>
    formDialog({
      title: `Delete ${name}?`,
      body: h("p", {}, "You can bring it back from the history."),
      confirm: "Delete",
      danger: true,
      // Afterwards show the parent folder, or the root if deleting this item empties the parent and
      // so removes it.
      submit: async () =>
        submit(
          `Delete ${name}`,
          { op: "delete" },
          (await repo.get("tree", { path: folderOf(path), limit: 2 })).items.length > 1 ? folderOf(path) : "",
        ),
    });
  return [
    h("button", { class: "quiet", onclick: move }, "Rename"),
    h("button", { class: "quiet", onclick: remove }, "Delete"),
  ];
}
