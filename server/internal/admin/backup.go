package admin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"bothy.example/bothy/internal/blob/folder"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/storage"
	"bothy.example/bothy/server/internal/storage/datadir"
)

const (
	backupFormat = 2
	// backupFile is written last, so a backup without it is not whole.
	backupFile = "backup.json"
)

type backupManifest struct {
	Format  int       `json:"format"`
	Created time.Time `json:"created"`
	// Cell is empty for a control plane alone, and Catalog for a cell alone.
	Cell    string       `json:"cell,omitempty"`
	Repos   []string     `json:"repos"`
	Catalog catalog.Dump `json:"catalog,omitempty"`
	// Faults says which repositories were left out, or are not whole.
	Faults []string `json:"faults,omitempty"`
}

// losses records what could not be copied, so that a backup or restore copies all the rest before it fails.
type losses struct {
	mu   sync.Mutex
	keys []string
	// repos says what is wrong with whole repositories.
	repos []error
}

func (l *losses) add(key string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.keys = append(l.keys, key)
}

func (l *losses) err() error {
	all := l.repos
	if len(l.keys) > 0 {
		all = append(all, fmt.Errorf("%d large files are missing or damaged, such as %s: bothyd check names them", len(l.keys), slices.Min(l.keys)))
	}
	if len(all) == 0 {
		return nil
	}
	return fmt.Errorf("all else was copied, but %w", errors.Join(all...))
}

// Backup writes everything to a new folder, while servers run. The catalog is read first,
// so each repository in it is there, as it stood at some moment after that.
func Backup(ctx context.Context, config storage.Config, destination string, logger *slog.Logger, out io.Writer) error {
	if present, _ := os.ReadDir(destination); len(present) > 0 {
		return fmt.Errorf("%s is not empty: give a new folder for each backup", destination)
	}
	var lost losses
	return withInstallation(ctx, config, logger, func(i installation) (err error) {
		manifest := backupManifest{Format: backupFormat, Created: time.Now().UTC()}
		if err := i.checkCatalog(ctx); err != nil {
			return err
		}
		if i.records != nil {
			if manifest.Catalog, err = i.records.Dump(ctx); err != nil {
				return i.stores.ExplainCatalog(err)
			}
		}
		dir, err := datadir.Open(destination)
		if err != nil {
			return err
		}
		if manifest.Repos, err = i.backUpRepositories(ctx, dir.Path(""), &lost); err != nil {
			return err
		}
		if i.cell != nil {
			manifest.Cell = config.Cell
		}
		for _, fault := range lost.repos {
			manifest.Faults = append(manifest.Faults, fault.Error())
		}
		encoded, err := json.Marshal(manifest)
		if err == nil {
			err = dir.Write(backupFile, encoded)
		}
		if err == nil {
			fmt.Fprintf(out, "Backed up %d repositories to %s. It holds signing keys: keep it as private as the data folder.\n", len(manifest.Repos), dir.Path(""))
		}
		return cmp.Or(err, lost.err())
	})
}

func (i installation) backUpRepositories(ctx context.Context, dir string, lost *losses) (saved []string, err error) {
	names, _, err := i.repoNames(ctx)
	if err != nil {
		return nil, err
	}
	blobs, err := folder.Open(filepath.Join(dir, storage.BlobsFolder))
	if err != nil {
		return nil, err
	}
	for _, id := range slices.Sorted(maps.Keys(names)) {
		copied, err := i.cell.backUp(ctx, id, backupFolder{dir: dir, blobs: blobs, lost: lost.add})
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil && copied:
			lost.repos = append(lost.repos, fmt.Errorf("%s is not whole: %w", names[id], err))
		case err != nil:
			lost.repos = append(lost.repos, fmt.Errorf("%s is left out: %w", names[id], err))
		}
		if copied {
			saved = append(saved, id)
		}
	}
	return saved, nil
}
