// Renaming, moving, deleting and downloading files and folders.

import { problemOf } from "../lib/api.js";
import { go, h, refresh } from "../lib/dom.js";
import { existingItems } from "../lib/existing.js";
import { count, when } from "../lib/format.js";
import { baseName, fold, folderOf, isWithin, join } from "../lib/paths.js";
import { FieldError } from "./fielderrors.js";
import { folderPicker } from "./folderpicker.js";
import { field, formDialog, input } from "./forms.js";
import { icon } from "./icons.js";
import { who } from "./labels.js";
import { showInParts } from "./lists.js";
import { lateFailure, notice, toast } from "./notices.js";
import { previewDialog } from "./preview.js";

/** @typedef {import("../lib/repo.js").Repo} Repo */

/** @typedef {{ repo: Repo, paths: string[], shown: number }} Chosen Paths in one folder, as a page has shown them at some version. */

/** Proxies refuse much longer addresses. */
const maxAddressLength = 7000;

/** @param {string[]} paths */
const nameOf = (paths) => (paths.length === 1 ? baseName(paths[0]) : count(paths.length, "item"));

/** The buttons of a file's or a folder's own page. @param {Repo} repo @param {string} path @param {() => number} shown */
export function manageButtons(repo, path, shown) {
  const button = (/** @type {string} */ label, /** @type {(chosen: Chosen) => void} */ act) =>
    h("button", { class: "quiet", onclick: () => act({ repo, paths: [path], shown: shown() }) }, label);
  return [button("Rename", askToRename), button("Move", askToMove), button("Delete", askToDelete)];
}

/** Shows the outcome: on the same page, unless that was about a path which is now elsewhere. @param {Repo} repo @param {string[]} paths @param {string} next */
function leave(repo, paths, next) {
  if (repo.signal.aborted) return;
  if (paths.includes(new URLSearchParams(location.hash.split("?")[1]).get("path") ?? ""))
    go(repo.link("browse", { path: next }));
  else refresh();
}

/** Moves onto nothing: the API would join two folders of one name. @param {Chosen} chosen @param {(path: string) => string} destinationOf @param {string} message @param {() => void} onDoubt */
async function move(chosen, destinationOf, message, onDoubt) {
  const { repo, paths } = chosen;
  const base = await repo.head();
  const changes = paths.map((path) => ({ op: "move", path, to: destinationOf(path) }));
  const present = await existingItems(repo, [...paths, changes[0].to], { version: base });
  const gone = paths.filter((path) => !present.has(fold(path)));
  if (gone.length) {
    const isAll = gone.length === paths.length;
    if (!isAll) chosen.paths = paths.filter((path) => present.has(fold(path)));
    throw new Error(
      `someone has moved or deleted ${nameOf(gone)} already${isAll ? "" : ". Try again to move the rest"}`,
    );
  }
  const taken = changes.find(({ path, to }) => present.has(fold(to)) && fold(to) !== fold(path));
  if (taken) throw new FieldError("name", `"${taken.to}" is there already. Choose another name or folder`);
  const { version } = await repo.write("submit", { base, on_stale: "replay", message, changes }, { onDoubt });
  toast(`Done, as version ${version}.`);
  leave(repo, paths, changes[0].to);
}

/** @param {Chosen} chosen */
export function askToRename(chosen) {
  const [path] = chosen.paths;
  formDialog({
    title: `Rename ${baseName(path)}`,
    body: field("New name", input("name", { value: baseName(path) })),
    confirm: "Rename",
    submit: (values, onDoubt) => {
      const name = values.name.trim();
      if (name === baseName(path)) throw new FieldError("name", "that is its name already");
      if (!name) throw new FieldError("name", "a name needs more than spaces");
      if (name.includes("/")) throw new FieldError("name", "a name cannot have a slash. Use Move to change the folder");
      return move(chosen, () => join(folderOf(path), name), `Rename ${baseName(path)} to ${name}`, onDoubt);
    },
  });
}

/** @param {Chosen} chosen @param {string} folder @param {() => void} onDoubt */
const moveInto = (chosen, folder, onDoubt) =>
  move(
    chosen,
    (path) => join(folder, baseName(path)),
    `Move ${nameOf(chosen.paths)} to ${folder || "the top folder"}`,
    onDoubt,
  );

