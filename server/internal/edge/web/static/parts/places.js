// The sentences, cells and values that are in conflict, with what each side has there.

import { h } from "../lib/dom.js";
import { when } from "../lib/format.js";
import { who } from "./labels.js";
import { showInParts } from "./lists.js";

/** @typedef {["base" | "mine" | "theirs", string][]} Sides Which texts to show, in order, each with its label. */

/** @param {Conflict} conflict */
export const editPlaces = (conflict) =>
  placeList(conflict, [
    ["base", "Before"],
    ["mine", "Yours"],
    ["theirs", "Theirs"],
  ]);

/** In an undo, the base is the text to take back. @param {Conflict} conflict */
export const undoPlaces = (conflict) =>
  placeList(conflict, [
    ["mine", "Before"],
    ["base", "To undo"],
    ["theirs", "Now"],
  ]);

/** @param {Conflict} conflict @param {Sides} sides @returns {Child} */
function placeList({ places = [] }, sides) {
  const list = h("ul", { class: "places" });
  const more = showInParts(list, places, 5, (place) =>
    h(
      "li",
      { class: "card" },
      h(
        "p",
        { class: "muted" },
        `Line ${place.line}`,
        place.within && [", in ", h("bdi", {}, place.within)],
        place.changed_by && [", changed by ", who(place.changed_by), " ", when(place.changed_by.time)],
      ),
      h(
        "dl",
        {},
        sides.map(([side, label]) => [
          h("dt", {}, label),
          h("dd", { dir: "auto" }, place[side].trim() || h("span", { class: "muted" }, "(nothing)")),
        ]),
      ),
    ),
  );
  return places.length > 0 && [list, more];
}
