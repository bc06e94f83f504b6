// A dialog that says what would happen, and then does that or nothing.

import { problemOf } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { newKey } from "../lib/writes.js";
import { closeButton, form, openDialog } from "./forms.js";
import { errorNotice, notice } from "./notices.js";

/**
 * @typedef {object} Offer
 * @property {Child} body
 * @property {string} [confirm] It is absent if there is nothing to do.
 * @property {boolean} [danger]
 * @property {(sending: import("../lib/writes.js").Sending, dialog: HTMLDialogElement) => Promise<unknown>} apply
 *   It must fail with a 409 if the outcome would no longer be the one that the body shows.
 */

/** @param {string} title @param {(again: (news?: Child) => Promise<void>) => Promise<Offer>} prepare `again` replaces the offer with a fresh one. */
export function previewDialog(title, prepare) {
  const content = h("div", { class: "form" });
  const dialog = openDialog(title, content);
  dialog.classList.add("roomy");
  /** @param {Child} children */
  const show = (children) => {
    fill(content, children);
    // A key that is pressed twice must not confirm what the user has not read.
    /** @type {HTMLElement | null} */ (content.querySelector(".closing"))?.focus({ preventScroll: true });
    dialog.scrollTo(0, 0);
  };
  /** @param {Child} [news] */
  const offer = async (news) => {
    show([h("p", { class: "muted" }, "Working out what would change…"), h("div", { class: "actions" }, closeButton())]);
    try {
      const { body, confirm, danger, apply } = await prepare(offer);
      const key = newKey();
      /** @type {import("./forms.js").Submit} */
      const submit = async (_, onDoubt) => {
        try {
          await apply({ key, onDoubt }, dialog);
          dialog.close();
        } catch (error) {
          if (problemOf(error).status !== 409 || !dialog.open) throw error;
          offer(notice("warning", "Nothing was changed, because of newer work. This is the new preview."));
        }
      };
      const buttons = [
        closeButton(confirm ? "Cancel" : "Close"),
        confirm && h("button", { class: danger ? "danger" : "primary" }, confirm),
      ];
      show(form(submit, [news, body], buttons));
    } catch (error) {
      show([errorNotice(error), h("div", { class: "actions" }, closeButton("Close"))]);
    }
  };
  offer();
}
