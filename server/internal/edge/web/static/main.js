// Shows the page that the address names: #/p/PROJECT/REPO/PAGE?QUERY, or one of the few outside any project.

import { ApiError, get } from "./lib/api.js";
import { h, reset } from "./lib/dom.js";
import { updateTimes } from "./lib/format.js";
import { rememberPlaces, returnToPlace } from "./lib/place.js";
import { errorState } from "./parts/notices.js";
import { openRepository, plainFrame } from "./parts/frame.js";
import { resolveTags } from "./parts/tags.js";
import { accountPage } from "./pages/account.js";
import { agentsPage } from "./pages/agents.js";
import { auditPage, serverAuditPage } from "./pages/audit.js";
import { browsePage } from "./pages/browse.js";
import { changesPage } from "./pages/changes.js";
import { connectPage } from "./pages/connect.js";
import { documentsPage } from "./pages/documents.js";
import { editPage } from "./pages/edit.js";
import { historyPage } from "./pages/history.js";
import { membersPage } from "./pages/members.js";
import { projectsPage } from "./pages/projects.js";
import { referencePage } from "./pages/reference.js";
import { searchPage } from "./pages/search.js";
import { settingsPage } from "./pages/settings.js";
import { goOn, invitationPage, linkPage, loginPage, providerReturnPage, signInPage } from "./pages/signin.js";
import { tagsPage } from "./pages/tags.js";
import { uploadLinkPage } from "./pages/uploadlink.js";

/** @type {Map<string, (visit: RepoVisit) => Promise<Child>>} */
const repositoryPages = new Map(
  Object.entries({
    browse: browsePage,
    edit: editPage,
    history: historyPage,
    changes: changesPage,
    tags: tagsPage,
    documents: documentsPage,
    search: searchPage,
    members: membersPage,
    agents: agentsPage,
    audit: auditPage,
    settings: settingsPage,
  }),
);

const app = /** @type {HTMLElement} */ (document.getElementById("app"));
const tabs = new BroadcastChannel("session");
let currentPage = new AbortController();
/** @type {string | undefined} It is empty while nobody is signed in. */
let userId;

function notFound() {
  return new ApiError({ status: 404, code: "not_found", detail: "there is no such page", hint: "Check the address." });
}

/** @param {AbortSignal} signal @returns {Promise<User | undefined>} */
async function signedInUser(signal) {
  try {
    const { user, needs_password, can_reset_password } = await get("/me", {}, signal);
    return { ...user, needs_password, can_reset_password };
  } catch (error) {
    if (error instanceof ApiError && error.problem.status === 401) return undefined;
    throw error;
  }
}

/** @param {AbortSignal} signal @param {boolean} navigated @returns {Promise<Child>} */
async function build(signal, navigated) {
  if (location.pathname === "/signin/oidc") return providerReturnPage();
  const [path, ...query] = location.hash.replace(/^#\/?/, "").split("?");
  const [first, ...rest] = path.split("/");
  /** @type {User | undefined} */
  let user;
  try {
    user = await signedInUser(signal);
    noteUser(user);
    if (first === "signin" && rest[0]) return await linkPage(rest[0], user);
    if (first === "invite" && rest[0]) return await invitationPage(rest[0], user);
    if (first === "upload" && rest[0]) return await uploadLinkPage(rest[0]);
    if (first === "api") return plainFrame(user, await referencePage());
    if (!user) return await signInPage();

    const visit = { user, params: new URLSearchParams(query.join("?")), signal, navigated };
    const next = visit.params.get("next");
    if (first === "signin" && next) return goOn(next);
    if (first === "connect") return await connectPage(visit);
    if (first === "login") return loginPage(user);
    if (first === "" || first === "signin") return plainFrame(user, await projectsPage(visit));
    if (first === "account") return plainFrame(user, await accountPage(visit));
    if (first === "audit") return plainFrame(user, await serverAuditPage(visit));
    const [project, repo, name] = [rest[0], rest[1] || "files", rest[2] || "browse"];
    const page = repositoryPages.get(name);
    if (first !== "p" || !page || ![project, repo].every((part) => /^\w[\w.-]*$/.test(part ?? ""))) throw notFound();
    const { repoVisit, frame } = await openRepository(visit, project, repo, name);
    // A link with the project's former name leads here too.
    if (repoVisit.project.name !== project && !signal.aborted)
      history.replaceState(history.state, "", location.hash.replace(`p/${project}`, `p/${repoVisit.project.name}`));
    return frame(
      await resolveTags(repoVisit)
        .then(() => page(repoVisit))
        .catch((error) =>
          errorState(error, h("a", { class: "button", href: repoVisit.repo.link("browse") }, "Go to the files")),
        ),
    );
  } catch (error) {
    return plainFrame(user, errorState(error, h("a", { class: "button", href: "#/" }, "Go to your projects")));
  }
}

/** @param {boolean} navigated Whether this is another page, rather than a refresh of the same one. */
async function show(navigated) {
  currentPage.abort();
  currentPage = new AbortController();
  const { signal } = currentPage;
  app.ariaBusy = "true";
  const page = await build(signal, navigated);
  if (signal.aborted) return;
  if (navigated) document.querySelectorAll("dialog").forEach((dialog) => dialog.matches(".lasting") || dialog.close());
  app.replaceChildren(h("div", {}, page));
  document.title = [app.querySelector("h1")?.textContent, "Bothy"].filter(Boolean).join(" · ");
  /** @type {HTMLElement | null} */ (app.querySelector("[autofocus]") ?? app.querySelector("main"))?.focus({
    preventScroll: true,
  });
  if (navigated && !(await returnToPlace(signal))) {
    scrollTo(0, 0);
    app.querySelector(".target")?.scrollIntoView({ block: "center", inline: "center" });
  }
  if (!signal.aborted) app.ariaBusy = "false";
}

/** Tells the browser's other tabs who is signed in, since they share the session. @param {User | undefined} user */
function noteUser(user) {
  if (userId !== (user?.id ?? "")) tabs.postMessage(user?.id ?? "");
  userId = user?.id ?? "";
}

tabs.addEventListener("message", ({ data }) => data === userId || reset());
document.addEventListener("visibilitychange", async () => {
  // If the server does not answer, the page says so in its own way.
  const user = document.hidden ? null : await signedInUser(currentPage.signal).catch(() => null);
  if (user !== null && (user?.id ?? "") !== userId) reset();
});
addEventListener("hashchange", () => {
  dispatchEvent(new Event("bothy:leaving"));
  show(true);
});
addEventListener("bothy:refresh", () => show(false));
addEventListener("bothy:reset", () => {
  document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
  app.replaceChildren();
  show(false);
});
setInterval(() => {
  updateTimes();
  dispatchEvent(new Event("bothy:minute"));
}, 60_000);
rememberPlaces(() => app.ariaBusy === "false");
addEventListener("keydown", (event) => {
  const search = /** @type {HTMLElement | null} */ (app.querySelector("[role=search] input"));
  if (
    event.key === "/" &&
    search &&
    !(event.target instanceof Element && event.target.closest("input, textarea, select, dialog"))
  ) {
    event.preventDefault();
    search.focus();
  }
});
// A file dropped beside a drop zone would otherwise replace the page.
for (const type of /** @type {const} */ (["dragover", "drop"])) {
  addEventListener(type, (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
}
show(true);
