/** @param {string} path */
export const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @param {string} path */
export const folderOf = (path) => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/** @param {string} folder @param {string} name */
export const join = (folder, name) => (folder ? `${folder}/${name}` : name);

/**
 * Returns the extension in lower case, without the dot.
 * @param {string} path
 */
export const extensionOf = (path) => /[^/]\.([^./]+)$/.exec(path)?.[1].toLowerCase() ?? "";

/** @param {string} path @param {string} folder */
export const isWithin = (path, folder) => !folder || path === folder || path.startsWith(`${folder}/`);

/**
 * Normalizes case and Unicode. Two names with the same result cannot share a folder.
 * @param {string} path
 */
export const fold = (path) => path.normalize("NFC").toLowerCase();

/** @param {string} path */
export const isImage = (path) => /^(png|jpe?g|gif|webp|avif|bmp|ico|svg)$/.test(extensionOf(path));

/** @param {string} path */
export const isMarkdown = (path) => /^(md|markdown)$/.test(extensionOf(path));

/** Turns "plan.md" into "plan (label).md". @param {string} path @param {string | number} label */
export function labelled(path, label) {
  const stem = extensionOf(path) ? path.lastIndexOf(".") : path.length;
  return `${path.slice(0, stem)} (${label})${path.slice(stem)}`;
}

/**
 * Returns the path that a relative link in a file points to. The result cannot leave the
 * repository.
 * @param {string} file @param {string} target
 */
export function resolve(file, target) {
  const parts = target.startsWith("/") ? [] : file.split("/").slice(0, -1);
  for (const part of target.split("/")) {
    if (part === "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** These come with every repository, and mean nothing to someone who does not use Git. */
export const gitFiles = [".gitattributes", ".gitignore"];
