// Undo, revert and restore. Each shows what it would change before it changes anything.

import { get, getAll, problemOf, queryString } from "../lib/api.js";
import { fill, go, h } from "../lib/dom.js";
import { count, when } from "../lib/format.js";
import { differences } from "./diff.js";
import { closeButton, form, openDialog } from "./forms.js";
import { changeLabel, who } from "./labels.js";
import { showInParts, lazyDetails } from "./lists.js";
import { errorNotice, notice, toast } from "./notices.js";

/** @typedef {import("../lib/repo.js").Repo} Repo */

/**
 * @typedef {object} Plan
 * @property {string} route
 * @property {object} request
 * @property {(change: PathChange) => Child} describe
 * @property {Child} [caveat]
 */

/** @param {Repo} repo @param {string} run @param {string} [user] The run's user, since two users may use the same run id. */
export function undoRun(repo, run, user) {
  preview(
    repo,
    `Undo run ${run}?`,
    "All that this run did here is taken back. What others did since then stays.",
    "Undo the run",
    async () => ({
      route: "undo",
      request: { run, user },
      describe: changeLabel,
      caveat: await workElsewhere(repo, run, user),
    }),
  );
}

/** Names the project's other repositories that a run wrote to. @param {Repo} repo @param {string} run @param {string} [user] */
async function workElsewhere({ project, name: own }, run, user) {
  /** @type {Repository[]} */
  const repositories = await getAll(`/projects/${project}/repos`);
  const links = await Promise.all(
    repositories
      .filter(({ name }) => name !== own)
      .map(async ({ name }) => {
        // A repository that does not answer may hold some of the run's work too. List it, and do
        // not fail this undo.
        const touched = await get(`/repos/${project}/${name}/history`, { run, user, limit: 1 }).then(
          ({ items }) => items.length > 0,
          () => true,
        );
        return (
          touched &&
          h(
            "a",
            { class: "button", href: `#/p/${project}/${name}/changes${queryString({ run, user })}` },
            `Review ${name}`,
          )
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
  try {
    const plan = await makePlan();
    const { request, changes = [], skipped = [] } = await dryRun(repo, plan);
    const list = h("ul", { class: "card rows" });
    const more = showInParts(list, changes, 50, (change) => h("li", {}, plan.describe(change)));
    const apply = async () => {
      const result = await repo.write(plan.route, request);
      dialog.close();
      const left = result.skipped?.length ? ` ${count(result.skipped.length, "file")} left alone.` : "";
      toast(result.changed ? `Done, as version ${result.version}.${left}` : "Nothing needed to change.");
      go(repo.link("history"));
    };
    const summary = changes.length
      ? [
          h("p", {}, effect, " This makes a new version, so it can be undone too."),
          h("h3", {}, `${count(changes.length, "file")} will change`),
          list,
          more,
        ]
      : h("p", {}, "Nothing would change.");
    const buttons = [
      closeButton(changes.length ? "Cancel" : "Close"),
      changes.length > 0 && h("button", { class: "primary" }, skipped.length ? "Undo the rest" : confirm),
    ];
    fill(content, form(apply, [summary, skipped.length > 0 && leftAlone(skipped), plan.caveat], buttons));
  } catch (error) {
    fill(content, errorNotice(error), h("div", { class: "actions" }, closeButton("Close")));
  }
  /** @type {HTMLElement | null} */ (content.querySelector(".actions:last-child > button"))?.focus({
    preventScroll: true,
  });
}

/**
 * Previews the write. It sets skip_conflicts only if the preview has conflicts, so that after a
 * clean preview a new conflict stops the write.
 * @param {Repo} repo @param {Plan} plan
 */
async function dryRun(repo, { route, request }) {
  try {
    return { request, ...(await repo.write(route, { ...request, dry_run: true })) };
  } catch (error) {
    if (route === "restore" || problemOf(error).code !== "conflict") throw error;
    const skipping = { ...request, skip_conflicts: true };
    return { request: skipping, ...(await repo.write(route, { ...skipping, dry_run: true })) };
  }
}

/** @param {Conflict[]} conflicts */
function leftAlone(conflicts) {
  const list = h("ul", { class: "plain" });
  const more = showInParts(list, conflicts, 20, ({ path, message, changed_by: author }) =>
    h("li", {}, h("bdi", {}, path), ": ", author ? ["changed by ", who(author), " ", when(author.time)] : message),
  );
  return notice("warning", [
    h("strong", {}, `${count(conflicts.length, "file")} will be left alone, so that later work is not lost.`),
    list,
    more,
  ]);
}
