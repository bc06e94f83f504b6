import { problemOf } from "../lib/api.js";
import { h, refresh } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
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

/**
 * Shows an error's cause and the next step.
 * @param {unknown} error
 */
export function errorNotice(error) {
  const { status, code, detail, hint, violations = [], conflicts = [] } = problemOf(error);
  const causes = [
    ...violations.map((v) => `${sentence(v.message)} ${v.fix}`),
    ...conflicts.map((c) => `${c.path}: ${c.message}`),
  ];
  if (causes.length)
    return notice(
      "error",
      h(
        "ul",
        { class: "plain" },
        causes.slice(0, 20).map((cause) => h("li", {}, cause)),
      ),
    );
  const signIn =
    status === 401 &&
    !document.querySelector(".gate") &&
    h("button", { type: "button", onclick: () => location.reload() }, "Sign in again");
  return notice("error", [h("strong", { "data-code": code }, sentence(detail)), " ", hint], signIn);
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
  const { status, detail, hint } = problemOf(error);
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
    h("p", {}, sentence(detail), " ", hint),
    h("div", { class: "actions" }, retry, exitLink),
  );
}

/** @param {string} text */
export function toast(text) {
  const element = h("div", { class: "toast" }, text);
  document.getElementById("toasts")?.replaceChildren(element);
  setTimeout(() => element.remove(), 6000);
}

/** Goes above the text of a file whose encoding is unknown. */
export function guessNotice() {
  return notice("warning", "This file is not UTF-8, so its letters outside ASCII are a guess (Windows-1252).");
}
