// Package read answers every question about a repository: its files, history and documents,
// and Git's fetches. Each method starts from the caller's grant, and there is no other way to read.
package read

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/internal/sizedcache"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/lfsstore"
	"bothy.example/bothy/server/internal/repo/read/blame"
	"bothy.example/bothy/server/internal/repo/read/search"
)

const (
	listingCacheBytes  = 64 << 20
	blameCacheBytes    = 64 << 20
	queuedCacheBytes   = 8 << 20
	searchCacheBytes   = 256 << 20
	snapshotCacheBytes = 64 << 20
	officeCacheBytes   = 32 << 20
	imageCacheBytes    = 32 << 20
	runCacheBytes      = 1 << 20
)

// Opener returns the repository of a grant and its present state, creating it on its first use.
type Opener interface {
	Open(ctx context.Context, grant access.Grant) (*repo.Repository, repo.State, error)
}

// Config is what a Service works with.
type Config struct {
	Repos     *repo.Registry
	Opener    Opener
	LFS       *lfsstore.Store
	Artifacts *artifact.Store
	// Indexes keeps what explore has learnt about long texts.
	Indexes blob.Store
	// Outbox takes the documents that a read finds unparsed.
	Outbox   ledger.Outbox
	Renderer Renderer
	// Office is office.NoWorkers if it is nil.
	Office office.Engine
	// Serving ends when the process begins to shut down, and so does every wait for parsing.
	Serving context.Context
	// OCRLanguages says what this process's workers can read now. It is nil in a process without workers.
	OCRLanguages func() string
	Metrics      prometheus.Registerer
}

// Service is safe for concurrent use. What it caches is immutable.
type Service struct {
	repos        *repo.Registry
	opener       Opener
	lfs          *lfsstore.Store
	artifacts    *artifact.Store
	outbox       ledger.Outbox
	engine       *search.Engine
	renderer     Renderer
	office       office.Engine
	serving      context.Context
	ocrLanguages func() string

	listings  *sizedcache.Cache[listingKey, []listedFile]
	blames    *sizedcache.Cache[blameKey, blame.Pieces]
	queued    *sizedcache.Cache[string, time.Time]
	images    *sizedcache.Cache[imageKey, []byte]
	runFiles  *sizedcache.Cache[runKey, fileCount]
	snapshots *snapshotCache

	comparisons  *sizedcache.Cache[officeKey, office.Comparison]
	officeBlames *sizedcache.Cache[blameKey, officeBlame]
}

// New returns a service that reads the registry's repositories.
func New(config Config) *Service {
	if config.Office == nil {
		config.Office = office.NoWorkers
	}
	s := &Service{
		office: config.Office, comparisons: sizedcache.New[officeKey, office.Comparison](officeCacheBytes), officeBlames: sizedcache.New[blameKey, officeBlame](officeCacheBytes),
		repos: config.Repos, opener: config.Opener, lfs: config.LFS, artifacts: config.Artifacts, outbox: config.Outbox,
		renderer: config.Renderer, serving: cmp.Or(config.Serving, context.Background()), ocrLanguages: config.OCRLanguages,
		images:    sizedcache.New[imageKey, []byte](imageCacheBytes),
		runFiles:  sizedcache.New[runKey, fileCount](runCacheBytes),
		engine:    search.New(searchCacheBytes, config.Indexes),
		listings:  sizedcache.New[listingKey, []listedFile](listingCacheBytes),
		blames:    sizedcache.New[blameKey, blame.Pieces](blameCacheBytes),
		queued:    sizedcache.New[string, time.Time](queuedCacheBytes),
		snapshots: newSnapshotCache(snapshotCacheBytes, config.Metrics),
	}
	config.Repos.OnPurge(s.emptyCaches)
	return s
}

// emptyCaches must empty every cache of the service, since a purge relies on it.
func (s *Service) emptyCaches() {
	s.listings.Clear()
	s.blames.Clear()
	s.comparisons.Clear()
	s.officeBlames.Clear()
	s.queued.Clear()
	s.images.Clear()
	s.runFiles.Clear()
	s.snapshots.built.Clear()
	s.engine.EmptyCache()
	s.artifacts.EmptyCache()
}

// Fetch runs one step of Git's clone or fetch.
func (s *Service) Fetch(ctx context.Context, grant access.Grant, fetch repo.Fetch) error {
	if err := grant.CheckGit(); err != nil {
		return err
	}
	repository, state, err := s.opener.Open(ctx, grant)
	if err != nil {
		return err
	}
	tags := repository.Journal.Tags()
	if len(tags) > 0 {
		fetch.Refs = func() ([]gitstore.Ref, error) { return gitTags(repository, state, tags) }
	}
	roots := append([]gitstore.ID{state.Commit}, tags.Snapshots()...)
	// A clone that is under way may have been told of a head that compaction has since replaced.
	for _, replaced := range repository.Journal.Replaced() {
		if time.Since(replaced.Time) < s.lfs.Grace() {
			roots = append(roots, replaced.Commit)
		}
	}
	return s.repos.UploadPack(ctx, repository, roots, fetch)
}

// Downloads gives links for those of the LFS objects that versions of the caller's repository name, within its read paths.
func (s *Service) Downloads(ctx context.Context, grant access.Grant, pointers []lfs.Pointer) ([]lfsstore.Transfer, error) {
	repository, _, err := s.opener.Open(ctx, grant)
	if err != nil {
		return nil, err
	}
	named, err := s.named(repository, grant, pointers)
	if err != nil {
		return nil, err
	}
	return s.lfs.Downloads(ctx, grant.Repo.ID, pointers, named)
}

// named returns the test of whether a version that the caller may read names one of some objects.
func (s *Service) named(repository *repo.Repository, grant access.Grant, pointers []lfs.Pointer) (_ func(lfs.Pointer) bool, err error) {
	if scope := grant.Scope(); scope != nil {
		shown := map[lfs.Pointer]bool{}
		for _, pointer := range pointers {
			if shown[pointer], err = s.repos.Shows(repository, scope, pointer); err != nil {
				return nil, err
			}
		}
		return func(pointer lfs.Pointer) bool { return shown[pointer] }, nil
	}
	named := repository.Store.HasPointer
	if slices.ContainsFunc(pointers, func(pointer lfs.Pointer) bool { return !named(pointer) }) {
		if err := repository.Store.Relist(); err != nil {
			return nil, err
		}
	}
	return named, nil
}
