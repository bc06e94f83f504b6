# Code generated from gen/spec/openapi.yaml by "make generate". DO NOT EDIT.
# ruff: noqa: E501
"""Every operation of the REST API. Each function returns a Call, which Client.call, Client.each or Client.open sends."""

import datetime
from collections.abc import Sequence
from types import NoneType

from . import models
from ._call import Call, segment
from ._content import Content


def list_audit(project: str, *, action: str | None = None, user: str | None = None, limit: int | None = None, cursor: str | None = None) -> Call[models.AuditPage]:
    """Read a project's audit log."""
    return Call("listAudit", "GET", f"/projects/{segment(project)}/audit", models.AuditPage, query={"action": action, "user": user, "limit": limit, "cursor": cursor})


def list_server_audit(*, action: str | None = None, user: str | None = None, limit: int | None = None, cursor: str | None = None) -> Call[models.AuditPage]:
    """Read the server's audit log."""
    return Call("listServerAudit", "GET", "/audit", models.AuditPage, query={"action": action, "user": user, "limit": limit, "cursor": cursor})


def list_repo_audit(project: str, repo: str, *, action: str | None = None, user: str | None = None, limit: int | None = None, cursor: str | None = None) -> Call[models.AuditPage]:
    """Read one repository's part of the audit log."""
    return Call(
        "listRepoAudit", "GET", f"/repos/{segment(project)}/{segment(repo)}/audit", models.AuditPage, query={"action": action, "user": user, "limit": limit, "cursor": cursor}
    )


def get_bookmark(project: str, repo: str) -> Call[models.Bookmark]:
    """Say how far the caller has read a repository's history."""
    return Call("getBookmark", "GET", f"/projects/{segment(project)}/repos/{segment(repo)}/bookmark", models.Bookmark)


def set_bookmark(project: str, repo: str, body: models.SetBookmarkRequest) -> Call[models.Bookmark]:
    """Move the caller's bookmark."""
    return Call("setBookmark", "PUT", f"/projects/{segment(project)}/repos/{segment(repo)}/bookmark", models.Bookmark, body=body)


def preview_consent(body: models.PreviewConsentRequest) -> Call[models.ConsentPreview]:
    """Say which application asks for access."""
    return Call("previewConsent", "POST", "/consents/preview", models.ConsentPreview, body=body)


def give_consent(body: models.ConsentRequest) -> Call[models.Consent]:
    """Let an application work in a project as an agent."""
    return Call("giveConsent", "POST", "/consents", models.Consent, body=body)


def create_file_link(project: str, body: models.CreateFileLinkRequest) -> Call[models.FileLink]:
    """Make a link that downloads or uploads one file."""
    return Call("createFileLink", "POST", f"/projects/{segment(project)}/links", models.FileLink, body=body)


def get_me() -> Call[models.Identity]:
    """Say whose token this is."""
    return Call("getMe", "GET", "/me", models.Identity)


def list_users(*, limit: int | None = None, cursor: str | None = None) -> Call[models.UserPage]:
    """List users."""
    return Call("listUsers", "GET", "/users", models.UserPage, query={"limit": limit, "cursor": cursor})


def create_user(body: models.CreateUserRequest) -> Call[models.NewUser]:
    """Create a user, with a first token."""
    return Call("createUser", "POST", "/users", models.NewUser, body=body)


def update_user(user: str, body: models.UpdateUserRequest) -> Call[models.User]:
    """Say whether a user may create projects."""
    return Call("updateUser", "PATCH", f"/users/{segment(user)}", models.User, body=body)


def delete_user(user: str) -> Call[None]:
    """Delete a user, with their tokens and memberships."""
    return Call("deleteUser", "DELETE", f"/users/{segment(user)}", NoneType)


def list_user_tokens(user: str, *, limit: int | None = None, cursor: str | None = None) -> Call[models.TokenPage]:
    """List a user's own tokens."""
    return Call("listUserTokens", "GET", f"/users/{segment(user)}/tokens", models.TokenPage, query={"limit": limit, "cursor": cursor})


