import { get, send } from "../lib/api.js";
import { h, refresh } from "../lib/dom.js";
import { isWithin } from "../lib/paths.js";
import { runOf } from "../lib/runs.js";
import { FieldError } from "../parts/fielderrors.js";
import { formDialog, field, input, select, showSecret } from "../parts/forms.js";
import { icon } from "../parts/icons.js";
import { pageHeader, sectionHeader, who } from "../parts/labels.js";
import { pagedTable } from "../parts/lists.js";
import { emptyState } from "../parts/notices.js";
import { foldersField, readPathsNote } from "../parts/readpaths.js";
import { agentsAtWork } from "../parts/runs.js";
import { expiry, lastUse, revokeButton } from "../parts/tokens.js";

const lifetimes = [
  ["3600", "An hour"],
  ["28800", "Eight hours"],
  ["604800", "A week"],
  ["7776000", "90 days"],
];

/** @param {RepoVisit} visit @returns {Promise<Child>} */
export async function agentsPage(visit) {
  const { project, repo, signal } = visit;
  const route = `/projects/${project.name}/tokens`;
  const cells = (/** @type {Token} */ token) => [
    [
      who(token),
      h(
        "small",
        { class: "under" },
        "run ",
        h("a", { href: repo.link("changes", runOf(token)) }, h("bdi", {}, token.run)),
      ),
      h(
        "small",
        { class: "under" },
        [token.minted_by && "a sub-agent", token.label, `for ${token.user}`].filter(Boolean).join(", "),
      ),
    ],
    [
      token.read_only
        ? "Read only"
        : token.write_paths?.length
          ? ["Write in ", h("bdi", {}, token.write_paths.join(", "))]
          : token.read_paths
            ? "Write"
            : "Write anywhere",
      readPathsNote(token.read_paths),
      h("small", { class: "narrow-only" }, "Expires ", expiry(token)),
    ],
    lastUse(token),
    expiry(token),
    revokeButton(
      `${route}/${token.id}`,
      "The agent and its sub-agents lose access within five seconds. What it has done stays, and can be undone from the history.",
    ),
  ];
  const target = repo.name === "files" ? project.name : `${project.name}/${repo.name}`;
  return [
    pageHeader(
      "Agents",
      "Each run of an agent gets its own token, so that its work can be told apart and undone.",
      h("button", { class: "primary", onclick: () => createToken(visit, route) }, icon("plus"), "New token"),
    ),
    h("div", { class: "narrow-only card padded" }, agentsAtWork(visit)),
    await pagedTable(
      (cursor) => get(route, { cursor }, signal),
      ["Agent", "May", "~Last used", "~Expires", "#"],
      cells,
      emptyState("agent", "No agent has access", "Make a token to let an agent read or change this project's files."),
    ),
    sectionHeader("Connect an agent"),
    h(
      "pre",
      { class: "card padded", tabindex: 0 },
      `export BOTHY_URL=${location.origin} BOTHY_TOKEN=…\nbothy checkout ${target}    # work on ordinary files\nbothy mcp    # or serve the same as MCP tools`,
    ),
    h(
      "p",
      {},
      "In a chat application, add ",
      h("code", {}, `${location.origin}/mcp`),
      " as an MCP server. It needs no token: it sends you here to choose what it may do.",
    ),
  ];
}

/** @param {RepoVisit} visit @param {string} route */
function createToken({ project, repositories, canWrite }, route) {
  const [readable, writable] = [
    foldersField("Can see", "The whole project"),
    foldersField("Can change", "All that it can see"),
  ];
  for (const each of [readable, writable]) each.show(project.name, repositories);
  writable.element.hidden = !canWrite;
  const onchange = () => {
    // Someone who has picked folders does not mean the whole project, so the limit moves over in plain sight.
    if (writable.ticked().length && !readable.ticked().length)
      readable.show(project.name, repositories, writable.ticked());
    writable.element.hidden = access.value === "read";
  };
  const access = select({ name: "access", onchange }, [
    ...(canWrite ? [["write", "Read and write"]] : []),
    ["read", "Read only"],
  ]);
  formDialog({
    title: "New agent token",
    body: [
      field("Agent name", input("agent", { placeholder: "analyst" })),
      field("Run", input("run", { required: false, placeholder: "Made up if empty" })),
      field("Access", access),
      readable.element,
      writable.element,
      field("Lasts", select({ name: "ttl" }, lifetimes, "28800")),
    ],
    confirm: "Create",
    submit: async ({ agent, run, ttl }) => {
      const [readPaths, writePaths] = [readable.chosen(), writable.chosen()];
      const unseen =
        readPaths.length > 0 && writePaths.find((path) => !readPaths.some((folder) => isWithin(path, folder)));
      if (unseen)
        throw new FieldError(
          "can_change",
          `it cannot change ${unseen} without seeing it. Tick that under “Can see” too`,
        );
      const { token } = await send("POST", route, {
        agent: agent.trim(),
        run: run.trim() || undefined,
        read_only: access.value === "read",
        write_paths: writePaths,
        read_paths: readPaths,
        ttl_seconds: Number(ttl),
      });
      showSecret("Agent token", "Give it to the agent as BOTHY_TOKEN.", token);
      refresh();
    },
  });
}
