import { append, h } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { isImage } from "../lib/paths.js";
import { changeLabel } from "./labels.js";
import { showInParts, paged } from "./lists.js";
import { clipped, imageView } from "./viewers.js";

/** @typedef {{ sign: string, text: string, number: number, counterpart?: string }} Row */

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
    file.kind === "document" && h("span", { class: "muted" }, "in its text"),
    file.added > 0 && h("span", { class: "plus" }, `+${file.added}`),
    file.removed > 0 && h("span", { class: "minus" }, `−${file.removed}`),
  );
  const body = h("div", { class: "diff" });
  const more = showInParts(body, rowsOf(file.patch ?? ""), 150, rowView);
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
    body,
    more,
    pictures || (note && h("p", { class: "muted padded" }, note)),
  );
}

/** @param {string} patch Unified hunks. */
function rowsOf(patch) {
  /** @type {Row[]} */
  const rows = [];
  let number = 0;
  for (const line of patch.split("\n")) {
    const sign = line[0];
    if (sign === "@") {
      number = Number(/\+(\d+)/.exec(line)?.[1]);
      if (rows.length) rows.push({ sign, text: "", number: 0 });
    } else if (sign && sign !== "\\") {
      rows.push({ sign, text: clipped(line.slice(1).replace(/\r$/, "")), number: sign === "-" ? 0 : number++ });
    }
  }
  // Where a block of lines was replaced by the same number of lines, pair each line with its
  // replacement.
  for (const { index, 1: removed, 2: added = "" } of rows
    .map((row) => row.sign)
    .join("")
    .matchAll(/(-+)(\++)?/g)) {
    for (let i = index; removed.length === added.length && i < index + removed.length; i++) {
      const before = rows[i];
      const after = rows[i + removed.length];
      before.counterpart = after.text;
      after.counterpart = before.text;
    }
  }
  return rows;
}

/** @param {Row} row */
function rowView({ sign, text, number, counterpart }) {
  if (sign === "@") return h("div", { class: "gap", "aria-label": "Unchanged lines left out" });
  const tag = sign === "+" ? "ins" : sign === "-" ? "del" : "span";
  return h(
    "div",
    { class: tag, "data-line": number || "" },
    h(tag, {}, counterpart === undefined ? text : emphasized(text, counterpart)),
  );
}

/**
 * Highlights the words that differ: those between the common start and the common end of the two
 * lines.
 * @param {string} text @param {string} counterpart
 */
function emphasized(text, counterpart) {
  const [own, other] = [text, counterpart].map((line) => line.match(/\d+(?:[.,]\d+)*|\p{L}+|[^]/gu) ?? []);
  const shorter = Math.min(own.length, other.length);
  let [start, end] = [0, 0];
  while (start < shorter && own[start] === other[start]) start++;
  while (start + end < shorter && own.at(-1 - end) === other.at(-1 - end)) end++;
  if (start + end === 0) return text;
  const stop = own.length - end;
  return [own.slice(0, start).join(""), h("mark", {}, own.slice(start, stop).join("")), own.slice(stop).join("")];
}