def create_user_token(user: str, body: models.CreateUserTokenRequest) -> Call[models.NewToken]:
    """Create a user token."""
    return Call("createUserToken", "POST", f"/users/{segment(user)}/tokens", models.NewToken, body=body)


def revoke_user_token(user: str, id: str) -> Call[None]:
    """Revoke a user token."""
    return Call("revokeUserToken", "DELETE", f"/users/{segment(user)}/tokens/{segment(id)}", NoneType)


def list_projects(*, deleted: bool | None = None, limit: int | None = None, cursor: str | None = None) -> Call[models.ProjectPage]:
    """List the projects that the token can see."""
    return Call("listProjects", "GET", "/projects", models.ProjectPage, query={"deleted": deleted, "limit": limit, "cursor": cursor})


def create_project(body: models.CreateProjectRequest) -> Call[models.Project]:
    """Create a project, with its `files` repository."""
    return Call("createProject", "POST", "/projects", models.Project, body=body)


def get_project(project: str) -> Call[models.Project]:
    """Read a project."""
    return Call("getProject", "GET", f"/projects/{segment(project)}", models.Project)


def update_project(project: str, body: models.UpdateProjectRequest) -> Call[models.Project]:
    """Rename a project."""
    return Call("updateProject", "PATCH", f"/projects/{segment(project)}", models.Project, body=body)


def delete_project(project: str) -> Call[None]:
    """Delete a project."""
    return Call("deleteProject", "DELETE", f"/projects/{segment(project)}", NoneType)


def release_project_name(project: str, name: str) -> Call[None]:
    """Release a project's former name."""
    return Call("releaseProjectName", "DELETE", f"/projects/{segment(project)}/former-names/{segment(name)}", NoneType)


def get_project_usage(project: str) -> Call[models.ProjectUsage]:
    """Say how many bytes a project stores."""
    return Call("getProjectUsage", "GET", f"/projects/{segment(project)}/usage", models.ProjectUsage)


def undelete_project(project: str) -> Call[models.Project]:
    """Bring back the last deleted project of this name."""
    return Call("undeleteProject", "POST", f"/projects/{segment(project)}/undelete", models.Project)


def undelete_project_by_id(id: str, body: models.UndeleteProjectRequest) -> Call[models.Project]:
    """Bring back one deleted project, under a new name if need be."""
    return Call("undeleteProjectByID", "POST", f"/deleted-projects/{segment(id)}/undelete", models.Project, body=body)


def list_members(project: str, *, limit: int | None = None, cursor: str | None = None) -> Call[models.MemberPage]:
    """List members."""
    return Call("listMembers", "GET", f"/projects/{segment(project)}/members", models.MemberPage, query={"limit": limit, "cursor": cursor})


def set_member(project: str, user: str, body: models.SetMemberRequest) -> Call[models.Member]:
    """Add a member, or change their role or read paths."""
    return Call("setMember", "PUT", f"/projects/{segment(project)}/members/{segment(user)}", models.Member, body=body)


def remove_member(project: str, user: str) -> Call[None]:
    """Remove a member."""
    return Call("removeMember", "DELETE", f"/projects/{segment(project)}/members/{segment(user)}", NoneType)


def list_repos(project: str, *, deleted: bool | None = None, limit: int | None = None, cursor: str | None = None) -> Call[models.RepositoryPage]:
    """List repositories."""
    return Call("listRepos", "GET", f"/projects/{segment(project)}/repos", models.RepositoryPage, query={"deleted": deleted, "limit": limit, "cursor": cursor})


def create_repo(project: str, body: models.CreateRepoRequest) -> Call[models.Repository]:
    """Create a repository."""
    return Call("createRepo", "POST", f"/projects/{segment(project)}/repos", models.Repository, body=body)


def delete_repo(project: str, repo: str) -> Call[None]:
    """Delete a repository."""
    return Call("deleteRepo", "DELETE", f"/projects/{segment(project)}/repos/{segment(repo)}", NoneType)


def undelete_repo(project: str, repo: str, body: models.UndeleteRepoRequest) -> Call[models.Repository]:
    """Bring back a deleted repository."""
    return Call("undeleteRepo", "POST", f"/projects/{segment(project)}/repos/{segment(repo)}/undelete", models.Repository, body=body)


