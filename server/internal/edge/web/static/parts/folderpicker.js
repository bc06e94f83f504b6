import { getAll } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { errorNotice } from "./notices.js";

/**
 * A tree of a project's repositories and folders, each with a checkbox. A folder is listed when it is first opened.
 * @param {string} project @param {string[]} repos
 * @returns {{ element: HTMLElement, chosen: () => string[] }} Each chosen path is REPO or REPO/FOLDER.
 */
export function folderPicker(project, repos) {
  /** @param {string} repo @param {string} folder @returns {HTMLElement} */
  function branch(repo, folder) {
    const path = folder ? `${repo}/${folder}` : repo;
    const children = h("ul", { hidden: true });
    let isLoaded = false;
    const toggle = async () => {
      children.hidden = !children.hidden;
      opener.ariaExpanded = String(!children.hidden);
      if (isLoaded) return;
      try {
        /** @type {TreeItem[]} */
        const items = await getAll(`/repos/${project}/${repo}/tree`, { path: folder || undefined });
        const folders = items.filter((item) => item.type === "dir").map((item) => branch(repo, item.path));
        fill(children, folders.length > 0 ? folders : h("li", { class: "muted" }, "No folders"));
        isLoaded = true;
      } catch (error) {
        fill(children, h("li", {}, errorNotice(error)));
      }
    };
    const opener = h("button", {
      type: "button",
      class: "quiet",
      "aria-label": `Folders in ${path}`,
      "aria-expanded": "false",
      onclick: toggle,
    });
    const box = h("input", { type: "checkbox", value: path, "aria-label": path });
    return h("li", {}, opener, h("label", {}, box, h("bdi", {}, path.split("/").at(-1))), children);
  }

  const element = h(
    "ul",
    { class: "folder-picker" },
    repos.map((repo) => branch(repo, "")),
  );
  const chosen = () => [...element.querySelectorAll("input")].filter((box) => box.checked).map((box) => box.value);
  return { element, chosen };
}
