import { problemOf } from "../lib/api.js";
import { fill, go, h, refreshWhenFree } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { baseName, gitFiles, isWithin } from "../lib/paths.js";
import { paced } from "../lib/timing.js";
import { formDialog, field, input } from "../parts/forms.js";
import { icon } from "../parts/icons.js";
import { pageHeader } from "../parts/labels.js";
import { Listing } from "../parts/listing.js";
import { liveList } from "../parts/lists.js";
import { breadcrumbs, goneState, pastNotice } from "../parts/location.js";
import { manageButtons, zipLink } from "../parts/manage.js";
import { emptyState, errorNotice, guessNotice } from "../parts/notices.js";
import { canWriteAt, readPathsNotice } from "../parts/readpaths.js";
import { dropZone, uploadButtons } from "../parts/uploads.js";
import { markdownView } from "../views/text.js";
import { filePage } from "./file.js";

/** @typedef {import("../views/text.js").Source} Source */

const pageSize = 200;

/** A folder, or a file, at any version. @param {RepoVisit} visit @returns {Promise<Child>} */
export async function browsePage(visit) {
  const { repo, params, head } = visit;
  const path = (params.get("path") ?? "").replace(/^\/+|\/+$/g, "");
  const version = params.has("version") ? Number(params.get("version")) : undefined;
  const source = { repo, path, version, at: version ?? head };
  if (version !== undefined) visit.onCompaction(() => refreshWhenFree(visit.signal));
  try {
    const [first] = path ? (await repo.get("tree", { path, version: source.at, authors: true, limit: 1 })).items : [];
    if (first?.path === path) return await filePage(visit, source, first);
  } catch (error) {
    if (problemOf(error).status !== 404) throw error;
    // A read path may be a folder that has no files yet.
    if (!visit.readPaths?.includes(path)) {
      const gone = version === undefined && (await goneState(visit, path));
      return gone ? [breadcrumbs(source), gone] : Promise.reject(error);
    }
  }
  return folderPage(visit, source);
}

/** @param {RepoVisit} visit @param {Source} source @returns {Promise<Child>} */
async function folderPage(visit, source) {
  const { repo, path, at } = source;
  const editable = canWriteAt(visit, path) && at === visit.head;
  const listing = new Listing(source, editable);
  return [
    breadcrumbs(source),
    pageHeader(
      h("bdi", {}, baseName(path) || "Files"),
      undefined,
      editable && path && !visit.readPaths?.includes(path) && manageButtons(repo, path, () => listing.shown),
      path
        ? h("a", { class: "button quiet", href: repo.link("history", { path }) }, "History")
        : versionButton(visit, source),
      zipLink(source, [], "quiet"),
      editable && [
        h("a", { class: "button", href: repo.link("edit", { folder: path }) }, "New file"),
        uploadButtons(repo, path),
      ],
    ),
    pastNotice(visit, source),
    readPathsNotice(visit, path),
    await contents(visit, listing),
    editable && dropZone(repo, path),
  ];
}

/** @param {RepoVisit} visit @param {Source} source */
function versionButton({ repo, head }, { version = head }) {
  const choose = () =>
    formDialog({
      title: "Browse an earlier version",
      body: field("Version", input("version", { value: version }), [
        "A number or a name. Or pick one from the ",
        h("a", { href: repo.link("history") }, "history"),
        ".",
      ]),
      confirm: "Browse",
      submit: (values) => go(repo.link("browse", values)),
    });
  return h("button", { class: "quiet", onclick: choose }, icon("history"), `Version ${version}`);
}

/** @param {TreeItem} item */
const isShown = ({ path }) => !gitFiles.includes(path);

