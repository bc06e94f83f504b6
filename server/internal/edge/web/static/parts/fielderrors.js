// Shows a form's error beside the field that it is about.

import { problemOf } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { errorText } from "./notices.js";

export class FieldError extends Error {
  /** @param {string} field The control's name. @param {string} message */
  constructor(field, message) {
    super(message);
    this.field = field;
  }
}

/** @param {HTMLFormElement} form @param {unknown} error @returns {Element | undefined} */
function fieldAtFault(form, error) {
  if (error instanceof FieldError) return form.querySelector(`[name="${error.field}"]`) ?? undefined;
  const { status, detail, violations = [] } = problemOf(error);
  if (
    ![400, 404, 409, 422].includes(status) ||
    violations.some(({ rule }) => !["path", "name_collision"].includes(rule))
  )
    return undefined;
  const boxes = [...form.querySelectorAll("input")].filter((box) => box.closest(".field") && box.name);
  const words = detail.split(/[^\w-]+/);
  // The API names no field, but its messages quote the value or name the member.
  return (
    boxes.find(
      ({ value, type }) =>
        type === "text" && value.trim() && (detail.includes(`${value.trim()}"`) || words[0] === value.trim()),
    ) ??
    boxes.find(({ name }) => words.includes(name) && (name !== "name" || boxes.length === 1)) ??
    (status === 400 && boxes.length === 1 ? boxes[0] : undefined)
  );
}

/** Reports whether the error is about a field. @param {HTMLFormElement} form @param {unknown} error */
export function showFieldError(form, error) {
  const control = fieldAtFault(form, error);
  const holder = control?.closest(".field");
  if (!(control instanceof HTMLElement) || !holder) return false;
  holder.append(h("span", { class: "field-error", role: "alert" }, errorText(error)));
  control.ariaInvalid = "true";
  control.focus();
  return true;
}

/** @param {HTMLFormElement} form */
export function clearFieldErrors(form) {
  form.querySelectorAll(".field > .field-error").forEach((each) => each.remove());
  form.querySelectorAll("[aria-invalid]").forEach((each) => each.removeAttribute("aria-invalid"));
}
