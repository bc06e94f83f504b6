import { svg } from "../lib/dom.js";

const outlines = {
  agent: "M5 9h14v10H5zM12 9V5m-1 0h2M9.5 13v1.5m5-1.5v1.5M2.5 13v3m19-3v3",
  alert: "M12 4 2.5 20h19zM12 10v4.5m0 2.5v.1",
  document: "M6 3h8l5 5v13H6zM14 3v5h5M9 13h7m-7 4h5",
  download: "M12 4v11m-4-4 4 4 4-4M5 20h14",
  edit: "m4 20 1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
  file: "M6 3h8l5 5v13H6zM14 3v5h5",
  folder: "M3 5h6l2 3h10v11H3z",
  history: "M3.5 12a8.5 8.5 0 1 0 17 0 8.5 8.5 0 0 0-17 0M12 7.5V12l3 2",
  image: "M4 5h16v14H4zm0 11 5-5 4 4 2-2 5 4M15.5 9v.1",
  list: "M9 6h11M9 12h11M9 18h11M4.5 6v.1m0 5.9v.1m0 5.9v.1",
  person: "M8.5 8a3.5 3.5 0 1 0 7 0 3.5 3.5 0 0 0-7 0M5 20c0-7 14-7 14 0",
  plus: "M12 5v14M5 12h14",
  search: "M4 10.5a6.5 6.5 0 1 0 13 0 6.5 6.5 0 0 0-13 0m11.2 4.7L20 20",
  settings: "M4 7h9m4 0h3M4 17h3m4 0h9M13 7a2 2 0 1 0 4 0 2 2 0 0 0-4 0M7 17a2 2 0 1 0 4 0 2 2 0 0 0-4 0",
  undo: "M8 5 4 9l4 4M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  upload: "M12 16V5M8 9l4-4 4 4M5 20h14",
};

/** @typedef {keyof typeof outlines} IconName */

/** @param {IconName} name */
export function icon(name) {
  return svg(
    "svg",
    { class: `icon icon-${name}`, viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: outlines[name] }),
  );
}
