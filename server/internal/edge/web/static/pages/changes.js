import { problemOf } from "../lib/api.js";
import { append, h } from "../lib/dom.js";
import { count, dateAndTime, subject, when } from "../lib/format.js";
import { isUndone, runOf, undoneOf } from "../lib/runs.js";
import { differences } from "../parts/diff.js";
import { icon } from "../parts/icons.js";
import { changeLabel, pageHeader, partialBadge, undoneBadge, who } from "../parts/labels.js";
import { showInParts, lazyDetails, paged } from "../parts/lists.js";
import { emptyState, errorNotice, notice } from "../parts/notices.js";
import { restoreVersion, revertVersion, undoRun } from "../parts/rollback.js";
import { canTag, nameVersion, tagBadges } from "../parts/tags.js";

/** This many of a run's versions are expanded when the page opens. */
const opened = 5;

/** What one run, one version, or the versions after `from` changed. @param {RepoVisit} visit @returns {Promise<Child>} */
export async function changesPage(visit) {
  const { repo, params, head } = visit;
  const [run, to] = [params.get("run"), Number(params.get("version") ?? head)];
  const back = h("nav", { class: "trail" }, h("a", { href: repo.link("history") }, "History"));
  if (run) return [back, await runChanges(visit, run)];
  if (!params.has("from")) return [back, await versionChanges(visit, to)];
  const from = Number(params.get("from"));
  return [
    back,
    pageHeader(`Changes since version ${from}`, `${count(to - from, "version")}, taken together.`),
    await differences(repo, { from, to }),
  ];
}

/** @param {RepoVisit} visit @param {number} version */
async function versionChanges(visit, version) {
  const { repo, canWrite, head } = visit;
  /** @type {Version} */
  const item = (await repo.get("history", { version, limit: 1 })).items[0];
  if (item?.version !== version)
    return [
      pageHeader(`Version ${version}`),
      emptyState("history", "It changed none of the files that you can see", ""),
    ];
  const body = item.message.trim().split("\n").slice(1).join("\n").trim();
  return [
    pageHeader(
      h("bdi", {}, subject(item.message)),
      [
        `Version ${version} · `,
        who(item),
        item.run && [" in run ", h("a", { href: repo.link("changes", runOf(item)) }, item.run)],
        ` · ${dateAndTime(item.time)} `,
        undoneBadge(repo, item),
        tagBadges(repo, item),
        partialBadge(item),
      ],
      item.retained && [
        h("a", { class: "button quiet", href: repo.link("browse", { version }) }, "Browse files"),
        canTag(visit) &&
          h("button", { class: "quiet", onclick: () => nameVersion(repo, version) }, "Name this version…"),
        canWrite &&
          version < head &&
          h("button", { onclick: () => restoreVersion(repo, version) }, "Restore this version…"),
        canWrite &&
          version > 0 &&
          !isUndone(item) &&
          !item.partial &&
          h("button", { onclick: () => revertVersion(repo, version) }, icon("undo"), "Undo this change…"),
      ],
    ),
    body && h("p", { class: "message" }, body),
    await changesOf(repo, item),
  ];
}

/** @param {import("../lib/repo.js").Repo} repo @param {Version} item @returns {Promise<Child>} */
async function changesOf(repo, { version, retained, changes }) {
  try {
    if (retained) return await differences(repo, { to: version });
  } catch (error) {
    if (problemOf(error).code !== "version_compacted") return errorNotice(error);
  }
  const list = h("ul", { class: "card rows" });
  const more = showInParts(list, changes, 100, (change) => h("li", {}, changeLabel(change)));
  return [
    notice(
      "info",
      `The content of ${retained ? "the version before" : "this version"} is no longer kept. These are the files that this one touched.`,
    ),
    list,
    more,
  ];
}

/** @param {RepoVisit} visit @param {string} run */
async function runChanges({ repo, canWrite, params }, run) {
  const filter = { run, user: params.get("user"), agent: params.get("agent") };
  const load = (/** @type {string | undefined} */ cursor) => repo.get("history", { ...filter, limit: 50, cursor });
  /** @type {Page<Version>} */
  const first = await load(undefined);
  const title = ["Run ", h("bdi", {}, run)];
  if (!first.items.length)
    return [
      pageHeader(title),
      emptyState(
        "agent",
        "This run has changed nothing here",
        "It may have only read, or have worked in another repository.",
      ),
    ];
  /** The versions of each agent that has used this run id. */
  const writers = [...Map.groupBy(first.items, (item) => JSON.stringify(runOf(item))).values()];
  const undoButton = (/** @type {Version[]} */ versions) =>
    (!!first.next || !isUndone(undoneOf(versions))) &&
    h(
      "button",
      { onclick: () => undoRun(repo, runOf(versions[0])) },
      icon("undo"),
      writers.length > 1 ? `Undo ${versions[0].agent} for ${versions[0].user}…` : "Undo run…",
    );
  const list = h("div", { class: "stack" });
  const entry = (/** @type {Version} */ item) =>
    lazyDetails(
      [
        h("span", { class: "version" }, `v${item.version}`),
        h("strong", {}, h("bdi", {}, subject(item.message))),
        h("span", { class: "muted" }, undoneBadge(repo, item), " ", !filter.agent && who(item), " ", when(item.time)),
      ],
      () => changesOf(repo, item),
      { open: first.items.slice(0, opened).includes(item) },
    );
  return [
    pageHeader(
      title,
      writers.map((versions, i) => [
        i > 0 && " · ",
        who(versions[0]),
        `, working for ${versions[0].user} `,
        undoneBadge(repo, undoneOf(versions)),
      ]),
      canWrite && writers.map(undoButton),
    ),
    list,
    paged(first, load, (items) => append(list, items.map(entry))),
  ];
}
