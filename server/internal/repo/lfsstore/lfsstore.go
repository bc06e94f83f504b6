// Package lfsstore keeps the LFS objects of repositories in the blob store, and leases them
// in the ledger so that the collector cannot delete an object that a write is about to name.
package lfsstore

import (
	"cmp"
	"context"
	"errors"
	"hash/maphash"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/problem"
)

const (
	// parallelChecks hides S3's latency.
	parallelChecks = 16
	defaultGrace   = time.Hour
	// uploadGraceFactor is how many grace periods an upload may wait for its submit.
	uploadGraceFactor = 24
)

// Config is what a Store works with.
type Config struct {
	Blobs  blob.Store
	Links  blob.Linker
	Relay  blob.Relay
	Leases ledger.Leases
	// Grace is how long unused content is kept after its last use. It must exceed
	// the difference between replicas' clocks. Zero means an hour.
	Grace time.Duration
	// CrashAt is for tests.
	CrashAt *crashpoint.Trap
}

// Store is safe for concurrent use.
type Store struct {
	config  Config
	waiting waitingUploads
}

// New returns a store over the given backends.
func New(config Config) *Store {
	config.Grace = cmp.Or(config.Grace, defaultGrace)
	return &Store{config, waitingUploads{seed: maphash.MakeSeed(), byRepo: map[string]map[access.Actor]*uploads{}}}
}

// Grace is how long unused content is kept after its last use.
func (s *Store) Grace() time.Duration { return s.config.Grace }

// UploadGrace is how long an uploaded object is kept for a submit to name it.
func (s *Store) UploadGrace() time.Duration { return uploadGraceFactor * s.config.Grace }

// Digest is what the blob store checks an object's content against.
func Digest(pointer lfs.Pointer) blob.Digest {
	return blob.Digest{SHA256: pointer.OID, Size: pointer.Size}
}

// Outage reports that the blob store did not answer.
func Outage(cause error) error { return problem.Outage("the store of large files", cause) }

func oidsOf(pointers []lfs.Pointer) []string {
	oids := make([]string, len(pointers))
	for i, pointer := range pointers {
		oids[i] = pointer.OID
	}
	return oids
}

// stored reports, for each pointer, whether the repository has its object under the name that goes with it.
func (s *Store) stored(ctx context.Context, repoID string, names []string, pointers []lfs.Pointer) ([]bool, error) {
	present := make([]bool, len(pointers))
	checks, ctx := errgroup.WithContext(ctx)
	checks.SetLimit(parallelChecks)
	for i, pointer := range pointers {
		checks.Go(func() error {
			err := s.config.Blobs.Verify(ctx, lfs.Key(repoID, names[i]), Digest(pointer))
			present[i] = err == nil
			if err == nil || errors.Is(err, blob.ErrNotFound) || errors.Is(err, blob.ErrMismatch) {
				return nil
			}
			return Outage(err)
		})
	}
	return present, checks.Wait()
}

// Lease protects objects from the collector until a time, and reports which of them exist.
// It looks for them after taking the lease, because in the other order one could be deleted
// in between. An object that the collector has condemned counts as missing.
func (s *Store) Lease(ctx context.Context, repoID string, pointers []lfs.Pointer, until time.Time) (present []bool, err error) {
	return s.leaseNamed(ctx, repoID, oidsOf(pointers), pointers, until)
}

func (s *Store) leaseNamed(ctx context.Context, repoID string, names []string, pointers []lfs.Pointer, until time.Time) (present []bool, err error) {
	if len(pointers) == 0 {
		return nil, nil
	}
	condemned, err := s.config.Leases.Lease(ctx, repoID, names, until)
	if err != nil {
		return nil, problem.Outage("the ledger", err)
	}
	slices.Sort(condemned)
	present, err = s.stored(ctx, repoID, names, pointers)
	for i, name := range names {
		if _, found := slices.BinarySearch(condemned, name); found {
			present[i] = false
		}
	}
	return present, err
}
