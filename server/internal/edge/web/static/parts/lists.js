import { append, fill, h } from "../lib/dom.js";
import { errorNotice } from "./notices.js";

/**
 * Builds a table. A column whose heading starts with "~" is hidden on a phone, and one whose
 * heading ends with "#" holds numbers.
 * @param {string[]} headings
 */
export function table(headings) {
  const classes = headings.map((heading) =>
    [heading.startsWith("~") && "wide-only", heading.endsWith("#") && "number"].filter(Boolean).join(" "),
  );
  const body = h("tbody");
  const head = h(
    "tr",
    {},
    headings.map((heading, i) =>
      h(
        "th",
        { class: classes[i], scope: "col" },
        heading.replace(/^~|#$/g, "") || h("span", { class: "unseen" }, "Actions"),
      ),
    ),
  );
  return {
    element: h("div", { class: "card scroll" }, h("table", { class: "list" }, h("thead", {}, head), body)),
    head,
    body,
    /** @param {...Child} cells */
    row: (...cells) =>
      h(
        "tr",
        {},
        cells.map((cell, i) => h("td", { class: classes[i] }, cell)),
      ),
  };
}

/**
 * A button that calls `load` on each click, and disappears once that returns a false value.
 * @param {() => Promise<unknown> | unknown} load
 */
export function moreButton(load, label = "Show more") {
  const failure = h("div");
  const button = h("button", { type: "button" }, label);
  const element = h("div", { class: "more" }, failure, button);
  button.addEventListener("click", async () => {
    if (button.ariaBusy === "true") return;
    button.ariaBusy = "true";
    fill(failure);
    try {
      if (!(await load())) element.remove();
    } catch (error) {
      fill(failure, errorNotice(error));
    }
    button.ariaBusy = "false";
  });
  return element;
}

/**
 * Shows the first page of a list, and returns the button for the next, if there is one.
 * @template T
 * @param {Page<T>} first @param {(cursor?: string) => Promise<Page<T>>} load @param {(items: T[]) => void} show
 */
export function paged(first, load, show) {
  let page = first;
  show(page.items);
  return (
    !!page.next &&
    moreButton(async () => {
      page = await load(page.next);
      show(page.items);
      return page.next;
    })
  );
}

/**
 * A list that can be read afresh, as far as the user has opened it.
 * @template {Page<unknown>} P
 * @param {(limit: number, cursor?: string) => Promise<P>} load @param {number} step @param {(all: P) => void} show Gets all the pages as one.
 */
export function liveList(load, step, show) {
  let [wanted, turn] = [step, 0];
  const reload = async () => {
    const mine = ++turn;
    const all = await load(Math.min(wanted, 1000));
    while (all.next && all.items.length < wanted) {
      const page = await load(Math.min(wanted - all.items.length, 1000), all.next);
      all.items.push(...page.items);
      all.next = page.next;
    }
    if (mine !== turn) return;
    show(all);
    more.hidden = !all.next;
  };
  const more = moreButton(async () => {
    wanted += step;
    await reload();
    return true;
  });
  return { more, reload, grow: (/** @type {number} */ extra) => wanted < 1000 && (wanted += extra) };
}

/**
 * A table of one of the API's lists, or `empty` if it has nothing.
 * @template T
 * @param {(cursor?: string) => Promise<Page<T>>} load @param {string[]} headings @param {(item: T) => Child[]} cells @param {Child} empty
 * @returns {Promise<Child>}
 */
export async function pagedTable(load, headings, cells, empty) {
  const first = await load();
  if (!first.items.length && !first.next) return empty;
  const { element, body, row } = table(headings);
  return [
    element,
    paged(first, load, (items) =>
      append(
        body,
        items.map((item) => row(...cells(item))),
      ),
    ),
  ];
}

/**
 * Adds a long array to the page a part at a time, and returns the button for the next part, if there is one.
 * @template T
 * @param {Element} parent @param {T[]} items @param {number} step @param {(item: T, index: number) => Child} render
 */
export function showInParts(parent, items, step, render) {
  let shown = 0;
  const showPart = () => {
    append(
      parent,
      items.slice(shown, shown + step).map((item, i) => render(item, shown + i)),
    );
    shown += step;
    return shown < items.length;
  };
  return showPart() && moreButton(showPart);
}

/** A disclosure whose content is fetched when it is first opened. @param {Child} summary @param {() => Promise<Child> | Child} load */
export function lazyDetails(summary, load, attributes = {}) {
  const content = h("div", { class: "disclosed" }, h("p", { class: "muted" }, "Loading…"));
  const details = h("details", attributes, h("summary", {}, summary), content);
  details.addEventListener("toggle", async () => fill(content, await Promise.resolve().then(load).catch(errorNotice)), {
    once: true,
  });
  return details;
}
