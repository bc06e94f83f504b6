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
	// sending has the snapshots that requests are sending, which stay in memory even after the cache has
	// dropped them. room is how much more content may join those.
	sending map[*broadcast]*senders
	room    int64
	// built keeps one snapshot for each repository, since only the snapshot of the head is shared.
	built *sizedcache.Cache[string, builtSnapshot]
}

type senders struct {
	count int
	bytes int64
}

type builtSnapshot struct {
	key    string
	stream *broadcast
}

func newSnapshotCache(bytes int, metrics prometheus.Registerer) *snapshotCache {
	return &snapshotCache{
		building: map[string]*broadcast{}, sending: map[*broadcast]*senders{}, room: int64(bytes),
		built: sizedcache.New[string, builtSnapshot](bytes),
		builds: promauto.With(metrics).NewCounter(prometheus.CounterOpts{
			Name: "bothy_snapshots_built_total", Help: "Whole snapshots that were built for sandboxes to share.",
		}),
	}
}

// shared returns a stream of a snapshot with so many bytes of content. It calls reserve before it builds anything.
func (c *snapshotCache) shared(header snapshot.Header, bytes int64, reserve func() error, build Stream) Stream {
	key := fmt.Sprintf("%#v", header)
	return func(w io.Writer) (err error) {
		stream, first := c.join(header.RepoID, key, bytes, false)
		if stream == nil {
			if err := reserve(); err != nil {
				return err
			}
			stream, first = c.join(header.RepoID, key, bytes, true)
		}
		if stream == nil {
			return build(w)
		}
		defer c.leave(stream)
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

// join returns nil if there is no snapshot to share, or no room to keep it in memory. The first to join must fill it.
func (c *snapshotCache) join(repoID, key string, bytes int64, mayBuild bool) (stream *broadcast, first bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	stream = c.building[key]
	if kept, _ := c.built.Get(repoID); kept.key == key {
		stream = kept.stream
	}
	if c.sending[stream] == nil {
		first = stream == nil
		if bytes > c.room || first && !mayBuild {
			return nil, false
		}
		if first {
			stream = newBroadcast()
			c.building[key] = stream
		}
		c.sending[stream] = &senders{bytes: bytes}
		c.room -= bytes
	}
	c.sending[stream].count++
	return stream, first
}

func (c *snapshotCache) leave(stream *broadcast) {
	c.mu.Lock()
	defer c.mu.Unlock()
	sending := c.sending[stream]
	sending.count--
	if sending.count == 0 {
		c.room += sending.bytes
		delete(c.sending, stream)
	}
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
