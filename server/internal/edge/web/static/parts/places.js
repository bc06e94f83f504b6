// The sentences, cells and values that are in conflict, with what each side has there.

import { h } from "../lib/dom.js";
import { count, when } from "../lib/format.js";
import { who } from "./labels.js";
import { showInParts } from "./lists.js";

/** @typedef {"base" | "mine" | "theirs"} Side */

/** @param {Conflict} conflict */
export const takesChoices = ({ places }) => !!places?.[0]?.id;

/** Offers a choice at each place. @param {Conflict} conflict @param {Record<string, string>} choices Gets the side that is chosen, by id. @returns {Child} */
export function editPlaces({ path, places = [], more_places: more }, choices) {
  /** @param {ConflictPlace} place @param {Side} side @param {string} label */
  const option = ({ id = "", ...place }, side, label) =>
    h(
      "label",
      { class: "choice" },
      h("input", {
        type: "radio",
        name: `${id} ${path}`,
        value: side,
        checked: choices[id] === side,
        onchange: () => (choices[id] = side),
      }),
      h("strong", {}, label),
      textAt(place, side),
    );
  const list = h(
    "div",
    { class: "places" },
    places.map((place) =>
      h(
        "fieldset",
        { class: "card" },
        h("legend", { class: "muted" }, whereIs(place)),
        place.base && h("p", { class: "choice" }, h("span", { class: "muted" }, "Before"), textAt(place, "base")),
        option(place, "mine", "Keep yours"),
        option(place, "theirs", "Keep theirs"),
      ),
    ),
  );
  /** @param {Side} side @param {string} label */
  const everywhere = (side, label) => {
    const onclick = () => list.querySelectorAll("input").forEach((radio) => radio.value === side && radio.click());
    return h("button", { type: "button", class: "quiet", onclick }, label);
  };
  return [
    places.length > 2 &&
      h(
        "div",
        { class: "actions" },
        everywhere("mine", "Yours in all of these"),
        everywhere("theirs", "Theirs in all of these"),
      ),
    list,
    !!more &&
      h(
        "p",
        { class: "muted" },
        `After these, there ${more === 1 ? "is" : "are"} ${count(more, "more place")} to settle.`,
      ),
  ];
}

/** In an undo, the base is the text to take back. @param {Conflict} conflict @returns {Child} */
export function undoPlaces({ places = [] }) {
  const list = h("ul", { class: "places" });
  /** @param {ConflictPlace} place @param {Side} side @param {string} label */
  const row = (place, side, label) => [h("dt", {}, label), h("dd", {}, textAt(place, side))];
  const more = showInParts(list, places, 5, (place) =>
    h(
      "li",
      { class: "card" },
      h("p", { class: "muted" }, whereIs(place)),
      h("dl", {}, row(place, "mine", "Before"), row(place, "base", "To undo"), row(place, "theirs", "Now")),
    ),
  );
  return places.length > 0 && [list, more];
}

/** @param {ConflictPlace} place @returns {Child} */
function whereIs({ line, within, changed_by: author }) {
  // A cell's address has its row already.
  const hasLine = line > 0 && !/![A-Z]+\d+$/.test(within ?? "");
  return [
    hasLine && [`Line ${line}`, within && ", in "],
    within && h("bdi", {}, within),
    author && [", changed by ", who(author), " ", when(author.time)],
  ];
}

/** @param {ConflictPlace} place @param {Side} side */
const textAt = (place, side) =>
  h("span", { class: "side", dir: "auto" }, place[side].trim() || h("span", { class: "muted" }, "(nothing)"));