def list_agent_tokens(project: str, *, run: str | None = None, limit: int | None = None, cursor: str | None = None) -> Call[models.TokenPage]:
    """List agent tokens."""
    return Call("listAgentTokens", "GET", f"/projects/{segment(project)}/tokens", models.TokenPage, query={"run": run, "limit": limit, "cursor": cursor})


def create_agent_token(project: str, body: models.CreateAgentTokenRequest) -> Call[models.NewToken]:
    """Delegate a token to an agent."""
    return Call("createAgentToken", "POST", f"/projects/{segment(project)}/tokens", models.NewToken, body=body)


def revoke_agent_token(project: str, id: str) -> Call[None]:
    """Revoke an agent token."""
    return Call("revokeAgentToken", "DELETE", f"/projects/{segment(project)}/tokens/{segment(id)}", NoneType)


def locate(project: str, repo: str) -> Call[models.Location]:
    """Find a repository's cell and get a credential for it."""
    return Call("locate", "POST", f"/repos/{segment(project)}/{segment(repo)}/locate", models.Location)


def get_keys() -> Call[models.KeySet]:
    """Read the keys that verify credentials."""
    return Call("getKeys", "GET", "/keys", models.KeySet)


def rotate_keys() -> Call[None]:
    """Sign with a new key."""
    return Call("rotateKeys", "POST", "/keys/rotate", NoneType)


def sign_in(body: models.SignInRequest) -> Call[models.Identity]:
    """Start a browser session."""
    return Call("signIn", "POST", "/session", models.Identity, body=body)


def sign_out() -> Call[None]:
    """End the browser session."""
    return Call("signOut", "DELETE", "/session", NoneType)


def create_sign_in_link(user: str) -> Call[models.OneTimeLink]:
    """Make a one-time link that signs a browser in."""
    return Call("createSignInLink", "POST", f"/users/{segment(user)}/signin-links", models.OneTimeLink)


def list_invitations(project: str, *, limit: int | None = None, cursor: str | None = None) -> Call[models.InvitationPage]:
    """List open invitations."""
    return Call("listInvitations", "GET", f"/projects/{segment(project)}/invitations", models.InvitationPage, query={"limit": limit, "cursor": cursor})


def create_invitation(project: str, body: models.CreateInvitationRequest) -> Call[models.OneTimeLink]:
    """Invite someone to a project."""
    return Call("createInvitation", "POST", f"/projects/{segment(project)}/invitations", models.OneTimeLink, body=body)


def revoke_invitation(project: str, id: str) -> Call[None]:
    """Withdraw an invitation."""
    return Call("revokeInvitation", "DELETE", f"/projects/{segment(project)}/invitations/{segment(id)}", NoneType)


def preview_invitation(body: models.PreviewInvitationRequest) -> Call[models.Invitation]:
    """Say what an invitation is for, without using it up."""
    return Call("previewInvitation", "POST", "/invitations/preview", models.Invitation, body=body)


def accept_invitation(body: models.AcceptInvitationRequest) -> Call[models.Project]:
    """Accept an invitation."""
    return Call("acceptInvitation", "POST", "/invitations/accept", models.Project, body=body)


def list_cells(*, limit: int | None = None, cursor: str | None = None) -> Call[models.CellPage]:
    """List cells."""
    return Call("listCells", "GET", "/cells", models.CellPage, query={"limit": limit, "cursor": cursor})


def update_cell(cell: str, body: models.UpdateCellRequest) -> Call[models.Cell]:
    """Open or close a cell."""
    return Call("updateCell", "PATCH", f"/cells/{segment(cell)}", models.Cell, body=body)


def list_cell_tokens(cell: str, *, limit: int | None = None, cursor: str | None = None) -> Call[models.TokenPage]:
    """List a cell's tokens."""
    return Call("listCellTokens", "GET", f"/cells/{segment(cell)}/tokens", models.TokenPage, query={"limit": limit, "cursor": cursor})


def create_cell_token(cell: str) -> Call[models.NewToken]:
    """Create the token that a cell registers with."""
    return Call("createCellToken", "POST", f"/cells/{segment(cell)}/tokens", models.NewToken)


