package control

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"bothy.example/bothy/server/internal/audit"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/control/oidc"
	"bothy.example/bothy/server/internal/problem"
)

// maxSuggestedName leaves room in a user name for a number.
const maxSuggestedName = 50

var (
	accents   = regexp.MustCompile(`\pM+`)
	notInName = regexp.MustCompile(`[^a-z0-9._-]+`)
)

func identityOf(person oidc.Person) catalog.Identity {
	return catalog.Identity{Issuer: person.Issuer, Subject: person.Subject, Label: fmt.Sprintf("%.200s", cmp.Or(person.Email, person.Username, person.Subject))}
}

// identityKey is a hash, since a subject may hold any character.
func identityKey(identity catalog.Identity) string {
	return hashOf(strconv.Quote(identity.Issuer) + identity.Subject)
}

func (s *Service) usesOIDC(user catalog.User) bool {
	return user.OIDC.Issuer != "" && user.OIDC.Issuer == s.config.OIDCIssuer
}

// SignInWithOIDC starts a session for a person whom the provider has confirmed, and accepts the invitation if there is one.
// It never matches an existing user by name or address, since the provider may let people choose those.
func (s *Service) SignInWithOIDC(ctx context.Context, person oidc.Person, invitation string) (Session, error) {
	return update(ctx, s, func(tx *catalog.Tx) (_ Session, err error) {
		identity := identityOf(person)
		name, _ := tx.Identities().Get(identityKey(identity))
		user, known := tx.Users().Get(name)
		if !known && invitation == "" && !s.config.OIDCSignUp {
			return Session{}, problem.New(problem.Forbidden, "no account here is connected to %s", quote(identity.Label)).
				WithHint("Ask an owner of a project for an invitation. If you have an account, sign in another way, and connect this on your account page.")
		}
		if !known {
			user, err = s.addGuest(tx, catalog.User{Name: freeName(tx, person), OIDC: identity})
			if err != nil {
				return Session{}, err
			}
			s.putIdentity(tx, Caller{user: user}, user)
		}
		if invitation != "" {
			if _, err := s.accept(tx, Caller{user: user}, invitation); err != nil {
				return Session{}, err
			}
		}
		return s.startSession(tx, Caller{user: user})
	})
}

// freeName makes a user name from the provider's name for a person, with a number if it is taken.
func freeName(tx *catalog.Tx, person oidc.Person) string {
	base := cmp.Or(suggestName(person.Username), suggestName(person.Email), "user")
	for number, name := 2, base; ; number++ {
		_, taken := tx.Users().Get(name)
		if _, retired := tx.RetiredNames().Get(name); !taken && !retired && CheckName("user", name) == nil {
			return name
		}
		name = base + "-" + strconv.Itoa(number)
	}
}

func suggestName(given string) string {
	name, _, _ := strings.Cut(strings.ToLower(norm.NFKD.String(given)), "@")
	name = notInName.ReplaceAllString(accents.ReplaceAllString(name, ""), "-")
	return strings.Trim(name[:min(len(name), maxSuggestedName)], "._-")
}

func (s *Service) putIdentity(tx *catalog.Tx, c Caller, user catalog.User) {
	tx.Users().Put(user.Name, user)
	tx.Identities().Put(identityKey(user.OIDC), user.Name)
	s.record(tx, c, serverLog, "oidc.connect", user.Name, audit.Diff(nil, user.OIDC)...)
}

// CheckMayConnect says whether ConnectOIDC would accept the caller, before they go to the provider.
func (s *Service) CheckMayConnect(c Caller) error {
	if err := c.checkMayAddSignIn(); err != nil || !s.usesOIDC(c.user) {
		return err
	}
	return problem.New(problem.Conflict, "%s is already connected to %s", c.user.Name, quote(c.user.OIDC.Label)).WithHint("Disconnect that first.")
}

// ConnectOIDC lets a person whom the provider has confirmed sign in as the caller from now on.
func (s *Service) ConnectOIDC(ctx context.Context, c Caller, person oidc.Person) error {
	return s.config.Catalog.Update(ctx, func(tx *catalog.Tx) error {
		user, err := c.currentUser(tx)
		if err := cmp.Or(err, s.CheckMayConnect(Caller{user: user, token: c.token})); err != nil {
			return err
		}
		identity := identityOf(person)
		if other, taken := tx.Identities().Get(identityKey(identity)); taken {
			return problem.New(problem.Conflict, "%s is already connected to the user %s", quote(identity.Label), other).
				WithHint("Disconnect it there first, or ask an administrator to.")
		}
		// The user may still have an identity at a provider that the server used before.
		tx.Identities().Delete(identityKey(user.OIDC))
		user.OIDC = identity
		s.deleteTokens(tx, userTokens(user.ID), isFirstLink)
		s.putIdentity(tx, c, user)
		return nil
	})
}

// DisconnectOIDC stops a user's identity from signing in as them, and ends the other sessions that it may have started.
func (s *Service) DisconnectOIDC(ctx context.Context, c Caller, name string) error {
	return s.config.Catalog.Update(ctx, func(tx *catalog.Tx) error {
		if _, err := c.managedUser(tx, name); err != nil {
			return err
		}
		user, err := findUser(tx, name)
		switch {
		case err != nil:
			return err
		case user.OIDC.Issuer == "":
			return problem.New(problem.NotFound, "%s is connected to no provider", name).WithHint("There is nothing to disconnect.")
		case user.ID == c.user.ID && user.Password == "":
			return problem.New(problem.Conflict, "you could not sign in again").WithHint("Set a password first.")
		}
		s.record(tx, c, serverLog, "oidc.disconnect", name, audit.Diff(user.OIDC, nil)...)
		s.deleteTokens(tx, userTokens(user.ID), func(token catalog.Token) bool {
			return token.Kind == catalog.Session && token.Parent == "" && token.ID != c.token.ID
		})
		tx.Identities().Delete(identityKey(user.OIDC))
		user.OIDC = catalog.Identity{}
		tx.Users().Put(name, user)
		return nil
	})
}
