package app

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
	"bothy.example/bothy/server/internal/catalog"
	"bothy.example/bothy/server/internal/datadir"
	"bothy.example/bothy/server/internal/repo"
)

const (
	backupFormat = 1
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
}

// losses lets a copy finish without the large files that it cannot read, and fail afterwards.
type losses struct {
	mu   sync.Mutex
	keys []string
}

func (l *losses) add(key string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.keys = append(l.keys, key)
}

func (l *losses) err() error {
	if len(l.keys) == 0 {
		return nil
	}
	return fmt.Errorf("all else was copied, but %d large files are missing or damaged, such as %s: bothyd check names them", len(l.keys), slices.Min(l.keys))
}

// Backup writes everything to a new folder, while servers run. The catalog is read first,
// so each repository in it is there, as it stood at some moment after that.
func Backup(ctx context.Context, config Storage, destination string, logger *slog.Logger, out io.Writer) error {
	if present, _ := os.ReadDir(destination); len(present) > 0 {
		return fmt.Errorf("%s is not empty: give a new folder for each backup", destination)
	}
	var lost losses
	return withInstallation(ctx, config, logger, func(i installation) (err error) {
		manifest := backupManifest{Format: backupFormat, Created: time.Now().UTC()}
		if i.records != nil {
			if manifest.Catalog, err = i.records.Dump(ctx); err != nil {
				return err
			}
		}
		dir, err := datadir.Open(destination)
		if err != nil {
			return err
		}
		if manifest.Repos, err = i.backUpRepositories(ctx, dir.Path(""), &lost); err != nil {
			return err
		}
		if i.repos != nil {
			manifest.Cell = config.Cell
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
	blobs, err := folder.Open(filepath.Join(dir, blobsFolder))
	if err != nil {
		return nil, err
	}
	for _, id := range slices.Sorted(maps.Keys(names)) {
		if exists, err := i.repos.BackUp(ctx, id, repo.Backup{Dir: dir, Blobs: blobs, Lost: lost.add}); err != nil {
			return nil, fmt.Errorf("cannot back up %s: %w", names[id], err)
		} else if exists {
			saved = append(saved, id)
		}
	}
	return saved, nil
}

// Restore fills empty stores of either kind from a backup. If it is cut short, it can be run again.
func Restore(ctx context.Context, config Storage, source string, logger *slog.Logger, out io.Writer) error {
	source, err := filepath.Abs(source)
	if err != nil {
		return err
	}
	manifest, err := readBackup(source)
	if err != nil {
		return err
	}
	if manifest.Cell != "" && manifest.Cell != config.Cell {
		return fmt.Errorf("the backup is of the cell %q, and its repositories are placed there: add --cell %[1]s", manifest.Cell)
	}
	var lost losses
	return withStores(ctx, config, logger, func(s *stores) error {
		if recorded, err := s.data.Compare(nil); err != nil {
			return err
		} else if len(recorded) > 0 {
			return fmt.Errorf("the data folder %s is in use: restore into a new one", s.data.Path(""))
		}
		hasCatalog, hasCell := manifest.Catalog != nil, manifest.Cell != ""
		i, err := s.openInstallation(ctx, hasCatalog, hasCell)
		if err == nil {
			err = i.fill(ctx, manifest, source, &lost)
		}
		if err == nil {
			err = s.data.Record(s.placement(hasCatalog, hasCell))
		}
		if err == nil {
			fmt.Fprintf(out, "Restored %d repositories as of %s. Tokens work as they did then. Start bothyd serve with the same flags.\n",
				len(manifest.Repos), manifest.Created.Format(time.RFC3339))
		}
		return cmp.Or(err, lost.err())
	})
}

func readBackup(source string) (manifest backupManifest, err error) {
	encoded, err := os.ReadFile(filepath.Join(source, backupFile))
	if errors.Is(err, os.ErrNotExist) {
		return manifest, fmt.Errorf("%s has no %s: it is no backup, or one that did not finish", source, backupFile)
	} else if err == nil {
		err = json.Unmarshal(encoded, &manifest)
	}
	if manifest.Format > backupFormat {
		return manifest, fmt.Errorf("the backup is in format %d, and this bothyd reads formats up to %d: run a newer bothyd", manifest.Format, backupFormat)
	}
	if err != nil {
		return manifest, fmt.Errorf("cannot read %s: %w", filepath.Join(source, backupFile), err)
	}
	return manifest, nil
}

func (i installation) fill(ctx context.Context, manifest backupManifest, source string, lost *losses) error {
	if i.records != nil {
		if revision, err := i.records.Revision(ctx); err != nil {
			return err
		} else if revision > 0 {
			return fmt.Errorf("the catalog in %s is in use: restore into an empty one", i.database())
		}
	}
	blobs, err := folder.Open(filepath.Join(source, blobsFolder))
	if err != nil {
		return err
	}
	for _, id := range manifest.Repos {
		if filepath.Base(id) != id || i.repos == nil {
			return fmt.Errorf("%s is damaged: %q is no repository id", backupFile, id)
		}
		if err := i.repos.RestoreFrom(ctx, id, repo.Backup{Dir: source, Blobs: blobs, Lost: lost.add}); err != nil {
			return fmt.Errorf("cannot restore repository %s: %w", id, err)
		}
	}
	if i.records == nil {
		return nil
	}
	return i.records.Load(ctx, manifest.Catalog)
}
