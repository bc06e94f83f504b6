import { h, refreshWhenFree } from "../lib/dom.js";
import { count, dateAndTime, subject } from "../lib/format.js";
import { isUndone, runOf } from "../lib/runs.js";
import { icon } from "../parts/icons.js";
import { pageHeader, partialBadge, undoneBadge, who } from "../parts/labels.js";
import { emptyState } from "../parts/notices.js";
import { restoreVersion, revertVersion } from "../parts/rollback.js";
import { canTag, nameVersion, tagBadges } from "../parts/tags.js";
import { changesOf } from "../parts/versionchanges.js";
import { differences } from "../views/diff.js";
import { runPage } from "./run.js";

/** What one run, one version, or the versions after `from` changed. @param {RepoVisit} visit @returns {Promise<Child>} */
export async function changesPage(visit) {
  const { repo, params, head } = visit;
  const [run, to] = [params.get("run"), Number(params.get("version") ?? head)];
  const back = h("nav", { class: "trail", "aria-label": "Back" }, h("a", { href: repo.link("history") }, "History"));
  if (run) return [back, await runPage(visit, run)];
  visit.onCompaction(() => refreshWhenFree(visit.signal));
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
  const { repo, canWrite, head, compaction } = visit;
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
          version > compaction.oldest_version &&
          !isUndone(item) &&
          !item.partial &&
          h("button", { onclick: () => revertVersion(repo, version) }, icon("undo"), "Undo this change…"),
      ],
    ),
    body && h("p", { class: "message" }, body),
    await changesOf(visit, item),
  ];
}
