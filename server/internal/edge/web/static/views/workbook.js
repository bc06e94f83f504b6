// A workbook as a grid, one sheet at a time.

import { problemOf } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { extensionOf, fold } from "../lib/paths.js";
import { tabs } from "../parts/labels.js";
import { moreButton } from "../parts/lists.js";
import { emptyState } from "../parts/notices.js";
import { cellView, columnName, grid, readCells, span } from "./grid.js";

const rowsAtOnce = 100;
const columnsAtOnce = 100;

/** @param {string} path */
export const isWorkbook = (path) => /^xl[st][xm]$/.test(extensionOf(path));

/**
 * Returns nothing if the file's cells cannot be read, or if a quote that is to be marked is not in a row. Its text is then shown.
 * @param {import("./text.js").Source} source @param {URLSearchParams} params @returns {Promise<Child>}
 */
export async function workbookView(source, params) {
  const { repo, path, version, at } = source;
  /** @type {Sheet[]} */
  const sheets = await repo.get("cells", { path, version: at, limit: 1 }).then(
    (page) => page.sheets ?? [],
    (error) => (problemOf(error).status === 400 ? [] : Promise.reject(error)),
  );
  const quote = params.get("quote");
  // In the parsed text, a row starts with its number.
  const targetRow = Number(/^(\d+): /.exec(quote ?? "")?.[1] ?? 0);
  const sheet = params.has("page") ? sheets[Number(params.get("page")) - 1] : sheets.find(({ hidden }) => !hidden);
  if (!sheet || (quote && !targetRow)) return undefined;
  const page = sheets.indexOf(sheet) + 1;
  const sheetTabs = tabs(
    "Sheets",
    sheets.map((each, i) => [
      [h("bdi", {}, each.name), each.hidden && " (hidden)"],
      repo.link("browse", { path, version, page: i + 1 }),
      each === sheet,
    ]),
  );
  if (!sheet.rows) return [sheetTabs, emptyState("file", "This sheet has no cells", "")];

  const firstColumn = Math.min(sheet.columns, Math.max(1, Math.floor(Number(params.get("column"))) || 1));
  const columns = span(firstColumn, Math.min(sheet.columns, firstColumn + columnsAtOnce - 1));
  const firstRow = targetRow > rowsAtOnce ? Math.min(targetRow, sheet.rows) - 10 : 1;
  const { element, addRow } = grid(`Sheet ${sheet.name}`, columns);
  let next = firstRow;
  const load = async () => {
    const rows = span(next, Math.min(sheet.rows, next + rowsAtOnce - 1));
    const cells = await readCells(source, sheet.name, rows, columns);
    for (const row of rows) {
      const drawn = addRow(row, (address) => cellView(cells.get(address)));
      if (row === targetRow) markHit(drawn, params.get("find") ?? "", columns.length === sheet.columns);
    }
    next += rows.length;
    return next <= sheet.rows;
  };
  const more = (await load()) && moreButton(load, "Show more rows");
  if (quote && !element.querySelector(".target")) return undefined;

  const bar = h(
    "p",
    { class: "formula-bar muted", role: "status" },
    "Click a cell to see its exact value or its formula.",
  );
  element.addEventListener("click", ({ target }) => {
    const cell = target instanceof Element && target.closest("td[title]");
    element.querySelector(".picked")?.classList.remove("picked");
    if (!cell) return;
    cell.classList.add("picked");
    fill(bar, cell.getAttribute("title"));
  });
  const nextColumn = firstColumn + columns.length;
  const link = (/** @type {string} */ text, /** @type {number} */ column) => [
    " · ",
    h("a", { href: repo.link("browse", { path, version, page, column }) }, text),
  ];
  return [
    sheetTabs,
    h("div", { class: "card" }, bar, element),
    h(
      "p",
      { class: "muted" },
      `${count(sheet.rows, "row")}, ${count(sheet.columns, "column")}`,
      (firstRow > 1 || firstColumn > 1) && link("Go to the start", 1),
      nextColumn <= sheet.columns && link(`Columns from ${columnName(nextColumn)}`, nextColumn),
    ),
    more,
  ];
}

/** Marks the cells of a row that hold what was searched for, or else all of them. @param {HTMLTableRowElement} row @param {string} sought @param {boolean} isWhole Otherwise the hit may be in a column that is not shown. */
function markHit(row, sought, isWhole) {
  const filled = [...row.querySelectorAll("td[title]")];
  const holding = (/** @type {string[]} */ words) =>
    filled.filter((cell) => words.some((word) => word && fold(cell.textContent).includes(word)));
  const guesses = isWhole ? [holding(fold(sought).split(/\s+/)), filled] : [];
  const found = [holding([fold(sought)]), ...guesses].find(({ length }) => length);
  found?.forEach((cell) => cell.classList.add("target"));
}
