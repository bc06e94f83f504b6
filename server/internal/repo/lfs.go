package repo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/plan"
)

const (
	blobStore = "the store of large files"
	// parallelChecks hides S3's latency.
	parallelChecks = 16
	// stagedSize is the content worth converting before the queue, if the contract says so.
	stagedSize = 64 << 10
)

func digest(pointer lfs.Pointer) blob.Digest {
	return blob.Digest{SHA256: pointer.OID, Size: pointer.Size}
}

// stored reports, for each pointer, whether the repository has its object.
func (s *Service) stored(ctx context.Context, repoID string, pointers []lfs.Pointer) ([]bool, error) {
	present := make([]bool, len(pointers))
	checks, ctx := errgroup.WithContext(ctx)
	checks.SetLimit(parallelChecks)
	for i, pointer := range pointers {
		checks.Go(func() error {
			err := s.config.Blobs.Verify(ctx, lfs.Key(repoID, pointer.OID), digest(pointer))
			if present[i] = err == nil; present[i] || errors.Is(err, blob.ErrNotFound) || errors.Is(err, blob.ErrMismatch) {
				return nil
			}
			return problem.Outage(blobStore, err)
		})
	}
	return present, checks.Wait()
}

// lease keeps the collector from objects, and then looks for them. In the other order
// one could go in between. An object that is condemned counts as missing.
func (s *Service) lease(ctx context.Context, repoID string, pointers []lfs.Pointer, until time.Time) (present []bool, err error) {
	if len(pointers) == 0 {
		return nil, nil
	}
	oids := make([]string, len(pointers))
	for i, pointer := range pointers {
		oids[i] = pointer.OID
	}
	condemned, err := s.config.Ledger.Lease(ctx, repoID, oids, until)
	if err != nil {
		return nil, problem.Outage("the ledger", err)
	}
	slices.Sort(condemned)
	present, err = s.stored(ctx, repoID, pointers)
	for i, oid := range oids {
		if _, found := slices.BinarySearch(condemned, oid); found {
			present[i] = false
		}
	}
	return present, err
}

// hold makes sure of those objects that a job does not hold for long enough already.
func (s *Service) hold(ctx context.Context, j *job, pointers []lfs.Pointer) error {
	now := time.Now()
	pointers = slices.DeleteFunc(slices.Clone(pointers), func(p lfs.Pointer) bool { return j.held[p].Sub(now) > s.config.Grace/2 })
	present, err := s.lease(ctx, j.grant.Repo.ID, pointers, now.Add(s.config.Grace))
	if err != nil {
		return err
	}
	for i, pointer := range pointers {
		if j.held == nil {
			j.held = map[lfs.Pointer]time.Time{}
		}
		if delete(j.held, pointer); present[i] {
			j.held[pointer] = now.Add(s.config.Grace)
		}
	}
	return nil
}

// holdPointers returns a violation for each new pointer whose object is not there.
// A collection that begins later makes the batch lose its swap, and one that began
// earlier respects the lease.
func (b *batch) holdPointers(ctx context.Context, j *job, steps []checkedStep) ([]models.Violation, error) {
	var pointers []lfs.Pointer
	var paths []string
	for _, s := range steps {
		for _, change := range s.report.Changes {
			if change.Blob.InLFS() && !b.state.Contract.TextOnly {
				pointers, paths = append(pointers, change.Blob.Pointer), append(paths, change.Path)
			}
		}
	}
	if err := b.hold(ctx, j, pointers); err != nil {
		return nil, err
	}
	var violations []models.Violation
	for i, pointer := range pointers {
		if _, ok := j.held[pointer]; !ok {
			violations = append(violations, models.Violation{Rule: "lfs_object", Path: paths[i],
				Message: fmt.Sprintf("%q points to an LFS object that this repository does not have", paths[i]),
				Fix:     "Upload it first: submit the real file, or with Git run `git lfs push --all origin main`."})
		}
	}
	return violations, nil
}

func (s *Service) storeContent(ctx context.Context, j *job, content []byte) (lfs.Pointer, error) {
	pointer := lfs.PointerTo(content)
	j.converted = true
	return pointer, s.storeObject(ctx, j, pointer, bytes.NewReader(content))
}

func (s *Service) storeObject(ctx context.Context, j *job, pointer lfs.Pointer, content io.Reader) error {
	held := func() (bool, error) {
		err := s.hold(ctx, j, []lfs.Pointer{pointer})
		_, ok := j.held[pointer]
		return ok, err
	}
	if ok, err := held(); ok || err != nil {
		return err
	}
	if err := s.config.Blobs.Put(ctx, lfs.Key(j.grant.Repo.ID, pointer.OID), content, digest(pointer)); err != nil {
		return problem.Outage(blobStore, err)
	}
	if ok, err := held(); ok || err != nil {
		return err
	}
	return problem.New(problem.Unavailable, "an unused copy of this file is being collected").WithHint("Nothing was changed. Try again shortly.")
}

// stageLargeFiles moves binary and large puts to LFS and makes sure of named objects before
// a submit is queued, so that a slow or absent blob store holds up no other writer.
func (s *Service) stageLargeFiles(ctx context.Context, j *job, changes []models.Change) ([]models.Change, error) {
	changes = slices.Clone(changes)
	var state State
	var pointers []lfs.Pointer
	for i, change := range changes {
		content := plan.Content(change)
		j.bytes += len(content) + len(change.Path) + len(change.Old)
		if pointer, ok := lfs.Parse(content); ok {
			pointers = append(pointers, pointer)
		}
		if change.Op != models.ChangeOpPut || len(content) < stagedSize && !lfs.IsBinary(content) || j.grant.CheckWrite(change.Path) != nil {
			continue
		}
		var err error
		if state.Sequence == 0 {
			if _, state, err = s.openFor(ctx, j.grant); err != nil {
				return nil, err
			}
		}
		if !state.Contract.NeedsLFS(change.Path, content) || state.Contract.CheckObject(change.Path, int64(len(content))) != nil {
			continue
		}
		pointer, err := s.storeContent(ctx, j, content)
		if err != nil {
			return nil, err
		}
		changes[i].Text, changes[i].Base64, changes[i].LFS = nil, nil, &models.LFSObject{OID: pointer.OID, Size: pointer.Size}
	}
	return changes, s.hold(ctx, j, pointers)
}
