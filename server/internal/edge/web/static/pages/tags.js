import { queryString, send } from "../lib/api.js";
import { append, h, refresh } from "../lib/dom.js";
import { when } from "../lib/format.js";
import { formDialog } from "../parts/forms.js";
import { icon } from "../parts/icons.js";
import { pageHeader, who } from "../parts/labels.js";
import { table } from "../parts/lists.js";
import { emptyState } from "../parts/notices.js";
import { canTag, nameVersion } from "../parts/tags.js";

/** @param {RepoVisit} visit @returns {Promise<Child>} */
export async function tagsPage(visit) {
  const { repo, head, project, user } = visit;
  /** @type {Page<Tag>} */
  const { items } = await repo.get("tags");
  const remove = (/** @type {Tag} */ { name, version, compacted }) =>
    formDialog({
      title: `Delete the name ${name}?`,
      body: h(
        "p",
        {},
        compacted && items.filter((other) => other.version === version).length === 1
          ? `Only this name keeps version ${version}. Its files will be gone for good.`
          : `Version ${version} stays, but this name no longer keeps its files once it is old.`,
      ),
      confirm: "Delete",
      danger: true,
      submit: () => send("DELETE", `${repo.path}/tags${queryString({ name })}`).then(refresh),
    });
  const { element, body, row } = table(["Name", "Version", "~Named by", "~When", "#"]);
  const tagRow = (/** @type {Tag} */ tag) =>
    row(
      h("a", { href: repo.link("browse", { version: tag.name }) }, h("bdi", {}, tag.name)),
      h("a", { href: repo.link("changes", { version: tag.version }) }, `v${tag.version}`),
      who(tag),
      when(tag.time),
      h(
        "div",
        { class: "actions" },
        tag.version < head &&
          h("a", { class: "button quiet", href: repo.link("changes", { from: tag.name }) }, "Changes since"),
        canTag(visit) &&
          (project.role === "owner" || tag.user === user.name) &&
          h("button", { class: "quiet", onclick: () => remove(tag) }, "Delete"),
      ),
    );
  append(body, items.map(tagRow));
  return [
    h("nav", { class: "trail", "aria-label": "Back" }, h("a", { href: repo.link("history") }, "History")),
    pageHeader(
      "Named versions",
      "Their files are kept, however old they get, and count toward storage.",
      canTag(visit) &&
        h(
          "button",
          { class: "primary", onclick: () => nameVersion(repo, head) },
          icon("plus"),
          "Name the latest version",
        ),
    ),
    items.length
      ? element
      : emptyState(
          "history",
          "No version has a name",
          "Name one that you may need again, such as what you sent to a client.",
        ),
  ];
}
