package app

import (
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/blob/signed"
	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/control"
	controlclient "bothy.example/bothy/server/internal/control/client"
	"bothy.example/bothy/server/internal/credential"
	"bothy.example/bothy/server/internal/edge/proxy"
	"bothy.example/bothy/server/internal/edge/replica"
	"bothy.example/bothy/server/internal/httpx/rest"
	"bothy.example/bothy/server/internal/repo"
	repoapi "bothy.example/bothy/server/internal/repo/api"
	"bothy.example/bothy/worker"
)

const defaultLinkLifetime = 15 * time.Minute

// addCell adds the proxy, git and worker roles. A control plane alone gets a proxy that only forwards.
func (p *process) addCell(ctx context.Context) error {
	door := proxy.Config{Cell: p.servedCell(), Peers: p.network.peers, Cells: p.network.outside, Serving: p.serving, Metrics: p.metrics}
	if door.Cell != "" {
		p.member = controlclient.NewRegistration(p.Cell, p.plane, p.stores.data)
		p.checks = append(p.checks, check{"registration", p.member.CheckRegistered})
		door.Verify = credential.NewVerifier(p.Cell, p.member.Keys, time.Now).Verify
	}
	if p.plays(roleGit, roleWorker) {
		repos, err := p.addRepositories(ctx)
		if err != nil {
			return err
		}
		if p.plays(roleGit) {
			door.Local = repoapi.New(repoapi.Config{Repos: repos, Spec: p.spec, Verify: p.counted(door.Verify), PublicURL: p.PublicURL})
			p.jobs = append(p.jobs, repos.Run)
			p.every(p.maintenanceInterval(), "remove deleted repositories", func(ctx context.Context) error { return p.member.RemoveDeleted(ctx, repos.Remove) })
		}
	}
	if door.Cell != "" && p.stores.redis != nil {
		p.addReplicas(&door)
	}
	if p.plane != nil {
		door.Trade = p.plane.Trade
		p.mountDoor(proxy.New(door), door)
	}
	return nil
}

type verify = func(ctx context.Context, credential string) (access.Grant, error)

// counted limits requests at the Git service, which each reaches once, however many proxies it passes.
func (p *process) counted(check verify) verify {
	return func(ctx context.Context, credential string) (access.Grant, error) {
		grant, err := check(ctx, credential)
		if err == nil {
			err = p.rate.Count(grant.TokenID)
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
	p.replicas = replica.NewRegistry(replica.Config{Redis: p.stores.redis, Cell: p.Cell, Self: door.Self, Healthy: p.ready, Logger: p.logger})
	if p.plays(roleProxy) {
		door.Rank = p.replicas.Rank
	}
	if !p.plays(roleGit) {
		p.checks = append(p.checks, check{"replicas", p.replicas.Any})
	}
}

// addRepositories opens the cell's stores, and starts the workers if this process has that role.
func (p *process) addRepositories(ctx context.Context) (*repo.Service, error) {
	placement := p.stores.cellPlacement()
	if _, err := p.stores.data.Compare(placement); err != nil {
		return nil, err
	}
	heads, err := p.stores.openLedger(ctx)
	if err != nil {
		return nil, err
	}
	blobs, links, err := p.openBlobs(ctx)
	if err != nil {
		return nil, err
	}
	if err := p.stores.data.Record(placement); err != nil {
		return nil, err
	}
	// The blob store is left out, since text can be submitted without it.
	p.checks = append(p.checks, check{"ledger", heads.Ping}, check{"data folder", func(context.Context) error { return p.stores.data.Check() }})

	trap := crashpoint.At(crashpoint.Step(p.CrashAt))
	artifacts := artifact.NewStore(trappedTexts{blobs, trap})
	repos, err := repo.NewService(repo.Config{
		Dir: p.stores.data.Path(""), Ledger: heads, Blobs: blobs, Links: links, Artifacts: artifacts,
		Logger: p.logger, Metrics: p.metrics, Grace: p.CollectionGrace, Interval: p.MaintenanceInterval, CrashAt: trap,
	})
	if err != nil || !p.plays(roleWorker) {
		return repos, err
	}
	pool, err := worker.New(worker.Config{
		Outbox: heads, Source: repos, Artifacts: artifacts, Command: p.ParserCommand, Size: p.Parsers,
		CacheDir: p.parserCache(), Logger: p.logger, Metrics: p.metrics, CrashAt: trap,
	})
	if err != nil {
		return nil, err
	}
	p.jobs = append(p.jobs, pool.Run)
	return repos, nil
}

// parserCache is the user's cache folder or, for a user without a home, one in the data folder.
func (p *process) parserCache() string {
	base, err := os.UserCacheDir()
	if dir := filepath.Join(base, "bothy", "parser"); err == nil && os.MkdirAll(dir, 0o700) == nil {
		return dir
	}
	return p.stores.data.Path(cacheFolder)
}

// trappedTexts marks the step between the two writes that store a parsed document.
type trappedTexts struct {
	blob.Store
	trap *crashpoint.Trap
}

func (s trappedTexts) Put(ctx context.Context, key string, content io.Reader, want blob.Digest) error {
	err := s.Store.Put(ctx, key, content, want)
	if err == nil && strings.HasSuffix(key, ".txt") {
		s.trap.Reach(crashpoint.TextStored)
	}
	return err
}

// openBlobs serves links itself, unless clients can go to the store directly.
func (p *process) openBlobs(ctx context.Context) (blob.Store, blob.Linker, error) {
	lifetime := cmp.Or(p.LinkLifetime, defaultLinkLifetime)
	blobs, direct, err := p.stores.openBlobs(ctx, lifetime)
	if err != nil {
		return nil, nil, err
	}
	secret, err := p.stores.data.ReadOrCreate(linkSecretFile, func() ([]byte, error) { return []byte(rand.Text() + rand.Text()), nil })
	if err != nil {
		return nil, nil, err
	}
	relay := signed.New(blobs, secret, lifetime, p.logger)
	if p.plays(roleGit) {
		p.routes.Handle(signed.Prefix, relay)
	}
	if direct == nil || p.RelayLFS {
		return blobs, relay, nil
	}
	return blobs, direct, nil
}

// join registers and takes a lease before the first request, and keeps both up.
// A failure leaves the process unready, and is tried again.
func (p *process) join(ctx context.Context) {
	if p.member == nil {
		return
	}
	const what = "register with the control plane"
	if err := p.announce(ctx); err != nil {
		p.logger.Warn("cannot "+what, "error", err)
	}
	interval := control.HeartbeatInterval
	if p.control != nil && p.stores.redis == nil {
		// Nobody else waits to hear, and each heartbeat would wake an idle disk.
		interval = defaultMaintenanceInterval
	}
	p.every(interval, what, p.announce)
	if p.replicas != nil {
		_ = p.replicas.Refresh(ctx) // Run reports a failure that lasts.
	}
}

// announce gives the cell's address only from a proxy, and after the first time only while the cell can serve.
func (p *process) announce(ctx context.Context) error {
	url := ""
	if p.plays(roleProxy) && (!p.member.Announced() || p.ready(ctx) == nil) {
		url = cmp.Or(p.PublicURL, p.AdvertiseURL, p.network.reachableURL())
	}
	return p.member.Announce(ctx, url)
}
