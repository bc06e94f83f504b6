// Saving a draft exactly once, whatever happens to the file or to the replies meanwhile.

import { problemOf } from "./api.js";
import { keepDraft } from "./drafts.js";
import { findOut, newKey } from "./writes.js";

/** @typedef {import("./drafts.js").Draft} Draft */
/** @typedef {import("./repo.js").Repo} Repo */

/**
 * @typedef {object} Save
 * @property {string} text As the file is to hold it.
 * @property {string} message
 * @property {string} [newPath] Makes a new file.
 * @property {string} [original] The text at the draft's base, if that could be read.
 * @property {Record<string, string>} choices
 * @property {() => void} onDoubt
 */

/** Finds out whether an earlier save landed. If so, the draft goes on from it. @param {Repo} repo @param {Draft} draft */
export async function settleEarlierSave(repo, draft) {
  const result = draft.sent && (await findOut(repo, draft.sent.key, draft.sent.since));
  if (result) goOnFrom(draft, result);
  return result;
}

/** @param {Draft} draft @param {WriteResult} result */
function goOnFrom(draft, { version, merged }) {
  // If someone moved the file, the result names its new path.
  Object.assign(draft, {
    path: merged[0] ?? draft.sent?.path,
    base: version,
    baseText: draft.sent?.text,
    sent: undefined,
  });
}

/** Afterwards the draft's path is where the text is. @param {Repo} repo @param {Draft} draft @param {Save} save @returns {Promise<WriteResult>} */
export async function saveDraft(repo, draft, save) {
  const { text, message, choices, onDoubt } = save;
  const earlier = draft.sent;
  const change = save.newPath
    ? { path: save.newPath }
    : { path: draft.path, base: draft.base, base_text: draft.baseText, choices };
  // With the key of a save that is still on its way, only one of the two can land.
  draft.sent = { key: earlier?.key ?? newKey(), path: change.path, text, since: earlier?.since ?? repo.opened };
  keepDraft(draft);
  try {
    const body = { message, on_stale: "replay", changes: [{ op: "put", text, ...change }] };
    const result = await repo.write("submit", body, { key: draft.sent.key, onDoubt });
    goOnFrom(draft, result);
    return result;
  } catch (error) {
    const { code, head } = problemOf(error);
    if (code !== "not_landed" && code !== "unconfirmed") draft.sent = earlier;
    keepDraft(draft);
    if (code === "idempotency_key_reused" && (await settleEarlierSave(repo, draft)))
      return saveDraft(repo, draft, { ...save, newPath: save.newPath === earlier?.path ? undefined : save.newPath });
    const baseText = draft.baseText ?? save.original;
    if (code !== "base_compacted" || !head || baseText === undefined) throw error;
    Object.assign(draft, { path: await repo.pathNow(draft.path, draft.base), base: head.version, baseText });
    return saveDraft(repo, draft, save);
  }
}