def revoke_cell_token(cell: str, id: str) -> Call[None]:
    """Revoke a cell's token."""
    return Call("revokeCellToken", "DELETE", f"/cells/{segment(cell)}/tokens/{segment(id)}", NoneType)


def heartbeat(cell: str, body: models.HeartbeatRequest) -> Call[models.HeartbeatReply]:
    """Register a cell, and say that it is alive."""
    return Call("heartbeat", "POST", f"/cells/{segment(cell)}/heartbeat", models.HeartbeatReply, body=body)


def list_revocations(cell: str, after: int) -> Call[models.Revocations]:
    """List what has been revoked lately."""
    return Call("listRevocations", "GET", f"/cells/{segment(cell)}/revocations", models.Revocations, query={"after": after})


def get_manifest(
    project: str, repo: str, *, wait: int | None = None, version: int | None = None, path: str | None = None, limit: int | None = None, cursor: str | None = None
) -> Call[models.ManifestPage]:
    """List documents and other large files, with their parsing status."""
    return Call(
        "getManifest",
        "GET",
        f"/repos/{segment(project)}/{segment(repo)}/manifest",
        models.ManifestPage,
        query={"wait": wait, "version": version, "path": path, "limit": limit, "cursor": cursor},
    )


def get_text(project: str, repo: str, path: str, *, version: int | None = None, pages: str | None = None) -> Call[Content]:
    """Read a document's parsed text."""
    return Call("getText", "GET", f"/repos/{segment(project)}/{segment(repo)}/text", Content, query={"path": path, "version": version, "pages": pages})


def get_page(project: str, repo: str, path: str, *, version: int | None = None, page: int | None = None, width: int | None = None) -> Call[Content]:
    """Show a page of a PDF, or an image, as a PNG."""
    return Call("getPage", "GET", f"/repos/{segment(project)}/{segment(repo)}/page", Content, query={"path": path, "version": version, "page": page, "width": width})


def get_texts(project: str, repo: str, body: models.TextsRequest) -> Call[Content]:
    """Stream the parsed text of many documents."""
    return Call("getTexts", "POST", f"/repos/{segment(project)}/{segment(repo)}/texts", Content, body=body)


def search(
    project: str,
    repo: str,
    q: str,
    *,
    regex: bool | None = None,
    ignore_case: bool | None = None,
    words: bool | None = None,
    names: bool | None = None,
    files_only: bool | None = None,
    count: bool | None = None,
    context: int | None = None,
    paths: Sequence[str] | None = None,
    glob: Sequence[str] | None = None,
    path: str | None = None,
    version: int | None = None,
    limit: int | None = None,
    cursor: str | None = None,
) -> Call[models.SearchPage]:
    """Find lines in text files and parsed documents."""
    return Call(
        "search",
        "GET",
        f"/repos/{segment(project)}/{segment(repo)}/search",
        models.SearchPage,
        query={
            "q": q,
            "regex": regex,
            "ignore_case": ignore_case,
            "words": words,
            "names": names,
            "files_only": files_only,
            "count": count,
            "context": context,
            "paths": paths,
            "glob": glob,
            "path": path,
            "version": version,
            "limit": limit,
            "cursor": cursor,
        },
    )


def explore(project: str, repo: str, q: str, *, budget_bytes: int | None = None, path: str | None = None, version: int | None = None) -> Call[models.Exploration]:
    """Find the pages most relevant to a question."""
    return Call(
        "explore", "GET", f"/repos/{segment(project)}/{segment(repo)}/explore", models.Exploration, query={"q": q, "budget_bytes": budget_bytes, "path": path, "version": version}
    )


def ask(project: str, repo: str, body: models.AskRequest) -> Call[models.Answer]:
    """Answer a question from the files, with checked citations."""
    return Call("ask", "POST", f"/repos/{segment(project)}/{segment(repo)}/ask", models.Answer, body=body)


def get_head(project: str, repo: str) -> Call[models.Head]:
    """Read the head."""
    return Call("getHead", "GET", f"/repos/{segment(project)}/{segment(repo)}/head", models.Head)


