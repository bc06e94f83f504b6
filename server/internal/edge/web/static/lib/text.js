/**
 * Turns a file's bytes into text, by the same rule as the server's textcode package.
 * @param {Uint8Array} bytes @param {boolean} cut Whether the file goes on after these bytes.
 */
export function decode(bytes, cut) {
  const start = bytes.subarray(0, 2).join();
  const encoding = start === "255,254" ? "utf-16le" : start === "254,255" ? "utf-16be" : "utf-8";
  try {
    const text = new TextDecoder(encoding, { fatal: encoding === "utf-8" }).decode(bytes, { stream: cut });
    return { text, guessed: false };
  } catch {
    return { text: new TextDecoder("windows-1252").decode(bytes), guessed: true };
  }
}

/** Converts a text file for a text box, and restores its byte order mark and line endings after an edit. */
export class EditableText {
  /** @param {string} original With its byte order mark, if it has one. */
  constructor(original) {
    this.mark = original.startsWith("\ufeff") ? "\ufeff" : "";
    const parts = original.slice(this.mark.length).split(/(\r\n|\r|\n)/);
    this.lines = parts.filter((_, i) => i % 2 === 0);
    this.ends = parts.filter((_, i) => i % 2 === 1);
    this.shown = this.lines.join("\n");
  }

  /**
   * Gives each unchanged line its old line ending, and each new line the ending of the line before
   * it.
   * @param {string} edited
   */
  restore(edited) {
    /** @type {Map<string, string[]>} */
    const oldEnds = new Map();
    for (let i = this.ends.length - 1; i >= 0; i--) {
      const ends = oldEnds.get(this.lines[i]) ?? [];
      oldEnds.set(this.lines[i], ends);
      ends.push(this.ends[i]);
    }
    let end = this.ends[0] ?? "\n";
    const lines = edited.split("\n");
    const restored = lines.map((line, i) => {
      if (i === lines.length - 1) return line;
      end = oldEnds.get(line)?.pop() ?? end;
      return line + end;
    });
    return this.mark + restored.join("");
  }
}
