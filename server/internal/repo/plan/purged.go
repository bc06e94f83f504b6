package plan

import (
	"bytes"
	"cmp"
	"strings"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/purgemark"
)

// checkPurges refuses a change to a file that its author may have read before a purge changed it.
// A merge would take the purged content for the author's own work, since the base no longer has it.
func (s submit) checkPurges(submission models.Submission) error {
	all := s.History.Purges()
	for _, change := range submission.Changes {
		base := cmp.Or(change.Base, submission.Base)
		// A tree's id has been checked, and proves that the author read the base as it is now.
		if len(all) == 0 || base == nil || change.Base == nil && submission.BaseTree != "" || change.Op == models.ChangeOpAppend || change.Op == models.ChangeOpEdit {
			continue
		}
		since := all.After(*base)
		if len(since) == 0 {
			continue
		}
		_, changed := since.OfPath(change.Path)
		renamed, err := s.mayBeRenamed(change.Path, *base)
		if err != nil {
			return err
		}
		if changed || renamed {
			return s.State.PurgedSince("a purge may have changed %q since version %d was read", change.Path, *base)
		}
	}
	return nil
}

// mayBeRenamed reports whether a version lacks a path, and has a name with the mark of a purge where the path would be.
func (s submit) mayBeRenamed(path string, version int64) (bool, error) {
	folder := s.History.Tree(version)
	for name := range strings.SplitSeq(path, "/") {
		tree, err := s.Objects.Tree(folder)
		if err != nil {
			return false, err
		}
		if entry := tree.Find(name); entry.IsFolder() {
			folder = entry.ID
			continue
		} else if entry.Exists() {
			break
		}
		for i := range tree.Len() {
			if start, _, marked := bytes.Cut(tree.Name(i), []byte(purgemark.Mark)); marked && strings.HasPrefix(name, string(start)) {
				return true, nil
			}
		}
		break
	}
	return false, nil
}
