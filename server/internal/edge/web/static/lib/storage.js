// State kept in the browser's storage. Storage may be full or switched off, and pages must work
// without it.

/** After this long without a page view, the next one starts a new visit. */
const visitGap = 30 * 60_000;

/** @param {"localStorage" | "sessionStorage"} store @param {string} key */
export function readStored(store, key) {
  try {
    return JSON.parse(window[store].getItem(`bothy.1.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/** @param {"localStorage" | "sessionStorage"} store @param {string} key @param {unknown} value Null removes the key. */
export function writeStored(store, key, value) {
  try {
    if (value === null) window[store].removeItem(`bothy.1.${key}`);
    else window[store].setItem(`bothy.1.${key}`, JSON.stringify(value));
  } catch {
    // Storage is full or switched off.
  }
}

/** How far a user has read a repository's history. */
export class Bookmark {
  /** @param {Pick<RepoVisit, "user" | "repo" | "head">} visit */
  constructor({ user, repo, head }) {
    this.key = `seen.${user.id}.${repo.id}`;
    const saved = readStored("localStorage", this.key) ?? { since: head, seen: head, at: Date.now(), first: true };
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
    writeStored("localStorage", this.key, { since: this.since, seen: this.seen, at: Date.now(), first: this.first });
  }
}
