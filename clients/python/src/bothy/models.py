# Code generated from gen/spec/openapi.yaml by "make generate". DO NOT EDIT.
# ruff: noqa: E501
"""The types of the requests and replies of the REST API."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, ConfigDict, Field
from typing_extensions import TypeAliasType

from bothy._model import Model


class Head(Model):
    version: int
    commit: str
    tree: str
    """A caller with `read_paths` gets ids that are not Git's, and that hold only for those paths."""
    read_paths: list[str] | None = None
    """From `GET /head`, the files and folders that the caller may read, unless that is all of them."""


class Usage(Model):
    files: int
    tree_bytes: int
    lfs_bytes: int
    stored_bytes: int
    """Git objects, LFS objects and the journal, for all of the history. The other fields count the head."""


class NewToken(Model):
    id: str
    token: str
    run: str | None = None
    expires_at: AwareDatetime | None = None


class Author(Model):
    """The authenticated writer of a version."""

    version: int
    user: str
    agent: str | None = None
    run: str | None = None
    time: AwareDatetime


class ConflictPlace(Model):
    """A text is empty where its side has nothing, and is cut at 4 KiB."""

    id: str | None = None
    """The place's name in `choices`. It changes if any of the three texts does. It is absent if choices cannot settle the file: a text is cut, or the edits clash as a whole."""
    line: int
    """The place's line in the head's file. In an Office file it is the row or paragraph, or 0."""
    within: str | None = None
    """The headings, keys, row id or column that lead to the place, joined by ` > `."""
    base: str
    mine: str
    theirs: str
    changed_by: Author | None = None
    """Who wrote `theirs`."""


class LeftInPlace(Model):
    path: str
    text: str
    """The heading, header row or key."""


class ConflictSide(Model):
    """`mine` is what the write wanted, and `theirs` is what the head has."""

    exists: bool
    size: int | None = None
    sha256: str | None = None
    """Of a file in LFS."""
    text: str | None = None
    """UTF-8 text of up to 64 KiB, for the first 20 conflicts. `GET /file` has the rest."""


class Violation(Model):
    rule: str
    """A contract field such as `max_deletes`, or a fixed rule such as `path` or `secret`."""
    path: str | None = None
    path_sha256: str | None = None
    """The path's SHA-256 in hex, in place of a `path` that would repeat a secret."""
    oid: str | None = None
    """The SHA-256 of an upload that was refused, which has no path yet."""
    line: int | None = None
    """Where a secret is, in the file as it would have landed or in the message."""
    commit: str | None = None
    """The pushed commit that broke the rule."""
    message: str
    """What is wrong. It names the path, if there is one."""
    fix: str
    """What to do about it, in the API's terms."""
    remedy: str | None = None
    """The fix as a code, where each client has its own way to carry it out: `allow_mass_delete`, `allow_secret` (name the path in the contract's `allow_secrets`), `raise_limit` (the one that `rule` names), `store_in_lfs`, `track_in_lfs` (name the path in `.gitattributes`) or `upload_object`. More may be added."""


class PathChange(Model):
    op: str
    """`add`, `modify`, `delete` or `move`."""
    path: str
    from_: Annotated[str | None, Field(alias="from")] = None
    """Where a moved file was."""


class AuditChange(Model):
    """A value is text. A number, a truth value or a list is given as its JSON."""

    field: str
    from_: Annotated[str | None, Field(alias="from")] = None
    """Absent if there was no value."""
    to: str | None = None
    """Absent if there is no value now."""


class Bookmark(Model):
    seen: int | None = None
    """The latest version that the person has looked at."""
    since: int | None = None
    """What `seen` was before this visit. A visit ends half an hour after the bookmark was last set."""
    first_visit: bool = False


class SetBookmarkRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    seen: int
    caught_up: bool | None = None
    """Moves `since` there too."""


class PreviewConsentRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    request: str
    """The query of the authorization request."""


class ConsentPreview(Model):
    name: str
    """What the application calls itself. Nothing verifies it."""
    agent: str
    """A name to suggest for its agent."""
    returns_to: str
    """The host that will get the access or, for a program on the person's computer, its URL scheme."""
    is_local: bool = False
    """The access goes to a program on the person's computer."""
    published_by: str | None = None
    """The host of its metadata document, if it has one."""
    deny_url: str
    """Where to send the browser if the person refuses."""


class ConsentRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    request: str
    """The query of the authorization request."""
    project: str
    agent: str
    read_only: bool | None = None
    read_paths: list[str] | None = None
    """Each is `REPO` or `REPO/FOLDER`. With any, the agent can read and write nothing else."""
    ttl_seconds: int


class Consent(Model):
    url: str


class CreateFileLinkRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    repo: str
    path: str
    upload: bool | None = None
    version: int | None = None
    """The version to download, which is otherwise the head at that time. For an upload it is the base, without which an existing file is a conflict."""
    message: str | None = None
    """For an upload, its message in the history."""


class FileLink(Model):
    url: str
    expires_at: AwareDatetime


