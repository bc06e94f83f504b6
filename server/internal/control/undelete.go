package control

import (
	"cmp"
	"context"
	"slices"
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
		return s.undelete(tx, c, last, name)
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
		return s.undelete(tx, c, project, cmp.Or(name, project.Name))
	})
}

func noDeletedProject(nameOrID string) error {
	return problem.New(problem.NotFound, "there is no deleted project %s that this token can see", quote(nameOrID)).
		WithHint("List the deleted projects to see which can still come back.")
}

func (s *Service) canUndelete(project catalog.Project) bool {
	return s.inUndeleteWindow(project.DeletedAt)
}

func (s *Service) inUndeleteWindow(deletedAt time.Time) bool {
	return !deletedAt.IsZero() && s.now().Sub(deletedAt) < s.config.UndeleteWindow
}

func (s *Service) undelete(tx *catalog.Tx, c Caller, project catalog.Project, name string) (models.Project, error) {
	if err := cmp.Or(projectAccess{project, c.roleIn(tx, project.ID)}.checkOwner(), CheckName("project", name)); err != nil {
		return models.Project{}, err
	}
	if _, taken := tx.LiveProjects().Get(name); taken {
		return models.Project{}, problem.New(problem.AlreadyExists, "another project is now called %q", name).
			WithHint("Bring back the project with the id %s under another name.", project.ID)
	}
	s.record(tx, c, project.ID, "project.undelete", name, nameChange(project.Name, name)...)
	if name != project.Name {
		project = rename(tx, project, name)
	}
	project.FormerNames = slices.DeleteFunc(project.FormerNames, func(former string) bool {
		_, taken := tx.LiveProjects().Get(former)
		return taken || former == name
	})
	for _, former := range project.FormerNames {
		tx.LiveProjects().Put(former, project.ID)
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
	return shown, s.join(tx, c, project, rights{role: catalog.Owner})
}
