import { fill, go, h } from "../lib/dom.js";
import { count, dateAndTime, subject, when } from "../lib/format.js";
import { isUndone, runOf, undoneOf } from "../lib/runs.js";
import { Bookmark } from "../lib/storage.js";
import { activityChart, chartDays } from "../parts/chart.js";
import { icon } from "../parts/icons.js";
import { badge, changeLabel, pageHeader, partialBadge, sectionHeader, undoneBadge, who } from "../parts/labels.js";
import { showInParts, paged } from "../parts/lists.js";
import { emptyState, notice } from "../parts/notices.js";
import { undoRun } from "../parts/rollback.js";
import { tagBadges } from "../parts/tags.js";

const pageSize = 200;
const maxCharted = 3000;
/** A person's versions that are at most this far apart are grouped as one sitting. */
const sittingGap = 3_600_000;

/** @param {RepoVisit} visit @returns {Promise<Child>} */
export async function historyPage(visit) {
  const { repo, params, head } = visit;
  const filter = { path: params.get("path"), user: params.get("user"), agent: params.get("agent") };
  const filtered = Object.values(filter).some(Boolean);
  const load = (/** @type {string | undefined} */ cursor) =>
    repo.get("history", { ...filter, version: cursor ? undefined : head, limit: pageSize, cursor });
  /** @type {[Page<Version>, Compaction]} */
  const [first, compaction] = await Promise.all([load(undefined), repo.get("compaction")]);

  const bookmark = new Bookmark(visit);
  /** @type {Version[]} Newest first. */
  const versions = [];
  const timeline = h("div", { class: "stack" });
  /** @type {Map<string, HTMLElement>} Cards are reused on a redraw, so that what the user has opened stays open. */
  let cards = new Map();
  const draw = () => {
    const kept = cards;
    cards = new Map();
    const cardsOf = (/** @type {Version[]} */ some) =>
      groups(some).map((group) => {
        const key = `${group[0].version} ${group.map((each) => [each.undone_in, each.partly_undone])}`;
        cards.set(key, kept.get(key) ?? groupCard(visit, group));
        return cards.get(key);
      });
    if (!versions.length)
      return fill(timeline, emptyState("history", filtered ? "No versions match" : "Nothing has changed yet", ""));
    if (filtered) return fill(timeline, cardsOf(versions));
    const fresh = versions.filter(({ version }) => version > bookmark.since);
    const earlier = versions.slice(fresh.length);
    const caughtUp = () => {
      bookmark.since = bookmark.seen;
      draw();
    };
    fill(
      timeline,
      fresh.length > 0 && [
        sectionHeader(
          `Since your last visit: ${count(visit.readPaths ? fresh.length : versions[0].version - bookmark.since, "version")}`,
          bookmark.since >= compaction.oldest_version &&
            h(
              "a",
              {
                class: "button quiet",
                href: repo.link("changes", { from: bookmark.since, version: versions[0].version }),
              },
              "See all the changes",
            ),
          h("button", { class: "quiet", onclick: caughtUp }, "Mark as seen"),
        ),
        h("div", { class: "stack fresh" }, cardsOf(fresh)),
      ],
      earlier.length > 0 && [
        sectionHeader(fresh.length ? "Earlier" : bookmark.first ? "So far" : "Nothing new since your last visit"),
        cardsOf(earlier),
      ],
    );
    bookmark.seen = versions[0].version;
    bookmark.save();
  };
  const more = paged(first, load, (items) => {
    versions.push(...items);
    draw();
  });

  const chart = h("div");
  const charted = filtered ? undefined : recentVersions(visit, first);
  const drawChart = (/** @type {Version[]} */ landed) =>
    charted?.then(
      (recent) => {
        recent.unshift(...landed);
        fill(chart, activityChart(recent, recent.length >= maxCharted));
      },
      () => fill(chart),
    );
  if (!filtered) fill(chart, activityChart(first.items, !!first.next));
  drawChart([]);
  visit.onVersions(async (landed) => {
    // With a filter, ask the server again, since only it can follow a file through moves.
    const newest = filtered
      ? await repo.getAll("history", { ...filter, since_version: head }).catch(() => [])
      : landed.toReversed();
    versions.unshift(...newest.filter(({ version }) => version > (versions[0]?.version ?? -1)));
    draw();
    drawChart(newest);
    if (versions.length && landed.some(({ takes_back }) => takes_back)) {
      // An undo changes the marks of earlier versions. If this fails, the old marks stay.
      const since = Math.max(0, versions[versions.length - 1].version - 1);
      /** @type {Version[]} */
      const again = await repo.getAll("history", { ...filter, since_version: since }).catch(() => []);
      const marked = new Map(again.map((each) => [each.version, each]));
      versions.forEach((each, i) => (versions[i] = marked.get(each.version) ?? each));
      draw();
    }
  });

  return [
    pageHeader(
      "History",
      compaction.oldest_version === 0
        ? `Every version can be restored, back to the start on ${dateAndTime(compaction.oldest_time)}.`
        : `You can restore back to version ${compaction.oldest_version}, from ${dateAndTime(compaction.oldest_time)}. Older versions are only listed, unless they have a name.`,
      !visit.readPaths && h("a", { class: "button quiet", href: repo.link("tags") }, "Named versions"),
    ),
    filtered &&
      notice(
        "info",
        [
          "Only ",
          filter.path ? "changes to " : "versions by ",
          h("strong", {}, h("bdi", {}, filter.path || filter.agent || filter.user)),
        ],
        h("button", { onclick: () => go(repo.link("history")) }, "Show everything"),
      ),
    chart,
    timeline,
    more,
  ];
}

