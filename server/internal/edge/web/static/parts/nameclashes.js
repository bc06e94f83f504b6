// What to do with uploads whose names are taken.

import { fill, h } from "../lib/dom.js";
import { downloadedAt } from "../lib/downloads.js";
import { existingItems, unchangedAmong } from "../lib/existing.js";
import { count, when } from "../lib/format.js";
import { fold, labelled } from "../lib/paths.js";
import { wordConflict } from "../lib/wording.js";
import { who } from "./labels.js";
import { showInParts } from "./lists.js";
import { editPlaces, takesChoices } from "./places.js";

/** @typedef {import("../lib/upload.js").Upload} Upload */
/** @typedef {{ old: TreeItem, file: File, mergeBase?: number, conflict?: Conflict, choices: Record<string, string> }} Clash It has a merge base if others have changed the file since the user's copy was made. */

/**
 * Leaves out the files that are there already, and asks about those that would replace another.
 * @param {import("../lib/repo.js").Repo} repo @param {Upload[]} uploads @param {Conflict[]} conflicts Why the last attempt did not merge.
 * @param {Element} content @param {AbortController} stopping @returns {Promise<{ uploads: Upload[], unchanged: number }>}
 */
export async function resolveNameClashes(repo, uploads, conflicts, content, stopping) {
  const version = await repo.head();
  const paths = uploads.map(({ path }) => path);
  const present = await existingItems(repo, paths, { version, authors: true });
  const fresh = uploads.filter(({ path }) => !present.has(fold(path))).map(({ path, file }) => ({ path, file }));
  /** @type {Clash[]} */
  const taken = uploads.flatMap(({ path, file, base, choices }) => {
    const old = present.get(fold(path));
    if (!old) return [];
    const conflict = conflicts.find((each) => each.path === path);
    const readAt = conflict ? (takesChoices(conflict) ? base : undefined) : downloadedAt(repo, old);
    const isOutdated = readAt !== undefined && readAt < (old.changed_by?.version ?? 0);
    return [{ old, file, conflict, mergeBase: isOutdated ? readAt : undefined, choices: { ...choices } }];
  });
  const same = await unchangedAmong(repo, taken, version);
  const clashes = taken.filter((clash) => !same.has(clash));
  const choice = clashes.length ? await ask(clashes, fresh.length + same.size > 0, content) : "Skip these";
  if (choice === "Cancel") stopping.abort();

  const names = new Set([...present.keys(), ...fresh.map(({ path }) => fold(path))]);
  /** @param {Clash} clash @returns {Upload} */
  const resolved = ({ old: { path }, file, mergeBase, choices }) => {
    if (choice === "Merge" && mergeBase !== undefined)
      return { path, file, base: mergeBase, choices: Object.keys(choices).length ? choices : undefined };
    if (choice !== "Keep both") return { path, file, base: version };
    let number = 2;
    while (names.has(fold(labelled(path, number)))) number++;
    names.add(fold(labelled(path, number)));
    return { path: labelled(path, number), file };
  };
  if (choice === "Cancel") return { uploads: [], unchanged: same.size };
  return { uploads: choice === "Skip these" ? fresh : [...fresh, ...clashes.map(resolved)], unchanged: same.size };
}

/** Says who last changed each file, and returns the label of the button that is pressed. @param {Clash[]} clashes @param {boolean} hasOthers @param {Element} content @returns {Promise<string>} */
function ask(clashes, hasOthers, content) {
  const list = h("ul", { class: "card rows" });
  const more = showInParts(list, clashes, 50, ({ old: { path, changed_by: author } }) =>
    h(
      "li",
      {},
      h("bdi", {}, path),
      author && h("span", { class: "muted" }, "last changed by ", who(author), " ", when(author.time)),
    ),
  );
  const outdated = clashes.filter(({ mergeBase }) => mergeBase !== undefined).length;
  const canReplace = clashes.every(({ old }) => old.type !== "dir");
  return new Promise((choose) => {
    const button = (/** @type {string} */ label, kind = "") =>
      h("button", { class: kind, onclick: () => choose(label) }, label);
    const keepBoth = button("Keep both", outdated ? "" : "primary");
    fill(
      content,
      h(
        "p",
        {},
        `${count(clashes.length, "file")} ${clashes.length === 1 ? "is" : "are"} here already, with other content. A file that you replace stays in the history.`,
      ),
      list,
      more,
      outdated > 0 &&
        h(
          "p",
          {},
          `Others have changed ${count(outdated, "file")} since your copy was made. Merge keeps their changes and yours, and Replace drops theirs.`,
          outdated < clashes.length && " Both replace the other files.",
        ),
      clashes
        .filter(({ conflict }) => conflict)
        .slice(0, 20)
        .map(
          ({ conflict, choices }) =>
            conflict && [
              h("h3", {}, "You both changed ", h("bdi", {}, conflict.path)),
              takesChoices(conflict)
                ? editPlaces(conflict, choices)
                : h("p", {}, wordConflict(conflict), " Replace drops their changes."),
            ],
        ),
      h(
        "div",
        { class: "actions" },
        button("Cancel"),
        hasOthers && button("Skip these"),
        canReplace && button("Replace"),
        keepBoth,
        outdated > 0 && canReplace && button("Merge", "primary"),
      ),
    );
    keepBoth.focus({ preventScroll: true });
  });
}
