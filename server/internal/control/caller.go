package control

import (
	"context"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

// Caller is an authenticated user, acting in person or through an agent token.
type Caller struct {
	user  catalog.User
	token catalog.Token
	// until is when the secret that was shown expires. Zero means never.
	until time.Time
}

// Identity says who the caller is.
func (c Caller) Identity() models.Identity {
	return models.Identity{User: showUser(c.user), Token: showToken(c.token)}
}

// Authenticate finds the caller behind a user token, an agent token or a session.
func (s *Service) Authenticate(ctx context.Context, secret string) (Caller, error) {
	return view(ctx, s, func(tx *catalog.Tx) (Caller, error) { return s.authenticate(tx, secret) })
}

func (s *Service) authenticate(tx *catalog.Tx, secret string) (Caller, error) {
	if secret == "" {
		return Caller{}, NoToken()
	}
	token, err := s.liveToken(tx, hashOf(secret), catalog.UserToken, catalog.AgentToken, catalog.Session)
	until := token.ExpiresAt
	if err == nil && token.Parent != "" {
		token, err = s.liveToken(tx, token.Parent, catalog.UserToken, catalog.AgentToken, catalog.Session)
	}
	if err != nil {
		return Caller{}, err
	}
	user, ok := makerOf(tx, token)
	if !ok {
		return Caller{}, unknownToken()
	}
	return Caller{user, token, until}, nil
}

// makerOf compares ids, since a deleted user's name can be used again.
func makerOf(tx *catalog.Tx, token catalog.Token) (catalog.User, bool) {
	user, found := tx.Users().Get(token.User)
	return user, found && user.ID == token.UserID
}

// NoToken is the problem of a request that carries no secret.
func NoToken() error {
	return problem.New(problem.Unauthorized, "the request has no token").
		WithHint(`Send one as "Authorization: Bearer TOKEN" or, from Git, as the password.`)
}

func (c Caller) isAgent() bool { return c.token.Kind == catalog.AgentToken }

func (c Caller) checkPerson() error {
	if c.isAgent() {
		return problem.New(problem.Forbidden, "an agent token cannot manage users, projects, members, tokens or cells").WithHint("Use a user token.")
	}
	return nil
}

func (c Caller) checkAdmin() error {
	if !c.user.Admin {
		return problem.New(problem.Forbidden, "only an administrator may do this").WithHint("Ask an administrator.")
	}
	return c.checkPerson()
}

// managedUser returns a user whose tokens the caller may manage.
func (c Caller) managedUser(tx *catalog.Tx, name string) (catalog.User, error) {
	if name == c.user.Name {
		return c.user, c.checkPerson()
	}
	if err := c.checkAdmin(); err != nil {
		return catalog.User{}, err
	}
	return findUser(tx, name)
}

// seat is a caller's place in a project.
type seat struct {
	catalog.Project
	role models.Role
}

// roleIn is empty for a project that the caller cannot see. Administrators own every
// project, since they could make a token for any of its owners.
func (c Caller) roleIn(tx *catalog.Tx, projectID string) models.Role {
	if c.isAgent() && c.token.ProjectID != projectID {
		return ""
	}
	if c.user.Admin {
		return models.RoleOwner
	}
	role, _ := tx.Members(projectID).Get(c.user.Name)
	return role
}

// see answers alike for a project that is missing and for one that is hidden.
func (c Caller) see(tx *catalog.Tx, name string) (seat, error) {
	if id, found := tx.LiveProjects().Get(name); found {
		if role := c.roleIn(tx, id); role != "" {
			if project, found := tx.Projects().Get(id); found {
				return seat{project, role}, nil
			}
		}
	}
	return seat{}, problem.New(problem.NotFound, "there is no project %s that this token can see", quote(name)).
		WithHint("Check the name in the list of projects, or ask an owner to add you.").WithFacts(models.Problem{Missing: "project"})
}

// attend is see for a member acting in person.
func (c Caller) attend(tx *catalog.Tx, name string) (seat, error) {
	project, err := c.see(tx, name)
	if err != nil {
		return project, err
	}
	return project, c.checkPerson()
}

// own is see for an owner acting in person.
func (c Caller) own(tx *catalog.Tx, name string) (seat, error) {
	project, err := c.attend(tx, name)
	if err != nil {
		return project, err
	}
	return project, project.checkOwner()
}

func (p seat) checkOwner() error {
	if p.role != models.RoleOwner {
		return problem.New(problem.Forbidden, "only an owner of %s may do this, and you are a %s", p.Name, p.role).WithHint("Ask an owner of the project.")
	}
	return nil
}
