package control

import (
	"context"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

// ListMembers lists a project's members by name.
func (s *Service) ListMembers(ctx context.Context, c Caller, name string, paging Paging) (Page[models.Member], error) {
	return view(ctx, s, func(tx *catalog.Tx) (Page[models.Member], error) {
		project, err := c.see(tx, name)
		if err != nil {
			return Page[models.Member]{}, err
		}
		return list(tx.Members(project.ID), paging, func(user string, role models.Role) (models.Member, bool) {
			return models.Member{User: user, Role: role}, true
		})
	})
}

// SetMember adds a member or changes their role, and with it what their agents may do.
func (s *Service) SetMember(ctx context.Context, c Caller, name string, member models.Member) error {
	return s.config.Catalog.Update(ctx, func(tx *catalog.Tx) error {
		project, err := c.own(tx, name)
		if err != nil {
			return err
		}
		if _, err := findUser(tx, member.User); err != nil {
			return err
		}
		if member.Role != models.RoleOwner {
			if err := checkOwnerRemains(tx, project.Project, member.User); err != nil {
				return err
			}
		}
		putMember(tx, project.Project, member)
		return nil
	})
}

// RemoveMember ends a membership, with its agent tokens. Members may remove themselves.
func (s *Service) RemoveMember(ctx context.Context, c Caller, name, user string) error {
	return s.config.Catalog.Update(ctx, func(tx *catalog.Tx) error {
		project, err := c.attend(tx, name)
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
		return dropMember(tx, project.Project, user)
	})
}

// join looks the caller up again: had they just been deleted, the next user of that name would be a member.
func (c Caller) join(tx *catalog.Tx, project catalog.Project, role models.Role) error {
	if user, _ := tx.Users().Get(c.user.Name); user.ID != c.user.ID {
		return unknownToken()
	}
	putMember(tx, project, models.Member{User: c.user.Name, Role: role})
	return nil
}

func putMember(tx *catalog.Tx, project catalog.Project, member models.Member) {
	tx.Members(project.ID).Put(member.User, member.Role)
	tx.Memberships(member.User).Put(nameKey(project), project.ID)
}

func dropMember(tx *catalog.Tx, project catalog.Project, user string) error {
	if err := checkOwnerRemains(tx, project, user); err != nil {
		return err
	}
	tx.Members(project.ID).Delete(user)
	tx.Memberships(user).Delete(nameKey(project))
	theirs := func(token catalog.Token) bool { return token.User == user }
	forgetHeld(tx, agentTokens(project.ID), theirs)
	forgetHeld(tx, invitations(project.ID), theirs)
	return nil
}

func checkOwnerRemains(tx *catalog.Tx, project catalog.Project, leaving string) error {
	if role, _ := tx.Members(project.ID).Get(leaving); role != models.RoleOwner || !project.DeletedAt.IsZero() {
		return nil
	}
	for user, role := range tx.Members(project.ID).All() {
		if role == models.RoleOwner && user != leaving {
			return nil
		}
	}
	return problem.New(problem.Conflict, "%s is the only owner of %s", leaving, project.Name).
		WithHint("Make someone else an owner first, or delete the project.")
}
