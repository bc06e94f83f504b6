package app

import (
	"context"
	"io"
	"net/http"
	"os"
	"strings"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/repo"
	repoapi "bothy.example/bothy/server/internal/repo/api"
	"bothy.example/bothy/server/internal/repo/ask"
	"bothy.example/bothy/server/internal/repo/commit"
	"bothy.example/bothy/server/internal/repo/lfsstore"
	"bothy.example/bothy/server/internal/repo/purge"
	"bothy.example/bothy/server/internal/repo/read"
	"bothy.example/bothy/server/internal/repo/upkeep"
	"bothy.example/bothy/server/internal/repo/write"
	"bothy.example/bothy/server/internal/storage/space"
	"bothy.example/bothy/worker"
)

// cellStores is what the git and worker roles share.
type cellStores struct {
	ledger    ledger.Ledger
	blobs     blob.Store
	links     blob.Linker
	relay     blob.Relay
	artifacts *artifact.Store
	repos     *repo.Registry
	trap      *crashpoint.Trap
	// ocrLanguages is nil unless this process has workers.
	ocrLanguages func() string
	// office is nil unless this process has workers.
	office office.Engine
}

func (p *process) openCellStores(ctx context.Context) (s cellStores, err error) {
	placement := p.stores.CellPlacement()
	if _, err := p.stores.Data.Compare(placement); err != nil {
		return s, err
	}
	if s.ledger, err = p.stores.OpenLedger(ctx); err != nil {
		return s, err
	}
	if err := p.openBlobs(ctx, &s); err != nil {
		return s, err
	}
	if err := p.stores.Data.Record(placement); err != nil {
		return s, err
	}
	// Readiness does not depend on the blob store, since text can be submitted without it.
	p.checks = append(p.checks, check{"ledger", s.ledger.Ping}, check{"data folder", func(context.Context) error { return p.stores.Data.Check() }})

	s.trap = crashpoint.At(crashpoint.Step(p.CrashAt))
	s.artifacts = artifact.NewStore(trappedTexts{s.blobs, s.trap})
	s.repos, err = repo.NewRegistry(repo.Config{Dir: p.stores.Data.Path(""), Heads: s.ledger, Blobs: s.blobs, Disk: p.stores.Disk, CrashAt: s.trap})
	return s, err
}

// addGitService starts the upkeep of repositories, and returns the handler that serves them.
func (p *process) addGitService(s cellStores, check verify) (http.Handler, error) {
	renderer, err := worker.NewRenderer(worker.Config{Source: s.repos, Command: p.ParserCommand, CacheDir: p.parserCache(), Metrics: p.metrics})
	if err != nil {
		return nil, err
	}
	lfs := lfsstore.New(lfsstore.Config{Blobs: s.blobs, Links: s.links, Relay: s.relay, Leases: s.ledger, Grace: p.CollectionGrace, CrashAt: s.trap})
	commits := commit.New(commit.Config{Repos: s.repos, Ledger: s.ledger, Disk: p.stores.Disk, Metrics: p.metrics, CrashAt: s.trap})
	chores := upkeep.New(upkeep.Config{
		Repos: s.repos, Commits: commits, LFS: lfs, Blobs: s.blobs, Artifacts: s.artifacts, Disk: p.stores.Disk,
		Logger: p.logger, OneMachine: p.stores.Redis == nil, Interval: p.MaintenanceInterval, CrashAt: s.trap,
	})
	p.jobs = append(p.jobs, chores.Run, renderer.Run)
	p.every(p.maintenanceInterval(), "remove deleted repositories", func(ctx context.Context) error { return p.registration.RemoveDeleted(ctx, s.repos.Remove) })
	reads := read.New(read.Config{
		Repos: s.repos, Opener: commits, LFS: lfs, Artifacts: s.artifacts, Indexes: s.blobs, Outbox: s.ledger, Metrics: p.metrics,
		Renderer: renderer, Office: s.office, OCRLanguages: s.ocrLanguages, Serving: p.serving,
	})
	unguarded := s.blobs
	if guarded, ok := s.blobs.(space.Blobs); ok {
		unguarded = guarded.Store
	}
	purges := purge.New(purge.Config{Commits: commits, Upkeep: chores, Blobs: unguarded, Artifacts: s.artifacts, Outbox: s.ledger, Disk: p.stores.Disk, Logger: p.logger})
	return repoapi.New(repoapi.Config{
		Purges: purges, Reads: reads, Asks: ask.New(p.Model, reads),
		Writes: write.New(write.Config{Repos: s.repos, Commits: commits, LFS: lfs, Disk: p.stores.Disk, Metrics: p.metrics, Office: s.office, Differ: reads.DiffProposed}),
		Budget: budget.New(budget.Config{Memory: p.Memory, Patience: p.BudgetPatience, WorkLimit: p.WorkLimit}),
		Temp:   space.New(os.TempDir(), ""), Upkeep: chores, Spec: p.spec, Verify: check, PublicURL: p.PublicURL, KeepAlive: p.KeepAlive,
	}), nil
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
