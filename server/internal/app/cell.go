package app

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"bothy.example/bothy/internal/blob/signed"
	"bothy.example/bothy/server/internal/access"
	controlclient "bothy.example/bothy/server/internal/control/client"
	"bothy.example/bothy/server/internal/credential"
	"bothy.example/bothy/server/internal/edge/proxy"
	"bothy.example/bothy/server/internal/edge/replica"
	"bothy.example/bothy/server/internal/httpx/rest"
)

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