def submit(project: str, repo: str, body: models.Submission, *, idempotency_key: str | None = None) -> Call[models.WriteResult]:
    """Land changes as one version."""
    return Call("submit", "POST", f"/repos/{segment(project)}/{segment(repo)}/submit", models.WriteResult, headers={"Idempotency-Key": idempotency_key}, body=body)


def get_outcome(project: str, repo: str, key: str, *, since_version: int | None = None, any_user: bool | None = None) -> Call[models.Outcome]:
    """Learn whether a write landed."""
    return Call("getOutcome", "GET", f"/repos/{segment(project)}/{segment(repo)}/outcome", models.Outcome, query={"key": key, "since_version": since_version, "any_user": any_user})


def get_file(project: str, repo: str, path: str, *, version: int | None = None, direct: bool | None = None) -> Call[Content]:
    """Read a file's real bytes."""
    return Call("getFile", "GET", f"/repos/{segment(project)}/{segment(repo)}/file", Content, query={"path": path, "version": version, "direct": direct})


def put_file(
    project: str,
    repo: str,
    path: str,
    body: bytes,
    *,
    sha256: str | None = None,
    base: int | None = None,
    message: str | None = None,
    on_stale: models.OnStale | None = None,
    reads: Sequence[str] | None = None,
    idempotency_key: str | None = None,
) -> Call[models.WriteResult]:
    """Write one file from a stream."""
    return Call(
        "putFile",
        "PUT",
        f"/repos/{segment(project)}/{segment(repo)}/file",
        models.WriteResult,
        query={"path": path, "sha256": sha256, "base": base, "message": message, "on_stale": on_stale, "reads": reads},
        headers={"Idempotency-Key": idempotency_key},
        body=body,
        media_type="application/octet-stream",
    )


def list_tree(
    project: str,
    repo: str,
    *,
    path: str | None = None,
    version: int | None = None,
    recursive: bool | None = None,
    sorted: bool | None = None,
    match: str | None = None,
    authors: bool | None = None,
    hashes: bool | None = None,
    limit: int | None = None,
    cursor: str | None = None,
) -> Call[models.TreePage]:
    """List a folder."""
    return Call(
        "listTree",
        "GET",
        f"/repos/{segment(project)}/{segment(repo)}/tree",
        models.TreePage,
        query={"path": path, "version": version, "recursive": recursive, "sorted": sorted, "match": match, "authors": authors, "hashes": hashes, "limit": limit, "cursor": cursor},
    )


def get_archive(project: str, repo: str, *, path: str | None = None, version: int | None = None, only: Sequence[str] | None = None) -> Call[Content]:
    """Download a folder as a zip."""
    return Call("getArchive", "GET", f"/repos/{segment(project)}/{segment(repo)}/archive", Content, query={"path": path, "version": version, "only": only})


def get_snapshot(
    project: str,
    repo: str,
    *,
    version: int | None = None,
    from_: int | None = None,
    path: Sequence[str] | None = None,
    repo_id: str | None = None,
    splices: bool | None = None,
    from_tree: str | None = None,
) -> Call[Content]:
    """Stream a version, or its difference from another."""
    return Call(
        "getSnapshot",
        "GET",
        f"/repos/{segment(project)}/{segment(repo)}/snapshot",
        Content,
        query={"version": version, "from": from_, "path": path, "repo_id": repo_id, "splices": splices, "from_tree": from_tree},
    )


def get_contract(project: str, repo: str) -> Call[models.Contract]:
    """Read the contract and current usage."""
    return Call("getContract", "GET", f"/repos/{segment(project)}/{segment(repo)}/contract", models.Contract)


def patch_contract(project: str, repo: str, body: models.ContractPatch) -> Call[models.Contract]:
    """Change the contract."""
    return Call("patchContract", "PATCH", f"/repos/{segment(project)}/{segment(repo)}/contract", models.Contract, body=body)


def lfs_batch(project: str, repo: str, body: models.LfsBatchRequest) -> Call[models.LfsBatchReply]:
    """Get links to upload or download large files."""
    return Call("lfsBatch", "POST", f"/repos/{segment(project)}/{segment(repo)}/lfs/batch", models.LfsBatchReply, body=body)


