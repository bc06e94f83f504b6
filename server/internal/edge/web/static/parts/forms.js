import { fill, h } from "../lib/dom.js";
import { errorNotice, toast } from "./notices.js";

/** @typedef {(values: Record<string, string>) => unknown} Submit Values has each field, and the pressed button's value as `action`. */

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
  const failure = h("div", { class: "failure" });
  const element = h("form", { class: "form" }, fields, failure, h("div", { class: "actions" }, buttons));
  element.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (element.ariaBusy === "true") return;
    element.ariaBusy = "true";
    fill(failure);
    try {
      await submit(
        Object.fromEntries([...new FormData(element, event.submitter)].map(([name, value]) => [name, String(value)])),
      );
    } catch (error) {
      fill(failure, errorNotice(error));
    }
    element.ariaBusy = "false";
  });
  return element;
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
  const button = h("button", { type: "button", onclick: () => button.closest("dialog")?.close() }, label);
  return button;
}

/**
 * Opens a form in a dialog, which closes once it has been sent.
 * @param {{ title: string, body: Child, confirm: string, danger?: boolean, submit: Submit }} options
 */
export function formDialog({ title, body, confirm, danger, submit }) {
  const buttons = [closeButton(), h("button", { class: danger ? "danger" : "primary" }, confirm)];
  const dialog = openDialog(
    title,
    form(
      async (values) => {
        await submit(values);
        dialog.close();
      },
      body,
      buttons,
    ),
  );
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
