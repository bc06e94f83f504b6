// One agent's run, or one person's sitting, on the history page.

import { fill, h } from "../lib/dom.js";
import { count, subject, when } from "../lib/format.js";
import { isUndone, runOf } from "../lib/runs.js";
import { icon } from "./icons.js";
import { badge, changeLabel, partialBadge, undoneBadge, who } from "./labels.js";
import { moreButton } from "./lists.js";
import { undoRun } from "./rollback.js";
import { atWorkBadge } from "./runs.js";
import { tagBadges } from "./tags.js";

/** @param {RunSummary} summary */
export const totalsOf = ({ versions, unseen, files = 0, more_files: more }) =>
  `${count(versions, "version")}${unseen && unseen < versions ? ` (${unseen.toLocaleString("en")} new)` : ""} · ${more ? "over " : ""}${count(files, "file")}`;

/** @param {RepoVisit} visit @param {RunSummary} summary */
export const canUndo = ({ canWrite }, summary) =>
  canWrite && summary.retained && !isUndone(summary) && !summary.latest?.some(({ partial }) => partial);

/** The card's buttons stay the same elements while its run goes on, so that a click is never lost. @param {RepoVisit} visit @param {RunSummary} first */
export function runCard(visit, first) {
  const { repo } = visit;
  const { user, agent, run } = first;
  const [marks, totals, list] = [h("span"), h("p", { class: "muted" }), h("ol", { class: "versions" })];
  const undo = h("button", { onclick: () => undoRun(visit, runOf(first)) }, icon("undo"), "Undo run…");
  let summary = first;
  /** @type {Version[]} Those before the latest, once the user has asked for them. */
  let older = [];
  const draw = () => {
    const shown = [...(summary.latest ?? []), ...older];
    fill(marks, run && [atWorkBadge(summary), " ", undoneBadge(repo, summary)]);
    fill(
      totals,
      agent && `Agent for ${user} · `,
      totalsOf(summary),
      " · ",
      when(summary.time),
      run && !summary.retained && " · too old to undo",
    );
    fill(
      list,
      shown.map((version) => versionRow(repo, version)),
    );
    undo.hidden = !canUndo(visit, summary);
    more.hidden = shown.length >= summary.versions;
  };
  const more = moreButton(async () => {
    const asked = summary;
    const last = [...(asked.latest ?? []), ...older].at(-1)?.version ?? 0;
    const since = asked.first_version > 0 ? asked.first_version - 1 : undefined;
    /** @type {Version[]} */
    const found = [];
    // A user's versions include those of their agents.
    for (let cursor, isFirst = true; isFirst || (cursor && found.length < 50); isFirst = false) {
      /** @type {Page<Version>} */
      const page = await repo.get("history", {
        user,
        agent,
        run,
        version: last - 1,
        since_version: since,
        limit: run ? 50 : 1000,
        cursor,
      });
      found.push(...page.items.filter((each) => each.run === run));
      cursor = page.next;
    }
    if (asked === summary) older.push(...found.slice(0, 50));
    draw();
    return true;
  });
  /** @param {RunSummary} next */
  const update = (next) => {
    if (JSON.stringify(next) === JSON.stringify(summary)) return;
    // The older rows stay only if they still join the latest, and their marks still hold.
    const before = [...(summary.latest ?? []), ...older].filter(
      ({ version }) => version < (next.latest?.at(-1)?.version ?? 0),
    );
    const stays =
      older.length > 0 &&
      next.versions - summary.versions <= (next.latest?.length ?? 0) &&
      next.undone_in === summary.undone_in &&
      next.retained === summary.retained;
    [summary, older] = [next, stays ? before : []];
    draw();
  };
  draw();
  const title = h(
    "h3",
    {},
    h("a", { href: repo.link("history", agent ? { agent } : { user }) }, who(first)),
    run && badge(["run ", h("bdi", {}, run)], "agent"),
    marks,
  );
  const actions =
    run &&
    h(
      "div",
      { class: "actions" },
      h("a", { class: "button quiet", href: repo.link("changes", runOf(first)) }, "Review"),
      undo,
    );
  const header = h("header", { class: "card-header" }, h("div", {}, title, totals), actions);
  return {
    element: h("section", { class: `card group ${agent ? "agent" : "person"}` }, header, list, more),
    update,
    draw,
  };
}

/** @param {import("../lib/repo.js").Repo} repo @param {Version} item @param {Child} [extra] */
export function versionRow(repo, item, extra) {
  const { version, message, changes, retained } = item;
  const title = h("bdi", {}, subject(message));
  return h(
    "li",
    {},
    h("span", { class: "version", title: `Version ${version}` }, `v${version}`),
    h(
      "div",
      {},
      retained ? h("a", { href: repo.link("changes", { version }) }, title) : [title, " ", badge("No longer kept")],
      " ",
      undoneBadge(repo, item),
      tagBadges(repo, item),
      partialBadge(item),
      h(
        "div",
        { class: "touched" },
        changes.length === 0 && (item.purge ? "History does not say what was purged" : "No file changed"),
        changes.slice(0, 3).map((change) => changeLabel(change)),
        changes.length > 3 && h("span", {}, `and ${count(changes.length - 3, "more file")}`),
      ),
    ),
    extra,
  );
}
