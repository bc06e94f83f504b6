const prefix = "/api/v1";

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
export function refusal(status, body) {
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
  const spread = pairs.flatMap(([name, value]) => [value].flat().map((each) => [name, String(each)]));
  return spread.length ? `?${new URLSearchParams(spread)}` : "";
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

/** @param {object} [body] */
const json = (body) => body && { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };

/** Sends a request that changes nothing. @param {string} path @param {object} body @param {AbortSignal} [signal] @returns {Promise<any>} */
export async function inquire(path, body, signal) {
  return (await request(address(path), { method: "POST", signal, ...json(body) })).json();
}

/** Whether a request that failed in this way may have had its effect. @param {Problem} problem */
export const leavesDoubt = ({ status, code }) =>
  code === "unreachable" || code === "outcome_unknown" || (code === "gateway" && status >= 500);

/** Sends a change whose outcome cannot be looked up afterwards. @param {string} url @param {RequestInit} options */
export function change(url, options) {
  return request(url, options).catch((error) => {
    if (!leavesDoubt(problemOf(error))) throw error;
    throw new ApiError({
      status: 0,
      code: "unconfirmed",
      detail: "the server did not answer, so this may or may not have happened",
      hint: "Check your connection, and reload the page to see.",
    });
  });
}

/** @param {string} method @param {string} path @param {object} [body] @returns {Promise<any>} */
export async function send(method, path, body) {
  const response = await change(address(path), { method, ...json(body) });
  return response.status === 204 ? undefined : response.json();
}
