// A tree of repositories and folders to choose from. Picking, unlike typing, cannot name a folder in the wrong way.

import { get, problemOf } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { baseName, fold, folderOf, isWithin } from "../lib/paths.js";
import { errorNotice } from "./notices.js";

/**
 * @typedef {object} Picking Each path is REPO or REPO/FOLDER.
 * @property {string} project
 * @property {string[]} repos
 * @property {string} label Names the tree for a screen reader.
 * @property {string[]} [chosen]
 * @property {boolean} [single]
 * @property {(path: string) => boolean} [excludes]
 */

/** A folder is listed when it is first opened. @param {Picking} picking @returns {{ element: HTMLElement, chosen: () => string[] }} */
export function folderPicker({ project, repos, label, chosen = [], single, excludes }) {
  const picked = new Set(chosen);
  /** Folders that are shown even if they hold no file yet. */
  const planned = [...chosen];
  /** @param {string} path @param {boolean} isPicked */
  const pick = (path, isPicked) => {
    if (single) picked.clear();
    if (isPicked) picked.add(path);
    else picked.delete(path);
  };

  /** @param {string} path @returns {HTMLElement} */
  function branch(path) {
    const children = h("ul", { hidden: true });
    const list = async () => {
      try {
        const below = planned.filter((each) => each.startsWith(`${path}/`));
        const names = below.map((each) => each.slice(path.length + 1).split("/")[0]);
        const folders = [...new Set([...(await foldersIn(project, path)), ...names])].map((name) => `${path}/${name}`);
        fill(children, folders.filter((each) => !excludes?.(each)).map(branch), newFolder(path, add));
      } catch (error) {
        fill(children, h("li", {}, errorNotice(error)));
      }
    };
    const add = async (/** @type {string} */ name) => {
      planned.push(`${path}/${name}`);
      pick(`${path}/${name}`, true);
      await list();
      [...children.querySelectorAll("input")].find(({ value }) => value === `${path}/${name}`)?.focus();
    };
    const toggle = () => {
      children.hidden = !children.hidden;
      opener.ariaExpanded = String(!children.hidden);
      if (!children.hidden) list();
    };
    const opener = h("button", {
      type: "button",
      class: "quiet opener",
      "aria-label": `Folders in ${path}`,
      "aria-expanded": "false",
      onclick: toggle,
    });
    /** @type {HTMLInputElement} */
    const box = h("input", {
      type: single ? "radio" : "checkbox",
      name: single && "folder",
      value: path,
      checked: picked.has(path),
      "aria-label": path,
      onchange: () => pick(path, box.checked),
    });
    const isOnlyRoot = repos.length === 1 && path === repos[0];
    if (isOnlyRoot || [...picked].some((each) => each !== path && isWithin(each, path))) toggle();
    return h("li", {}, opener, h("label", {}, box, h("bdi", {}, baseName(path))), children);
  }

  const element = h(
    "div",
    { class: "folder-picker", role: "group", "aria-label": label },
    h("ul", {}, repos.map(branch)),
  );
  return { element, chosen: () => [...picked] };

  /** @param {string} parent @param {(name: string) => Promise<void>} add */
  function newFolder(parent, add) {
    // The box belongs to no form, so that Enter in it does not send the dialog's.
    const fault = h("small", { class: "field-error", role: "alert" });
    const box = h("input", {
      form: "none",
      placeholder: "Name",
      "aria-label": `New folder in ${parent}`,
      autocomplete: "off",
    });
    const confirm = async () => {
      const name = box.value.trim();
      if (!name || /[/\\*]|^\.\.?$/.test(name)) return fill(fault, "Type one name, without slashes or stars.");
      /** @type {TreeItem[]} */
      const similar = (await entriesOf(project, parent, { match: name })).items;
      const taken = similar.find((each) => fold(baseName(each.path)) === fold(name));
      if (taken && taken.type !== "dir") return fill(fault, "A file has this name.");
      // Names that differ only in case cannot share a folder, so this can only mean the one that is there.
      const same =
        taken?.path ?? planned.find((each) => folderOf(each) === parent && fold(baseName(each)) === fold(name));
      await add(baseName(same ?? name));
    };
    const tryToAdd = () => confirm().catch((error) => fill(fault, errorNotice(error)));
    box.addEventListener("keydown", (event) => event.key === "Enter" && tryToAdd());
    const start = () => {
      fill(item, box, h("button", { type: "button", onclick: tryToAdd }, "Add"), fault);
      box.focus();
    };
    const item = h(
      "li",
      { class: "new-folder" },
      h(
        "button",
        { type: "button", class: "quiet", "aria-label": `New folder in ${parent}…`, onclick: start },
        "New folder…",
      ),
    );
    return item;
  }
}

/** @param {string} project @param {string} path @param {Query} query @returns {Promise<Page<TreeItem>>} */
function entriesOf(project, path, query) {
  const [repo, ...names] = path.split("/");
  return get(`/repos/${project}/${repo}/tree`, { ...query, path: names.join("/"), sorted: true, limit: 1000 }).catch(
    (error) => (problemOf(error).status === 404 ? { items: [] } : Promise.reject(error)),
  );
}

/** @param {string} project @param {string} path */
async function foldersIn(project, path) {
  const names = [];
  for (let cursor; ;) {
    /** @type {Page<TreeItem>} */
    const { items, next } = await entriesOf(project, path, { cursor });
    const folders = items.filter(({ type }) => type === "dir");
    names.push(...folders.map((folder) => baseName(folder.path)));
    // Folders come first.
    if (!next || folders.length < items.length) return names;
    cursor = next;
  }
}
