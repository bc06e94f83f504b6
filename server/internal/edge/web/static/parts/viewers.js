// The viewers for a file's content. None of them lets the content run as script.

import { dsvFormat } from "../vendor/d3-dsv.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { baseName, extensionOf, resolve } from "../lib/paths.js";
import { showInParts } from "./lists.js";
import { markdown } from "./markdown.js";

/** @typedef {{ repo: import("../lib/repo.js").Repo, path: string, version?: number }} Source No version means the head. */

export const maxLineLength = 5000;
const maxColumns = 200;

/** @param {Source} source @param {string} [alt] */
export function imageView({ repo, path, version }, alt = baseName(path)) {
  const fail = () => image.replaceWith(h("span", { class: "missing" }, `Cannot show the image ${path}`));
  /** @type {HTMLImageElement} */
  const image = h("img", { alt, loading: "lazy", onerror: fail });
  if (extensionOf(path) === "svg") {
    // An SVG shown as an image runs no script. Use a data: URL, since one opened in its own tab has
    // no origin, whereas a blob: URL has this page's.
    repo
      .read("file", { path, version })
      .then(({ text }) => (image.src = `data:image/svg+xml,${encodeURIComponent(text)}`), fail);
  } else {
    image.src = repo.url("file", { path, version });
  }
  return image;
}

/** @param {Source} source @param {string} text @param {string} [anchor] */
export function markdownView({ repo, path, version }, text, anchor) {
  return markdown(text, {
    anchor,
    link: (target, anchor) => repo.link("browse", { path: target ? resolve(path, target) : path, version, anchor }),
    image: (target, alt) => imageView({ repo, path: resolve(path, target), version }, alt),
  });
}

/** @param {string} text @param {number} [targetLine] */
export function codeView(text, targetLine = 0) {
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  const start = targetLine > 1500 && targetLine <= lines.length ? targetLine - 500 : 0;
  const list = h("div", { class: "code" });
  const more = showInParts(list, lines.slice(start), 2000, (line, i) =>
    h(
      "div",
      { "data-line": start + i + 1, class: start + i + 1 === targetLine && "target" },
      h("span", {}, clipped(line)),
    ),
  );
  return [start > 0 && h("p", { class: "muted" }, `From line ${start + 1}.`), h("div", { class: "card" }, list), more];
}

/** @param {string} line */
export const clipped = (line) =>
  line.length > maxLineLength ? `${line.slice(0, maxLineLength)}… (${count(line.length, "character")})` : line;

/** @param {string} text */
export function tableView(text) {
  // Spreadsheets write semicolons where the comma is the decimal mark, so guess the delimiter: take
  // the one that gives the most rows the same number of columns.
  const sample = text.slice(0, 20_000);
  const fit = (/** @type {string} */ delimiter) => {
    const widths = dsvFormat(delimiter)
      .parseRows(sample)
      .slice(0, 50)
      .map((row) => row.length);
    return Math.max(0, ...widths.map((width) => (width > 1 ? widths.filter((other) => other === width).length : 0)));
  };
  const delimiter = ["\t", ";", ","].reduce((best, next) => (fit(next) > fit(best) || !fit(best) ? next : best));
  const [header = [], ...rows] = dsvFormat(delimiter).parseRows(text);
  const isNumber = (/** @type {string | undefined} */ cell) =>
    !!cell && /^[-+(]?[$€£]?\d[\d.,]*[%)]?$/.test(cell.trim());
  /** @param {"th" | "td"} tag @param {string[]} row */
  const cells = (tag, row) =>
    row
      .slice(0, maxColumns)
      .map((cell, i) => h(tag, { class: isNumber(tag === "th" ? rows[0]?.[i] : cell) && "number" }, clipped(cell)));
  const body = h("tbody");
  const more = showInParts(body, rows, 200, (row) => h("tr", {}, cells("td", row)));
  return [
    h(
      "div",
      { class: "card scroll", tabindex: 0 },
      h("table", { class: "list sheet" }, h("thead", {}, h("tr", {}, cells("th", header))), body),
    ),
    h(
      "p",
      { class: "muted" },
      count(rows.length, "row"),
      header.length > maxColumns && `; the first ${maxColumns} columns`,
    ),
    more,
  ];
}
