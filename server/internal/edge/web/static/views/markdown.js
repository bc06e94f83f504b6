// Markdown is turned into DOM nodes directly from the parser's tokens, never through an HTML
// string. Raw HTML stays text.

import markdownIt from "../vendor/markdown-it.js";
import { append, h } from "../lib/dom.js";

/** @typedef {import("markdown-it").Token} MarkdownToken */

/**
 * How to resolve a text's relative links and images.
 * @typedef {object} LinkContext
 * @property {(target: string, anchor: string) => string} link
 * @property {(target: string, alt: string) => Child} image
 * @property {string} [anchor] The heading to scroll to.
 */

/** Browsers fail on much deeper nesting. */
const maxDepth = 100;
const parser = markdownIt({ html: false, linkify: true });
const tags = new Set("p h1 h2 h3 h4 h5 h6 blockquote ul ol li table thead tbody tr th td em strong s".split(" "));

/** @param {string} text @param {LinkContext} [context] */
export function markdown(text, context) {
  const article = h("div", { class: "prose" });
  const frontMatter = /^---\r?\n(\w[\w -]*:[^]{0,5000}?)\r?\n---\r?\n/.exec(text);
  if (frontMatter) article.append(h("pre", { class: "muted" }, frontMatter[1]));
  render(article, parser.parse(text.slice(frontMatter?.[0].length), {}), context);
  if (context?.anchor) {
    const wanted = slug(context.anchor);
    [...article.querySelectorAll("h1, h2, h3, h4, h5, h6")]
      .find((heading) => slug(heading.textContent) === wanted)
      ?.classList.add("target");
  }
  return article;
}

/** @param {string} heading */
const slug = (heading) => heading.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** @param {Element} root @param {MarkdownToken[]} tokens @param {LinkContext} [context] */
function render(root, tokens, context) {
  const open = [root];
  for (const token of tokens) {
    const parent = open[open.length - 1];
    if (token.hidden) continue;
    if (token.nesting === -1) open.pop();
    else if (token.nesting === 1 && open.length > maxDepth) open.push(parent);
    else if (token.nesting === 1) open.push(parent.appendChild(container(token, context)));
    else if (token.type === "inline") render(parent, withCheckbox(parent, token.children ?? []), context);
    else append(parent, leaf(token, context));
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

/** @param {MarkdownToken} token @param {LinkContext} [context] */
function container(token, context) {
  if (token.type === "link_open") return link(attribute(token, "href"), context);
  const tag = /** @type {"p"} */ (tags.has(token.tag) ? token.tag : "span");
  return h(tag, {
    start: attribute(token, "start") || undefined,
    class: /right|center/.exec(attribute(token, "style"))?.[0],
    dir: tag === "p" && "auto",
  });
}

/** @param {MarkdownToken} token @param {LinkContext} [context] @returns {Child} */
function leaf(token, context) {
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
      return image(attribute(token, "src"), token.content, context);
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

/** @param {string} url @param {LinkContext} [context] */
function link(url, context) {
  if (/^(https?:\/\/|mailto:)/i.test(url)) return h("a", { href: url, target: "_blank", rel: "noopener noreferrer" });
  if (!context || !isRelative(url)) return h("span");
  const [target, anchor] = split(url);
  return h("a", { href: context.link(target, anchor) });
}

/** @param {string} url @param {string} alt @param {LinkContext} [context] */
function image(url, alt, context) {
  if (/^data:image\/(png|jpeg|gif|webp);/.test(url)) return h("img", { src: url, alt });
  if (context && isRelative(url)) return context.image(split(url)[0], alt);
  // Link to an external image instead of loading it. Loading would tell another site who is
  // reading, and send it any data that was put in the URL.
  const outside = link(url);
  outside.append(`Image on another site: ${alt || url}`);
  return outside;
}