/** @param {Chosen} chosen */
export function askToMove(chosen) {
  const { repo, paths } = chosen;
  const from = folderOf(paths[0]);
  const picker = folderPicker({
    project: repo.project,
    repos: [repo.name],
    label: "Move to",
    chosen: [from ? `${repo.name}/${from}` : repo.name],
    single: true,
    excludes: (folder) => paths.some((path) => isWithin(folder, `${repo.name}/${path}`)),
  });
  formDialog({
    title: `Move ${nameOf(paths)}`,
    body: picker.element,
    confirm: "Move here",
    submit: (_, onDoubt) => {
      const folder = picker.chosen()[0].slice(repo.name.length + 1);
      if (folder === from) throw new Error("that is the folder they are in. Choose another");
      return moveInto(chosen, folder, onDoubt);
    },
  });
}

/** @param {Chosen} chosen @param {string} folder */
export function moveByDragging(chosen, folder) {
  const onDoubt = () => toast("The reply was lost, so the move may have been made already. Finding out…");
  moveInto(chosen, folder, onDoubt).catch((error) => lateFailure(`Move ${nameOf(chosen.paths)}`, error));
}

/** @param {Chosen} chosen */
export function askToDelete({ repo, paths, shown }) {
  const folder = folderOf(paths[0]);
  previewDialog(`Delete ${nameOf(paths)}?`, async () => {
    const base = await repo.head();
    const request = { base, on_stale: "replay", allow_mass_delete: true, message: `Delete ${nameOf(paths)}` };
    /** @type {TreeItem[]} */
    const siblings = await repo
      .getAll("tree", { path: folder, version: base, authors: true })
      .catch((error) => (problemOf(error).status === 404 ? [] : Promise.reject(error)));
    const wanted = new Set(paths);
    const present = siblings.filter(({ path }) => wanted.has(path));
    const changes = present.map(({ path }) => ({ op: "delete", path }));
    const files = changes.length ? ((await repo.dryRun("submit", { ...request, changes })).changes ?? []) : [];
    const taken = files.filter(({ op }) => op === "delete");
    const list = h("ul", { class: "card rows" });
    const more = showInParts(list, taken, 8, ({ path }) => h("li", {}, h("bdi", {}, path)));
    const newer = present.flatMap(({ path, changed_by: author }) =>
      author && author.version > shown
        ? h(
            "span",
            { class: "cause" },
            who(author),
            " changed ",
            h("bdi", {}, baseName(path)),
            " ",
            when(author.time),
            ".",
          )
        : [],
    );
    return {
      body: [
        newer.length > 0 && notice("warning", newer.slice(0, 5)),
        present.length < paths.length &&
          notice(
            "info",
            `Someone has moved or deleted ${nameOf(paths.filter((path) => !present.some((each) => each.path === path)))} already.`,
          ),
        taken.length > 0 && [
          h(
            "p",
            {},
            `This deletes ${count(taken.length, "file")}. You can bring ${taken.length === 1 ? "it" : "them"} back from the history.`,
          ),
          list,
          more,
        ],
      ],
      confirm: taken.length ? "Delete" : undefined,
      danger: true,
      apply: async (sending) => {
        const { version, changed } = await repo.write("submit", { ...request, changes }, sending);
        toast(changed ? `Done, as version ${version}.` : "Someone had deleted it already.");
        // A folder goes with its last file.
        const isEmptied = present.length === siblings.length;
        leave(repo, isEmptied ? [...paths, folder] : paths, isEmptied ? "" : folder);
      },
    };
  });
}

/** A link that downloads a folder, or some of its names, as a zip. @param {import("../views/text.js").Source} source @param {string[]} only @param {string} [kind] */
export function zipLink({ repo, path, version }, only, kind = "") {
  const url = new URL(repo.url("archive", { path, version }), location.href);
  only.forEach((each) => url.searchParams.append("only", baseName(each)));
  const onclick = (/** @type {Event} */ event) => {
    if (url.href.length < maxAddressLength) return;
    event.preventDefault();
    toast("That is too many names for one download. Select fewer, or download the whole folder.");
  };
  return h(
    "a",
    { class: `button ${kind}`, href: url.href, download: true, title: "As a zip file", onclick },
    icon("download"),
    "Download",
  );
}
