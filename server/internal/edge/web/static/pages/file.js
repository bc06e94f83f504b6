import { problemOf } from "../lib/api.js";
import { rememberDownload } from "../lib/downloads.js";
import { fill, h, refresh } from "../lib/dom.js";
import { size, when } from "../lib/format.js";
import { baseName, extensionOf, isImage, isMarkdown, resolve } from "../lib/paths.js";
import { markQuote } from "../lib/quote.js";
import { authorsView } from "../parts/authors.js";
import { documentView } from "../parts/document.js";
import { icon } from "../parts/icons.js";
import { pageHeader, who } from "../parts/labels.js";
import { manageButtons, pastNotice, breadcrumbs } from "../parts/location.js";
import { emptyState, errorNotice, guessNotice, notice } from "../parts/notices.js";
import { canWriteAt } from "../parts/readpaths.js";
import { codeView, imageView, markdownView, tableView } from "../parts/viewers.js";

/** @typedef {import("../parts/viewers.js").Source} Source */

/** Longer Markdown is shown as plain text, which can be shown a part at a time. */
const maxRenderedLength = 1 << 20;

/** @param {RepoVisit} visit @param {Source} source @param {TreeItem} item @returns {Promise<Child>} */
export async function filePage(visit, source, item) {
  const { repo, path, version } = source;
  const current = canWriteAt(visit, path) && (version ?? visit.head) === visit.head;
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
      current && manageButtons(visit, path),
      h("a", { class: "button quiet", href: repo.link("history", { path }) }, "History"),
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
          href: repo.url("file", { path, version: version ?? visit.head, direct: true }),
          download: baseName(path),
          onclick: () => rememberDownload(repo, path, version ?? visit.head),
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

/** @param {Child} shown @param {string | null} quote A citation's words, which are marked. */
function quoted(shown, quote) {
  if (!quote) return shown;
  const holder = h("div", { class: "stack" }, shown);
  markQuote(holder, quote);
  return holder;
}

/** @param {Source} source @param {TreeItem} item @param {URLSearchParams} params @returns {Promise<Child>} */
async function content(source, item, params) {
  const { repo, path, version } = source;
  if (item.size === 0) return emptyState("file", "This file is empty", "");
  if (item.type === "symlink") {
    const { text } = await repo.read("file", { path, version });
    return emptyState(
      "file",
      "This is a link",
      h("a", { href: repo.link("browse", { path: resolve(path, text), version }) }, text),
    );
  }
  if (isImage(path)) return h("div", { class: "card picture" }, imageView(source));
  /** @type {ManifestItem | undefined} */
  const parsed = (await repo.get("manifest", { path, version })).items[0];
  // A web page with no text, such as one that a script draws, still has its source to show.
  const onlySource = parsed?.status === "no_text" && parsed.metadata.format === "html" && !item.lfs;
  if (parsed && parsed.status !== "unsupported" && parsed.metadata.format !== "text" && !onlySource) {
    const place = { firstPage: Number(params.get("page")) || 1, line: Math.max(0, Number(params.get("line")) || 0) };
    return documentView(source, parsed, place, () => content(source, item, params));
  }

  // A large file may be on a storage host that this page is not allowed to read from.
  const file = await repo
    .read("file", { path, version })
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
  /** @param {string} label @param {boolean} isPlain */
  const tab = (label, isPlain) =>
    h(
      "a",
      { href: repo.link("browse", { path, version, plain: isPlain }), "aria-current": plain === isPlain && "true" },
      label,
    );
  const tabs =
    formatted &&
    h(
      "nav",
      { class: "tabs", "aria-label": "View" },
      tab(isTable ? "Table" : "Formatted", false),
      tab("Plain text", true),
    );
  if (plain) return [notices, tabs, codeView(file.text, Number(params.get("line")))];
  return [
    notices,
    tabs,
    isTable
      ? tableView(file.text)
      : h("article", { class: "card paper" }, markdownView(source, file.text, params.get("anchor") ?? "")),
  ];
}
