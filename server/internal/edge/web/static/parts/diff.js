import { append, h } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { isImage } from "../lib/paths.js";
import { changeLabel } from "./labels.js";
import { showInParts, paged } from "./lists.js";
import { clipped, imageView, maxLineLength } from "./viewers.js";

/** @typedef {{ sign: string, text: string, number: number, words: WordRange[] }} Row */

/**
 * Every file that differs between two versions.
 * @param {import("../lib/repo.js").Repo} repo @param {{ from?: number, to: number, path?: string }} query
 * @returns {Promise<Child>}
 */
export async function differences(repo, query) {
  const load = (/** @type {string | undefined} */ cursor) => repo.get("diff", { ...query, limit: 20, cursor });
  const first = await load(undefined);
  if (!first.items.length) return h("p", { class: "muted" }, "No file changed.");
  const list = h("div", { class: "stack" });
  return [
    list,
    paged(first, load, (/** @type {FileDiff[]} */ files) =>
      append(
        list,
        files.map((file) => fileDiff(repo, file, first.from, query.to)),
      ),
    ),
  ];
}

/** @param {import("../lib/repo.js").Repo} repo @param {FileDiff} file @param {number} from @param {number} to */
function fileDiff(repo, file, from, to) {
  const href = repo.link("browse", { path: file.path, version: file.op === "delete" ? from : to });
  const totals = h(
    "span",
    { class: "totals" },
    file.kind === "document" && !file.changes && file.patch && h("span", { class: "muted" }, "in its text"),
    file.added > 0 && h("span", { class: "plus" }, `+${file.added}`),
    file.removed > 0 && h("span", { class: "minus" }, `−${file.removed}`),
  );
  const body = h("div", { class: "diff" });
  const more = showInParts(body, rowsOf(file.patch ?? "", file.words ?? []), 150, rowView);
  /** @param {string} caption @param {string} path @param {number} version */
  const picture = (caption, path, version) =>
    h("figure", {}, imageView({ repo, path, version }), h("figcaption", {}, caption));
  const pictures =
    isImage(file.path) &&
    file.op !== "move" &&
    h(
      "div",
      { class: "pictures" },
      file.op !== "add" && picture("Before", file.path, from),
      file.op !== "delete" && picture("After", file.path, to),
    );
  const note = file.note
    ? sentence(file.note)
    : file.kind === "binary" && file.op === "modify" && "This kind of file cannot be compared line by line.";
  return h(
    "section",
    { class: "card" },
    h("header", { class: "card-header" }, changeLabel(file, href), totals),
    pictures || (note && h("p", { class: "muted padded" }, note)),
    body,
    more,
  );
}

/** @param {string} patch Unified hunks. @param {WordRange[]} words */
function rowsOf(patch, words) {
  /** @type {Row[]} */
  const rows = [];
  let number = 0;
  let nextWord = 0;
  let section = "";
  for (const [index, line] of patch.split("\n").entries()) {
    const sign = line[0];
    const firstWord = nextWord;
    while (words[nextWord]?.line === index) nextWord++;
    if (sign === "@") {
      number = Number(/\+(\d+)/.exec(line)?.[1]);
      // A hunk of an Office file names its sheet, heading or slide.
      const heading = line.split("@@").slice(2).join("@@").trim();
      if (heading && heading !== section) rows.push({ sign, text: heading, number: 0, words: [] });
      else if (rows.length) rows.push({ sign, text: "", number: 0, words: [] });
      section = heading;
    } else if (sign === "\\") {
      // Without this, a line that only gained its line end would seem not to have changed.
      if (rows.at(-1)?.sign !== " ") rows.push({ sign, text: "", number: 0, words: [] });
    } else if (sign) {
      const text = line.slice(1).replace(/\r$/, "");
      rows.push({ sign, text, number: sign === "-" ? 0 : number++, words: words.slice(firstWord, nextWord) });
    }
  }
  return rows;
}

/** @param {Row} row */
function rowView({ sign, text, number, words }) {
  if (sign === "@" && text) return h("div", { "data-line": "" }, h("strong", {}, h("bdi", {}, text)));
  if (sign === "@") return h("div", { class: "gap", "aria-label": "Unchanged lines left out" });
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
