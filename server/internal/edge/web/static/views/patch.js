// Reads the unified hunks that the server gives for a file.

/** @typedef {{ sign: string, text: string, number: number, words: WordRange[] }} Row A row of the sign @ starts a hunk, and has its heading if that is new. */

/** @param {string} patch Unified hunks. @param {WordRange[]} words */
export function rowsOf(patch, words) {
  /** @type {Row[]} */
  const rows = [];
  let number = 0;
  let nextWord = 0;
  let section = "";
  for (const [index, line] of patch.split("\n").entries()) {
    const sign = line[0];
    const firstWord = nextWord;
    while (words[nextWord]?.line === index) nextWord++;
    if (sign === "@") {
      number = Number(/\+(\d+)/.exec(line)?.[1]);
      // A hunk of an Office file names its sheet, heading or slide.
      const heading = line.split("@@").slice(2).join("@@").trim();
      if (heading && heading !== section) rows.push({ sign, text: heading, number: 0, words: [] });
      else if (rows.length) rows.push({ sign, text: "", number: 0, words: [] });
      section = heading;
    } else if (sign === "\\") {
      // Without this, a line that only gained its line end would seem not to have changed.
      if (rows.at(-1)?.sign !== " ") rows.push({ sign, text: "", number: 0, words: [] });
    } else if (sign) {
      const text = line.slice(1).replace(/\r$/, "");
      rows.push({ sign, text, number: sign === "-" ? 0 : number++, words: words.slice(firstWord, nextWord) });
    }
  }
  return rows;
}
