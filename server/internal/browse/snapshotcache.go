package browse

import (
	"bytes"
	"fmt"
	"io"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"golang.org/x/sync/singleflight"

	"bothy.example/bothy/internal/snapshot"
	"bothy.example/bothy/server/internal/sizedcache"
)

// maxSharedSnapshot is the most content that is compressed into memory instead of streamed.
const maxSharedSnapshot = 32 << 20

// snapshotCache builds a whole snapshot once for all the sandboxes that start together.
type snapshotCache struct {
	built    *sizedcache.Cache[string, []byte]
	building singleflight.Group
	builds   prometheus.Counter
}

func newSnapshotCache(bytes int, metrics prometheus.Registerer) *snapshotCache {
	return &snapshotCache{built: sizedcache.New[string, []byte](bytes), builds: promauto.With(metrics).NewCounter(prometheus.CounterOpts{
		Name: "bothy_snapshots_built_total", Help: "Whole snapshots that were built for sandboxes to share.",
	})}
}

func (c *snapshotCache) shared(header snapshot.Header, build Stream) (Stream, error) {
	key := fmt.Sprintf("%#v", header)
	result, err, _ := c.building.Do(key, func() (any, error) {
		if encoded, ok := c.built.Get(key); ok {
			return encoded, nil
		}
		c.builds.Inc()
		var encoded bytes.Buffer
		if err := build(&encoded); err != nil {
			return nil, err
		}
		c.built.Add(key, encoded.Bytes(), encoded.Cap())
		return encoded.Bytes(), nil
	})
	if err != nil {
		return nil, err
	}
	return func(w io.Writer) error {
		_, err := w.Write(result.([]byte))
		return err
	}, nil
}
