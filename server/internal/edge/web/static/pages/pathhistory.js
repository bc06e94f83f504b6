import { fill, h } from "../lib/dom.js";
import { when } from "../lib/format.js";
import { isWithin } from "../lib/paths.js";
import { paced } from "../lib/timing.js";
import { who } from "../parts/labels.js";
import { liveList } from "../parts/lists.js";
import { emptyState } from "../parts/notices.js";
import { restoreVersion } from "../parts/rollback.js";
import { versionRow } from "../parts/runcard.js";

/** The versions of one file or folder, each of which can be seen and restored. @param {RepoVisit} visit @param {string} path @returns {Promise<Child>} */
export async function pathHistory({ repo, canWrite, signal, onVersions, onCompaction }, path) {
  const content = h("div");
  let drawn = "";
  /** @param {number} limit @param {string} [cursor] @returns {Promise<Page<Version>>} */
  const load = (limit, cursor) => repo.get("history", { path, limit, cursor });
  const { more, reload } = liveList(load, 50, ({ items }) => {
    if (drawn === JSON.stringify(items)) return;
    drawn = JSON.stringify(items);
    const isFolder = items.some(({ changes }) =>
      changes.some(
        (change) => (change.from ?? change.path).startsWith(`${path}/`) || change.path.startsWith(`${path}/`),
      ),
    );
    let folder = path;
    const row = (/** @type {Version} */ item, /** @type {number} */ index) => {
      const { version, retained, changes } = item;
      // History follows a path through its moves, so each version has the name that it had then.
      const then = isFolder
        ? changes.some((change) => isWithin(change.path, folder)) && folder
        : changes[0]?.op !== "delete" && changes[0]?.path;
      if (isFolder && index < items.length - 1) folder = nameBefore(folder, item, items[index + 1]);
      const actions = retained &&
        then && [
          h("a", { class: "button quiet", href: repo.link("browse", { path: then, version }) }, "View"),
          canWrite &&
            index > 0 &&
            // A restore would bring a folder back under its old name, beside the new one.
            (!isFolder || then === path) &&
            h(
              "button",
              { "aria-label": `Restore version ${version}…`, onclick: () => restoreVersion(repo, version, then) },
              "Restore…",
            ),
        ];
      return versionRow(
        repo,
        item,
        h("div", { class: "actions" }, h("span", { class: "muted" }, who(item), " ", when(item.time)), actions),
      );
    };
    fill(
      content,
      items.length
        ? h("ol", { class: "card versions with-actions" }, items.map(row))
        : emptyState("history", "No versions match", ""),
    );
  });
  await reload();
  const redraw = paced(reload, signal);
  onVersions(redraw);
  onCompaction(redraw);
  return [content, more];
}

/** A folder's name before a version, which may have moved it. @param {string} folder @param {Version} version @param {Version} earlier */
function nameBefore(folder, { changes }, earlier) {
  const moved = changes.find(({ path, from }) => isWithin(path, folder) && from?.endsWith(path.slice(folder.length)));
  const former = moved?.from?.slice(0, folder.length - moved.path.length);
  const touches = (/** @type {string} */ name) =>
    earlier.changes.some(({ path, from = path }) => isWithin(path, name) || isWithin(from, name));
  return former && !touches(folder) && touches(former) ? former : folder;
}
