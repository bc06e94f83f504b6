package control

import (
	"cmp"
	"context"
	"crypto/sha256"
	"strings"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

const tradeCacheBytes = 4 << 20

type tradeKey struct {
	secret        [sha256.Size]byte
	project, repo string
}

type trade struct {
	location models.Location
	revision string
	renewAt  time.Time
	used     []string
}

// Locate returns a repository's cell and a new credential for it. The caller fills in GitURL.
func (s *Service) Locate(ctx context.Context, c Caller, project, repo string) (models.Location, error) {
	return view(ctx, s, func(tx *catalog.Tx) (models.Location, error) { return s.locate(tx, c, project, repo) })
}

// Trade exchanges a token for a credential, as Authenticate followed by Locate would. Proxies call
// it on every request, so it caches the credential for up to half its lifetime. Any change to the
// catalog invalidates the cache, so a revocation takes effect at once.
func (s *Service) Trade(ctx context.Context, secret, project, repo string) (models.Location, error) {
	revision, err := s.config.Catalog.Revision(ctx)
	if err != nil {
		return models.Location{}, err
	}
	key := tradeKey{sha256.Sum256([]byte(secret)), project, repo}
	now := s.now()
	if known, ok := s.trades.Get(key); ok && known.revision == revision && now.Before(known.renewAt) {
		s.noteUse(known.used...)
		return known.location, nil
	}
	var caller Caller
	location, err := view(ctx, s, func(tx *catalog.Tx) (_ models.Location, err error) {
		caller, err = s.authenticate(tx, secret)
		if err != nil {
			return models.Location{}, err
		}
		return s.locate(tx, caller, project, repo)
	})
	if err == nil {
		s.trades.Add(key, trade{location, revision, now.Add(location.ExpiresAt.Sub(now) / 2), caller.used}, len(location.Credential))
	}
	return location, err
}

func (s *Service) visibleRepo(tx *catalog.Tx, project projectAccess, readable reach, repoName string) (catalog.Repo, error) {
	if !readable.hasRepo(repoName) {
		return catalog.Repo{}, problem.New(problem.NotFound, "%s has no repository %s that this token can see", project.Name, quote(repoName)).
			WithHint("It can read only: %s.", cmp.Or(strings.Join(readable.paths, ", "), "nothing")).WithFacts(models.Problem{Missing: "repo"})
	}
	repo, found := tx.Repos(project.ID).Get(repoName)
	if !found {
		return repo, s.noRepo(tx, project.Project, repoName)
	}
	return repo, nil
}

func (s *Service) locate(tx *catalog.Tx, c Caller, projectName, repoName string) (models.Location, error) {
	project, err := c.visibleProject(tx, projectName)
	if err != nil {
		return models.Location{}, err
	}
	readable := c.readReach(tx, project.ID)
	repo, err := s.visibleRepo(tx, project, readable, repoName)
	if err != nil {
		return models.Location{}, err
	}
	key, err := signingKey(tx)
	if err != nil {
		return models.Location{}, err
	}
	cell, _ := tx.Cells().Get(repo.Cell)
	expires := earlier(s.expiryAfter(s.config.CredentialLifetime), c.expiresAt)
	signed, err := key.Sign(c.grant(project, projectName, repo, readable), repo.Cell, s.now(), expires)
	return models.Location{RepoID: repo.ID, Cell: repo.Cell, URL: cell.URL, Credential: signed, ExpiresAt: expires}, err
}

// grant returns the rights that both the user's current role and the token allow. It calls
// the project by the name that the caller used, which may be a former one, since a cell compares that with the URL.
func (c Caller) grant(project projectAccess, projectName string, repo catalog.Repo, readable reach) access.Grant {
	grant := access.Grant{
		Repo:    grantedRepo(project.ID, projectName, repo),
		Actor:   c.actor(),
		UserID:  c.user.ID,
		TokenID: c.token.ID,
		Own:     project.role == catalog.Owner && !c.isAgent(),
		Basis:   c.basis(project.ID, projectName, repo.ID),
	}
	grant.ReadPaths, _ = readable.in(repo.Name)
	if project.role != catalog.Reader && !c.token.ReadOnly && readable.and(c.token.WritePaths).hasRepo(repo.Name) {
		// The cell keeps writes within the read paths too, so those need not be repeated.
		grant.WritePaths, grant.Write = reach{}.and(c.token.WritePaths).in(repo.Name)
	}
	if len(c.token.MintedBy) > 0 {
		grant.FamilyID = c.token.MintedBy[0]
	}
	return grant
}

func grantedRepo(projectID, projectName string, repo catalog.Repo) access.Repo {
	return access.Repo{
		ID: repo.ID, ProjectID: projectID, Project: projectName, Name: repo.Name,
		Kind: string(repo.Kind), CreatedBy: repo.CreatedBy, CreatorID: repo.CreatorID, CreatedAt: repo.CreatedAt,
	}
}
