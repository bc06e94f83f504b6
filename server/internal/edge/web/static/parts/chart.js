import { h } from "../lib/dom.js";

const chartDays = 30;
const chartHours = 48;

/**
 * Versions by people and by agents: for each hour if all are recent, and otherwise for each day.
 * @param {Activity[]} slots
 */
export function activityChart(slots) {
  const hourly = slots.every(({ time }) => Date.now() - Date.parse(time) < (chartHours - 1) * 3_600_000);
  const buckets = Array.from({ length: hourly ? chartHours : chartDays }, (_, ago) => {
    const start = new Date();
    if (hourly) start.setHours(start.getHours() - ago, 0, 0, 0);
    else start.setHours(-24 * ago, 0, 0, 0);
    return { start, people: 0, agents: 0 };
  });
  const total = { people: 0, agents: 0 };
  for (const { time, people, agents } of slots) {
    const at = Date.parse(time);
    const bucket = buckets.find(({ start }) => start.getTime() <= at);
    for (const tally of bucket ? [bucket, total] : []) {
      tally.people += people;
      tally.agents += agents;
    }
  }
  const tallest = Math.max(1, ...buckets.map(({ people, agents }) => people + agents));
  const label = (/** @type {Date} */ date) =>
    date.toLocaleString(undefined, hourly ? { weekday: "short", hour: "numeric" } : { month: "short", day: "numeric" });
  /** @param {string} kind @param {number} n */
  const segment = (kind, n) => {
    const element = h("span", { class: kind });
    element.style.height = `${(100 * n) / tallest}%`;
    return n > 0 && element;
  };
  const bars = buckets
    .toReversed()
    .map(({ start, people, agents }) =>
      h(
        "div",
        { title: `${label(start)}: ${agents} by agents, ${people} by people` },
        segment("agent", agents),
        segment("person", people),
      ),
    );
  const span = `Versions in the last ${hourly ? `${chartHours} hours` : `${chartDays} days`}`;
  return h(
    "figure",
    { class: "card chart" },
    h(
      "figcaption",
      {},
      h("strong", {}, span),
      h("span", { class: "key agent" }, `${total.agents} by agents`),
      h("span", { class: "key person" }, `${total.people} by people`),
    ),
    h("div", { class: "bars", "aria-hidden": "true" }, bars),
    h(
      "div",
      { class: "axis", "aria-hidden": "true" },
      [buckets.length - 1, buckets.length >> 1].map((i) => h("span", {}, label(buckets[i].start))),
      h("span", {}, hourly ? "Now" : "Today"),
    ),
  );
}
