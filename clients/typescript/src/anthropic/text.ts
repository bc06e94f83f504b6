/** Splits text after each LF. */
export function linesOf(text: string): string[] {
  return text ? text.split(/(?<=\n)/) : [];
}

/** Returns undefined if the file does not have the old text. */
export function replaced(file: string, old: string, replacement: string): string | undefined {
  if (!old) throw new Error("old_str is empty");
  const sought = withLineEndsOf(file, old);
  const at = file.indexOf(sought);
  if (at < 0) return undefined;
  if (at !== file.lastIndexOf(sought))
    throw new Error("old_str occurs more than once. Give more of the text around it");
  return file.slice(0, at) + withLineEndsOf(file, replacement) + file.slice(at + sought.length);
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
function withLineEndsOf(file: string, text: string): string {
  return file.includes("\r\n") && !/(?<!\r)\n/.test(file) ? text.replace(/\r?\n/g, "\r\n") : text;
}
