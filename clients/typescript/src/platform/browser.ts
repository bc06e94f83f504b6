// The counterpart of node.ts, for browsers.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";

import type * as node from "./node.js";

/** A browser's own SHA-256 cannot take a stream. */
export const newSHA256: typeof node.newSHA256 = () => {
  const hash = sha256.create();
  return { update: (chunk) => hash.update(chunk), hex: () => bytesToHex(hash.digest()) };
};

export const environment: typeof node.environment = () => undefined;

export const openLocal: typeof node.openLocal = () =>
  Promise.reject(new TypeError("a browser cannot open a file by its name: pass a File or a Blob"));

export const saveLocal: typeof node.saveLocal = () =>
  Promise.reject(new TypeError("a browser cannot save a file by its name: use stream() or read()"));
