// The form that changes a repository's limits.

import { send } from "../lib/api.js";
import { h, refresh } from "../lib/dom.js";
import { size, sizeUnits } from "../lib/format.js";
import { limits } from "../lib/limits.js";
import { FieldError } from "./fielderrors.js";
import { field, formDialog, input, select } from "./forms.js";

/** @typedef {import("../lib/limits.js").Limit} Limit */

/** @param {import("../lib/repo.js").Repo} repo @param {Record<string, any>} contract */
export function editLimits(repo, contract) {
  const controls = limits.map((limit) => controlOf(limit, contract[limit.name]));
  formDialog({
    title: "Change limits",
    body: controls.map(({ element }) => element),
    confirm: "Save",
    submit: () =>
      send("PATCH", `${repo.path}/contract`, Object.assign({}, ...controls.map(({ change }) => change()))).then(
        refresh,
      ),
  });
}

/** A size is shown rounded, so only a field that was touched is sent. @param {Limit} limit @param {any} value */
function controlOf({ name, label, unit, least = 0, most = 9e15 }, value) {
  const [amount, sizeUnit] =
    unit === "bytes" ? size(value).split(" ") : [unit ? (value ?? []).join(", ") : String(value)];
  const box = input(name, {
    value: amount,
    "aria-label": label,
    ...(unit === "patterns" ? { required: false } : { type: "number", step: unit ? "any" : 1 }),
  });
  const units = sizeUnits.map((each) => [each, each]);
  const menu = sizeUnit ? select({ "aria-label": `Unit of ${label}` }, units, sizeUnit) : undefined;
  const change = () => {
    if (box.value === amount && menu?.value === sizeUnit) return {};
    if (unit === "patterns")
      return {
        [name]: box.value
          .split(",")
          .map((each) => each.trim())
          .filter(Boolean),
      };
    const number = Math.round(Number(box.value) * 1000 ** (menu?.selectedIndex ?? 0));
    const shown = (/** @type {number} */ bound) => (menu ? size(bound) : bound.toLocaleString("en"));
    if (number < least) throw new FieldError(name, `this must be at least ${shown(least)}`);
    if (number > most) throw new FieldError(name, `this can be at most ${shown(most)}`);
    return { [name]: number };
  };
  const help = unit === "patterns" && "Patterns such as *.md, with commas between them.";
  return { element: field(label, menu ? h("span", { class: "with-unit" }, box, menu) : box, help), change };
}
