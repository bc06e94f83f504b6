package scan

import (
	"math"

	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/snapshot"
	"bothy.example/bothy/internal/textcode"
	"bothy.example/bothy/internal/textdiff"
)

// FileDiff is the difference between a working file and its base.
type FileDiff struct {
	feedback.Change
	// Binary means that there is no Text, because one side is binary, large or not downloaded.
	Binary bool
	Text   textdiff.Diff
	// Office is what the server says about an Office file.
	Office *models.FileDiff
	// OldSize and NewSize are the sizes of the real content, not of a pointer.
	OldSize, NewSize int64
	// OldMode and NewMode use the API's names, and are set only if the mode changed.
	OldMode, NewMode string
}

// Diff returns the details of a change that Describe gave.
func (s *Scanner) Diff(change feedback.Change) (FileDiff, error) {
	entry := s.store.Entry(change.Path)
	base, disk := entry.Base, entry.Disk.Content
	if change.Op == feedback.Move {
		base = s.store.Entry(change.From).Base
	}
	diff := FileDiff{Change: change, OldSize: base.Size, NewSize: disk.Size}
	if base.Exists() && disk.Exists() && base.Mode != disk.Mode {
		diff.OldMode, diff.NewMode = base.Mode.APIName(), disk.Mode.APIName()
	}
	if base.Sum == disk.Sum {
		return diff, nil
	}
	limit := min(s.store.MaxInlineBytes, snapshot.MaxFileSize)
	if base.Exists() {
		limit = lfs.MaxTextSize
	}
	diff.Binary = base.Pointer || disk.Pointer || disk.Size > limit
	if diff.Binary {
		return diff, nil
	}
	before, err := s.store.Bytes(base)
	if err != nil {
		return diff, err
	}
	var after []byte
	if disk.Mode != worktree.Absent {
		_, after, err = s.tree.Read(change.Path, limit)
		if err != nil {
			return diff, err
		}
	}
	diff.Binary = textcode.IsBinary(before) || textcode.IsBinary(after)
	if !diff.Binary {
		diff.Text = textdiff.Compare(before, after, math.MaxInt)
	}
	return diff, nil
}
