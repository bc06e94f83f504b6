import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { dateAndTime, size } from "../lib/format.js";
import { labelOfLimit } from "../lib/limits.js";
import { select } from "./forms.js";
import { who } from "./labels.js";
import { pagedTable } from "./lists.js";
import { emptyState, errorNotice } from "./notices.js";

/** What each action did, to be followed by its subject. An action that is not here is shown by its name. */
const phrases = new Map(
  Object.entries({
    "project.create": "Created the project",
    "project.rename": "Renamed the project to",
    "project.release": "Released the former name",
    "project.delete": "Deleted the project",
    "project.undelete": "Brought back the project",
    "repo.create": "Created the repository",
    "repo.delete": "Deleted the repository",
    "repo.undelete": "Brought back the repository",
    "repo.purge": "Purged content",
    "contract.change": "Changed the limits",
    "tag.create": "Named a version",
    "tag.delete": "Deleted the name",
    "member.add": "Added the member",
    "member.change": "Changed the member",
    "member.remove": "Removed the member",
    "invitation.create": "Made the invitation",
    "invitation.accept": "Accepted the invitation",
    "invitation.revoke": "Withdrew the invitation",
    "token.create": "Made the token",
    "token.revoke": "Revoked the token",
    "link.create": "Made the sign-in link",
    "link.revoke": "Withdrew the sign-in link",
    "password.set": "Set the password of",
    "oidc.connect": "Connected an identity to",
    "oidc.disconnect": "Disconnected the identity of",
    "user.create": "Created the user",
    "user.change": "Changed the user",
    "user.delete": "Deleted the user",
    "cell.change": "Changed the cell",
    "key.rotate": "Replaced the signing key",
  }),
);

/** @param {string} field @param {string | undefined} text */
function value(field, text) {
  if (!text) return "none";
  if (field.endsWith("_at")) return dateAndTime(text);
  return field.endsWith("_bytes") ? h("span", { title: `${text} bytes` }, size(Number(text))) : h("bdi", {}, text);
}

/** @param {AuditEntry} entry */
function cells(entry) {
  const { time, action, subject, repo, changes } = entry;
  return [
    [who(entry), h("small", { class: "under" }, h("time", { datetime: time }, dateAndTime(time)))],
    [
      phrases.get(action) ?? action,
      subject && [" ", h("strong", {}, h("bdi", {}, subject))],
      repo && [" in ", h("strong", {}, repo)],
      changes.length > 0 &&
        h(
          "small",
          { class: "under" },
          changes.map(({ field, from, to }, i) => [
            i > 0 && " · ",
            `${labelOfLimit(field) ?? field.replaceAll("_", " ")}: `,
            from && [value(field, from), " → "],
            value(field, to),
          ]),
        ),
    ],
  ];
}

/**
 * An audit log, and the menu that narrows it to one kind of action.
 * @param {string} route @param {string[][]} kinds Values with their labels. @param {AbortSignal} signal
 */
export async function auditLog(route, kinds, signal) {
  const log = h("div", { class: "stack audit" });
  const menu = select({ "aria-label": "Show", onchange: () => load() }, [["", "Everything"], ...kinds]);
  const load = async () => {
    const action = menu.value;
    const table = await pagedTable(
      (cursor) => get(route, { action, cursor }, signal),
      ["Who", "What"],
      cells,
      emptyState("list", "No entries", "Nothing of this kind has been recorded."),
    ).catch(errorNotice);
    if (action === menu.value) fill(log, table);
  };
  await load();
  return { menu, log };
}
