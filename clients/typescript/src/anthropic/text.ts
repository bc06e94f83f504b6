/** Splits text after each LF. */
export function linesOf(text: string): string[] {
  return text ? text.split(/(?<=\n)/) : [];
}

/** Returns undefined if the file does not have the old text. */
export function replaced(file: string, old: string, replacement: string): string | undefined {
  if (!old) throw new Error("old_str is empty");
  const sought = new RegExp(old.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\r?\n/g, "\\r?\\n"), "g");
  const first = sought.exec(file);
  if (!first) return undefined;
  sought.lastIndex = first.index + (first[0].startsWith("\r\n") ? 2 : 1);
  if (sought.test(file)) throw new Error("old_str occurs more than once. Give more of the text around it");
  return file.slice(0, first.index) + withLineEndsOf(file, replacement) + file.slice(first.index + first[0].length);
}

export function inserted(file: string, afterLine: number, text: string): string {
  const mark = file.startsWith("\ufeff") ? "\ufeff" : "";
  const lines = linesOf(file.slice(mark.length));
  if (!Number.isInteger(afterLine) || afterLine < 0 || afterLine > lines.length) {
    throw new Error(`insert_line must be from 0 to ${lines.length}. View the file to see its lines`);
  }
  const before = lines.slice(0, afterLine).join("");
  const start = before && !before.endsWith("\n") ? "\n" : "";
  const added = withLineEndsOf(file, start + text + (text.endsWith("\n") ? "" : "\n"));
  return mark + before + added + lines.slice(afterLine).join("");
}

/** Models write LF, whatever the file has. */
export function withLineEndsOf(file: string, text: string): string {
  return file.includes("\r\n") && !/(?<!\r)\n/.test(file) ? text.replace(/\r?\n/g, "\r\n") : text;
}

/** Text would damage a document or an image. */
export function checkIsText(path: string): void {
  if (
    /\.(pdf|epub|msg|doc|do[ct][xm]|xl[st][xm]?|pp[ts][xm]?|pot[xm]|o[dt][tspg]|png|jpe?g|gif|webp|bmp|tiff?)$/i.test(
      path,
    )
  ) {
    throw new Error(`${path} is not a text format, and writing text would damage it`);
  }
}
