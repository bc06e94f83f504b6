package control

import (
	"context"
	"strings"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

const (
	sessionLifetime    = 30 * day
	signInCodeLifetime = day
	// sessionsPerToken stops one password or token, which may be an agent's, from filling the catalog with
	// sessions.
	sessionsPerToken = 20
)

// Session is a signed-in browser.
type Session struct {
	models.NewToken
	Identity models.Identity
	// Device is set if a password started the session. The browser should send it with later passwords.
	Device string
}

// CreateSignInCode makes a one-time code that starts a browser session for the user. Only an administrator's code
// also resets the password, or else a stolen session could replace one that it does not know.
func (s *Service) CreateSignInCode(ctx context.Context, c Caller, name string) (models.NewToken, error) {
	return update(ctx, s, func(tx *catalog.Tx) (models.NewToken, error) {
		user, err := c.managedUser(tx, name)
		if err != nil {
			return models.NewToken{}, err
		}
		return s.recordNew(tx, c, s.mintSignInCode(tx, user, catalog.Token{Limit: c.limit(), Resets: c.user.Admin})), nil
	})
}

func (s *Service) mintSignInCode(tx *catalog.Tx, user catalog.User, code catalog.Token) models.NewToken {
	code.Kind, code.Holder, code.Label, code.ExpiresAt = catalog.SignInCode, userTokens(user.ID), "sign-in link", code.Limit
	return s.mint(tx, user, code, signInCodeLifetime)
}

// SignIn starts a session from either a token or a one-time code. A session that starts from a
// token has that token's rights and expires no later than it does.
func (s *Service) SignIn(ctx context.Context, request models.SignInRequest) (Session, error) {
	token, code := strings.TrimSpace(request.Token), strings.TrimSpace(request.Code)
	if (token == "") == (code == "") {
		return Session{}, notOneMethod()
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
			if caller.token.First {
				s.deleteTokens(tx, caller.token.Holder, isFirstLink)
			}
			// The code is used up, so the session has no parent, and keeps only what the code allowed.
			caller = Caller{user: caller.user, token: catalog.Token{Limit: caller.limit(), Resets: caller.token.Resets}, expiresAt: caller.limit()}
		}
		return s.startSession(tx, caller)
	})
}

func notOneMethod() error {
	return problem.New(problem.InvalidRequest, `signing in takes either "user" with "password", or "token", or "code"`).WithHint("Send one of the three.")
}

func (s *Service) authenticateCode(tx *catalog.Tx, code string) (Caller, error) {
	token, err := s.liveToken(tx, hashOf(code), catalog.SignInCode)
	if user, ok := creatorOf(tx, token); err == nil && ok {
		return Caller{user: user, token: token}, nil
	}
	return Caller{}, problem.New(problem.Unauthorized, "this sign-in link has been used or has expired").WithHint("Sign in another way, or ask for a new link.")
}

func (s *Service) startSession(tx *catalog.Tx, c Caller) (Session, error) {
	var siblings []catalog.Token
	for _, hash := range tx.HeldTokens(userTokens(c.user.ID)).All() {
		if held, _ := tx.Tokens().Get(hash); held.Kind == catalog.Session && held.Parent == c.token.Hash {
			siblings = append(siblings, held)
		}
	}
	if len(siblings) >= sessionsPerToken {
		s.deleteToken(tx, siblings[0])
	}
	session := s.mint(tx, c.user, catalog.Token{
		Kind: catalog.Session, Holder: userTokens(c.user.ID), Label: "browser session", Parent: c.token.Hash,
		ExpiresAt: c.expiresAt, Limit: c.token.Limit, Resets: c.token.Resets && c.token.Hash == "",
	}, sessionLifetime)
	signedIn, err := s.authenticate(tx, session.Token)
	return Session{NewToken: session, Identity: signedIn.Identity()}, err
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
