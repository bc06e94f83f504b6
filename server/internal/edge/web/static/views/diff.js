import { append, h } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { isImage } from "../lib/paths.js";
import { changeLabel } from "../parts/labels.js";
import { showInParts, paged } from "../parts/lists.js";
import { cellDiff } from "./celldiff.js";
import { rowsOf } from "./patch.js";
import { redline } from "./redline.js";
import { clipped, imageView, maxLineLength } from "./text.js";
import { isWorkbook } from "./workbook.js";

/** @typedef {import("../lib/repo.js").Repo} Repo */
/** @typedef {import("./patch.js").Row} Row */

/**
 * Every file that differs between two versions.
 * @param {Repo} repo @param {{ from?: number, to: number, path?: string }} query @param {(file: FileDiff, from: number) => Child} [actionFor]
 * @returns {Promise<Child>}
 */
export async function differences(repo, query, actionFor) {
  const load = (/** @type {string | undefined} */ cursor) => repo.get("diff", { ...query, limit: 20, cursor });
  const first = await load(undefined);
  if (!first.items.length) return h("p", { class: "muted" }, "No file changed.");
  const list = h("div", { class: "stack" });
  const card = (/** @type {FileDiff} */ file) => {
    const href = repo.link("browse", { path: file.path, version: file.op === "delete" ? first.from : query.to });
    const totals = h(
      "span",
      { class: "totals" },
      file.kind === "document" && !file.changes && file.patch && h("span", { class: "muted" }, "in its text"),
      file.added > 0 && h("span", { class: "plus" }, `+${file.added}`),
      file.removed > 0 && h("span", { class: "minus" }, `−${file.removed}`),
      actionFor?.(file, first.from),
    );
    return h(
      "section",
      { class: "card" },
      h("header", { class: "card-header" }, changeLabel(file, href), totals),
      diffBody(repo, file, first.from, query.to),
    );
  };
  return [list, paged(first, load, (/** @type {FileDiff[]} */ files) => append(list, files.map(card)))];
}

/** @param {Repo} repo @param {FileDiff} file @param {number} from @param {number} [to] It is absent for a preview. @returns {Child} */
export function diffBody(repo, file, from, to) {
  const { path, op, kind, changes } = file;
  /** @param {string} caption @param {number} at */
  const picture = (caption, at) => h("figure", {}, imageView({ repo, path, at }), h("figcaption", {}, caption));
  const pictures =
    isImage(path) &&
    op !== "move" &&
    (to !== undefined || op !== "add") &&
    h(
      "div",
      { class: "pictures" },
      op !== "add" && picture(to === undefined ? "Now" : "Before", from),
      op !== "delete" && to !== undefined && picture("After", to),
    );
  const note = file.note
    ? sentence(file.note)
    : kind === "binary" && op === "modify" && "This kind of file cannot be compared line by line.";
  const opening = pictures || (note && h("p", { class: "muted padded" }, note));
  if (changes && isWorkbook(path)) {
    // The neighbours in a preview come from the present version, unless rows or columns would move.
    const keepsPlaces = op === "modify" && changes.every(({ where = "", gone }) => !gone && /^[A-Z]+\d+$/.test(where));
    const at = to ?? (keepsPlaces ? from : undefined);
    return [opening, cellDiff(at === undefined ? undefined : { repo, path, at }, changes)];
  }
  const rows = rowsOf(file.patch ?? "", file.words ?? []);
  if (changes) return [opening, redline(rows)];
  const body = h("div", { class: "diff" });
  return [opening, body, showInParts(body, rows, 150, rowView)];
}

/** @param {Row} row */
function rowView({ sign, text, number, words }) {
  if (sign === "@" && text) return h("div", { "data-line": "" }, h("strong", {}, h("bdi", {}, text)));
  if (sign === "@") return h("div", { class: "gap", role: "separator", "aria-label": "Unchanged lines left out" });
  if (sign === "\\") return h("div", { "data-line": "" }, h("span", { class: "muted" }, "(no line end)"));
  const tag = sign === "+" ? "ins" : sign === "-" ? "del" : "span";
  return h(
    "div",
    { class: tag, "data-line": number || "" },
    h(tag, {}, words.length ? marked(text, words) : clipped(text)),
  );
}

/**
 * Highlights a line's changed words. A very long line is shown from just before the first of them.
 * @param {string} text @param {WordRange[]} words
 */
function marked(text, words) {
  // The ranges count code points, and count the line's sign.
  const characters = ["", ...text];
  const from = words[0].end > maxLineLength ? Math.max(0, words[0].start - 200) : 0;
  const to = from + maxLineLength;
  const part = (/** @type {number} */ start, /** @type {number} */ end) =>
    characters.slice(start, Math.min(end, to)).join("");
  const shown = words.filter(({ start }) => start < to);
  return [
    from > 0 && "…",
    shown.map(({ start, end }, i) => [part(shown[i - 1]?.end ?? from, start), h("mark", {}, part(start, end))]),
    part(shown.at(-1)?.end ?? from, to),
    characters.length > to && "…",
  ];
}
