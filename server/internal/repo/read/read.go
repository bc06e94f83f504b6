// Package read answers every question about a repository: its files, its
// history and its documents, each at one version.
package read

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"time"

	"golang.org/x/sync/semaphore"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/internal/sizedcache"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/read/search"
)

const (
	defaultLimit = 100

	listingCacheBytes  = 64 << 20
	blameCacheBytes    = 8 << 20
	queuedCacheBytes   = 8 << 20
	searchCacheBytes   = 256 << 20
	snapshotCacheBytes = 64 << 20
)

// Browser is safe for concurrent use. What it caches is immutable.
type Browser struct {
	artifacts *artifact.Store
	blobs     blob.Store
	links     blob.Linker
	outbox    ledger.Outbox
	engine    *search.Engine
	comparing *semaphore.Weighted

	listings  *sizedcache.Cache[listingKey, []listedFile]
	blames    *sizedcache.Cache[blameKey, []origin]
	queued    *sizedcache.Cache[string, time.Time]
	snapshots *snapshotCache
}

// New returns a browser over the same stores as a repo.Service.
func New(config repo.Config) *Browser {
	return &Browser{
		artifacts: config.Artifacts, blobs: config.Blobs, links: config.Links, outbox: config.Ledger,
		engine:    search.New(searchCacheBytes),
		comparing: semaphore.NewWeighted(largeComparisons),
		listings:  sizedcache.New[listingKey, []listedFile](listingCacheBytes),
		blames:    sizedcache.New[blameKey, []origin](blameCacheBytes),
		queued:    sizedcache.New[string, time.Time](queuedCacheBytes),
		snapshots: newSnapshotCache(snapshotCacheBytes, config.Metrics),
	}
}

// Read is one request's look at one version, for one goroutine.
type Read struct {
	*Browser
	*repo.View
	// Version is the one that was asked for, that a cursor pinned, or else the head.
	Version int64

	limit  int
	cursor cursor
}

// Page says which version to read, and where in a list. All of it is optional.
type Page struct {
	Version *int64
	Limit   *int
	Cursor  *string
}

// cursor is where the page before ended.
type cursor struct {
	Version int64  `json:"v"`
	Path    string `json:"p,omitempty"`
	// Number is a line, or a version in history.
	Number int64 `json:"n,omitempty"`
	given  bool
}

// Open starts a read.
func (b *Browser) Open(view *repo.View, page Page) (*Read, error) {
	read := &Read{Browser: b, View: view, Version: *cmp.Or(page.Version, &view.State.Version), limit: *cmp.Or(page.Limit, new(defaultLimit))}
	if page.Cursor != nil && *page.Cursor != "" {
		decoded, err := base64.RawURLEncoding.DecodeString(*page.Cursor)
		if err != nil || json.Unmarshal(decoded, &read.cursor) != nil || read.cursor.Number < 0 {
			return nil, problem.New(problem.InvalidRequest, "the cursor is not one that this server gave").WithHint(`Pass the "next" of the page before, unchanged.`)
		}
		read.Version, read.cursor.given = read.cursor.Version, true
	}
	return read, view.State.CheckExists(read.Version)
}

func (r *Read) next(path string, number int64) string {
	encoded, _ := json.Marshal(cursor{Version: r.Version, Path: path, Number: number})
	return base64.RawURLEncoding.EncodeToString(encoded)
}

func (r *Read) treeAt(version int64) (gitstore.ID, error) {
	if err := r.State.CheckRetained(version); err != nil {
		return gitstore.ID{}, err
	}
	return r.History.Tree(version), nil
}

// find returns the file or folder at a path, which must exist.
func (r *Read) find(path string) (gitstore.Entry, error) {
	tree, err := r.treeAt(r.Version)
	if err != nil {
		return gitstore.Entry{}, err
	}
	entry, err := r.Objects.Lookup(tree, path)
	if err != nil || entry.Exists() {
		return entry, err
	}
	missing := problem.New(problem.NotFound, "there is no %.300q at version %d", path, r.Version).WithHint("List the folder to see what is there.")
	if by := r.History.ChangedBy(path, r.Version); by != nil {
		return entry, missing.WithHint("It was deleted or moved in version %d, by %s. Read version %d, or the path's history.", by.Version, by.User, by.Version-1)
	}
	return entry, missing
}

func (r *Read) findFile(path string) (listedFile, error) {
	entry, err := r.find(path)
	if err != nil {
		return listedFile{}, err
	}
	if entry.IsFolder() {
		return listedFile{}, problem.New(problem.NotFound, "%q is a folder, not a file", path).WithHint("List it to see its files.")
	}
	return r.describe(path, entry)
}
