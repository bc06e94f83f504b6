// Package control holds the rules of the control plane: who exists, who may do
// what, and where each repository lives. It never touches a repository's data.
package control

import (
	"cmp"
	"context"
	"time"

	"bothy.example/bothy/internal/sizedcache"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/control/password"
)

const (
	// DefaultCredentialLifetime is also how long a cell can serve a caller without the control plane.
	DefaultCredentialLifetime = 5 * time.Minute
	// DefaultUndeleteWindow is how long a deleted project or repository is kept.
	DefaultUndeleteWindow = 7 * day

	day             = 24 * time.Hour
	defaultPageSize = 100
)

// Config describes a control plane. Only Catalog is required.
type Config struct {
	Catalog *catalog.Catalog
	// OwnCell is the cell that this process also serves, if any. It always counts as live.
	OwnCell string
	// Repos is needed for usage, the audit log and the removal of deleted repositories.
	Repos              Repos
	CredentialLifetime time.Duration
	UndeleteWindow     time.Duration
	// OIDCIssuer is the provider that people can sign in at, if any. With OIDCSignUp, they need no invitation.
	OIDCIssuer string
	OIDCSignUp bool
	// SetUpToken makes the first token expire after a day, for a data folder that others may get to read.
	SetUpToken bool
	Now        func() time.Time
}

// Service is safe for concurrent use. Several may share a catalog.
type Service struct {
	config    Config
	trades    *sizedcache.Cache[tradeKey, trade]
	uses      uses
	passwords *password.Checker
	doors     doors
}

// New returns the control plane. Bootstrap prepares an empty catalog.
func New(config Config) *Service {
	config.CredentialLifetime = cmp.Or(config.CredentialLifetime, DefaultCredentialLifetime)
	config.UndeleteWindow = cmp.Or(config.UndeleteWindow, DefaultUndeleteWindow)
	if config.Now == nil {
		config.Now = time.Now
	}
	trades := sizedcache.New[tradeKey, trade](tradeCacheBytes)
	return &Service{config: config, trades: trades, uses: uses{unsaved: map[string]time.Time{}}, passwords: password.NewChecker(config.Now), doors: doors{newSecret(), newSecret()}}
}

func (s *Service) now() time.Time { return s.config.Now().UTC().Truncate(time.Millisecond) }

// expiryAfter returns now plus lifetime, rounded up to a whole second, since a credential's times
// have no finer resolution.
func (s *Service) expiryAfter(lifetime time.Duration) time.Time {
	return s.now().Add(lifetime + time.Second - 1).Truncate(time.Second)
}

func view[T any](ctx context.Context, s *Service, read func(*catalog.Tx) (T, error)) (T, error) {
	return transact(ctx, s.config.Catalog.View, read)
}

func update[T any](ctx context.Context, s *Service, change func(*catalog.Tx) (T, error)) (T, error) {
	return transact(ctx, s.config.Catalog.Update, change)
}

func transact[T any](ctx context.Context, run func(context.Context, func(*catalog.Tx) error) error, work func(*catalog.Tx) (T, error)) (T, error) {
	var result, nothing T
	err := run(ctx, func(tx *catalog.Tx) (err error) {
		result, err = work(tx)
		return err
	})
	if err != nil {
		return nothing, err
	}
	return result, nil
}

func optional(moment time.Time) *time.Time {
	if moment.IsZero() {
		return nil
	}
	return &moment
}
