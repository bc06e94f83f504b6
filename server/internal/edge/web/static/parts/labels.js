import { h } from "../lib/dom.js";
import { icon } from "./icons.js";

/** @param {Child} title @param {Child} [about] @param {...Child} actions */
export function pageHeader(title, about, ...actions) {
  return h(
    "header",
    { class: "page-header" },
    h("div", {}, h("h1", {}, title), about && h("p", { class: "muted" }, about)),
    h("div", { class: "actions" }, actions),
  );
}

/** @param {Child} title @param {...Child} actions */
export function sectionHeader(title, ...actions) {
  return h("header", { class: "section-header" }, h("h2", {}, title), h("div", { class: "actions" }, actions));
}

/** @param {string} label @param {[text: Child, href: string, isCurrent: boolean][]} links */
export const tabs = (label, links) =>
  h(
    "nav",
    { class: "tabs", "aria-label": label },
    links.map(([text, href, isCurrent]) => h("a", { href, "aria-current": isCurrent && "true" }, text)),
  );

/** @param {Child} text @param {string} [tone] */
export const badge = (text, tone = "") => h("span", { class: `badge ${tone}` }, text);

/** Marks work that has been undone, with a link to the version that did it. @param {import("../lib/repo.js").Repo} repo @param {Undone} work */
export function undoneBadge(repo, { undone_in: version, partly_undone: partly }) {
  return (
    !!version &&
    h(
      "a",
      { class: "badge warn", href: repo.link("changes", { version }) },
      `${partly ? "Partly undone" : "Undone"} in v${version}`,
    )
  );
}

/** @param {Version} version */
export const partialBadge = ({ partial }) =>
  !!partial &&
  h(
    "span",
    { class: "badge", title: "Its message is hidden, since it may be about those." },
    "Also changed files that you cannot see",
  );

/**
 * Shows an author. Agents differ from people in icon and text as well as in colour.
 * @param {{ user: string, agent?: string }} author
 */
export function who({ user, agent }) {
  const kind = agent ? "agent" : "person";
  return h(
    "span",
    { class: `who ${kind}`, title: agent ? `An agent working for ${user}` : "A person" },
    icon(kind),
    h("bdi", {}, agent || user),
    agent && h("span", { class: "unseen" }, " (agent)"),
  );
}

/** @type {Record<string, string[] | undefined>} */
const operations = { add: ["Added", "good"], modify: ["Changed"], delete: ["Deleted", "bad"], move: ["Moved"] };

/** @param {PathChange} change @param {string} [href] */
export function changeLabel({ op, path, from }, href) {
  const [word, tone] = operations[op] ?? [op];
  return h(
    "span",
    { class: "change" },
    badge(word, tone),
    h(
      "span",
      {},
      from && [h("bdi", { class: "muted" }, from), " → "],
      href ? h("a", { href }, h("bdi", {}, path)) : h("bdi", {}, path),
    ),
  );
}

/** @type {Record<string, string[] | undefined>} */
const statuses = {
  ready: ["Readable", "good", ""],
  pending: ["Being read", "warn", "Its text will appear here in a moment."],
  no_text: ["No text", "", "It has no text to show or search."],
  encrypted: ["Locked", "warn", "It needs a password. Upload a copy without one to make it searchable."],
  unsupported: ["Not a document", "", "Bothy keeps this kind of file, but cannot read text from it."],
  failed: ["Unreadable", "bad", "Its text could not be read. The file is stored as it came."],
  truncated: ["Partly read", "warn", ""],
  unread_scans: ["Scans not read", "warn", ""],
  binary: ["Not text", "", ""],
  not_utf8: ["Letters guessed", "warn", ""],
};

/** @param {string} status A manifest status. */
export function describeStatus(status) {
  const [word, tone, explanation] = statuses[status] ?? [status, "", ""];
  return { word, explanation, badge: badge(word, tone) };
}
