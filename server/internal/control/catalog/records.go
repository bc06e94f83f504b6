package catalog

import (
	"time"

	"bothy.example/bothy/server/internal/audit"
)

// The types in this file are a stored format: their JSON encoding must not change. They are
// separate from the API's generated types so that an edit to the spec cannot change it.

// AdminName is the first user, who cannot be deleted.
const AdminName = "admin"

// The journal treats these tables specially.
const (
	users       = "user"
	signingKeys = "key"
	heartbeats  = "seen"
	tokenUses   = "used"
	bookmarks   = "bookmark"
)

// Role is what a member may do in a project.
type Role string

// The roles, from the fewest rights to the most.
const (
	Reader Role = "reader"
	Writer Role = "writer"
	Owner  Role = "owner"
)

// RepoKind decides which contract a new repository starts with.
type RepoKind string

// The kinds of repository.
const (
	FilesRepo     RepoKind = "files"
	KnowledgeRepo RepoKind = "knowledge"
)

// User is a person or a service.
type User struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Admin     bool      `json:"admin,omitempty"`
	CreatedAt time.Time `json:"created_at"`
	// Guest keeps the user from creating projects.
	Guest bool `json:"guest,omitempty"`
	// Password is a hash, if the user has a password.
	Password string   `json:"password,omitempty"`
	OIDC     Identity `json:"oidc,omitzero"`
}

// Identity is a person at an OpenID Connect provider.
type Identity struct {
	Issuer  string `json:"issuer"`
	Subject string `json:"subject"`
	// Label is only for showing. It is the address or name that the provider gave at first.
	Label string `json:"label"`
}

// Project is a set of repositories that share their members.
type Project struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	CreatedAt time.Time `json:"created_at"`
	DeletedAt time.Time `json:"deleted_at,omitzero"`
	// FormerNames still lead to the project, unless it is deleted.
	FormerNames []string `json:"former_names,omitempty"`
}

// Repo is a repository, with the cell that stores it.
type Repo struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Kind      RepoKind  `json:"kind"`
	Cell      string    `json:"cell"`
	CreatedBy string    `json:"created_by"`
	CreatorID string    `json:"creator_id,omitempty"`
	CreatedAt time.Time `json:"created_at"`
	DeletedAt time.Time `json:"deleted_at,omitzero"`
}

// Bookmark is how far a person has read a repository's history.
type Bookmark struct {
	Seen int64 `json:"seen"`
	// Since is what Seen was before the visit in which it was last set, At that time.
	Since int64     `json:"since"`
	At    time.Time `json:"at"`
	First bool      `json:"first,omitempty"`
}

// TokenKind says what a secret can be used for.
type TokenKind string

// The kinds of token.
const (
	UserToken  TokenKind = "user"
	AgentToken TokenKind = "agent"
	Session    TokenKind = "session"
	SignInCode TokenKind = "signin"
	Approval   TokenKind = "approval"
	Invitation TokenKind = "invitation"
	CellToken  TokenKind = "cell"
	// An application that a person has connected gets these three. Their Parent is its agent token.
	OAuthCode    TokenKind = "code"
	OAuthAccess  TokenKind = "access"
	OAuthRefresh TokenKind = "refresh"
	// FileLink lets its holder move one file, as its Parent.
	FileLink TokenKind = "link"
)

// OAuth is what an application must show to exchange a code or a refresh token.
type OAuth struct {
	ClientID    string `json:"client_id"`
	RedirectURI string `json:"redirect_uri,omitempty"`
	Challenge   string `json:"challenge,omitempty"`
	// Spent marks one that has been exchanged. It is kept, since a second use shows that it was stolen.
	Spent bool `json:"spent,omitempty"`
}

// Token is the record of a secret. Only the secret's hash is stored.
type Token struct {
	ID   string    `json:"id"`
	Hash string    `json:"hash"`
	Kind TokenKind `json:"kind"`
	// Holder is the key of the list in HeldTokens that has this token, such as a user's tokens or a
	// project's invitations.
	Holder    string    `json:"holder"`
	UserID    string    `json:"user_id"`
	User      string    `json:"user"`
	Label     string    `json:"label,omitempty"`
	CreatedAt time.Time `json:"created_at"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`

	// ProjectID and Project are set on agent tokens and invitations.
	ProjectID  string   `json:"project_id,omitempty"`
	Project    string   `json:"project,omitempty"`
	Agent      string   `json:"agent,omitempty"`
	Run        string   `json:"run,omitempty"`
	ReadOnly   bool     `json:"read_only,omitempty"`
	WritePaths []string `json:"write_paths,omitempty"`
	// ReadPaths is set on an agent token or an invitation that is for only part of its project.
	ReadPaths []string `json:"read_paths,omitempty"`
	// MintedBy has the ids of the agent tokens that a sub-agent's token descends from, the oldest first.
	MintedBy []string `json:"minted_by,omitempty"`
	// Role is the role that an invitation offers.
	Role Role `json:"role,omitempty"`
	// Parent is the hash of the token that this one stands for, such as the one that a session was started with.
	Parent string `json:"parent,omitempty"`
	// Limit is set on a sign-in code that a token with an expiry made, and on its session. Nothing
	// that they create may last longer.
	Limit time.Time `json:"limit,omitzero"`
	// Resets is set on a sign-in code that an administrator made, and on its session until that sets a password.
	Resets bool `json:"resets,omitempty"`
	// First marks a sign-in code that the server printed. It is kept after it expires, to show that none was used.
	First bool `json:"first,omitempty"`
	// SetUp marks the token in a cell's admin.token. Its expiry limits nothing that it creates, and it is kept afterwards, to say why it ended.
	SetUp bool `json:"set_up,omitempty"`

	OAuth OAuth `json:"oauth,omitzero"`
	// Sealed is what a FileLink allows. It is encrypted with the link's own key, so that no file's name outlives a purge here.
	Sealed []byte `json:"sealed,omitempty"`
}

