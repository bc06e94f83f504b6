// A part of a sheet, drawn as a spreadsheet program does. Rows and columns count from 1.

import { h } from "../lib/dom.js";

/** @param {number} column @returns {string} */
export const columnName = (column) =>
  column > 0 ? columnName(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26)) : "";

/** Reads an address such as B4. @param {string} address */
export function positionOf(address) {
  const [, letters, digits] = /^([A-Z]{1,3})(\d+)$/.exec(address) ?? [];
  return letters
    ? { row: Number(digits), column: [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) }
    : undefined;
}

/** @param {number} first @param {number} last */
export const span = (first, last) => Array.from({ length: Math.max(0, last - first + 1) }, (_, i) => first + i);

/**
 * Reads a block of at most 20,000 cells, by address.
 * @param {import("./text.js").Source} source @param {string} sheet @param {number[]} rows @param {number[]} columns Each sorted.
 * @returns {Promise<Map<string, SheetCell>>}
 */
export async function readCells({ repo, path, at }, sheet, rows, columns) {
  const range = `${sheet}!${columnName(columns[0])}${rows[0]}:${columnName(columns[columns.length - 1])}${rows.at(-1)}`;
  /** @type {Page<SheetCell>} */
  const { items } = await repo.get("cells", { path, version: at, range, limit: 20_000 });
  return new Map(items.map((cell) => [cell.cell, cell]));
}

/** @param {SheetCell | undefined} cell */
export function cellView(cell) {
  if (!cell) return h("td");
  // A formula that no program has calculated has no value to show.
  const text = cell.shown ?? cell.value ?? cell.formula;
  return h(
    "td",
    { class: cell.type ? cell.type : "muted", title: cell.line, dir: "auto" },
    text?.slice(0, 500),
    (text?.length ?? 0) > 500 && "…",
  );
}

/** @param {string} label @param {number[]} columns */
export function grid(label, columns) {
  const body = h("tbody");
  const heading = (/** @type {number} */ column) => h("th", { scope: "col" }, columnName(column));
  const head = h("thead", {}, h("tr", {}, h("td"), columns.map(heading)));
  return {
    element: h("div", { class: "grid", tabindex: 0, role: "group", "aria-label": label }, h("table", {}, head, body)),
    /** @param {number} row @param {(address: string) => Child} cellAt */
    addRow: (row, cellAt) =>
      body.appendChild(
        h(
          "tr",
          {},
          h("th", { scope: "row" }, row),
          columns.map((column) => cellAt(columnName(column) + row)),
        ),
      ),
  };
}
