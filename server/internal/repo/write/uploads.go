package write

import (
	"cmp"
	"context"
	"slices"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/lfsstore"
	"bothy.example/bothy/server/internal/repo/plan"
)

const (
	// maxUploadInMemory is how much of a streamed upload is kept in memory while a client, perhaps a slow one, sends it.
	maxUploadInMemory = 64 << 10
	// minStagedSize is the size from which text is moved to LFS before the queue, if the contract sends it there.
	minStagedSize = 64 << 10
)

// Uploads gives links for the LFS objects that the repository lacks, and leases all the objects.
func (s *Service) Uploads(ctx context.Context, grant access.Grant, pointers []lfs.Pointer) ([]lfsstore.Transfer, error) {
	if err := cmp.Or(grant.CheckWrite(), s.disk.Admit(0)); err != nil {
		return nil, err
	}
	_, state, err := s.commits.Open(ctx, grant)
	if err != nil {
		return nil, err
	}
	return s.lfs.Uploads(ctx, grant.Repo.ID, s.uploader(grant), state.Contract, pointers)
}

// uploader holds the caller's uploads to the limits on storage, so that a write which will be refused leaves nothing behind.
func (s *Service) uploader(grant access.Grant) lfsstore.Uploader {
	check := func(pointer lfs.Pointer) error {
		if _, isPurged := s.repos.Open(grant.Repo.ID).Journal.Purges().OfContent(pointer.OID); isPurged {
			return contract.Refusal(contract.PurgedUpload(pointer.OID))
		}
		return nil
	}
	return lfsstore.Uploader{Actor: grant.Actor, Claimant: s.claimant(grant), Check: check, Admit: func(bytes, waiting, own int64) error {
		r := s.repos.Open(grant.Repo.ID)
		state := r.LastSeen()
		if state == nil {
			return nil // This write creates the repository, and is checked when it lands.
		}
		return contract.RefusalWithin(grant.Scope(), contract.Refusal(state.Contract.CheckGrowth(contract.Growth{
			Stored: state.Stored, Waiting: waiting, Run: grant.Actor.Run, ByRun: r.Journal.AddedBy(grant.Actor), WaitingOfRun: own, Bytes: bytes,
		})...))
	}}
}

// stageLargeFiles moves binary and large puts to LFS, and leases the objects that the changes name.
// It runs before a submit is queued, so that a slow or absent blob store holds up no other writer.
func (s *Service) stageLargeFiles(ctx context.Context, staged *staging, submission models.Submission) ([]models.Change, error) {
	var pointers []lfs.Pointer
	var candidates []int
	for i, change := range submission.Changes {
		content := plan.Content(change)
		staged.bytes += len(content) + len(change.Path) + len(change.Old)
		if change.BaseText != nil {
			staged.bytes += len(*change.BaseText)
		}
		if change.Keep != nil {
			continue // Only the planner has the whole file.
		}
		if pointer, ok := lfs.Parse(content); ok {
			pointers, staged.named[pointer] = append(pointers, pointer), true
		}
		if change.Op == models.ChangeOpPut && (len(content) >= minStagedSize || lfs.IsBinary(content)) && staged.grant.CheckWrite(change.Path) == nil {
			candidates = append(candidates, i)
		}
	}
	changes, err := s.withPointers(ctx, staged, submission, candidates)
	if err != nil {
		return nil, err
	}
	if len(pointers) > 0 && staged.holds.Uploader.Claimant != nil {
		// What a claimant may read is looked up in the journal, which must be up to date.
		if _, _, err := s.commits.Open(ctx, staged.grant); err != nil {
			return nil, err
		}
	}
	if err := staged.holds.Hold(ctx, pointers...); err != nil {
		return nil, err
	}
	return changes, staged.scanUploads(ctx, changes)
}

// withPointers returns a submission's changes, with a pointer in each of the candidate puts that belongs in LFS.
func (s *Service) withPointers(ctx context.Context, staged *staging, submission models.Submission, candidates []int) ([]models.Change, error) {
	if len(candidates) == 0 {
		return submission.Changes, nil
	}
	r, state, err := s.commits.Open(ctx, staged.grant)
	if err != nil {
		return nil, err
	}
	changes := slices.Clone(submission.Changes)
	// Only the planner can tell whether a large new text is a file that has moved.
	mayRename := slices.ContainsFunc(changes, func(c models.Change) bool { return c.Op == models.ChangeOpDelete || c.Op == models.ChangeOpMove })
	for _, i := range candidates {
		change := &changes[i]
		content := plan.Content(*change)
		size := int64(len(content))
		if !state.Contract.NeedsLFS(change.Path, content) || state.Contract.CheckObject(change.Path, size) != nil {
			continue
		}
		if !lfs.IsBinary(content) {
			if stays, err := staysText(r, state, change.Path, cmp.Or(change.Base, submission.Base), size); err != nil {
				return nil, err
			} else if stays || mayRename {
				continue
			}
		}
		pointer, err := staged.moveToLFS(ctx, content)
		if err != nil {
			return nil, err
		}
		if office.KindOf(change.Path).Merges() {
			staged.officeFiles[pointer] = content
		}
		change.Text, change.Base64, change.LFS = nil, nil, &models.LFSObject{OID: pointer.OID, Size: pointer.Size}
	}
	return changes, nil
}

// staysText reports whether large text replaces a file that its author read as text. It looks at
// the base, and not at the head, so that a resend of a stream becomes the same request.
func staysText(r *repo.Repository, state repo.State, path string, base *int64, size int64) (bool, error) {
	if base == nil || *base < state.Oldest || *base > state.Version {
		return false, nil
	}
	history, objects := r.Journal.Timeline(state.Version), r.Store.NewReader()
	defer history.Close()
	defer objects.Close()
	before, err := objects.Lookup(history.Tree(*base), path)
	if err != nil {
		return false, err
	}
	return contract.StaysText(objects, gitstore.File{Entry: before}, size)
}

// scanUploads has the holds remember the secrets in the objects that the changes name, for the check in the queue.
func (s *staging) scanUploads(ctx context.Context, changes []models.Change) error {
	for _, change := range changes {
		if pointer, ok := lfs.Parse(plan.Content(change)); ok && s.holds.Has(pointer) {
			if _, err := s.holds.Secrets(ctx, s.scanner, change.Path, pointer); err != nil {
				return err
			}
		}
	}
	return nil
}
