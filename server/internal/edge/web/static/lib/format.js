import { h } from "./dom.js";

/** @param {number} n @param {string} noun */
export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

/** @param {number} bytes */
export function size(bytes) {
  const units = ["B", "KB", "MB", "GB", "TB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(power ? 3 : 4))} ${units[power]}`;
}

/** @param {string} time */
export const dateAndTime = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/**
 * Shows a time relative to now, with the exact time as a tooltip.
 * @param {string} time
 */
export function when(time) {
  const minutes = (Date.parse(time) - Date.now()) / 60_000;
  const relative = new Intl.RelativeTimeFormat("en");
  let text = new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });
  if (Math.abs(minutes) < 1) text = "just now";
  else if (Math.abs(minutes) < 59) text = relative.format(Math.round(minutes), "minute");
  else if (Math.abs(minutes) < 24 * 60) text = relative.format(Math.round(minutes / 60), "hour");
  else if (Math.abs(minutes) < 14 * 24 * 60) text = relative.format(Math.round(minutes / 24 / 60), "day");
  return h("time", { datetime: time, title: dateAndTime(time) }, text);
}

/** Turns the API's lower-case detail into a sentence. @param {string} text */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");

/** @param {string} message */
export const subject = (message) => message.trim().split("\n", 1)[0].slice(0, 300) || "No message";