// Cell is a registered cell.
type Cell struct {
	Name   string `json:"name"`
	URL    string `json:"url,omitempty"`
	Closed bool   `json:"closed,omitempty"`
	Repos  int64  `json:"repos"`
	// SeenAt is when the cell gave this URL. Heartbeats has the later signs of life.
	SeenAt time.Time `json:"seen_at"`
	// AuthorsKnown says that every name in the cell's history is a user's or in RetiredNames. Format 1
	// kept no names of deleted users.
	AuthorsKnown bool `json:"authors_known,omitempty"`
}

// SigningKey signs credentials until it is retired.
type SigningKey struct {
	ID        string    `json:"id"`
	Private   []byte    `json:"private"`
	RetiredAt time.Time `json:"retired_at,omitzero"`
}

// Users are keyed by name.
func (tx *Tx) Users() Table[User] { return table[User](tx, users) }

// Identities maps the hash of an issuer and a subject to a user's name.
func (tx *Tx) Identities() Table[string] { return table[string](tx, "identity") }

// RetiredNames has the names of deleted users, which history may still use.
func (tx *Tx) RetiredNames() Table[struct{}] { return table[struct{}](tx, "retired") }

// Projects are keyed by id.
func (tx *Tx) Projects() Table[Project] { return table[Project](tx, "project") }

// LiveProjects maps each name in use, including former names, to a project's id.
func (tx *Tx) LiveProjects() Table[string] { return table[string](tx, "live") }

// ProjectsByName maps Key(name, id) to a project's id. It includes deleted projects.
func (tx *Tx) ProjectsByName() Table[string] { return table[string](tx, "named") }

// Deletions maps the ids of deleted projects to when they were deleted.
func (tx *Tx) Deletions() Table[time.Time] { return table[time.Time](tx, "deleted") }

// Members maps user names to their roles in a project.
func (tx *Tx) Members(projectID string) Table[Role] {
	return table[Role](tx, "member", projectID)
}

// MemberReadPaths has the members who may read only part of a project, by name.
func (tx *Tx) MemberReadPaths(projectID string) Table[[]string] {
	return table[[]string](tx, "readpaths", projectID)
}

// Memberships has the entries of ProjectsByName for the projects that a user is a member of.
func (tx *Tx) Memberships(user string) Table[string] { return table[string](tx, "membership", user) }

// Repos are keyed by name.
func (tx *Tx) Repos(projectID string) Table[Repo] { return table[Repo](tx, "repo", projectID) }

// DeletedRepos are keyed by id. They are not in Repos.
func (tx *Tx) DeletedRepos(projectID string) Table[Repo] {
	return table[Repo](tx, "deleted-repo", projectID)
}

// RepoDeletions maps the id of each deleted repository to its project's.
func (tx *Tx) RepoDeletions() Table[string] { return table[string](tx, "repo-deletion") }

// Audit is one audit log, keyed by the entries' ids. It lacks those that are in TokenAudit.
func (tx *Tx) Audit(log string) Table[audit.Entry] { return table[audit.Entry](tx, "audit", log) }

// TokenAudit has a log's entries about tokens, which are many and are not kept for ever.
func (tx *Tx) TokenAudit(log string) Table[audit.Entry] {
	return table[audit.Entry](tx, "token-audit", log)
}

// TokenUses maps a token's hash to when it was last used. The journal leaves them out.
func (tx *Tx) TokenUses() Table[time.Time] { return table[time.Time](tx, tokenUses) }

// Bookmarks are keyed by user id. The journal leaves them out.
func (tx *Tx) Bookmarks(repoID string) Table[Bookmark] { return table[Bookmark](tx, bookmarks, repoID) }

// Tokens are keyed by hash.
func (tx *Tx) Tokens() Table[Token] { return table[Token](tx, "token") }

// HeldTokens is one list of tokens (see Token.Holder). It maps their ids to their hashes.
func (tx *Tx) HeldTokens(holder string) Table[string] { return table[string](tx, "held", holder) }

// Expiries maps Key(expiry, id) to a token's hash, and so orders tokens by when they expire.
func (tx *Tx) Expiries() Table[string] { return table[string](tx, "expiry") }

// Cells are keyed by name.
func (tx *Tx) Cells() Table[Cell] { return table[Cell](tx, "cell") }

// Heartbeats maps a cell's name to when it was last seen. The journal leaves them out.
func (tx *Tx) Heartbeats() Table[time.Time] { return table[time.Time](tx, heartbeats) }

// Removals has the ids of the repositories that a cell has yet to remove.
func (tx *Tx) Removals(cell string) Table[struct{}] { return table[struct{}](tx, "removal", cell) }

// Revocations maps the serial of each recent revocation, padded with zeros, to its subject.
func (tx *Tx) Revocations() Table[string] { return table[string](tx, "revoked") }

// Counters are keyed by what they count.
func (tx *Tx) Counters() Table[int64] { return table[int64](tx, "counter") }

// SigningKeys are keyed by id. The journal leaves them out.
func (tx *Tx) SigningKeys() Table[SigningKey] { return table[SigningKey](tx, signingKeys) }
