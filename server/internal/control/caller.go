package control

import (
	"context"
	"strings"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

// Caller is an authenticated user, acting either directly or through an agent token.
type Caller struct {
	user  catalog.User
	token catalog.Token
	// expiresAt is when the secret that the caller presented expires. Zero means never.
	expiresAt time.Time
	// sessionID is set if that secret only stands for token, as a session does.
	sessionID string
	// used has the hashes of that secret and of token.
	used []string
	// needsPassword and mayReset are as Identity describes them.
	needsPassword, mayReset bool
	// lastRevocation was read before anything else, so that every later one reaches the caller's credentials.
	lastRevocation int64
}

// Identity says who the caller is.
func (c Caller) Identity() models.Identity {
	return models.Identity{User: showUser(c.user), Token: showToken(c.token), NeedsPassword: c.needsPassword, CanResetPassword: c.mayReset}
}

// Authenticate finds the caller behind a user token, an agent token or a session.
func (s *Service) Authenticate(ctx context.Context, secret string) (Caller, error) {
	return view(ctx, s, func(tx *catalog.Tx) (Caller, error) { return s.authenticate(tx, secret) })
}

func (s *Service) authenticate(tx *catalog.Tx, secret string) (Caller, error) {
	if secret == "" {
		return Caller{}, NoToken()
	}
	caller := Caller{lastRevocation: lastRevocation(tx)}
	kinds := []catalog.TokenKind{catalog.UserToken, catalog.AgentToken, catalog.Session}
	if door, inner, isRelayed := strings.Cut(secret, doorMark); isRelayed {
		secret, kinds = inner, s.kindsAt(hashOf(door), kinds)
	}
	token, err := s.liveToken(tx, hashOf(secret), kinds...)
	caller.expiresAt = token.ExpiresAt
	presented := token.Hash
	if err == nil && token.Parent != "" {
		caller.sessionID = token.ID
		token, err = s.liveToken(tx, token.Parent, catalog.UserToken, catalog.AgentToken, catalog.Session)
	}
	if err != nil {
		return Caller{}, err
	}
	user, ok := creatorOf(tx, token)
	if !ok {
		return Caller{}, unknownToken()
	}
	caller.user, caller.token, caller.used = user, token, []string{presented, token.Hash}
	s.noteUse(caller.used...)
	if token.Kind == catalog.Session && token.Limit.IsZero() {
		caller.needsPassword = user.Password == "" && !s.usesOIDC(user)
		caller.mayReset = user.Password != "" && token.Resets && s.now().Sub(token.CreatedAt) < resetWindow
	}
	return caller, nil
}

// creatorOf returns the user who created a token, if they still exist. It compares ids, since a
// catalog of format 1 may have given a deleted user's name to someone else.
func creatorOf(tx *catalog.Tx, token catalog.Token) (catalog.User, bool) {
	user, found := tx.Users().Get(token.User)
	return user, found && user.ID == token.UserID
}

// NoToken returns the error for a request that carries no token.
func NoToken() error {
	return problem.New(problem.Unauthorized, "the request has no token").
		WithHint(`Send one as "Authorization: Bearer TOKEN" or, from Git, as the password.`)
}

// limit returns when every secret that the caller creates must have ended, or zero if there is no
// such time. A session that a link started is the person, and its own 30 days limit nothing. Nor does
// the day of a set-up token, whose purpose is to create what lasts.
func (c Caller) limit() time.Time {
	if c.token.Kind == catalog.Session || c.token.Kind == catalog.SignInCode || c.token.SetUp {
		return c.token.Limit
	}
	return c.token.ExpiresAt
}

func (c Caller) actor() access.Actor {
	return access.Actor{User: c.user.Name, Agent: c.token.Agent, Run: c.token.Run}
}

func (c Caller) isAgent() bool { return c.token.Kind == catalog.AgentToken }

func (c Caller) checkNotAgent() error {
	if c.isAgent() {
		return problem.New(problem.Forbidden, "an agent token cannot manage users, projects, members or cells").WithHint("Use a user token.")
	}
	return nil
}

func (c Caller) checkAdmin() error {
	if !c.user.Admin {
		return problem.New(problem.Forbidden, "only an administrator may do this").WithHint("Ask an administrator.")
	}
	return c.checkNotAgent()
}

// managedUser returns a user whose tokens the caller may manage.
func (c Caller) managedUser(tx *catalog.Tx, name string) (catalog.User, error) {
	if name == c.user.Name {
		return c.user, c.checkNotAgent()
	}
	if err := c.checkAdmin(); err != nil {
		return catalog.User{}, err
	}
	return findUser(tx, name)
}

// projectAccess is a project together with the caller's role in it.
type projectAccess struct {
	catalog.Project
	role catalog.Role
}

// roleIn returns the caller's role in a project, or "" if they cannot see it. Administrators count
// as owners of every project, since they could make a token for any of its owners.
func (c Caller) roleIn(tx *catalog.Tx, projectID string) catalog.Role {
	if c.isAgent() && c.token.ProjectID != projectID {
		return ""
	}
	if c.user.Admin {
		return catalog.Owner
	}
	role, _ := tx.Members(projectID).Get(c.user.Name)
	return role
}

// visibleProject returns the project with this name or former name, if the caller has a role in it. A missing project and a
// hidden one give the same error, so that a caller cannot learn which names exist.
func (c Caller) visibleProject(tx *catalog.Tx, name string) (projectAccess, error) {
	if id, found := tx.LiveProjects().Get(name); found {
		if role := c.roleIn(tx, id); role != "" {
			if project, found := tx.Projects().Get(id); found {
				return projectAccess{project, role}, nil
			}
		}
	}
	return projectAccess{}, problem.New(problem.NotFound, "there is no project %s that this token can see", quote(name)).
		WithHint("Check the name in the list of projects, or ask an owner to add you.").WithFacts(models.Problem{Missing: "project"})
}

// memberProject is like visibleProject, but also refuses agent tokens.
func (c Caller) memberProject(tx *catalog.Tx, name string) (projectAccess, error) {
	project, err := c.visibleProject(tx, name)
	if err != nil {
		return project, err
	}
	return project, c.checkNotAgent()
}

// ownedProject is like memberProject, but also requires the owner role.
func (c Caller) ownedProject(tx *catalog.Tx, name string) (projectAccess, error) {
	project, err := c.memberProject(tx, name)
	if err != nil {
		return project, err
	}
	return project, project.checkOwner()
}

func (p projectAccess) checkOwner() error {
	if p.role != catalog.Owner {
		return problem.New(problem.Forbidden, "only an owner of %s may do this, and you are a %s", p.Name, p.role).WithHint("Ask an owner of the project.")
	}
	return nil
}
