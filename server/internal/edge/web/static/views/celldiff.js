// What changed in a workbook, as marked cells among their neighbours.

import { append, h } from "../lib/dom.js";
import { showInParts } from "../parts/lists.js";
import { cellView, grid, positionOf, readCells, span } from "./grid.js";

/** @typedef {import("./text.js").Source} Source */
/** @typedef {DocumentChange & { row: number, column: number }} CellChange */

const rowsAtOnce = 50;
/** The first columns usually say what a row is about. */
const leadingColumns = 6;
const maxColumns = 100;

/** @param {Source | undefined} source The later version, if it exists. @param {DocumentChange[]} changes @returns {Child} */
export function cellDiff(source, changes) {
  return [...Map.groupBy(changes, ({ section = "" }) => section)].map(([sheet, inSheet]) => {
    const cells = inSheet.flatMap((change) => {
      const position = positionOf(change.where ?? "");
      return position ? [{ ...change, ...position }] : [];
    });
    const list = h("ul", { class: "plain" });
    const others = inSheet.filter(({ where }) => !positionOf(where ?? ""));
    const more = showInParts(list, others, 20, (change) =>
      h(
        "li",
        {},
        h("bdi", {}, change.where),
        ": ",
        /^(row|column)s? /.test(change.where ?? "") ? (change.before ?? change.after) : beforeAndAfter(change),
      ),
    );
    const [gone, present] = [cells.filter((cell) => cell.gone), cells.filter((cell) => !cell.gone)];
    return h(
      "div",
      { class: "sheet-diff" },
      h("p", { class: "padded" }, h("strong", {}, h("bdi", {}, sheet || "The workbook"))),
      others.length > 0 && [list, more],
      markedGrids(source, sheet, present),
      gone.length > 0 && [
        h("p", { class: "padded muted" }, "Deleted with their rows, columns or sheet, and shown where they were:"),
        markedGrids(undefined, sheet, gone),
      ],
    );
  });
}

/** @param {DocumentChange} change */
function beforeAndAfter({ before = "", after = "" }) {
  // A format can hide a change, which the exact values then show.
  const [went, came] = asShown(before) === asShown(after) ? [before, after] : [asShown(before), asShown(after)];
  return [went && h("del", { title: before }, went), went && came && " ", came && h("ins", { title: after }, came)];
}

/** A number is given in its format. A text keeps its quotes only where it could be taken for a number or a formula. @param {string} content */
const asShown = (content) =>
  /^[-\d]\S* \(shown as (.*)\)$/.exec(content)?.[1] ??
  /^"(\p{L}(?:[^"\\]|\\["\\])*)"$/u.exec(content)?.[1].replace(/\\(.)/g, "$1") ??
  content;

/** @param {number[]} numbers */
const inOrder = (numbers) => [...new Set(numbers)].sort((a, b) => a - b);

/** @param {Source | undefined} source @param {string} sheet @param {CellChange[]} changes @returns {Child} */
function markedGrids(source, sheet, changes) {
  const byRow = [...Map.groupBy(changes, ({ row }) => row)].sort(([a], [b]) => a - b).map(([, inRow]) => inRow);
  const parts = span(0, Math.ceil(byRow.length / rowsAtOnce) - 1).map((i) =>
    byRow.slice(i * rowsAtOnce, (i + 1) * rowsAtOnce).flat(),
  );
  const holder = h("div");
  return [holder, showInParts(holder, parts, 1, (part) => markedGrid(source, sheet, part))];
}

/** @param {Source | undefined} source @param {string} sheet @param {CellChange[]} changes */
function markedGrid(source, sheet, changes) {
  const changedColumns = inOrder(changes.map(({ column }) => column));
  const leading = source ? span(1, Math.min(leadingColumns, changedColumns[changedColumns.length - 1])) : [];
  const columns = inOrder([...leading, ...changedColumns]);
  const rows = inOrder([...(source ? [1] : []), ...changes.map(({ row }) => row)]);
  const { element, addRow } = grid(`Changed cells of ${sheet}`, columns);
  const changed = new Map(changes.map((change) => [change.where, change]));
  /** @type {Map<string, HTMLElement>} */
  const neighbours = new Map();
  for (const row of rows) {
    addRow(row, (address) => {
      const change = changed.get(address);
      if (change) return h("td", { class: "changed", dir: "auto" }, beforeAndAfter(change));
      return neighbours.set(address, h("td")).get(address);
    });
  }
  if (source)
    fillIn(
      source,
      sheet,
      rows,
      columns.filter((column) => column <= maxColumns),
      neighbours,
    ).catch(() => append(element, h("p", { class: "padded muted" }, "The cells around these could not be read.")));
  return element;
}

/** Each read opens the workbook again, so rows that are near each other share one. @param {Source} source @param {string} sheet @param {number[]} rows @param {number[]} columns @param {Map<string, HTMLElement>} blanks */
async function fillIn(source, sheet, rows, columns, blanks) {
  const blockRows = Math.floor(20_000 / (columns.at(-1) ?? 1));
  for (const block of Map.groupBy(rows, (row) => Math.floor((row - 1) / blockRows)).values())
    for (const [address, cell] of await readCells(source, sheet, block, columns))
      blanks.get(address)?.replaceWith(cellView(cell));
}
