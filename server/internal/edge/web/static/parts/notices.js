import { problemOf } from "../lib/api.js";
import { h, refresh } from "../lib/dom.js";
import { wordConflict, wordProblem, wordViolation } from "../lib/wording.js";
import { icon } from "./icons.js";

/** @param {"info" | "warning" | "error"} tone @param {Child} text @param {...Child} actions */
export function notice(tone, text, ...actions) {
  return h(
    "div",
    { class: `notice ${tone}`, role: tone === "error" && "alert" },
    h("div", {}, text),
    h("div", { class: "actions" }, actions),
  );
}

/** Words an error's cause and the next step. @param {unknown} error @returns {Child} */
export function errorText(error) {
  const problem = problemOf(error);
  const causes = [...(problem.violations ?? []).map(wordViolation), ...(problem.conflicts ?? []).map(wordConflict)];
  if (causes.length) return causes.slice(0, 20).map((cause) => h("span", { class: "cause" }, cause));
  const [cause, next] = wordProblem(problem);
  return [h("strong", { "data-code": problem.code }, cause), " ", next];
}

/** @param {unknown} error */
export function errorNotice(error) {
  const signIn =
    problemOf(error).status === 401 &&
    !document.querySelector(".gate") &&
    h("button", { type: "button", onclick: () => location.reload() }, "Sign in again");
  return notice("error", errorText(error), signIn);
}

export function doubtNotice() {
  return notice("warning", "The reply was lost, so this may have been saved already. Finding out…");
}

/** @param {import("./icons.js").IconName} picture @param {string} title @param {Child} text @param {...Child} actions */
export function emptyState(picture, title, text, ...actions) {
  return h(
    "div",
    { class: "empty" },
    icon(picture),
    h("h2", {}, title),
    h("p", {}, text),
    h("div", { class: "actions" }, actions),
  );
}

/** Stands in for a page that failed to load. @param {unknown} error @param {Child} exitLink */
export function errorState(error, exitLink) {
  const { status } = problemOf(error);
  const titles = new Map([
    [403, "Not allowed"],
    [404, "Not found"],
    [410, "No longer kept"],
  ]);
  const retry = !titles.has(status) && h("button", { class: "primary", onclick: refresh }, "Try again");
  return h(
    "div",
    { class: "empty", role: "alert" },
    icon("alert"),
    h("h1", {}, titles.get(status) ?? "Something went wrong"),
    h("p", {}, wordProblem(problemOf(error)).join(" ")),
    h("div", { class: "actions" }, retry, exitLink),
  );
}

/** @param {string} text */
export function toast(text) {
  const element = h("div", { class: "toast" }, text);
  document.querySelector(".toast:not(.failed)")?.remove();
  document.getElementById("toasts")?.append(element);
  setTimeout(() => element.remove(), 4000 + 40 * text.length);
}

/** Reports the failure of something whose form is gone. It stays until it is dismissed. @param {string} what @param {unknown} error */
export function lateFailure(what, error) {
  const dismiss = h("button", { onclick: () => element.remove() }, "Dismiss");
  /** @type {HTMLElement} */
  const element = h("div", { class: "toast failed" }, h("span", {}, `${what}: `, errorText(error)), dismiss);
  document.getElementById("toasts")?.append(element);
}

/** Goes above the text of a file whose encoding is unknown. */
export function guessNotice() {
  return notice("warning", "This file is not UTF-8, so its letters outside ASCII are a guess (Windows-1252).");
}
