import { fill, h } from "../lib/dom.js";
import { clearFieldErrors, showFieldError } from "./fielderrors.js";
import { doubtNotice, errorNotice, lateFailure, notice, toast } from "./notices.js";

/**
 * @callback Submit
 * @param {Record<string, string>} values Each field, and the pressed button's value as `action`.
 * @param {() => void} onDoubt Tells the user that a reply was lost.
 * @returns {unknown}
 */

/** @param {string} label @param {Child} control @param {Child} [help] */
export function field(label, control, help) {
  return h("label", { class: "field" }, h("span", {}, label), control, help && h("small", {}, help));
}

/** @param {string} name @param {import("../lib/dom.js").Attributes} [attributes] */
export function input(name, attributes) {
  return h("input", {
    name,
    required: true,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    ...attributes,
  });
}

/** @param {import("../lib/dom.js").Attributes} attributes @param {string[][]} choices Values with their labels. @param {string} [chosen] */
export function select(attributes, choices, chosen) {
  return h(
    "select",
    attributes,
    choices.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );
}

/** A form that cannot be sent twice at once, and shows why it failed. @param {Submit} submit @param {Child} fields @param {Child} buttons */
export function form(submit, fields, buttons) {
  const news = h("div", { class: "failure", "aria-live": "polite" });
  const element = h("form", { class: "form" }, fields, news, h("div", { class: "actions" }, buttons));
  element.addEventListener("input", () => clearFieldErrors(element));
  element.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (element.ariaBusy === "true") return;
    element.ariaBusy = "true";
    fill(news);
    clearFieldErrors(element);
    const dialog = element.closest("dialog");
    const title = dialog?.ariaLabel ?? document.querySelector("h1")?.textContent ?? "";
    // What has been sent cannot be cancelled, so no button may seem to. If it takes long, the user may still leave.
    if (dialog) holdOpen(dialog, true);
    const letGo = (/** @type {Child} */ why) => {
      clearTimeout(slow);
      fill(news, why);
      if (dialog) holdOpen(dialog, false, "Close");
    };
    const slow = setTimeout(
      () => dialog && letGo(notice("info", "This has been sent, and goes on if you close this box.")),
      8000,
    );
    try {
      const values = [...new FormData(element, event.submitter)].map(([name, value]) => [name, String(value)]);
      await submit(Object.fromEntries(values), () => letGo(doubtNotice()));
      fill(news);
    } catch (error) {
      if (!element.isConnected) lateFailure(title, error);
      else fill(news, !showFieldError(element, error) && errorNotice(error));
    }
    clearTimeout(slow);
    if (dialog) holdOpen(dialog, false);
    element.ariaBusy = "false";
  });
  return element;
}

/** Keeps a dialog from being closed, or lets it again. @param {HTMLDialogElement} dialog @param {boolean} held @param {string} [label] Replaces that of its closing button. */
export function holdOpen(dialog, held, label) {
  dialog.setAttribute("closedby", held ? "none" : "closerequest");
  dialog.oncancel = held ? (event) => event.preventDefault() : null;
  for (const button of dialog.querySelectorAll("button.closing")) {
    button.toggleAttribute("disabled", held);
    button.textContent = label ?? button.getAttribute("value");
  }
}

/** @param {string} title @param {...Child} content */
export function openDialog(title, ...content) {
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() }, h("h2", {}, title), content);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** @param {string} [label] */
export function closeButton(label = "Cancel") {
  /** @type {HTMLButtonElement} */
  const button = h(
    "button",
    { type: "button", class: "closing", value: label, onclick: () => button.closest("dialog")?.close() },
    label,
  );
  return button;
}

/**
 * Opens a form in a dialog, which closes once it has been sent.
 * @param {{ title: string, body: Child, confirm: string, cancel?: string, danger?: boolean, submit: Submit }} options
 */
export function formDialog({ title, body, confirm, cancel, danger, submit }) {
  const buttons = [closeButton(cancel), h("button", { class: danger ? "danger" : "primary" }, confirm)];
  const dialog = openDialog(
    title,
    form(
      async (values, onDoubt) => {
        await submit(values, onDoubt);
        dialog.close();
      },
      body,
      buttons,
    ),
  );
  return dialog;
}

/** Shows a token or a link that the server will not show again. @param {string} title @param {string} advice @param {string} secret */
export function showSecret(title, advice, secret) {
  /** @type {HTMLInputElement} */
  const box = h("input", {
    class: "secret",
    readonly: true,
    value: secret,
    "aria-label": title,
    onfocus: () => box.select(),
  });
  // A page served over plain HTTP has no clipboard.
  const copy = () =>
    navigator.clipboard.writeText(secret).then(
      () => toast("Copied."),
      () => box.focus(),
    );
  openDialog(
    title,
    h(
      "div",
      { class: "form" },
      h("p", {}, advice, " It is shown only this once."),
      box,
      h(
        "div",
        { class: "actions" },
        closeButton("Done"),
        isSecureContext && h("button", { class: "primary", onclick: copy }, "Copy"),
      ),
    ),
  );
}
