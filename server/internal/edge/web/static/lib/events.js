// Follows a repository's event stream. It uses fetch, because EventSource hides both the reason for
// a refusal and the comment lines which show that the connection is alive.

import { problemOf, request } from "./api.js";
import { pause } from "./timing.js";

/**
 * @typedef {object} Follower
 * @property {(versions: Version[]) => void} onVersions Gets batches, oldest first.
 * @property {(resumed: boolean) => void} onPulse Called for each comment line, and told whether that is the first after a break.
 * @property {(stopped: boolean) => void} onStopped
 * @property {() => void} onRefused Called once, if the user may no longer read this history.
 */

/** The server sends something every 15 seconds. */
const silenceLimit = 35_000;
/** A break that is shorter than this is not worth a word. */
const unnoticedBreak = 3000;

/** Follows the versions after one, until the repository's signal aborts. @param {import("./repo.js").Repo} repo @param {number} version @param {Follower} follower */
export async function follow(repo, version, { onVersions, onPulse, onStopped, onRefused }) {
  const { signal } = repo;
  /** @type {Version[]} */
  const batch = [];
  let [alarm, resumed] = [0, false];
  /** @param {string} line */
  const take = (line) => {
    if (line.startsWith(":")) {
      clearTimeout(alarm);
      alarm = 0;
      onStopped(false);
      onPulse(resumed);
      resumed = false;
    } else if (line.startsWith("data: ")) {
      batch.push(JSON.parse(line.slice("data: ".length)));
      version = batch[batch.length - 1].version;
      if (batch.length === 1) setTimeout(() => signal.aborted || onVersions(batch.splice(0)), 300);
    }
  };
  while (!signal.aborted) {
    // A browser allows few connections to one host, so a hidden tab has no stream.
    if (document.hidden) await changeOfVisibility(signal);
    alarm ||= setTimeout(() => onStopped(true), unnoticedBreak);
    try {
      await readLines(repo.url("events", { since_version: version }), signal, take);
    } catch (error) {
      if ([401, 403, 404, 409].includes(problemOf(error).status) && !signal.aborted) return onRefused();
    }
    if (!document.hidden) await pause(alarm ? 2000 : 200);
    resumed = true;
  }
}

/** @param {AbortSignal} signal */
const changeOfVisibility = (signal) =>
  new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true, signal }));

/** Reads a stream until it ends, falls silent or its tab is hidden. @param {string} url @param {AbortSignal} page @param {(line: string) => void} take */
async function readLines(url, page, take) {
  const connection = new AbortController();
  const end = () => connection.abort();
  const signal = AbortSignal.any([page, connection.signal]);
  document.addEventListener("visibilitychange", end, { signal });
  addEventListener("offline", end, { signal });
  let watchdog = setTimeout(end, silenceLimit);
  try {
    const { body } = await request(url, { signal, cache: "no-store" });
    const reader = /** @type {NonNullable<typeof body>} */ (body).pipeThrough(new TextDecoderStream()).getReader();
    for (let unfinished = ""; ;) {
      const { value: text } = await reader.read();
      if (text === undefined) return;
      clearTimeout(watchdog);
      watchdog = setTimeout(end, silenceLimit);
      const lines = text.split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? "";
      lines.forEach(take);
    }
  } finally {
    clearTimeout(watchdog);
    end();
  }
}
