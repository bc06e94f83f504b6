package app

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"sync/atomic"
	"time"

	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/redisdb"
	"bothy.example/bothy/server/internal/edge/cutoff"
)

const (
	linkKeyFile = "links.key"
	// linkKeyInterval is how long replicas may refuse each other's links after Redis has lost the key.
	linkKeyInterval = time.Second
)

// keyedLinks issues and serves the server's own links, with whichever key the cell has now.
type keyedLinks struct{ current atomic.Pointer[cutoff.Links] }

func (l *keyedLinks) UploadLink(ctx context.Context, key string, want blob.Digest) (blob.Link, error) {
	return l.current.Load().UploadLink(ctx, key, want)
}

func (l *keyedLinks) DownloadLink(ctx context.Context, key, filename string) (blob.Link, error) {
	return l.current.Load().DownloadLink(ctx, key, filename)
}

func (l *keyedLinks) VersionLink(ctx context.Context, key, filename string, version int64) (blob.Link, error) {
	return l.current.Load().VersionLink(ctx, key, filename, version)
}

func (l *keyedLinks) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	l.current.Load().ServeHTTP(w, r)
}

// openLinks finds or makes the key that signs links. A cell keeps it in Redis, since a shared filesystem
// such as S3 Files copies the data folder to a bucket that remembers every version.
func (p *process) openLinks(ctx context.Context, signWith func(key []byte) *cutoff.Links) (*keyedLinks, error) {
	links, key := &keyedLinks{}, rand.Text()+rand.Text()
	if p.stores.Redis == nil {
		stored, err := p.stores.Data.ReadOrCreate(linkKeyFile, func() ([]byte, error) { return []byte(key), nil })
		links.current.Store(signWith(stored))
		return links, err
	}
	// This puts the key back if Redis has lost it, and takes another replica's if that one was first.
	agree := func(ctx context.Context) error {
		shared, err := redisdb.GetOrSet(ctx, p.stores.Redis, redisdb.Prefix(p.Storage.Cell)+"link-key", key).Result()
		if err == nil {
			key = shared
			links.current.Store(signWith([]byte(key)))
		}
		return err
	}
	if err := agree(ctx); err != nil {
		return nil, fmt.Errorf("cannot keep the key for links in Redis: %w", err)
	}
	p.every(linkKeyInterval, "compare the key for links with the one in Redis", agree)
	// The first release kept the key in this file. Copies of it may exist, so it is not used again.
	if err := os.Remove(p.stores.Data.Path(linkKeyFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		p.logger.Warn("cannot delete a key that is no longer used", "error", err)
	}
	return links, nil
}
