package app

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"bothy.example/bothy/internal/blob/signed"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/control"
	controlclient "bothy.example/bothy/server/internal/control/client"
	"bothy.example/bothy/server/internal/credential"
	"bothy.example/bothy/server/internal/edge/proxy"
	"bothy.example/bothy/server/internal/edge/replica"
	"bothy.example/bothy/server/internal/httpx/rest"
)

// authorsPatience is how long reading the journals for their authors may delay a start.
const authorsPatience = 10 * time.Second

// addCell adds the proxy, git and worker roles. A control plane alone gets a proxy that only forwards.
func (p *process) addCell(ctx context.Context) (err error) {
	door := proxy.Config{Cell: p.servedCell(), Peers: p.network.peers, Cells: p.network.outside, Serving: p.serving, Metrics: p.metrics}
	if door.Cell != "" {
		p.registration, err = controlclient.NewRegistration(p.Storage.Cell, p.plane, p.stores.Data)
		if err != nil {
			return err
		}
		p.checks = append(p.checks, check{"registration", p.registration.CheckRegistered})
		door.Verify = credential.NewVerifier(p.Storage.Cell, p.registration.Keys, p.registration.Revocations, time.Now).Verify
		door.Check = p.registration.Revocations.Check
	}
	if p.plays(roleGit, roleWorker) {
		stores, err := p.openCellStores(ctx)
		if err != nil {
			return err
		}
		if p.plays(roleWorker) {
			if err := p.addWorkers(&stores); err != nil {
				return err
			}
		}
		if p.plays(roleGit) {
			p.repos = stores.repos
			door.Local, err = p.addGitService(stores, p.counted(door.Verify))
			if err != nil {
				return err
			}
		}
	}
	if door.Cell != "" && p.stores.Redis != nil {
		p.addReplicas(&door)
	}
	if p.plane != nil {
		door.Trade = p.plane.Trade
		p.mountDoor(proxy.New(door), door)
	}
	return nil
}

type verify = func(ctx context.Context, credential string) (access.Grant, error)

// counted adds the rate limit to a credential check. It belongs at the Git service, because a
// request reaches that once but may pass through several proxies.
func (p *process) counted(check verify) verify {
	return func(ctx context.Context, credential string) (access.Grant, error) {
		grant, err := check(ctx, credential)
		if err == nil {
			err = p.rate.Count(grant.Payer())
		}
		return grant, err
	}
}

func (p *process) mountDoor(handler http.Handler, door proxy.Config) {
	p.routes.Handle(rest.Prefix+"/repos/", handler)
	p.routes.Handle("/git/", handler)
	if door.Cell != "" && door.Local == nil {
		p.routes.Handle(signed.Prefix, proxy.ToAnyReplica(door))
	}
}

func (p *process) addReplicas(door *proxy.Config) {
	if p.plays(roleGit) {
		door.Self = cmp.Or(p.AdvertiseURL, p.network.reachableURL())
	}
	p.replicas = replica.NewRegistry(replica.Config{Redis: p.stores.Redis, Cell: p.Storage.Cell, Self: door.Self, Healthy: p.ready, Logger: p.logger})
	if p.plays(roleProxy) {
		door.Rank = p.replicas.Rank
	}
	if !p.plays(roleGit) {
		p.checks = append(p.checks, check{"replicas", p.replicas.Any})
	}
}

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
