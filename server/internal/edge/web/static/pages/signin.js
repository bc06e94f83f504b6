import { inquire, send } from "../lib/api.js";
import { fill, h, refresh } from "../lib/dom.js";
import { ownAddress, signInThen } from "../lib/returns.js";
import { field, form, input } from "../parts/forms.js";
import { gate } from "../parts/frame.js";
import { errorNotice, notice } from "../parts/notices.js";
import { chosenPassword, findProvider, newPasswordFields, passwordField, providerButton } from "../parts/signin.js";

/**
 * Navigates without leaving the one-time code in the address bar or the browser's history.
 * @param {string} hash
 */
const replaceLocation = (hash) => location.replace(hash);

const or = () => h("p", { class: "or muted" }, "or");

/** Signing in does not change the address, so that a link to a page still leads there afterwards. */
export async function signInPage() {
  const provider = await findProvider();
  const signIn = (/** @type {Record<string, string>} */ { user, password, token }) =>
    send("POST", "/session", { user, password, token: token?.trim() }).then(refresh);
  return gate(
    "Sign in",
    provider && [providerButton(`Sign in with ${provider}`, { next: `/${location.hash}` }), or()],
    form(
      signIn,
      [
        field("User name", input("user", { autofocus: !provider, autocomplete: "username" })),
        passwordField(
          "Password",
          "password",
          "current-password",
          "Forgot it? Ask an administrator for a sign-in link.",
        ),
      ],
      h("button", { class: "primary" }, "Sign in"),
    ),
    or(),
    form(
      signIn,
      field(
        "Token",
        input("token", { type: "password" }),
        "You can paste a token instead. A new server writes one to admin.token in its data folder.",
      ),
      h("button", {}, "Use the token"),
    ),
  );
}

/** Where the OpenID Connect provider sends the browser back to. */
export async function providerReturnPage() {
  const { code, state, error } = Object.fromEntries(new URLSearchParams(location.search));
  history.replaceState(null, "", "/");
  try {
    // Anyone can write this address, so its own words are not shown.
    if (!code || !state)
      throw new Error(error === "access_denied" ? "the provider did not let you in" : "the provider sent no sign-in");
    return goOn((await send("POST", "/session/oidc/finish", { code, state })).url);
  } catch (failure) {
    return gate("That did not work", errorNotice(failure), h("a", { class: "button", href: "#/" }, "Go back"));
  }
}

/** Leaves for another address of this server, once the user is signed in. @param {string} next */
export function goOn(next) {
  location.replace(ownAddress(next));
  return gate("Signing in…");
}

/** Approves a `bothy login`. The code is never taken from the address, so that a link alone cannot get anyone a token. @param {User} user */
export function loginPage(user) {
  const card = h("div", { class: "stack" });
  const approve = async (/** @type {Record<string, string>} */ { code }) => {
    await send("POST", "/logins/approve", { code });
    fill(card, h("p", { role: "status" }, "Approved. You can close this page and go back to your terminal."));
  };
  fill(
    card,
    form(
      approve,
      [
        h(
          "p",
          {},
          "The terminal that shows this code will be able to do all that ",
          h("strong", {}, user.name),
          " can.",
        ),
        field("Code", input("code", { autofocus: true, placeholder: "XXXX-XXXX-XXXX" })),
        notice("warning", "Go on only if you ran bothy login yourself. Never type a code that someone sent you."),
      ],
      [h("a", { class: "button", href: "#/" }, "Cancel"), h("button", { class: "primary" }, "Approve")],
    ),
  );
  return gate("Log in a terminal", card);
}

/** @param {unknown} error @param {string} title */
function deadLink(error, title) {
  return gate(title, errorNotice(error), h("a", { class: "button", href: "#/" }, "Continue without it"));
}

/** @param {string} code @param {User | undefined} user */
export async function linkPage(code, user) {
  const signIn = () => send("POST", "/session", { code }).then(() => replaceLocation("#/"));
  // A link from someone else must not switch accounts unnoticed.
  if (user) {
    return gate(
      "Use this sign-in link?",
      form(signIn, h("p", {}, `You are signed in as ${user.name}. The link may be for another account.`), [
        h("a", { class: "button", href: "#/" }, "Stay as I am"),
        h("button", { class: "primary" }, "Use the link"),
      ]),
    );
  }
  return signIn().then(
    () => gate("Signing in…"),
    (error) => deadLink(error, "This link does not work"),
  );
}

/** @param {string} code @param {User | undefined} user */
export async function invitationPage(code, user) {
  /** @type {Invitation} */
  let invitation;
  try {
    invitation = await inquire("/invitations/preview", { code });
  } catch (error) {
    return deadLink(error, "This invitation does not work");
  }
  const { project, invited_by, role } = invitation;
  const provider = !user && (await findProvider());
  const accept = (/** @type {Record<string, string>} */ values) =>
    send("POST", "/invitations/accept", {
      code,
      user: values.name?.trim().toLowerCase(),
      password: chosenPassword(values),
    }).then(() => replaceLocation(`#/p/${project}`));
  return gate(
    `Join ${project}`,
    h("p", { class: "muted" }, `${invited_by} has invited you as ${role === "owner" ? "an" : "a"} ${role}.`),
    provider && [providerButton(`Join with ${provider}`, { invitation: code, next: `/#/p/${project}` }), or()],
    form(
      accept,
      !user && [
        field(
          "Choose a user name",
          input("name", { autofocus: !provider, autocomplete: "username" }),
          "One word, such as noor. History shows it beside your changes.",
        ),
        newPasswordFields("Password"),
      ],
      h("button", { class: "primary" }, user ? `Join as ${user.name}` : "Join"),
    ),
    !user &&
      h(
        "small",
        {},
        "Have an account already? ",
        h("a", { href: signInThen(`/#/invite/${code}`) }, "Sign in"),
        ", and you come back here.",
      ),
  );
}
