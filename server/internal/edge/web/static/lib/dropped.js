// Finds the files in a drop.

/**
 * Whether a path is one that programs leave beside people's files, such as .DS_Store.
 * @param {string} path
 */
export const isJunk = (path) =>
  /(^|\/)(\.DS_Store|Thumbs\.db|desktop\.ini|~\$[^/]*|\.env|\.git|\.bothy|_parsed|\.venv|node_modules|__pycache__)(\/|$)/i.test(
    path,
  );

/**
 * Lists the dropped files. Call it during the drop event, since the items are gone afterwards.
 * @param {DataTransfer} transfer @returns {Promise<Picked[]>}
 */
export async function droppedFiles(transfer) {
  const found = [...transfer.items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? filesOrUnreadable(entry) : file ? [{ path: file.name, file }] : [];
  });
  return (await Promise.all(found)).flat();
}

/** @param {FileSystemEntry} entry @returns {Promise<Picked[]>} */
function filesOrUnreadable(entry) {
  return filesIn(entry).catch(() => [
    { path: entry.fullPath.slice(1), file: new File([], entry.name), unreadable: true },
  ]);
}

/** @param {FileSystemEntry} entry @returns {Promise<Picked[]>} */
async function filesIn(entry) {
  const path = entry.fullPath.slice(1);
  if (isJunk(path)) return [{ path, file: new File([], entry.name) }];
  if (entry.isFile)
    return [
      { path, file: await new Promise((...settle) => /** @type {FileSystemFileEntry} */ (entry).file(...settle)) },
    ];
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((...settle) => reader.readEntries(...settle));
    if (!entries.length) return files.flat();
    files.push(...(await Promise.all(entries.map(filesOrUnreadable))));
  }
}
