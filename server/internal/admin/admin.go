// Package admin has the operator's commands: backup, restore, check and repair, and a new
// token for the user admin. Each works on the stores directly, and all but restore beside running servers.
package admin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"

	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/commit"
	"bothy.example/bothy/server/internal/repo/lfsstore"
	"bothy.example/bothy/server/internal/storage"
	"bothy.example/bothy/server/internal/storage/datadir"
)

// installation is the stores that a data folder has, opened for an operator's command.
// A control plane alone has no repositories, and a cell alone has no catalog.
type installation struct {
	stores  *storage.Stores
	records *catalog.Catalog
	cell    *cell
}

// cell is the repositories of an installation.
type cell struct {
	repos   *repo.Registry
	commits *commit.Service
	lfs     *lfsstore.Store
	blobs   blob.Store
}

func newCell(dir string, heads ledger.Ledger, blobs blob.Store) (*cell, error) {
	repos, err := repo.NewRegistry(repo.Config{Dir: dir, Heads: heads, Blobs: blobs})
	if err != nil {
		return nil, err
	}
	return &cell{
		repos:   repos,
		commits: commit.New(commit.Config{Repos: repos, Ledger: heads}),
		lfs:     lfsstore.New(lfsstore.Config{Blobs: blobs, Leases: heads}),
		blobs:   blobs,
	}, nil
}

// open reads a repository afresh, so that nothing cached hides what is on disk.
func (c *cell) open(id string) *repo.Repository { return c.repos.OpenIn(c.repos.Dir(), id) }

// withInstallation opens what a server has used, which may still be running.
func withInstallation(ctx context.Context, config storage.Config, logger *slog.Logger, work func(installation) error) error {
	return withUsedStores(ctx, config, logger, func(s *storage.Stores) error {
		recorded, err := s.Data.Compare(placement(s, true, true))
		if err != nil {
			return err
		}
		if len(recorded) == 0 {
			return fmt.Errorf("no server has used the folder %s: give the server's --data", config.Data)
		}
		opened, err := openInstallation(ctx, s, recorded["catalog"] != "", recorded["ledger"] != "")
		if err != nil {
			return err
		}
		return work(opened)
	})
}

func withUsedStores(ctx context.Context, config storage.Config, logger *slog.Logger, work func(*storage.Stores) error) error {
	if _, err := os.Stat(config.Data); err != nil {
		return fmt.Errorf("there is no data folder at %s: give the server's --data", config.Data)
	}
	return withStores(ctx, config, logger, func(s *storage.Stores) error {
		if err := cmp.Or(storage.CheckRestored(config.Data), s.Data.CheckOwner()); err != nil {
			return err
		}
		return work(s)
	})
}

func withStores(ctx context.Context, config storage.Config, logger *slog.Logger, work func(*storage.Stores) error) error {
	s, err := storage.Open(ctx, config, logger)
	if err != nil {
		return err
	}
	err = work(s)
	return errors.Join(err, s.Close())
}

func placement(s *storage.Stores, hasCatalog, hasCell bool) datadir.Placement {
	placement := datadir.Placement{}
	if hasCatalog {
		maps.Copy(placement, s.CatalogPlacement())
	}
	if hasCell {
		maps.Copy(placement, s.CellPlacement())
	}
	return placement
}

func openInstallation(ctx context.Context, s *storage.Stores, hasCatalog, hasCell bool) (opened installation, err error) {
	opened.stores = s
	if hasCatalog {
		opened.records, err = s.OpenCatalog(ctx)
	}
	if err != nil || !hasCell {
		return opened, err
	}
	heads, err := s.OpenLedger(ctx)
	if err != nil {
		return opened, err
	}
	blobs, _, err := s.OpenBlobs(ctx, storage.DefaultLinkLifetime)
	if err != nil {
		return opened, err
	}
	opened.cell, err = newCell(s.Data.Path(""), heads, blobs)
	return opened, err
}

// checkCatalog notices a lost catalog. Opening one does not, because that creates an empty one.
func (i installation) checkCatalog(ctx context.Context) error {
	if i.records == nil {
		return nil
	}
	return i.stores.CheckCatalogUsed(ctx, i.records)
}

// repoNames maps the ids of the cell's repositories to their names. It includes those that only
// the catalog knows, whose folders may have been lost. Unlisted has those that the catalog lacks.
func (i installation) repoNames(ctx context.Context) (names map[string]string, unlisted []string, err error) {
	names = map[string]string{}
	if i.cell == nil {
		return names, nil, nil
	}
	ids, err := i.cell.repos.IDs()
	if err == nil && i.records != nil {
		names, err = i.records.RepoNames(ctx, i.stores.Config.Cell)
	}
	for _, id := range ids {
		if _, listed := names[id]; !listed && err == nil {
			names[id] = "repos/" + id + ".git"
			if i.records != nil {
				unlisted = append(unlisted, id)
			}
		}
	}
	return names, unlisted, err
}
