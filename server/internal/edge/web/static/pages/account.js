import { get, send } from "../lib/api.js";
import { h, refresh } from "../lib/dom.js";
import { when } from "../lib/format.js";
import { formDialog, field, input, showSecret } from "../parts/forms.js";
import { icon } from "../parts/icons.js";
import { pageHeader, sectionHeader } from "../parts/labels.js";
import { pagedTable } from "../parts/lists.js";
import { emptyState } from "../parts/notices.js";
import { expiry, lastUse, revokeButton } from "../parts/tokens.js";

/** @param {Visit} visit @returns {Promise<Child>} */
export async function accountPage({ user, signal }) {
  const route = `/users/${user.name}/tokens`;
  const link = () =>
    formDialog({
      title: "Make a sign-in link",
      body: user.admin
        ? field(
            "For the user",
            input("name", { value: user.name }),
            "As an administrator, you can make one for someone who is locked out.",
          )
        : h("p", {}, "Open it in another browser to sign in there."),
      confirm: "Make the link",
      submit: async ({ name = user.name }) =>
        showSecret(
          "Sign-in link",
          "It works once, within a day.",
          (await send("POST", `/users/${encodeURIComponent(name.trim())}/signin-links`)).url,
        ),
    });
  const create = () =>
    formDialog({
      title: "New personal token",
      body: field("What is it for?", input("label", { placeholder: "My laptop", maxlength: 100 })),
      confirm: "Create",
      submit: async ({ label }) => {
        showSecret(
          "Personal token",
          "It can do all that you can, so keep it like a password.",
          (await send("POST", route, { label })).token,
        );
        refresh();
      },
    });
  const cells = (/** @type {Token} */ token) => [
    token.label || token.id,
    when(token.created_at),
    lastUse(token),
    expiry(token),
    revokeButton(`${route}/${token.id}`, "Whatever signed in with it is signed out."),
  ];
  return [
    pageHeader(
      user.name,
      user.admin ? "Administrator" : "Your account",
      h("button", { onclick: link }, "Make a sign-in link"),
    ),
    sectionHeader("Personal tokens", h("button", { class: "primary", onclick: create }, icon("plus"), "New token")),
    await pagedTable(
      (cursor) => get(route, { cursor }, signal),
      ["Token", "~Created", "Last used", "~Expires", "#"],
      cells,
      emptyState(
        "person",
        "No tokens",
        "Make one and keep it safe: it signs you in again later, and works with the command line and Git.",
      ),
    ),
    user.admin && [
      sectionHeader("Users", h("a", { class: "button", href: "#/audit" }, "Audit log")),
      await usersTable(signal),
    ],
  ];
}

/** Lists the users, for an administrator to say who may create projects. @param {AbortSignal} signal */
function usersTable(signal) {
  const cells = (/** @type {User} */ { name, admin, can_create_projects: allowed }) => {
    const change = () =>
      formDialog({
        title: allowed ? `Stop ${name} from creating projects?` : `Let ${name} create projects?`,
        body: h(
          "p",
          {},
          allowed
            ? "They keep the projects that they have."
            : "They will own those projects, and can invite anyone to them.",
        ),
        confirm: allowed ? "Stop them" : "Let them",
        submit: () => send("PATCH", `/users/${name}`, { can_create_projects: !allowed }).then(refresh),
      });
    return [
      name,
      allowed ? "Yes" : "No",
      !admin && h("button", { class: "quiet", onclick: change }, allowed ? "Stop" : "Allow"),
    ];
  };
  return pagedTable((cursor) => get("/users", { cursor }, signal), ["User", "Creates projects", "#"], cells, null);
}
