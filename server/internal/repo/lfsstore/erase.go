package lfsstore

import (
	"context"
	"path"
	"slices"
	"time"

	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/internal/lfs"
)

// List returns a repository's objects that were stored up to a time. The OID of a claimant's upload is its whole name.
func (s *Store) List(ctx context.Context, repoID string, upTo time.Time) (objects []lfs.Pointer, _ error) {
	for object, err := range s.config.Blobs.List(ctx, lfs.KeyPrefix(repoID)) {
		if err != nil {
			return nil, err
		}
		if !object.Modified.After(upTo) {
			objects = append(objects, lfs.Pointer{OID: path.Base(object.Key), Size: object.Size})
		}
	}
	return objects, nil
}

// Erase deletes objects whatever their leases, apart from those that a version names. Once the objects are condemned it
// calls fence, which must make every write in flight land or look for its objects again, and then says which are named.
func (s *Store) Erase(ctx context.Context, repoID string, objects []lfs.Pointer, fence func() (named func(lfs.Pointer) bool, _ error)) error {
	for some := range slices.Chunk(objects, condemnedAtOnce) {
		if err := s.erase(ctx, repoID, some, fence); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) erase(ctx context.Context, repoID string, objects []lfs.Pointer, fence func() (func(lfs.Pointer) bool, error)) error {
	ctx, cancel := context.WithTimeout(ctx, ledger.CondemnationLifetime/2)
	defer cancel()
	// No lease is longer than the grace of an upload.
	condemned, err := s.config.Leases.Condemn(ctx, repoID, oidsOf(objects), time.Now().Add(s.UploadGrace()+clockSkew))
	if err != nil {
		return err
	}
	named, err := fence()
	if err != nil {
		return err
	}
	for _, object := range objects {
		if named(object) {
			continue
		}
		if err := s.config.Blobs.Delete(ctx, lfs.Key(repoID, object.OID)); err != nil {
			return err
		}
	}
	return s.config.Leases.ClearCondemned(ctx, repoID, condemned)
}

// clockSkew is how far replicas' clocks may differ.
const clockSkew = time.Minute

// Doubt has Hold look again for the objects that it found before a time, since an erasure may have deleted them.
// It returns those objects.
func (h *Holds) Doubt(before time.Time) (doubted []lfs.Pointer) {
	for pointer, until := range h.leasedUntil {
		if until.Add(-h.store.Grace() - clockSkew).Before(before) {
			delete(h.leasedUntil, pointer)
			doubted = append(doubted, pointer)
		}
	}
	return doubted
}
