package control

import (
	"cmp"
	"context"
	"strings"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/control/password"
	"bothy.example/bothy/server/internal/problem"
)

// resetWindow is how long a session from an administrator's link may replace the password without giving it.
const resetWindow = time.Hour

// SignInWithPassword starts a session. It answers alike for a wrong password and for a user who does not exist.
func (s *Service) SignInWithPassword(ctx context.Context, request models.SignInRequest, from password.Guesser) (Session, error) {
	name := strings.ToLower(strings.TrimSpace(request.User))
	if name == "" || request.Password == "" || request.Token != "" || request.Code != "" {
		return Session{}, notOneMethod()
	}
	user, err := s.userOrNobody(ctx, name)
	if err != nil {
		return Session{}, err
	}
	matches, err := s.passwords.Matches(ctx, name, user.Password, request.Password, from)
	if err != nil {
		return Session{}, err
	}
	if !matches {
		// The error does not quote the name, which may be a password in the wrong field.
		return Session{}, problem.New(problem.Unauthorized, "the user name or the password is wrong").
			WithHint("If you have forgotten your password or never had one, ask an administrator for a sign-in link.")
	}
	return update(ctx, s, func(tx *catalog.Tx) (Session, error) {
		if err := checkUnchanged(tx, user); err != nil {
			return Session{}, err
		}
		return s.startPasswordSession(tx, user)
	})
}

func (s *Service) startPasswordSession(tx *catalog.Tx, user catalog.User) (Session, error) {
	session, err := s.startSession(tx, Caller{user: user})
	if user.Password != "" {
		session.Device = password.NewDevice(user.Password)
	}
	return session, err
}

// userOrNobody returns a zero user for a name that nobody has.
func (s *Service) userOrNobody(ctx context.Context, name string) (catalog.User, error) {
	return view(ctx, s, func(tx *catalog.Tx) (catalog.User, error) {
		user, _ := tx.Users().Get(name)
		return user, nil
	})
}

// checkUnchanged is for after a password has been checked, which is too slow to do within a transaction.
func checkUnchanged(tx *catalog.Tx, checked catalog.User) error {
	if user, _ := tx.Users().Get(checked.Name); user.ID != checked.ID || user.Password != checked.Password {
		return problem.New(problem.Conflict, "the account has just changed").WithHint("Try again.")
	}
	return nil
}

// SetPassword sets the caller's password, and returns a mark for their browser as in Session.
func (s *Service) SetPassword(ctx context.Context, c Caller, request models.SetPasswordRequest) (device string, _ error) {
	if err := c.checkMayAddSignIn(); err != nil {
		return "", err
	}
	hash, err := s.passwords.Hash(ctx, c.user.Name, request.Password)
	if err == nil && c.user.Password != "" && !c.mayReset {
		err = s.checkCurrentPassword(ctx, c.user, request.CurrentPassword)
	}
	if err != nil {
		return "", err
	}
	return update(ctx, s, func(tx *catalog.Tx) (string, error) {
		user, err := c.currentUser(tx)
		if err := cmp.Or(err, checkUnchanged(tx, c.user)); err != nil {
			return "", err
		}
		replaces := user.Password != ""
		s.deleteTokens(tx, userTokens(user.ID), func(token catalog.Token) bool {
			isOwn := token.ID == c.token.ID || token.ID == c.sessionID
			return token.First || replaces && token.Kind != catalog.UserToken && !isOwn
		})
		if session := c.token; session.Resets {
			session.Resets = false
			tx.Tokens().Put(session.Hash, session)
		}
		user.Password = hash
		tx.Users().Put(user.Name, user)
		s.record(tx, c, serverLog, "password.set", user.Name)
		return password.NewDevice(hash), nil
	})
}

func (s *Service) checkCurrentPassword(ctx context.Context, user catalog.User, current string) error {
	const hint = "If you have forgotten it, ask an administrator for a sign-in link."
	if current == "" {
		return problem.New(problem.Forbidden, "changing a password takes the current one").WithHint(hint)
	}
	matches, err := s.passwords.Matches(ctx, user.Name, user.Password, current, password.Guesser{SignedIn: true})
	if err == nil && !matches {
		return problem.New(problem.Forbidden, "the current password is wrong").WithHint(hint)
	}
	return err
}

// checkMayAddSignIn refuses a caller whose access must end, since a password or an identity would outlast it.
func (c Caller) checkMayAddSignIn() error {
	if err := c.checkNotAgent(); err != nil || c.limit().IsZero() {
		return err
	}
	return problem.New(problem.Forbidden, "your access comes from a token that expires, so it cannot add a lasting way to sign in").
		WithHint("Ask an administrator for a sign-in link that is made with a token without an expiry.")
}

// currentUser reads the caller's user again, and fails if the caller's token has been revoked since it was checked.
func (c Caller) currentUser(tx *catalog.Tx) (catalog.User, error) {
	for _, hash := range c.used {
		if _, found := tx.Tokens().Get(hash); !found {
			return catalog.User{}, unknownToken()
		}
	}
	return findUser(tx, c.user.Name)
}
