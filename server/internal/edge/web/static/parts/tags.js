// Named versions: making one, showing them on a version, and resolving a name in an address.

import { ApiError, send } from "../lib/api.js";
import { h, refresh } from "../lib/dom.js";
import { field, formDialog, input } from "./forms.js";
import { toast } from "./notices.js";

/** A tag keeps the whole repository, so it is for those who can see all of it. @param {RepoVisit} visit */
export const canTag = ({ canWrite, readPaths }) => canWrite && !readPaths;

/** @param {import("../lib/repo.js").Repo} repo @param {number} version */
export function nameVersion(repo, version) {
  formDialog({
    title: `Name version ${version}`,
    body: field(
      "Name",
      input("name", { placeholder: "sent-to-client" }),
      "Its files are then kept, however old they get. Spaces become hyphens.",
    ),
    confirm: "Save",
    submit: async ({ name }) => {
      const tag = await send("POST", `${repo.path}/tags`, { name: name.trim().replace(/\s+/g, "-"), version });
      toast(`Version ${version} is now ${tag.name}.`);
      refresh();
    },
  });
}

/** @param {import("../lib/repo.js").Repo} repo @param {Version} version */
export const tagBadges = (repo, { tags = [] }) =>
  tags.map((name) => [
    h(
      "a",
      { class: "badge good", title: "A named version", href: repo.link("browse", { version: name }) },
      h("bdi", {}, name),
    ),
    " ",
  ]);

/** Replaces the names in a page's query with their versions' numbers. @param {RepoVisit} visit */
export async function resolveTags({ repo, params }) {
  for (const key of ["version", "from"]) {
    const name = params.get(key)?.trim();
    if (!name) continue;
    const number = /^v?(\d+)$/.exec(name)?.[1] ?? (await repo.get("tags", { name })).items[0]?.version;
    if (number === undefined)
      throw new ApiError({
        status: 404,
        code: "not_found",
        detail: `no version is named “${name}”`,
        hint: "The history page lists the named versions.",
      });
    params.set(key, String(number));
  }
}
