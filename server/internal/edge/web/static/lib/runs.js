/**
 * Names one agent's run. Several users, and several agents of one user, may give their runs the same id.
 * @param {{ run?: string, user: string, agent?: string }} author @returns {Run}
 */
export const runOf = ({ run = "", user, agent }) => ({ run, user, agent });

/**
 * Sums up which of some versions have been undone.
 * @param {Version[]} versions @returns {Undone}
 */
export function undoneOf(versions) {
  const undoneIn = new Set(versions.map(({ undone_in }) => undone_in ?? 0));
  // A version that took back some of the others leaves nothing to undo.
  const stands = (/** @type {Version} */ each) =>
    (!each.undone_in || each.partly_undone) && !undoneIn.has(each.version);
  return { undone_in: Math.max(...undoneIn), partly_undone: versions.some(stands) };
}

/** @param {Undone} work */
export const isUndone = ({ undone_in, partly_undone }) => !!undone_in && !partly_undone;
