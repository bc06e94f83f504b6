package plan

import (
	"cmp"
	"slices"

	"bothy.example/bothy/internal/provenance"
	"bothy.example/bothy/internal/rename"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

// minRecognisable is the size below which two files with the same content may well be two files.
const minRecognisable = 16

// lineage is the changes to one file up to the head, oldest first, through all its names and its returns after a deletion.
type lineage []journal.FileChange

func (l lineage) location() journal.Location {
	last := l[len(l)-1]
	if last.Op == journal.Delete {
		return journal.Location{Path: last.Path, DeletedIn: last.Version}
	}
	return journal.Location{Path: last.Path}
}

// lineagesOf returns one lineage for each file that the versions changed.
func (u *undoing) lineagesOf(versions []int64) (all []lineage, err error) {
	for _, version := range versions {
		changes, err := u.tracker.ChangesOf(version)
		if err != nil {
			return nil, err
		}
		for _, change := range changes {
			if first := (journal.FileChange{Version: version, Change: change}); !u.followed[first] {
				found, err := u.follow(first)
				if err != nil {
					return nil, err
				}
				all = append(all, found)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b lineage) int { return cmp.Compare(a.location().Path, b.location().Path) })
	return all, nil
}

func (u *undoing) follow(next journal.FileChange) (found lineage, err error) {
	for next.Version != 0 {
		found, u.followed[next] = append(found, next), true
		if next.Op == journal.Delete {
			next, err = u.returnOf(found)
		} else {
			next, err = u.nextChange(next.Path, next.Version)
		}
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// nextChange returns the first change at a path after a version. Its version is zero if there is none.
func (u *undoing) nextChange(path string, after int64) (journal.FileChange, error) {
	for {
		version, err := u.tracker.NextChange(path, after)
		if err != nil || version == 0 {
			return journal.FileChange{}, err
		}
		if change, found, err := u.tracker.ChangeAt(version, path); found || err != nil {
			return journal.FileChange{Version: version, Change: change}, err
		}
		after = version
	}
}

// returnOf finds the change that brought a deleted file back, under any name that it has had.
func (u *undoing) returnOf(l lineage) (earliest journal.FileChange, err error) {
	deleted := l[len(l)-1]
	names := []string{deleted.Path}
	for _, change := range l {
		if change.From != "" && !slices.Contains(names, change.From) {
			names = append(names, change.From)
		}
	}
	for _, name := range names {
		next, err := u.nextChange(name, deleted.Version)
		for ; err == nil && next.Version != 0 && (earliest.Version == 0 || next.Version < earliest.Version); next, err = u.nextChange(name, next.Version) {
			if next.Op != journal.Add || u.followed[next] {
				continue
			}
			if same, err := u.isReturn(l, next); err != nil {
				return earliest, err
			} else if same {
				earliest = next
			}
		}
		if err != nil {
			return earliest, err
		}
	}
	return earliest, nil
}

// isReturn reports whether an added file is a deleted one again, and not another with its name.
func (u *undoing) isReturn(l lineage, added journal.FileChange) (bool, error) {
	deleted := l[len(l)-1]
	if slices.ContainsFunc(u.rollbacks.Of(deleted.Version), func(r journal.RollbackAt) bool { return r.At == added.Version }) {
		return true, nil
	}
	finder := journal.MoveFinder{Objects: u.Objects}
	describe := func(version int64, path string) (gitstore.Entry, rename.File, error) {
		entry, err := u.Objects.Lookup(u.History.Tree(version), path)
		if err != nil || !entry.IsFile() {
			return entry, rename.File{}, err
		}
		described, err := finder.File(path, entry)
		return entry, described, cmp.Or(err, u.spend(1024))
	}
	entry, now, err := describe(added.Version, added.Path)
	_, byRollback := u.rollbacks.At(added.Version)
	isTiny := now.Read != nil && now.Size < minRecognisable || now.ID == ""
	if err != nil || !byRollback && (isTiny || added.Path != deleted.Path) {
		return false, err
	}
	for _, change := range l {
		if then, _, err := describe(change.Version-1, cmp.Or(change.From, change.Path)); err != nil || then.ID == entry.ID {
			return true, err
		}
	}
	_, last, err := describe(deleted.Version-1, deleted.Path)
	if err != nil {
		return false, err
	}
	pairs, err := rename.Pair([]rename.File{last}, []rename.File{now}, finder.Folder(u.History.Tree(deleted.Version-1)))
	return len(pairs) > 0, err
}

// withLatent extends a lineage back to the changes that were undone while a later change hid them.
func (u *undoing) withLatent(l lineage) (lineage, error) {
	first := l[0]
	since := first.Version
	isLatent := func(r journal.RollbackAt) bool { return r.LatentSince != 0 && r.At > first.Version }
	for _, rollback := range u.latent {
		if isLatent(rollback) {
			since = min(since, rollback.LatentSince)
		}
	}
	if since == first.Version || first.Op == journal.Add {
		return l, nil
	}
	earlier, err := u.tracker.FileHistory(cmp.Or(first.From, first.Path), first.Version-1, since-1)
	slices.Reverse(earlier)
	start := slices.IndexFunc(earlier, func(change journal.FileChange) bool {
		return slices.ContainsFunc(u.rollbacks.Of(change.Version), isLatent)
	})
	if start < 0 {
		return l, err
	}
	return slices.Concat(earlier[start:], l), err
}

// refuseHiddenRedo is for taking back an undo that left a file as it was, because its changes were hidden. If a later rollback
// has brought the rest of the file back without them, no version shows where they belong.
func (u *undoing) refuseHiddenRedo() error {
	for _, hidden := range u.latent {
		if !u.isTarget(hidden.At) || !u.hasStanding(hidden.At) {
			continue
		}
		var undone []int64
		for version := hidden.LatentSince; version < hidden.At; version++ {
			if slices.ContainsFunc(u.rollbacks.Of(version), func(r journal.RollbackAt) bool { return r.At == hidden.At }) {
				undone = append(undone, version)
			}
		}
		u.followed = map[journal.FileChange]bool{}
		lineages, err := u.lineagesOf(undone)
		if err != nil {
			return err
		}
		for _, l := range lineages {
			if !u.cameToLight(l, hidden) {
				continue
			}
			message := "has come back since that undo, without the changes that it took back. Restore it from a version that has them"
			if err := u.conflict(l.location().Path, provenance.OutOfReach, message, file{}); err != nil {
				return err
			}
		}
	}
	return nil
}

// cameToLight reports whether a file that an undo did not change was changed by a later rollback of something older.
func (u *undoing) cameToLight(l lineage, hidden journal.RollbackAt) bool {
	takenBackLater := func(change journal.FileChange) bool {
		by, _ := u.rollbacks.UndoneIn(change.Version)
		return change.Version < hidden.At && by > hidden.At && !u.isTarget(by)
	}
	_, skipped := slices.BinarySearch(hidden.Skipped[l[0].Version], l[0].Path)
	return !skipped && slices.ContainsFunc(l[1:], takenBackLater) && !slices.ContainsFunc(l, func(change journal.FileChange) bool { return change.Version == hidden.At })
}
