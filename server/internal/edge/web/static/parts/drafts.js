import { h, refresh } from "../lib/dom.js";
import { draftsOf, dropDraft, shortId } from "../lib/drafts.js";
import { when } from "../lib/format.js";
import { join } from "../lib/paths.js";
import { formDialog } from "./forms.js";
import { notice } from "./notices.js";

/** @param {import("../lib/drafts.js").Draft} draft @param {() => void} afterwards */
export function askToDiscard(draft, afterwards) {
  formDialog({
    title: "Discard your unsaved text?",
    body: h("p", {}, "Nothing brings it back."),
    confirm: "Discard",
    cancel: "Keep it",
    danger: true,
    submit: () => {
      dropDraft(draft);
      afterwards();
    },
  });
}

/** Goes above each page of a repository while the user has unsaved drafts there. @param {RepoVisit} visit */
export function draftNotices(visit) {
  return draftsOf(visit).map((draft) =>
    notice(
      "warning",
      [
        "You have an unsaved draft of ",
        h("strong", {}, h("bdi", {}, draft.path || (draft.name ? join(draft.folder, draft.name) : "a new file"))),
        ", from ",
        when(draft.time),
        ".",
      ],
      h("button", { class: "quiet", onclick: () => askToDiscard(draft, refresh) }, "Discard…"),
      h("a", { class: "button", href: visit.repo.link("edit", { draft: shortId(draft) }) }, "Go on editing"),
    ),
  );
}
