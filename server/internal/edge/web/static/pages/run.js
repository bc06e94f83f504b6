import { queryString } from "../lib/api.js";
import { arrange, fill, h, refresh, refreshWhenFree } from "../lib/dom.js";
import { subject, when } from "../lib/format.js";
import { otherRepositoriesOf, runKey, runOf, tokensOf } from "../lib/runs.js";
import { paced } from "../lib/timing.js";
import { icon } from "../parts/icons.js";
import { pageHeader, undoneBadge, who } from "../parts/labels.js";
import { lazyDetails, liveList } from "../parts/lists.js";
import { emptyState } from "../parts/notices.js";
import { undoRun } from "../parts/rollback.js";
import { canUndo, totalsOf } from "../parts/runcard.js";
import { atWorkBadge, elsewhereNotice, stopButton } from "../parts/runs.js";
import { changesOf } from "../parts/versionchanges.js";

/** This many of a run's versions are expanded when the page opens. */
const opened = 5;

/** All that one run has done. It grows while the run goes on. @param {RepoVisit} visit @param {string} run @returns {Promise<Child>} */
export async function runPage(visit, run) {
  const { repo, params, signal } = visit;
  const filter = { run, user: params.get("user"), agent: params.get("agent") };
  const [about, actions, empty, list] = [
    h("span"),
    h("span", { class: "actions" }),
    h("div"),
    h("div", { class: "stack" }),
  ];
  /** @type {Map<number, { element: HTMLElement, marks: HTMLElement }>} */
  let entries = new Map();
  /** @param {Version} item @param {boolean} open */
  const newEntry = (item, open) => {
    const marks = h("span", { class: "muted" });
    const summary = [
      h("span", { class: "version" }, `v${item.version}`),
      h("strong", {}, h("bdi", {}, subject(item.message))),
      marks,
    ];
    return { element: lazyDetails(summary, () => changesOf(visit, item), { open }), marks };
  };
  /** @param {number} limit @param {string} [cursor] @returns {Promise<Page<Version>>} */
  const load = (limit, cursor) => repo.get("history", { ...filter, limit, cursor });
  const versions = liveList(load, 50, ({ items }) => {
    const known = entries;
    entries = new Map(
      items.map((item, i) => [item.version, known.get(item.version) ?? newEntry(item, !known.size && i < opened)]),
    );
    for (const item of items) {
      const undone = item.undone_in && `${item.partly_undone ? "partly " : ""}undone in v${item.undone_in} · `;
      fill(entries.get(item.version)?.marks ?? h("span"), undone, !filter.agent && who(item), " ", when(item.time));
    }
    arrange(
      list,
      [...entries.values()].map(({ element }) => element),
    );
    fill(
      empty,
      !items.length &&
        emptyState("agent", "This run has changed nothing yet", "Its changes will appear here as it makes them."),
    );
  });

  let offered = "";
  const drawHeader = async () => {
    /** @type {RunSummary[]} One for each agent that has used this run id. */
    const writers = (await repo.get("runs", { ...filter, details: true })).items;
    const describe = (/** @type {RunSummary} */ each) =>
      h(
        "span",
        { class: "cause" },
        who(each),
        `, working for ${each.user} · ${totalsOf(each)} `,
        !each.retained && "· too old to undo ",
        atWorkBadge(each),
        " ",
        undoneBadge(repo, each),
      );
    fill(about, writers.map(describe));
    const undoable = writers.filter((each) => canUndo(visit, each));
    const state = JSON.stringify([writers.length, undoable.map(runKey)]);
    if (state === offered) return;
    offered = state;
    const canStop = writers.length === 1 && (await tokensOf(repo.project, runOf(writers[0]))).length > 0;
    const undoButton = (/** @type {RunSummary} */ each) =>
      h(
        "button",
        { onclick: () => undoRun(visit, runOf(each)) },
        icon("undo"),
        writers.length > 1 ? `Undo ${each.agent} for ${each.user}…` : "Undo run…",
      );
    fill(actions, canStop && stopButton(repo, runOf(writers[0]), refresh), undoable.map(undoButton));
  };
  const draw = () => Promise.all([versions.reload(), drawHeader()]);
  await draw();
  const others = await otherRepositoriesOf(repo, filter);
  // A link to a run cannot know which repository it worked in.
  if (!entries.size && others.length && !params.has("here") && !signal.aborted)
    location.replace(`#/p/${repo.project}/${others[0]}/changes${queryString({ ...filter, here: true })}`);
  const redraw = paced(draw, signal);
  visit.onVersions((landed) => {
    const own = landed.filter((each) => each.run === run).length;
    // What the user is reading must not drop off the end of the list.
    versions.grow(own);
    if (own || landed.some(({ takes_back }) => takes_back)) redraw();
  });
  visit.onCompaction(() => refreshWhenFree(visit.signal));
  visit.onMinute(redraw);
  return [
    pageHeader(["Run ", h("bdi", {}, run)], about, actions),
    elsewhereNotice(repo, filter, others, "This run also worked in other repositories."),
    empty,
    list,
    versions.more,
  ];
}
