// The viewers for images, Markdown and tables. None of them lets the content run as script.

import { dsvFormat } from "../vendor/d3-dsv.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { baseName, extensionOf, resolve } from "../lib/paths.js";
import { showInParts } from "../parts/lists.js";
import { markdown } from "./markdown.js";

/**
 * @typedef {object} Source
 * @property {import("../lib/repo.js").Repo} repo
 * @property {string} path
 * @property {number} [version] The one that the address names, which links keep.
 * @property {number} at The one that is read, so that all parts of a page are from the same.
 */

export const maxLineLength = 5000;
const maxColumns = 200;

/** @param {Source} source @param {string} [alt] */
export function imageView({ repo, path, at: version }, alt = baseName(path)) {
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
export function markdownView({ repo, path, version, at }, text, anchor) {
  return markdown(text, {
    anchor,
    link: (target, anchor) => repo.link("browse", { path: target ? resolve(path, target) : path, version, anchor }),
    image: (target, alt) => imageView({ repo, path: resolve(path, target), at }, alt),
  });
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
      { class: "card scroll", tabindex: 0, role: "region", "aria-label": "Table" },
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
