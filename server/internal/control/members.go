package control

import (
	"context"
	"slices"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/audit"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

// ListMembers lists a project's members by name.
func (s *Service) ListMembers(ctx context.Context, c Caller, name string, paging Paging) (Page[models.Member], error) {
	return view(ctx, s, func(tx *catalog.Tx) (Page[models.Member], error) {
		project, err := c.visibleProject(tx, name)
		if err != nil {
			return Page[models.Member]{}, err
		}
		return list(tx.Members(project.ID), paging, func(user string, role catalog.Role) (models.Member, bool) {
			return models.Member{User: user, Role: models.Role(role)}, true
		})
	})
}

// SetMember adds a member or changes their role, which also limits what their agents may do.
func (s *Service) SetMember(ctx context.Context, c Caller, name string, member models.Member) error {
	return s.config.Catalog.Update(ctx, func(tx *catalog.Tx) error {
		project, err := c.ownedProject(tx, name)
		if err != nil {
			return err
		}
		if _, err := findUser(tx, member.User); err != nil {
			return err
		}
		if catalog.Role(member.Role) != catalog.Owner {
			if err := checkOwnerRemains(tx, project.Project, member.User); err != nil {
				return err
			}
		}
		if current, _ := tx.Members(project.ID).Get(member.User); rank(catalog.Role(member.Role)) < rank(current) {
			s.endCredentials(tx, membership(project.ID, member.User))
		}
		s.putMember(tx, c, project.Project, member.User, catalog.Role(member.Role))
		return nil
	})
}

// RemoveMember ends a membership, and revokes the member's agent tokens and invitations. Members
// may remove themselves.
func (s *Service) RemoveMember(ctx context.Context, c Caller, name, user string) error {
	return s.config.Catalog.Update(ctx, func(tx *catalog.Tx) error {
		project, err := c.memberProject(tx, name)
		if err == nil && user != c.user.Name {
			err = project.checkOwner()
		}
		if err != nil {
			return err
		}
		if _, found := tx.Members(project.ID).Get(user); !found {
			return problem.New(problem.NotFound, "%s is not a member of %s", quote(user), name).
				WithHint("See the list of the project's members.").WithFacts(models.Problem{Missing: "member"})
		}
		return s.dropMember(tx, c, project.Project, user)
	})
}

// join makes the caller a member. It looks them up again first, since they may just have been deleted.
func (s *Service) join(tx *catalog.Tx, c Caller, project catalog.Project, role catalog.Role) error {
	if user, _ := tx.Users().Get(c.user.Name); user.ID != c.user.ID {
		return unknownToken()
	}
	s.putMember(tx, c, project, c.user.Name, role)
	return nil
}

// rank orders roles by their rights. No role at all ranks lowest.
func rank(role catalog.Role) int {
	return slices.Index([]catalog.Role{catalog.Reader, catalog.Writer, catalog.Owner}, role)
}

func (s *Service) putMember(tx *catalog.Tx, c Caller, project catalog.Project, user string, role catalog.Role) {
	if before, found := tx.Members(project.ID).Get(user); !found {
		s.record(tx, c, project.ID, "member.add", user, audit.Change{Field: "role", To: string(role)})
	} else if before != role {
		s.record(tx, c, project.ID, "member.change", user, audit.Change{Field: "role", From: string(before), To: string(role)})
	}
	tx.Members(project.ID).Put(user, role)
	tx.Memberships(user).Put(nameKey(project), project.ID)
}

func (s *Service) dropMember(tx *catalog.Tx, c Caller, project catalog.Project, user string) error {
	if err := checkOwnerRemains(tx, project, user); err != nil {
		return err
	}
	role, _ := tx.Members(project.ID).Get(user)
	s.record(tx, c, project.ID, "member.remove", user, audit.Change{Field: "role", From: string(role)})
	tx.Members(project.ID).Delete(user)
	tx.Memberships(user).Delete(nameKey(project))
	s.endCredentials(tx, membership(project.ID, user))
	theirs := func(token catalog.Token) bool { return token.User == user }
	s.deleteTokens(tx, agentTokens(project.ID), theirs)
	s.deleteTokens(tx, invitations(project.ID), theirs)
	return nil
}

func checkOwnerRemains(tx *catalog.Tx, project catalog.Project, leaving string) error {
	if role, _ := tx.Members(project.ID).Get(leaving); role != catalog.Owner || !project.DeletedAt.IsZero() {
		return nil
	}
	for user, role := range tx.Members(project.ID).All() {
		if role == catalog.Owner && user != leaving {
			return nil
		}
	}
	return problem.New(problem.Conflict, "%s is the only owner of %s", leaving, project.Name).
		WithHint("Make someone else an owner first, or delete the project.")
}
