// Purging files and texts from every version: a form, a preview, and the outcome.

import { inquire, send } from "../lib/api.js";
import { h, refresh } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { FieldError } from "./fielderrors.js";
import { closeButton, field, formDialog, input, openDialog } from "./forms.js";
import { sectionHeader } from "./labels.js";
import { notice } from "./notices.js";

/** @typedef {import("../lib/repo.js").Repo} Repo */
/** @typedef {{ paths: string[], texts: string[], keep: string[] }} PurgeRequest */

/** The part of the settings page from which an owner purges. @param {Repo} repo @returns {Promise<Child>} */
export async function purgeSettings(repo) {
  const { erasing } = await repo.get("purge").catch(() => ({}));
  return [
    sectionHeader("Purge", h("button", { onclick: () => askWhat(repo) }, "Purge…")),
    h("p", { class: "muted" }, "Remove a file or a leaked text from every version, for good."),
    erasing && notice("warning", "The server is still erasing the last purge from its storage."),
  ];
}

/** @param {string} text */
const lines = (text) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/** @param {string} name */
const linesInput = (name) =>
  h("textarea", { name, rows: 3, autocomplete: "off", autocapitalize: "off", spellcheck: "false" });

/** @param {Repo} repo */
function askWhat(repo) {
  formDialog({
    title: "Purge from every version",
    body: [
      field("Files and folders", linesInput("paths"), "One on each line. A file is followed through its moves."),
      field("Texts", linesInput("texts"), "One on each line, exactly as written. Each becomes [purged]."),
    ],
    confirm: "Preview",
    submit: ({ paths, texts }) => preview(repo, { paths: lines(paths), texts: lines(texts), keep: [] }),
  });
}

/** @param {Repo} repo @param {PurgeRequest} request */
async function preview(repo, request) {
  /** @type {PurgeResult} */
  const found = await inquire(`${repo.path}/purge`, { ...request, dry_run: true });
  if (found.blockers.length) return askAboutBlockers(repo, request, found);
  formDialog({
    title: "Purge for good?",
    body: [
      findings(found),
      notice("warning", "Nothing brings this back. Backups and clones made before now still have it."),
      field("Type “purge” to confirm", input("word")),
    ],
    confirm: "Purge",
    danger: true,
    submit: async ({ word }) => {
      if (word.trim() !== "purge") throw new FieldError("word", "Type “purge” to confirm.");
      showOutcome(await send("POST", `${repo.path}/purge`, request));
    },
  }).classList.add("purge");
}

/** @param {Repo} repo @param {PurgeRequest} request @param {PurgeResult} found */
function askAboutBlockers(repo, request, { blockers }) {
  const choice = (/** @type {PurgeFinding} */ { path, message }, /** @type {number} */ i) =>
    path
      ? field(
          message,
          h(
            "select",
            { name: `choice${i}`, required: true },
            h("option", { value: "" }, "Choose…"),
            h("option", { value: "paths" }, "Purge this file too"),
            h("option", { value: "keep" }, "Keep it as it is"),
          ),
        )
      : notice("error", `Delete this tag first: ${message}.`);
  formDialog({
    title: "Copies would remain",
    body: blockers.map(choice),
    confirm: "Preview again",
    submit: (values) => {
      const chosen = (/** @type {string} */ list) =>
        blockers.flatMap(({ path }, i) => (path && values[`choice${i}`] === list ? [path] : []));
      return preview(repo, {
        ...request,
        paths: [...request.paths, ...chosen("paths")],
        keep: [...request.keep, ...chosen("keep")],
      });
    },
  });
}

/** @param {PurgeResult} found @returns {Child} */
function findings({ removed, edited, renamed, messages, kept, unread, notes }) {
  const list = (/** @type {string} */ title, /** @type {string[]} */ items) =>
    items.length > 0 &&
    h(
      "div",
      {},
      h("strong", {}, title),
      h(
        "ul",
        {},
        items.map((item) => h("li", {}, h("bdi", {}, item))),
      ),
    );
  const explained = (/** @type {PurgeFinding[]} */ some) => some.map(({ message }) => message);
  return [
    list("Removed from every version", removed),
    list("Text replaced in", [...edited, ...(messages ? [count(messages, "message")] : [])]),
    list("Renamed to", renamed),
    removed.length + edited.length + renamed.length + messages + kept.length === 0 &&
      h("p", {}, "No version has a match. Texts are matched exactly, letter case included."),
    list("Kept, as you asked", explained(kept)),
    list("Not searched in full, and left as they are", explained(unread)),
    notes.map((note) => notice("warning", note)),
  ];
}

/** @param {PurgeResult} result */
function showOutcome(result) {
  const dialog = openDialog(
    result.erased ? "Purged" : "The purge is not finished",
    h(
      "div",
      { class: "form" },
      h("p", {}, `Version ${result.version} records it. Each checkout drops its copies at its next sync.`),
      findings(result),
      h("div", { class: "actions" }, closeButton("Done")),
    ),
  );
  dialog.classList.add("purge");
  dialog.addEventListener("close", refresh);
}
