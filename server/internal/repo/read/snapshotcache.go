package read

import (
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"bothy.example/bothy/internal/sizedcache"
	"bothy.example/bothy/internal/snapshot"
)

// maxSharedSnapshot is the most content that is compressed into memory, for others to share.
const maxSharedSnapshot = 32 << 20

// snapshotCache builds a whole snapshot once for all the sandboxes that start together.
// They receive it while it is being built, and a slow one holds up no other.
type snapshotCache struct {
	builds prometheus.Counter

	mu       sync.Mutex
	building map[string]*broadcast
	// built keeps one snapshot for each repository, since only the snapshot of the head is shared.
	built *sizedcache.Cache[string, builtSnapshot]
}

type builtSnapshot struct {
	key    string
	stream *broadcast
}

func newSnapshotCache(bytes int, metrics prometheus.Registerer) *snapshotCache {
	return &snapshotCache{
		building: map[string]*broadcast{}, built: sizedcache.New[string, builtSnapshot](bytes),
		builds: promauto.With(metrics).NewCounter(prometheus.CounterOpts{
			Name: "bothy_snapshots_built_total", Help: "Whole snapshots that were built for sandboxes to share.",
		}),
	}
}

func (c *snapshotCache) shared(header snapshot.Header, build Stream) Stream {
	key := fmt.Sprintf("%#v", header)
	return func(w io.Writer) (err error) {
		stream, first := c.join(header.RepoID, key)
		if !first {
			return stream.sendTo(w)
		}
		sent := make(chan error)
		go func() { sent <- stream.sendTo(w) }()
		// The wait is deferred so that it happens after a panic too: w must not be used once this returns.
		defer func() { err = <-sent }()
		c.fill(header.RepoID, key, stream, build)
		return nil
	}
}

func (c *snapshotCache) join(repoID, key string) (stream *broadcast, first bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if kept, _ := c.built.Get(repoID); kept.key == key {
		return kept.stream, false
	}
	first = c.building[key] == nil
	if first {
		c.building[key] = newBroadcast()
	}
	return c.building[key], first
}

func (c *snapshotCache) fill(repoID, key string, stream *broadcast, build Stream) {
	// Readers get this error if build panics.
	err := errors.New("the snapshot could not be built")
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.building, key)
		if err == nil {
			c.built.Add(repoID, builtSnapshot{key, stream}, stream.size)
		}
		stream.end(err)
	}()
	c.builds.Inc()
	err = build(stream)
}
