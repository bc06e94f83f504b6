// Package storage opens the backends that a server's flags choose: SQLite or Redis, and a folder
// or S3. It is the only code that tells them apart.
package storage

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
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
	"bothy.example/bothy/server/internal/storage/datadir"
	"bothy.example/bothy/server/internal/storage/space"
)

// DefaultLinkLifetime is how long a link to a large file works.
const DefaultLinkLifetime = 15 * time.Minute

// These are entries of the data folder.
const (
	AdminTokenFile = "admin.token"
	BlobsFolder    = "blobs"
	// RestoringFile exists while a restore is filling the folder.
	RestoringFile = "restoring"

	folderIDFile       = "folder.id"
	catalogFile        = "catalog.db"
	catalogJournalFile = "catalog.journal"
	ledgerFile         = "ledger.db"
	spareFile          = "spare"
)

// Config says where the data is. Each field is the flag of that name.
type Config struct {
	Data             string
	Cell             string
	Redis            string
	S3Bucket         string
	S3Endpoint       string
	S3PublicEndpoint string
}

// Stores opens each backend on request, and closes them all together.
type Stores struct {
	Config Config
	Data   *datadir.Dir
	// Disk guards the free space of the data folder.
	Disk   *space.Guard
	logger *slog.Logger
	// Redis is nil on the embedded backend.
	Redis   redis.UniversalClient
	closers []io.Closer
}

// Open opens the data folder, and connects to Redis if the config names one.
func Open(ctx context.Context, config Config, logger *slog.Logger) (*Stores, error) {
	data, err := datadir.Open(config.Data)
	if err != nil {
		return nil, err
	}
	s := &Stores{Config: config, Data: data, Disk: space.New(data.Path(""), data.Path(spareFile)), logger: logger}
	s.Disk.MakeRoom()
	if config.Redis != "" {
		redisdb.SetLogger(logger)
		if s.Redis, err = redisdb.Open(ctx, config.Redis, logger); err != nil {
			return nil, err
		}
		s.closers = append(s.closers, s.Redis)
	}
	return s, nil
}

// Close closes every backend that was opened.
func (s *Stores) Close() (err error) {
	for _, closer := range slices.Backward(s.closers) {
		err = errors.Join(err, closer.Close())
	}
	return err
}

// Database names what holds the ledger and the catalog.
func (s *Stores) Database() string {
	if s.Redis != nil {
		return "redis"
	}
	return "sqlite"
}

// CatalogPlacement says where the config puts the catalog.
func (s *Stores) CatalogPlacement() datadir.Placement {
	return datadir.Placement{"catalog": s.Database()}
}

// CellPlacement says where the config puts the stores of a cell.
func (s *Stores) CellPlacement() datadir.Placement {
	placement := datadir.Placement{"cell": s.Config.Cell, "ledger": s.Database(), "blob store": "folder"}
	if s.Config.S3Bucket != "" {
		placement["blob store"], placement["bucket"] = "s3", s.Config.S3Bucket
	}
	return placement
}

// OpenLedger opens the cell's ledger.
func (s *Stores) OpenLedger(ctx context.Context) (ledger.Ledger, error) {
	if s.Redis != nil {
		if err := s.checkSameFolder(ctx); err != nil {
			return nil, err
		}
		return redisledger.New(ctx, s.Redis, s.Config.Cell)
	}
	store, err := sqliteledger.Open(s.Data.Path(ledgerFile))
	if err != nil {
		return nil, err
	}
	s.closers = append(s.closers, store)
	return store, nil
}

// checkSameFolder keeps out a process whose shared filesystem is not mounted: it would
// move heads to objects that no other replica can read.
func (s *Stores) checkSameFolder(ctx context.Context) error {
	id, err := s.Data.ReadOrCreate(folderIDFile, func() ([]byte, error) { return []byte(rand.Text()), nil })
	if err != nil {
		return err
	}
	key := redisdb.Prefix(s.Config.Cell) + "folder"
	// A full Redis refuses SETNX, even of a key that exists.
	first, err := s.Redis.Get(ctx, key).Result()
	if errors.Is(err, redis.Nil) {
		if err := s.Redis.SetNX(ctx, key, id, 0).Err(); err != nil {
			return err
		}
		first, err = s.Redis.Get(ctx, key).Result()
	}
	if err == nil && first != string(id) {
		err = fmt.Errorf("the cell %q in this Redis has its repositories in another folder than %s: mount the cell's shared filesystem there, or give a new cell its own --cell",
			s.Config.Cell, s.Data.Path(""))
	}
	return err
}

// OpenBlobs opens the blob store. The linker is nil unless the store can issue links itself, as S3 can.
func (s *Stores) OpenBlobs(ctx context.Context, linkLifetime time.Duration) (blob.Store, blob.Linker, error) {
	if s.Config.S3Bucket != "" {
		store, err := s3store.Open(ctx, s3store.Options{
			Bucket: s.Config.S3Bucket, Endpoint: s.Config.S3Endpoint, PublicEndpoint: s.Config.S3PublicEndpoint, LinkLifetime: linkLifetime,
		}, s.logger)
		return store, store, err
	}
	store, err := folder.Open(s.Data.Path(BlobsFolder))
	return store, nil, err
}

// CheckRestored refuses a folder whose restore has not finished. A server would take the missing repositories for new ones.
func CheckRestored(dir string) error {
	if _, err := os.Stat(filepath.Join(dir, RestoringFile)); err == nil {
		return fmt.Errorf("a restore into %s has not finished: wait for it, or run it again", dir)
	}
	return nil
}
