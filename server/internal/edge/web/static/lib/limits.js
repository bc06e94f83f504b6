/**
 * One field of a repository's contract, as the pages call it.
 * @typedef {{ name: string, label: string, unit?: "bytes" | "patterns", used?: string, least?: number, most?: number }} Limit
 */

/** @type {Limit[]} */
export const limits = [
  { name: "max_files", label: "Files", used: "files", least: 1, most: 100_000_000 },
  { name: "max_tree_bytes", label: "Text and small files", unit: "bytes", used: "tree_bytes", least: 1 },
  { name: "max_lfs_bytes", label: "Documents and large files", unit: "bytes", used: "lfs_bytes" },
  { name: "max_stored_bytes", label: "Storage, with all history", unit: "bytes", used: "stored_bytes", least: 1 },
  { name: "max_run_bytes", label: "Storage that one agent run may add", unit: "bytes", least: 1 },
  { name: "max_file_bytes", label: "Largest file", unit: "bytes", least: 1, most: 5_000_000_000 },
  {
    name: "max_inline_bytes",
    label: "Largest new text file that can be merged",
    unit: "bytes",
    least: 1,
    most: 33_500_000,
  },
  { name: "max_deletes", label: "Deletions in one change, unless confirmed" },
  { name: "keep_both", label: "Files where two additions at one place both stay", unit: "patterns" },
  { name: "allow_secrets", label: "Files that may hold keys and tokens", unit: "patterns" },
  { name: "keep_hours", label: "Hours for which every version can be restored", most: 1_000_000 },
  { name: "keep_commits", label: "Latest versions that can always be restored", least: 1 },
  { name: "compact_after", label: "Versions kept before older ones are folded away", least: 2 },
];

/** @param {string} name */
export const labelOfLimit = (name) => limits.find((limit) => limit.name === name)?.label;
