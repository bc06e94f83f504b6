package control

import (
	"context"

	"golang.org/x/sync/errgroup"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/audit"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

// reportsAtOnce is how many repositories one request asks at the same time.
const reportsAtOnce = 4

// Repos asks repositories for what only their cells know.
type Repos interface {
	Audit(ctx context.Context, repo PlacedRepo, query audit.Query) (models.AuditPage, error)
	Usage(ctx context.Context, repo PlacedRepo) (models.Usage, error)
}

// PlacedRepo is a repository, with the address and the credential at which the control plane reaches it.
type PlacedRepo struct {
	catalog.Repo
	Project, URL, Credential string
}

// placeRepos signs credentials that never leave the servers, and so may be for deleted repositories too.
// The requests that use them count against the token with the given id.
func (s *Service) placeRepos(tx *catalog.Tx, tokenID string, project catalog.Project, repos ...catalog.Repo) ([]PlacedRepo, error) {
	key, err := signingKey(tx)
	if err != nil {
		return nil, err
	}
	placed := make([]PlacedRepo, len(repos))
	for i, repo := range repos {
		grant := access.Grant{
			Repo: grantedRepo(project.ID, project.Name, repo), TokenID: tokenID, Own: true,
			Basis: access.Basis{Subjects: []string{repo.ID}, Serial: lastRevocation(tx)},
		}
		signed, err := key.Sign(grant, repo.Cell, s.now(), s.expiryAfter(s.config.CredentialLifetime))
		if err != nil {
			return nil, err
		}
		cell, _ := tx.Cells().Get(repo.Cell)
		placed[i] = PlacedRepo{repo, project.Name, cell.URL, signed}
	}
	return placed, nil
}

// askEach fails if any repository does, since a report that lacked one would look complete.
func askEach[T any](ctx context.Context, repos []PlacedRepo, ask func(context.Context, PlacedRepo) (T, error)) ([]T, error) {
	answers := make([]T, len(repos))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(reportsAtOnce)
	for i, repo := range repos {
		group.Go(func() (err error) {
			answers[i], err = ask(ctx, repo)
			if err != nil && !problem.Is(err, problem.Overloaded) {
				return problem.New(problem.Unavailable, "the cell %s did not report on %s/%s", repo.Cell, repo.Project, repo.Name).
					WithHint("Try again shortly. If this lasts, tell whoever runs the server.").WithCause(err)
			}
			return err
		})
	}
	return answers, group.Wait()
}

// ProjectUsage says how many bytes each of a project's repositories stores.
func (s *Service) ProjectUsage(ctx context.Context, c Caller, name string) (models.ProjectUsage, error) {
	var total models.ProjectUsage
	repos, err := view(ctx, s, func(tx *catalog.Tx) ([]PlacedRepo, error) {
		project, err := s.ownedOrDeletedProject(tx, c, name)
		if err != nil {
			return nil, err
		}
		total = models.ProjectUsage{Project: project.Name, DeletedAt: optional(project.DeletedAt)}
		return s.placeRepos(tx, c.token.ID, project.Project, tx.AllRepos(project.ID)...)
	})
	if err != nil {
		return total, err
	}
	total.Repos, err = askEach(ctx, repos, func(ctx context.Context, repo PlacedRepo) (models.RepoUsage, error) {
		usage, err := s.config.Repos.Usage(ctx, repo)
		return models.RepoUsage{ID: repo.ID, Name: repo.Name, DeletedAt: optional(repo.DeletedAt), Usage: usage}, err
	})
	for _, repo := range total.Repos {
		total.StoredBytes += repo.Usage.StoredBytes
	}
	return total, err
}

// ownedOrDeletedProject is like ownedProject, but also takes the id of a deleted project.
func (s *Service) ownedOrDeletedProject(tx *catalog.Tx, c Caller, nameOrID string) (projectAccess, error) {
	project, err := s.projectOfTokens(tx, c, nameOrID)
	if err != nil {
		return project, err
	}
	return project, project.checkOwner()
}
