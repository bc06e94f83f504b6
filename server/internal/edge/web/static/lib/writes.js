// Writes to a repository, and finding out what became of one whose reply was lost.

import { ApiError, get, leavesDoubt, problemOf, refusal } from "./api.js";
import { pause } from "./timing.js";

/** @typedef {import("./repo.js").Repo} Repo */

/**
 * @typedef {object} Sending
 * @property {string} [key] A write with the key of an earlier one takes effect only if that one did not.
 * @property {() => void} [onDoubt] Called when a reply is lost.
 * @property {(share: number) => void} [onProgress] Marks an upload, which may take any time.
 * @property {AbortSignal} [signal] Stops an upload, unless it is nearly through.
 */

const attempts = 4;
const replyPatience = 45_000;
/** After this long, a write that did not land is not sent again unless the user asks. */
const resendPatience = 20_000;

export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * Returns a write's result, or throws once it is known not to have landed.
 * @param {Repo} repo @param {string} url @param {object | Blob} body JSON is posted, and a file is put. @param {Sending} [sending]
 * @returns {Promise<WriteResult>}
 */
export async function write(repo, url, body, sending = {}) {
  const { key = newKey(), onDoubt, onProgress, signal } = sending;
  const started = Date.now();
  for (let attempt = 1; ; attempt++) {
    signal?.throwIfAborted();
    const { status, responseText } = await transmit(url, body, key, sending);
    if (status === 200) return JSON.parse(responseText);
    let error = refusal(status, responseText);
    if (leavesDoubt(error.problem)) {
      onDoubt?.();
      const result = await findOut(repo, key, repo.opened);
      if (result) return result;
      error = new ApiError({
        status,
        code: "not_landed",
        detail: "the connection broke, and the change has not reached the server",
        hint: "Try again. It will not be made twice.",
      });
    } else if (![429, 503].includes(status)) throw error;
    if (attempt === attempts || (!onProgress && Date.now() - started > resendPatience)) throw error;
    await pause(500 * attempt);
  }
}

/**
 * Asks until the server says whether a write has landed.
 * @param {Repo} repo @param {string} key @param {number} since A version from before the write. @returns {Promise<WriteResult | undefined>}
 */
export async function findOut(repo, key, since) {
  for (;;) {
    try {
      return (await get(`${repo.path}/outcome`, { key, since_version: since }, AbortSignal.timeout(15_000))).result;
    } catch (error) {
      const { status } = problemOf(error);
      if (status >= 400 && status < 500 && status !== 429) {
        const detail = "the reply was lost, so the change may have been made";
        throw new ApiError({ status, code: "unconfirmed", detail, hint: "The history shows whether it was." });
      }
      await pause(2000);
    }
  }
}

/**
 * Sends one attempt. It uses XMLHttpRequest because fetch does not report the progress of an upload.
 * @param {string} url @param {object | Blob} body @param {string} key @param {Sending} sending
 * @returns {Promise<XMLHttpRequest>}
 */
function transmit(url, body, key, { onProgress, signal }) {
  return new Promise((resolve) => {
    const xhr = new XMLHttpRequest();
    xhr.open(body instanceof Blob ? "PUT" : "POST", url);
    xhr.setRequestHeader("Content-Type", body instanceof Blob ? "application/octet-stream" : "application/json");
    xhr.setRequestHeader("Idempotency-Key", key);
    xhr.timeout = onProgress ? 0 : replyPatience;
    xhr.upload.onprogress = ({ loaded, total }) => {
      onProgress?.(loaded / total);
      // What has nearly arrived may land anyway, and so is left to finish and be counted.
      if (signal?.aborted && total - loaded > 4 << 20) xhr.abort();
    };
    xhr.onloadend = () => resolve(xhr);
    xhr.send(body instanceof Blob ? body : JSON.stringify(body));
  });
}
