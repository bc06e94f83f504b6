package gitstore

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bothy.example/bothy/internal/lfs"
)

// Erasure is a collection that leaves nothing for later: no retired pack, and no file of unfinished work.
type Erasure struct {
	*Collection
	unfinished []string
}

// BeginErasure is like BeginCollection. It also lists the unfinished files that were last written before a time.
func (g Git) BeginErasure(store *Store, before time.Time) (*Erasure, error) {
	var unfinished []string
	for _, dir := range []string{store.tempDir(), store.packDir()} {
		files, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if info, err := file.Info(); err == nil && info.ModTime().Before(before) {
				unfinished = append(unfinished, filepath.Join(dir, file.Name()))
			}
		}
	}
	unfinished = slices.DeleteFunc(unfinished, store.isPublished)
	// The retired packs go first, which makes room.
	if err := store.deleteRetired(); err != nil {
		return nil, err
	}
	collection, err := g.BeginCollection(store)
	return &Erasure{collection, unfinished}, err
}

func (s *Store) isPublished(path string) bool {
	_, err := os.Stat(strings.TrimSuffix(path, filepath.Ext(path)) + ".idx")
	return filepath.Dir(path) == s.packDir() && !errors.Is(err, fs.ErrNotExist)
}

func (s *Store) deleteRetired() error {
	_, err := s.Sweep(time.Now().Add(time.Hour))
	return err
}

// Finish deletes all that was listed and that the roots do not reach, and returns the LFS objects that they do reach.
// Again is set if some process has meanwhile stored a deleted object anew, as one does that was packing a listed log.
func (e *Erasure) Finish(ctx context.Context, roots []ID) (pointers []lfs.Pointer, again bool, err error) {
	store := e.store
	live, err := e.git.packObjects(ctx, store, store, idList(roots), "--revs")
	if err == nil {
		pointers, err = store.pointersIn(live)
	}
	if err != nil {
		return nil, false, err
	}
	err = errors.Join(store.deleteLogs(e.logs), store.retire(e.listed), store.deleteRetired())
	for _, path := range slices.DeleteFunc(e.unfinished, store.isPublished) {
		err = errors.Join(err, removeAll(path))
	}
	packs, listErr := store.listPacks()
	again = slices.ContainsFunc(packs, func(p *pack) bool { return p.path != live.path && e.revives(p, live) })
	return pointers, again, errors.Join(err, listErr)
}

func (e *Erasure) revives(p, live *pack) bool {
	for i := range p.count {
		if id := ID(p.id(i)); !live.has(id) {
			if holder, _ := findIn(e.listed, id); holder != nil {
				return true
			}
		}
	}
	return false
}
