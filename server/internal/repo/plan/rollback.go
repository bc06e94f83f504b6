package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/merge"
	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/provenance"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

// fileRollback is one file with the chosen versions taken out.
type fileRollback struct {
	provenance.Outcome
	lineage  lineage
	location journal.Location
	// targets are the chosen versions' changes to the file.
	targets []journal.FileChange
	// movedFrom and movedTo are the ends of its moves, if it was moved.
	movedFrom, movedTo string
	// original is the file before the first change that is taken out, and written is the file after the last.
	original, written, result file
}

func (u *undoing) rollbackOf(l lineage) (*fileRollback, error) {
	key := rollbackKey{first: l[0], lastChange: u.History.Time(l[len(l)-1].Version), keepsBoth: pathrule.MatchesAny(u.State.Contract.KeepBoth, l.location().Path)}
	if all := u.rollbacks.All; len(all) > 0 {
		key.lastRollback = u.History.Time(all[len(all)-1].At)
	}
	if known := u.Memo.rollbacks[key]; known != nil {
		return known, nil
	}
	if carried, err := u.withLaterAppends(l, key); carried != nil || err != nil {
		return carried, err
	}
	t := &fileRollback{lineage: l, location: l.location()}
	err := u.workOut(t, key.keepsBoth)
	if err == nil {
		err = u.stopAtScopeEdge(t)
	}
	if errors.Is(err, errBudget) || u.held > maxHeldBytes && len(t.Content) > freeMergeBytes {
		t.Outcome, t.result, err = provenance.Outcome{Conflict: tooLarge}, file{}, nil
	}
	if err == nil {
		u.Memo.rollbacks[key] = t
	}
	return t, err
}

// withLaterAppends returns what the Memo has for a file, with the lines that others have appended since, or nil.
// A busy log would otherwise be worked out again in the queue, while its writers wait.
func (u *undoing) withLaterAppends(l lineage, key rollbackKey) (*fileRollback, error) {
	for i := len(l) - 1; i > 0 && l[i].AppendedTo > 0 && !u.isTarget(l[i].Version); i-- {
		key.lastChange = u.History.Time(l[i-1].Version)
		known := u.Memo.rollbacks[key]
		if known == nil {
			continue
		}
		then, thenErr := u.at(l[i-1].Version, l[i].Path)
		head, headErr := u.at(l[len(l)-1].Version, l[i].Path)
		if err := cmp.Or(thenErr, headErr); err != nil || !known.KeepsEnd || head.Mode != then.Mode {
			return nil, err
		}
		text, err := u.content(head)
		if err != nil {
			return nil, err
		}
		t := *known
		t.lineage, t.Content = l, slices.Concat(known.Content, text[l[i].AppendedTo:])
		t.result, u.held = gitstore.NewFile(known.result.Mode, t.Content), u.held+len(t.Content)
		return &t, nil
	}
	return nil, nil
}

func (u *undoing) workOut(t *fileRollback, keepsBoth bool) error {
	l, err := u.withLatent(t.lineage)
	if err != nil {
		return err
	}
	if err := u.State.CheckRetained(l[0].Version - 1); err != nil {
		return err
	}
	h, err := u.historyOf(l)
	if err != nil {
		return err
	}
	var targets []int
	for i, change := range h.changes {
		if i > 0 && u.isTarget(change.Version) {
			targets, t.targets = append(targets, i), append(t.targets, change)
		}
	}
	traced, opaque := provenance.File{Path: t.location.Path, Steps: h.steps, KeepsBoth: keepsBoth}, u.newOfficeHistory(t.location.Path, h)
	if opaque != nil {
		traced.TakeOut = opaque.takeOut
	}
	t.Outcome, err = provenance.Undo(traced, targets)
	if err != nil || len(t.Taken) == 0 {
		return err
	}
	t.original, t.written = h.files[t.Taken[0]-1], h.files[t.Taken[len(t.Taken)-1]]
	mode := h.files[len(h.files)-1].Mode
	for _, i := range slices.Backward(t.Taken) {
		if change := h.changes[i]; change.Op == journal.Move && (t.movedTo == "" || t.movedFrom == change.Path) {
			t.movedFrom, t.movedTo = change.From, cmp.Or(t.movedTo, change.Path)
		}
		if mode == h.files[i].Mode || mode == 0 && h.changes[i].Op == journal.Delete {
			mode = h.files[i-1].Mode
		}
	}
	switch {
	case t.Conflict != "", t.Absent:
	case t.Same == provenance.NoStep && t.Made != "":
		t.result = opaque.files[t.Made]
		t.result.Mode = cmp.Or(mode, t.result.Mode)
	case t.Same == provenance.NoStep:
		t.result, u.held = gitstore.NewFile(cmp.Or(mode, t.written.Mode, gitstore.Regular), t.Content), u.held+len(t.Content)
	default:
		t.result = h.files[t.Same]
		if mode != 0 && t.result.IsFile() && (mode == gitstore.Symlink) == (t.result.Mode == gitstore.Symlink) {
			t.result.Mode = mode
		}
	}
	return nil
}

// succeeds records a conflict, and reports false, unless the file's result can be placed.
func (u *undoing) succeeds(t *fileRollback) (bool, error) {
	if t.Conflict != "" {
		return false, u.rollbackConflict(t)
	}
	elsewhere, err := u.findElsewhere(t)
	if elsewhere == "" || err != nil {
		return true, err
	}
	return false, u.conflictWith(t.location.Path, elsewhere, provenance.OutOfReach,
		"had text to take back that is now in "+quote(elsewhere)+", where an undo cannot be sure of it. Remove it there by hand", t.original)
}

func (u *undoing) rollbackConflict(t *fileRollback) error {
	var result merge.Result
	for _, place := range t.Places {
		result.Places = append(result.Places, place.Place)
	}
	message := explainRollback(t.Conflict, result.Places)
	if t.Why != "" {
		message = "has been changed since, and one change cannot be taken out of it: " + t.Why
	} else if office.KindOf(t.location.Path) != "" && len(t.Places) > 0 {
		message = fmt.Sprintf("has been edited since in what would be taken back, at %.200q", t.Places[0].Within)
	}
	if err := u.conflict(t.location.Path, t.Conflict, message, t.original); err != nil || len(t.Places) == 0 {
		return err
	}
	return u.addPlaces(result, t.written, func(i int) (*models.Author, error) {
		// A place where the head has nothing has no author of its own.
		if version := t.Places[i].Version; version > t.lineage[0].Version && !u.isTarget(version) {
			return new(u.History.Author(version)), nil
		}
		return nil, nil
	})
}

func explainRollback(reason string, places []merge.Place) string {
	switch reason {
	case provenance.EditDelete:
		return "would be deleted, but someone has edited it since"
	case provenance.Exists:
		return "would come back, but someone has put another file there"
	case provenance.OutOfReach:
		if len(places) == 0 {
			return "has, or had, something to take back that may now be where an undo cannot reach it. Restore it, or edit it by hand"
		}
		return fmt.Sprintf("had text to take back that someone removed, and that has been written again%s. Remove it by hand if it is the same", whereIn(places))
	case tooLarge:
		return "has too much history to follow. Restore it, or edit it by hand"
	case merge.Binary:
		return "has been changed since, and is not text from which one change can be taken back"
	case merge.Ambiguous:
		return "has repeated entries, and it is not certain which of them to take back"
	case merge.InvalidResult:
		return "has been edited since, and taking the change back would break its structure or give a key twice"
	case merge.Encoding:
		return "has been saved in another encoding since"
	}
	return "has been edited since in what would be taken back" + whereIn(places)
}
