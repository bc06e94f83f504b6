// A folder's table, in which files can be selected and dragged.

import { arrange, fill, h } from "../lib/dom.js";
import { count, size, when } from "../lib/format.js";
import { baseName, extensionOf, isImage } from "../lib/paths.js";
import { icon } from "./icons.js";
import { who } from "./labels.js";
import { table } from "./lists.js";
import { askToDelete, askToMove, askToRename, moveByDragging, zipLink } from "./manage.js";

export class Listing {
  /** @type {Map<string, { row: HTMLTableRowElement, box: HTMLInputElement, drawn: string }>} By path, in the order shown. */
  #rows = new Map();
  /** @type {Set<string>} It outlasts a filter, and rows that new files push off the page. */
  #selected = new Set();
  /** The row that a click with Shift selects from. */
  #anchor = "";
  #bar = h("div", { class: "selection", hidden: true });
  #table = table(["Name", "~Last changed by", "When", "~Size#"]);
  /** @type {HTMLInputElement} */
  #all = h("input", {
    type: "checkbox",
    "aria-label": "Select all",
    onchange: () => this.#select([...this.#rows.keys()], this.#all.checked),
  });
  #isWhole = true;
  /** @type {string[]} */
  #dragged = [];

  /** @param {import("../views/text.js").Source} source @param {boolean} editable */
  constructor(source, editable) {
    this.source = source;
    this.editable = editable;
    /** The version that the rows are from. */
    this.shown = source.at;
    this.#table.head.prepend(
      h("th", { class: "tick", scope: "col" }, this.#all, h("span", { class: "unseen" }, "Selected")),
    );
    this.element = h("div", { class: "stack" }, this.#table.element, this.#bar);
    if (editable) this.#acceptDrags();
  }

  /** @param {TreeItem[]} items @param {number} version @param {boolean} isWhole Whether they are all that the folder has. */
  show(items, version, isWhole) {
    [this.shown, this.#isWhole] = [version, isWhole];
    this.#rows = new Map(items.map((item) => [item.path, this.#rowOf(item)]));
    if (isWhole) this.#selected = new Set([...this.#selected].filter((path) => this.#rows.has(path)));
    arrange(
      this.#table.body,
      [...this.#rows.values()].map(({ row }) => row),
    );
    this.#drawBar();
  }

  /** A row stays the same element for as long as its path is there. @param {TreeItem} item */
  #rowOf(item) {
    const { path, type, changed_by: author } = item;
    const known = this.#rows.get(path) ?? this.#newRow(item);
    const drawn = `${type} ${author?.version}`;
    if (known.drawn !== drawn) {
      const facts = [author && who(author), author && when(author.time), type !== "dir" && size(item.size)];
      facts.forEach((fact, i) => fill(known.row.cells[i + 2], fact));
      if (type === "dir") known.row.dataset.folder = path;
      else delete known.row.dataset.folder;
    }
    return { ...known, drawn };
  }

  /** @param {TreeItem} item */
  #newRow(item) {
    const { repo, version } = this.source;
    const { path } = item;
    const onclick = (/** @type {MouseEvent} */ { shiftKey }) => {
      const paths = [...this.#rows.keys()];
      const ends = [path, shiftKey && this.#rows.has(this.#anchor) ? this.#anchor : path].map((each) =>
        paths.indexOf(each),
      );
      this.#anchor = path;
      this.#select(paths.slice(Math.min(...ends), Math.max(...ends) + 1), box.checked);
    };
    /** @type {HTMLInputElement} */
    const box = h("input", {
      type: "checkbox",
      "aria-label": `Select ${baseName(path)}`,
      checked: this.#selected.has(path),
      onclick,
    });
    const link = h(
      "a",
      { class: "entry", href: repo.link("browse", { path, version }) },
      icon(iconOf(item)),
      h("bdi", {}, baseName(path)),
    );
    const row = this.#table.row(link, "", "", "");
    row.prepend(h("td", { class: "tick" }, h("label", {}, box)));
    row.draggable = this.editable;
    row.addEventListener("dragstart", ({ dataTransfer }) => {
      this.#dragged = box.checked ? [...this.#selected] : [path];
      dataTransfer?.setData("text/plain", this.#dragged.join("\n"));
    });
    return { row, box, drawn: "" };
  }

  /** @param {string[]} paths @param {boolean} checked */
  #select(paths, checked) {
    for (const path of paths) {
      Object.assign(this.#rows.get(path)?.box ?? {}, { checked });
      if (checked) this.#selected.add(path);
      else this.#selected.delete(path);
    }
    this.#drawBar();
  }

  #drawBar() {
    const paths = [...this.#selected];
    const inView = paths.filter((path) => this.#rows.has(path)).length;
    this.#all.checked = inView > 0 && inView === this.#rows.size;
    this.#all.indeterminate = inView > 0 && !this.#all.checked;
    this.#bar.hidden = !paths.length;
    const drawn = JSON.stringify([paths, inView, this.#all.checked, this.#isWhole]);
    if (this.#bar.dataset.drawn === drawn) return;
    this.#bar.dataset.drawn = drawn;
    /** @param {string} label @param {(chosen: import("./manage.js").Chosen) => void} act */
    const button = (label, act) =>
      h("button", { onclick: () => act({ repo: this.source.repo, paths, shown: this.shown }) }, label);
    const isEverything = this.#all.checked && this.#isWhole;
    fill(
      this.#bar,
      h(
        "strong",
        { role: "status" },
        `${count(paths.length, "item")} selected`,
        inView < paths.length
          ? `, ${paths.length - inView} not shown`
          : this.#all.checked && !isEverything && ", of those shown",
      ),
      zipLink(this.source, isEverything && paths.length > 50 ? [] : paths),
      this.editable && [
        paths.length === 1 && button("Rename…", askToRename),
        button("Move…", askToMove),
        button("Delete…", askToDelete),
      ],
      h("button", { class: "quiet", onclick: () => this.#select(paths, false) }, "Clear"),
    );
  }

  /** Rows can be dropped on whatever has a `data-folder`: a folder's row, or a breadcrumb. */
  #acceptDrags() {
    const options = { signal: this.source.repo.signal };
    const targetOf = (/** @type {DragEvent} */ { target }) => {
      const found = this.#dragged.length > 0 && target instanceof Element && target.closest("[data-folder]");
      return found instanceof HTMLElement && !this.#dragged.includes(found.dataset.folder ?? "") ? found : undefined;
    };
    const light = (/** @type {Element | undefined} */ target) => {
      document.querySelector(".receiving")?.classList.remove("receiving");
      target?.classList.add("receiving");
    };
    const end = () => {
      this.#dragged = [];
      light(undefined);
    };
    const over = (/** @type {DragEvent} */ event) => {
      light(targetOf(event));
      if (targetOf(event)) event.preventDefault();
    };
    const drop = (/** @type {DragEvent} */ event) => {
      const folder = targetOf(event)?.dataset.folder;
      if (folder === undefined) return;
      event.preventDefault();
      moveByDragging({ repo: this.source.repo, paths: this.#dragged, shown: this.shown }, folder);
      end();
    };
    addEventListener("dragenter", over, options);
    addEventListener("dragover", over, options);
    addEventListener("drop", drop, options);
    addEventListener("dragend", end, options);
  }
}

/** @param {TreeItem} item */
function iconOf({ type, path, lfs }) {
  if (type === "dir") return "folder";
  if (isImage(path)) return "image";
  return lfs || ["md", "txt"].includes(extensionOf(path)) ? "document" : "file";
}
