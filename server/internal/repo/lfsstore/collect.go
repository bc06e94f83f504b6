package lfsstore

import (
	"context"
	"path"
	"slices"
	"time"

	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/internal/lfs"
)

// condemnedAtOnce is few enough objects to delete well before their marks expire.
const condemnedAtOnce = 200

// Collect deletes the objects of a repository that are not among the referenced ones, were
// not leased when the collection began, and are older than the grace period.
func (s *Store) Collect(ctx context.Context, repoID string, referenced []lfs.Pointer, began time.Time) error {
	needed := make(map[string]bool, len(referenced))
	for _, pointer := range referenced {
		needed[pointer.OID] = true
	}
	var unused []string
	for object, err := range s.config.Blobs.List(ctx, lfs.KeyPrefix(repoID)) {
		if err != nil {
			return err
		}
		// An upload may take longer than its lease, so a new object gets a grace period too.
		if oid := path.Base(object.Key); !needed[oid] && object.Modified.Add(s.Grace()).Before(began) {
			unused = append(unused, oid)
		}
	}
	for oids := range slices.Chunk(unused, condemnedAtOnce) {
		if err := s.deleteUnleased(ctx, repoID, oids, began); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) deleteUnleased(ctx context.Context, repoID string, oids []string, began time.Time) error {
	// The deletions must finish while the marks still keep writes away from these objects.
	ctx, cancel := context.WithTimeout(ctx, ledger.CondemnationLifetime/2)
	defer cancel()
	condemned, err := s.config.Leases.Condemn(ctx, repoID, oids, began)
	if err != nil || len(condemned) == 0 {
		return err
	}
	for _, oid := range condemned {
		s.config.CrashAt.Reach(crashpoint.Condemned)
		if err := s.config.Blobs.Delete(ctx, lfs.Key(repoID, oid)); err != nil {
			return err
		}
	}
	s.config.CrashAt.Reach(crashpoint.Deleted)
	return s.config.Leases.ClearCondemned(ctx, repoID, condemned)
}
