package app

import (
	"cmp"
	"context"

	"bothy.example/bothy/internal/blob/signed"
	"bothy.example/bothy/server/internal/edge/cutoff"
	"bothy.example/bothy/server/internal/storage"
	"bothy.example/bothy/server/internal/storage/space"
)

// openBlobs opens the blob store. Its links point at this server, unless clients can reach the store directly.
func (p *process) openBlobs(ctx context.Context, s *cellStores) error {
	lifetime := cmp.Or(p.LinkLifetime, storage.DefaultLinkLifetime)
	blobs, direct, err := p.stores.OpenBlobs(ctx, lifetime)
	if err != nil {
		return err
	}
	if direct == nil {
		blobs = space.Blobs{Store: blobs, Guard: p.stores.Disk}
	}
	var check cutoff.Check
	if p.plays(roleGit) {
		check = p.registration.Revocations.Check
	}
	relay, err := p.openLinks(ctx, func(key []byte) *cutoff.Links {
		return &cutoff.Links{Signed: signed.New(blobs, key, lifetime, p.logger), Check: check}
	})
	if err != nil {
		return err
	}
	if p.plays(roleGit) {
		p.routes.Handle(signed.Prefix, relay)
	}
	s.blobs, s.relay = blobs, relay
	switch {
	case direct == nil:
		s.links = space.Links{Linker: relay, Guard: p.stores.Disk}
	case p.RelayLFS:
		s.links = relay
	default:
		s.links = direct
	}
	return nil
}
