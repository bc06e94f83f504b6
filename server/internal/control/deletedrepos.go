package control

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

// DeleteRepo hides a repository and frees its name. Sweep removes it once the undelete window has passed.
func (s *Service) DeleteRepo(ctx context.Context, c Caller, projectName, name string) error {
	return s.config.Catalog.Update(ctx, func(tx *catalog.Tx) error {
		project, err := c.ownedProject(tx, projectName)
		if err != nil {
			return err
		}
		repo, found := tx.Repos(project.ID).Get(name)
		if !found {
			return s.noRepo(tx, project.Project, name)
		}
		if name == firstRepo {
			return problem.New(problem.Conflict, "every project keeps its repository %q", firstRepo).WithHint("Delete the whole project instead.")
		}
		repo.DeletedAt = s.now()
		tx.Repos(project.ID).Delete(name)
		tx.DeletedRepos(project.ID).Put(repo.ID, repo)
		tx.RepoDeletions().Put(repo.ID, project.ID)
		s.endCredentials(tx, repo.ID)
		s.record(tx, c, project.ID, "repo.delete", name)
		return nil
	})
}

func (s *Service) noRepo(tx *catalog.Tx, project catalog.Project, name string) error {
	missing := problem.New(problem.NotFound, "%s has no repository %s", project.Name, quote(name)).WithFacts(models.Problem{Missing: "repo"})
	if deleted, found := s.deletedRepo(tx, project.ID, name); found {
		missing.Facts.UndeleteUntil = new(deleted.DeletedAt.Add(s.config.UndeleteWindow))
		return missing.WithHint("It was deleted. An owner can undelete it until %s.", missing.Facts.UndeleteUntil.Format(time.RFC3339))
	}
	return missing.WithHint("Check the name. Every project has %s/%s, and others must be created first.", project.Name, firstRepo)
}

// deletedRepo finds a repository that can be undeleted. A name means the last one of that name to be deleted.
func (s *Service) deletedRepo(tx *catalog.Tx, projectID, nameOrID string) (last catalog.Repo, found bool) {
	for id, repo := range tx.DeletedRepos(projectID).All() {
		if (id == nameOrID || repo.Name == nameOrID) && repo.DeletedAt.After(last.DeletedAt) {
			last = repo
		}
	}
	return last, s.inUndeleteWindow(last.DeletedAt)
}

// ListDeletedRepos lists the repositories that an owner could undelete.
func (s *Service) ListDeletedRepos(ctx context.Context, c Caller, name string, paging Paging) (Page[models.Repository], error) {
	return view(ctx, s, func(tx *catalog.Tx) (Page[models.Repository], error) {
		project, err := c.ownedProject(tx, name)
		if err != nil {
			return Page[models.Repository]{}, err
		}
		return list(tx.DeletedRepos(project.ID), paging, func(_ string, repo catalog.Repo) (models.Repository, bool) {
			return showRepo(project, repo), s.inUndeleteWindow(repo.DeletedAt)
		})
	})
}

// UndeleteRepo brings back a deleted repository. With an empty name, it keeps the one that it had.
func (s *Service) UndeleteRepo(ctx context.Context, c Caller, projectName, nameOrID, name string) (models.Repository, error) {
	return update(ctx, s, func(tx *catalog.Tx) (none models.Repository, _ error) {
		project, err := c.ownedProject(tx, projectName)
		if err != nil {
			return none, err
		}
		repo, found := s.deletedRepo(tx, project.ID, nameOrID)
		if !found {
			return none, problem.New(problem.NotFound, "%s has no deleted repository %s", project.Name, quote(nameOrID)).
				WithHint("List the deleted repositories to see which can still come back.")
		}
		name := cmp.Or(name, repo.Name)
		if err := CheckName("repository", name); err != nil {
			return none, err
		}
		if _, taken := tx.Repos(project.ID).Get(name); taken {
			return none, problem.New(problem.AlreadyExists, "another repository is now called %q", name).WithHint("Bring this one back under another name.")
		}
		if err := s.checkNameIsInNoReadPath(tx, project.ID, name); err != nil && name != repo.Name {
			return none, err
		}
		s.record(tx, c, project.ID, "repo.undelete", name, nameChange(repo.Name, name)...)
		var hadNameUntil time.Time
		if name == repo.Name {
			hadNameUntil = repo.DeletedAt
		}
		s.revokeTokensForName(tx, c, project.Project, name, hadNameUntil)
		repo.Name, repo.DeletedAt = name, time.Time{}
		tx.Repos(project.ID).Put(name, repo)
		tx.DeletedRepos(project.ID).Delete(repo.ID)
		tx.RepoDeletions().Delete(repo.ID)
		return showRepo(project, repo), nil
	})
}