Role = TypeAliasType("Role", Literal["owner", "writer", "reader"] | str)


RepoKind = TypeAliasType("RepoKind", Literal["files", "knowledge"] | str)


class User(Model):
    id: str
    name: str
    admin: bool
    can_create_projects: bool
    has_password: bool = False
    oidc_identity: str | None = None
    """The email address or name that the provider gave, if an identity is connected."""
    created_at: AwareDatetime


class NewUser(User):
    token: str
    token_expires_at: AwareDatetime | None = None
    """Set if the caller's own token expires."""


class UpdateUserRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    can_create_projects: bool | None = None
    """Unchanged if absent."""


class CreateUserRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: str
    admin: bool | None = None


class Project(Model):
    id: str
    name: str
    role: Role
    created_at: AwareDatetime
    deleted_at: AwareDatetime | None = None
    former_names: list[str] = []
    """Earlier names that still lead to the project."""


class UpdateProjectRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: str


class RepoUsage(Model):
    id: str
    name: str
    deleted_at: AwareDatetime | None = None
    usage: Usage


class CreateProjectRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: str


class UndeleteProjectRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: str | None = None
    """The name that it had if absent."""


class Member(Model):
    user: str
    role: Role
    read_paths: list[str] | None = None
    """Absent for a member who may read the whole project."""
    admin: bool = False
    """The user is an administrator, and so is an owner even without this membership."""


class SetMemberRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    role: Role
    read_paths: list[str] | None = None
    """As for an agent token. If absent, a member keeps the read paths that they have. An empty list lets them read the whole project, as an owner always can."""
    if_role: Literal["none", "reader", "writer", "owner"] | str | None = None
    """Gives `conflict` unless the user has this role now. `none` means that they are not a member."""
    if_read_paths: list[str] | None = None
    """Gives `conflict` unless the member has exactly these read paths now."""


class Repository(Model):
    id: str
    project: str
    name: str
    kind: RepoKind
    cell: str
    created_at: AwareDatetime
    deleted_at: AwareDatetime | None = None


class UndeleteRepoRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: str | None = None
    """The name that it had if absent."""


class CreateRepoRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: str
    kind: RepoKind | None = None


class Token(Model):
    id: str
    user: str
    label: str | None = None
    project: str | None = None
    agent: str | None = None
    run: str | None = None
    read_only: bool
    write_paths: list[str] | None = None
    read_paths: list[str] | None = None
    """The user's own read paths apply as well."""
    minted_by: str | None = None
    """The id of the agent token that made this one, and with which it ends."""
    created_at: AwareDatetime
    expires_at: AwareDatetime | None = None
    last_used_at: AwareDatetime | None = None
    """In a list, its last recorded use. That may be up to six minutes before the true one."""


class CreateUserTokenRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    label: str | None = None
    ttl_seconds: int | None = None
    """No expiry if absent. It ends no later than the caller's own token."""


class CreateAgentTokenRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    agent: str
    run: str | None = None
    """Made up if absent. A sub-agent has its agent's run if absent, and otherwise `AGENTS-RUN/RUN`."""
    read_only: bool | None = None
    read_paths: list[str] | None = None
    """Each is `REPO` or `REPO/FOLDER`. With any, the token can read and write nothing else, and no reply names anything else. Git refuses a token that may read only part of a repository."""
    write_paths: list[str] | None = None
    """Each is `REPO` or `REPO/FOLDER`. With any, everything else is read-only."""
    ttl_seconds: int | None = None
    """Eight hours if absent. It ends no later than the caller's own token."""


class Location(Model):
    repo_id: str
    cell: str
    url: str
    """The cell's address, without `/api/v1`."""
    git_url: str
    credential: str
    expires_at: AwareDatetime


class Key(Model):
    kty: str
    crv: str
    alg: str
    use: str
    kid: str
    x: str


class SignInRequest(Model):
    """Either `user` with `password`, or `token`, or `code`."""

    model_config = ConfigDict(
        extra="forbid",
    )
    user: str | None = None
    password: str | None = None
    token: str | None = None
    code: str | None = None


class OneTimeLink(Model):
    id: str
    code: str
    url: str
    expires_at: AwareDatetime


class Invitation(Model):
    id: str
    project: str
    role: Role
    read_paths: list[str] | None = None
    invited_by: str
    expires_at: AwareDatetime


class CreateInvitationRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    role: Role
    read_paths: list[str] | None = None
    """Those that the new member gets."""
    ttl_seconds: int | None = None
    """Seven days if absent. It ends no later than the caller's own token."""


class PreviewInvitationRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    code: str


class AcceptInvitationRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    code: str
    user: str | None = None
    """The name of a new user or, with their password, of an existing one."""
    password: str | None = None
    """Without one, a new user has only this browser session."""


class Cell(Model):
    name: str
    url: str
    open: bool
    """Whether new repositories may be placed here."""
    live: bool
    """Whether its heartbeat is recent."""
    repositories: int
    seen_at: AwareDatetime


class UpdateCellRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    open: bool


class HeartbeatRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    url: str | None = None
    """Where clients reach the cell. Only a proxy sends it."""
    removed: list[str] | None = None
    """Repositories removed since the last heartbeat."""
    authors: list[str] | None = None
    """User names that the cell's history has."""
    authors_done: bool | None = None
    """The cell has now sent all such names."""


class HeartbeatReply(Model):
    remove: list[str]
    """Repositories that can no longer be undeleted."""
    send_authors: bool = False
    """The cell's history is older than the control plane's list of names in use, so the cell should send `authors`."""


class Revocation(Model):
    serial: int
    subject: str
    """A token, user, project, repository or membership, as credentials name it."""


class UserPage(Model):
    items: list[User]
    next: str | None = None


class ProjectPage(Model):
    items: list[Project]
    next: str | None = None


class MemberPage(Model):
    items: list[Member]
    next: str | None = None


class RepositoryPage(Model):
    items: list[Repository]
    next: str | None = None


class TokenPage(Model):
    items: list[Token]
    next: str | None = None


class InvitationPage(Model):
    items: list[Invitation]
    next: str | None = None


class CellPage(Model):
    items: list[Cell]
    next: str | None = None


class AskRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    question: str
    path: str | None = None
    """Only this file or folder."""
    version: int | None = None
    """The head if absent."""


class Citation(Model):
    path: str
    page: int | None = None
    line: int
    """Where the quote starts in the file, or in a document's parsed text."""
    quote: str
    """In the page's own characters."""


class AskUsage(Model):
    model_calls: int
    tool_calls: int
    bytes_read: int
    """Of the files' text that the models were given."""
    input_tokens: int
    """As the endpoint counts them."""
    output_tokens: int
    milliseconds: int


class AskProgress(Model):
    step: str
    """`list`, `search`, `explore`, `read` or `answer`."""
    detail: str | None = None
    """The query or the path."""


class DocumentMetadata(Model):
    format: str | None = None
    """What the content turned out to be, such as `pdf`."""
    title: str | None = None
    author: str | None = None
    created: str | None = None
    modified: str | None = None
    pages: int | None = None
    """Pages, slides or sheets."""
    width: int | None = None
    height: int | None = None


class TextsRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    version: int
    paths: list[str]


class SearchHit(Model):
    path: str
    line: int
    """In the file, or in a document's parsed text."""
    page: int | None = None
    text: str
    """The line, or the part of a long one around the match. A match over several lines shows them as one."""
    before: list[str] = []
    """The lines before `line`."""
    after: list[str] = []
    """The lines after `line`."""
    count: int | None = None


class Excerpt(Model):
    path: str
    page: int | None = None
    line: int
    """Where the excerpt starts."""
    excerpt: str
    """Whole sentences or rows, after their heading and their table's header. A line with only `…` stands for the lines between."""


class UnreadDocument(Model):
    path: str
    status: str
    """A manifest status, `truncated`, `unread_scans`, `binary`, or `not_utf8` for a text file that was read as Windows-1252."""


OnStale = TypeAliasType("OnStale", Literal["reject", "replay"] | str)
"""What to do when the base is not the head. `reject`, the default, gives `stale_base`. `replay` applies untouched paths and merges text, so that only a true conflict returns."""


class Keep(Model):
    """
    Makes a `put` short. The new file is the first `start` bytes of the file at the `base`, then the put's `text` or `base64`,
    then the last `end` bytes of the file at the `base`. It lands or merges exactly as a put of that whole file does.
    The file at the `base` must not be in LFS.

    """

    model_config = ConfigDict(
        extra="forbid",
    )
    start: int | None = None
    end: int | None = None
    sha256: str
    """Of the whole new file, in lower-case hex. The submit is refused if the result has another."""


class TreeItem(Model):
    path: str
    type: str
    """`file`, `dir` or `symlink`."""
    size: int
    """Of the real bytes, and 0 for a folder."""
    lfs: bool
    sha256: str | None = None
    """Of a file in LFS or, with `hashes`, of any file."""
    executable: bool = False
    changed_by: Author | None = None


class Contract(Model):
    text_only: bool
    """Set for a knowledge repository, which holds nothing in LFS."""
    max_inline_bytes: int
    """Larger new files go to LFS. A file that is stored as text may grow to 32 MiB, unless `text_only` is set."""
    max_file_bytes: int
    """The size of one file."""
    max_files: int
    max_tree_bytes: int
    """The head's inline bytes."""
    max_lfs_bytes: int
    """The head's bytes in LFS."""
    max_stored_bytes: int
    """All that the repository stores, with its history. Deleting and rolling back are exempt."""
    max_run_bytes: int
    """What one agent run may add to that."""
    max_deletes: int
    """More in one write, moves aside, needs `allow_mass_delete`. Undo and revert are exempt."""
    keep_both: list[str]
    """Patterns for files where two insertions at one place both stay, the head's first."""
    allow_secrets: list[str] = []
    """Patterns for files that may hold keys and tokens. It is absent if there are none."""
    compact_after: int
    """Compaction is needed once `compact_after` − `keep_commits` commits can fold."""
    keep_commits: int
    """This many of the newest commits always stay."""
    keep_hours: int
    """Commits younger than this always stay."""
    usage: Usage