/** The filter, the table and the README, which follow new versions. @param {RepoVisit} visit @param {Listing} listing @returns {Promise<Child>} */
async function contents({ params, signal, onVersions, readPaths }, listing) {
  const { source } = listing;
  const { repo, path, version } = source;
  let latest = source.at;
  const filter = h("input", {
    type: "search",
    value: params.get("filter") ?? "",
    maxlength: 300,
    placeholder: "Filter by name",
    "aria-label": "Filter by name",
  });
  const [total, empty, readme] = [
    h("span", { class: "muted", role: "status" }),
    h("div"),
    h("div", { class: "stack" }),
  ];
  const tools = h("div", { class: "folder-tools" }, filter, total);
  /** @param {number} limit @param {string} [cursor] @returns {Promise<Page<TreeItem> & { total?: number, at: number }>} */
  const load = async (limit, cursor) => {
    const at = latest;
    const query = { path, version: at, sorted: true, match: filter.value.trim(), authors: true, limit, cursor };
    const page = await repo.get("tree", query).catch((error) => {
      if (problemOf(error).status !== 404 || !path) throw error;
      // The folder has gone since the page opened, and a new page says where to.
      if (!readPaths?.includes(path)) refreshWhenFree(signal);
      return { items: [] };
    });
    return { ...page, at };
  };
  const { more, reload } = liveList(load, pageSize, (all) => {
    const [items, isFiltered] = [all.items.filter(isShown), !!filter.value.trim()];
    listing.show(items, all.at, !all.next && !isFiltered);
    listing.element.hidden = !items.length;
    tools.hidden = !items.length && !isFiltered && document.activeElement !== filter;
    fill(total, count((all.total ?? 0) - (all.items.length - items.length), "item"));
    fill(empty, !items.length && (isFiltered ? nothingMatches(source, filter.value) : noFiles(listing.editable)));
  });
  const showReadme = async () => fill(readme, await readmeView({ ...source, at: latest }));
  filter.addEventListener("input", () => {
    history.replaceState(history.state, "", repo.link("browse", { path, version, filter: filter.value }));
    reload().catch((error) => fill(empty, errorNotice(error)));
  });
  const [redraw, redrawReadme] = [paced(reload, signal), paced(showReadme, signal)];
  onVersions((versions) => {
    const touched = versions.flatMap(({ changes }) =>
      changes.flatMap((change) => [change.path, change.from ?? change.path]),
    );
    if (version !== undefined || !touched.some((each) => isWithin(each, path))) return;
    latest = versions[versions.length - 1].version;
    redraw();
    if (touched.some(isReadme)) redrawReadme();
  });
  await Promise.all([reload(), showReadme()]);
  return [tools, listing.element, empty, more, readme];
}

/** @param {string} path */
const isReadme = (path) => /^readme\.md$/i.test(baseName(path));

/** The folder is shown even if its README cannot be. @param {Source} source @returns {Promise<Child>} */
async function readmeView(source) {
  const { repo, path, at } = source;
  /** @type {Page<TreeItem>} */
  const { items } = await repo
    .get("tree", { path, version: at, sorted: true, match: "readme.md" })
    .catch(() => ({ items: [] }));
  const readme = items.find((item) => item.type === "file" && item.size < 200_000 && isReadme(item.path));
  const file = readme && (await repo.read("file", { path: readme.path, version: at }).catch(() => undefined));
  return (
    readme &&
    file?.text && [
      file.guessed && guessNotice(),
      h("section", { class: "card paper" }, markdownView({ ...source, path: readme.path }, file.text)),
    ]
  );
}

/** @param {Source} source @param {string} words */
const nothingMatches = ({ repo }, words) =>
  emptyState(
    "search",
    "No name here matches",
    "",
    h("a", { class: "button", href: repo.link("search", { q: words.trim(), mode: "names" }) }, "Look in every folder"),
  );

/** @param {boolean} editable */
const noFiles = (editable) =>
  emptyState(
    "upload",
    "No files yet",
    editable
      ? "Drop files or whole folders anywhere on this page. Bothy reads the text of PDFs and Office files, so that you and your agents can search them."
      : "Files appear here as people and agents add them.",
  );
