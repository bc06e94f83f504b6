// Package storage opens the backends that a server's flags choose: SQLite, Redis or DynamoDB, and a
// folder or S3. It is the only code that tells them apart.
package storage

import (
	"context"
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
	DynamoDBTable    string
	DynamoDBEndpoint string
	S3Bucket         string
	S3Endpoint       string
	S3PublicEndpoint string
}

func (c Config) check() error {
	switch {
	case c.DynamoDBTable == "" && c.DynamoDBEndpoint != "":
		return errors.New("--dynamodb-endpoint needs --dynamodb-table")
	case c.DynamoDBTable != "" && c.Redis == "":
		return errors.New("--dynamodb-table needs --redis too, which holds the catalog and the list of live replicas")
	}
	return nil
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
	if err := config.check(); err != nil {
		return nil, err
	}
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

// Database names what holds the catalog.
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
	if s.Config.DynamoDBTable != "" {
		placement["ledger"], placement["table"] = "dynamodb", s.Config.DynamoDBTable
	}
	if s.Config.S3Bucket != "" {
		placement["blob store"], placement["bucket"] = "s3", s.Config.S3Bucket
	}
	return placement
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
