import { get } from "../lib/api.js";
import { fill, h, refresh } from "../lib/dom.js";
import { droppedFiles, isJunk } from "../lib/dropped.js";
import { count, size } from "../lib/format.js";
import { join } from "../lib/paths.js";
import { unreadableReason, Uploader } from "../lib/upload.js";
import { closeButton, holdOpen, openDialog } from "./forms.js";
import { icon } from "./icons.js";
import { showInParts } from "./lists.js";
import { resolveNameClashes } from "./nameclashes.js";
import { doubtNotice, errorNotice, notice, toast } from "./notices.js";

/** @typedef {import("../lib/repo.js").Repo} Repo */
/** @typedef {import("../lib/upload.js").Upload} Upload */

/** @param {Repo} repo @param {string} folder */
export function uploadButtons(repo, folder) {
  /** @param {string} label @param {boolean} whole */
  const picker = (label, whole) => {
    const chooser = h("input", { type: "file", hidden: true, multiple: true, webkitdirectory: whole });
    chooser.addEventListener("change", () => {
      const picked = [...(chooser.files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
      chooser.value = "";
      upload(repo, folder, picked);
    });
    return [
      chooser,
      h(
        "button",
        { class: whole ? "wide-only" : "primary", onclick: () => chooser.click() },
        !whole && icon("upload"),
        label,
      ),
    ];
  };
  return [picker("Upload a folder", true), picker("Upload files", false)];
}

/** Takes files dropped anywhere in the window, until the user leaves the page. @param {Repo} repo @param {string} folder */
export function dropZone(repo, folder) {
  const cover = h("div", { class: "drop", hidden: true }, icon("upload"), `Drop to add to ${folder || repo.project}`);
  const options = { signal: repo.signal };
  const acceptsDrop = (/** @type {DragEvent} */ event) =>
    !!event.dataTransfer?.types.includes("Files") && !document.querySelector("dialog");
  addEventListener("dragenter", (event) => (cover.hidden = !acceptsDrop(event)), options);
  cover.addEventListener("dragleave", () => (cover.hidden = true));
  addEventListener(
    "drop",
    (event) => {
      cover.hidden = true;
      if (event.dataTransfer && acceptsDrop(event)) upload(repo, folder, droppedFiles(event.dataTransfer));
    },
    options,
  );
  return cover;
}

/** @param {Repo} repo @param {string} folder @param {Picked[] | Promise<Picked[]>} picking */
async function upload(repo, folder, picking) {
  const content = h("div", { class: "form" }, h("p", { class: "muted" }, "Looking at the files…"));
  const dialog = openDialog("Upload", content);
  dialog.classList.add("lasting", "roomy");
  holdOpen(dialog, true);
  const [stopping, finished] = [new AbortController(), new AbortController()];
  dialog.addEventListener("close", () => {
    stopping.abort();
    // The editor has nothing to show of an upload, and would lose its cursor.
    if (!document.querySelector(".editor")) refresh();
  });
  addEventListener("beforeunload", (event) => event.preventDefault(), { signal: finished.signal });

  const bar = h("progress", { value: 0, "aria-label": "Upload progress" });
  const doubt = h("div");
  const stop = () => {
    stopping.abort();
    fill(doubt, notice("info", "Stopping…"));
  };
  const uploader = new Uploader(repo, Infinity, {
    signal: stopping.signal,
    onBytes: (bytes) => {
      bar.value = bytes;
      if (!stopping.signal.aborted) fill(doubt);
    },
    onDoubt: () => stopping.signal.aborted || fill(doubt, doubtNotice()),
  });
  /** @type {Tally} */
  const tally = { wanted: 0, unchanged: 0, skipped: 0, junk: [] };
  /** @type {Child} */
  let failure;
  try {
    const picked = await picking;
    uploader.largestFile = (await get(`${repo.path}/contract`)).max_file_bytes;
    tally.junk = picked.filter(({ path }) => isJunk(path));
    tally.wanted = picked.length - tally.junk.length;
    /** @type {Upload[]} */
    let waiting = [];
    for (const { path, file, unreadable } of picked.filter(({ path }) => !isJunk(path))) {
      const upload = { path: join(folder, path), file };
      if (unreadable) uploader.refused.push({ upload, reason: unreadableReason });
      else waiting.push(upload);
    }
    /** @type {Conflict[]} */
    let conflicts = [];
    // A file that someone changes during the upload comes back as a conflict, and is asked about again.
    while (waiting.length) {
      const { uploads, unchanged } = await resolveNameClashes(repo, waiting, conflicts, content, stopping);
      tally.unchanged += unchanged;
      if (!stopping.signal.aborted) tally.skipped += waiting.length - uploads.length - unchanged;
      const bytes = uploads.reduce((sum, { file }) => sum + file.size, 0);
      bar.max = uploader.doneBytes + bytes || 1;
      fill(
        content,
        h("p", {}, `Sending ${count(uploads.length, "file")}, ${size(bytes)}…`),
        bar,
        doubt,
        h("div", { class: "actions" }, h("button", { onclick: stop }, "Stop")),
      );
      await uploader.send(uploads);
      const raced = uploader.refused.filter(
        ({ conflict }) => conflict?.theirs.exists && conflict.reason !== "file_folder",
      );
      uploader.refused = uploader.refused.filter((refusal) => !raced.includes(refusal));
      waiting = raced.map(({ upload }) => upload);
      conflicts = raced.flatMap(({ conflict }) => conflict ?? []);
    }
  } catch (error) {
    failure = !stopping.signal.aborted && errorNotice(error);
  }
  finished.abort();
  holdOpen(dialog, false);
  const summary = summarise(uploader, tally);
  if (dialog.open && (failure || uploader.refused.length)) {
    const close = closeButton("Close");
    fill(content, h("p", {}, summary), failure, refusals(uploader), h("div", { class: "actions" }, close));
    return close.focus();
  }
  dialog.close();
  toast(summary);
}

/** @typedef {{ wanted: number, unchanged: number, skipped: number, junk: Picked[] }} Tally */

/** @param {Uploader} uploader @param {Tally} tally */
function summarise({ sent, merged, keptBoth, refused }, { wanted, unchanged, skipped, junk }) {
  const unsent = wanted - sent - unchanged - skipped - refused.length;
  return [
    unsent > 0 && `The upload stopped with ${count(unsent, "file")} not sent.`,
    `Uploaded ${count(sent, "file")}.`,
    unchanged && `${count(unchanged, "file")} had not changed.`,
    skipped && `Skipped ${count(skipped, "file")}.`,
    merged && `${count(merged, "file")} merged with newer changes.`,
    keptBoth && `In ${count(keptBoth, "file")}, someone else added text at the same place, and both were kept.`,
    junk.length && `Left out ${count(junk.length, "system file")}, such as ${junk[0].file.name}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** @param {Uploader} uploader */
function refusals({ refused }) {
  const list = h("ul", { class: "plain" });
  const more = showInParts(list, refused, 20, ({ upload, reason }) =>
    h("li", {}, h("strong", {}, h("bdi", {}, upload.path)), ": ", reason),
  );
  return (
    refused.length > 0 &&
    notice("error", [h("p", {}, `${count(refused.length, "file")} could not be added.`), list, more])
  );
}
