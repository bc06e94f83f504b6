import { get, send } from "./api.js";

/** How far a person has read a repository's history. The server keeps it, so that it is the same on all their devices. */
export class Bookmark {
  /** @param {import("./repo.js").Repo} repo */
  static async open(repo) {
    const route = `/projects/${repo.project}/repos/${repo.name}/bookmark`;
    const saved = await get(route, {}, repo.signal);
    const bookmark = new Bookmark(route, saved.seen ?? repo.opened, saved.since ?? repo.opened, !!saved.first_visit);
    if (saved.seen === undefined) bookmark.moveTo(repo.opened);
    return bookmark;
  }

  #savedAt = 0;

  /** @param {string} route @param {number} seen @param {number} since @param {boolean} first */
  constructor(route, seen, since, first) {
    this.route = route;
    /** The latest version that they have looked at. */
    this.seen = seen;
    /** Versions after this one are new since their last visit. */
    this.since = since;
    /** Whether there has been no visit before this one. */
    this.first = first;
  }

  /** @param {number} seen @param {boolean} [caughtUp] Whether nothing is to count as new any more. */
  async moveTo(seen, caughtUp = false) {
    // Saving now and then without a change tells the server that the visit goes on.
    if (seen === this.seen && !caughtUp && Date.now() - this.#savedAt < 5 * 60_000) return;
    [this.seen, this.#savedAt] = [seen, Date.now()];
    if (caughtUp) [this.since, this.first] = [seen, false];
    // After a failure, the next look saves it.
    await send("PUT", this.route, { seen, caught_up: caughtUp }).catch(() => (this.#savedAt = 0));
  }
}
