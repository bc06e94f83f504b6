// Package repo opens and removes the repositories of a cell, and reads their state from the
// ledger. Its subpackages do the work on them: write and commit make versions, read answers
// questions, and upkeep keeps storage bounded.
package repo

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/sizedcache"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/openfiles"
	"bothy.example/bothy/server/internal/storage/space"
)

const (
	// Folder is the folder in a data folder, or in a backup, that holds the repositories.
	Folder = "repos"

	maxOpenRepos     = 1024
	objectCacheBytes = 48 << 20
)

// Config is what a Registry works with.
type Config struct {
	// Dir is the data folder. Replicas share it.
	Dir   string
	Heads ledger.Heads
	Blobs blob.Store
	Disk  *space.Guard
	// CrashAt is for tests.
	CrashAt *crashpoint.Trap
}

// Registry keeps the recently used repositories open. It is safe for concurrent use,
// and any number of registries, in any number of processes, may serve one cell.
type Registry struct {
	config  Config
	git     gitstore.Git
	objects *gitstore.Cache
	shown   *sizedcache.Cache[shownKey, *shownObjects]
	files   *openfiles.Pool

	cachesMu sync.Mutex
	// caches has a function that empties each cache of the packages above this one.
	caches []func()

	// opening keeps two requests from opening one repository twice, which would be
	// correct but would split its writers between two queues.
	opening sync.Mutex
	open    *lru.Cache[string, *Repository]
}

// NewRegistry fails if git is missing or too old.
func NewRegistry(config Config) (*Registry, error) {
	git, err := gitstore.FindGit(context.Background())
	if err != nil {
		return nil, err
	}
	config.Dir, err = filepath.Abs(config.Dir)
	if err != nil {
		return nil, err
	}
	open, err := lru.New[string, *Repository](maxOpenRepos)
	if err != nil {
		return nil, err
	}
	registry := &Registry{config: config, git: git, objects: gitstore.NewCache(objectCacheBytes), files: openfiles.New(), open: open}
	registry.shown = sizedcache.New[shownKey, *shownObjects](shownObjectsCacheBytes)
	return registry, os.MkdirAll(filepath.Join(config.Dir, Folder), 0o750)
}

// Dir returns the data folder.
func (g *Registry) Dir() string { return g.config.Dir }

// Git returns the git program that the registry found.
func (g *Registry) Git() gitstore.Git { return g.git }

// Open returns a repository and keeps it in memory. One that is dropped from memory while
// it is in use keeps working, because it then behaves like another replica.
func (g *Registry) Open(id string) *Repository {
	g.opening.Lock()
	defer g.opening.Unlock()
	opened, ok := g.open.Get(id)
	if !ok {
		opened = g.openLive(id)
		g.open.Add(id, opened)
	}
	return opened
}

// Visit returns a repository without keeping it in memory, for work that goes through all of them.
func (g *Registry) Visit(id string) *Repository {
	if opened, ok := g.open.Peek(id); ok {
		return opened
	}
	return g.openLive(id)
}

func (g *Registry) openLive(id string) *Repository {
	r := g.OpenIn(g.config.Dir, id)
	r.Journal.UseSavedIndex(filepath.Join(r.Store.Dir(), JournalIndexFile))
	return r
}

// InMemory lists the open repositories, the least recently used first.
func (g *Registry) InMemory() []*Repository { return g.open.Values() }

// IsInMemory reports whether Open would return this very repository.
func (g *Registry) IsInMemory(r *Repository) bool {
	opened, _ := g.open.Peek(r.ID)
	return opened == r
}

// CloseIdleFiles closes the journals and object logs that were last written before a time.
func (g *Registry) CloseIdleFiles(before time.Time) { g.files.CloseIdle(before) }

// Forget drops a repository from memory.
func (g *Registry) Forget(id string) { g.open.Remove(id) }

// IDs lists the repositories in the data folder.
func (g *Registry) IDs() (ids []string, err error) {
	folders, err := os.ReadDir(filepath.Join(g.config.Dir, Folder))
	for _, folder := range folders {
		if id, ok := strings.CutSuffix(folder.Name(), ".git"); ok {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// Authors lists the names of the users who made any version of any repository. It reads every journal.
func (g *Registry) Authors(ctx context.Context) ([]string, error) {
	ids, err := g.IDs()
	if err != nil {
		return nil, err
	}
	names := map[string]bool{}
	for _, id := range ids {
		if err := errors.Join(ctx.Err(), g.Visit(id).Journal.AddAuthors(names)); err != nil {
			return nil, err
		}
	}
	return slices.Collect(maps.Keys(names)), nil
}

// IsRemoved reports whether the ledger answers that it has no such repository.
func (g *Registry) IsRemoved(ctx context.Context, id string) bool {
	_, err := g.config.Heads.Head(ctx, id)
	return errors.Is(err, ledger.ErrNoHead)
}

// Remove deletes a repository for good, with its LFS objects. It may be repeated.
func (g *Registry) Remove(ctx context.Context, id string) error {
	if id == "" || filepath.Base(id) != id {
		return fmt.Errorf("%q is no repository id", id)
	}
	for object, err := range g.config.Blobs.List(ctx, lfs.KeyPrefix(id)) {
		if err == nil {
			err = g.config.Blobs.Delete(ctx, object.Key)
		}
		if err != nil {
			return err
		}
	}
	// The head is removed before the folder, so that upkeep which fails on a missing file can tell why.
	if err := g.config.Heads.Remove(ctx, id); err != nil {
		return err
	}
	defer g.Forget(id)
	r := g.OpenIn(g.config.Dir, id)
	// Running upkeep would create the folders again, so this waits for it to end. The lock is
	// released before the removal, because NFS cannot delete a folder that has an open file.
	if err := r.WithPacksLocked(ctx, func() error { return nil }); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	g.files.CloseBelow(r.Store.Dir())
	return os.RemoveAll(r.Store.Dir())
}
