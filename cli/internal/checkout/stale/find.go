package stale

import (
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/purgemark"
)

// Save is a working file that has been written since its last refresh.
type Save struct {
	worktree.File
	// Text is nil for a file that is too large to compare.
	Text []byte
}

// Finding is what a save did to a file's refreshes.
type Finding struct {
	// Missed lists the refreshes that a stale save takes back, oldest first. It is empty if the save is not stale.
	Missed []state.Refresh
	// Current means that the save is known to be made from the latest text.
	Current bool
}

// Find goes back through the refreshes as far as the newest one that the save's writer has seen. read returns a blob's bytes.
func Find(refreshes []state.Refresh, save Save, read func(state.Blob) ([]byte, error)) (Finding, error) {
	var missed []state.Refresh
	isStale, seen := false, len(refreshes)-1
	for ; seen >= 0; seen-- {
		refresh := refreshes[seen]
		verdict, err := judgeRefresh(refresh, save, read)
		if err != nil {
			return Finding{}, err
		}
		if verdict == Kept {
			break
		}
		if verdict != Unclear {
			missed = append([]state.Refresh{refresh}, missed...)
		}
		// An edit that was waiting to be sent is another edit too.
		isStale = isStale || verdict == TakenBack || verdict == Reverted && refresh.Unsent
	}
	if !isStale {
		return Finding{Current: seen == len(refreshes)-1}, nil
	}
	return Finding{Missed: missed}, nil
}

func judgeRefresh(refresh state.Refresh, save Save, read func(state.Blob) ([]byte, error)) (Verdict, error) {
	if save.SameBytes(refresh.After.Content) {
		return Kept, nil
	}
	// A file that is as new as the clock has no stamp.
	older := save.Stamp != worktree.Stamp{} && save.Stamp.Modified < refresh.Written
	before, err := read(refresh.Before)
	if err != nil {
		return Unclear, err
	}
	after, err := read(refresh.After)
	if err != nil {
		return Unclear, err
	}
	isText := save.Text != nil && !save.Pointer && !refresh.Before.Pointer && !refresh.After.Pointer &&
		!lfs.IsBinary(save.Text) && !lfs.IsBinary(before) && !lfs.IsBinary(after)
	switch {
	case !refresh.After.Exists():
		return judgeReturn(save.SameBytes(refresh.Before.Content), isText && continues(before, save.Text), older), nil
	case refresh.IsForgotten() && purgemark.IsFilledIn(after, save.Text):
		return TakenBack, nil
	case older && (!isText || !holdsAll(before, after, save.Text)):
		return TakenBack, nil
	case !isText:
		return Unclear, nil
	}
	return Judge(before, after, save.Text), nil
}

// judgeReturn is for a file at a path that a refresh had cleared. It may be a new file that only has the old one's name.
func judgeReturn(identical, similar, older bool) Verdict {
	switch {
	case identical && !older:
		return Reverted
	case identical, similar:
		return TakenBack
	}
	return Unclear
}

// continues reports whether most of an old text's lines are in a saved one.
func continues(old, saved []byte) bool {
	lines := linesOf(old)
	return 2*lines.common(linesOf(saved)).weight() > lines.weight()
}

// holdsAll reports whether a save has every line that a refresh added, and none that it removed.
func holdsAll(before, after, saved []byte) bool {
	old, now, own := linesOf(before), linesOf(after), linesOf(saved)
	added, removed := now.minus(old), old.minus(now)
	return len(added)+len(removed) > 0 && len(added.common(now.minus(own))) == 0 && len(removed.common(own.minus(now))) == 0
}
