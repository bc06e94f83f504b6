// Read paths: the field that sets them, and what a page shows to someone who has them.

import { fill, h } from "../lib/dom.js";
import { isWithin } from "../lib/paths.js";
import { FieldError } from "./fielderrors.js";
import { folderPicker } from "./folderpicker.js";
import { field, select } from "./forms.js";
import { notice } from "./notices.js";

/**
 * Asks whether something is for a whole project or for some of its folders.
 * @param {string} label @param {string} everything What to call the choice without a limit.
 */
export function foldersField(label, everything) {
  const place = h("div", { hidden: true });
  const name = label.toLowerCase().replaceAll(" ", "_");
  const extent = select({ name, onchange: () => (place.hidden = extent.value === "all") }, [
    ["all", everything],
    ["some", "Only some folders"],
  ]);
  const element = h("div", { class: "stack" }, field(label, extent), place);
  /** @type {ReturnType<typeof folderPicker> | undefined} */
  let picker;
  const ticked = () => (extent.value === "all" || element.hidden ? [] : (picker?.chosen() ?? []));
  return {
    element,
    ticked,
    /** @param {string} project @param {Pick<Repository, "name">[]} repositories @param {string[]} [chosen] */
    show(project, repositories, chosen = []) {
      picker = folderPicker({ project, repos: repositories.map((each) => each.name), label, chosen });
      fill(place, picker.element);
      if (chosen.length) [extent.value, place.hidden] = ["some", false];
    },
    /** An empty list means no limit. */
    chosen() {
      if (extent.value === "some" && !element.hidden && !ticked().length)
        throw new FieldError(name, "no folder is chosen. Tick at least one below");
      return ticked();
    },
  };
}

/** @param {string[] | undefined} paths */
export const readPathsNote = (paths) =>
  !!paths?.length && h("small", { class: "under" }, "Sees only ", h("bdi", {}, paths.join(", ")));

/** Whether the user may change a file, or add to a folder. @param {RepoVisit} visit @param {string} path */
export const canWriteAt = ({ canWrite, readPaths }, path) =>
  canWrite && (readPaths?.some((folder) => isWithin(path, folder)) ?? true);

/** Tells someone with read paths where their files are, on a folder above those. @param {RepoVisit} visit @param {string} path */
export function readPathsNotice({ repo, readPaths }, path) {
  return (
    !!readPaths &&
    !readPaths.some((folder) => isWithin(path, folder)) &&
    notice("info", [
      "You have access to ",
      readPaths.map((each, i) => [
        i > 0 && ", ",
        h("a", { href: repo.link("browse", { path: each }) }, h("bdi", {}, each)),
      ]),
      ".",
    ])
  );
}
