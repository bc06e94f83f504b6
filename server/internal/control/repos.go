package control

import (
	"cmp"
	"context"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/audit"
	"bothy.example/bothy/server/internal/control/catalog"
)

// firstRepo is the repository that every project is created with.
const firstRepo = "files"

// CreateRepo places a repository in a cell, which creates it on its first request.
func (s *Service) CreateRepo(ctx context.Context, c Caller, name string, request models.CreateRepoRequest) (models.Repository, error) {
	return update(ctx, s, func(tx *catalog.Tx) (models.Repository, error) {
		project, err := c.ownedProject(tx, name)
		if err != nil {
			return models.Repository{}, err
		}
		repo, err := s.addRepo(tx, c, project.Project, request.Name, cmp.Or(catalog.RepoKind(request.Kind), catalog.FilesRepo))
		return showRepo(project, repo), err
	})
}

func (s *Service) addRepo(tx *catalog.Tx, c Caller, project catalog.Project, name string, kind catalog.RepoKind) (catalog.Repo, error) {
	if err := CheckName("repository", name); err != nil {
		return catalog.Repo{}, err
	}
	if _, taken := tx.Repos(project.ID).Get(name); taken {
		return catalog.Repo{}, nameTaken("repository", project.Name+"/"+name)
	}
	if err := s.checkNameIsInNoReadPath(tx, project.ID, name); err != nil {
		return catalog.Repo{}, err
	}
	cell, err := s.chooseCell(tx)
	if err != nil {
		return catalog.Repo{}, err
	}
	repo := catalog.Repo{ID: newID("r"), Name: name, Kind: kind, Cell: cell, CreatedBy: c.user.Name, CreatorID: c.user.ID, CreatedAt: s.now()}
	tx.Repos(project.ID).Put(name, repo)
	s.record(tx, c, project.ID, "repo.create", name, audit.Change{Field: "kind", To: string(kind)})
	s.revokeTokensForName(tx, c, project, name, time.Time{})
	return repo, nil
}

// ListRepos lists by name a project's repositories that the caller may read.
func (s *Service) ListRepos(ctx context.Context, c Caller, name string, paging Paging) (Page[models.Repository], error) {
	return view(ctx, s, func(tx *catalog.Tx) (Page[models.Repository], error) {
		project, err := c.visibleProject(tx, name)
		if err != nil {
			return Page[models.Repository]{}, err
		}
		readable := c.readReach(tx, project.ID)
		return list(tx.Repos(project.ID), paging, func(_ string, repo catalog.Repo) (models.Repository, bool) {
			return showRepo(project, repo), readable.hasRepo(repo.Name)
		})
	})
}

func showRepo(project projectAccess, repo catalog.Repo) models.Repository {
	return models.Repository{
		ID: repo.ID, Project: project.Name, Name: repo.Name, Kind: models.RepoKind(repo.Kind), Cell: repo.Cell,
		CreatedAt: repo.CreatedAt, DeletedAt: optional(repo.DeletedAt),
	}
}
