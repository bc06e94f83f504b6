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
    const row = (/** @type {Version} */ item, /** @type {number} */ index) => {
      const { version, retained, changes } = item;
      // History follows a file through its moves, so each version has the name that it had then.
      const then = isFolder
        ? changes.some((change) => isWithin(change.path, path)) && path
        : changes[0]?.op !== "delete" && changes[0]?.path;
      const actions = retained &&
        then && [
          h("a", { class: "button quiet", href: repo.link("browse", { path: then, version }) }, "View"),
          canWrite &&
            index > 0 &&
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
