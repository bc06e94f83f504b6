import { problemOf } from "../lib/api.js";
import { fill, go, h } from "../lib/dom.js";
import { draftsOf, dropDraft, keepDraft, newDraft, shortId, takeOver } from "../lib/drafts.js";
import { baseName, join, labelled } from "../lib/paths.js";
import { saveDraft, settleEarlierSave } from "../lib/saving.js";
import { EditableText } from "../lib/text.js";
import { clashView, copyButton } from "../parts/clash.js";
import { askToDiscard } from "../parts/drafts.js";
import { FieldError } from "../parts/fielderrors.js";
import { field, form, input } from "../parts/forms.js";
import { pageHeader, who } from "../parts/labels.js";
import { breadcrumbs } from "../parts/location.js";
import { emptyState, notice, toast } from "../parts/notices.js";

/** @typedef {import("../lib/drafts.js").Draft} Draft */

/** Edits the file at `path`, makes a new one in `folder`, or goes on with a `draft`. @param {RepoVisit} visit @returns {Promise<Child>} */
export async function editPage(visit) {
  const { repo, params, head } = visit;
  const [path, folder, id] = ["path", "folder", "draft"].map((name) => params.get(name) ?? "");
  const kept = draftsOf(visit).find((each) =>
    id ? shortId(each) === id : each.path === path && each.folder === folder,
  );
  if (id && !kept) return emptyState("file", "This draft has been saved or discarded", "");
  const draft = kept ?? newDraft(visit, path, folder, head);
  const landed = await settleEarlierSave(repo, draft);
  // A draft opens even if the version that it came from is gone.
  const original = await originalOf(repo, draft).catch((error) =>
    kept && problemOf(error).status ? undefined : Promise.reject(error),
  );
  if (!kept && original === undefined) {
    return emptyState(
      "file",
      "This file cannot be edited here",
      "It is too large, or is not UTF-8 text. Download it, change it, and upload it again.",
      h("a", { class: "button", href: repo.link("browse", { path }) }, "Back to the file"),
    );
  }
  const isSaved = landed && new EditableText(original ?? "").shown === draft.text;
  if (isSaved) dropDraft(draft);
  else if (kept && !visit.signal.aborted) {
    takeOver(visit, draft);
    if (id) history.replaceState(history.state, "", repo.link("edit", { draft: shortId(draft) }));
  }
  return [
    breadcrumbs({ repo, path: draft.path || join(draft.folder, "new") }),
    pageHeader(draft.path ? ["Edit ", h("bdi", {}, baseName(draft.path))] : "New file"),
    kept && notice("info", [landed && "Your last save did arrive. ", !isSaved && "This is your unsaved draft."]),
    movesNotice(visit, draft),
    editor(visit, draft, original, !!kept),
  ];
}

