package search

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/blob"
)

const (
	// readers is how many files one request reads at once.
	readers = 8
	// largeIndexers is how many files larger than one block are indexed at once, across all requests. Each can take 100 MiB.
	largeIndexers = 2
	// idleAfter is how long the cache outlives the last request.
	idleAfter         = 10 * time.Minute
	maxUnreadListed   = 20
	statusTruncated   = "truncated"
	statusBinary      = "binary"
	statusUnreadScans = "unread_scans"
)

// Engine answers searches and questions for any number of repositories. It is safe for concurrent use.
type Engine struct {
	cache    *cache
	indexers *semaphore.Weighted
	indexes  blob.Store
	stemmers [languageCount]sync.Pool
}

// New returns an engine that keeps up to cacheBytes of text and indexes, and none once it is idle.
// It also stores the indexes of long texts in a blob store, if it is given one.
func New(cacheBytes int64, indexes blob.Store) *Engine {
	return &Engine{cache: newCache(cacheBytes, idleAfter), indexers: semaphore.NewWeighted(largeIndexers), indexes: indexes}
}

// request is one call's view of a corpus.
type request struct {
	*Engine
	corpus Corpus
	// began is the cache's clock when the call started.
	began uint64
	// files are those that have text.
	files  []File
	unread models.Unread
}

func (e *Engine) begin(ctx context.Context, corpus Corpus) (*request, error) {
	files, err := corpus.Files(ctx)
	if err != nil {
		return nil, err
	}
	r := &request{Engine: e, corpus: corpus, began: e.cache.touch(), files: make([]File, 0, len(files))}
	r.unread.Items = []models.UnreadDocument{}
	for _, file := range files {
		if file.Unread != "" {
			r.noteUnread(file, file.Unread)
			continue
		}
		if file.Truncated {
			r.noteUnread(file, statusTruncated)
		} else if file.HasUnreadScans {
			r.noteUnread(file, statusUnreadScans)
		}
		r.files = append(r.files, file)
	}
	return r, nil
}

func (r *request) noteUnread(file File, status string) {
	r.unread.Count++
	if r.unread.Count <= maxUnreadListed {
		r.unread.Items = append(r.unread.Items, models.UnreadDocument{Path: file.Path, Status: status})
	}
}

// inParallel returns the result of work for each item, in order.
func inParallel[In, Out any](ctx context.Context, items []In, work func(context.Context, In) (Out, error)) ([]Out, error) {
	results := make([]Out, len(items))
	group, ctx := errgroup.WithContext(ctx)
	for first := range min(readers, len(items)) {
		group.Go(func() (err error) {
			for i := first; i < len(items) && err == nil; i += readers {
				err = ctx.Err()
				if err == nil {
					results[i], err = work(ctx, items[i])
				}
			}
			return err
		})
	}
	return results, group.Wait()
}

// EmptyCache drops the texts and indexes that are in memory.
func (e *Engine) EmptyCache() { e.cache.empty() }
