package control

import (
	"cmp"
	"context"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

// CreateProject adds a project that the caller owns, with its first repository.
func (s *Service) CreateProject(ctx context.Context, c Caller, name string) (models.Project, error) {
	if err := cmp.Or(c.checkNotAgent(), CheckName("project", name)); err != nil {
		return models.Project{}, err
	}
	if c.user.Guest {
		return models.Project{}, problem.New(problem.Forbidden, "%s needs an administrator's leave to create projects", c.user.Name).
			WithHint("Ask an administrator to allow it, or to create the project and make you its owner.")
	}
	return update(ctx, s, func(tx *catalog.Tx) (models.Project, error) {
		if err := c.checkProjectNameFree(tx, name); err != nil {
			return models.Project{}, err
		}
		project := catalog.Project{ID: newID("p"), Name: name, CreatedAt: s.now()}
		tx.Projects().Put(project.ID, project)
		tx.LiveProjects().Put(name, project.ID)
		tx.ProjectsByName().Put(nameKey(project), project.ID)
		s.record(tx, c, project.ID, "project.create", name)
		if err := s.join(tx, c, project, rights{role: catalog.Owner}); err != nil {
			return models.Project{}, err
		}
		_, err := s.addRepo(tx, c, project, firstRepo, catalog.FilesRepo)
		return c.showProject(projectAccess{project, catalog.Owner}), err
	})
}

func nameKey(project catalog.Project) string { return catalog.Key(project.Name, project.ID) }

// GetProject returns a project with the caller's role in it.
func (s *Service) GetProject(ctx context.Context, c Caller, name string) (models.Project, error) {
	return view(ctx, s, func(tx *catalog.Tx) (models.Project, error) {
		project, err := c.visibleProject(tx, name)
		return c.showProject(project), err
	})
}

// ListProjects lists by name the projects that the caller can see or, if deleted is true, those
// that they could undelete.
func (s *Service) ListProjects(ctx context.Context, c Caller, deleted bool, paging Paging) (Page[models.Project], error) {
	return view(ctx, s, func(tx *catalog.Tx) (Page[models.Project], error) {
		return list(c.projectIndex(tx), paging, func(_, id string) (models.Project, bool) {
			role := c.roleIn(tx, id)
			if role == "" {
				return models.Project{}, false
			}
			project, found := tx.Projects().Get(id)
			if deleted {
				return c.showProject(projectAccess{project, role}), s.canUndelete(project) && role == catalog.Owner && !c.isAgent()
			}
			return c.showProject(projectAccess{project, role}), found && project.DeletedAt.IsZero()
		})
	})
}

// projectIndex returns the smallest index that has every project which the caller can see.
func (c Caller) projectIndex(tx *catalog.Tx) catalog.Table[string] {
	if c.user.Admin {
		return tx.ProjectsByName()
	}
	return tx.Memberships(c.user.Name)
}

// DeleteProject hides a project and frees its names. Sweep removes it permanently once the undelete
// window has passed.
func (s *Service) DeleteProject(ctx context.Context, c Caller, name string) error {
	return s.config.Catalog.Update(ctx, func(tx *catalog.Tx) error {
		project, err := c.ownedProject(tx, name)
		if err != nil {
			return err
		}
		if name != project.Name {
			// Whoever uses the old name may think that it is another project.
			return problem.New(problem.Conflict, "%s is now called %s", name, project.Name).WithHint("To delete that project, use its present name.")
		}
		s.record(tx, c, project.ID, "project.delete", name)
		for _, former := range project.FormerNames {
			tx.LiveProjects().Delete(former)
		}
		project.DeletedAt = s.now()
		tx.Projects().Put(project.ID, project.Project)
		tx.LiveProjects().Delete(name)
		tx.Deletions().Put(project.ID, project.DeletedAt)
		s.endCredentials(tx, project.ID)
		return nil
	})
}

// showProject converts a project for the API. For an agent token, it reports the role that the
// token's rights amount to.
func (c Caller) showProject(project projectAccess) models.Project {
	role := project.role
	if c.token.ReadOnly {
		role = catalog.Reader
	} else if c.isAgent() && role == catalog.Owner {
		role = catalog.Writer
	}
	return models.Project{
		ID: project.ID, Name: project.Name, FormerNames: project.FormerNames, Role: models.Role(role),
		CreatedAt: project.CreatedAt, DeletedAt: optional(project.DeletedAt),
	}
}