def list_history(
    project: str,
    repo: str,
    *,
    version: int | None = None,
    since_version: int | None = None,
    since_time: datetime.datetime | None = None,
    path: str | None = None,
    user: str | None = None,
    agent: str | None = None,
    run: str | None = None,
    limit: int | None = None,
    cursor: str | None = None,
) -> Call[models.HistoryPage]:
    """List versions, newest first."""
    return Call(
        "listHistory",
        "GET",
        f"/repos/{segment(project)}/{segment(repo)}/history",
        models.HistoryPage,
        query={
            "version": version,
            "since_version": since_version,
            "since_time": since_time,
            "path": path,
            "user": user,
            "agent": agent,
            "run": run,
            "limit": limit,
            "cursor": cursor,
        },
    )


def list_runs(
    project: str,
    repo: str,
    *,
    version: int | None = None,
    seen_version: int | None = None,
    since_time: datetime.datetime | None = None,
    user: str | None = None,
    agent: str | None = None,
    run: str | None = None,
    details: bool | None = None,
    limit: int | None = None,
    cursor: str | None = None,
) -> Call[models.RunPage]:
    """Sum up history by run, newest first."""
    return Call(
        "listRuns",
        "GET",
        f"/repos/{segment(project)}/{segment(repo)}/runs",
        models.RunPage,
        query={
            "version": version,
            "seen_version": seen_version,
            "since_time": since_time,
            "user": user,
            "agent": agent,
            "run": run,
            "details": details,
            "limit": limit,
            "cursor": cursor,
        },
    )


def get_diff(
    project: str, repo: str, *, from_: int | None = None, to: int | None = None, path: str | None = None, limit: int | None = None, cursor: str | None = None
) -> Call[models.DiffPage]:
    """Compare two versions."""
    return Call(
        "getDiff", "GET", f"/repos/{segment(project)}/{segment(repo)}/diff", models.DiffPage, query={"from": from_, "to": to, "path": path, "limit": limit, "cursor": cursor}
    )


def get_blame(project: str, repo: str, path: str, *, version: int | None = None, limit: int | None = None, cursor: str | None = None) -> Call[models.BlamePage]:
    """Say who wrote each line, sentence and cell."""
    return Call("getBlame", "GET", f"/repos/{segment(project)}/{segment(repo)}/blame", models.BlamePage, query={"path": path, "version": version, "limit": limit, "cursor": cursor})


def restore(project: str, repo: str, body: models.RestoreRequest, *, idempotency_key: str | None = None) -> Call[models.WriteResult]:
    """Make files what they were, as a new version."""
    return Call("restore", "POST", f"/repos/{segment(project)}/{segment(repo)}/restore", models.WriteResult, headers={"Idempotency-Key": idempotency_key}, body=body)


def revert(project: str, repo: str, body: models.RevertRequest, *, idempotency_key: str | None = None) -> Call[models.WriteResult]:
    """Take back one version and keep later edits."""
    return Call("revert", "POST", f"/repos/{segment(project)}/{segment(repo)}/revert", models.WriteResult, headers={"Idempotency-Key": idempotency_key}, body=body)


def undo(project: str, repo: str, body: models.UndoRequest, *, idempotency_key: str | None = None) -> Call[models.WriteResult]:
    """Take back one agent run and keep everyone's later edits."""
    return Call("undo", "POST", f"/repos/{segment(project)}/{segment(repo)}/undo", models.WriteResult, headers={"Idempotency-Key": idempotency_key}, body=body)


def get_compaction(project: str, repo: str) -> Call[models.Compaction]:
    """Say how far back content reaches."""
    return Call("getCompaction", "GET", f"/repos/{segment(project)}/{segment(repo)}/compaction", models.Compaction)


def start_compaction(project: str, repo: str) -> Call[models.Compaction]:
    """Fold what the contract lets go, in the background."""
    return Call("startCompaction", "POST", f"/repos/{segment(project)}/{segment(repo)}/compaction", models.Compaction)


def stream_events(project: str, repo: str, *, last_event_id: int | None = None, since_version: int | None = None) -> Call[Content]:
    """Follow new versions."""
    return Call(
        "streamEvents", "GET", f"/repos/{segment(project)}/{segment(repo)}/events", Content, query={"since_version": since_version}, headers={"Last-Event-ID": last_event_id}
    )


