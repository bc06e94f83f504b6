/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/**
 * Builds an element. Strings become text, never markup, and a function such as `onclick` becomes a listener.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  return populate(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {...Child} children */
export function svg(tag, attributes, ...children) {
  return populate(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @template {Element} E @param {E} element @param {Attributes} attributes @param {Child} children */
function populate(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  append(element, children);
  return element;
}

/** @param {Element} parent @param {Child} child */
export function append(parent, child) {
  if (Array.isArray(child)) child.forEach((each) => append(parent, each));
  else if (child instanceof Node) parent.append(child);
  else if (child || child === 0) parent.append(String(child));
}

/**
 * Replaces an element's children. If the focused element is among the new ones, it keeps the focus.
 * @param {Element} parent @param {...Child} children
 */
export function fill(parent, ...children) {
  const focused = document.activeElement;
  parent.replaceChildren();
  append(parent, children);
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
}

/**
 * Like fill, but leaves alone the children that stay. A live list then loses no click, selection or open part.
 * @param {Element} parent @param {Element[]} children
 */
export function arrange(parent, children) {
  const staying = new Set(children);
  for (const child of [...parent.children]) if (!staying.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/** Takes all that is shown off the screen, dialogs too, and builds the page again. It is for when the user's access has changed. */
export function reset() {
  dispatchEvent(new Event("bothy:reset"));
}

/** Builds the current page again. */
export function refresh() {
  dispatchEvent(new Event("bothy:refresh"));
}

/** A refresh that the user has not asked for waits for dialogs, whose reads end with the page. @param {AbortSignal} signal */
export function refreshWhenFree(signal) {
  const dialog = document.querySelector("dialog[open]");
  if (dialog) dialog.addEventListener("close", () => refreshWhenFree(signal), { signal });
  else if (!signal.aborted) refresh();
}

/** @param {string} hash */
export function go(hash) {
  if (location.hash === hash) refresh();
  else location.hash = hash;
}
