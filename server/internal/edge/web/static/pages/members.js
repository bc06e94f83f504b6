import { get, problemOf, send } from "../lib/api.js";
import { go, h, refresh } from "../lib/dom.js";
import { when } from "../lib/format.js";
import { formDialog, field, input, select, showSecret } from "../parts/forms.js";
import { icon } from "../parts/icons.js";
import { badge, pageHeader, sectionHeader, who } from "../parts/labels.js";
import { pagedTable } from "../parts/lists.js";
import { lateFailure } from "../parts/notices.js";
import { foldersField, readPathsNote } from "../parts/readpaths.js";

const roles = [
  ["reader", "Reader: reads and searches"],
  ["writer", "Writer: also changes files"],
  ["owner", "Owner: also manages members and limits"],
];

/** The fields for a role and the folders that it is for. @param {RepoVisit} visit @param {Partial<Member>} now */
function rightsFields({ project, repositories }, { role = "writer", read_paths: paths }) {
  const folders = foldersField("Can see", "The whole project");
  folders.show(project.name, repositories, paths);
  const menu = select({ name: "role", onchange: () => (folders.element.hidden = menu.value === "owner") }, roles, role);
  folders.element.hidden = role === "owner";
  return {
    fields: [field("Role", menu), folders.element],
    chosen: () => ({ role: menu.value, read_paths: folders.chosen() }),
  };
}

/** @param {RepoVisit} visit @returns {Promise<Child>} */
export async function membersPage(visit) {
  const { project, user, signal } = visit;
  const base = `/projects/${project.name}`;
  const owner = project.role === "owner";
  /** The server refuses if the list was out of date, so it is drawn afresh either way. @param {string} name @param {string} expected @param {object} rights */
  const setRights = (name, expected, rights) =>
    send("PUT", `${base}/members/${encodeURIComponent(name)}`, { ...rights, if_role: expected }).finally(refresh);

  const invite = () => {
    const rights = rightsFields(visit, {});
    formDialog({
      title: "Invite someone",
      body: [h("p", {}, "You get a link to send them. They need no account."), rights.fields],
      confirm: "Make the link",
      submit: async () => {
        const { url } = await send("POST", `${base}/invitations`, rights.chosen());
        showSecret("Invitation link", "It works once, within seven days.", url);
        refresh();
      },
    });
  };
  const add = () => {
    const rights = rightsFields(visit, {});
    formDialog({
      title: "Add someone who has an account",
      body: [field("User name", input("name")), rights.fields],
      confirm: "Add",
      submit: ({ name }) => setRights(name.trim().toLowerCase(), "none", rights.chosen()),
    });
  };
  const memberCells = (/** @type {Member} */ member) => {
    const self = member.user === user.name;
    const change = () => {
      const rights = rightsFields(visit, member);
      const title = `Role of ${member.user}`;
      formDialog({
        title,
        body: rights.fields,
        confirm: "Save",
        submit: () =>
          setRights(member.user, member.role, { ...rights.chosen(), if_read_paths: member.read_paths ?? [] }).catch(
            // The dialog shows rights that are out of date, and so has to close.
            (error) => (problemOf(error).status === 409 ? lateFailure(title, error) : Promise.reject(error)),
          ),
      });
    };
    const remove = () =>
      formDialog({
        title: self ? `Leave ${project.name}?` : `Remove ${member.user}?`,
        body: h(
          "p",
          {},
          member.admin
            ? `As an administrator, ${self ? "you" : "they"} can still open and manage this project. Only ${self ? "your" : "their"} agents lose access.`
            : `${self ? "Your" : "Their"} agents lose access too. Files and history stay.`,
        ),
        confirm: self ? "Leave" : "Remove",
        danger: true,
        submit: () => send("DELETE", `${base}/members/${member.user}`).then(() => (self ? go("#/") : refresh())),
      });
    return [
      [who(member), self && h("span", { class: "muted" }, " (you)")],
      [
        badge(member.role),
        member.admin && h("small", { class: "under" }, "An administrator owns every project"),
        readPathsNote(member.read_paths),
      ],
      h(
        "div",
        { class: "actions" },
        owner && !member.admin && h("button", { class: "quiet", onclick: change }, "Change role"),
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
