import { send } from "../lib/api.js";
import { h, refresh } from "../lib/dom.js";
import { field, form, input } from "../parts/forms.js";
import { brand } from "../parts/frame.js";
import { errorNotice } from "../parts/notices.js";

/** @param {string} title @param {...Child} content */
function signInFrame(title, ...content) {
  return h(
    "main",
    { class: "gate", tabindex: -1 },
    brand(),
    h("div", { class: "card paper stack" }, h("h1", {}, title), content),
  );
}

/**
 * Navigates without leaving the one-time code in the address bar or the browser's history.
 * @param {string} hash
 */
const replaceLocation = (hash) => location.replace(hash);

/** Signing in does not change the address, so that a link to a page still leads there afterwards. */
export function signInPage() {
  const signIn = (/** @type {Record<string, string>} */ { token }) =>
    send("POST", "/session", { token: token.trim() }).then(refresh);
  return signInFrame(
    "Sign in",
    h("p", { class: "muted" }, "Open the sign-in link or invitation that you were sent, or paste a token."),
    form(
      signIn,
      field("Token", input("token", { type: "password", autofocus: true, autocomplete: "current-password" })),
      h("button", { class: "primary" }, "Sign in"),
    ),
    h("small", {}, "Just started this server? It printed a link, and wrote a token to admin.token in its data folder."),
  );
}

/** @param {unknown} error @param {string} title */
function deadLink(error, title) {
  return signInFrame(title, errorNotice(error), h("a", { class: "button", href: "#/" }, "Continue without it"));
}

/** @param {string} code @param {User | undefined} user */
export async function linkPage(code, user) {
  const signIn = () => send("POST", "/session", { code }).then(() => replaceLocation("#/"));
  // A link from someone else must not switch accounts unnoticed.
  if (user) {
    return signInFrame(
      "Use this sign-in link?",
      form(signIn, h("p", {}, `You are signed in as ${user.name}. The link may be for another account.`), [
        h("a", { class: "button", href: "#/" }, "Stay as I am"),
        h("button", { class: "primary" }, "Use the link"),
      ]),
    );
  }
  return signIn().then(
    () => signInFrame("Signing in…"),
    (error) => deadLink(error, "This link does not work"),
  );
}

/** @param {string} code @param {User | undefined} user */
export async function invitationPage(code, user) {
  /** @type {Invitation} */
  let invitation;
  try {
    invitation = await send("POST", "/invitations/preview", { code });
  } catch (error) {
    return deadLink(error, "This invitation does not work");
  }
  const { project, invited_by, role } = invitation;
  const accept = (/** @type {Record<string, string>} */ { name }) =>
    send("POST", "/invitations/accept", { code, user: name?.trim().toLowerCase() }).then(() =>
      replaceLocation(`#/p/${project}`),
    );
  return signInFrame(
    `Join ${project}`,
    h("p", { class: "muted" }, `${invited_by} has invited you as ${role === "owner" ? "an" : "a"} ${role}.`),
    form(
      accept,
      !user &&
        field(
          "Choose a user name",
          input("name", { autofocus: true }),
          "One word, such as noor. History shows it beside your changes. This browser stays signed in for 30 days: make a token on your account page to sign in after that.",
        ),
      h("button", { class: "primary" }, user ? `Join as ${user.name}` : "Join"),
    ),
    !user &&
      h(
        "small",
        {},
        "Have an account already? ",
        h("a", { href: "#/" }, "Sign in"),
        ", then open the invitation again.",
      ),
  );
}
