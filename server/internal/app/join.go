package app

import (
	"cmp"
	"context"
	"time"

	"bothy.example/bothy/server/internal/control"
	"bothy.example/bothy/server/internal/credential"
)

// authorsPatience is how long reading the journals for their authors may delay a start.
const authorsPatience = 10 * time.Second

// join registers the cell and takes this replica's lease before the first request, and keeps renewing both.
// A failure leaves the process unready, and is tried again.
func (p *process) join(ctx context.Context) {
	if p.registration == nil {
		return
	}
	const what = "register with the control plane"
	if err := p.announce(ctx); err != nil {
		p.logger.Warn("cannot "+what, "error", err)
	}
	interval := control.HeartbeatInterval
	if p.control != nil && p.stores.Redis == nil {
		// With one process and SQLite nobody needs frequent heartbeats, and each would wake an idle disk.
		interval = defaultMaintenanceInterval
	}
	p.every(interval, what, p.announce)
	if p.registration.Announced() {
		_ = p.registration.RefreshRevocations(ctx) // The job reports a failure that lasts.
	}
	p.every(credential.RevocationInterval, "learn of revocations from the control plane", p.registration.RefreshRevocations)
	if p.repos != nil {
		p.sendAuthors(ctx)
	}
	if p.replicas != nil {
		_ = p.replicas.Refresh(ctx) // Run reports a failure that lasts.
	}
}

// sendAuthors answers a control plane that has been upgraded, which creates no user until then. A small cell
// is done before it serves, and a large one carries on afterwards.
func (p *process) sendAuthors(ctx context.Context) {
	send := func(ctx context.Context) error { return p.registration.SendAuthors(ctx, p.repos.Authors) }
	if p.registration.Announced() {
		ctx, cancel := context.WithTimeout(ctx, authorsPatience)
		defer cancel()
		_ = send(ctx) // The job reports a failure that lasts.
	}
	p.every(p.maintenanceInterval(), "tell the control plane the names in history", send)
}

// announce sends a heartbeat to the control plane. Only a proxy includes the cell's address,
// and after its first heartbeat it does so only while it is ready to serve.
func (p *process) announce(ctx context.Context) error {
	url := ""
	if p.plays(roleProxy) && (!p.registration.Announced() || p.ready(ctx) == nil) {
		url = cmp.Or(p.PublicURL, p.AdvertiseURL, p.network.reachableURL())
	}
	return p.registration.Announce(ctx, url)
}
