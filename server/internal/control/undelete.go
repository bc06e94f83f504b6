package control

import (
	"cmp"
	"context"
	"strings"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

// UndeleteProject brings back the caller's last deleted project of that name.
func (s *Service) UndeleteProject(ctx context.Context, c Caller, name string) (models.Project, error) {
	if err := c.checkNotAgent(); err != nil {
		return models.Project{}, err
	}
	return update(ctx, s, func(tx *catalog.Tx) (models.Project, error) {
		var last catalog.Project
		prefix := catalog.Key(name, "")
		for key, id := range c.projectIndex(tx).After(prefix) {
			if !strings.HasPrefix(key, prefix) {
				break
			}
			if project, _ := tx.Projects().Get(id); s.canUndelete(project) && project.DeletedAt.After(last.DeletedAt) {
				last = project
			}
		}
		if last.ID == "" {
			return models.Project{}, noDeletedProject(name)
		}
		return c.undelete(tx, last, name)
	})
}

// UndeleteProjectByID brings back one deleted project. With an empty name, it keeps the one that it had.
func (s *Service) UndeleteProjectByID(ctx context.Context, c Caller, id, name string) (models.Project, error) {
	if err := c.checkNotAgent(); err != nil {
		return models.Project{}, err
	}
	return update(ctx, s, func(tx *catalog.Tx) (models.Project, error) {
		project, _ := tx.Projects().Get(id)
		if !s.canUndelete(project) || c.roleIn(tx, id) == "" {
			return models.Project{}, noDeletedProject(id)
		}
		return c.undelete(tx, project, cmp.Or(name, project.Name))
	})
}

func noDeletedProject(nameOrID string) error {
	return problem.New(problem.NotFound, "there is no deleted project %s that this token can see", quote(nameOrID)).
		WithHint("List the deleted projects to see which can still come back.")
}

func (s *Service) canUndelete(project catalog.Project) bool {
	return !project.DeletedAt.IsZero() && s.now().Sub(project.DeletedAt) < s.config.UndeleteWindow
}

func (c Caller) undelete(tx *catalog.Tx, project catalog.Project, name string) (models.Project, error) {
	if err := cmp.Or(projectAccess{project, c.roleIn(tx, project.ID)}.checkOwner(), CheckName("project", name)); err != nil {
		return models.Project{}, err
	}
	if _, taken := tx.LiveProjects().Get(name); taken {
		return models.Project{}, problem.New(problem.AlreadyExists, "another project is now called %q", name).
			WithHint("Bring back the project with the id %s under another name.", project.ID)
	}
	if name != project.Name {
		project = rename(tx, project, name)
	}
	project.DeletedAt = time.Time{}
	tx.Projects().Put(project.ID, project)
	tx.LiveProjects().Put(name, project.ID)
	tx.Deletions().Delete(project.ID)
	shown := c.showProject(projectAccess{project, catalog.Owner})
	// The project's last owner may have been deleted meanwhile. If so, the caller becomes its
	// owner.
	for _, role := range tx.Members(project.ID).All() {
		if role == catalog.Owner {
			return shown, nil
		}
	}
	return shown, c.join(tx, project, catalog.Owner)
}

// rename changes a project's name in the indexes and in its tokens, and returns the project for the
// caller to store.
func rename(tx *catalog.Tx, project catalog.Project, name string) catalog.Project {
	oldKey := nameKey(project)
	project.Name = name
	tx.ProjectsByName().Delete(oldKey)
	tx.ProjectsByName().Put(nameKey(project), project.ID)
	for user := range tx.Members(project.ID).All() {
		tx.Memberships(user).Delete(oldKey)
		tx.Memberships(user).Put(nameKey(project), project.ID)
	}
	for _, holder := range []string{agentTokens(project.ID), invitations(project.ID)} {
		for _, hash := range tx.HeldTokens(holder).All() {
			if token, found := tx.Tokens().Get(hash); found {
				token.Project = name
				tx.Tokens().Put(hash, token)
			}
		}
	}
	return project
}
