package admin

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"

	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

// checkReport is what a check of one repository found.
type checkReport struct {
	versions, lfsObjects int64
	// faults says what is wrong, and repairs says what has been mended.
	faults, repairs []string
}

func (c *checkReport) fault(format string, args ...any) {
	c.faults = append(c.faults, fmt.Sprintf(format, args...))
}

// check verifies a repository's ledger, journal, Git objects and LFS objects, beside running
// servers too. With repair, it brings a ledger that has lost writes up to the journal.
func (c *cell) check(ctx context.Context, id string, repair bool) (report checkReport, err error) {
	r := c.open(id)
	if _, err := r.Journal.Refresh(ctx); err != nil {
		report.fault("%v", err)
		return report, nil
	}
	if err := c.checkLedger(ctx, r, &report, repair); err != nil || r.Journal.End().Size == 0 {
		return report, err
	}
	var pointers map[lfs.Pointer]place
	err = r.WithPacksLocked(ctx, func() error {
		_, err := r.Journal.Refresh(ctx)
		end := r.Journal.End()
		if err == nil {
			err = r.ShowToGit(ctx)
		}
		if err == nil {
			err = c.repos.Git().Verify(ctx, r.Store, end.Roots()...)
		}
		if err == nil {
			pointers, err = checkVersions(r, end)
		}
		report.versions = end.Head.Version + 1
		if err != nil && ctx.Err() == nil {
			report.fault("%v", err)
		}
		return ctx.Err()
	})
	for pointer, where := range pointers {
		if err == nil {
			err = c.checkObject(ctx, r, &report, pointer, where)
		}
	}
	return report, err
}

func (c *cell) checkLedger(ctx context.Context, r *repo.Repository, report *checkReport, repair bool) error {
	compared, err := compareLedger(ctx, r)
	switch {
	case err != nil || compared.agreed:
		return err
	case compared.checkFolder() != nil:
		report.fault("%v", compared.checkFolder())
	case !repair:
		report.fault("the ledger has lost writes up to version %d, which the journal has: run check --repair", compared.journal.Head.Version)
	default:
		report.repairs = append(report.repairs, fmt.Sprintf("brought the ledger from version %d to version %d", compared.ledger.Version, compared.journal.Head.Version))
		return c.commits.ResetLedger(ctx, r, compared.ledger.Revision)
	}
	return nil
}

// place is a file and a version that have a pointer.
type place struct {
	path    string
	version int64
}

func (p place) String() string { return fmt.Sprintf("%q of version %d", p.path, p.version) }

// checkVersions compares the retained and the tagged versions in the journal with Git's
// history. It returns their pointers, each with one place that has it.
func checkVersions(r *repo.Repository, end journal.End) (map[lfs.Pointer]place, error) {
	head := end.Head
	objects, history := r.Store.NewReader(), r.Journal.Timeline(head.Version)
	defer objects.Close()
	pointers, id := map[lfs.Pointer]place{}, head.Commit
	for version := head.Version; version >= head.Oldest; version-- {
		commit, err := objects.Commit(id)
		if err != nil {
			return nil, fmt.Errorf("version %d: %w", version, err)
		}
		id = commit.Parent()
		if commit.Tree != history.Tree(version) || id.IsZero() != (version == head.Oldest) {
			return nil, fmt.Errorf("version %d is not in Git what the journal says", version)
		}
		var before gitstore.ID
		if version > head.Oldest {
			before = history.Tree(version - 1)
		}
		if err := addPointers(pointers, objects, before, commit.Tree, version); err != nil {
			return nil, fmt.Errorf("version %d: %w", version, err)
		}
	}
	later := history.Tree(head.Oldest)
	for _, tag := range end.Tags {
		snapshot, err := objects.Commit(tag.Snapshot)
		if err == nil && snapshot.Tree != history.Tree(tag.Version) {
			err = errors.New("it is not in Git what the journal says")
		}
		if err == nil && tag.Version < head.Oldest {
			later, err = snapshot.Tree, addPointers(pointers, objects, later, snapshot.Tree, tag.Version)
		}
		if err != nil {
			return nil, fmt.Errorf("the tag %q: %w", tag.Name, err)
		}
	}
	return pointers, nil
}

// addPointers adds those that a version's tree has, and another tree lacks.
func addPointers(pointers map[lfs.Pointer]place, objects *gitstore.Reader, other, tree gitstore.ID, version int64) error {
	return objects.DiffFiles(other, tree, "", "", func(d gitstore.Difference) error {
		if !d.After.Exists() {
			return nil
		}
		info, err := objects.Stat(d.After.ID)
		if info.InLFS() {
			pointers[info.Pointer] = place{d.Path, version}
		}
		return err
	})
}

// checkObject hashes the object itself, whatever the store has recorded.
func (c *cell) checkObject(ctx context.Context, r *repo.Repository, report *checkReport, pointer lfs.Pointer, where place) error {
	report.lfsObjects++
	content, _, err := c.blobs.Open(ctx, lfs.Key(r.ID, pointer.OID), 0)
	if errors.Is(err, blob.ErrNotFound) {
		// It may have been compacted and collected since the check began.
		head, err := r.Journal.Refresh(ctx)
		if where.version >= head.Oldest || len(r.Journal.Tags().Of(where.version)) > 0 {
			report.fault("the content of %s is missing: submit the same bytes again, from a backup if need be", where)
		}
		return err
	} else if err != nil {
		return err
	}
	defer content.Close()
	hash := sha256.New()
	size, err := io.Copy(hash, content)
	if err != nil {
		report.fault("the content of %s cannot be read: %v", where, err)
	} else if (lfs.Pointer{OID: hex.EncodeToString(hash.Sum(nil)), Size: size}) != pointer {
		report.fault("the content of %s (%s) is damaged: delete that object and submit the same bytes again, from a backup if need be", where, lfs.Key(r.ID, pointer.OID))
	}
	return ctx.Err()
}
