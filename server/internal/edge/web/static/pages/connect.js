import { getAll, inquire, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { field, form, input, select } from "../parts/forms.js";
import { gate } from "../parts/frame.js";
import { errorNotice, notice } from "../parts/notices.js";
import { foldersField } from "../parts/readpaths.js";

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
    application = await inquire("/consents/preview", { request });
  } catch (error) {
    return gate("This application cannot connect", errorNotice(error));
  }
  const title = `Connect ${application.name}?`;
  const refuse = h("a", { class: "button", href: application.deny_url }, "Refuse");
  /** @type {Project[]} */
  const projects = await getAll("/projects", {}, signal);
  if (projects.length === 0) return gate(title, h("p", {}, `${user.name} is not a member of any project yet.`), refuse);

  const folders = foldersField("Can see", "The whole project");
  const showFolders = async () => {
    const name = project.value;
    folders.show(name, []);
    // Without the list, nothing can be ticked, and the form says so.
    const repositories = await getAll(`/projects/${name}/repos`).catch(() => []);
    if (name === project.value) folders.show(name, repositories);
  };
  const project = select(
    { name: "project", onchange: showFolders },
    projects.map(({ name }) => [name, name]),
  );
  await showFolders();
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
        folders.element,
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
