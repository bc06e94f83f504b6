import { problemOf } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { differences } from "../views/diff.js";
import { changeLabel } from "./labels.js";
import { showInParts } from "./lists.js";
import { errorNotice, notice } from "./notices.js";
import { restoreVersion } from "./rollback.js";

/** What one version changed, as far as that is still kept. @param {RepoVisit} visit @param {Version} item @returns {Promise<Child>} */
export async function changesOf({ repo, canWrite }, { version, retained, changes }) {
  /** @param {FileDiff} file @param {number} before */
  const restoreButton = ({ op, path }, before) =>
    canWrite &&
    (op === "modify" || op === "delete") &&
    h("button", { class: "quiet", onclick: () => restoreVersion(repo, before, path) }, "Restore as before…");
  try {
    if (retained) return await differences(repo, { to: version }, restoreButton);
  } catch (error) {
    if (problemOf(error).code !== "version_compacted") return errorNotice(error);
  }
  const list = h("ul", { class: "card rows" });
  const more = showInParts(list, changes, 100, (change) => h("li", {}, changeLabel(change)));
  return [
    notice(
      "info",
      `The content of ${retained ? "the version before" : "this version"} is no longer kept. These are the files that this one touched.`,
    ),
    list,
    more,
  ];
}
