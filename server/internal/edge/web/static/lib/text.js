/** A text file as a text box shows it, and the way back to the bytes that it had. */
export class EditableText {
  /** @param {string} original With its byte order mark, if it has one. */
  constructor(original) {
    this.mark = original.startsWith("\ufeff") ? "\ufeff" : "";
    const parts = original.slice(this.mark.length).split(/(\r\n|\r|\n)/);
    this.lines = parts.filter((_, i) => i % 2 === 0);
    this.ends = parts.filter((_, i) => i % 2 === 1);
    this.shown = this.lines.join("\n");
  }

  /** Gives each line that is still there its old line end, and a new line that of the line before. @param {string} edited */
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
    return (
      this.mark +
      lines.map((line, i) => (i === lines.length - 1 ? line : line + (end = oldEnds.get(line)?.pop() ?? end))).join("")
    );
  }
}
