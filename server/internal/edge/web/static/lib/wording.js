// The API words its errors for programs. This words them for someone who has only this page.

import { sentence, size } from "./format.js";
import { labelOfLimit } from "./limits.js";

const tryShortly = "Nothing was changed. Try again in a moment.";
const raiseIt = "ask an owner to raise the limit in Settings";

/** The next step for each code, where the API's own is of no use here. */
const nextSteps = new Map(
  Object.entries({
    invalid_request: "Change it, and try again.",
    unauthorized: "Sign in again.",
    forbidden: "Ask an owner of the project for access.",
    not_found: "It may have been renamed, moved or deleted.",
    conflict: "Nothing was changed. Reload the page to see how things are now.",
    too_large: "Try with less at once.",
    overloaded: tryShortly,
    no_model: "Ask whoever runs this server to connect one.",
    model_failed: "Try again, or look for related pages.",
    unavailable: "Nothing was changed. If this lasts, tell whoever runs this server.",
  }),
);

/** @type {Record<string, ((problem: Problem) => string[]) | undefined>} */
const rewordings = {
  version_compacted: ({ oldest_version: oldest }) => [
    "The content of this version is no longer kept.",
    `You can go back as far as version ${oldest}. The history still says who changed what before that.`,
  ],
  base_compacted: () => ["This rests on a version that is no longer kept.", "Nothing was changed."],
  history_changed: () => ["The history has been rewritten since this page opened.", "Reload the page."],
  too_large: () => ["This is more than the server takes at once.", "Try with less."],
  internal: () => ["The server ran into a fault.", "Try again. If it happens again, tell whoever runs this server."],
};

/** Users' own words come in quotes, and are never taken for the API's. @param {string} text */
const splitAtQuotes = (text) => text.split(/("(?:[^"\\]|\\.)*")/);

/** @param {string} text */
function isForPrograms(text) {
  const own = splitAtQuotes(text).filter((_, i) => i % 2 === 0);
  const jargon =
    /`|--[a-z]|\/openapi|[a-z]_[a-z]+s\b|\b(bothyd? [a-z]+|LFS|REPO|API|Git|cursor|manifest|contract|submit|head|base)\b/;
  return jargon.test(own.join(" ")) || /"Authorization:|^(List|Read|Give ")/.test(text);
}

/** @param {string} text */
function plain(text) {
  const reword = (/** @type {string} */ part) =>
    part
      .replace(/([\d,]{5,}) bytes/g, (_, digits) => size(Number(digits.replaceAll(",", ""))))
      .replace(/\b[a-z]+(_[a-z]+)+\b/g, (name) => (labelOfLimit(name) ? `“${labelOfLimit(name)}”` : name))
      .replace(/this token's read paths/g, "your folders")
      .replace(/\b([Tt])his token (can|may)\b/g, (_, initial, verb) => `${initial === "T" ? "You" : "you"} ${verb}`)
      .replace(/\bread paths?\b/g, (words) => words.replace("read path", "folder"));
  return splitAtQuotes(text)
    .map((part, i) => (i % 2 ? part : reword(part)))
    .join("");
}

/** Returns the cause and the next step. @param {Problem} problem @returns {string[]} */
export function wordProblem(problem) {
  const { status, code, detail, hint } = problem;
  if (status === 413) return rewordings.too_large?.(problem) ?? [];
  if (problem.see_spec)
    return [sentence(`this cannot be accepted: ${detail.split(": ").at(-1)}`), "Change it, and try again."];
  if (code === "unauthorized" && !document.querySelector(".gate")) return ["You are no longer signed in.", ""];
  const moved = /^It was deleted or moved in version \d+, by [^ ]+\./.exec(hint)?.[0];
  const next = moved ?? (isForPrograms(hint) ? (nextSteps.get(code) ?? "") : plain(hint));
  // A user's name at the start keeps its small letter.
  const cause = /^\S+ is (a member|no longer a member|an administrator|the only owner)/.test(detail)
    ? `${plain(detail)}.`
    : sentence(plain(detail));
  return rewordings[code]?.(problem) ?? [cause, next];
}

/** @param {Violation} violation */
export function wordViolation({ rule, message, fix, remedy, path }) {
  const label = labelOfLimit(rule);
  if (remedy === "allow_secret")
    return `${sentence(message)} Take it out. If it is no secret, an owner can add the file to “${labelOfLimit("allow_secrets")}” in Settings.`;
  if (rule === "max_file_bytes") return `${sentence(plain(message))} Split or compress it, or ${raiseIt}.`;
  if (label && !path) {
    const limit = /limit (?:is|of) ([\d,]+(?: bytes)?)/.exec(message)?.[1];
    const relief = rule === "max_stored_bytes" ? sentence(raiseIt) : `Delete what is not needed, or ${raiseIt}.`;
    return `There is no room: the limit on “${label}” ${limit ? `is ${plain(limit)}` : "is reached"}. ${relief}`;
  }
  if (isForPrograms(message))
    return `${path ? `"${path}"` : "This"} cannot be stored here, because of its size or its kind.`;
  return `${sentence(plain(message))} ${isForPrograms(fix) ? "" : plain(fix)}`.trim();
}

/** @param {Conflict} conflict */
export function wordConflict({ path, reason, message }) {
  return reason === "no_base" || reason === "exists"
    ? `"${path}" is there already. Choose another name or folder.`
    : sentence(message);
}
