import { getAll, send } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { folderPicker } from "../parts/folderpicker.js";
import { field, form, input, select } from "../parts/forms.js";
import { gate } from "../parts/frame.js";
import { errorNotice, notice } from "../parts/notices.js";

const lifetimes = [
  ["86400", "A day"],
  ["604800", "A week"],
  ["7776000", "90 days"],
  ["31536000", "A year"],
];

/** Asks whether an application may work in a project, through MCP. @param {Visit} visit @returns {Promise<Child>} */
export async function connectPage({ user, params, signal }) {
  const request = params.toString();
  /** @type {ConsentPreview} */
  let application;
  try {
    application = await send("POST", "/consents/preview", { request });
  } catch (error) {
    return gate("This application cannot connect", errorNotice(error));
  }
  const title = `Connect ${application.name}?`;
  const refuse = h("a", { class: "button", href: application.deny_url }, "Refuse");
  /** @type {Project[]} */
  const projects = await getAll("/projects", {}, signal);
  if (projects.length === 0) return gate(title, h("p", {}, `${user.name} is not a member of any project yet.`), refuse);

  const folders = foldersField();
  const project = select(
    { name: "project", onchange: () => folders.show(project.value) },
    projects.map(({ name }) => [name, name]),
  );
  await folders.show(project.value);
  const allow = async (/** @type {Record<string, string>} */ { project, agent, access, ttl }) => {
    const consent = {
      request,
      project,
      agent: agent.trim(),
      read_only: access !== "write",
      read_paths: folders.chosen(),
      ttl_seconds: Number(ttl),
    };
    location.replace((await send("POST", "/consents", consent)).url);
  };
  return gate(
    title,
    identity(application, user),
    form(
      allow,
      [
        field("Project", project),
        folders.fields,
        field(
          "Access",
          select({ name: "access" }, [
            ["read", "Read only"],
            ["write", "Read and write"],
          ]),
          "It can never do more than you can.",
        ),
        field("Agent name", input("agent", { value: application.agent }), "History shows it beside its changes."),
        field("Lasts", select({ name: "ttl" }, lifetimes, "7776000"), "You can revoke it sooner, under Agents."),
      ],
      [refuse, h("button", { class: "primary" }, "Allow")],
    ),
  );
}

/** Anyone can give an application any name, so this says where the access will really go. @param {ConsentPreview} application @param {User} user */
function identity({ returns_to, is_local, published_by }, user) {
  return [
    h(
      "p",
      {},
      is_local ? "A program on this computer (" : "The site ",
      h("strong", {}, returns_to),
      is_local && ")",
      " asks to work as an agent for ",
      h("strong", {}, user.name),
      ".",
      published_by && ` Its description comes from ${published_by}.`,
    ),
    notice("warning", "Bothy cannot verify its name. Go on only if you have just asked that application to connect."),
  ];
}

function foldersField() {
  const place = h("div", { hidden: true });
  const extent = select({ onchange: () => (place.hidden = extent.value === "all") }, [
    ["all", "The whole project"],
    ["some", "Only some folders"],
  ]);
  /** @type {ReturnType<typeof folderPicker> | undefined} */
  let picker;
  let shown = "";
  return {
    fields: [field("Can see", extent), place],
    /** @param {string} project */
    async show(project) {
      [shown, picker] = [project, undefined];
      fill(place);
      try {
        /** @type {Repository[]} */
        const repos = await getAll(`/projects/${project}/repos`);
        if (shown !== project) return;
        picker = folderPicker(
          project,
          repos.map(({ name }) => name),
        );
        fill(place, picker.element);
      } catch (error) {
        fill(place, errorNotice(error));
      }
    },
    chosen() {
      if (extent.value === "all") return undefined;
      const paths = picker?.chosen() ?? [];
      // An empty list would mean the whole project.
      if (paths.length === 0) throw new Error("no folder is chosen");
      return paths;
    },
  };
}
