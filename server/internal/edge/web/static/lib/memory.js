// What this browser remembers. Storage may be full or switched off, and pages must work without it.

/** After so long away, the next page starts a new visit. */
const visitGap = 30 * 60_000;

/** @param {"localStorage" | "sessionStorage"} store @param {string} key */
export function recall(store, key) {
  try {
    return JSON.parse(window[store].getItem(`bothy.1.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/** @param {"localStorage" | "sessionStorage"} store @param {string} key @param {unknown} value Null forgets. */
export function remember(store, key, value) {
  try {
    if (value === null) window[store].removeItem(`bothy.1.${key}`);
    else window[store].setItem(`bothy.1.${key}`, JSON.stringify(value));
  } catch {
    // See above.
  }
}

/** How far a user has read a repository's history. */
export class Bookmark {
  /** @param {Pick<RepoVisit, "user" | "repo" | "head">} visit */
  constructor({ user, repo, head }) {
    this.key = `seen.${user.id}.${repo.id}`;
    const saved = recall("localStorage", this.key) ?? { since: head, seen: head, at: Date.now(), first: true };
    const away = Date.now() - saved.at > visitGap;
    /** Whether there has been no visit before this one. */
    this.first = saved.first && !away;
    /** The latest version that the history page has shown. */
    this.seen = Math.min(head, saved.seen);
    /** Versions after this one are new since the last visit. */
    this.since = away ? this.seen : Math.min(head, saved.since);
    this.save();
  }

  save() {
    remember("localStorage", this.key, { since: this.since, seen: this.seen, at: Date.now(), first: this.first });
  }
}
