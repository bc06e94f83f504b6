// The settings of a whole project: its repositories, its name and its deletion.

import { get, getAll, send } from "../lib/api.js";
import { fill, go, h, refresh } from "../lib/dom.js";
import { size, when } from "../lib/format.js";
import { FieldError } from "./fielderrors.js";
import { formDialog, field, input, select } from "./forms.js";
import { badge, sectionHeader } from "./labels.js";

/** @param {RepoVisit} visit @returns {Promise<Child>} */
export async function projectSettings({ project, repositories, signal }) {
  const owner = project.role === "owner";
  /** @type {Repository[]} */
  const deleted = owner ? await getAll(`/projects/${project.name}/repos`, { deleted: true }, signal) : [];
  /** @type {Promise<ProjectUsage | undefined>} The page does not wait for it, since another cell may be down. */
  const usage = owner ? get(`/projects/${project.name}/usage`, {}, signal).catch(() => undefined) : Promise.resolve();
  /** @param {(usage: ProjectUsage) => Child} show */
  const onceKnown = (show) => {
    const element = h("span", { class: "muted" });
    usage.then((known) => known && fill(element, show(known)));
    return element;
  };
  const row = (/** @type {Repository} */ repo) =>
    h(
      "li",
      {},
      h(
        "span",
        {},
        repo.deleted_at ? repo.name : h("a", { href: `#/p/${project.name}/${repo.name}/browse` }, repo.name),
        " ",
        repo.kind === "knowledge" && badge("knowledge"),
        " ",
        onceKnown(({ repos }) => repos.filter(({ id }) => id === repo.id).map((each) => size(each.usage.stored_bytes))),
        h(
          "small",
          { class: "under" },
          repo.deleted_at
            ? ["Deleted ", when(repo.deleted_at)]
            : h("code", {}, `${location.origin}/git/${project.name}/${repo.name}.git`),
        ),
      ),
      repo.deleted_at
        ? h("button", { onclick: () => undeleteRepository(repo) }, "Bring back")
        : owner &&
            repo.name !== "files" &&
            h("button", { class: "quiet", onclick: () => deleteRepository(repo) }, "Delete repository…"),
    );
  const formerName = (/** @type {string} */ name) =>
    h(
      "li",
      {},
      h("span", {}, name, h("small", { class: "under" }, "A former name, which still leads here")),
      h("button", { class: "quiet", onclick: () => releaseName(project, name) }, "Release…"),
    );
  return [
    sectionHeader(
      "Repositories",
      onceKnown(({ stored_bytes }) => `${size(stored_bytes)} stored in all`),
      owner && h("button", { onclick: () => createRepository(project) }, "New repository"),
    ),
    h("ul", { class: "card rows" }, [...repositories, ...deleted].map(row)),
    owner && [
      sectionHeader("The project's name", h("button", { onclick: () => renameProject(project) }, "Rename…")),
      h(
        "ul",
        { class: "card rows" },
        h("li", {}, h("strong", {}, project.name)),
        project.former_names?.map(formerName),
      ),
      sectionHeader(
        "Delete the project",
        h("button", { class: "danger", onclick: () => deleteProject(project) }, "Delete…"),
      ),
    ],
  ];
}

/** @param {Project} project */
function renameProject({ name }) {
  formDialog({
    title: `Rename ${name}`,
    body: field(
      "New name",
      input("name", { value: name }),
      "Links, checkouts and Git remotes with the old name keep working.",
    ),
    confirm: "Rename",
    submit: async (values) =>
      go(`#/p/${(await send("PATCH", `/projects/${name}`, { name: values.name.trim() })).name}/files/settings`),
  });
}

/** @param {Project} project @param {string} name */
function releaseName(project, name) {
  formDialog({
    title: `Release the name ${name}?`,
    body: h("p", {}, "Links, checkouts and Git remotes that use it stop working, and anyone may take it."),
    confirm: "Release the name",
    danger: true,
    submit: () => send("DELETE", `/projects/${project.name}/former-names/${name}`).then(refresh),
  });
}

/** @param {Repository} repo */
function deleteRepository({ project, name }) {
  confirmDeletion("repository", name, `/projects/${project}/repos/${name}`, `#/p/${project}/files/settings`);
}

/** @param {Project} project */
function deleteProject({ name }) {
  confirmDeletion("project", name, `/projects/${name}`, "#/");
}

/** @param {string} kind @param {string} name @param {string} route @param {string} afterwards */
function confirmDeletion(kind, name, route, afterwards) {
  formDialog({
    title: `Delete ${name}?`,
    body: [
      h(
        "p",
        {},
        "Everyone loses access at once. You can bring it back for seven days; after that its files and history are gone.",
      ),
      field(`Type ${name} to confirm`, input("name")),
    ],
    confirm: `Delete the ${kind}`,
    danger: true,
    submit: async (values) => {
      if (values.name.trim() !== name) throw new FieldError("name", `that is not the ${kind}'s name`);
      await send("DELETE", route);
      go(afterwards);
    },
  });
}

/** @param {Repository} repo */
function undeleteRepository({ project, id, name }) {
  formDialog({
    title: `Bring back ${name}?`,
    body: field("Name", input("name", { value: name }), "Change it if another repository has this name now."),
    confirm: "Bring it back",
    submit: (values) =>
      send("POST", `/projects/${project}/repos/${id}/undelete`, { name: values.name.trim() }).then(refresh),
  });
}

/** @param {Project} project */
function createRepository(project) {
  formDialog({
    title: "New repository",
    body: [
      field("Name", input("name", { placeholder: "brain" })),
      field(
        "Kind",
        select({ name: "kind" }, [
          ["knowledge", "Knowledge: text pages only"],
          ["files", "Files of any kind"],
        ]),
        "Each repository has its own history and limits.",
      ),
    ],
    confirm: "Create",
    submit: async ({ name, kind }) =>
      go(
        `#/p/${project.name}/${(await send("POST", `/projects/${project.name}/repos`, { name: name.trim(), kind })).name}/browse`,
      ),
  });
}
