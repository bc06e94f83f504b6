// Who wrote each line of a file, and each sentence or cell of a line that has several authors.

import { append, h } from "../lib/dom.js";
import { when } from "../lib/format.js";
import { who } from "../parts/labels.js";
import { paged, showInParts } from "../parts/lists.js";
import { clipped } from "./text.js";

/** @param {import("./text.js").Source} source @returns {Promise<Child>} */
export async function authorsView({ repo, path, at: version }) {
  const load = (/** @type {string | undefined} */ cursor) =>
    repo.get("blame", { path, version: cursor ? undefined : version, limit: 500, cursor });
  /** @param {Credit} author */
  const credit = (author) =>
    h(
      "p",
      { class: "credit" },
      who(author),
      h(
        "a",
        { href: repo.link("changes", { version: author.version }) },
        `v${author.version}`,
        author.or_earlier && " or earlier",
      ),
      when(author.time),
    );
  /** @param {Credit[]} parts */
  const partsView = (parts) => {
    const list = h("ul", { class: "parts" });
    const more = showInParts(list, parts, 20, (part) =>
      h("li", {}, credit(part), h("bdi", {}, clipped(part.text) || "(empty)")),
    );
    return h("div", { "data-line": "" }, h("div", {}, list, more));
  };

  const list = h("div", { class: "card authors" });
  /** The last run of lines by one version, which the next page may continue. */
  let last = { version: -1, lines: h("div") };
  const more = paged(await load(undefined), load, (/** @type {BlameLine[]} */ lines) => {
    for (const line of lines) {
      if (line.version !== last.version) {
        last = { version: line.version, lines: h("div", { class: "code" }) };
        append(list, h("section", {}, credit(line), last.lines));
      }
      append(last.lines, [
        h("div", { "data-line": line.line }, h("span", {}, clipped(line.text))),
        line.parts && partsView(line.parts),
      ]);
    }
  });
  return [list, more];
}
