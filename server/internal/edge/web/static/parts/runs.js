// What several pages say about an agent's run: whether it is at work, how to stop it, and where else it wrote.

import { queryString } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { when } from "../lib/format.js";
import { isAtWork, isUndone, runKey, runOf, stopRun, tokensOf, workingSpan } from "../lib/runs.js";
import { formDialog } from "./forms.js";
import { badge, who } from "./labels.js";
import { notice, toast } from "./notices.js";

/** @typedef {import("../lib/repo.js").Repo} Repo */

/** @param {RunSummary} summary */
export const atWorkBadge = (summary) =>
  isAtWork(summary) &&
  !isUndone(summary) &&
  h("span", { title: "It wrote in the last five minutes." }, badge("At work", "live"));

/** Lists the agents that have written in the last minutes, for as long as the page is open. @param {RepoVisit} visit */
export function agentsAtWork({ repo, onVersions, onMinute }) {
  const holder = h("div", { class: "at-work" });
  /** @type {Map<string, Run & { time: string }>} */
  const latest = new Map();
  let drawn = "";
  /** @param {{ user: string, agent?: string, run?: string, time: string }[]} work */
  const add = (work) => {
    for (const each of work)
      if (Date.parse(each.time) > Date.parse(latest.get(runKey(each))?.time ?? "1970"))
        latest.set(runKey(each), { ...runOf(each), time: each.time });
    const working = [...latest.values()].filter(isAtWork);
    if (drawn === working.map(runKey).join()) return;
    drawn = working.map(runKey).join();
    const entry = (/** @type {Run} */ run) =>
      h("li", {}, h("a", { href: repo.link("changes", runOf(run)) }, who(run), h("small", {}, h("bdi", {}, run.run))));
    fill(
      holder,
      working.length > 0 && [
        h("p", { title: "They wrote here in the last five minutes." }, "At work now"),
        h(
          "ul",
          {},
          working.slice(0, 8).map(entry),
          working.length > 8 && h("li", { class: "muted" }, `and ${working.length - 8} more`),
        ),
      ],
    );
  };
  // If this fails, the list fills as the agents write.
  repo.getAll("runs", { since_time: new Date(Date.now() - workingSpan).toISOString() }).then(add, () => {});
  onVersions(add);
  onMinute(() => add([]));
  return holder;
}

/** @param {Repo} repo @param {Run} run @param {() => void} afterwards */
export function stopButton(repo, run, afterwards) {
  const ask = () =>
    formDialog({
      title: `Stop run ${run.run} of ${run.agent}?`,
      body: h(
        "p",
        {},
        "Its tokens are revoked, so it loses access within five seconds. What it has done stays until you undo it.",
      ),
      confirm: "Stop it",
      danger: true,
      submit: async () => {
        await stopRun(repo.project, run);
        toast("The run has been stopped.");
        afterwards();
      },
    });
  return h("button", { type: "button", onclick: ask }, "Stop the run…");
}

/** Warns that a run can go on writing after an undo. @param {RepoVisit} visit @param {Run} run @param {() => void} afterStop */
export async function stillRunningNotice({ repo, project, user }, run, afterStop) {
  /** @type {[Token[], RunPage]} */
  const [tokens, { items }] = await Promise.all([tokensOf(repo.project, run), repo.get("runs", run)]);
  const lastWrite = items[0] && [" It last wrote ", when(items[0].time), "."];
  if (tokens.length)
    return notice("warning", ["This run can still write.", lastWrite], stopButton(repo, run, afterStop));
  return (
    project.role !== "owner" &&
    user.name !== run.user &&
    items.some(isAtWork) &&
    notice("warning", ["This run may still be at work.", lastWrite, ` ${run.user} or an owner can stop it.`])
  );
}

/** @param {Repo} repo @param {Query} run @param {string[]} names Other repositories. @param {string} text */
export function elsewhereNotice(repo, run, names, text) {
  const link = (/** @type {string} */ name) =>
    h("a", { class: "button", href: `#/p/${repo.project}/${name}/changes${queryString(run)}` }, `Review ${name}`);
  return names.length > 0 && notice("info", text, names.map(link));
}