/** @param {RepoVisit} visit @param {Page<Version>} first @returns {Promise<Version[]>} */
async function recentVersions({ repo }, first) {
  const since = Date.now() - chartDays * 86_400_000;
  const recent = [...first.items];
  for (
    let { next } = first;
    next && recent.length < maxCharted && Date.parse(recent[recent.length - 1].time) > since;
  ) {
    /** @type {Page<Version>} */
    const page = await repo.get("history", { limit: 1000, cursor: next });
    recent.push(...page.items);
    next = page.next;
  }
  return recent;
}

/**
 * Groups versions by run, even where runs interleave, and a person's consecutive versions by
 * sitting.
 * @param {Version[]} versions
 */
function groups(versions) {
  /** @type {Version[][]} */
  const all = [];
  /** @type {Map<string, Version[]>} */
  const runs = new Map();
  for (const version of versions) {
    const previous = all.at(-1)?.at(-1);
    const sameSitting =
      previous &&
      !previous.run &&
      previous.user === version.user &&
      Date.parse(previous.time) - Date.parse(version.time) < sittingGap;
    const run = JSON.stringify(runOf(version));
    const group = (version.run ? runs.get(run) : sameSitting && all.at(-1)) || [];
    if (group.length === 0) all.push(group);
    group.push(version);
    if (version.run) runs.set(run, group);
  }
  return all;
}

/** @param {RepoVisit} visit @param {Version[]} group */
function groupCard({ repo, canWrite }, group) {
  const [{ user, agent, run, time }] = group;
  const undone = undoneOf(group);
  const files = new Set(group.flatMap(({ changes }) => changes.map(({ path }) => path)));
  const list = h("ol", { class: "versions" });
  const more = showInParts(list, group, Math.max(5, Math.ceil(group.length / 20)), (version) =>
    versionRow(repo, version),
  );
  return h(
    "section",
    { class: `card group ${agent ? "agent" : "person"}` },
    h(
      "header",
      { class: "card-header" },
      h(
        "div",
        {},
        h(
          "h3",
          {},
          h("a", { href: repo.link("history", agent ? { agent } : { user }) }, who(group[0])),
          run && badge(["run ", h("bdi", {}, run)], "agent"),
          run && undoneBadge(repo, undone),
        ),
        h(
          "p",
          { class: "muted" },
          agent && `Agent for ${user} · `,
          `${count(group.length, "version")} · ${count(files.size, "file")} · `,
          when(time),
        ),
      ),
      run &&
        h(
          "div",
          { class: "actions" },
          h("a", { class: "button quiet", href: repo.link("changes", { run, user, agent }) }, "Review"),
          canWrite &&
            !isUndone(undone) &&
            group.every(({ retained, partial }) => retained && !partial) &&
            h("button", { onclick: () => undoRun(repo, runOf(group[0])) }, icon("undo"), "Undo run…"),
        ),
    ),
    list,
    more,
  );
}

/** @param {import("../lib/repo.js").Repo} repo @param {Version} item */
function versionRow(repo, item) {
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
  );
}
