import { problemOf } from "../lib/api.js";
import { fill, go, h, refresh } from "../lib/dom.js";
import { when } from "../lib/format.js";
import { readStored, writeStored } from "../lib/storage.js";
import { baseName, join, labelled } from "../lib/paths.js";
import { EditableText } from "../lib/text.js";
import { differences } from "../parts/diff.js";
import { field, form, input } from "../parts/forms.js";
import { pageHeader, who } from "../parts/labels.js";
import { breadcrumbs } from "../parts/location.js";
import { emptyState, errorNotice, notice, toast } from "../parts/notices.js";
import { editPlaces } from "../parts/places.js";

/** Edits the file at `path`, or makes a new one in `folder`. @param {RepoVisit} visit @returns {Promise<Child>} */
export async function editPage({ repo, params, head, user, signal }) {
  const [path, folder] = [params.get("path") ?? "", params.get("folder") ?? ""];
  // The draft survives a reload, a wrong click and an expired session. It keeps the version that it
  // was read from as its base.
  const draftKey = `draft.${user.id}.${repo.id}.${path || `${folder}/`}`;
  /** @type {{ text: string, base: number } | null} */
  const draft = readStored("sessionStorage", draftKey);
  const dropDraft = () => writeStored("sessionStorage", draftKey, null);
  const base = draft?.base ?? head;
  const blank = new EditableText("");
  const original = path
    ? await readText(repo, path, base).catch((error) =>
        draft && problemOf(error).status === 410 ? blank : Promise.reject(error),
      )
    : blank;
  const back = repo.link("browse", { path: path || folder });
  if (!original) {
    return emptyState(
      "file",
      "This file cannot be edited here",
      "It is too large, or is not UTF-8 text. Download it, change it, and upload it again.",
      h("a", { class: "button", href: back }, "Back to the file"),
    );
  }

  const box = h(
    "textarea",
    { class: "editor", "aria-label": "Text", autofocus: !!path, spellcheck: "false", dir: "auto" },
    draft?.text ?? original.shown,
  );
  box.addEventListener("input", () => writeStored("sessionStorage", draftKey, { text: box.value, base }));
  box.addEventListener("keydown", (event) => {
    if ((event.ctrlKey || event.metaKey) && ["s", "Enter"].includes(event.key)) {
      event.preventDefault();
      box.form?.requestSubmit(saveButton);
    }
  });
  addEventListener("beforeunload", (event) => box.value !== original.shown && event.preventDefault(), { signal });

  const clash = h("div", { class: "stack" });
  /** The version whose changes the user has been shown in a conflict. */
  let shown = base;
  /** @type {import("../parts/forms.js").Submit} */
  const save = async ({ name, message, action }) => {
    const stamp = new Date().toISOString().slice(0, 19).replace("T", " ").replaceAll(":", ".");
    const target = action === "copy" ? labelled(path, `${user.name} ${stamp}`) : path || join(folder, name.trim());
    const change = {
      op: "put",
      path: target,
      text: original.restore(box.value),
      base: target !== path ? undefined : action === "over" ? shown : base,
    };
    // Lock the box, since anything typed from now on would be neither saved nor kept as a draft.
    box.readOnly = true;
    try {
      const result = await repo.write("submit", {
        message: message || `${target === path ? "Edit" : "Add"} ${baseName(target)}`,
        on_stale: "replay",
        changes: [change],
      });
      dropDraft();
      toast(outcomeOf(result));
      // Do not navigate if the user has left the page during a slow save.
      if (!signal.aborted) go(repo.link("browse", { path: target }));
    } catch (error) {
      box.readOnly = false;
      const { conflicts, head: now } = problemOf(error);
      if (!conflicts?.length || !now) throw error;
      if (target !== path) throw new Error(`${target} is there already. Choose another name`, { cause: error });
      fill(
        clash,
        conflictNotice(conflicts[0]),
        editPlaces(conflicts[0]),
        await differences(repo, { from: base, to: now.version, path }).catch(errorNotice),
      );
      shown = now.version;
      clash.scrollIntoView({ block: "nearest" });
    }
  };
  const saveButton = h("button", { class: "primary" }, "Save");
  const discard = () => {
    dropDraft();
    refresh();
  };
  return [
    breadcrumbs({ repo, path: path || join(folder, "new") }),
    pageHeader(path ? ["Edit ", h("bdi", {}, baseName(path))] : "New file"),
    draft && notice("info", "This is your unsaved draft.", h("button", { onclick: discard }, "Discard it")),
    form(
      save,
      [
        // Enter in a field presses the form's first button. This hidden one keeps that from being a
        // conflict's button.
        h("button", { hidden: true }),
        !path && field("Name", input("name", { placeholder: "notes.md", autofocus: true })),
        clash,
        box,
        field("What did you change?", input("message", { required: false, placeholder: "Optional, for the history" })),
      ],
      [h("a", { class: "button", href: back, onclick: dropDraft }, "Cancel"), saveButton],
    ),
  ];
}

/** @param {import("../lib/repo.js").Repo} repo @param {string} path @param {number} version */
async function readText(repo, path, version) {
  const { bytes, cut, binary } = await repo.read("file", { path, version });
  try {
    return cut || binary
      ? undefined
      : new EditableText(new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes));
  } catch {
    return undefined;
  }
}

/** @param {WriteResult} result */
function outcomeOf({ changed, merged, kept_both: keptBoth }) {
  if (!changed) return "Nothing changed.";
  if (keptBoth?.length) return "Saved. Someone else added text at the same place, and both were kept, theirs first.";
  return merged.length ? "Saved, and merged with a newer change." : "Saved.";
}

/** @param {Conflict} conflict */
function conflictNotice({ changed_by: author, theirs }) {
  return notice(
    "warning",
    [
      h("strong", {}, "Not saved yet. "),
      author
        ? [who(author), theirs.exists ? " changed the same part " : " deleted this file ", when(author.time)]
        : "Someone changed this file",
      ". All their changes are shown below, above your text. Work them into yours and replace their whole file, or keep both files.",
    ],
    h("button", { name: "action", value: "copy" }, "Save mine as a copy"),
    h("button", { name: "action", value: "over" }, "Replace theirs with mine"),
  );
}
