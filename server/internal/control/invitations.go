package control

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/audit"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/control/password"
	"bothy.example/bothy/server/internal/problem"
)

const invitationLifetime = 7 * day

// CreateInvitation makes a code that lets one person join a project.
func (s *Service) CreateInvitation(ctx context.Context, c Caller, name string, request models.CreateInvitationRequest) (models.NewToken, error) {
	return update(ctx, s, func(tx *catalog.Tx) (models.NewToken, error) {
		project, err := c.ownedProject(tx, name)
		if err != nil {
			return models.NewToken{}, err
		}
		readPaths, err := checkRoleReadPaths(tx, project.Project, catalog.Role(request.Role), request.ReadPaths)
		if err != nil {
			return models.NewToken{}, err
		}
		made := s.mint(tx, c.user, catalog.Token{
			Kind: catalog.Invitation, Holder: invitations(project.ID), ProjectID: project.ID, Project: project.Name, Role: catalog.Role(request.Role),
			ReadPaths: readPaths, ExpiresAt: c.limit(),
		}, cmp.Or(time.Duration(request.TTLSeconds)*time.Second, invitationLifetime))
		return s.recordNew(tx, c, made), nil
	})
}

// ListInvitations lists the invitations that still work.
func (s *Service) ListInvitations(ctx context.Context, c Caller, name string, paging Paging) (Page[models.Invitation], error) {
	return view(ctx, s, func(tx *catalog.Tx) (Page[models.Invitation], error) {
		project, err := c.ownedProject(tx, name)
		if err != nil {
			return Page[models.Invitation]{}, err
		}
		return listTokens(s, tx, invitations(project.ID), paging, func(invitation catalog.Token) bool {
			_, valid := invitedTo(tx, invitation)
			return valid
		}, showInvitation)
	})
}

// RevokeInvitation withdraws an invitation.
func (s *Service) RevokeInvitation(ctx context.Context, c Caller, name, id string) error {
	return s.config.Catalog.Update(ctx, func(tx *catalog.Tx) error {
		project, err := c.ownedProject(tx, name)
		if err != nil {
			return err
		}
		return s.revoke(tx, c, invitations(project.ID), id, anyToken)
	})
}

// PreviewInvitation says what a code offers.
func (s *Service) PreviewInvitation(ctx context.Context, code string) (models.Invitation, error) {
	return view(ctx, s, func(tx *catalog.Tx) (models.Invitation, error) {
		invitation, _, err := s.findInvitation(tx, code)
		return showInvitation(invitation), err
	})
}

// AcceptInvitation makes the caller a member.
func (s *Service) AcceptInvitation(ctx context.Context, c Caller, code string) (models.Project, error) {
	if err := c.checkNotAgent(); err != nil {
		return models.Project{}, err
	}
	return update(ctx, s, func(tx *catalog.Tx) (models.Project, error) { return s.accept(tx, c, code) })
}

// AcceptByName makes a user a member and signs them in. It creates a user whose name is free. An existing
// user must give their password, since whoever holds an invitation could otherwise become anyone.
func (s *Service) AcceptByName(ctx context.Context, request models.AcceptInvitationRequest, from password.Guesser) (project models.Project, session Session, err error) {
	// Check the code first, so that someone without an invitation cannot learn which names are
	// taken.
	if _, err := s.PreviewInvitation(ctx, request.Code); err != nil {
		return project, session, err
	}
	invitee, err := s.findInvitee(ctx, request, from)
	if err != nil {
		return project, session, err
	}
	err = s.config.Catalog.Update(ctx, func(tx *catalog.Tx) (err error) {
		user := invitee
		if user.ID == "" {
			user, err = s.addGuest(tx, invitee)
		} else {
			err = checkUnchanged(tx, invitee)
		}
		if err != nil {
			return err
		}
		project, err = s.accept(tx, Caller{user: user}, request.Code)
		if err != nil {
			return err
		}
		session, err = s.startPasswordSession(tx, user)
		return err
	})
	return project, session, err
}

