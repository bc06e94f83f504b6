package control

import (
	"context"
	"slices"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/audit"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

// ListMembers lists a project's members by name. A caller with read paths sees only their own user.
func (s *Service) ListMembers(ctx context.Context, c Caller, name string, paging Paging) (Page[models.Member], error) {
	return view(ctx, s, func(tx *catalog.Tx) (Page[models.Member], error) {
		project, err := c.visibleProject(tx, name)
		if err != nil {
			return Page[models.Member]{}, err
		}
		limited := c.readReach(tx, project.ID).limited
		return list(tx.Members(project.ID), paging, func(user string, role catalog.Role) (models.Member, bool) {
			member := rights{role: role}
			// A user's read paths may name more than their agent's do.
			if !limited || user == c.user.Name && len(c.token.ReadPaths) == 0 {
				member.readPaths, _ = tx.MemberReadPaths(project.ID).Get(user)
			}
			return member.inEffect(tx, user), !limited || user == c.user.Name
		})
	})
}

// rights is what a member may do. Without read paths, they may read the whole project.
type rights struct {
	role      catalog.Role
	readPaths []string
}

func rightsOf(tx *catalog.Tx, projectID, user string) (held rights) {
	held.role, _ = tx.Members(projectID).Get(user)
	held.readPaths, _ = tx.MemberReadPaths(projectID).Get(user)
	return held
}

func (r rights) show(user string) models.Member {
	return models.Member{User: user, Role: models.Role(r.role), ReadPaths: r.readPaths}
}

// inEffect is like show, but says what an administrator really may do.
func (r rights) inEffect(tx *catalog.Tx, user string) models.Member {
	if found, _ := tx.Users().Get(user); found.Admin {
		return models.Member{User: user, Role: models.Role(catalog.Owner), Admin: true}
	}
	return r.show(user)
}

// checkRoleChange refuses a change that rests on an outdated list of members, or that would have no effect.
func checkRoleChange(tx *catalog.Tx, project catalog.Project, user catalog.User, request models.SetMemberRequest) error {
	held, next := rightsOf(tx, project.ID, user.Name), catalog.Role(request.Role)
	now := held.inEffect(tx, user.Name).Role
	switch expected := string(request.IfRole); {
	case expected == "":
	case held.role == "" && expected != "none":
		return problem.New(problem.Conflict, "%s is no longer a member of %s", user.Name, project.Name).WithHint("Nothing was changed. Add them again if they should be.")
	case held.role != "" && expected == "none":
		return problem.New(problem.Conflict, "%s is a member of %s already, with the role %s", user.Name, project.Name, now).
			WithHint("Nothing was changed. Look at the list of members, and change their role from there.")
	case held.role != "" && expected != string(now):
		return problem.New(problem.Conflict, "%s is a member of %s with the role %s now", user.Name, project.Name, now).
			WithHint("Nothing was changed. Look at the list of members again.")
	}
	if request.IfReadPaths != nil && !slices.Equal(slices.Sorted(slices.Values(*request.IfReadPaths)), slices.Sorted(slices.Values(held.readPaths))) {
		return problem.New(problem.Conflict, "%s is a member of %s with other read paths now", user.Name, project.Name).
			WithHint("Nothing was changed. Look at the list of members again.")
	}
	if user.Admin && next != catalog.Owner && (request.IfRole != "" || rank(next) < rank(held.role)) {
		return problem.New(problem.Conflict, "%s is an administrator, and so is an owner of every project", user.Name).
			WithHint("Nothing was changed. To give them less, they need an account that is not an administrator's.")
	}
	return nil
}

// SetMember adds a member or changes their rights, which also limit what their agents may do.
// A request without read paths keeps those that the member has, so that a change of role never shows them more.
func (s *Service) SetMember(ctx context.Context, c Caller, name, userName string, request models.SetMemberRequest) (models.Member, error) {
	return update(ctx, s, func(tx *catalog.Tx) (none models.Member, _ error) {
		project, err := c.ownedProject(tx, name)
		if err != nil {
			return none, err
		}
		user, err := findUser(tx, userName)
		if err != nil {
			return none, err
		}
		if err := checkRoleChange(tx, project.Project, user, request); err != nil {
			return none, err
		}
		next := rights{role: catalog.Role(request.Role)}
		if next.role != catalog.Owner {
			if err := checkOwnerRemains(tx, project.Project, user.Name); err != nil {
				return none, err
			}
			next.readPaths = rightsOf(tx, project.ID, user.Name).readPaths
		}
		if request.ReadPaths != nil {
			next.readPaths, err = checkRoleReadPaths(tx, project.Project, next.role, *request.ReadPaths)
			if err != nil {
				return none, err
			}
			if user.Admin && len(next.readPaths) > 0 {
				return none, problem.New(problem.InvalidRequest, "%s is an administrator, and so can read every project", user.Name).WithHint("Leave out the read paths.")
			}
		}
		s.putMember(tx, c, project.Project, user.Name, next)
		return next.inEffect(tx, user.Name), nil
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
func (s *Service) join(tx *catalog.Tx, c Caller, project catalog.Project, given rights) error {
	if user, _ := tx.Users().Get(c.user.Name); user.ID != c.user.ID {
		return unknownToken()
	}
	s.putMember(tx, c, project, c.user.Name, given)
	return nil
}

// rank orders roles by their rights. No role at all ranks lowest.
func rank(role catalog.Role) int {
	return slices.Index([]catalog.Role{catalog.Reader, catalog.Writer, catalog.Owner}, role)
}

func (s *Service) putMember(tx *catalog.Tx, c Caller, project catalog.Project, user string, next rights) {
	before := rightsOf(tx, project.ID, user)
	if changes := audit.Diff(before.show(user), next.show(user)); before.role == "" {
		s.record(tx, c, project.ID, "member.add", user, changes...)
	} else if len(changes) > 0 {
		s.record(tx, c, project.ID, "member.change", user, changes...)
	}
	if before.role != "" && (rank(next.role) < rank(before.role) || !slices.Equal(next.readPaths, before.readPaths)) {
		s.endCredentials(tx, membership(project.ID, user))
	}
	if len(next.readPaths) > 0 {
		tx.MemberReadPaths(project.ID).Put(user, next.readPaths)
	} else {
		tx.MemberReadPaths(project.ID).Delete(user)
	}
	tx.Members(project.ID).Put(user, next.role)
	tx.Memberships(user).Put(nameKey(project), project.ID)
}

func (s *Service) dropMember(tx *catalog.Tx, c Caller, project catalog.Project, user string) error {
	if err := checkOwnerRemains(tx, project, user); err != nil {
		return err
	}
	role, _ := tx.Members(project.ID).Get(user)
	s.record(tx, c, project.ID, "member.remove", user, audit.Change{Field: "role", From: string(role)})
	tx.Members(project.ID).Delete(user)
	tx.MemberReadPaths(project.ID).Delete(user)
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
