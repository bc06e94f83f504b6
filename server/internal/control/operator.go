package control

import (
	"context"
	"errors"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/control/catalog"
)

// The methods in this file take no Caller: whoever can open the catalog may use them.

const adminName = catalog.AdminName

// ErrNotStarted means that no control plane has ever run on this catalog.
var ErrNotStarted = errors.New("no control plane has started on this storage")

// Welcome holds the secrets that let the first person in.
type Welcome struct {
	Token      string
	SignInCode string
}

// Bootstrap gives an empty catalog its administrator and signing key. On any
// other catalog it does nothing, and returns nil.
func (s *Service) Bootstrap(ctx context.Context) (*Welcome, error) {
	return update(ctx, s, func(tx *catalog.Tx) (*Welcome, error) {
		if _, started := tx.Users().Get(adminName); started {
			return nil, nil
		}
		admin, err := s.addUser(tx, catalog.User{Name: adminName, Admin: true})
		if err != nil {
			return nil, err
		}
		token, code := s.mintFirstToken(tx, admin), s.mintFirstLink(tx, admin)
		return &Welcome{token.Token, code.Token}, s.rotate(tx)
	})
}

func (s *Service) mintFirstToken(tx *catalog.Tx, admin catalog.User) models.NewToken {
	if !s.config.SetUpToken {
		return s.mintUserToken(tx, admin, "first start", 0, time.Time{})
	}
	return s.mint(tx, admin, catalog.Token{Kind: catalog.UserToken, Holder: userTokens(admin.ID), Label: "set-up", SetUp: true}, day)
}

// FindToken returns the record of a user token that still works, and does not count as a use of it.
func (s *Service) FindToken(ctx context.Context, secret string) (catalog.Token, error) {
	return view(ctx, s, func(tx *catalog.Tx) (catalog.Token, error) { return s.liveToken(tx, hashOf(secret), catalog.UserToken) })
}

// RenewFirstLink returns a new sign-in code for admin, or "" if one that the server printed has been used or revoked.
// It ends the earlier ones, apart from those younger than spare, which other replicas may just have printed.
func (s *Service) RenewFirstLink(ctx context.Context, spare time.Duration) (string, error) {
	return s.asAdmin(ctx, func(tx *catalog.Tx, admin catalog.User) string {
		unused := false
		s.deleteTokens(tx, userTokens(admin.ID), func(token catalog.Token) bool {
			// Format 1 has no mark, but made its first link together with the user.
			unmarked := token.Kind == catalog.SignInCode && !token.Resets && token.CreatedAt.Sub(admin.CreatedAt) < time.Second
			unused = unused || token.First || unmarked
			return unmarked || token.First && s.now().Sub(token.CreatedAt) >= spare
		})
		if !unused {
			return ""
		}
		return s.mintFirstLink(tx, admin).Token
	})
}

func (s *Service) mintFirstLink(tx *catalog.Tx, admin catalog.User) models.NewToken {
	return s.mintSignInCode(tx, admin, catalog.Token{Resets: true, First: true})
}

func isFirstLink(token catalog.Token) bool { return token.First }

// RepairCatalog mends a catalog that disagrees with its journal, and says what it did, if anything.
func (s *Service) RepairCatalog(ctx context.Context) (string, error) {
	key, err := newSigningKey()
	if err != nil {
		return "", err
	}
	return s.config.Catalog.Repair(ctx, key)
}

// RecoverAdmin returns a new token of the user admin.
func (s *Service) RecoverAdmin(ctx context.Context) (string, error) {
	return s.asAdmin(ctx, func(tx *catalog.Tx, admin catalog.User) string {
		return s.recordNew(tx, Caller{user: admin}, s.mintUserToken(tx, admin, "bothyd admin-token", 0, time.Time{})).Token
	})
}

// EnrolCell creates a token for a cell that shares the control plane's storage.
func (s *Service) EnrolCell(ctx context.Context, cell string) (string, error) {
	return s.asAdmin(ctx, func(tx *catalog.Tx, admin catalog.User) string { return s.mintCellToken(tx, admin, cell).Token })
}

func (s *Service) asAdmin(ctx context.Context, mint func(*catalog.Tx, catalog.User) string) (string, error) {
	return update(ctx, s, func(tx *catalog.Tx) (string, error) {
		admin, started := tx.Users().Get(adminName)
		if !started {
			return "", ErrNotStarted
		}
		return mint(tx, admin), nil
	})
}
