import { send } from "../lib/api.js";
import { h, refresh } from "../lib/dom.js";
import { size } from "../lib/format.js";
import { formDialog, field, input } from "../parts/forms.js";
import { pageHeader } from "../parts/labels.js";
import { projectSettings } from "../parts/project.js";
import { purgeSettings } from "../parts/purge.js";

/** @typedef {{ name: string, label: string, unit?: "bytes" | "patterns", used?: string }} Term One field of the contract. */

/** @type {Term[]} */
const terms = [
  { name: "max_files", label: "Files", used: "files" },
  { name: "max_tree_bytes", label: "Text and small files", unit: "bytes", used: "tree_bytes" },
  { name: "max_lfs_bytes", label: "Documents and large files", unit: "bytes", used: "lfs_bytes" },
  { name: "max_stored_bytes", label: "Storage, with all history", unit: "bytes", used: "stored_bytes" },
  { name: "max_run_bytes", label: "Storage that one agent run may add", unit: "bytes" },
  { name: "max_file_bytes", label: "Largest file", unit: "bytes" },
  { name: "max_inline_bytes", label: "Largest new text file that can be merged", unit: "bytes" },
  { name: "max_deletes", label: "Deletions in one change, unless confirmed" },
  { name: "keep_both", label: "Files where two additions at one place both stay", unit: "patterns" },
  { name: "allow_secrets", label: "Files that may hold keys and tokens", unit: "patterns" },
  { name: "keep_hours", label: "Hours for which every version can be restored" },
  { name: "keep_commits", label: "Latest versions that can always be restored" },
  { name: "compact_after", label: "Versions kept before older ones are folded away" },
];

/** @param {Term} term @param {any} value @returns {string} */
const shown = ({ unit }, value) =>
  unit === "patterns" ? (value ?? []).join(", ") : unit === "bytes" ? size(value) : value.toLocaleString("en");

/** @param {RepoVisit} visit @returns {Promise<Child>} */
export async function settingsPage(visit) {
  const { repo, project } = visit;
  const contract = await repo.get("contract");
  const owner = project.role === "owner";
  const meter = (/** @type {Term} */ term) => {
    const [used, limit] = [contract.usage[term.used ?? ""], contract[term.name]];
    return (
      limit > 0 &&
      !(visit.readPaths && term.used === "stored_bytes") &&
      h(
        "div",
        { class: "card tile" },
        h("p", { class: "muted" }, term.label),
        h("p", {}, h("strong", { class: "figure" }, shown(term, used)), ` of ${shown(term, limit)}`),
        h("progress", { value: used, max: limit, class: used > 0.9 * limit && "full", "aria-label": term.label }),
      )
    );
  };
  const termRow = (/** @type {Term} */ term) =>
    h("li", {}, term.label, h("strong", {}, shown(term, contract[term.name]) || "None"));
  return [
    pageHeader(
      "Settings",
      `The contract of ${project.name}/${repo.name}: limits that every change must keep to, whoever makes it.`,
      owner && [
        h("a", { class: "button", href: repo.link("audit") }, "Audit log"),
        h("button", { onclick: () => editContract(repo, contract) }, "Change limits"),
      ],
    ),
    h("div", { class: "tiles" }, terms.filter(({ used }) => used).map(meter)),
    h("ul", { class: "card rows" }, terms.filter(({ used }) => !used).map(termRow)),
    owner && (await purgeSettings(repo)),
    await projectSettings(visit),
  ];
}

/** @param {import("../lib/repo.js").Repo} repo @param {Record<string, any>} contract */
function editContract(repo, contract) {
  /** @param {Term} term */
  const typed = ({ name, unit }) =>
    unit === "patterns"
      ? (contract[name] ?? []).join(", ")
      : String(unit === "bytes" ? contract[name] / 1e6 : contract[name]);
  /** @param {Term} term @param {string} text */
  const parsed = ({ unit }, text) =>
    unit === "patterns"
      ? text
          .split(",")
          .map((each) => each.trim())
          .filter(Boolean)
      : Math.round(Number(text) * (unit ? 1e6 : 1));
  const control = (/** @type {Term} */ term) =>
    field(
      term.unit === "bytes" ? `${term.label}, in MB` : term.label,
      input(term.name, {
        value: typed(term),
        ...(term.unit === "patterns" ? { required: false } : { type: "number", min: 0, step: term.unit ? "any" : 1 }),
      }),
    );
  formDialog({
    title: "Change limits",
    body: terms.map(control),
    confirm: "Save",
    submit: (values) => {
      const changed = terms.filter((term) => values[term.name] !== typed(term));
      return send(
        "PATCH",
        `${repo.path}/contract`,
        Object.fromEntries(changed.map((term) => [term.name, parsed(term, values[term.name])])),
      ).then(refresh);
    },
  });
}
