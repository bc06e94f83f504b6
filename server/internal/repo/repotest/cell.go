// Package repotest runs the repository services on real storage, for the tests of their packages.
package repotest

import (
	"context"
	"log/slog"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/blob/folder"
	"bothy.example/bothy/internal/blob/signed"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/internal/ledger/sqliteledger"
	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/commit"
	"bothy.example/bothy/server/internal/repo/lfsstore"
	"bothy.example/bothy/server/internal/repo/read"
	"bothy.example/bothy/server/internal/repo/upkeep"
	"bothy.example/bothy/server/internal/repo/write"
)

// RepoID is the one repository of a Cell.
const RepoID = "r1"

// Config is the storage and the timing of a Cell.
type Config struct {
	Dir             string
	Ledger          ledger.Ledger
	Blobs           blob.Store
	Grace, Interval time.Duration
}

// Cell is one process's services, as one caller uses them.
type Cell struct {
	*write.Service
	Config    Config
	Repos     *repo.Registry
	Commits   *commit.Service
	LFS       *lfsstore.Store
	Reads     *read.Service
	Upkeep    *upkeep.Service
	Artifacts *artifact.Store

	T     testing.TB
	Grant access.Grant
}

// NewCell starts on empty storage, with the owner "ann" as the caller.
func NewCell(t testing.TB, adjust ...func(*Config)) Cell {
	t.Helper()
	testenv.Program(t, "git", "apt-get install git")
	dir := t.TempDir()
	heads, err := sqliteledger.Open(filepath.Join(dir, "ledger.db"))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, heads.Close()) })
	blobs, err := folder.Open(filepath.Join(dir, "blobs"))
	require.NoError(t, err)
	c := Cell{Config: Config{Dir: dir, Ledger: heads, Blobs: blobs}, T: t, Grant: access.Grant{
		Repo:  access.Repo{ID: RepoID, ProjectID: "p1", Project: "acme", Name: "files", Kind: "files", CreatedBy: "ann", CreatedAt: time.Now()},
		Actor: access.Actor{User: "ann"}, UserID: "u1", Write: true, Own: true,
	}}
	return c.Replica(adjust...)
}

// Replica returns another process on the same storage.
func (c Cell) Replica(adjust ...func(*Config)) Cell {
	for _, change := range adjust {
		change(&c.Config)
	}
	config := c.Config
	log := slog.New(slog.NewTextHandler(failingLog{c.T}, &slog.HandlerOptions{Level: slog.LevelError}))
	repos, err := repo.NewRegistry(repo.Config{Dir: config.Dir, Heads: config.Ledger, Blobs: config.Blobs})
	require.NoError(c.T, err)
	c.Repos = repos
	c.Artifacts = artifact.NewStore(config.Blobs)
	links := signed.New(config.Blobs, []byte("secret"), time.Minute, log)
	c.LFS = lfsstore.New(lfsstore.Config{Blobs: config.Blobs, Links: links, Relay: links, Leases: config.Ledger, Grace: config.Grace})
	c.Commits = commit.New(commit.Config{Repos: repos, Ledger: config.Ledger})
	c.Reads = read.New(read.Config{Repos: repos, Opener: c.Commits, LFS: c.LFS, Artifacts: c.Artifacts, Outbox: config.Ledger})
	c.Service = write.New(write.Config{Repos: repos, Commits: c.Commits, LFS: c.LFS, Differ: c.Reads.DiffProposed})
	c.Upkeep = upkeep.New(upkeep.Config{Repos: repos, Commits: c.Commits, LFS: c.LFS, Blobs: config.Blobs, Artifacts: c.Artifacts, Logger: log, Interval: config.Interval})
	c.T.Cleanup(c.Upkeep.Stop)
	return c
}

// AsRun returns the same process, with one of ann's agent runs as the caller.
func (c Cell) AsRun(run string) Cell {
	c.Grant.Actor = access.Actor{User: "ann", Agent: "bot", Run: run}
	c.Grant.Own = false
	return c
}

// Ctx returns the test's context.
func (c Cell) Ctx() context.Context { return c.T.Context() }

// Repo returns the repository, as this process has it open.
func (c Cell) Repo() *repo.Repository { return c.Repos.Open(RepoID) }

// failingLog turns an error in background work into a failure.
type failingLog struct{ t testing.TB }

func (l failingLog) Write(line []byte) (int, error) {
	l.t.Errorf("logged: %s", line)
	return len(line), nil
}

// Reading returns the same process and caller, limited to some read paths.
func (c Cell) Reading(paths ...string) Cell {
	c.Grant.ReadPaths = paths
	c.Grant.Own = false
	return c
}
