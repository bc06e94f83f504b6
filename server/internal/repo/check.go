package repo

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"

	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

// Checkup is what a check of one repository found.
type Checkup struct {
	Versions, LFSObjects int64
	// Faults says what is wrong, and Repairs what was and has been mended.
	Faults, Repairs []string
}

func (c *Checkup) fault(format string, args ...any) {
	c.Faults = append(c.Faults, fmt.Sprintf(format, args...))
}

// Check verifies a repository's ledger, journal, Git objects and LFS objects, beside running
// servers too. With repair, it brings a ledger that has lost writes up to the journal.
func (s *Service) Check(ctx context.Context, id string, repair bool) (checkup Checkup, err error) {
	r := s.newRepository(id)
	if _, err := r.journal.Refresh(ctx); err != nil {
		checkup.fault("%v", err)
		return checkup, nil
	}
	if err := r.checkLedger(ctx, &checkup, repair); err != nil || r.journal.End().Size == 0 {
		return checkup, err
	}
	var pointers map[lfs.Pointer]place
	err = r.withoutUpkeep(ctx, func() error {
		head, err := r.journal.Refresh(ctx)
		if err == nil {
			err = r.git.Verify(ctx, r.store, head.Commit)
		}
		if err == nil {
			pointers, err = r.checkVersions(head)
		}
		if checkup.Versions = head.Version + 1; err != nil && ctx.Err() == nil {
			checkup.fault("%v", err)
		}
		return ctx.Err()
	})
	for pointer, where := range pointers {
		if err == nil {
			err = r.checkObject(ctx, &checkup, pointer, where)
		}
	}
	return checkup, err
}

func (r *repository) checkLedger(ctx context.Context, checkup *Checkup, repair bool) error {
	standing, err := r.standing(ctx)
	switch {
	case err != nil || standing.agreed:
		return err
	case standing.lostFolder() != nil:
		checkup.fault("%v", standing.lostFolder())
	case !repair:
		checkup.fault("the ledger has lost writes up to version %d, which the journal has: run check --repair", standing.journal.Head.Version)
	default:
		checkup.Repairs = append(checkup.Repairs, fmt.Sprintf("brought the ledger from version %d to version %d", standing.ledger.Version, standing.journal.Head.Version))
		return r.setLedger(ctx, standing.ledger.swaps)
	}
	return nil
}

// place is where a pointer stands.
type place struct {
	path    string
	version int64
}

func (p place) String() string { return fmt.Sprintf("%q of version %d", p.path, p.version) }

// checkVersions compares the retained versions in the journal with Git's
// history. It returns their pointers, each with a place where it stands.
func (r *repository) checkVersions(head journal.Head) (map[lfs.Pointer]place, error) {
	objects, history := r.store.NewReader(), r.journal.Timeline(head.Version)
	defer objects.Close()
	pointers, id := map[lfs.Pointer]place{}, head.Commit
	for version := head.Version; version >= head.Oldest; version-- {
		commit, err := objects.Commit(id)
		if err != nil {
			return nil, fmt.Errorf("version %d: %w", version, err)
		}
		if id = commit.Parent(); commit.Tree != history.Tree(version) || id.IsZero() != (version == head.Oldest) {
			return nil, fmt.Errorf("version %d is not in Git what the journal says", version)
		}
		var before gitstore.ID
		if version > head.Oldest {
			before = history.Tree(version - 1)
		}
		err = objects.DiffFiles(before, commit.Tree, "", "", func(d gitstore.Difference) error {
			if !d.After.Exists() {
				return nil
			}
			info, err := objects.Stat(d.After.ID)
			if info.InLFS() {
				pointers[info.Pointer] = place{d.Path, version}
			}
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("version %d: %w", version, err)
		}
	}
	return pointers, nil
}

// checkObject hashes the object itself, whatever the store has recorded.
func (r *repository) checkObject(ctx context.Context, checkup *Checkup, pointer lfs.Pointer, where place) error {
	checkup.LFSObjects++
	content, _, err := r.config.Blobs.Open(ctx, lfs.Key(r.id, pointer.OID), 0)
	if errors.Is(err, blob.ErrNotFound) {
		// It may have been compacted and collected since the check began.
		head, err := r.journal.Refresh(ctx)
		if where.version >= head.Oldest {
			checkup.fault("the content of %s is missing: submit the same bytes again, from a backup if need be", where)
		}
		return err
	} else if err != nil {
		return err
	}
	defer content.Close()
	hash := sha256.New()
	size, err := io.Copy(hash, content)
	if err != nil {
		checkup.fault("the content of %s cannot be read: %v", where, err)
	} else if (lfs.Pointer{OID: hex.EncodeToString(hash.Sum(nil)), Size: size}) != pointer {
		checkup.fault("the content of %s (%s) is damaged: delete that object and submit the same bytes again, from a backup if need be", where, lfs.Key(r.id, pointer.OID))
	}
	return ctx.Err()
}