// findInvitee returns the existing user whose password the request has, or else a user who has no id yet.
func (s *Service) findInvitee(ctx context.Context, request models.AcceptInvitationRequest, from password.Guesser) (catalog.User, error) {
	user, err := s.userOrNobody(ctx, request.User)
	if err := cmp.Or(CheckName("user", request.User), err); err != nil {
		return user, err
	}
	if user.ID == "" {
		user.Name = request.User
		if request.Password != "" {
			user.Password, err = s.passwords.Hash(ctx, user.Name, request.Password)
		}
		return user, err
	}
	if request.Password != "" {
		if matches, err := s.passwords.Matches(ctx, user.Name, user.Password, request.Password, from); matches || err != nil {
			return user, err
		}
	}
	return catalog.User{}, problem.New(problem.AlreadyExists, "there is already a user %q", user.Name).
		WithHint("If that is you, give your password, or ask an administrator for a sign-in link. Otherwise choose another name.")
}

// addGuest adds a user who has let themselves in, and so may not create projects.
func (s *Service) addGuest(tx *catalog.Tx, user catalog.User) (catalog.User, error) {
	user.Guest = true
	user, err := s.addUser(tx, user)
	if err == nil {
		s.record(tx, Caller{user: user}, serverLog, "user.create", user.Name)
	}
	return user, err
}

func (s *Service) accept(tx *catalog.Tx, c Caller, code string) (models.Project, error) {
	invitation, project, err := s.findInvitation(tx, code)
	if err != nil {
		return models.Project{}, err
	}
	s.deleteToken(tx, invitation)
	s.record(tx, c, project.ID, "invitation.accept", invitation.ID, audit.Change{Field: "invited_by", To: invitation.User})
	joined := rightsOf(tx, project.ID, c.user.Name).with(rights{invitation.Role, invitation.ReadPaths})
	err = cmp.Or(checkReadPathsFit(joined.readPaths), s.join(tx, c, project, joined))
	return c.showProject(projectAccess{project, c.roleIn(tx, project.ID)}), err
}

// with returns a member's rights after an invitation. It never lowers the role. The higher role keeps
// its own read paths, since with the other's it would allow writes that neither did.
func (r rights) with(offered rights) rights {
	switch {
	case rank(offered.role) > rank(r.role):
		return offered
	case offered.role != r.role:
		return r
	case len(r.readPaths) == 0 || len(offered.readPaths) == 0:
		return rights{role: r.role}
	}
	return rights{r.role, pathrule.Outermost(slices.Concat(r.readPaths, offered.readPaths))}
}

// invitedTo returns an invitation's project. The invitation is valid only while its creator still owns that.
func invitedTo(tx *catalog.Tx, invitation catalog.Token) (_ catalog.Project, valid bool) {
	creator, found := creatorOf(tx, invitation)
	if !found {
		return catalog.Project{}, false
	}
	project, err := Caller{user: creator}.ownedProject(tx, invitation.Project)
	return project.Project, err == nil && project.ID == invitation.ProjectID
}

func (s *Service) findInvitation(tx *catalog.Tx, code string) (catalog.Token, catalog.Project, error) {
	invitation, err := s.liveToken(tx, hashOf(strings.TrimSpace(code)), catalog.Invitation)
	if project, valid := invitedTo(tx, invitation); err == nil && valid {
		return invitation, project, nil
	}
	return catalog.Token{}, catalog.Project{}, problem.New(problem.NotFound, "this invitation has been used, has expired or was withdrawn").
		WithHint("Ask an owner of the project for a new one.")
}

func showInvitation(t catalog.Token) models.Invitation {
	return models.Invitation{ID: t.ID, Project: t.Project, Role: models.Role(t.Role), ReadPaths: t.ReadPaths, InvitedBy: t.User, ExpiresAt: t.ExpiresAt}
}
