package app

import (
	"context"
	"time"

	"bothy.example/bothy/server/internal/control"
	"bothy.example/bothy/server/internal/storage"
)

// replicasStartWithin is how long one replica's first link survives the start of another.
const replicasStartWithin = 10 * time.Minute

// bootstrap returns a token on the first start, and a sign-in code until one has been used.
func (p *process) bootstrap(ctx context.Context) (welcome control.Welcome, err error) {
	if p.control == nil {
		return welcome, nil
	}
	if err := p.stores.BeginCatalog(ctx, p.catalog); err != nil {
		return welcome, err
	}
	// Under the lock, a replica that starts beside the first finds admin.token written.
	err = p.stores.Data.Locked(func() error {
		first, err := p.control.Bootstrap(ctx)
		if err != nil || first == nil {
			return err
		}
		welcome = *first
		return p.stores.Data.Write(storage.AdminTokenFile, []byte(welcome.Token+"\n"))
	})
	if err != nil {
		return welcome, err
	}
	if welcome.SignInCode == "" {
		welcome.SignInCode = p.renewFirstLink(ctx)
	}
	return welcome, p.stores.Data.Record(p.stores.CatalogPlacement())
}

// renewFirstLink only logs a failure, since a server must start on a full disk too.
func (p *process) renewFirstLink(ctx context.Context) string {
	var spare time.Duration
	if p.stores.Redis != nil {
		spare = replicasStartWithin
	}
	code, err := p.control.RenewFirstLink(ctx, spare)
	if err != nil {
		p.logger.Warn("cannot make a new first sign-in link", "error", err)
	}
	return code
}
