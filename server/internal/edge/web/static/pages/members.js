import { get, send } from "../lib/api.js";
import { go, h, refresh } from "../lib/dom.js";
import { when } from "../lib/format.js";
import { formDialog, field, input, select, showSecret } from "../parts/forms.js";
import { icon } from "../parts/icons.js";
import { badge, pageHeader, sectionHeader, who } from "../parts/labels.js";
import { pagedTable } from "../parts/lists.js";
import { parseReadPaths, readPathsField, readPathsNote } from "../parts/readpaths.js";

const roles = [
  ["reader", "Reader: reads and searches"],
  ["writer", "Writer: also changes files"],
  ["owner", "Owner: also manages members and limits"],
];

const roleField = (chosen = "writer") => field("Role", select({ name: "role" }, roles, chosen));

/** @param {RepoVisit} visit @returns {Promise<Child>} */
export async function membersPage({ project, user, signal }) {
  const base = `/projects/${project.name}`;
  const owner = project.role === "owner";
  const setRole = (
    /** @type {string} */ name,
    /** @type {string} */ role,
    /** @type {string[] | undefined} */ read_paths,
  ) => send("PUT", `${base}/members/${encodeURIComponent(name)}`, { role, read_paths }).then(refresh);

  const invite = () =>
    formDialog({
      title: "Invite someone",
      body: [h("p", {}, "You get a link to send them. They need no account."), roleField(), readPathsField()],
      confirm: "Make the link",
      submit: async ({ role, read_paths }) => {
        const { url } = await send("POST", `${base}/invitations`, { role, read_paths: parseReadPaths(read_paths) });
        showSecret("Invitation link", "It works once, within seven days.", url);
        refresh();
      },
    });
  const add = () =>
    formDialog({
      title: "Add someone who has an account",
      body: [field("User name", input("name")), roleField(), readPathsField()],
      confirm: "Add",
      // Someone who is a member already keeps their read paths, unless others are typed.
      submit: ({ name, role, read_paths }) =>
        setRole(name.trim(), role, read_paths.trim() ? parseReadPaths(read_paths) : undefined),
    });
  const memberCells = (/** @type {Member} */ member) => {
    const self = member.user === user.name;
    const change = () =>
      formDialog({
        title: `Role of ${member.user}`,
        body: [roleField(member.role), readPathsField(member.read_paths)],
        confirm: "Save",
        submit: ({ role, read_paths }) => setRole(member.user, role, parseReadPaths(read_paths)),
      });
    const remove = () =>
      formDialog({
        title: self ? `Leave ${project.name}?` : `Remove ${member.user}?`,
        body: h("p", {}, `${self ? "Your" : "Their"} agents lose access too. Files and history stay.`),
        confirm: self ? "Leave" : "Remove",
        danger: true,
        submit: () => send("DELETE", `${base}/members/${member.user}`).then(() => (self ? go("#/") : refresh())),
      });
    return [
      [who(member), self && h("span", { class: "muted" }, " (you)")],
      [badge(member.role), readPathsNote(member.read_paths)],
      h(
        "div",
        { class: "actions" },
        owner && h("button", { class: "quiet", onclick: change }, "Change role"),
        (owner || self) && h("button", { class: "quiet", onclick: remove }, self ? "Leave" : "Remove"),
      ),
    ];
  };
  const invitationCells = (/** @type {Invitation} */ { id, role, read_paths, invited_by, expires_at }) => {
    const withdraw = () =>
      formDialog({
        title: "Withdraw this invitation?",
        body: h("p", {}, "Its link stops working."),
        confirm: "Withdraw",
        danger: true,
        submit: () => send("DELETE", `${base}/invitations/${id}`).then(refresh),
      });
    return [
      invited_by,
      [badge(role), readPathsNote(read_paths)],
      when(expires_at),
      h("button", { class: "quiet", onclick: withdraw }, "Withdraw"),
    ];
  };

  const [members, invitations] = await Promise.all([
    pagedTable((cursor) => get(`${base}/members`, { cursor }, signal), ["Member", "Role", "#"], memberCells, null),
    owner &&
      pagedTable(
        (cursor) => get(`${base}/invitations`, { cursor }, signal),
        ["Invited by", "Role", "~Expires", "#"],
        invitationCells,
        null,
      ),
  ]);
  return [
    pageHeader(
      "Members",
      `The people in ${project.name}.`,
      owner && [
        h("button", { onclick: add }, "Add a user"),
        h("button", { class: "primary", onclick: invite }, icon("plus"), "Invite"),
      ],
    ),
    members,
    invitations && [sectionHeader("Open invitations"), invitations],
  ];
}
