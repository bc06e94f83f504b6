// What surrounds a page: the top bar and, within a repository, the navigation.

import { get, getAll } from "../lib/api.js";
import { fill, go, h } from "../lib/dom.js";
import { Bookmark } from "../lib/bookmark.js";
import { Repo } from "../lib/repo.js";
import { draftNotices } from "./drafts.js";
import { select } from "./forms.js";
import { icon } from "./icons.js";
import { goLive, Listeners } from "./live.js";
import { agentsAtWork } from "./runs.js";
import { passwordNotice, signOut } from "./signin.js";

/** @type {[page: string, label: string, picture: import("./icons.js").IconName, ...alsoFor: string[]][]} */
const sections = [
  ["browse", "Files", "folder", "edit"],
  ["history", "History", "history", "changes", "tags"],
  ["documents", "Documents", "document"],
  ["search", "Search", "search"],
  ["members", "Members", "person"],
  ["agents", "Agents", "agent"],
  ["audit", "Audit log", "list"],
  ["settings", "Settings", "settings"],
];

function brand() {
  return h(
    "a",
    { class: "brand", href: "#/", "aria-label": "Bothy" },
    h("img", { src: "/icon.svg", alt: "", width: 26, height: 26 }),
    h("span", {}, "Bothy"),
  );
}

/** @param {User | undefined} user @param {...Child} middle */
function topBar(user, ...middle) {
  const skip = h(
    "button",
    { class: "skip", onclick: () => document.querySelector("main")?.focus() },
    "Skip to the content",
  );
  const account = user
    ? [
        h("a", { href: "#/account", "aria-label": user.name }, icon("person"), h("span", { class: "user" }, user.name)),
        h("button", { class: "quiet", onclick: () => signOut(user) }, "Sign out"),
      ]
    : h("a", { href: "#/" }, "Sign in");
  return h(
    "header",
    { class: "top" },
    skip,
    brand(),
    middle,
    h("nav", { "aria-label": "Account" }, h("a", { class: "wide-only", href: "#/api" }, "API"), account),
  );
}

/** @param {User | undefined} user @param {Child} page */
export function plainFrame(user, page) {
  return [topBar(user), h("main", { class: "alone", tabindex: -1 }, passwordNotice(user), page)];
}

/**
 * Loads what every page of a repository needs, and follows its new versions.
 * @param {Visit} visit @param {string} projectName @param {string} repoName @param {string} page
 */
export async function openRepository(visit, projectName, repoName, page) {
  const headOf = (/** @type {string} */ name) => get(`/repos/${projectName}/${name}/head`, {}, visit.signal);
  const listed = getAll(`/projects/${projectName}/repos`, {}, visit.signal);
  /** @type {[Project, Repository[], { version: number, read_paths?: string[] }]} */
  const [project, repositories, { version: head, read_paths: readPaths }] = await Promise.all([
    get(`/projects/${projectName}`, {}, visit.signal),
    listed,
    // Links to a project lead to "files", which read paths may hide.
    headOf(repoName).catch(async (error) => {
      const [first] = await listed;
      if (repoName !== "files" || !first || error.problem?.missing !== "repo") throw error;
      return headOf(first.name);
    }),
  ]);
  const repository = repositories.find(({ name }) => name === repoName.toLowerCase()) ?? repositories[0];
  const repo = new Repo(repository, head, visit.signal);
  const [bookmark, compaction] = await Promise.all([Bookmark.open(repo), repo.get("compaction")]);
  const listeners = new Listeners();
  /** @type {RepoVisit} */
  const repoVisit = {
    ...visit,
    project,
    repositories,
    repo,
    head,
    bookmark,
    compaction,
    canWrite: project.role !== "reader",
    readPaths,
    onVersions: (listener) => listeners.versions.push(listener),
    onCompaction: (listener) => listeners.compaction.push(listener),
    onMinute: (listener) => addEventListener("bothy:minute", listener, { signal: visit.signal }),
  };

  /** @param {Child} content */
  const frame = (content) => {
    const shown = sections.filter(([name]) => name !== "audit" || project.role === "owner");
    const links = shown.map(([name, label, picture, ...alsoFor]) =>
      h(
        "a",
        {
          href: repo.link(name),
          // A phone has no room for it, and reaches it from the settings.
          class: name === "audit" && "wide-only",
          "aria-current": [name, ...alsoFor].includes(page) && "page",
        },
        icon(picture),
        label,
        name === "history" && page !== "history" && unseenCount(repoVisit),
      ),
    );
    return [
      topBar(visit.user, projectSwitcher(repoVisit), page !== "search" && searchBox(repo)),
      h(
        "div",
        { class: "columns" },
        h("nav", { class: "sections", "aria-label": "Project" }, links, agentsAtWork(repoVisit)),
        h(
          "main",
          { tabindex: -1 },
          goLive(repoVisit, listeners),
          passwordNotice(visit.user),
          page !== "edit" && draftNotices(repoVisit),
          content,
        ),
      ),
    ];
  };
  return { repoVisit, frame };
}

/** @param {RepoVisit} visit */
function unseenCount({ repo, head, bookmark: { seen }, readPaths, onVersions }) {
  const element = h("span", { class: "count", title: "Versions that you have not seen" });
  let total = 0;
  const add = (more = 0) => {
    total += more;
    fill(element, total > 0 && (total > 99 ? "99+" : total));
  };
  // With read paths, the numbers of versions have gaps. Without an answer, the count is only too low.
  if (!readPaths) add(Math.max(0, head - seen));
  else if (head > seen)
    repo.get("runs", { seen_version: seen, version: head, limit: 1 }).then(
      ({ unseen }) => add(unseen),
      () => {},
    );
  onVersions((versions) => add(versions.length));
  return element;
}

/** @param {RepoVisit} visit */
function projectSwitcher({ repo, repositories }) {
  const onchange = (/** @type {{ target: HTMLSelectElement }} */ { target }) =>
    go(`#/p/${repo.project}/${target.value}/browse`);
  return h(
    "div",
    { class: "place" },
    h("a", { href: repo.link("browse") }, repo.project),
    repositories.length > 1 &&
      select(
        { "aria-label": "Repository", onchange },
        repositories.map(({ name }) => [name, name]),
        repo.name,
      ),
  );
}

/** @param {Repo} repo */
function searchBox(repo) {
  const box = h("input", {
    type: "search",
    placeholder: "Search files and documents",
    "aria-label": "Search",
    "aria-keyshortcuts": "/",
  });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    go(repo.link("search", { q: box.value }));
  };
  return h("form", { class: "quick-search wide-only", role: "search", onsubmit }, icon("search"), box);
}

/** A page that is one card, such as the one to sign in. @param {string} title @param {...Child} content */
export function gate(title, ...content) {
  return h(
    "main",
    { class: "gate", tabindex: -1 },
    brand(),
    h("div", { class: "card paper stack" }, h("h1", {}, title), content),
  );
}
