// Package repo is the Git service without its HTTP: it opens a cell's repositories,
// passes every write through one acceptance step, and keeps storage bounded.
package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/prometheus/client_golang/prometheus"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

const (
	reposFolder = "repos"

	maxOpenRepos         = 1024
	objectCacheBytes     = 48 << 20
	attributesCacheBytes = 8 << 20

	defaultGrace    = time.Hour
	defaultInterval = 15 * time.Second
	// uploadGraces is how many times longer than Grace an upload may wait for its submit.
	uploadGraces = 24
)

// Config is what a Service works with.
type Config struct {
	// Dir is the data folder. Replicas share it.
	Dir       string
	Ledger    ledger.Ledger
	Blobs     blob.Store
	Links     blob.Linker
	Artifacts *artifact.Store
	Logger    *slog.Logger
	Metrics   prometheus.Registerer
	// Grace is how long compacted history outlasts its last use.
	// It must exceed the difference between replicas' clocks. Zero means an hour.
	Grace time.Duration
	// Interval is how often open repositories are checked for upkeep. Zero means 15 seconds.
	Interval time.Duration
	// CrashAt is for tests.
	CrashAt *crashpoint.Trap
}

// Service is safe for concurrent use. Any number of them may serve one cell.
type Service struct {
	config     Config
	git        gitstore.Git
	objects    *gitstore.Cache
	attributes *contract.AttributesCache
	metrics    metrics
	chores     *chores
	// A Git process holds a slot of one kind or the other.
	gitSlots, heavySlots slots

	// opening keeps two requests from opening one repository twice, which would be
	// correct but would split its writers between two queues.
	opening sync.Mutex
	open    *lru.Cache[string, *repository]
}

// NewService fails if git is missing or too old.
func NewService(config Config) (*Service, error) {
	git, err := gitstore.FindGit(context.Background())
	if err != nil {
		return nil, err
	}
	config.Grace, config.Interval = cmp.Or(config.Grace, defaultGrace), cmp.Or(config.Interval, defaultInterval)
	if config.Dir, err = filepath.Abs(config.Dir); err != nil {
		return nil, err
	}
	service := &Service{
		config:     config,
		git:        git,
		objects:    gitstore.NewCache(objectCacheBytes),
		attributes: contract.NewAttributesCache(attributesCacheBytes),
		metrics:    newMetrics(config.Metrics),
		gitSlots:   make(slots, maxGitProcesses),
		heavySlots: make(slots, maxHeavyPushes),
		chores:     newChores(config.Logger),
	}
	if service.open, err = lru.New[string, *repository](maxOpenRepos); err != nil {
		return nil, err
	}
	return service, os.MkdirAll(service.reposDir(), 0o750)
}

// Config returns what the service was made with.
func (s *Service) Config() Config { return s.config }

func (s *Service) reposDir() string { return filepath.Join(s.config.Dir, reposFolder) }

func repoDir(data, id string) string { return filepath.Join(data, reposFolder, id+".git") }

func (s *Service) uploadGrace() time.Duration { return uploadGraces * s.config.Grace }

// repository returns the open repository. One that is dropped from memory while in
// use keeps working: it is then just another replica.
func (s *Service) repository(id string) *repository {
	s.opening.Lock()
	defer s.opening.Unlock()
	opened, ok := s.open.Get(id)
	if !ok {
		opened = s.newRepository(id)
		s.open.Add(id, opened)
	}
	return opened
}

// IDs lists the repositories in the data folder.
func (s *Service) IDs() (ids []string, err error) {
	folders, err := os.ReadDir(s.reposDir())
	for _, folder := range folders {
		if id, ok := strings.CutSuffix(folder.Name(), ".git"); ok {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// Remove deletes a repository for good, with its LFS objects. It may be repeated.
func (s *Service) Remove(ctx context.Context, id string) error {
	if id == "" || filepath.Base(id) != id {
		return fmt.Errorf("%q is no repository id", id)
	}
	for object, err := range s.config.Blobs.List(ctx, lfs.KeyPrefix(id)) {
		if err == nil {
			err = s.config.Blobs.Delete(ctx, object.Key)
		}
		if err != nil {
			return err
		}
	}
	// The head goes first, so that upkeep which trips over the rest can tell why.
	if err := s.config.Ledger.Remove(ctx, id); err != nil {
		return err
	}
	defer s.open.Remove(id)
	r := s.newRepository(id)
	// Upkeep under way would make folders anew. The lock is let go first, since NFS keeps an open file, and so its folder.
	if err := r.withoutUpkeep(ctx, func() error { return nil }); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return os.RemoveAll(r.store.Dir())
}
