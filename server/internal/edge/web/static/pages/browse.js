import { append, fill, go, h } from "../lib/dom.js";
import { size, when } from "../lib/format.js";
import { baseName, extensionOf, isImage, isWithin } from "../lib/paths.js";
import { formDialog, field, input } from "../parts/forms.js";
import { icon } from "../parts/icons.js";
import { pageHeader, who } from "../parts/labels.js";
import { paged, table } from "../parts/lists.js";
import { manageButtons, pastNotice, breadcrumbs } from "../parts/location.js";
import { emptyState, guessNotice, notice } from "../parts/notices.js";
import { canWriteAt, readPathsNotice } from "../parts/readpaths.js";
import { dropZone, uploadButtons } from "../parts/uploads.js";
import { markdownView } from "../parts/viewers.js";
import { filePage } from "./file.js";

/** @typedef {import("../parts/viewers.js").Source} Source */

const pageSize = 200;

/** A folder, or a file, at any version. @param {RepoVisit} visit @returns {Promise<Child>} */
export async function browsePage(visit) {
  const { repo, params, head } = visit;
  const path = (params.get("path") ?? "").replace(/^\/+|\/+$/g, "");
  const source = { repo, path, version: params.has("version") ? Number(params.get("version")) : undefined };
  const list = (/** @type {number} */ version) => repo.get("tree", { path, version, authors: true, limit: pageSize });
  /** @type {Page<TreeItem>} */
  const first = await list(source.version ?? head).catch((error) => {
    // A read path may be a folder that has no files yet.
    if (error.problem?.status === 404 && visit.readPaths?.includes(path)) return { items: [] };
    throw error;
  });
  if (first.items[0]?.path === path) return filePage(visit, source, first.items[0]);

  const editable = canWriteAt(visit, path) && (source.version ?? head) === head;
  const content = h("div", { class: "stack" }, await listing(source, first, editable));
  let latest = head;
  visit.onVersions(async (versions) => {
    const touched = versions.some(({ changes }) =>
      changes.some((change) => [change.path, change.from].some((each) => each && isWithin(each, path))),
    );
    // Do not redraw once the user has loaded more pages, since they would lose their place.
    if (!touched || source.version !== undefined || content.querySelectorAll("tbody tr").length > pageSize) return;
    const { version } = versions[versions.length - 1];
    latest = version;
    const fresh = await list(version)
      .then((page) => listing(source, page, editable))
      .catch(() => notice("warning", "This folder has changed, or is gone."));
    if (version === latest) fill(content, fresh);
  });
  return [
    breadcrumbs(source),
    pageHeader(
      h("bdi", {}, baseName(path) || "Files"),
      undefined,
      editable && path && !visit.readPaths?.includes(path) && manageButtons(visit, path),
      path
        ? h("a", { class: "button quiet", href: repo.link("history", { path }) }, "History")
        : versionButton(visit, source),
      editable && [
        h("a", { class: "button", href: repo.link("edit", { folder: path }) }, "New file"),
        uploadButtons(repo, path),
      ],
    ),
    pastNotice(visit, source),
    readPathsNotice(visit, path),
    content,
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

/** @param {Source} source @param {Page<TreeItem>} first @param {boolean} editable @returns {Promise<Child>} */
async function listing(source, first, editable) {
  const { repo, path, version } = source;
  // These two come with every repository, and mean nothing to someone who does not use Git.
  const isShown = (/** @type {TreeItem} */ item) => item.path !== ".gitattributes" && item.path !== ".gitignore";
  if (!first.items.some(isShown)) {
    return emptyState(
      "upload",
      "No files yet",
      editable
        ? "Drop files or whole folders anywhere on this page. Bothy reads the text of PDFs and Office files, so that you and your agents can search them."
        : "Files appear here as people and agents add them.",
    );
  }
  const { element, body, row } = table(["Name", "~Last changed by", "When", "~Size#"]);
  const entry = (/** @type {TreeItem} */ item) =>
    row(
      h(
        "a",
        { class: "entry", href: repo.link("browse", { path: item.path, version }) },
        icon(iconOf(item)),
        h("bdi", {}, baseName(item.path)),
      ),
      item.changed_by && who(item.changed_by),
      item.changed_by && when(item.changed_by.time),
      item.type !== "dir" && size(item.size),
    );
  const foldersFirst = (/** @type {TreeItem} */ a, /** @type {TreeItem} */ b) =>
    Number(b.type === "dir") - Number(a.type === "dir") ||
    (first.next ? 0 : a.path.localeCompare(b.path, undefined, { numeric: true }));
  const more = paged(
    first,
    (cursor) => repo.get("tree", { path, authors: true, limit: pageSize, cursor }),
    (items) => append(body, items.filter(isShown).sort(foldersFirst).map(entry)),
  );

  const readme = first.items.find(
    (item) => item.type === "file" && item.size < 200_000 && /^readme\.md$/i.test(baseName(item.path)),
  );
  const file = readme && (await repo.read("file", { path: readme.path, version }).catch(() => undefined));
  return [
    element,
    more,
    file?.guessed && guessNotice(),
    readme &&
      file?.text &&
      h("section", { class: "card paper" }, markdownView({ ...source, path: readme.path }, file.text)),
  ];
}

/** @param {TreeItem} item */
function iconOf({ type, path, lfs }) {
  if (type === "dir") return "folder";
  if (isImage(path)) return "image";
  return lfs || ["md", "txt"].includes(extensionOf(path)) ? "document" : "file";
}
