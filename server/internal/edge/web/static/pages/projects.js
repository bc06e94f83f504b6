import { get, getAll, send } from "../lib/api.js";
import { append, go, h } from "../lib/dom.js";
import { when } from "../lib/format.js";
import { formDialog, field, input } from "../parts/forms.js";
import { icon } from "../parts/icons.js";
import { badge, pageHeader, sectionHeader } from "../parts/labels.js";
import { paged } from "../parts/lists.js";
import { emptyState } from "../parts/notices.js";

/** @param {Visit} visit @returns {Promise<Child>} */
export async function projectsPage({ user, signal }) {
  const load = (/** @type {string | undefined} */ cursor) => get("/projects", { cursor }, signal);
  /** @type {[Page<Project>, Project[]]} */
  const [first, deleted] = await Promise.all([
    load(undefined),
    getAll("/projects", { deleted: true }, signal).catch(() => []),
  ]);
  const create =
    user.can_create_projects && h("button", { class: "primary", onclick: createProject }, icon("plus"), "New project");
  const grid = h("div", { class: "tiles" });
  const tile = (/** @type {Project} */ { name, role, created_at }) =>
    h(
      "a",
      { class: "card tile", href: `#/p/${name}` },
      icon("folder"),
      h("h2", {}, name),
      h("p", { class: "muted" }, badge(role), " Created ", when(created_at)),
    );
  return [
    pageHeader("Projects", undefined, first.items.length > 0 && create),
    first.items.length
      ? [grid, paged(first, load, (projects) => append(grid, projects.map(tile)))]
      : emptyState(
          "folder",
          "No projects yet",
          "A project holds the files that you, your colleagues and your agents share. " +
            (create
              ? "Start one, or ask an owner for an invitation."
              : "Ask an owner for an invitation, or an administrator for leave to start one."),
          create,
        ),
    deleted.length > 0 && [sectionHeader("Recently deleted"), h("ul", { class: "card rows" }, deleted.map(deletedRow))],
  ];
}

function createProject() {
  formDialog({
    title: "New project",
    body: field("Name", input("name", { placeholder: "acme-audit" }), "Lower-case letters, digits and hyphens."),
    confirm: "Create",
    submit: async ({ name }) => go(`#/p/${(await send("POST", "/projects", { name: name.trim() })).name}`),
  });
}

/** @param {Project} project */
function deletedRow({ id, name, deleted_at }) {
  const undelete = () =>
    formDialog({
      title: `Bring back ${name}?`,
      body: [
        h("p", {}, "It returns with its files, history and members."),
        field("Name", input("name", { value: name }), "Change it if another project has this name now."),
      ],
      confirm: "Bring it back",
      submit: async (values) =>
        go(`#/p/${(await send("POST", `/deleted-projects/${id}/undelete`, { name: values.name.trim() })).name}`),
    });
  return h(
    "li",
    {},
    h("span", {}, name, deleted_at && h("span", { class: "muted" }, " · deleted ", when(deleted_at))),
    h("button", { onclick: undelete }, "Bring back"),
  );
}