class ContractPatch(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    max_inline_bytes: int | None = None
    max_file_bytes: int | None = None
    max_files: int | None = None
    max_tree_bytes: int | None = None
    max_lfs_bytes: int | None = None
    max_stored_bytes: int | None = None
    max_run_bytes: int | None = None
    max_deletes: int | None = None
    keep_both: list[str] | None = None
    allow_secrets: list[str] | None = None
    compact_after: int | None = None
    keep_commits: int | None = None
    keep_hours: int | None = None


class LfsObject(Model):
    oid: str
    """The SHA-256 of the content in lower-case hex."""
    size: int


class LfsBatchRequest(Model):
    operation: Literal["upload", "download"] | str
    objects: list[LfsObject]
    hash_algo: str | None = None


class LfsAction(Model):
    href: str
    header: dict[str, str] | None = None
    expires_in: int


class LfsError(Model):
    code: int
    """404 (not stored), 409 (hash algorithm) or 422 (refused by the contract)."""
    message: str


class HistoryItem(Model):
    version: int
    commit: str
    """The current id or, once compacted away, the first one."""
    user: str
    user_id: str | None = None
    """Absent in versions that the first release recorded."""
    agent: str | None = None
    run: str | None = None
    time: AwareDatetime
    """When the server accepted it."""
    authored_at: AwareDatetime | None = None
    """When imported work was first done."""
    message: str
    changes: list[PathChange]
    partial: bool = False
    """The version changed files outside the caller's read paths. Those changes are left out, and `message` is only a summary of the others."""
    retained: bool
    """Whether its content can still be read, if only because it has a tag."""
    tags: list[str] = []
    """The version's names, when the item was read."""
    undone_in: int | None = None
    """The undo or revert that took this version back, unless that has itself been taken back."""
    partly_undone: bool = False
    """The version in `undone_in` skipped some of this version's files."""
    purge: bool = False
    """The version records that its author purged content from the earlier ones. It has no `changes`."""
    takes_back: bool = False
    """This version is an undo or a revert, so it may have changed the `undone_in` of earlier ones. It may have no `changes`."""


class RunSummary(Model):
    user: str
    agent: str | None = None
    run: str | None = None
    versions: int
    """How many it made."""
    unseen: int | None = None
    first_version: int
    last_version: int
    time: AwareDatetime
    """Of the last version."""
    retained: bool
    """The version before its first has not been compacted, so it can be undone."""
    undone_in: int | None = None
    """The last undo or revert that took any of its versions back."""
    partly_undone: bool = False
    """Some of its work still stands after that."""
    files: int | None = None
    """How many paths it changed."""
    more_files: bool = False
    """The run is so long that `files` counts only its later versions."""
    latest: Annotated[list[HistoryItem], Field(validate_default=True)] = []
    """Its last five versions, newest first."""


class Activity(Model):
    time: AwareDatetime
    """When the quarter of an hour began."""
    people: int
    agents: int


class WordRange(Model):
    """A part of one line of a patch. Offsets count Unicode code points, and the line's `+` or `-` is at 0."""

    line: int
    """Which line of the patch, from 0. Only LF ends a line."""
    start: int
    end: int
    """The offset after the last character."""


class BlamePart(Model):
    """What a line has of one sentence, cell or value, or of several neighbours that one version wrote. Offsets count Unicode code points in the line's `text`."""

    text: str
    """It is empty for an empty cell."""
    start: int
    end: int
    """The offset after the last character."""
    version: int
    user: str
    agent: str | None = None
    run: str | None = None
    time: AwareDatetime
    or_earlier: bool = False
    """The part may be older: the versions that would tell were compacted."""


class RestoreRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    version: int
    paths: list[str] | None = None
    """Files or folders. Everything if absent."""
    base: int | None = None
    """The head that a preview showed. A restored path that changed since is a conflict."""
    message: str | None = None
    follow_moves: bool | None = None
    """A file in `paths` that has been moved since `version` gets its old content where it is now. It may be named by either path."""
    allow_mass_delete: bool | None = None
    dry_run: bool | None = None
    diffs: bool | None = None
    """Has a dry run show what would change in each file."""
    diffs_after: str | None = None
    """The path of the last of the `diffs` so far, to get the next ones."""


class RevertRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    version: int
    base: int | None = None
    """The head that a preview showed. If the outcome would now differ from that preview's, the reply is `stale_base` with a fresh `preview`."""
    message: str | None = None
    skip_conflicts: bool | None = None
    dry_run: bool | None = None
    diffs: bool | None = None
    """Has a dry run show what would change in each file."""
    diffs_after: str | None = None
    """The path of the last of the `diffs` so far, to get the next ones."""


class UndoRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    run: str
    user: str | None = None
    """Whose run. It is needed only if several users have given a run this id."""
    agent: str | None = None
    """Which agent's run. It is needed only if several agents have given a run this id."""
    base: int | None = None
    """The head that a preview showed. If the outcome would now differ from that preview's, the reply is `stale_base` with a fresh `preview`."""
    message: str | None = None
    skip_conflicts: bool | None = None
    dry_run: bool | None = None
    diffs: bool | None = None
    """Has a dry run show what would change in each file."""
    diffs_after: str | None = None
    """The path of the last of the `diffs` so far, to get the next ones."""


class Compaction(Model):
    needed: bool
    retained: int
    """How many versions can still be read."""
    oldest_version: int
    oldest_time: AwareDatetime


class SheetCell(Model):
    sheet: str
    cell: str
    """Its address, such as `B4`."""
    type: str | None = None
    """`number`, `text`, `boolean` or `error`. It is absent for a formula that has not been calculated."""
    value: str | None = None
    """The constant, or the formula's last result. A number has all its digits, and a date is a number."""
    formula: str | None = None
    """As people type it, such as `=B2*C2`."""
    shown: str | None = None
    """A number as its format displays it, if that differs."""
    line: str
    """All of this in one line."""


class Sheet(Model):
    name: str
    rows: int
    """The number of the last row that has content."""
    columns: int
    """The number of the last such column, where A is 1."""
    hidden: bool = False


class CellEdit(Model):
    """Takes one of `value`, `date` and `formula`. The cell keeps its formatting."""

    model_config = ConfigDict(
        extra="forbid",
    )
    cell: str
    """Such as `Model!B4`. A workbook with one sheet needs only `B4`."""
    value: Any | None = None
    """A number, a boolean or a text. A text stays text, even if it starts with `=`. The empty text clears the cell."""
    date: str | None = None
    """Such as `2026-03-01` or `2026-03-01T09:30:00`, with no time zone."""
    formula: str | None = None
    """In English and with commas, such as `=SUM(B2:B9)`."""


Choices = TypeAliasType("Choices", dict[str, str])
"""Settles one by one the conflicts of a `put`, or of any change to an Office file. Its keys are the `id`s of their places, and each value is `mine` or `theirs`. Send the same change again, with the same base. The reply lists the places that are still open."""


class DocumentChange(Model):
    op: str
    """`add`, `modify`, `delete` or `move`."""
    section: str | None = None
    """The sheet, the heading or the slide that the change is in."""
    where: str | None = None
    """Such as `B4`, `rows 5 to 7` or `comment at B4`. It is absent for a plain paragraph."""
    before: str | None = None
    after: str | None = None
    gone: bool = False
    """The cell went with its row, column or sheet, so `where` is the address that it had."""


class OfficeFile(Model):
    """Takes one of `lfs`, an object of this repository, and `base64`."""

    model_config = ConfigDict(
        extra="forbid",
    )
    lfs: LfsObject | None = None
    base64: str | None = None


class CompareRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    path: str
    """Its extension says what kind of file they are."""
    before: OfficeFile
    after: OfficeFile


class MergeRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    path: str
    """Its extension says what kind of file they are."""
    base: OfficeFile
    theirs: OfficeFile
    mine: OfficeFile
    choices: Choices | None = None
    others: str | None = None
    """`mine` or `theirs`: the side to take at every place that `choices` lacks."""


class PurgeRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    paths: list[str] | None = None
    """Files and folders, by any name that they have had."""
    texts: list[str] | None = None
    """Exact texts, each of 4 characters to 16 KiB."""
    keep: list[str] | None = None
    """Files and folders that stay although they would be `blockers`."""
    dry_run: bool | None = None


class PurgeFinding(Model):
    path: str | None = None
    reason: str
    """For a blocker `match`, `copy`, `may_be_moved`, `pending` or `tag`. For an unread file `encrypted`, `failed`, `unread_scans`, `truncated`, `binary`, `archive`, `missing` or `pending`."""
    message: str


class PurgeState(Model):
    purges: int
    """How many the repository has had."""
    erasing: bool
    """Whether the server's storage may still hold what the last one removed."""


class SetPasswordRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    password: str
    """At least 12 characters, and not a well-known password."""
    current_password: str | None = None
    """Needed if there is one, unless `GET /me` says `can_reset_password`."""


class SignInMethods(Model):
    oidc_provider: str | None = None
    """The host name of the OpenID Connect provider, if there is one."""


class BeginOIDCRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    invitation: str | None = None
    """The code of an invitation to accept. It lets someone who has no account get one."""
    connect: bool | None = None
    """Connect the identity to the signed-in user, instead of signing in."""
    next: str | None = None
    """An address on this server to return to."""


class FinishOIDCRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    code: str
    state: str


class Redirection(Model):
    url: str


class PendingLogin(Model):
    secret: str
    """For `/logins/collect` alone. Never show it."""
    code: str
    expires_at: AwareDatetime


class ApproveLoginRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    code: str


class CollectLoginRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    secret: str
    label: str | None = None
    """The label of the new token."""


class CollectedLogin(Model):
    token: NewToken | None = None


class Tag(Model):
    """A name for a version, with who gave it and when."""

    name: str
    version: int
    user: str
    agent: str | None = None
    run: str | None = None
    time: AwareDatetime
    compacted: bool = False
    """Compaction has passed the version, so only tags keep its content."""


class TagList(Model):
    items: list[Tag]


class CreateTagRequest(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: str
    """Up to 100 bytes: letters of any script, digits and `. _ - +`. It starts with a letter or digit, and is not a number such as `41` or `v41`. Letter case does not tell two tags apart."""
    version: int | None = None
    """The head if absent."""


class PathConflict(Model):
    path: str
    reason: str
    """`both_edited`, `both_added`, `binary`, `invalid_json`, `edit_delete`, `file_folder`, `exists`, `missing`, `no_base`, `no_match` (an edit's `old`), `not_in_base` (only the head has it), `read_changed`, `too_large`, `invalid_result` (the merged file would not read as both sides meant), `ambiguous` (repeated text allows more than one result), `encoding`, or `out_of_reach` (text to undo has gone to another file). More may be added."""
    message: str
    """What is in conflict. It names the path."""
    mine: ConflictSide
    theirs: ConflictSide
    changed_by: Author | None = None
    """Who wrote the head's side of the first of `places` or, without those, who last changed the file."""
    base: ConflictSide | None = None
    """What both sides started from, if they changed one text file."""
    places: Annotated[list[ConflictPlace], Field(validate_default=True)] = []
    """The first 20 sentences, cells, values or runs of lines that are in conflict, or the first 200 in an Office file."""
    more_places: int | None = None
    """How many places are not listed."""
    merged_mine: str | None = None
    """The file with everything else merged, and `mine` at each place. To choose that side, `put` this text with the head as the base. It has the same limits as a side's `text`."""
    merged_theirs: str | None = None
    """The same, with `theirs` at each place."""


class AuditEntry(Model):
    id: str
    time: AwareDatetime
    user: str
    """Who did it."""
    agent: str | None = None
    run: str | None = None
    token_id: str | None = None
    """The token or session that they used."""
    action: str
    """`KIND.VERB`, such as `member.add` or `contract.change`. More may be added."""
    repo: str | None = None
    """The repository that it was done in."""
    subject: str | None = None
    """What it was done to, such as a member's name or a token's id."""
    changes: list[AuditChange]


class AuditPage(Model):
    items: list[AuditEntry]
    next: str | None = None


class Identity(Model):
    user: User
    token: Token
    needs_password: bool = False
    """The caller is a browser session, and its user could not sign in again."""
    can_reset_password: bool = False
    """The caller may replace the password without giving it."""


class ProjectUsage(Model):
    project: str
    deleted_at: AwareDatetime | None = None
    stored_bytes: int
    """The sum over its repositories, including deleted ones that can still come back."""
    repos: list[RepoUsage]


class KeySet(Model):
    keys: list[Key]


class Revocations(Model):
    items: list[Revocation]
    latest: int
    """The serial of the newest revocation. It falls only if the catalog is restored."""


class ManifestItem(Model):
    path: str
    sha256: str
    size: int
    status: Literal["pending", "ready", "no_text", "encrypted", "unsupported", "failed"] | str
    """`no_text` is for empty documents, pictures without words, and scans while the server has no OCR."""
    reason: str | None = None
    """Why there is no text, or what may be missing from it or wrong in it."""
    ocr: str | None = None
    """Present if the document has scans or is an image. It is `pending` until OCR has read them, and then `done`. It is `unavailable` while the server lacks tesseract."""
    text_path: str | None = None
    """Where a checkout keeps the text of a `ready` document."""
    text_size: int | None = None
    text_sha256: str | None = None
    """The hash of the text, which changes when OCR or a new release adds to it."""
    truncated: bool = False
    metadata: DocumentMetadata


class Unread(Model):
    """Documents that could not be read, or not to their end, and then text files whose letters are a guess. With any, the answer may be partial. Every page of a search lists the documents, but only the text files that it searched."""

    count: int
    items: list[UnreadDocument]
    """The first 20."""


class Change(Model):
    """
    - `put` takes one of `text`, `base64` and `lfs`, and optionally `mode`. With `keep`, it sends only the part that changed.
    - `append` takes `text` or `base64`, and creates a missing file. `text` starts on a line of its own, and `base64` is added byte for byte.
    - `edit` replaces `old`, which must occur once, with `new`. Line ends and Unicode normal form do not count in finding it.
      With a `base`, it edits that version's text, and the result is merged as a `put` is.
      In a Word file it replaces visible text, and keeps the formatting.
    - `set_cells` takes `cells`, and sets them in a workbook. With a `base`, it sets them in that version, and the result is merged
      as a `put` is. Without one, it may fill only empty cells.
    - `move` takes `to`, moves a file or a folder, and never overwrites.
    - `delete` removes a file or a folder.

    An append's `text` and an edit's `new` take the file's line ends and normal form. In a file that is not UTF-8,
    they and `old` must be ASCII, or the change breaks the rule `encoding`.

    """

    model_config = ConfigDict(
        extra="forbid",
    )
    op: Literal["put", "append", "edit", "set_cells", "move", "delete"] | str
    path: str
    base: int | None = None
    """The version that this path was read at, if not the submit's."""
    text: str | None = None
    base64: str | None = None
    lfs: LfsObject | None = None
    mode: Literal["file", "executable", "symlink"] | str | None = None
    """If absent, a file keeps its mode. A link's content is its target."""
    keep: Keep | None = None
    base_text: str | None = None
    """The text that a `put` started from, if that is not the file at its `base`. After a put that was `merged`, its author has not seen the result. To write again without reading, send that put's text here, and the version that it made as `base`."""
    in_place: bool | None = None
    """Makes a `put` a conflict if someone has moved the file since `base`. Otherwise the put follows the file."""
    old: str | None = None
    new: str | None = None
    to: str | None = None
    cells: list[CellEdit] | None = None
    choices: Choices | None = None


class TreePage(Model):
    items: list[TreeItem]
    next: str | None = None
    total: int | None = None
    """With `sorted`, the number of items on all pages."""


class LfsTransfer(Model):
    oid: str
    size: int
    authenticated: bool = False
    actions: dict[str, LfsAction] | None = None
    """Keyed by the operation."""
    error: LfsError | None = None


class HistoryPage(Model):
    items: list[HistoryItem]
    next: str | None = None


class RunPage(Model):
    version: int
    items: list[RunSummary]
    next: str | None = None
    unseen: int | None = None
    """The sum over all pages."""
    activity: Annotated[list[Activity], Field(validate_default=True)] = []
    """The versions of the last 31 days, for each quarter of an hour that has any, newest first."""


class FileDiff(Model):
    op: str
    """`add`, `modify`, `delete` or `move`."""
    path: str
    from_: Annotated[str | None, Field(alias="from")] = None
    """Where a moved file was."""
    kind: str
    """`text`, `document` (compared by cells, paragraphs or slides, or else by parsed text) or `binary`."""
    added: int
    removed: int
    patch: str | None = None
    """Unified hunks, without file headers. A file that is neither UTF-8 nor UTF-16 is shown as Windows-1252."""
    changes: Annotated[list[DocumentChange], Field(validate_default=True)] = []
    """What changed in a workbook, a Word file or a presentation. The patch shows the same, for people."""
    words: Annotated[list[WordRange], Field(validate_default=True)] = []
    """The words that changed where lines replaced other lines, in the patch's order. A word that only moved to another line is not among them. Lines that were only added or only removed have none."""
    note: str | None = None
    """What the patch does not show: why it is missing or cut, that its letters are a guess, or that the mode, the encoding, the byte order mark, line ends or the Unicode normal form changed."""


class BlameLine(Model):
    line: int
    text: str
    version: int
    user: str
    agent: str | None = None
    run: str | None = None
    time: AwareDatetime
    guessed: bool = False
    """The file is not UTF-8, and the line has letters that are shown as Windows-1252."""
    or_earlier: bool = False
    """The line may be older: the versions that would tell were compacted."""
    parts: Annotated[list[BlamePart], Field(validate_default=True)] = []
    """Who wrote what on the line, in order. It is absent if one version wrote all of it."""


class SheetCellPage(Model):
    version: int
    items: list[SheetCell]
    next: str | None = None
    """The cursor of the next page. It is absent on the last."""
    sheets: Annotated[list[Sheet], Field(validate_default=True)] = []
    """All the workbook's sheets, whatever the range."""


class MergeResult(Model):
    base64: str | None = None
    """The merged file. It is absent if there is a conflict."""
    kept_both: bool = False
    """Both sides added rows or paragraphs at one place. All were kept, theirs first."""
    conflict: PathConflict | None = None


class PurgeResult(Model):
    """A path that has a text to purge is shown with `[purged]`, and can be named like that."""

    dry_run: bool
    version: int | None = None
    """The version that records the purge."""
    erased: bool
    """Whether the content is gone from the server's storage too."""
    removed: list[str]
    """Every path that a purged file has had."""
    edited: list[str]
    """The files in which some version has a text replaced."""
    renamed: list[str]
    """The files whose paths have a text replaced."""
    messages: int
    """How many messages have a text replaced."""
    blockers: list[PurgeFinding]
    """What would keep a copy. Each file must be in `paths` or in `keep`."""
    kept: list[PurgeFinding]
    """The files that would be `blockers` but for `keep`."""
    unread: list[PurgeFinding]
    """The files that could not be searched in full. They stay."""
    notes: list[str]
    """Sentences that the owner must read."""


class WriteResult(Model):
    version: int
    """The new version, or the head if nothing changed."""
    commit: str
    tree: str
    changed: bool
    """Whether any file changed or, in a dry run, would. If none did, no version was made, except to record an undo or a revert."""
    merged: list[str]
    """Paths whose result also holds someone else's change."""
    kept_both: list[str] = []
    """Paths in which you and someone else inserted at the same place. Both insertions were kept, theirs first."""
    left_in_place: Annotated[list[LeftInPlace], Field(validate_default=True)] = []
    """What an undo or a revert did not remove, because someone else has written under it."""
    verbatim: bool = False
    """The new version is the submit's `base` with exactly its changes, so its author need fetch nothing: no version came between, nothing was moved to LFS, and no `.gitattributes` changed. A resend may leave it out."""
    compaction_needed: bool = False
    """What `GET /compaction` would say."""
    dry_run: bool = False
    changes: Annotated[list[PathChange], Field(validate_default=True)] = []
    """What a restore, revert or undo changed, or what any dry run would change."""
    skipped: Annotated[list[PathConflict], Field(validate_default=True)] = []
    """What `skip_conflicts` left as it is."""
    diffs: Annotated[list[FileDiff], Field(validate_default=True)] = []
    """If a dry run asked for them, the next 20 of `changes` as `GET /diff` would show them afterwards."""


class Answer(Model):
    answer: str
    """Plain text that a model wrote. Unless `answered`, it says that the files do not answer the question."""
    answered: bool
    """Whether there is an answer with at least one citation."""
    citations: list[Citation]
    dropped_citations: int | None = None
    """Quotes that the model gave, but that are not on the pages that it named."""
    version: int
    unread: Unread
    usage: AskUsage


class ManifestPage(Model):
    items: list[ManifestItem]
    next: str | None = None


class SearchPage(Model):
    items: list[SearchHit]
    next: str | None = None
    unread: Unread


class Exploration(Model):
    items: list[Excerpt]
    unmatched: list[str] = []
    """The question's names and years that matched no document. With any, the excerpts may be about something else."""
    unread: Unread


class Outcome(Model):
    status: Literal["landed", "not_landed", "unknown"] | str
    """`landed` comes with the write's `result`, which after a day lists no merged files. `unknown` needs `any_user`: some of the versions are from a release that did not record user ids, so their keys cannot be compared."""
    result: WriteResult | None = None


class Submission(Model):
    model_config = ConfigDict(
        extra="forbid",
    )
    base: int | None = None
    """The version that was read. Without one, changes apply to the head, where a `put` over an existing file, or a `delete`, is a `conflict`."""
    message: str | None = None
    on_stale: OnStale | None = None
    reads: list[str] | None = None
    """Files or folders that the work relied on. A change to one since `base` is a conflict."""
    changes: list[Change]
    """Applied in order."""
    allow_mass_delete: bool | None = None
    dry_run: bool | None = None
    """Checks the changes and answers as a real submit would, but stores nothing. LFS objects need not have been uploaded, and the `Idempotency-Key` is ignored."""
    repo_id: str | None = None
    """Gives `history_changed` if the name now means another repository."""
    base_tree: str | None = None
    """Gives `history_changed` if version `base` has another tree."""
    authored_at: AwareDatetime | None = None
    """When imported work was first done. History's `time` is always the server's."""


class LfsBatchReply(Model):
    transfer: str
    objects: list[LfsTransfer]


class DiffPage(Model):
    from_: Annotated[int, Field(alias="from")]
    """-1 when version 0 is compared with nothing."""
    to: int
    items: list[FileDiff]
    next: str | None = None


class BlamePage(Model):
    items: list[BlameLine]
    next: str | None = None


class Problem(Model):
    status: int
    title: str
    code: str
    """Stable. Each response lists its codes, and more may be added."""
    detail: str
    """The cause."""
    hint: str
    """The next step, in the API's terms. A client can word its own from the other members."""
    head: Head | None = None
    """With `stale_base`, `conflict`, `base_compacted` and `history_changed`."""
    changed_paths: list[str] = []
    """With `stale_base`, the first 1,000 paths changed since the base."""
    conflicts: Annotated[list[PathConflict], Field(validate_default=True)] = []
    violations: Annotated[list[Violation], Field(validate_default=True)] = []
    oldest_version: int | None = None
    """With `base_compacted` and `version_compacted`."""
    users: list[str] = []
    """With `invalid_request` from an undo, the users who each have a run with that id."""
    agents: list[str] = []
    """With `invalid_request` from an undo, the agents that each have a run with that id."""
    preview: WriteResult | None = None
    """With `stale_base` from an undo or a revert, what a dry run gives now."""
    missing: str | None = None
    """With `not_found`, what is not there, if it is a `project`, `repo`, `member` or `cell`. More may be added."""
    undelete_until: AwareDatetime | None = None
    """With a `missing` repository that was deleted, how long an owner can bring it back."""
    see_spec: bool = False
    """The hint only refers to this document, so it is of no use to someone who does not write requests."""
