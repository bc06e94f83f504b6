package lfsstore

import (
	"context"
	"io"
	"slices"
	"time"

	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/secrets"
)

// Holds is the objects that one write has leased and found in the store. It saves asking
// again when the write is planned a second time. It is for one goroutine at a time.
type Holds struct {
	// Uploader, if set, limits what Put stores.
	Uploader Uploader

	store  *Store
	repoID string
	// leasedUntil has each object that is known to be stored.
	leasedUntil map[lfs.Pointer]time.Time
	dryRun      bool
	// proven has the objects that a claimant may name, each with the name under which it was uploaded.
	proven map[lfs.Pointer]string
	// scanned has the secrets in each object that has been read, and scannedBytes counts what was read.
	scanned      map[lfs.Pointer][]secrets.Finding
	scannedBytes int64
}

// NewHolds starts a write's holds on the objects of a repository.
func (s *Store) NewHolds(repoID string) *Holds {
	return &Holds{store: s, repoID: repoID, leasedUntil: map[lfs.Pointer]time.Time{}}
}

// DryRunHolds returns holds that store and lease nothing, and treat every object as present.
// They are only for a proposal that will not be applied.
func DryRunHolds() *Holds { return &Holds{dryRun: true} }

// Has reports whether Hold or Put found the object.
func (h *Holds) Has(pointer lfs.Pointer) bool {
	_, ok := h.leasedUntil[pointer]
	return ok || h.dryRun
}

// Hold leases and looks for the objects, apart from those whose lease still has long enough to run.
func (h *Holds) Hold(ctx context.Context, pointers ...lfs.Pointer) error {
	if h.dryRun {
		return nil
	}
	now, grace := time.Now(), h.store.Grace()
	pointers = slices.DeleteFunc(slices.Clone(pointers), func(p lfs.Pointer) bool { return h.leasedUntil[p].Sub(now) > grace/2 })
	pointers, err := h.claimed(ctx, pointers)
	if err != nil {
		return err
	}
	present, err := h.store.Lease(ctx, h.repoID, pointers, now.Add(grace))
	if err != nil {
		return err
	}
	for i, pointer := range pointers {
		if present[i] {
			h.leasedUntil[pointer] = now.Add(grace)
		} else {
			delete(h.leasedUntil, pointer)
		}
	}
	return nil
}

// Put stores an object, unless the repository has it already, and holds it. The pointer must have been made from the content.
func (h *Holds) Put(ctx context.Context, pointer lfs.Pointer, content io.Reader) error {
	h.Prove(pointer)
	if err := h.Hold(ctx, pointer); err != nil || h.Has(pointer) {
		return err
	}
	if err := h.store.admit(h.repoID, h.Uploader, pointer); err != nil {
		return err
	}
	if err := h.store.config.Blobs.Put(ctx, lfs.Key(h.repoID, pointer.OID), content, Digest(pointer)); err != nil {
		return Outage(err)
	}
	if err := h.Hold(ctx, pointer); err != nil || h.Has(pointer) {
		return err
	}
	return problem.New(problem.Unavailable, "an unused copy of this file is being collected").WithHint("Nothing was changed. Try again shortly.")
}
