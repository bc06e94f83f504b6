import { h } from "./dom.js";

/**
 * Marks the first place where an element shows a quotation. Only letters and digits are compared, since
 * the page shows Markdown without its markup, and a table without its separators.
 * @param {Element} holder @param {string} quote
 * @returns {HTMLElement | undefined} The first mark.
 */
export function markQuote(holder, quote) {
  const words = quote.normalize("NFC").match(/[\p{L}\p{N}\p{M}]+/gu);
  /** @type {{ node: Text, start: number }[]} */
  const pieces = [];
  let shown = "";
  const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = /** @type {Text} */ (walker.currentNode);
    pieces.push({ node, start: shown.length });
    shown += node.data;
  }
  const match = words && new RegExp(words.join("[^\\p{L}\\p{N}\\p{M}]*"), "u").exec(shown);
  if (!match) return undefined;
  const marks = [];
  for (const { node, start } of pieces) {
    const from = Math.max(match.index - start, 0);
    const to = Math.min(match.index + match[0].length - start, node.length);
    if (from >= to || !node.data.trim()) continue;
    const range = new Range();
    range.setStart(node, from);
    range.setEnd(node, to);
    const mark = h("mark", { class: "target" });
    range.surroundContents(mark);
    marks.push(mark);
  }
  return marks[0];
}
