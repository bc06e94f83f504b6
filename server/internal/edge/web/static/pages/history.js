import { arrange, fill, h, refresh } from "../lib/dom.js";
import { count, dateAndTime } from "../lib/format.js";
import { runKey } from "../lib/runs.js";
import { paced } from "../lib/timing.js";
import { activityChart } from "../parts/chart.js";
import { pageHeader, sectionHeader } from "../parts/labels.js";
import { liveList } from "../parts/lists.js";
import { emptyState, notice } from "../parts/notices.js";
import { runCard } from "../parts/runcard.js";
import { pathHistory } from "./pathhistory.js";

const runsAtOnce = 20;

/** @param {RepoVisit} visit @returns {Promise<Child>} */
export async function historyPage(visit) {
  const { repo, params } = visit;
  const [path, user, agent] = ["path", "user", "agent"].map((name) => params.get(name));
  const reach = h("span");
  const showReach = () => fill(reach, reachOf(visit.compaction));
  showReach();
  visit.onCompaction(showReach);
  const only = path || agent || user;
  return [
    pageHeader(
      "History",
      reach,
      !visit.readPaths && h("a", { class: "button quiet", href: repo.link("tags") }, "Named versions"),
    ),
    only &&
      notice(
        "info",
        ["Only ", path ? "changes to " : "versions by ", h("strong", {}, h("bdi", {}, only))],
        h("a", { class: "button", href: repo.link("history") }, "Show everything"),
      ),
    path ? await pathHistory(visit, path) : await timeline(visit, { user, agent }),
  ];
}

/** @param {Compaction} compaction */
const reachOf = ({ oldest_version: oldest, oldest_time: time }) =>
  oldest === 0
    ? `Every version can be restored, back to the start on ${dateAndTime(time)}.`
    : `You can restore back to version ${oldest}, from ${dateAndTime(time)}. Older versions are only listed, unless they have a name.`;

/** @param {RepoVisit} visit @param {Query} filter @returns {Promise<Child>} */
async function timeline(visit, filter) {
  const { repo, bookmark, signal } = visit;
  const isFiltered = Object.values(filter).some(Boolean);
  /** @type {Map<string, ReturnType<typeof runCard> & { rank: number }>} */
  let cards = new Map();
  let shown = visit.head;
  const [chart, empty, fresh, earlier] = [
    h("div"),
    h("div"),
    h("div", { class: "stack fresh" }),
    h("div", { class: "stack" }),
  ];
  const [freshTitle, earlierTitle, allChanges] = [
    h("span"),
    h("span"),
    h("a", { class: "button quiet" }, "See all the changes"),
  ];
  const markSeen = h(
    "button",
    { class: "quiet", onclick: () => bookmark.moveTo(shown, true).then(refresh) },
    "Mark as seen",
  );
  const [freshHeader, earlierHeader] = [sectionHeader(freshTitle, allChanges, markSeen), sectionHeader(earlierTitle)];

  /** @param {number} limit @param {string} [cursor] @returns {Promise<RunPage>} */
  const load = (limit, cursor) =>
    repo.get("runs", { ...filter, seen_version: !isFiltered && bookmark.since, details: true, limit, cursor });
  const { more, reload } = liveList(load, runsAtOnce, ({ items, version, unseen = 0, activity = [] }) => {
    shown = version;
    const known = cards;
    cards = new Map();
    const placed = items.map((summary) => {
      const key = summary.run ? runKey(summary) : String(summary.first_version);
      // A card keeps its place while the page is open, or two busy runs would swap places all the time.
      const card = known.get(key) ?? { ...runCard(visit, summary), rank: summary.last_version };
      card.update(summary);
      cards.set(key, card);
      return { ...card, isFresh: !!summary.unseen };
    });
    placed.sort((a, b) => b.rank - a.rank);
    const elements = (/** @type {boolean} */ isFresh) =>
      placed.filter((card) => card.isFresh === isFresh).map(({ element }) => element);
    arrange(fresh, elements(true));
    arrange(earlier, elements(false));
    fill(chart, activityChart(activity));
    fill(
      empty,
      !items.length && emptyState("history", isFiltered ? "No versions match" : "Nothing has changed yet", ""),
    );
    fill(freshTitle, `Since your last visit: ${count(unseen, "version")}`);
    fill(
      earlierTitle,
      isFiltered
        ? "Runs and changes"
        : unseen
          ? "Earlier"
          : bookmark.first
            ? "So far"
            : "Nothing new since your last visit",
    );
    allChanges.href = repo.link("changes", { from: bookmark.since, version });
    allChanges.hidden = bookmark.since < visit.compaction.oldest_version;
    [freshHeader.hidden, earlierHeader.hidden] = [!unseen, !earlier.hasChildNodes()];
  });
  await reload();
  const redraw = paced(reload, signal);
  visit.onVersions(redraw);
  visit.onCompaction(redraw);
  visit.onMinute(() => cards.forEach(({ draw }) => draw()));
  if (!isFiltered) whenLookedAt(visit, () => bookmark.moveTo(shown));
  return [chart, empty, freshHeader, fresh, earlierHeader, earlier, more];
}

/** A page that is merely open has not been looked at. Coming to it counts, and so does using it. @param {Visit} visit @param {() => void} looked */
function whenLookedAt({ navigated, signal }, looked) {
  if (navigated && !document.hidden) looked();
  for (const type of ["click", "keydown", "wheel", "touchstart"])
    addEventListener(type, looked, { signal, passive: true, capture: true });
}
