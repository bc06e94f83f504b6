import { problemOf } from "../lib/api.js";
import { rememberDownload } from "../lib/downloads.js";
import { fill, h, refresh } from "../lib/dom.js";
import { size, when } from "../lib/format.js";
import { baseName, extensionOf, isImage, isMarkdown, resolve } from "../lib/paths.js";
import { markQuote } from "../lib/quote.js";
import { authorsView } from "../views/authors.js";
import { documentView } from "../views/document.js";
import { icon } from "../parts/icons.js";
import { pageHeader, tabs, who } from "../parts/labels.js";
import { breadcrumbs, pastNotice } from "../parts/location.js";
import { manageButtons } from "../parts/manage.js";
import { emptyState, errorNotice, guessNotice, notice } from "../parts/notices.js";
import { canWriteAt } from "../parts/readpaths.js";
import { codeView } from "../views/code.js";
import { imageView, markdownView, tableView } from "../views/text.js";
import { isWorkbook, workbookView } from "../views/workbook.js";

/** @typedef {import("../views/text.js").Source} Source */

/** Longer Markdown is shown as plain text, which can be shown a part at a time. */
const maxRenderedLength = 1 << 20;

/** @param {RepoVisit} visit @param {Source} source @param {TreeItem} item @returns {Promise<Child>} */
export async function filePage(visit, source, item) {
  const { repo, path, version, at } = source;
  const current = canWriteAt(visit, path) && at === visit.head;
  const news = h("div");
  visit.onVersions((versions) => {
    const change = versions.findLast(({ changes }) => changes.some((each) => each.path === path || each.from === path));
    if (change && version === undefined)
      fill(
        news,
        notice(
          "info",
          [who(change), " has just changed this file."],
          h("button", { onclick: refresh }, "Show the latest"),
        ),
      );
  });
  const showsAuthors = visit.params.has("authors");
  const author = item.changed_by;
  const about = [
    size(item.size),
    author && [
      " · ",
      who(author),
      " · ",
      h("a", { href: repo.link("changes", { version: author.version }) }, when(author.time)),
    ],
  ];
  return [
    breadcrumbs(source),
    pageHeader(
      h("bdi", {}, baseName(path)),
      about,
      current && manageButtons(repo, path, () => at),
      h("a", { class: "button quiet", href: repo.link("history", { path }) }, "Earlier versions"),
      item.type === "file" &&
        item.size > 0 &&
        !isImage(path) &&
        h(
          "a",
          { class: "button quiet", href: repo.link("browse", { path, version, authors: !showsAuthors }) },
          showsAuthors ? "Hide authors" : "Authors",
        ),
      current &&
        !item.lfs &&
        item.type === "file" &&
        h("a", { class: "button", href: repo.link("edit", { path }) }, icon("edit"), "Edit"),
      h(
        "a",
        {
          class: "button",
          href: repo.url("file", { path, version: at, direct: true }),
          download: baseName(path),
          onclick: () => rememberDownload(repo, path, at),
        },
        icon("download"),
        "Download",
      ),
    ),
    pastNotice(visit, source),
    news,
    quoted(
      await (showsAuthors ? authorsView(source) : content(source, item, visit.params)).catch(errorNotice),
      visit.params.get("quote"),
    ),
  ];
}

/** @param {Child} shown @param {string | null} quote The words of a citation or a search hit, which are marked. */
function quoted(shown, quote) {
  if (!quote) return shown;
  const holder = h("div", { class: "stack" }, shown);
  // The facts above a document's text may repeat its title.
  if (!holder.querySelector(".target"))
    [...holder.querySelectorAll(".parsed"), holder].some((part) => markQuote(part, quote));
  return holder;
}

/** @param {Source} source @param {TreeItem} item @param {URLSearchParams} params @returns {Promise<Child>} */
async function content(source, item, params) {
  const { repo, path, version, at } = source;
  /** @param {string} label @param {boolean} plain */
  const viewTabs = (label, plain) =>
    tabs("View", [
      [label, repo.link("browse", { path, version }), !plain],
      ["Plain text", repo.link("browse", { path, version, plain: true }), plain],
    ]);
  if (item.size === 0) return emptyState("file", "This file is empty", "");
  if (item.type === "symlink") {
    const { text } = await repo.read("file", { path, version: at });
    return emptyState(
      "file",
      "This is a link",
      h("a", { href: repo.link("browse", { path: resolve(path, text), version }) }, text),
    );
  }
  if (isImage(path)) return h("div", { class: "card picture" }, imageView(source));
  const grid = isWorkbook(path) && !params.has("plain") && (await workbookView(source, params));
  if (grid) return [viewTabs("Grid", false), grid];
  /** @type {ManifestItem | undefined} */
  const parsed = (await repo.get("manifest", { path, version: at })).items[0];
  // A web page with no text, such as one that a script draws, still has its source to show.
  const onlySource = parsed?.status === "no_text" && parsed.metadata.format === "html" && !item.lfs;
  if (parsed && parsed.status !== "unsupported" && parsed.metadata.format !== "text" && !onlySource) {
    const [firstPage, line] = [Number(params.get("page")) || 1, Math.max(0, Number(params.get("line")) || 0)];
    const place = { firstPage, line, quote: params.get("quote") ?? "" };
    return [
      isWorkbook(path) && parsed.status === "ready" && viewTabs("Grid", true),
      await documentView(source, parsed, place, () => content(source, item, params)),
    ];
  }

  // A large file may be on a storage host that this page is not allowed to read from.
  const file = await repo
    .read("file", { path, version: at })
    .catch((error) => (item.lfs && !problemOf(error).status ? undefined : Promise.reject(error)));
  if (!file || file.binary)
    return emptyState("download", "There is no preview of this file", "Download it to open it on your computer.");
  const notices = [
    file.guessed && guessNotice(),
    file.cut && notice("info", `This is the first ${size(file.bytes.length)}. Download the file to read the rest.`),
  ];
  const isTable = ["csv", "tsv"].includes(extensionOf(path));
  const formatted = isTable || (isMarkdown(path) && file.text.length <= maxRenderedLength);
  const plain = !formatted || params.has("line") || params.has("plain");
  const choice = formatted && viewTabs(isTable ? "Table" : "Formatted", plain);
  if (plain) return [notices, choice, await codeView(path, file.text, Number(params.get("line")))];
  return [
    notices,
    choice,
    isTable
      ? tableView(file.text)
      : h("article", { class: "card paper" }, markdownView(source, file.text, params.get("anchor") ?? "")),
  ];
}
