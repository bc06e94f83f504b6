import { fill, h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { emptyState, errorNotice, notice } from "./notices.js";

/** @typedef {import("../lib/repo.js").Repo} Repo */

/**
 * The answer to a question, which fills in once the server's model has written it.
 * @param {Repo} repo @param {string} question
 */
export function answerView(repo, question) {
  const holder = h("div", { class: "stack", "aria-live": "polite" }, notice("info", "Reading the files…"));
  const related = h(
    "a",
    { class: "button", href: repo.link("search", { q: question, mode: "question" }) },
    "Look for related pages",
  );
  repo
    .ask(question)
    .then((answer) => fill(holder, answered(repo, answer, related)))
    .catch((error) => fill(holder, errorNotice(error), h("p", {}, related)));
  return holder;
}

/** @param {Repo} repo @param {Answer} answer @param {Child} related @returns {Child} */
function answered(repo, { answer, answered, citations, dropped_citations: dropped, unread, usage, version }, related) {
  const missed = unread.count > 0 && notice("warning", `${count(unread.count, "file")} could not be read in full.`);
  if (!answered) return [missed, emptyState("search", answer, "", related)];
  const cited = citations.map(({ path, page, line, quote }) =>
    h(
      "li",
      {},
      h(
        "a",
        { href: repo.link("browse", page ? { path, version, page, quote } : { path, version, line, quote }) },
        h("bdi", {}, path),
        page ? `, page ${page}` : `, line ${line}`,
      ),
      h("q", { dir: "auto" }, quote),
    ),
  );
  return [
    missed,
    // The answer is plain text, so that no document can make the model draw a link or an image.
    h("section", { class: "card paper" }, h("p", { class: "parsed", dir: "auto" }, answer)),
    dropped && notice("warning", `The model also gave ${count(dropped, "quote")} that the files do not have.`),
    h("section", { class: "card" }, h("ul", { class: "citations" }, cited)),
    h(
      "p",
      { class: "muted" },
      `A language model wrote this answer, using ${count(usage.input_tokens + usage.output_tokens, "token")}. ` +
        "Bothy checked that each quote is on its page, but not that the answer follows from it.",
    ),
  ];
}
