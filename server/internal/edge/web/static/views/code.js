// Numbered lines, in colour if the file is in a known language.

import { append, h } from "../lib/dom.js";
import { baseName, extensionOf } from "../lib/paths.js";
import { showInParts } from "../parts/lists.js";
import { clipped } from "./text.js";

// Colouring blocks the page, and takes much longer on very long lines.
const maxColouredLength = 150_000;
const maxColouredLine = 2000;

/** @type {Record<string, string>} */
const escapes = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'" };

/** @param {string} path @param {string} text @param {number} [targetLine] */
export async function codeView(path, text, targetLine = 0) {
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  const isSmall = text.length <= maxColouredLength && lines.every((line) => line.length <= maxColouredLine);
  const colours = isSmall ? await coloured(path, lines) : undefined;
  const start = targetLine > 1500 && targetLine <= lines.length ? targetLine - 500 : 0;
  const list = h("div", { class: "code" });
  const more = showInParts(list, lines.slice(start), 2000, (line, i) =>
    h(
      "div",
      { "data-line": start + i + 1, class: start + i + 1 === targetLine && "target" },
      colours?.[start + i] ?? h("span", {}, clipped(line)),
    ),
  );
  return [start > 0 && h("p", { class: "muted" }, `From line ${start + 1}.`), h("div", { class: "card" }, list), more];
}

/** Returns an element for each line. The highlighter's markup is read as tokens, and never given to the browser's parser. @param {string} path @param {string[]} lines */
async function coloured(path, lines) {
  const language = extensionOf(path) || baseName(path).toLowerCase();
  if (/^(txt|csv|tsv|log)$/.test(language)) return undefined;
  const highlighter = (await import("../vendor/highlight.js")).default;
  if (!highlighter.getLanguage(language)) return undefined;
  const { value } = highlighter.highlight(lines.join("\n"), { language, ignoreIllegals: true });
  const elements = [h("span")];
  /** @type {string[]} */
  const open = [];
  for (const [token, scope] of value.matchAll(/<span class="([^"]*)">|<\/span>|\n|[^<\n]+/g)) {
    if (scope !== undefined) open.push(scope);
    else if (token === "</span>") open.pop();
    else if (token === "\n") elements.push(h("span"));
    else
      append(
        elements[elements.length - 1],
        h(
          "span",
          { class: open.at(-1) },
          token.replace(/&[^;]+;/g, (name) => escapes[name]),
        ),
      );
  }
  return elements;
}