def get_cells(
    project: str, repo: str, path: str, *, version: int | None = None, range: str | None = None, limit: int | None = None, cursor: str | None = None
) -> Call[models.SheetCellPage]:
    """List a workbook's exact values and formulas."""
    return Call(
        "getCells",
        "GET",
        f"/repos/{segment(project)}/{segment(repo)}/cells",
        models.SheetCellPage,
        query={"path": path, "version": version, "range": range, "limit": limit, "cursor": cursor},
    )


def compare_files(project: str, repo: str, body: models.CompareRequest) -> Call[models.FileDiff]:
    """Compare two Office files that need not be in any version."""
    return Call("compareFiles", "POST", f"/repos/{segment(project)}/{segment(repo)}/compare", models.FileDiff, body=body)


def merge_files(project: str, repo: str, body: models.MergeRequest) -> Call[models.MergeResult]:
    """Merge two workbooks or Word files that need not be in any version."""
    return Call("mergeFiles", "POST", f"/repos/{segment(project)}/{segment(repo)}/merge", models.MergeResult, body=body)


def get_purge_state(project: str, repo: str) -> Call[models.PurgeState]:
    """See whether the last purge has been erased from storage."""
    return Call("getPurgeState", "GET", f"/repos/{segment(project)}/{segment(repo)}/purge", models.PurgeState)


def purge(project: str, repo: str, body: models.PurgeRequest) -> Call[models.PurgeResult]:
    """Remove files and texts from every version, for good."""
    return Call("purge", "POST", f"/repos/{segment(project)}/{segment(repo)}/purge", models.PurgeResult, body=body)


def set_password(body: models.SetPasswordRequest) -> Call[None]:
    """Set or change your password."""
    return Call("setPassword", "PUT", "/me/password", NoneType, body=body)


def get_sign_in_methods() -> Call[models.SignInMethods]:
    """Say how people can sign in."""
    return Call("getSignInMethods", "GET", "/session/methods", models.SignInMethods)


def begin_oidc(body: models.BeginOIDCRequest) -> Call[models.Redirection]:
    """Begin signing in at the OpenID Connect provider."""
    return Call("beginOIDC", "POST", "/session/oidc", models.Redirection, body=body)


def finish_oidc(body: models.FinishOIDCRequest) -> Call[models.Redirection]:
    """Finish signing in at the OpenID Connect provider."""
    return Call("finishOIDC", "POST", "/session/oidc/finish", models.Redirection, body=body)


def disconnect_oidc(user: str) -> Call[None]:
    """Disconnect a user's identity at the provider."""
    return Call("disconnectOIDC", "DELETE", f"/users/{segment(user)}/oidc", NoneType)


def begin_login() -> Call[models.PendingLogin]:
    """Begin a login that a browser approves."""
    return Call("beginLogin", "POST", "/logins", models.PendingLogin)


def approve_login(body: models.ApproveLoginRequest) -> Call[None]:
    """Approve a login."""
    return Call("approveLogin", "POST", "/logins/approve", NoneType, body=body)


def collect_login(body: models.CollectLoginRequest) -> Call[models.CollectedLogin]:
    """Get a login's token, once it is approved."""
    return Call("collectLogin", "POST", "/logins/collect", models.CollectedLogin, body=body)


def list_tags(project: str, repo: str, *, name: str | None = None) -> Call[models.TagList]:
    """List the named versions."""
    return Call("listTags", "GET", f"/repos/{segment(project)}/{segment(repo)}/tags", models.TagList, query={"name": name})


def create_tag(project: str, repo: str, body: models.CreateTagRequest) -> Call[models.Tag]:
    """Name a version, and keep its content."""
    return Call("createTag", "POST", f"/repos/{segment(project)}/{segment(repo)}/tags", models.Tag, body=body)


def delete_tag(project: str, repo: str, name: str) -> Call[None]:
    """Delete a tag."""
    return Call("deleteTag", "DELETE", f"/repos/{segment(project)}/{segment(repo)}/tags", NoneType, query={"name": name})
