import { append, go, h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { gitFiles } from "../lib/paths.js";
import { answerView } from "../parts/answer.js";
import { select } from "../parts/forms.js";
import { icon } from "../parts/icons.js";
import { describeStatus, pageHeader } from "../parts/labels.js";
import { paged } from "../parts/lists.js";
import { emptyState, errorNotice, notice } from "../parts/notices.js";

/** @typedef {import("../lib/repo.js").Repo} Repo */

const modes = [
  ["", "These words"],
  ["exact", "These words, matching case"],
  ["names", "File names"],
  ["question", "A question"],
  ["ask", "An answer"],
  ["words", "All these words, in any order"],
  ["regex", "A regular expression"],
];

/** @param {RepoVisit} visit @returns {Promise<Child>} */
export async function searchPage({ repo, params }) {
  const [q, mode] = [params.get("q") ?? "", params.get("mode") ?? ""];
  const box = h("input", {
    type: "search",
    name: "q",
    value: q,
    required: true,
    autofocus: !q,
    "aria-label": "Search",
    placeholder: "Words to find, or a question",
  });
  const kind = select({ name: "mode", "aria-label": "Look for" }, modes, mode);
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    go(repo.link("search", { q: box.value, mode: kind.value }));
  };
  return [
    pageHeader("Search"),
    h("form", { class: "search", role: "search", onsubmit }, box, kind, h("button", { class: "primary" }, "Search")),
    q.trim()
      ? await results(repo, q, mode).catch(errorNotice)
      : emptyState(
          "search",
          "Search inside every file",
          "Find exact words in notes, PDFs and Office files, or ask a question to get the most relevant pages.",
        ),
  ];
}

/** @param {Repo} repo @param {string} q @param {string} mode @returns {Promise<Child>} */
async function results(repo, q, mode) {
  if (mode === "ask") return answerView(repo, q);
  if (mode === "names")
    return (
      (await matchingNames(repo, q, 100)) || emptyState("search", "No file has such a name", "Try a part of the name.")
    );
  if (mode !== "") return matchingText(repo, q, mode, false);
  const names = await matchingNames(repo, q, 5);
  return [names, await matchingText(repo, q, mode, !!names)];
}

const glob = gitFiles.map((name) => `!/${name}`);

/** @param {Repo} repo @param {string} q @param {number} limit @returns {Promise<Child>} */
async function matchingNames(repo, q, limit) {
  const load = (/** @type {string | undefined} */ cursor) =>
    repo.get("search", { q, glob, names: true, words: true, limit: cursor ? 100 : limit, cursor });
  /** @type {Results} */
  const first = await load(undefined);
  const list = h("ul", { class: "rows" });
  const entry = (/** @type {Hit} */ { path }) =>
    h(
      "li",
      {},
      h(
        "a",
        { class: "entry", href: repo.link("browse", { path }) },
        icon("file"),
        h("bdi", {}, marked(path, soughtIn(q, "words"))),
      ),
    );
  const more = paged(first, load, (hits) => append(list, hits.map(entry)));
  return (
    first.items.length > 0 &&
    h("section", { class: "card" }, h("h2", { class: "card-header" }, "File names"), list, more)
  );
}

/** @param {Repo} repo @param {string} q @param {string} mode @param {boolean} namesMatched @returns {Promise<Child>} */
async function matchingText(repo, q, mode, namesMatched) {
  const load = (/** @type {string | undefined} */ cursor) =>
    mode === "question"
      ? repo.get("explore", { q, budget_bytes: 8000 })
      : repo.get("search", {
          q,
          glob,
          regex: mode === "regex",
          words: mode === "words",
          ignore_case: mode === "",
          cursor,
        });
  /** @type {Results} */
  const first = await load(undefined);
  if (!first.items.length) {
    const asQuestion =
      mode !== "question" &&
      h("a", { class: "button", href: repo.link("search", { q, mode: "question" }) }, "Look for related pages");
    return [
      unread(repo, first),
      emptyState(
        "search",
        namesMatched ? "Nothing found inside files" : "Nothing found",
        "Try fewer words, or other ones.",
        asQuestion,
      ),
    ];
  }
  // Matches of a regular expression are not highlighted, since a slow expression would freeze the
  // page.
  const sought = mode === "regex" ? [] : soughtIn(q, mode);
  const list = h("div", { class: "stack" });
  let path = "";
  let hits = h("ul");
  const show = (/** @type {Hit} */ hit) => {
    if (hit.path !== path) {
      path = hit.path;
      hits = h("ul", { class: "hits" });
      list.append(
        h(
          "section",
          { class: "card" },
          h(
            "header",
            { class: "card-header" },
            h("a", { class: "entry", href: repo.link("browse", { path }) }, icon("document"), h("bdi", {}, path)),
          ),
          hits,
        ),
      );
    }
    // Of an excerpt, the line that has the most of the question's words is marked.
    const score = (/** @type {string} */ line) =>
      sought.filter((word) => line.toLowerCase().includes(word.toLowerCase())).length;
    const quote = (hit.text ?? hit.excerpt ?? "")
      .split("\n")
      .reduce((best, line) => (score(line) > score(best) ? line : best));
    const href = repo.link(
      "browse",
      hit.page
        ? { path, page: hit.page, quote: quote.slice(0, 400), find: sought.join(" ") }
        : { path, line: hit.line },
    );
    hits.append(
      h(
        "li",
        {},
        h("a", { href }, hit.page ? `Page ${hit.page}` : `Line ${hit.line}`),
        h("span", { dir: "auto" }, marked(hit.text ?? hit.excerpt ?? "", sought)),
      ),
    );
  };
  const missed = first.unread;
  const warning = h("div", { hidden: !missed.count }, unread(repo, first));
  // Each page lists only its own files that are not UTF-8.
  const loadMore = async (/** @type {string | undefined} */ cursor) => {
    /** @type {Results} */
    const page = await load(cursor);
    missed.items.push(...page.unread.items.filter((file) => !missed.items.some((known) => known.path === file.path)));
    missed.count = Math.max(missed.count, page.unread.count, missed.items.length);
    warning.replaceChildren(unread(repo, first) || "");
    warning.hidden = !missed.count;
    return page;
  };
  const unmatched = first.unmatched && notice("warning", `No document matched: ${first.unmatched.join(", ")}.`);
  return [unmatched, warning, list, paged(first, loadMore, (items) => items.forEach(show))];
}

/** @param {string} q @param {string} mode */
function soughtIn(q, mode) {
  if (mode === "question") return q.match(/[\p{L}\p{N}]{4,}/gu) ?? [];
  return mode === "words" ? q.trim().split(/\s+/) : [q];
}

/** @param {string} text @param {string[]} sought */
function marked(text, sought) {
  if (!sought.length) return text;
  const escaped = sought.map((word) => word.normalize("NFC").replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return text.split(new RegExp(`(${escaped.join("|")})`, "i")).map((part, i) => (i % 2 ? h("mark", {}, part) : part));
}

/** @param {Repo} repo @param {Results} results */
function unread(repo, { unread }) {
  return (
    unread.count > 0 &&
    h(
      "details",
      { class: "muted" },
      h("summary", {}, `${count(unread.count, "file")} could not be searched in full, so there may be more.`),
      h(
        "ul",
        { class: "plain disclosed" },
        unread.items.map(({ path, status }) =>
          h(
            "li",
            {},
            describeStatus(status).badge,
            " ",
            h("a", { href: repo.link("browse", { path }) }, h("bdi", {}, path)),
          ),
        ),
      ),
    )
  );
}
