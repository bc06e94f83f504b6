import { get, send } from "../lib/api.js";
import { h, refresh } from "../lib/dom.js";
import { runOf } from "../lib/runs.js";
import { formDialog, field, input, select, showSecret } from "../parts/forms.js";
import { icon } from "../parts/icons.js";
import { pageHeader, sectionHeader, who } from "../parts/labels.js";
import { pagedTable } from "../parts/lists.js";
import { emptyState } from "../parts/notices.js";
import { parseReadPaths, readPathsField, readPathsNote } from "../parts/readpaths.js";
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
        [token.minted_by && "a sub-agent", token.label, `for ${token.user}`].filter(Boolean).join(", "),
      ),
    ],
    h("a", { href: repo.link("changes", runOf(token)) }, h("bdi", {}, token.run)),
    [
      token.read_only
        ? "Read only"
        : token.write_paths?.length
          ? `Write in ${token.write_paths.join(", ")}`
          : token.read_paths
            ? "Write"
            : "Write anywhere",
      readPathsNote(token.read_paths),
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
    await pagedTable(
      (cursor) => get(route, { cursor }, signal),
      ["Agent", "Run", "~May", "~Last used", "~Expires", "#"],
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
function createToken({ repo, canWrite }, route) {
  const access = [...(canWrite ? [["write", "Read and write"]] : []), ["read", "Read only"]];
  formDialog({
    title: "New agent token",
    body: [
      field("Agent name", input("agent", { placeholder: "analyst" })),
      field("Run", input("run", { required: false, placeholder: "Made up if empty" })),
      field("Access", select({ name: "access" }, access)),
      canWrite &&
        field("Write only in this folder", input("folder", { required: false, placeholder: "Anywhere if empty" })),
      readPathsField(),
      field("Lasts", select({ name: "ttl" }, lifetimes, "28800")),
    ],
    confirm: "Create",
    submit: async ({ agent, run, access, folder = "", read_paths, ttl }) => {
      const within = folder.trim().replace(/^\/+|\/+$/g, "");
      const { token } = await send("POST", route, {
        agent: agent.trim(),
        run: run.trim() || undefined,
        read_only: access === "read",
        write_paths: within && access === "write" ? [`${repo.name}/${within}`] : undefined,
        read_paths: parseReadPaths(read_paths),
        ttl_seconds: Number(ttl),
      });
      showSecret("Agent token", "Give it to the agent as BOTHY_TOKEN.", token);
      refresh();
    },
  });
}
