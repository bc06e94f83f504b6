// The sentences, cells and values that are in conflict, with what each side has there.

import { h } from "../lib/dom.js";
import { when } from "../lib/format.js";
import { who } from "./labels.js";
import { showInParts } from "./lists.js";

/** @typedef {["base" | "mine" | "theirs", string][]} Sides Which texts to show, in order, each with its label. */

/** @param {Conflict} conflict @param {Record<string, string>} [choices] If given, each place of an Office file offers a choice, which is put there. */
export const editPlaces = (conflict, choices) =>
  placeList(
    conflict,
    [
      ["base", "Before"],
      ["mine", "Yours"],
      ["theirs", "Theirs"],
    ],
    choices,
  );

/** In an undo, the base is the text to take back. @param {Conflict} conflict */
export const undoPlaces = (conflict) =>
  placeList(conflict, [
    ["mine", "Before"],
    ["base", "To undo"],
    ["theirs", "Now"],
  ]);

/** @param {Conflict} conflict @param {Sides} sides @param {Record<string, string>} [choices] @returns {Child} */
function placeList({ places = [] }, sides, choices) {
  const list = h("ul", { class: "places" });
  const more = showInParts(list, places, 5, (place) =>
    h(
      "li",
      { class: "card" },
      h(
        "p",
        { class: "muted" },
        !place.id && place.line > 0 && [`Line ${place.line}`, place.within && ", in "],
        place.within && h("bdi", {}, place.within),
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
      choices && place.id && chooser(place.id, choices),
    ),
  );
  return places.length > 0 && [list, more];
}

/** @param {string} id @param {Record<string, string>} choices */
function chooser(id, choices) {
  const option = (/** @type {string} */ side, /** @type {string} */ label) =>
    h(
      "label",
      { class: "choice" },
      h("input", { type: "radio", name: id, onchange: () => (choices[id] = side) }),
      label,
    );
  return h("div", { class: "actions" }, option("mine", "Keep yours"), option("theirs", "Keep theirs"));
}
