// Unsaved edits. They outlive their tab, and stay in this browser until the user saves them, discards them or signs out.

import { readStored, storedKeys, writeStored } from "./storage.js";
import { newKey } from "./writes.js";

/**
 * @typedef {object} Draft
 * @property {string} id Two tabs that edit one file each have a draft of their own.
 * @property {string} path It is empty for a new file, which has a folder and a name.
 * @property {string} folder
 * @property {string} name
 * @property {string} text
 * @property {string} time
 * @property {number} base The version that the text was read from.
 * @property {string} [baseText] What was last saved from this draft, if the user typed on.
 * @property {{ key: string, path: string, text: string, since: number, isShared?: boolean }} [sent]
 *   A save that may have landed. It is shared if an earlier one with other text had the same key.
 */

/** @typedef {Pick<RepoVisit, "user" | "repo">} Owner */

/** @param {Owner} owner @param {string} path @param {string} folder @param {number} base @returns {Draft} */
export const newDraft = ({ user, repo }, path, folder, base) => ({
  id: `draft.${user.id}.${repo.id}.${newKey()}`,
  path,
  folder,
  name: "",
  text: "",
  time: "",
  base,
});

/** Lists a user's drafts in one repository or in all, newest first. @param {{ user: User, repo?: { id: string } }} owner @returns {Draft[]} */
export const draftsOf = ({ user, repo }) =>
  storedKeys(`draft.${user.id}.${repo ? `${repo.id}.` : ""}`)
    .flatMap((key) => readStored(key) ?? [])
    .sort((a, b) => b.time.localeCompare(a.time));

/** Reports whether the browser had room. @param {Draft} draft */
export const keepDraft = (draft) => writeStored(draft.id, { ...draft, time: new Date().toISOString() });

/** @param {Draft} draft */
export const dropDraft = (draft) => writeStored(draft.id, null);

/** Gives a kept draft a new id, so that another tab or a save that is still on its way cannot replace it. @param {Owner} owner @param {Draft} draft */
export function takeOver(owner, draft) {
  const { id } = newDraft(owner, draft.path, draft.folder, draft.base);
  if (!keepDraft({ ...draft, id })) return;
  dropDraft(draft);
  draft.id = id;
}

/** What names a draft in an address. @param {Draft} draft */
export const shortId = ({ id }) => id.split(".").at(-1);
