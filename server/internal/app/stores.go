package app

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/blob/folder"
	"bothy.example/bothy/internal/blob/s3store"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/internal/ledger/redisledger"
	"bothy.example/bothy/internal/ledger/sqliteledger"
	"bothy.example/bothy/internal/redisdb"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/storage/datadir"
)

// stores opens the backends that the flags choose. It is the only place that tells them apart.
type stores struct {
	config Storage
	data   *datadir.Dir
	logger *slog.Logger
	// redis is nil on the embedded backend.
	redis   redis.UniversalClient
	closers []io.Closer
}

func openStores(ctx context.Context, config Storage, logger *slog.Logger) (*stores, error) {
	data, err := datadir.Open(config.Data)
	if err != nil {
		return nil, err
	}
	s := &stores{config: config, data: data, logger: logger}
	if config.Redis != "" {
		redisdb.SetLogger(logger)
		if s.redis, err = redisdb.Open(ctx, config.Redis, logger); err != nil {
			return nil, err
		}
		s.closers = append(s.closers, s.redis)
	}
	return s, nil
}

func (s *stores) Close() (err error) {
	for _, closer := range slices.Backward(s.closers) {
		err = errors.Join(err, closer.Close())
	}
	return err
}

func (s *stores) database() string {
	if s.redis != nil {
		return "redis"
	}
	return "sqlite"
}

func (s *stores) catalogPlacement() datadir.Placement {
	return datadir.Placement{"catalog": s.database()}
}

func (s *stores) cellPlacement() datadir.Placement {
	placement := datadir.Placement{"cell": s.config.Cell, "ledger": s.database(), "blob store": "folder"}
	if s.config.S3Bucket != "" {
		placement["blob store"], placement["bucket"] = "s3", s.config.S3Bucket
	}
	return placement
}

func (s *stores) openCatalog(ctx context.Context) (*catalog.Catalog, error) {
	if s.redis != nil {
		store, err := catalog.OpenRedis(ctx, s.redis)
		return catalog.New(store), err
	}
	store, err := catalog.OpenSQLite(s.data.Path(catalogFile))
	if err != nil {
		return nil, err
	}
	s.closers = append(s.closers, store)
	return catalog.New(store), nil
}

func (s *stores) openLedger(ctx context.Context) (ledger.Ledger, error) {
	if s.redis != nil {
		if err := s.checkSameFolder(ctx); err != nil {
			return nil, err
		}
		return redisledger.New(ctx, s.redis, s.config.Cell)
	}
	store, err := sqliteledger.Open(s.data.Path(ledgerFile))
	if err != nil {
		return nil, err
	}
	s.closers = append(s.closers, store)
	return store, nil
}

// checkSameFolder keeps out a process whose shared filesystem is not mounted: it would
// move heads to objects that no other replica can read.
func (s *stores) checkSameFolder(ctx context.Context) error {
	id, err := s.data.ReadOrCreate(folderIDFile, func() ([]byte, error) { return []byte(rand.Text()), nil })
	if err != nil {
		return err
	}
	key := redisdb.Prefix(s.config.Cell) + "folder"
	// A full Redis refuses SETNX, even of a key that exists.
	first, err := s.redis.Get(ctx, key).Result()
	if errors.Is(err, redis.Nil) {
		if err := s.redis.SetNX(ctx, key, id, 0).Err(); err != nil {
			return err
		}
		first, err = s.redis.Get(ctx, key).Result()
	}
	if err == nil && first != string(id) {
		err = fmt.Errorf("the cell %q in this Redis has its repositories in another folder than %s: mount the cell's shared filesystem there, or give a new cell its own --cell",
			s.config.Cell, s.data.Path(""))
	}
	return err
}

// openBlobs also returns the store's own links, if it can issue any.
func (s *stores) openBlobs(ctx context.Context, linkLifetime time.Duration) (blob.Store, blob.Linker, error) {
	if s.config.S3Bucket != "" {
		store, err := s3store.Open(ctx, s3store.Options{
			Bucket: s.config.S3Bucket, Endpoint: s.config.S3Endpoint, PublicEndpoint: s.config.S3PublicEndpoint, LinkLifetime: linkLifetime,
		}, s.logger)
		return store, store, err
	}
	store, err := folder.Open(s.data.Path(blobsFolder))
	return store, nil, err
}
