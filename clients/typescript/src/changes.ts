import type { Change } from "./generated/models.js";

/** Returns the change that writes text or bytes to a path, for `submit`. */
export function put(path: string, content: string | Uint8Array): Change {
  if (typeof content === "string") return { op: "put", path, text: content };
  if (!(content instanceof Uint8Array)) throw new TypeError("a file's content must be a string or a Uint8Array");
  let binary = "";
  // A call takes only so many arguments.
  for (let start = 0; start < content.length; start += 8192) {
    binary += String.fromCharCode(...content.subarray(start, start + 8192));
  }
  return { op: "put", path, base64: btoa(binary) };
}
