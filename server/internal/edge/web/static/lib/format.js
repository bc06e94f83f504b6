import { h } from "./dom.js";

/** @param {number} n @param {string} noun */
export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

export const sizeUnits = ["B", "KB", "MB", "GB", "TB"];

/** @param {number} bytes */
export function size(bytes) {
  const power = Math.min(sizeUnits.length - 1, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(power ? 3 : 4))} ${sizeUnits[power]}`;
}

/** @param {string} time */
export const dateAndTime = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {string} time */
function relative(time) {
  const minutes = (Date.parse(time) - Date.now()) / 60_000;
  const words = new Intl.RelativeTimeFormat("en");
  if (Math.abs(minutes) < 1) return "just now";
  if (Math.abs(minutes) < 59) return words.format(Math.round(minutes), "minute");
  if (Math.abs(minutes) < 24 * 60) return words.format(Math.round(minutes / 60), "hour");
  if (Math.abs(minutes) < 14 * 24 * 60) return words.format(Math.round(minutes / 24 / 60), "day");
  return new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });
}

/**
 * Shows a time relative to now, with the exact time as a tooltip.
 * @param {string} time
 */
export const when = (time) =>
  h("time", { class: "relative", datetime: time, title: dateAndTime(time) }, relative(time));

/** Keeps a page that is left open from saying "just now" all night. */
export function updateTimes() {
  for (const element of document.querySelectorAll("time.relative"))
    element.textContent = relative(element.getAttribute("datetime") ?? "");
}

/** Turns the API's lower-case detail into a sentence. @param {string} text */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");

/** @param {string} message */
export const subject = (message) => message.trim().split("\n", 1)[0].slice(0, 300) || "No message";
