import { send } from "../lib/api.js";
import { h, refresh } from "../lib/dom.js";
import { when } from "../lib/format.js";
import { formDialog } from "./forms.js";
import { badge } from "./labels.js";

/** @param {Token} token */
export function expiry({ expires_at }) {
  if (!expires_at) return "never";
  return Date.parse(expires_at) < Date.now() ? badge("Expired") : when(expires_at);
}

/** @param {Token} token */
export const lastUse = ({ last_used_at }) =>
  last_used_at ? when(last_used_at) : h("span", { class: "muted" }, "no use recorded");

/** @param {string} route The route of the token itself. @param {string} effect */
export function revokeButton(route, effect) {
  const revoke = () =>
    formDialog({
      title: "Revoke this token?",
      body: h("p", {}, effect),
      confirm: "Revoke",
      danger: true,
      submit: () => send("DELETE", route).then(refresh),
    });
  return h("button", { class: "quiet", onclick: revoke }, "Revoke");
}