// revokeTokensForName is for when a repository takes a name. Tokens name repositories in their paths, so those that
// were made after the repository last had the name were meant for another repository.
func (s *Service) revokeTokensForName(tx *catalog.Tx, c Caller, project catalog.Project, name string, hadNameUntil time.Time) {
	inRepo := func(path string) bool { return path == name || strings.HasPrefix(path, name+"/") }
	for _, hash := range tx.HeldTokens(agentTokens(project.ID)).All() {
		token, _ := tx.Tokens().Get(hash)
		if slices.ContainsFunc(slices.Concat(token.WritePaths, token.ReadPaths), inRepo) && token.CreatedAt.After(hadNameUntil) && !s.expired(token) {
			s.deleteToken(tx, token)
			s.recordToken(tx, c, "revoke", token)
		}
	}
}

// sweepRepos erases the repositories that can no longer be undeleted. One whose cell is down waits for a later sweep.
func (s *Service) sweepRepos(ctx context.Context) error {
	due := map[string][]PlacedRepo{}
	err := s.config.Catalog.View(ctx, func(tx *catalog.Tx) error {
		for id, projectID := range tx.RepoDeletions().All() {
			repo, found := tx.DeletedRepos(projectID).Get(id)
			if !found || s.inUndeleteWindow(repo.DeletedAt) {
				continue
			}
			project, _ := tx.Projects().Get(projectID)
			placed, err := s.placeRepos(tx, "sweep", project, repo)
			if err != nil {
				return err
			}
			due[projectID] = append(due[projectID], placed...)
		}
		return nil
	})
	for projectID, repos := range due {
		for _, repo := range repos {
			err = errors.Join(err, s.sweepRepo(ctx, projectID, repo))
		}
	}
	return err
}

func (s *Service) sweepRepo(ctx context.Context, projectID string, due PlacedRepo) error {
	if err := s.keepAudit(ctx, projectID, due); err != nil {
		return fmt.Errorf("read the audit log of the deleted repository %s: %w", due.ID, err)
	}
	return s.config.Catalog.Update(ctx, func(tx *catalog.Tx) error {
		if repo, found := tx.DeletedRepos(projectID).Get(due.ID); found && !s.inUndeleteWindow(repo.DeletedAt) {
			s.eraseRepo(tx, projectID, repo)
		}
		return nil
	})
}

// eraseRepo forgets a repository, and tells its cell to remove it.
func (s *Service) eraseRepo(tx *catalog.Tx, projectID string, repo catalog.Repo) {
	cell, _ := tx.Cells().Get(repo.Cell)
	cell.Repos--
	tx.Cells().Put(repo.Cell, cell)
	tx.Removals(repo.Cell).Put(repo.ID, struct{}{})
	for user := range tx.Bookmarks(repo.ID).All() {
		tx.Bookmarks(repo.ID).Delete(user)
	}
	// A report that is still on its way would otherwise create the repository again.
	s.endCredentials(tx, repo.ID)
	if repo.DeletedAt.IsZero() {
		tx.Repos(projectID).Delete(repo.Name)
	} else {
		tx.DeletedRepos(projectID).Delete(repo.ID)
		tx.RepoDeletions().Delete(repo.ID)
	}
}
