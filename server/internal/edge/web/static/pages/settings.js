import { h } from "../lib/dom.js";
import { size } from "../lib/format.js";
import { limits } from "../lib/limits.js";
import { pageHeader } from "../parts/labels.js";
import { editLimits } from "../parts/limits.js";
import { projectSettings } from "../parts/project.js";
import { purgeSettings } from "../parts/purge.js";

/** @typedef {import("../lib/limits.js").Limit} Limit */

/** @param {Limit} term @param {any} value @returns {string} */
const shown = ({ unit }, value) =>
  unit === "patterns" ? (value ?? []).join(", ") : unit === "bytes" ? size(value) : value.toLocaleString("en");

/** @param {RepoVisit} visit @returns {Promise<Child>} */
export async function settingsPage(visit) {
  const { repo, project } = visit;
  const contract = await repo.get("contract");
  const owner = project.role === "owner";
  const meter = (/** @type {Limit} */ term) => {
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
  const termRow = (/** @type {Limit} */ term) =>
    h("li", {}, term.label, h("strong", {}, shown(term, contract[term.name]) || "None"));
  return [
    pageHeader(
      "Settings",
      `The limits of ${project.name}/${repo.name}, which every change must keep to, whoever makes it.`,
      owner && [
        h("a", { class: "button", href: repo.link("audit") }, "Audit log"),
        h("button", { onclick: () => editLimits(repo, contract) }, "Change limits"),
      ],
    ),
    h("div", { class: "tiles" }, limits.filter(({ used }) => used).map(meter)),
    h("ul", { class: "card rows" }, limits.filter(({ used }) => !used).map(termRow)),
    owner && (await purgeSettings(repo)),
    await projectSettings(visit),
  ];
}
