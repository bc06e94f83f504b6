// Markdown becomes nodes straight from the parser's tokens. Raw HTML stays text.

import markdownIt from "../vendor/markdown-it.js";
import { append, h } from "../lib/dom.js";

/** @typedef {import("markdown-it").Token} MarkdownToken */

/**
 * Where a text's relative links lead.
 * @typedef {object} Surroundings
 * @property {(target: string, anchor: string) => string} link
 * @property {(target: string, alt: string) => Child} image
 * @property {string} [anchor] The heading to scroll to.
 */

/** Browsers fail on much deeper nesting. */
const maxDepth = 100;
const parser = markdownIt({ html: false, linkify: true });
const tags = new Set("p h1 h2 h3 h4 h5 h6 blockquote ul ol li table thead tbody tr th td em strong s".split(" "));

/** @param {string} text @param {Surroundings} [surroundings] */
export function markdown(text, surroundings) {
  const article = h("div", { class: "prose" });
  const frontMatter = /^---\r?\n(\w[\w -]*:[^]{0,5000}?)\r?\n---\r?\n/.exec(text);
  if (frontMatter) article.append(h("pre", { class: "muted" }, frontMatter[1]));
  render(article, parser.parse(text.slice(frontMatter?.[0].length), {}), surroundings);
  if (surroundings?.anchor) {
    const wanted = slug(surroundings.anchor);
    [...article.querySelectorAll("h1, h2, h3, h4, h5, h6")]
      .find((heading) => slug(heading.textContent) === wanted)
      ?.classList.add("target");
  }
  return article;
}

/** @param {string} heading */
const slug = (heading) => heading.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** @param {Element} root @param {MarkdownToken[]} tokens @param {Surroundings} [surroundings] */
function render(root, tokens, surroundings) {
  const open = [root];
  for (const token of tokens) {
    const parent = open[open.length - 1];
    if (token.hidden) continue;
    if (token.nesting === -1) open.pop();
    else if (token.nesting === 1 && open.length > maxDepth) open.push(parent);
    else if (token.nesting === 1) open.push(parent.appendChild(container(token, surroundings)));
    else if (token.type === "inline") render(parent, withCheckbox(parent, token.children ?? []), surroundings);
    else append(parent, leaf(token, surroundings));
  }
}

/** Turns the "[x] " that opens a list item into a tick box. @param {Element} parent @param {MarkdownToken[]} tokens */
function withCheckbox(parent, tokens) {
  const item = parent.closest("li");
  const opensItem = item && !parent.hasChildNodes() && (parent === item || parent === item.firstChild);
  const box = opensItem && tokens[0]?.type === "text" && /^\[([ xX])\] /.exec(tokens[0].content);
  if (box) {
    item.classList.add("task");
    parent.append(h("input", { type: "checkbox", disabled: true, checked: box[1] !== " ", "aria-label": "Done" }));
    tokens[0].content = tokens[0].content.slice(box[0].length);
  }
  return tokens;
}

/** @param {MarkdownToken} token @param {string} name */
const attribute = (token, name) => String(token.attrGet(name) ?? "");

/** @param {MarkdownToken} token @param {Surroundings} [surroundings] */
function container(token, surroundings) {
  if (token.type === "link_open") return link(attribute(token, "href"), surroundings);
  const tag = /** @type {"p"} */ (tags.has(token.tag) ? token.tag : "span");
  return h(tag, {
    start: attribute(token, "start") || undefined,
    class: /right|center/.exec(attribute(token, "style"))?.[0],
    dir: tag === "p" && "auto",
  });
}

/** @param {MarkdownToken} token @param {Surroundings} [surroundings] @returns {Child} */
function leaf(token, surroundings) {
  switch (token.type) {
    case "softbreak":
      return "\n";
    case "hardbreak":
      return h("br");
    case "hr":
      return h("hr");
    case "code_inline":
      return h("code", {}, token.content);
    case "fence":
    case "code_block":
      return h("pre", {}, h("code", {}, token.content));
    case "image":
      return image(attribute(token, "src"), token.content, surroundings);
    default:
      return token.content;
  }
}

/** @param {string} url */
const isRelative = (url) => !/^([a-z][a-z\d+.-]*:|\/\/)/i.test(url);

/** @param {string} url */
function split(url) {
  const [, target, anchor] = /^([^?#]*)[^#]*#?(.*)/.exec(url) ?? [];
  return [target, anchor].map((part) => {
    try {
      return decodeURIComponent(part);
    } catch {
      return part;
    }
  });
}

/** @param {string} url @param {Surroundings} [surroundings] */
function link(url, surroundings) {
  if (/^(https?:\/\/|mailto:)/i.test(url)) return h("a", { href: url, target: "_blank", rel: "noopener noreferrer" });
  if (!surroundings || !isRelative(url)) return h("span");
  const [target, anchor] = split(url);
  return h("a", { href: surroundings.link(target, anchor) });
}

/** @param {string} url @param {string} alt @param {Surroundings} [surroundings] */
function image(url, alt, surroundings) {
  if (/^data:image\/(png|jpeg|gif|webp);/.test(url)) return h("img", { src: url, alt });
  if (surroundings && isRelative(url)) return surroundings.image(split(url)[0], alt);
  // Fetching it would tell another site who is reading, and whatever its address was made to carry.
  const outside = link(url);
  outside.append(`Image on another site: ${alt || url}`);
  return outside;
}
