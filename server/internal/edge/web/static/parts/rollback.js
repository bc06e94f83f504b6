// Undo, revert and restore. Each shows what it would change before it changes anything.

import { go, h } from "../lib/dom.js";
import { count, sentence, when } from "../lib/format.js";
import { otherRepositoriesOf } from "../lib/runs.js";
import { diffBody } from "../views/diff.js";
import { changeLabel, who } from "./labels.js";
import { showInParts, lazyDetails } from "./lists.js";
import { notice, toast } from "./notices.js";
import { undoPlaces } from "./places.js";
import { previewDialog } from "./preview.js";
import { elsewhereNotice, stillRunningNotice } from "./runs.js";

/** @typedef {import("../lib/repo.js").Repo} Repo */
/** @typedef {{ route: "undo" | "revert" | "restore", request: object, effect: string, confirm: string, isOnePath?: boolean }} Rollback */

/** The diffs of this many files are open at first. */
const opened = 3;

/** @param {RepoVisit} visit @param {Run} run */
export function undoRun(visit, run) {
  const { repo } = visit;
  previewDialog(`Undo run ${run.run} of ${run.agent}?`, async (again) => {
    const effect = "All that this run did here is taken back. What others did since then stays.";
    const [offer, running, others] = await Promise.all([
      offerOf(repo, { route: "undo", request: run, effect, confirm: "Undo the run" }),
      stillRunningNotice(visit, run, () => again(notice("info", "The run has been stopped."))),
      otherRepositoriesOf(repo, run),
    ]);
    const elsewhere = elsewhereNotice(repo, run, others, "The run also worked in other repositories. Undo it in each.");
    return { ...offer, body: [running, offer.body, elsewhere] };
  });
}

/** @param {Repo} repo @param {number} version */
export function revertVersion(repo, version) {
  const effect = "This one change is taken back. Later changes stay.";
  previewDialog(`Undo version ${version}?`, () =>
    offerOf(repo, { route: "revert", request: { version }, effect, confirm: "Undo the change" }),
  );
}

/** @param {Repo} repo @param {number} version @param {string} [path] As it was called then. Everything if absent. */
export function restoreVersion(repo, version, path) {
  const request = { version, paths: path ? [path] : undefined, follow_moves: true, allow_mass_delete: true };
  const effect = `${path ? "What is listed below" : "Every file"} goes back to how it was then, whoever changed it since.`;
  previewDialog(`Restore version ${version}?`, () =>
    offerOf(repo, { route: "restore", request, effect, confirm: "Restore", isOnePath: !!path }),
  );
}

/** @param {Repo} repo @param {Rollback} rollback @returns {Promise<import("./preview.js").Offer>} */
async function offerOf(repo, { route, request, effect, confirm, isOnePath }) {
  const isRestore = route === "restore";
  const asked = { ...request, skip_conflicts: !isRestore || undefined };
  const preview = await repo.dryRun(route, { ...asked, diffs: true });
  const { version: base, changes = [], skipped = [], left_in_place: left = [] } = preview;
  const diffs = new Map(preview.diffs?.map((diff) => [diff.path, diff]));
  /** @param {number} index */
  const diffAt = async (index) => {
    const { path } = changes[index];
    if (!diffs.has(path)) {
      const next = await repo.dryRun(route, { ...asked, base, diffs: true, diffs_after: changes[index - 1]?.path });
      next.diffs?.forEach((diff) => diffs.set(diff.path, diff));
    }
    const diff = diffs.get(path);
    return diff && diffBody(repo, diff, base);
  };
  const list = h("ul", { class: "card rows previewed" });
  const more = showInParts(list, changes, 50, (change, i) =>
    h(
      "li",
      {},
      lazyDetails(changeLabel(change), () => diffAt(i), { open: i < opened }),
    ),
  );
  const canMark = !isRestore && !skipped.length;
  return {
    body: [
      skipped.length > 0 && leftAlone(skipped),
      changes.length
        ? [
            h("p", {}, effect, " This makes a new version, so it can be undone too."),
            h("h3", {}, `${count(changes.length, "file")} will change`),
            list,
            more,
          ]
        : h(
            "p",
            {},
            "No file would change.",
            canMark && " Mark it as undone, and its changes stay out even if later work is undone.",
          ),
      left.length > 0 && leftInPlace(left),
    ],
    confirm: changes.length ? (skipped.length ? "Undo the rest" : confirm) : canMark ? "Mark as undone" : undefined,
    apply: async (sending, dialog) => {
      // With the previewed version as the base, the server does what was shown or nothing.
      const result = await repo.write(
        route,
        { ...request, base, skip_conflicts: skipped.length > 0 || undefined },
        sending,
      );
      toast(report(isRestore, result));
      const isOneFile = isOnePath && changes.length === 1 && changes[0].op !== "delete";
      if (dialog.open) go(isOneFile ? repo.link("browse", { path: changes[0].path }) : repo.link("history"));
    },
  };
}

/** @param {boolean} isRestore @param {WriteResult} result */
function report(isRestore, { changed, version, skipped }) {
  const left = skipped?.length ? ` ${count(skipped.length, "file")} left alone.` : "";
  if (changed) return `Done, as version ${version}.${left}`;
  return isRestore ? "Nothing needed to change." : "Marked as undone. No file needed to change.";
}

/** @param {{ path: string, text: string }[]} left */
function leftInPlace(left) {
  const list = h("ul", { class: "plain" });
  const more = showInParts(list, left, 20, ({ path, text }) =>
    h("li", {}, h("bdi", {}, path), ": ", h("bdi", {}, text)),
  );
  return notice("info", [h("strong", {}, "This stays, because others have written under it."), list, more]);
}

/** @param {Conflict[]} conflicts */
function leftAlone(conflicts) {
  const list = h("ul", { class: "plain" });
  const more = showInParts(list, conflicts, 20, (conflict) => {
    const { path, reason, message, changed_by: author } = conflict;
    // For any other reason, who changed the file does not say what is in the way.
    const cause = [
      h("bdi", {}, path),
      ": ",
      author ? ["changed by ", who(author), " ", when(author.time)] : message,
      author && reason !== "both_edited" && [". ", sentence(message)],
    ];
    return h("li", {}, cause, undoPlaces(conflict));
  });
  return notice("warning", [
    h("strong", {}, `${count(conflicts.length, "file")} will be left alone, so that later work is not lost.`),
    list,
    more,
  ]);
}
