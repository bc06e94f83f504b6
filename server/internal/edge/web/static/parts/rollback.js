// Undo, revert and restore. Each shows what it would change before it changes anything.

import { get, getAll, problemOf, queryString } from "../lib/api.js";
import { fill, go, h } from "../lib/dom.js";
import { count, sentence, when } from "../lib/format.js";
import { differences } from "./diff.js";
import { closeButton, form, openDialog } from "./forms.js";
import { changeLabel, who } from "./labels.js";
import { showInParts, lazyDetails } from "./lists.js";
import { errorNotice, notice, toast } from "./notices.js";
import { undoPlaces } from "./places.js";

/** @typedef {import("../lib/repo.js").Repo} Repo */

/**
 * @typedef {object} Plan
 * @property {string} route
 * @property {object} request
 * @property {(change: PathChange) => Child} describe
 * @property {Child} [caveat]
 */

/** @param {Repo} repo @param {Run} run */
export function undoRun(repo, run) {
  preview(
    repo,
    `Undo run ${run.run} of ${run.agent}?`,
    "All that this run did here is taken back. What others did since then stays.",
    "Undo the run",
    async () => ({
      route: "undo",
      request: run,
      describe: changeLabel,
      caveat: await workElsewhere(repo, run),
    }),
  );
}

/** Names the project's other repositories that a run wrote to. @param {Repo} repo @param {Run} run */
async function workElsewhere({ project, name: own }, run) {
  /** @type {Repository[]} */
  const repositories = await getAll(`/projects/${project}/repos`);
  const links = await Promise.all(
    repositories
      .filter(({ name }) => name !== own)
      .map(async ({ name }) => {
        // A repository that does not answer may hold some of the run's work too. List it, and do
        // not fail this undo.
        const touched = await get(`/repos/${project}/${name}/history`, { ...run, limit: 1 }).then(
          ({ items }) => items.length > 0,
          () => true,
        );
        return (
          touched &&
          h("a", { class: "button", href: `#/p/${project}/${name}/changes${queryString(run)}` }, `Review ${name}`)
        );
      }),
  );
  return links.some(Boolean) && notice("info", "The run also worked in other repositories. Undo it in each.", links);
}

/** @param {Repo} repo @param {number} version */
export function revertVersion(repo, version) {
  preview(
    repo,
    `Undo version ${version}?`,
    "This one change is taken back. Later changes stay.",
    "Undo the change",
    async () => ({ route: "revert", request: { version }, describe: changeLabel }),
  );
}

/** @param {Repo} repo @param {number} version @param {string} [path] Everything if absent. */
export function restoreVersion(repo, version, path) {
  preview(
    repo,
    `Restore version ${version}?`,
    `${path || "Every file"} goes back to how it was then, whoever changed it since.`,
    "Restore",
    async () => {
      const { version: base } = await repo.get("head");
      return {
        route: "restore",
        request: { version, base, paths: path ? [path] : undefined, allow_mass_delete: true },
        describe: (change) =>
          lazyDetails(changeLabel(change), () => differences(repo, { from: base, to: version, path: change.path })),
      };
    },
  );
}

/** @param {Repo} repo @param {string} title @param {string} effect @param {string} confirm @param {() => Promise<Plan>} makePlan */
async function preview(repo, title, effect, confirm, makePlan) {
  const content = h("div", { class: "form" }, h("p", { class: "muted" }, "Working out what would change…"));
  const dialog = openDialog(title, content);
  dialog.classList.add("roomy");
  const show = (/** @type {Child} */ children) => {
    fill(content, children);
    /** @type {HTMLElement | null} */ (content.querySelector(".actions:last-child > button"))?.focus({
      preventScroll: true,
    });
  };
  /** @param {Plan} plan @param {WriteResult} outcome @param {Child} [news] */
  const offer = (plan, outcome, news) => {
    const { version, changes = [], skipped = [] } = outcome;
    // With the previewed version as the base, the server does what was shown or nothing.
    const request = { base: version, ...plan.request, skip_conflicts: skipped.length > 0 || undefined };
    const apply = async () => {
      try {
        toast(report(plan, await repo.write(plan.route, request)));
        dialog.close();
        go(repo.link("history"));
      } catch (error) {
        const fresh = problemOf(error).preview;
        if (!fresh) throw error;
        offer(plan, fresh, notice("warning", "Nothing was undone, because of newer changes. This is the new preview."));
      }
    };
    let label = skipped.length ? "Undo the rest" : confirm;
    if (!changes.length) label = plan.route === "restore" || skipped.length ? "" : "Mark as undone";
    const buttons = [closeButton(label ? "Cancel" : "Close"), label && h("button", { class: "primary" }, label)];
    show(form(apply, [news, describe(plan, outcome, effect), plan.caveat], buttons));
  };
  try {
    const plan = await makePlan();
    const skipping = plan.route === "restore" ? {} : { skip_conflicts: true };
    offer(plan, await repo.write(plan.route, { ...plan.request, ...skipping, dry_run: true }));
  } catch (error) {
    show([errorNotice(error), h("div", { class: "actions" }, closeButton("Close"))]);
  }
}

/** @param {Plan} plan @param {WriteResult} outcome @param {string} effect @returns {Child} */
function describe(plan, { changes = [], skipped = [], left_in_place: left = [] }, effect) {
  const list = h("ul", { class: "card rows" });
  const more = showInParts(list, changes, 50, (change) => h("li", {}, plan.describe(change)));
  const canMark = plan.route !== "restore" && !skipped.length;
  return [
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
    skipped.length > 0 && leftAlone(skipped),
    left.length > 0 && leftInPlace(left),
  ];
}

/** @param {Plan} plan @param {WriteResult} result */
function report({ route }, { changed, version, skipped }) {
  const left = skipped?.length ? ` ${count(skipped.length, "file")} left alone.` : "";
  if (changed) return `Done, as version ${version}.${left}`;
  return route === "restore" ? "Nothing needed to change." : "Marked as undone. No file needed to change.";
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
