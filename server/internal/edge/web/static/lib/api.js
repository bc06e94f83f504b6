const prefix = "/api/v1";
const attempts = 4;

/** @type {Problem} */
const unreachable = {
  status: 0,
  code: "unreachable",
  detail: "the server cannot be reached",
  hint: "Check your connection and try again.",
};

export class ApiError extends Error {
  /** @param {Problem} problem */
  constructor(problem) {
    super(problem.detail);
    this.problem = problem;
  }
}

/** @param {unknown} error @returns {Problem} */
export function problemOf(error) {
  if (error instanceof ApiError) return error.problem;
  return { status: 0, code: "page", detail: error instanceof Error ? error.message : String(error), hint: "" };
}

/**
 * Turns a failed reply into an ApiError. The body may be a gateway's error page instead of a
 * problem document.
 * @param {number} status @param {string} body
 */
function refusal(status, body) {
  try {
    const problem = JSON.parse(body);
    if (problem.code) return new ApiError(problem);
  } catch {
    // The body is not JSON, so the error is built from the status.
  }
  return new ApiError(
    status
      ? { status, code: "gateway", detail: `the server answered ${status}`, hint: "Try again shortly." }
      : unreachable,
  );
}

/**
 * Builds a query string, leaving out values that are absent, empty or false.
 * @param {Query} query
 */
export function queryString(query) {
  const pairs = Object.entries(query).filter(([, value]) => value || value === 0);
  return pairs.length ? `?${new URLSearchParams(pairs.map(([name, value]) => [name, String(value)]))}` : "";
}

/** @param {string} path @param {Query} [query] */
export const address = (path, query = {}) => prefix + path + queryString(query);

/** @param {string} url @param {RequestInit} options */
export async function request(url, options) {
  const response = await fetch(url, options).catch(() => Promise.reject(new ApiError(unreachable)));
  if (!response.ok) throw refusal(response.status, await response.text());
  return response;
}

/** @param {string} path @param {Query} [query] @param {AbortSignal} [signal] @returns {Promise<any>} */
export async function get(path, query, signal) {
  return (await request(address(path, query), { signal })).json();
}

/**
 * Fetches every page of a list, and returns all the items.
 * @param {string} path @param {Query} [query] @param {AbortSignal} [signal] @returns {Promise<any[]>}
 */
export async function getAll(path, query, signal) {
  const items = [];
  let cursor;
  do {
    /** @type {Page<unknown>} */
    const page = await get(path, { ...query, limit: 1000, cursor }, signal);
    items.push(...page.items);
    cursor = page.next;
  } while (cursor);
  return items;
}

/** @param {string} method @param {string} path @param {object} [body] @returns {Promise<any>} */
export async function send(method, path, body) {
  const options = body && { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await request(address(path), { method, ...options });
  return response.status === 204 ? undefined : response.json();
}

/** @typedef {{ onProgress?: (share: number) => void, signal?: AbortSignal }} Transfer */

/**
 * Writes to a repository. If the reply is lost, the write is sent again with the same idempotency key, so it takes
 * effect only once.
 * @param {string} url @param {object | Blob} body JSON is posted, and a file is put. @param {Transfer} [transfer]
 * @returns {Promise<WriteResult>}
 */
export async function write(url, body, transfer = {}) {
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  for (let attempt = 1; ; attempt++) {
    transfer.signal?.throwIfAborted();
    const { status, responseText } = await transmit(url, body, key, transfer);
    if (status === 200) return JSON.parse(responseText);
    if (attempt === attempts || ![0, 429, 502, 503, 504].includes(status)) throw refusal(status, responseText);
    await new Promise((resolve) => setTimeout(resolve, 500 * attempt));
  }
}

/**
 * Sends one attempt. It uses XMLHttpRequest because fetch does not report the progress of an upload.
 * @param {string} url @param {object | Blob} body @param {string} key @param {Transfer} transfer
 * @returns {Promise<XMLHttpRequest>}
 */
function transmit(url, body, key, { onProgress, signal }) {
  return new Promise((resolve) => {
    const xhr = new XMLHttpRequest();
    xhr.open(body instanceof Blob ? "PUT" : "POST", url);
    xhr.setRequestHeader("Content-Type", body instanceof Blob ? "application/octet-stream" : "application/json");
    xhr.setRequestHeader("Idempotency-Key", key);
    xhr.upload.onprogress = (event) => onProgress?.(event.loaded / event.total);
    xhr.onloadend = () => resolve(xhr);
    signal?.addEventListener("abort", () => xhr.abort());
    xhr.send(body instanceof Blob ? body : JSON.stringify(body));
  });
}