/** Returns nothing for a file that cannot be edited. @param {import("../lib/repo.js").Repo} repo @param {Draft} draft */
async function originalOf(repo, { path, base, baseText }) {
  if (!path || baseText !== undefined) return baseText ?? "";
  const { bytes, cut, binary } = await repo.read("file", { path, version: base });
  try {
    return cut || binary ? undefined : new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** Says what others do to the file during the edit. @param {RepoVisit} visit @param {Draft} draft */
function movesNotice({ onVersions, user }, draft) {
  const holder = h("div", { role: "status" });
  let { path } = draft;
  onVersions((versions) => {
    for (const version of versions.filter((each) => each.agent || each.user !== user.name)) {
      const change = version.changes.find((each) => path && (each.from ?? each.path) === path);
      if (!change) continue;
      path = change.path;
      const words =
        change.op === "delete"
          ? " has deleted this file."
          : [
              " has changed this file",
              path !== draft.path && [", which is now ", h("bdi", {}, path)],
              ". Saving keeps their work too.",
            ];
      fill(holder, notice("info", [who(version), words]));
    }
  });
  return holder;
}

/** @param {RepoVisit} visit @param {Draft} draft @param {string | undefined} original @param {boolean} isKept */
function editor({ repo, user, signal }, draft, original, isKept) {
  let saved = new EditableText(original ?? "");
  const box = h("textarea", {
    class: "editor",
    "aria-label": "Text",
    autofocus: !!draft.path,
    spellcheck: "false",
    dir: "auto",
  });
  box.value = draft.text = isKept ? draft.text : saved.shown;
  const name = input("name", { placeholder: "notes.md", autofocus: true, value: draft.name });
  const nameField = !draft.path && field("Name", name);
  const [news, noRoom] = [h("div", { class: "stack" }), h("div")];
  const isUnsaved = () => box.value !== saved.shown || !!draft.sent;
  const discarding = new AbortController();
  const editing = AbortSignal.any([signal, discarding.signal]);
  const remember = () => {
    Object.assign(draft, { text: box.value, name: name.value });
    const isSafe = isUnsaved() ? keepDraft(draft) : (dropDraft(draft), true);
    fill(noRoom, !isSafe && notice("warning", "This browser cannot keep a draft. Save before you leave this page."));
  };
  for (const control of [box, name]) control.addEventListener("input", remember);
  // Another tab may have taken the draft over, and saved or discarded it.
  for (const type of ["pagehide", "bothy:leaving"])
    addEventListener(type, () => isUnsaved() && remember(), { signal: editing });
  addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault(), { signal: editing });

  /** @type {Record<string, string>} */
  const choices = {};
  /** Where the file was deleted, and the version in which the user was told so. */
  let deletion = { path: "", base: 0 };
  /** @type {import("../parts/forms.js").Submit} */
  const save = async ({ message, action }, showDoubt) => {
    if (action === "revive") Object.assign(draft, deletion, { baseText: undefined });
    const stamp = new Date().toISOString().slice(0, 19).replace("T", " ").replaceAll(":", ".");
    const copy = action === "copy" && labelled(draft.path, `${user.name} ${stamp}`);
    const newPath = copy || (draft.path ? undefined : join(draft.folder, name.value.trim()));
    const text = saved.restore(box.value);
    const onDoubt = () => {
      box.readOnly = false;
      showDoubt();
    };
    box.readOnly = true;
    try {
      message ||= `${newPath ? "Add" : "Edit"} ${baseName(newPath ?? draft.path)}`;
      const from = newPath ?? draft.path;
      const result = await saveDraft(repo, draft, { text, message, newPath, original, choices, onDoubt });
      const typedOn = saved.restore(box.value) !== text;
      saved = new EditableText(text);
      if (typedOn) {
        remember();
        if (nameField) nameField.remove();
        return fill(news, notice("info", "Your save did arrive. What you have typed since is not saved yet."));
      }
      dropDraft(draft);
      toast(outcomeOf(result, draft.path !== from && draft.path));
      // Do not navigate if the user has left the page during a slow save.
      if (!signal.aborted) go(repo.link("browse", { path: draft.path }));
    } catch (error) {
      const { code, conflicts: [conflict] = [], head } = problemOf(error);
      const isStuck = !newPath && ["base_compacted", "history_changed", "invalid_request"].includes(code);
      fill(news, isStuck && notice("info", "Your text is still here, and can be saved beside the file.", copyButton()));
      if (!conflict || !head || signal.aborted) throw error;
      if (newPath) throw new FieldError("name", `${newPath} is there already. Choose another name`);
      deletion = { path: conflict.path, base: head.version };
      fill(news, clashView(repo, conflict, { from: draft.base, to: head.version }, choices));
      news.scrollIntoView({ block: "nearest" });
      news.querySelector("input")?.focus({ preventScroll: true });
    } finally {
      box.readOnly = false;
    }
  };
  const saveButton = h("button", { class: "primary" }, "Save");
  box.addEventListener("keydown", (event) => {
    if ((event.ctrlKey || event.metaKey) && ["s", "Enter"].includes(event.key)) {
      event.preventDefault();
      box.form?.requestSubmit(saveButton);
    }
  });
  const leave = async () => {
    discarding.abort();
    const path = draft.path ? await repo.pathNow(draft.path, draft.base).catch(() => draft.path) : draft.folder;
    go(repo.link("browse", { path }));
  };
  const cancel = () => {
    if (box.form?.ariaBusy === "true") return toast("Your save has been sent, and cannot be cancelled.");
    return isUnsaved() ? askToDiscard(draft, leave) : leave();
  };
  return form(
    save,
    [
      // Enter in a field presses the form's first button. This hidden one keeps that from being a conflict's button.
      h("button", { hidden: true }),
      nameField,
      news,
      box,
      noRoom,
      field("What did you change?", input("message", { required: false, placeholder: "Optional, for the history" })),
    ],
    [h("button", { type: "button", onclick: cancel }, "Cancel"), saveButton],
  );
}

/** @param {WriteResult} result @param {string | false} movedTo */
function outcomeOf({ changed, merged, kept_both: keptBoth }, movedTo) {
  if (!changed) return "Nothing changed.";
  if (movedTo) return `Saved in ${movedTo}, where the file has been moved.`;
  if (keptBoth?.length) return "Saved. Someone else added text at the same place, and both were kept, theirs first.";
  return merged.length ? "Saved, and merged with a newer change." : "Saved.";
}
