import { append, fill, h } from "../lib/dom.js";
import { count, sentence } from "../lib/format.js";
import { describeStatus } from "../parts/labels.js";
import { showInParts, moreButton } from "../parts/lists.js";
import { emptyState, errorNotice, notice } from "../parts/notices.js";
import { clipped } from "./text.js";

/** @typedef {{ firstPage: number, line: number, quote: string }} Place Where to start. The line is for a document without pages. */

const pagesAtOnce = 10;
const pageMarker = /^--- ((?:page|slide|sheet) [1-9]\d*(?::.*)?) ---\n/m;
/** A word processor's file says how many pages it had, but its text is not divided into them. */
const undividedFormat = /^(do[ct][xm]?|od[tm]|ot[th]|rtf)$/;

/**
 * A document's parsed text, or why it has none. It waits for a document that is still being read.
 * @param {import("./text.js").Source} source @param {ManifestItem} item @param {Place} place
 * @param {() => Promise<Child>} whenRead Builds the content that replaces this view once parsing has ended.
 * @returns {Promise<Child>}
 */
export async function documentView(source, item, place, whenRead) {
  if (item.status === "ready") return parsedText(source, item, place);
  const { word, explanation } = describeStatus(item.status);
  const holder = h(
    "div",
    { class: "stack" },
    emptyState("document", word, [explanation, item.reason && h("small", {}, sentence(item.reason))]),
  );
  const { repo, path, at: version } = source;
  if (item.metadata.format === "pdf" && (item.ocr || item.status === "no_text")) {
    const numbers = Array.from({ length: item.metadata.pages || 1 }, (_, i) => i + 1);
    const pictures = h("div", { class: "stack" });
    append(holder, [pictures, showInParts(pictures, numbers, pagesAtOnce, (page) => pagePicture(source, page))]);
  }
  const check = async () => {
    const [latest] = (await repo.get("manifest", { path, version, wait: 20 })).items;
    if (latest?.status === "pending") later();
    else if (latest) fill(holder, await whenRead());
  };
  const later = () => setTimeout(() => check().catch((error) => fill(holder, errorNotice(error))), 100);
  if (item.status === "pending") later();
  return holder;
}

/** @param {import("./text.js").Source} source @param {ManifestItem} item @param {Place} place */
async function parsedText(source, { metadata, truncated, reason }, { firstPage, line, quote }) {
  const { repo, path, version, at } = source;
  const total = metadata.pages ?? 0;
  const pages = h("div", { class: "stack" });
  const divided = !undividedFormat.test(metadata.format ?? "");
  const paging = divided && (total > pagesAtOnce || (firstPage > 1 && firstPage <= total));
  let next = Math.min(firstPage, total);
  const load = async () => {
    const last = Math.min(total, next + pagesAtOnce - 1);
    const { text, cut } = await repo.read("text", { path, version: at, pages: paging && `${next}-${last}` });
    const [opening, ...parts] = text.split(pageMarker);
    append(pages, opening.trim() && pageOfText("", opening, line, quote));
    for (let i = 0; i < parts.length; i += 2) {
      const number = parseInt(parts[i].split(" ")[1]);
      const section = pageOfText(parts[i], parts[i + 1], 0, number === firstPage ? quote : "");
      append(
        pages,
        metadata.format === "pdf" ? h("div", { class: "spread" }, pagePicture(source, number), section) : section,
      );
    }
    append(pages, cut && notice("info", "There is too much text to show here. Download the file to read the rest."));
    next = last + 1;
    return paging && next <= total;
  };
  const more = (await load()) && moreButton(load, "Show more pages");
  const facts = [metadata.title, metadata.author && `by ${metadata.author}`, total && count(total, "page")].filter(
    Boolean,
  );
  return [
    h("p", { class: "muted" }, ["The text that agents read and search", ...facts].join(" · ")),
    reason && notice("warning", [truncated && "Only part of this document was read. ", sentence(reason)]),
    paging &&
      firstPage > 1 &&
      notice(
        "info",
        `From page ${firstPage}.`,
        h("a", { class: "button", href: repo.link("browse", { path, version }) }, "Go to the start"),
      ),
    pages,
    more,
  ];
}

/** A page as it is printed. The server draws it once it is near the screen. @param {import("./text.js").Source} source @param {number} page */
function pagePicture({ repo, path, at: version }, page) {
  const holder = h("div", { class: "card printed" });
  const picture = h("img", {
    loading: "lazy",
    src: repo.url("page", { path, version, page }),
    alt: `Page ${page}, as printed`,
  });
  picture.addEventListener("error", () => fill(holder, notice("warning", `Page ${page} could not be drawn.`)));
  append(
    holder,
    h(
      "a",
      { href: repo.url("page", { path, version, page, width: 2400 }), target: "_blank", title: "Open it larger" },
      picture,
    ),
  );
  return holder;
}

/** @param {string} label @param {string} text @param {number} targetLine @param {string} quote The page is shown at least as far as this. */
function pageOfText(label, text, targetLine, quote) {
  const body = h("div", { class: "parsed", dir: "auto" });
  const lines = text.trimEnd().split("\n");
  const opening = quote.replaceAll("…", "").trim().slice(0, 40);
  const reach = Math.max(targetLine, opening ? lines.findIndex((line) => line.includes(opening)) : 0);
  const more = showInParts(body, lines, 1000 + reach, (line, i) =>
    h("span", { class: i + 1 === targetLine && "target" }, `${clipped(line)}\n`),
  );
  return h("section", { class: "card paper" }, label && h("h2", {}, label), body, more);
}
