// State kept in the browser's storage. Storage may be full or switched off, and pages must work
// without it.

const prefix = "bothy.1.";

/** @param {string} key */
export function readStored(key) {
  try {
    return JSON.parse(localStorage.getItem(prefix + key) ?? "null");
  } catch {
    return null;
  }
}

/** Reports whether it worked. @param {string} key @param {unknown} value Null removes the key. */
export function writeStored(key, value) {
  try {
    if (value === null) localStorage.removeItem(prefix + key);
    else localStorage.setItem(prefix + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** @param {string} start */
export function storedKeys(start) {
  try {
    return Object.keys(localStorage).flatMap((key) => (key.startsWith(prefix + start) ? key.slice(prefix.length) : []));
  } catch {
    return [];
  }
}
