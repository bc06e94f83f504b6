import { get, send } from "../lib/api.js";
import { h, refresh } from "../lib/dom.js";
import { when } from "../lib/format.js";
import { formDialog, field, input, showSecret } from "../parts/forms.js";
import { icon } from "../parts/icons.js";
import { pageHeader, sectionHeader } from "../parts/labels.js";
import { pagedTable } from "../parts/lists.js";
import { emptyState } from "../parts/notices.js";
import { findProvider, passwordDialog, providerButton } from "../parts/signin.js";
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
            "As an administrator, you can make one for someone who is locked out. It lets them choose a new password.",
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
    sectionHeader("Signing in"),
    await signInMethods(user),
    sectionHeader("Personal tokens", h("button", { class: "primary", onclick: create }, icon("plus"), "New token")),
    await pagedTable(
      (cursor) => get(route, { cursor }, signal),
      ["Token", "~Created", "Last used", "~Expires", "#"],
      cells,
      emptyState("person", "No tokens", "A token works with the command line, Git and the API."),
    ),
    user.admin && [
      sectionHeader("Users", h("a", { class: "button", href: "#/audit" }, "Audit log")),
      await usersTable(signal),
    ],
  ];
}

/** @param {User} user */
async function signInMethods(user) {
  const provider = await findProvider();
  /** @param {string} title @param {Child} state @param {Child} action */
  const row = (title, state, action) =>
    h("li", {}, h("span", {}, title, h("small", { class: "under" }, h("bdi", {}, state))), action);
  return h(
    "ul",
    { class: "card rows" },
    row(
      "Password",
      user.has_password ? "Set" : "None",
      h("button", { onclick: () => passwordDialog(user) }, user.has_password ? "Change password" : "Set a password"),
    ),
    provider &&
      row(
        provider,
        user.oidc_identity ? `Connected to ${user.oidc_identity}` : "Not connected",
        user.oidc_identity ? disconnectButton(user) : providerButton("Connect", { connect: true, next: "/#/account" }),
      ),
  );
}

/** @param {User} user */
function disconnectButton({ name, oidc_identity }) {
  const disconnect = () =>
    formDialog({
      title: `Disconnect ${oidc_identity}?`,
      body: h("p", {}, `It can no longer sign in as ${name}, and other browsers are signed out. Tokens keep working.`),
      confirm: "Disconnect it",
      danger: true,
      submit: () => send("DELETE", `/users/${name}/oidc`).then(refresh),
    });
  return h("button", { class: "quiet", onclick: disconnect }, "Disconnect");
}

/** Lists the users, for an administrator to say who may create projects. @param {AbortSignal} signal */
function usersTable(signal) {
  const cells = (/** @type {User} */ user) => {
    const { name, admin, can_create_projects: allowed } = user;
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
      h(
        "bdi",
        {},
        [user.has_password && "Password", user.oidc_identity].filter(Boolean).join(", ") || "Links and tokens",
      ),
      allowed ? "Yes" : "No",
      h(
        "div",
        { class: "actions" },
        user.oidc_identity && disconnectButton(user),
        !admin && h("button", { class: "quiet", onclick: change }, allowed ? "Stop" : "Allow"),
      ),
    ];
  };
  return pagedTable(
    (cursor) => get("/users", { cursor }, signal),
    ["User", "~Signs in with", "Creates projects", "#"],
    cells,
    null,
  );
}
