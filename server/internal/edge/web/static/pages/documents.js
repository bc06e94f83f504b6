import { fill, h } from "../lib/dom.js";
import { size } from "../lib/format.js";
import { baseName, folderOf, isImage } from "../lib/paths.js";
import { icon } from "../parts/icons.js";
import { describeStatus, pageHeader } from "../parts/labels.js";
import { pagedTable } from "../parts/lists.js";
import { emptyState } from "../parts/notices.js";

const pageSize = 200;

/**
 * Lists the manifest: each document with its parse status.
 * @param {RepoVisit} visit @returns {Promise<Child>}
 */
export async function documentsPage({ repo, onVersions }) {
  const content = h("div", { class: "stack" });
  let timer = 0;
  const drawSoon = (/** @type {number} */ delay) => {
    // Do not redraw once the user has loaded more pages, since they would lose their place. A
    // failure leaves the list as it was.
    timer ||= setTimeout(() => {
      timer = 0;
      if (content.querySelectorAll("tbody tr").length <= pageSize) draw().catch(() => {});
    }, delay);
  };
  const cells = (/** @type {ManifestItem} */ { path, size: bytes, status, reason, truncated, metadata }) => {
    if (status === "pending") drawSoon(1500);
    return [
      [
        h(
          "a",
          { class: "entry", href: repo.link("browse", { path }) },
          icon(isImage(path) ? "image" : "document"),
          h("bdi", {}, baseName(path)),
        ),
        h("small", { class: "under" }, [folderOf(path), reason || metadata.title].filter(Boolean).join(" · ")),
      ],
      describeStatus(truncated ? "truncated" : status).badge,
      metadata.pages || "",
      size(bytes),
    ];
  };
  const draw = async () =>
    fill(
      content,
      await pagedTable(
        (cursor) => repo.get("manifest", { limit: pageSize, cursor }),
        ["Document", "Status", "~Pages#", "Size#"],
        cells,
        emptyState(
          "document",
          "No documents yet",
          "PDFs, Office files and other large files are listed here, with whether their text could be read.",
          h("a", { class: "button", href: repo.link("browse") }, "Go to the files"),
        ),
      ),
    );
  await draw();
  onVersions(() => drawSoon(500));
  return [
    pageHeader("Documents", "Bothy reads each document's text, so that agents can search it without downloading it."),
    content,
  ];
}
