package control

import (
	"cmp"
	"context"
	"slices"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/audit"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

// maxFormerNames keeps one project from holding many names that others may want.
const maxFormerNames = 10

// RenameProject gives a project another name. The old one still leads to it, so that checkouts, remotes and
// links keep working, and so that nobody else can take the name and receive what they send.
func (s *Service) RenameProject(ctx context.Context, c Caller, oldName, name string) (models.Project, error) {
	return update(ctx, s, func(tx *catalog.Tx) (models.Project, error) {
		project, err := c.ownedProject(tx, oldName)
		if err := cmp.Or(err, CheckName("project", name)); err != nil || name == project.Name {
			return c.showProject(project), err
		}
		if i := slices.Index(project.FormerNames, name); i >= 0 {
			project.FormerNames = slices.Delete(project.FormerNames, i, i+1)
		} else if err := c.checkProjectNameFree(tx, name); err != nil {
			return models.Project{}, err
		}
		if len(project.FormerNames) == maxFormerNames {
			return models.Project{}, problem.New(problem.Conflict, "%s already has %d former names", project.Name, maxFormerNames).
				WithHint("Release one of them first.")
		}
		s.record(tx, c, project.ID, "project.rename", name, nameChange(project.Name, name)...)
		project.FormerNames = append(project.FormerNames, project.Name)
		project.Project = rename(tx, project.Project, name)
		tx.Projects().Put(project.ID, project.Project)
		tx.LiveProjects().Put(name, project.ID)
		return c.showProject(project), nil
	})
}

// ReleaseProjectName stops a former name from leading to a project, and lets anyone take it.
func (s *Service) ReleaseProjectName(ctx context.Context, c Caller, name, former string) error {
	return s.config.Catalog.Update(ctx, func(tx *catalog.Tx) error {
		project, err := c.ownedProject(tx, name)
		if err != nil {
			return err
		}
		i := slices.Index(project.FormerNames, former)
		if i < 0 {
			return problem.New(problem.NotFound, "%s is not a former name of %s", quote(former), project.Name).
				WithHint("Only a name that the project had before a rename can be released.")
		}
		project.FormerNames = slices.Delete(project.FormerNames, i, i+1)
		tx.Projects().Put(project.ID, project.Project)
		tx.LiveProjects().Delete(former)
		s.endCredentials(tx, naming(project.ID, former))
		s.record(tx, c, project.ID, "project.release", former)
		return nil
	})
}

func (c Caller) checkProjectNameFree(tx *catalog.Tx, name string) error {
	if _, taken := tx.LiveProjects().Get(name); !taken {
		return nil
	}
	// Only a member may learn what the project is called now.
	if holder, err := c.visibleProject(tx, name); err == nil && holder.Name != name {
		return problem.New(problem.AlreadyExists, "%q is a former name of %s, and still leads there", name, holder.Name).
			WithHint("Choose another name, or have an owner of %s release this one.", holder.Name)
	}
	return nameTaken("project", name)
}

func nameChange(from, to string) []audit.Change {
	if from == to {
		return nil
	}
	return []audit.Change{{Field: "name", From: from, To: to}}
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
