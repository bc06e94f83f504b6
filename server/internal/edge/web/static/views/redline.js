// The changed paragraphs of a Word file or a presentation, with what went struck out and what came underlined.

import { h } from "../lib/dom.js";
import { showInParts } from "../parts/lists.js";

/** @typedef {import("./patch.js").Row} Row */
/** @typedef {{ text: string, isChanged: boolean }} Piece */

/** @param {Row[]} rows @returns {Child} */
export function redline(rows) {
  /** @type {Row[][]} */
  const hunks = [[]];
  for (const row of rows) {
    if (row.sign === "@") hunks.push([]);
    hunks[hunks.length - 1].push(row);
  }
  const body = h("div", { class: "redline" });
  const more = showInParts(
    body,
    hunks.filter(({ length }) => length),
    50,
    (hunk) => {
      const side = (/** @type {string} */ sign) =>
        hunk
          .filter((row) => row.sign === sign)
          .map(withWholeNumbers)
          .flatMap(piecesOf);
      return [
        hunk[0].sign === "@" && hunk[0].text && h("p", { class: "muted" }, h("bdi", {}, hunk[0].text)),
        h("p", { dir: "auto" }, woven(side("-"), side("+"))),
      ];
    },
  );
  return [body, more];
}

/** A number with commas is struck out whole, or 4,000 and 4,400 would read as 4,000400. @param {Row} row @returns {Row} */
function withWholeNumbers({ text, words, ...row }) {
  const characters = ["", ...text];
  const isDigit = (/** @type {number} */ at) => /\d/.test(characters[at] ?? "");
  const inNumber = (/** @type {number} */ at) =>
    isDigit(at) || (/[,.]/.test(characters[at] ?? "") && isDigit(at - 1) && isDigit(at + 1));
  /** @type {WordRange[]} */
  const wider = [];
  for (const word of words) {
    let { start, end } = word;
    while (inNumber(start) && inNumber(start - 1)) start--;
    while (inNumber(end - 1) && inNumber(end)) end++;
    if (start < (wider.at(-1)?.end ?? 0)) start = wider.pop()?.start ?? start;
    wider.push({ ...word, start, end });
  }
  return { ...row, text, words: wider };
}

/** Splits a line into its changed stretches and the single characters between them. @param {Row} row @returns {Piece[]} */
function piecesOf({ text, words }) {
  // The ranges count code points, and count the line's sign.
  const characters = ["", ...text, "\n"];
  const same = (/** @type {number} */ start, /** @type {number} */ end) =>
    characters.slice(start, end).map((each) => ({ text: each, isChanged: false }));
  return [
    ...words.flatMap(({ start, end }, i) => [
      ...same(words[i - 1]?.end ?? 1, start),
      { text: characters.slice(start, end).join(""), isChanged: true },
    ]),
    ...same(words.at(-1)?.end ?? 1, characters.length),
  ];
}

/** Shows two texts as one. If what is unmarked in them is not the same, it shows both whole. @param {Piece[]} before @param {Piece[]} after @returns {Child} */
function woven(before, after) {
  const isKept = (/** @type {Piece} */ { text, isChanged }) => !isChanged && !!text.trim();
  const joined = (/** @type {Piece[]} */ pieces) => pieces.map(({ text }) => text).join("");
  if (!before.length || !after.length || joined(before.filter(isKept)) !== joined(after.filter(isKept)))
    return [
      before.length > 0 && h("del", {}, joined(before).trimEnd()),
      before.length > 0 && after.length > 0 && " ",
      after.length > 0 && h("ins", {}, joined(after).trimEnd()),
    ];
  /** @type {Child[]} */
  const shown = [];
  let [from, to] = [0, 0];
  while (from < before.length || to < after.length) {
    const [oldStart, newStart] = [from, to];
    while (from < before.length && !isKept(before[from])) from++;
    while (to < after.length && !isKept(after[to])) to++;
    shown.push(replaced(joined(before.slice(oldStart, from)), joined(after.slice(newStart, to))), after[to]?.text);
    from++;
    to++;
  }
  return shown;
}

/** Marks all of two stretches but the spaces with which both start or end. @param {string} went @param {string} came @returns {Child} */
function replaced(went, came) {
  const shortest = Math.min(went.length, came.length);
  const isSharedSpace = (/** @type {number} */ at) => went.at(at) === came.at(at) && !went.at(at)?.trim();
  let [lead, trail] = [0, 0];
  while (lead < shortest && isSharedSpace(lead)) lead++;
  while (lead + trail < shortest && isSharedSpace(-1 - trail)) trail++;
  const core = (/** @type {string} */ text) => text.slice(lead, text.length - trail).replaceAll("\n", "¶\n");
  return [
    came.slice(0, lead),
    core(went) && h("del", {}, core(went)),
    core(came) && h("ins", {}, core(came)),
    came.slice(came.length - trail),
  ];
}
