import { append, fill, h } from "../lib/dom.js";
import { count, sentence } from "../lib/format.js";
import { describeStatus } from "./labels.js";
import { showInParts, moreButton } from "./lists.js";
import { emptyState, errorNotice, notice } from "./notices.js";
import { clipped } from "./viewers.js";

/** @typedef {{ firstPage: number, line: number }} Place Where to start. The line is for a document without pages. */

const pagesAtOnce = 10;
const pageMarker = /^--- ((?:page|slide|sheet) [1-9]\d*(?::.*)?) ---\n/m;
/** A word processor's file says how many pages it had, but its text is not divided into them. */
const undividedFormat = /^(do[ct][xm]?|od[tm]|ot[th]|rtf)$/;

/**
 * A document's parsed text, or why it has none. It waits for a document that is still being read.
 * @param {import("./viewers.js").Source} source @param {ManifestItem} item @param {Place} place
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
  const { repo, path, version } = source;
  if (item.metadata.format === "pdf" && item.ocr) append(holder, pagePicture(source, 1));
  const check = async () => {
    const [latest] = (await repo.get("manifest", { path, version, wait: 20 })).items;
    if (latest?.status === "pending") later();
    else if (latest) fill(holder, await whenRead());
  };
  const later = () => setTimeout(() => check().catch((error) => fill(holder, errorNotice(error))), 100);
  if (item.status === "pending") later();
  return holder;
}

/** @param {import("./viewers.js").Source} source @param {ManifestItem} item @param {Place} place */
async function parsedText(source, { metadata, truncated, reason }, { firstPage, line }) {
  const { repo, path, version } = source;
  const total = metadata.pages ?? 0;
  const pages = h("div", { class: "stack" });
  const divided = !undividedFormat.test(metadata.format ?? "");
  const paging = divided && (total > pagesAtOnce || (firstPage > 1 && firstPage <= total));
  let next = Math.min(firstPage, total);
  const load = async () => {
    const last = Math.min(total, next + pagesAtOnce - 1);
    const { text, cut } = await repo.read("text", { path, version, pages: paging && `${next}-${last}` });
    const [opening, ...parts] = text.split(pageMarker);
    append(pages, opening.trim() && pageOfText("", opening, line));
    for (let i = 0; i < parts.length; i += 2) {
      const section = pageOfText(parts[i], parts[i + 1]);
      append(section, metadata.format === "pdf" && pagePicture(source, Number(parts[i].split(" ")[1])));
      append(pages, section);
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

/**
 * A button that shows a page as it is printed. The server draws it only then.
 * @param {import("./viewers.js").Source} source @param {number} page
 */
function pagePicture({ repo, path, version }, page) {
  const holder = h("div", { class: "picture" });
  const show = () => {
    const picture = h("img", { src: repo.url("page", { path, version, page }), alt: `Page ${page}` });
    picture.addEventListener("error", () => fill(holder, notice("warning", "This page could not be drawn.")));
    fill(holder, picture);
  };
  append(holder, h("button", { class: "button quiet", type: "button", onclick: show }, `See page ${page} as printed`));
  return holder;
}

/** @param {string} label @param {string} text @param {number} [targetLine] */
function pageOfText(label, text, targetLine = 0) {
  const body = h("div", { class: "parsed", dir: "auto" });
  const more = showInParts(body, text.trimEnd().split("\n"), 1000 + targetLine, (line, i) =>
    h("span", { class: i + 1 === targetLine && "target" }, `${clipped(line)}\n`),
  );
  return h("section", { class: "card paper" }, label && h("h2", {}, label), body, more);
}
