// What the SDK needs from Node.js. The "imports" of package.json choose between this file and browser.ts.
import { createHash, randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { env } from "node:process";

export interface Hash {
  update(chunk: Uint8Array): void;
  hex(): string;
}

export function newSHA256(): Hash {
  const hash = createHash("sha256");
  return { update: (chunk) => hash.update(chunk), hex: () => hash.digest("hex") };
}

export function environment(name: string): string | undefined {
  return env[name];
}

export async function openLocal(file: string): Promise<() => AsyncIterable<Uint8Array>> {
  // A pipe would be empty the second time that it is read.
  if (!(await stat(file)).isFile()) throw new TypeError(`${file} is not a regular file`);
  return () => createReadStream(file, { highWaterMark: 1 << 20 });
}

/** Replaces a file only once all of its content has arrived. */
export async function saveLocal(file: string, chunks: AsyncIterable<Uint8Array>): Promise<void> {
  const partial = join(dirname(file), `.bothy-${randomUUID()}`);
  try {
    // A private file must stay private when it is replaced.
    const previous = await stat(file).catch(() => undefined);
    await writeFile(partial, chunks, { flag: "wx", mode: previous ? previous.mode & 0o777 : 0o666 });
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
}
