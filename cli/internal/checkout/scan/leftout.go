package scan

import (
	"maps"
	"slices"

	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/pathrule"
)

// Work is what a scan finds.
type Work struct {
	// Edits are the entries to send, sorted by path and with Disk up to date.
	Edits []*state.Entry
	// LeftOut are the files and folders that differ from the repository, and are not to be sent.
	LeftOut []feedback.LeftOut
}

// Work is Edits without the links that no repository can hold and the files outside the read paths, and says what it left out.
func (s *Scanner) Work(selected pathset.Set) (Work, error) {
	work, err := s.scan(selected)
	if err != nil {
		return Work{}, err
	}
	var unsendable []feedback.LeftOut
	readable := s.store.Readable()
	for _, entry := range work.Edits {
		if !readable.Covers(entry.Path) {
			unsendable = append(unsendable, feedback.LeftOut{Path: entry.Path, Reason: feedback.Unreadable})
			continue
		}
		if entry.Disk.Mode != worktree.Symlink {
			continue
		}
		found, target, err := s.tree.Read(entry.Path, 0)
		if err != nil {
			return Work{}, err
		}
		if fault := pathrule.CheckLink(entry.Path, string(target)); fault != nil && found.Mode == worktree.Symlink {
			unsendable = append(unsendable, feedback.LeftOut{Path: entry.Path, Reason: feedback.BadLink, Detail: fault.Error()})
		}
	}
	return s.LeaveOut(work, unsendable)
}

// LeaveOut takes the edits at or below some paths out of work. A deletion stays unsent with
// the file that it was renamed to, since everyone else would otherwise have neither.
func (s *Scanner) LeaveOut(work Work, leftOut []feedback.LeftOut) (Work, error) {
	if len(leftOut) == 0 {
		return work, nil
	}
	edited, paths := map[string]bool{}, map[string]bool{}
	for _, entry := range work.Edits {
		edited[entry.Path] = true
		for dir := range pathset.Parents(entry.Path) {
			edited[dir] = true
		}
	}
	for _, item := range leftOut {
		if edited[item.Path] {
			paths[item.Path] = true
			work.LeftOut = append(work.LeftOut, item)
		}
	}
	moves, err := s.Mine(work.Edits).Renames()
	sources := map[string]bool{}
	for _, move := range moves {
		sources[move.From] = pathset.Within(move.To, paths)
	}
	work.Edits = slices.DeleteFunc(slices.Clone(work.Edits), func(e *state.Entry) bool { return pathset.Within(e.Path, paths) || sources[e.Path] })
	return work, err
}

// skipWithheld keeps new files that are withheld from being read, since there may be very many. It returns their holders.
func (s *Scanner) skipWithheld(v *visitor, withholding Withholding) map[string]bool {
	holders := map[string]bool{}
	if len(withholding) == 0 {
		return holders
	}
	for path := range v.toRead {
		entry := s.store.Entry(path)
		if holder := withholding.Holder(*entry, v.selected); holder != "" && !entry.Tracked() {
			holders[holder] = true
			delete(v.toRead, path)
		}
	}
	return holders
}

// withhold moves the edits that were once ignored to LeftOut. holders are those that the walk has met already.
func withhold(work Work, withholding Withholding, selected pathset.Set, holders map[string]bool) Work {
	work.Edits = slices.DeleteFunc(work.Edits, func(e *state.Entry) bool {
		holder := withholding.Holder(*e, selected)
		if holder == "" || !e.Disk.Exists() {
			return false
		}
		holders[holder] = true
		return true
	})
	for _, path := range slices.Sorted(maps.Keys(holders)) {
		work.LeftOut = append(work.LeftOut, feedback.LeftOut{Path: path, Reason: feedback.WasIgnored})
	}
	return work
}
