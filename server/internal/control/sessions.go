package control

import (
	"context"
	"strings"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

const (
	sessionLifetime    = 30 * day
	signInCodeLifetime = day
	// sessionsPerToken stops one token, which may be an agent's, from filling the catalog with
	// sessions.
	sessionsPerToken = 20
)

// Session is a signed-in browser.
type Session struct {
	models.NewToken
	Identity models.Identity
}

// CreateSignInCode makes a one-time code that starts a browser session for the user.
func (s *Service) CreateSignInCode(ctx context.Context, c Caller, name string) (models.NewToken, error) {
	return update(ctx, s, func(tx *catalog.Tx) (models.NewToken, error) {
		user, err := c.managedUser(tx, name)
		if err != nil {
			return models.NewToken{}, err
		}
		return s.recordNew(tx, c, s.mintSignInCode(tx, user, c.limit())), nil
	})
}

func (s *Service) mintSignInCode(tx *catalog.Tx, user catalog.User, limit time.Time) models.NewToken {
	return s.mint(tx, user, catalog.Token{
		Kind: catalog.SignInCode, Holder: userTokens(user.ID), Label: "sign-in link", ExpiresAt: limit, Limit: limit,
	}, signInCodeLifetime)
}

// SignIn starts a session from either a token or a one-time code. A session that starts from a
// token has that token's rights and expires no later than it does.
func (s *Service) SignIn(ctx context.Context, request models.SignInRequest) (Session, error) {
	token, code := strings.TrimSpace(request.Token), strings.TrimSpace(request.Code)
	if (token == "") == (code == "") {
		return Session{}, problem.New(problem.InvalidRequest, `signing in takes either "token" or "code"`).WithHint("Send one of the two.")
	}
	// Authenticate in a read first, so that bad secrets never wait in the queue of catalog writes.
	identify := func(tx *catalog.Tx) (Caller, error) {
		if token != "" {
			return s.authenticate(tx, token)
		}
		return s.authenticateCode(tx, code)
	}
	if _, err := view(ctx, s, identify); err != nil {
		return Session{}, err
	}
	return update(ctx, s, func(tx *catalog.Tx) (Session, error) {
		caller, err := identify(tx)
		if err != nil {
			return Session{}, err
		}
		if code != "" {
			s.deleteToken(tx, caller.token)
			// The code is used up, so the session has no parent, and keeps only the code's limit.
			caller = Caller{user: caller.user, token: catalog.Token{Limit: caller.limit()}, expiresAt: caller.limit()}
		}
		return s.startSession(tx, caller)
	})
}

func (s *Service) authenticateCode(tx *catalog.Tx, code string) (Caller, error) {
	token, err := s.liveToken(tx, hashOf(code), catalog.SignInCode)
	if user, ok := creatorOf(tx, token); err == nil && ok {
		return Caller{user: user, token: token}, nil
	}
	return Caller{}, problem.New(problem.Unauthorized, "this sign-in link has been used or has expired").WithHint("Sign in with a token, or ask for a new link.")
}

func (s *Service) startSession(tx *catalog.Tx, c Caller) (Session, error) {
	var siblings []catalog.Token
	for _, hash := range tx.HeldTokens(userTokens(c.user.ID)).All() {
		if held, _ := tx.Tokens().Get(hash); held.Parent != "" && held.Parent == c.token.Hash {
			siblings = append(siblings, held)
		}
	}
	if len(siblings) >= sessionsPerToken {
		s.deleteToken(tx, siblings[0])
	}
	session := s.mint(tx, c.user, catalog.Token{
		Kind: catalog.Session, Holder: userTokens(c.user.ID), Label: "browser session", Parent: c.token.Hash,
		ExpiresAt: c.expiresAt, Limit: c.token.Limit,
	}, sessionLifetime)
	signedIn, err := s.authenticate(tx, session.Token)
	return Session{session, signedIn.Identity()}, err
}

// SignOut ends a session. It does nothing if the secret is any other kind of token.
func (s *Service) SignOut(ctx context.Context, secret string) error {
	token, err := view(ctx, s, func(tx *catalog.Tx) (catalog.Token, error) {
		token, _ := tx.Tokens().Get(hashOf(secret))
		return token, nil
	})
	if token.Kind != catalog.Session {
		return err
	}
	return s.config.Catalog.Update(ctx, func(tx *catalog.Tx) error {
		s.deleteToken(tx, token)
		return nil
	})
}
