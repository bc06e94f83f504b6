package admin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/blob/folder"
	"bothy.example/bothy/internal/fsync"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/storage"
	"bothy.example/bothy/server/internal/storage/datadir"
)

// Restore fills empty stores of either kind from a backup. If it is cut short, it can be run again.
func Restore(ctx context.Context, config storage.Config, source string, logger *slog.Logger, out io.Writer) error {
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
	if err := claimFolder(config.Data); err != nil {
		return err
	}
	var lost losses
	for _, fault := range manifest.Faults {
		lost.repos = append(lost.repos, errors.New("in the backup, "+fault))
	}
	return withStores(ctx, config, logger, func(s *storage.Stores) error {
		hasCatalog, hasCell := manifest.Catalog != nil, manifest.Cell != ""
		i, err := openInstallation(ctx, s, hasCatalog, hasCell)
		if err == nil {
			err = i.fill(ctx, manifest, source, &lost)
		}
		if err == nil {
			err = s.Data.Record(placement(s, hasCatalog, hasCell))
		}
		if err == nil {
			err = errors.Join(os.Remove(s.Data.Path(storage.RestoringFile)), fsync.Path(s.Data.Path("")))
		}
		if err == nil {
			fmt.Fprintf(out, "Restored %d repositories as of %s. Tokens work as they did then. Start bothyd serve with the same flags.\n",
				len(manifest.Repos), manifest.Created.Format(time.RFC3339))
		}
		return cmp.Or(err, lost.err())
	})
}

// claimFolder marks an empty folder as one that is being restored, or finds it marked.
func claimFolder(dir string) error {
	entries, _ := os.ReadDir(dir) // Open explains any failure but a missing folder.
	entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return entry.Name() == "lost+found" })
	if len(entries) > 0 && storage.CheckRestored(dir) == nil {
		return fmt.Errorf("the data folder %s is in use, or holds other files: restore into a new one", dir)
	}
	data, err := datadir.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(data.Path(storage.RestoringFile), nil, 0o600), fsync.Path(dir))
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
	if finished, err := i.checkRestorable(ctx, manifest.Catalog); err != nil || finished {
		return err
	}
	blobs, err := folder.Open(filepath.Join(source, storage.BlobsFolder))
	if err != nil {
		return err
	}
	for _, id := range manifest.Repos {
		if filepath.Base(id) != id || i.cell == nil {
			return fmt.Errorf("%s is damaged: %q is no repository id", backupFile, id)
		}
		if err := i.checkNoOtherObjects(ctx, id, blobs); err != nil {
			return err
		}
		if err := i.cell.restore(ctx, id, backupFolder{dir: source, blobs: blobs, lost: lost.add}); err != nil {
			return fmt.Errorf("cannot restore repository %s: %w", id, err)
		}
	}
	if i.records == nil {
		return nil
	}
	return i.records.Load(ctx, manifest.Catalog)
}

// checkRestorable refuses a catalog that is in use. The catalog is loaded last, so finding the whole of the backup's
// own means that an earlier run finished.
func (i installation) checkRestorable(ctx context.Context, saved catalog.Dump) (finished bool, _ error) {
	if i.records == nil {
		return false, nil
	}
	if begun, err := i.records.IsLoading(ctx, saved); err != nil || begun {
		return false, err
	}
	switch present, err := i.records.Dump(ctx); {
	case err == nil && reflect.DeepEqual(present, saved):
		return true, nil
	case len(present) > 0 || errors.Is(err, catalog.ErrJournalBehind):
		return false, fmt.Errorf("the catalog in %s is in use: restore into an empty one", i.stores.Database())
	case errors.Is(err, catalog.ErrLostWrites): // An earlier run may have filled a Redis that is gone.
		return false, nil
	default:
		return false, err
	}
}

// checkNoOtherObjects refuses a bucket that has large files newer than the backup, which the restored server would delete.
func (i installation) checkNoOtherObjects(ctx context.Context, id string, saved blob.Store) error {
	for object, err := range i.cell.blobs.List(ctx, lfs.KeyPrefix(id)) {
		if err == nil {
			err = saved.Verify(ctx, object.Key, blob.Digest{SHA256: path.Base(object.Key), Size: object.Size})
		}
		if errors.Is(err, blob.ErrNotFound) {
			return fmt.Errorf("the bucket holds %s, which the backup lacks and the restored server would delete: restore into a new bucket", object.Key)
		} else if err != nil && !errors.Is(err, blob.ErrMismatch) {
			return err
		}
	}
	return nil
}
