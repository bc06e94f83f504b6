// What the editor shows when a save meets someone else's change.

import { h } from "../lib/dom.js";
import { count, when } from "../lib/format.js";
import { wordConflict } from "../lib/wording.js";
import { differences } from "../views/diff.js";
import { who } from "./labels.js";
import { lazyDetails } from "./lists.js";
import { notice } from "./notices.js";
import { editPlaces, takesChoices } from "./places.js";

export const copyButton = () => h("button", { name: "action", value: "copy" }, "Save mine as a copy");

/**
 * @param {import("../lib/repo.js").Repo} repo @param {Conflict} conflict @param {{ from: number, to: number }} since The versions that the edit has missed.
 * @param {Record<string, string>} choices @returns {Child}
 */
export function clashView(repo, conflict, since, choices) {
  const { places = [], more_places: more = 0, changed_by: author, theirs } = conflict;
  const someone = author ? who(author) : "Someone";
  /** @param {Child} text @param {Child} [action] */
  const unsaved = (text, action) => notice("warning", [h("strong", {}, "Not saved yet. "), text], copyButton(), action);
  if (!theirs.exists)
    return unsaved(
      [someone, " deleted this file ", author && when(author.time), "."],
      h("button", { name: "action", value: "revive" }, "Bring it back with my text"),
    );
  if (!takesChoices(conflict))
    return [
      unsaved([wordConflict(conflict), " Change your text to fit theirs and save again, or save it as a copy."]),
      lazyDetails("What has changed since you opened it", () => differences(repo, { ...since, path: conflict.path }), {
        open: true,
      }),
    ];
  const wereAllChosen = places.every(({ id = "" }) => choices[id]);
  return [
    unsaved(
      wereAllChosen
        ? "Those choices together would break the file's structure. Choose again."
        : [
            someone,
            ` also changed ${count(places.length + more, "place")} that you changed. Choose what stays, and save again.`,
            " All other changes, yours and theirs, are kept.",
          ],
    ),
    editPlaces(conflict, choices),
    h("div", { class: "actions" }, h("button", { class: "primary" }, "Save with these choices")),
  ];
}
