import { get } from "../lib/api.js";
import { fill, h, refresh } from "../lib/dom.js";
import { downloadedAt } from "../lib/downloads.js";
import { count, sentence, size, when } from "../lib/format.js";
import { fold, join, labelled } from "../lib/paths.js";
import { droppedFiles, isJunk, existingItems, unreadableReason, Uploader } from "../lib/upload.js";
import { closeButton, openDialog } from "./forms.js";
import { icon } from "./icons.js";
import { who } from "./labels.js";
import { showInParts } from "./lists.js";
import { errorNotice, notice, toast } from "./notices.js";
import { editPlaces } from "./places.js";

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
  const closed = new AbortController();
  dialog.addEventListener("close", () => {
    closed.abort();
    refresh();
  });
  addEventListener("beforeunload", (event) => event.preventDefault(), { signal: closed.signal });

  const bar = h("progress", { value: 0, "aria-label": "Upload progress" });
  const uploader = new Uploader(repo, closed.signal, (bytes) => (bar.value = bytes));
  try {
    const picked = await picking;
    const junk = picked.filter(({ path }) => isJunk(path));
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
      const uploads = await resolveNameClashes(repo, waiting, conflicts, content);
      const bytes = uploads.reduce((sum, { file }) => sum + file.size, 0);
      bar.max = uploader.doneBytes + bytes || 1;
      fill(
        content,
        h("p", {}, `Sending ${count(uploads.length, "file")}, ${size(bytes)}…`),
        bar,
        h("div", { class: "actions" }, closeButton("Stop")),
      );
      await uploader.send(uploads);
      const raced = uploader.refused.filter(
        ({ conflict }) => conflict?.theirs.exists && conflict.reason !== "file_folder",
      );
      uploader.refused = uploader.refused.filter((refusal) => !raced.includes(refusal));
      waiting = raced.map(({ upload }) => upload);
      conflicts = raced.flatMap(({ conflict }) => conflict ?? []);
    }
    const summary = [
      `Uploaded ${count(uploader.sent, "file")}.`,
      uploader.merged && `${count(uploader.merged, "file")} merged with newer changes.`,
      uploader.keptBoth &&
        `In ${count(uploader.keptBoth, "file")}, someone else added text at the same place, and both were kept.`,
      junk.length && `Left out ${count(junk.length, "system file")}, such as ${junk[0].file.name}.`,
    ]
      .filter(Boolean)
      .join(" ");
    if (uploader.refused.length)
      return fill(
        content,
        h("p", {}, summary),
        refusals(uploader),
        h("div", { class: "actions" }, closeButton("Close")),
      );
    dialog.close();
    toast(summary);
  } catch (error) {
    fill(
      content,
      h("p", {}, `The upload stopped after ${count(uploader.sent, "file")}.`),
      errorNotice(error),
      uploader.refused.length > 0 && refusals(uploader),
      h("div", { class: "actions" }, closeButton("Close")),
    );
  }
}

/** @param {Uploader} uploader */
function refusals({ refused }) {
  const list = h("ul", { class: "plain" });
  const more = showInParts(list, refused, 20, ({ upload, reason }) =>
    h("li", {}, h("strong", {}, h("bdi", {}, upload.path)), ": ", reason),
  );
  return notice("error", [h("p", {}, `${count(refused.length, "file")} could not be added.`), list, more]);
}

/**
 * Says who last changed each file that would be replaced, and asks what to do.
 * @param {Repo} repo @param {Upload[]} uploads @param {Conflict[]} conflicts Why the last attempt did not merge.
 * @param {Element} content @returns {Promise<Upload[]>}
 */
async function resolveNameClashes(repo, uploads, conflicts, content) {
  const { version } = await get(`${repo.path}/head`);
  const present = await existingItems(
    repo,
    uploads.map(({ path }) => path),
    version,
  );
  const fresh = uploads.filter(({ path }) => !present.has(fold(path))).map(({ path, file }) => ({ path, file }));
  const clashes = uploads.flatMap(({ path, file, choices }) => {
    const old = present.get(fold(path));
    return old ? [{ old, file, downloaded: downloadedAt(repo, old.path), choices: { ...choices } }] : [];
  });
  if (!clashes.length) return fresh;

  const list = h("ul", { class: "card rows" });
  const more = showInParts(list, clashes, 50, ({ old: { path, changed_by: author } }) =>
    h(
      "li",
      {},
      h("bdi", {}, path),
      author && h("span", { class: "muted" }, "last changed by ", who(author), " ", when(author.time)),
    ),
  );
  const outdated = clashes.filter(({ old, downloaded }) => downloaded && downloaded < (old.changed_by?.version ?? 0));
  const choicesOf = (/** @type {string} */ path) => outdated.find(({ old }) => old.path === path)?.choices;
  const choice = await new Promise((choose) => {
    const button = (/** @type {string} */ label, kind = "") =>
      h("button", { class: kind, onclick: () => choose(label) }, label);
    const keepBoth = button("Keep both", outdated.length ? "" : "primary");
    fill(
      content,
      h(
        "p",
        {},
        `${count(clashes.length, "file")} ${clashes.length === 1 ? "is" : "are"} here already. A file that you replace stays in the history.`,
      ),
      list,
      more,
      outdated.length > 0 &&
        h(
          "p",
          {},
          `Others have changed ${count(outdated.length, "file")} since your download. Merge keeps their changes and yours.`,
          outdated.length < clashes.length && " It replaces the other files.",
        ),
      conflicts
        .filter(({ places, path }) => places?.length || choicesOf(path))
        .slice(0, 20)
        .map((conflict) => [
          h("h3", {}, "You both changed ", h("bdi", {}, conflict.path)),
          editPlaces(conflict, choicesOf(conflict.path)) || h("p", {}, sentence(conflict.message)),
        ]),
      h(
        "div",
        { class: "actions" },
        closeButton(),
        fresh.length > 0 && button("Skip these"),
        clashes.every(({ old }) => old.type !== "dir") && button("Replace"),
        keepBoth,
        outdated.length > 0 && clashes.every(({ old }) => old.type !== "dir") && button("Merge", "primary"),
      ),
    );
    keepBoth.focus();
  });
  if (choice === "Skip these") return fresh;
  if (choice === "Merge")
    return [
      ...fresh,
      ...clashes.map((clash) => {
        const { old, file, downloaded, choices } = clash;
        if (!outdated.includes(clash)) return { path: old.path, file, base: version };
        return { path: old.path, file, base: downloaded, choices: Object.keys(choices).length ? choices : undefined };
      }),
    ];
  if (choice === "Replace")
    return [...fresh, ...clashes.map(({ old, file }) => ({ path: old.path, file, base: version }))];
  const taken = new Set([...present.keys(), ...fresh.map(({ path }) => fold(path))]);
  return [
    ...fresh,
    ...clashes.map(({ old, file }) => {
      let number = 2;
      while (taken.has(fold(labelled(old.path, number)))) number++;
      taken.add(fold(labelled(old.path, number)));
      return { path: labelled(old.path, number), file };
    }),
  ];
}
