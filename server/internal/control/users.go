package control

import (
	"context"
	"strconv"
	"strings"
	"time"
	"unicode"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/audit"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

// CreateUser adds a user, with a first token.
func (s *Service) CreateUser(ctx context.Context, c Caller, request models.CreateUserRequest) (models.NewUser, error) {
	if err := c.checkAdmin(); err != nil {
		return models.NewUser{}, err
	}
	return update(ctx, s, func(tx *catalog.Tx) (models.NewUser, error) {
		user, err := s.addUser(tx, catalog.User{Name: request.Name, Admin: request.Admin})
		if err != nil {
			return models.NewUser{}, err
		}
		s.record(tx, c, serverLog, "user.create", user.Name, audit.Change{Field: "admin", To: strconv.FormatBool(user.Admin)})
		token := s.recordNew(tx, c, s.mintUserToken(tx, user, "first token", 0, c.limit()))
		return models.NewUser{
			ID: user.ID, Name: user.Name, Admin: user.Admin, CanCreateProjects: true, CreatedAt: user.CreatedAt,
			Token: token.Token, TokenExpiresAt: token.ExpiresAt,
		}, nil
	})
}

// addUser gives a user their id and stores them.
func (s *Service) addUser(tx *catalog.Tx, user catalog.User) (catalog.User, error) {
	if err := CheckName("user", user.Name); err != nil {
		return catalog.User{}, err
	}
	if err := s.checkUserNameFree(tx, user.Name); err != nil {
		return catalog.User{}, err
	}
	user.ID = newID("u")
	user.CreatedAt = s.now()
	tx.Users().Put(user.Name, user)
	return user, nil
}

func nameTaken(what, name string) error {
	return problem.New(problem.AlreadyExists, "there is already a %s %q", what, name).WithHint("Choose another name.")
}

// ListUsers lists users by name.
func (s *Service) ListUsers(ctx context.Context, c Caller, paging Paging) (Page[models.User], error) {
	if err := c.checkAdmin(); err != nil {
		return Page[models.User]{}, err
	}
	return view(ctx, s, func(tx *catalog.Tx) (Page[models.User], error) {
		return list(tx.Users(), paging, func(_ string, user catalog.User) (models.User, bool) { return showUser(user), true })
	})
}

// UpdateUser gives or takes a user's leave to create projects. They keep the projects that they have.
func (s *Service) UpdateUser(ctx context.Context, c Caller, name string, request models.UpdateUserRequest) (models.User, error) {
	if err := c.checkAdmin(); err != nil {
		return models.User{}, err
	}
	return update(ctx, s, func(tx *catalog.Tx) (models.User, error) {
		user, err := findUser(tx, name)
		if err != nil || request.CanCreateProjects == nil {
			return showUser(user), err
		}
		before := showUser(user)
		user.Guest = !*request.CanCreateProjects
		if user.Guest && user.Admin {
			return models.User{}, problem.New(problem.Conflict, "%s is an administrator, and so may always create projects", name).
				WithHint("Only other users can be kept from it.")
		}
		tx.Users().Put(name, user)
		if changes := audit.Diff(before, showUser(user)); len(changes) > 0 {
			s.record(tx, c, serverLog, "user.change", name, changes...)
		}
		return showUser(user), nil
	})
}

// DeleteUser removes a user, with their tokens and memberships. Their name is never given out again.
func (s *Service) DeleteUser(ctx context.Context, c Caller, name string) error {
	if err := c.checkAdmin(); err != nil {
		return err
	}
	if name == adminName {
		return problem.New(problem.Conflict, "the user %q stays, so that access can always be recovered", name).WithHint("Revoke its tokens instead.")
	}
	return s.config.Catalog.Update(ctx, func(tx *catalog.Tx) error {
		user, err := findUser(tx, name)
		if err != nil {
			return err
		}
		for _, id := range tx.Memberships(name).All() {
			project, _ := tx.Projects().Get(id)
			if err := s.dropMember(tx, c, project, name); err != nil {
				return err
			}
		}
		s.deleteTokens(tx, userTokens(user.ID), anyToken)
		s.endCredentials(tx, user.ID)
		s.record(tx, c, serverLog, "user.delete", name)
		tx.Identities().Delete(identityKey(user.OIDC))
		tx.Users().Delete(name)
		tx.RetiredNames().Put(name, struct{}{})
		return nil
	})
}

func findUser(tx *catalog.Tx, name string) (catalog.User, error) {
	user, found := tx.Users().Get(name)
	if !found {
		return user, problem.New(problem.NotFound, "there is no user %s", quote(name)).
			WithHint("Check the name. An administrator can create a user, and an owner can invite one.")
	}
	return user, nil
}

func showUser(user catalog.User) models.User {
	return models.User{
		ID: user.ID, Name: user.Name, Admin: user.Admin, CanCreateProjects: !user.Guest, CreatedAt: user.CreatedAt,
		HasPassword: user.Password != "", OidcIdentity: user.OIDC.Label,
	}
}

// CreateUserToken adds a token that allows all that its user may do.
func (s *Service) CreateUserToken(ctx context.Context, c Caller, name string, request models.CreateUserTokenRequest) (models.NewToken, error) {
	return update(ctx, s, func(tx *catalog.Tx) (models.NewToken, error) {
		user, err := c.managedUser(tx, name)
		if err != nil {
			return models.NewToken{}, err
		}
		if err := checkLabel(request.Label); err != nil {
			return models.NewToken{}, err
		}
		return s.recordNew(tx, c, s.mintUserToken(tx, user, request.Label, time.Duration(request.TTLSeconds)*time.Second, c.limit())), nil
	})
}

func checkLabel(label string) error {
	if strings.ContainsFunc(label, unicode.IsControl) {
		return problem.New(problem.InvalidRequest, "the label contains a control character").WithHint("Use one line of plain text.")
	}
	return nil
}

func (s *Service) mintUserToken(tx *catalog.Tx, user catalog.User, label string, lifetime time.Duration, limit time.Time) models.NewToken {
	return s.mint(tx, user, catalog.Token{Kind: catalog.UserToken, Holder: userTokens(user.ID), Label: label, ExpiresAt: limit}, lifetime)
}

// ListUserTokens lists a user's tokens, browser sessions and unused sign-in links.
func (s *Service) ListUserTokens(ctx context.Context, c Caller, name string, paging Paging) (Page[models.Token], error) {
	return view(ctx, s, func(tx *catalog.Tx) (Page[models.Token], error) {
		user, err := c.managedUser(tx, name)
		if err != nil {
			return Page[models.Token]{}, err
		}
		return listTokens(s, tx, userTokens(user.ID), paging, anyToken, s.showWithUse(tx))
	})
}

// RevokeUserToken revokes a token, and with it the sessions that were started from it.
func (s *Service) RevokeUserToken(ctx context.Context, c Caller, name, id string) error {
	return s.config.Catalog.Update(ctx, func(tx *catalog.Tx) error {
		user, err := c.managedUser(tx, name)
		if err != nil {
			return err
		}
		return s.revoke(tx, c, userTokens(user.ID), id, anyToken)
	})
}
