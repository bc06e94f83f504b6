package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"

	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/storage/datadir"
)

// installation is the stores that a data folder has, opened for an operator's command.
// A control plane alone has no repositories, and a cell alone has no catalog.
type installation struct {
	*stores
	records *catalog.Catalog
	repos   *repo.Service
	blobs   blob.Store
}

// withInstallation opens what a server has used, which may still be running.
func withInstallation(ctx context.Context, config Storage, logger *slog.Logger, work func(installation) error) error {
	return withUsedStores(ctx, config, logger, func(s *stores) error {
		recorded, err := s.data.Compare(s.placement(true, true))
		if err != nil {
			return err
		}
		if len(recorded) == 0 {
			return fmt.Errorf("no server has used the folder %s: give the server's --data", config.Data)
		}
		opened, err := s.openInstallation(ctx, recorded["catalog"] != "", recorded["ledger"] != "")
		if err != nil {
			return err
		}
		return work(opened)
	})
}

func withUsedStores(ctx context.Context, config Storage, logger *slog.Logger, work func(*stores) error) error {
	if _, err := os.Stat(config.Data); err != nil {
		return fmt.Errorf("there is no data folder at %s: give the server's --data", config.Data)
	}
	return withStores(ctx, config, logger, func(s *stores) error {
		if err := cmp.Or(checkRestored(config.Data), s.data.CheckOwner()); err != nil {
			return err
		}
		return work(s)
	})
}

func withStores(ctx context.Context, config Storage, logger *slog.Logger, work func(*stores) error) error {
	s, err := openStores(ctx, config, logger)
	if err != nil {
		return err
	}
	err = work(s)
	return errors.Join(err, s.Close())
}

func (s *stores) placement(hasCatalog, hasCell bool) datadir.Placement {
	placement := datadir.Placement{}
	if hasCatalog {
		maps.Copy(placement, s.catalogPlacement())
	}
	if hasCell {
		maps.Copy(placement, s.cellPlacement())
	}
	return placement
}

func (s *stores) openInstallation(ctx context.Context, hasCatalog, hasCell bool) (opened installation, err error) {
	if opened.stores = s; hasCatalog {
		opened.records, err = s.openCatalog(ctx)
	}
	if err != nil || !hasCell {
		return opened, err
	}
	config := repo.Config{Dir: s.data.Path(""), Logger: s.logger}
	if config.Ledger, err = s.openLedger(ctx); err != nil {
		return opened, err
	}
	if config.Blobs, _, err = s.openBlobs(ctx, defaultLinkLifetime); err != nil {
		return opened, err
	}
	opened.blobs = config.Blobs
	opened.repos, err = repo.NewService(config)
	return opened, err
}

// checkCatalog notices a catalog that was lost, since opening one makes it anew.
func (i installation) checkCatalog(ctx context.Context) error {
	if i.records == nil {
		return nil
	}
	return i.checkUsed(ctx, i.records)
}

// repoNames maps the cell's repositories to what to call them. Those that only the
// catalog knows are included: their folders may have been lost.
func (i installation) repoNames(ctx context.Context) (names map[string]string, unlisted []string, err error) {
	names = map[string]string{}
	if i.repos == nil {
		return names, nil, nil
	}
	ids, err := i.repos.IDs()
	if err == nil && i.records != nil {
		names, err = i.records.RepoNames(ctx, i.config.Cell)
	}
	for _, id := range ids {
		if _, listed := names[id]; !listed && err == nil {
			if names[id] = "repos/" + id + ".git"; i.records != nil {
				unlisted = append(unlisted, id)
			}
		}
	}
	return names, unlisted, err
}
