// Package access says what a verified caller may do in one repository.
package access

import (
	"cmp"
	"strings"
	"time"

	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/problem"
)

// Grant is the content of a credential. It tells the Git service everything that it needs to
// authorize a request, so that a cell never has to ask the control plane.
type Grant struct {
	Repo  Repo  `json:"repo"`
	Actor Actor `json:"actor"`
	// UserID is recorded in history, and scopes resend keys.
	UserID string `json:"user_id"`
	// TokenID is the token that the credential was traded for.
	TokenID string `json:"token_id"`
	// FamilyID is set for a sub-agent. It is the first agent token, whose limits all that descend from it share.
	FamilyID string `json:"family_id,omitempty"`
	Write    bool   `json:"write,omitempty"`
	// WritePaths limits Write to these files and folders. Empty means everywhere.
	WritePaths []string `json:"write_paths,omitempty"`
	// ReadPaths limits reading, and so writing too, to these files and folders. Empty means everywhere.
	ReadPaths []string `json:"read_paths,omitempty"`
	// Own allows changing the contract and reading the audit log. An agent never has it.
	Own bool `json:"own,omitempty"`

	Basis Basis `json:"basis,omitzero"`
}

// Repo identifies a repository, with what its cell needs to create it on first use.
type Repo struct {
	ID        string `json:"id"`
	ProjectID string `json:"project_id"`
	Project   string `json:"project"`
	Name      string `json:"name"`
	// Kind is "files" or "knowledge".
	Kind      string    `json:"kind"`
	CreatedBy string    `json:"created_by"`
	CreatorID string    `json:"creator_id,omitempty"`
	CreatedAt time.Time `json:"created_at"`
}

// Actor is the author that history records for a write.
type Actor struct {
	User  string `json:"user"`
	Agent string `json:"agent,omitempty"`
	Run   string `json:"run,omitempty"`
}

// Payer returns the token whose rate limit and share of the server a request uses.
func (g Grant) Payer() string { return cmp.Or(g.FamilyID, g.TokenID) }

// Scope returns what the caller may read. It is nil for the whole repository.
func (g Grant) Scope() *pathrule.Scope { return pathrule.NewScope(g.ReadPaths) }

// Unreadable is the refusal of a path outside ReadPaths.
func (g Grant) Unreadable(path string) error {
	return problem.New(problem.Forbidden, "this token may not read %.300q", path).WithHint("It can read only: %s.", strings.Join(g.ReadPaths, ", "))
}

// CheckGit refuses a caller who may read only part of the repository.
func (g Grant) CheckGit() error {
	if len(g.ReadPaths) > 0 {
		return problem.New(problem.Forbidden, "this token may read only part of %s/%s, and Git cannot leave out the rest", g.Repo.Project, g.Repo.Name).
			WithHint("Use `bothy checkout`, the REST API or the web page.")
	}
	return nil
}

// CheckWrite returns an error if the grant is read-only, or if any of the paths is outside
// WritePaths or ReadPaths.
func (g Grant) CheckWrite(paths ...string) error {
	if !g.Write {
		return problem.New(problem.Forbidden, "this token may only read %s/%s", g.Repo.Project, g.Repo.Name).
			WithHint("Ask an owner of the project for write access.")
	}
	for _, allowed := range [][]string{g.WritePaths, g.ReadPaths} {
		for _, path := range paths {
			if len(allowed) > 0 && !pathrule.WithinAny(path, allowed) {
				return problem.New(problem.Forbidden, "this token may not write %q", path).
					WithHint("Write only within: %s.", strings.Join(allowed, ", "))
			}
		}
	}
	return nil
}

// CheckTag returns an error unless the caller may write the whole repository, all of which a tag keeps.
func (g Grant) CheckTag() error {
	if err := g.CheckWrite(); err != nil || len(g.WritePaths)+len(g.ReadPaths) == 0 {
		return err
	}
	return problem.New(problem.Forbidden, "a tag keeps the whole repository, and this token may write only part of it").WithHint("Ask someone who may write all of it.")
}

// CheckOwn returns an error unless the caller owns the project and is not using an agent token.
func (g Grant) CheckOwn() error {
	if !g.Own {
		return problem.New(problem.Forbidden, "only an owner of %s may do this, and never through an agent token", g.Repo.Project).
			WithHint("Ask an owner of the project.")
	}
	return nil
}
