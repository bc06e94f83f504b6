// Saving a draft exactly once, whatever happens to the file or to the replies meanwhile.

import { ApiError, problemOf } from "./api.js";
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
  if (result) await goOnFrom(repo, draft, result, !draft.sent?.isShared);
  return result;
}

/** @param {Repo} repo @param {Draft} draft @param {WriteResult} result @param {boolean} isLastSent False if the result may be that of an earlier text. */
async function goOnFrom(repo, draft, { version, merged, changed }, isLastSent) {
  // If someone moved the file, the result names its new path.
  let [path, baseText] = [merged[0] ?? draft.sent?.path, draft.sent?.text];
  if (!isLastSent && (merged.length || !changed)) {
    draft.sent = undefined;
    keepDraft(draft);
    throw new ApiError({
      status: 0,
      code: "unconfirmed",
      detail: "one of your saves did arrive, but perhaps not the last one",
      hint: "Your draft is kept. Compare it with the file before you save again.",
    });
  } else if (!isLastSent) {
    [{ path }] = (await repo.get("diff", { to: version })).items;
    baseText = new TextDecoder("utf-8", { ignoreBOM: true }).decode((await repo.read("file", { path, version })).bytes);
  }
  Object.assign(draft, { path, base: version, baseText, sent: undefined });
}

/** Afterwards the draft's path is where the text is. @param {Repo} repo @param {Draft} draft @param {Save} save @returns {Promise<WriteResult>} */
export async function saveDraft(repo, draft, save) {
  const { text, message, choices } = save;
  const earlier = draft.sent;
  const change = save.newPath
    ? { path: save.newPath }
    : { path: draft.path, base: draft.base, base_text: draft.baseText, choices };
  // With the key of a save that is still on its way, only one of the two can land.
  const isShared = !!earlier && (earlier.isShared || earlier.text !== text || earlier.path !== change.path);
  draft.sent = {
    key: earlier?.key ?? newKey(),
    path: change.path,
    text,
    since: earlier?.since ?? repo.opened,
    isShared,
  };
  keepDraft(draft);
  let result;
  let isLastSent = true;
  const onDoubt = () => {
    isLastSent = !isShared;
    save.onDoubt();
  };
  const saveOnTop = () =>
    saveDraft(repo, draft, { ...save, newPath: save.newPath === draft.path ? undefined : save.newPath });
  try {
    const body = { message, on_stale: "replay", changes: [{ op: "put", text, ...change }] };
    result = await repo.write("submit", body, { key: draft.sent.key, onDoubt });
  } catch (error) {
    const { code, head } = problemOf(error);
    if (code !== "not_landed" && code !== "unconfirmed") draft.sent = earlier;
    keepDraft(draft);
    if (code === "idempotency_key_reused" && (await settleEarlierSave(repo, draft))) return saveOnTop();
    const baseText = draft.baseText ?? save.original;
    if (code !== "base_compacted" || !head || baseText === undefined) throw error;
    Object.assign(draft, { path: await repo.pathNow(draft.path, draft.base), base: head.version, baseText });
    return saveDraft(repo, draft, save);
  }
  await goOnFrom(repo, draft, result, isLastSent);
  return draft.baseText === text && (isLastSent || draft.path === change.path) ? result : saveOnTop();
}
