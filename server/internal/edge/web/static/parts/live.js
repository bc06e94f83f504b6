// Keeps an open page in step with its repository, and says when it no longer is.

import { get } from "../lib/api.js";
import { fill, h, reset } from "../lib/dom.js";
import { follow } from "../lib/events.js";
import { notice } from "./notices.js";

/** The listeners that a page registers while it is built. */
export class Listeners {
  /** @type {((versions: Version[]) => void)[]} */
  versions = [];
  /** @type {(() => void)[]} */
  compaction = [];
}

/** Starts to follow, and returns the place for the warning. @param {RepoVisit} visit @param {Listeners} listeners */
export function goLive(visit, listeners) {
  const { repo, project, signal } = visit;
  const holder = h("div", { class: "stopped", role: "status" });
  const checkRights = async () => {
    const [{ role }, head] = await Promise.all([get(`/projects/${project.name}`, {}, signal), repo.get("head")]);
    if (role !== project.role || String(head.read_paths) !== String(visit.readPaths)) reset();
  };
  const checkCompaction = async () => {
    /** @type {Compaction} */
    const now = await repo.get("compaction");
    if (now.oldest_version === visit.compaction.oldest_version) return;
    Object.assign(visit.compaction, now);
    listeners.compaction.forEach((listener) => listener());
  };
  follow(repo, visit.head, {
    onVersions: (versions) => {
      // What has been purged must leave the screen too. The owner who purged is reading the outcome.
      if (versions.some(({ purge }) => purge) && !document.querySelector("dialog.purge")) return reset();
      listeners.versions.forEach((listener) => listener(versions));
    },
    // A change of rights ends the stream. If a check fails, the stream fails too, or the next pulse repeats it.
    onPulse: (resumed) => Promise.allSettled([resumed && checkRights(), checkCompaction()]),
    onStopped: (stopped) =>
      fill(
        holder,
        stopped && notice("warning", "Live updates have stopped, so this page may be out of date. Reconnecting…"),
      ),
    onRefused: reset,
  });
  return holder;
}
