// The ways to sign in, and what keeps a person from being left with none.

import { get, send } from "../lib/api.js";
import { h, refresh } from "../lib/dom.js";
import { draftsOf, dropDraft } from "../lib/drafts.js";
import { count } from "../lib/format.js";
import { FieldError } from "./fielderrors.js";
import { closeButton, field, form, formDialog, input, openDialog } from "./forms.js";
import { notice, toast } from "./notices.js";

/** @returns {Promise<string | undefined>} The host of the OpenID Connect provider, if there is one. */
export const findProvider = async () => (await get("/session/methods")).oidc_provider;

/** @param {string} label @param {{ next: string, invitation?: string, connect?: boolean }} request */
export function providerButton(label, request) {
  const begin = async () => {
    const { url } = await send("POST", "/session/oidc", request);
    const { origin } = new URL(new URL(url).searchParams.get("redirect_uri") ?? location.href);
    // The provider sends people back to the server's public address, where this address's cookies do not count.
    location.assign(origin === location.origin ? url : `${origin}/${location.hash}`);
  };
  return form(begin, null, h("button", {}, label));
}

/** @param {string} label @param {string} name @param {"current-password" | "new-password"} autocomplete @param {Child} [help] */
export const passwordField = (label, name, autocomplete, help) =>
  field(label, input(name, { type: "password", autocomplete, maxlength: 256 }), help);

/** @param {string} label */
export const newPasswordFields = (label) => [
  passwordField(label, "password", "new-password", "At least 12 characters. A few unrelated words are best."),
  passwordField("Repeat the password", "again", "new-password"),
];

/** @param {Record<string, string>} values Those of a form with newPasswordFields. */
export function chosenPassword({ password, again }) {
  if (password !== again) throw new FieldError("again", "the two passwords differ");
  return password;
}

/** @param {User} user */
const changeFields = (user) => [
  // A password manager saves the password under this name.
  h("input", { hidden: true, autocomplete: "username", value: user.name }),
  user.has_password && !user.can_reset_password && passwordField("Current password", "current", "current-password"),
  newPasswordFields("New password"),
];

/** @param {Record<string, string>} values */
const savePassword = (values) =>
  send("PUT", "/me/password", { password: chosenPassword(values), current_password: values.current });

/** @param {User} user */
export function passwordDialog(user) {
  formDialog({
    title: `Password of ${user.name}`,
    body: [changeFields(user), user.has_password && h("p", { class: "muted" }, "Your other browsers are signed out.")],
    confirm: "Save",
    submit: async (values) => {
      await savePassword(values);
      toast("Your password is saved.");
      refresh();
    },
  });
}

/** Goes above every page while the user needs a password, or may choose a new one. @param {User | undefined} user */
export function passwordNotice(user) {
  const button = (/** @type {string} */ label) => user && h("button", { onclick: () => passwordDialog(user) }, label);
  if (user?.needs_password)
    return notice("warning", "You have no password yet, so only this browser can sign in.", button("Set a password"));
  return (
    user?.can_reset_password &&
    notice("info", "Forgot your password? For an hour, your link lets you replace it.", button("Choose a new one"))
  );
}

/** @param {User} user */
export function signOut(user) {
  const drafts = draftsOf({ user });
  if (!drafts.length) return endSession(user);
  formDialog({
    title: `Discard ${count(drafts.length, "unsaved draft")}?`,
    body: h("p", {}, "Signing out removes your drafts from this browser, so that its next user cannot read them."),
    confirm: "Discard and sign out",
    danger: true,
    submit: () => endSession(user),
  });
}

/** @param {User} user */
function endSession(user) {
  const left = () => {
    draftsOf({ user }).forEach(dropDraft);
    refresh();
  };
  const leave = () =>
    send("DELETE", "/session").then(left, () => toast("You are still signed in: the server did not answer."));
  if (!user.needs_password) return leave();
  const finish = () => leave().then(() => dialog.close());
  const dialog = openDialog(
    "Set a password first",
    form(
      (values) => savePassword(values).then(finish),
      [h("p", {}, `Without one, you need a token or a new link to sign in as ${user.name} again.`), changeFields(user)],
      [
        closeButton(),
        h("button", { type: "button", onclick: finish }, "Sign out anyway"),
        h("button", { class: "primary" }, "Save and sign out"),
      ],
    ),
  );
}
