package provenance

import (
	"slices"

	"bothy.example/bothy/internal/content"
)

// maxRechecks bounds the later versions that one undo of an opaque file is tried on, each of which costs a merge.
const maxRechecks = 20

// TakeOut reverses the change from before to after in now, for a file that only the caller can open. All three are IDs.
type TakeOut func(before, after, now string) (TakenOut, error)

// TakenOut is the result of a TakeOut.
type TakenOut struct {
	// ID names the new file, unless there is a Conflict, which Why or Places explain.
	ID, Conflict, Why string
	Places            []Place
	// Changes names what was reversed, or could have been. The names depend only on before and after.
	Changes []string
}

func wholeTree(id string) *content.Unit {
	return content.Joined(content.Unit{Kind: content.Document, Children: []*content.Unit{content.Leaf(content.Line, id, id)}})
}

// takeOutOpaque reverses one change, which ended with a step, with the caller's help.
func (t *trace) takeOutOpaque(u *unwound, before, after *content.Unit, step int) {
	taken, err := t.TakeOut(before.Text, after.Text, u.tree.Text)
	if taken.Conflict == "" && err == nil {
		var again bool
		again, err = t.wasWrittenAgain(before.Text, after.Text, step, taken.Changes)
		if again {
			taken.Conflict = OutOfReach
		}
	}
	if err != nil {
		t.err, taken.Conflict = err, TooLarge
	}
	u.tree, u.conflict, u.opaque = wholeTree(taken.ID), taken.Conflict, append(u.opaque, taken)
}

// wasWrittenAgain reports whether some version since a step lacked one of its changes, so that what looks like that change now is someone else's.
func (t *trace) wasWrittenAgain(before, after string, step int, changes []string) (bool, error) {
	// What a later rollback or another of the chosen steps did is not another writer's doing.
	end := step + 1
	for end < len(t.Steps)-1 && len(t.Steps[end].Targets) == 0 && !slices.Contains(t.effects.final().taken, end) {
		end++
	}
	if end < len(t.Steps) && len(t.Steps[end].Targets) > 0 || len(changes) == 0 {
		return false, nil
	}
	stride := (end-step)/maxRechecks + 1
	for i := step + stride; i < end && t.rechecks < maxRechecks; i += stride {
		if id := t.Steps[i].ID; id == "" || id == after {
			continue
		}
		t.rechecks++
		then, err := t.TakeOut(before, after, t.Steps[i].ID)
		if err != nil {
			return false, err
		}
		had := slices.Sorted(slices.Values(then.Changes))
		if then.Why == "" && slices.ContainsFunc(changes, func(name string) bool {
			_, found := slices.BinarySearch(had, name)
			return !found
		}) {
			return true, nil
		}
	}
	return false, nil
}

// addOpaque completes the outcome of a file that TakeOut worked on.
func (o *Outcome) addOpaque(result unwound) {
	// The result may also be an earlier file from which TakeOut took what had been undone already.
	if result.conflict == "" && result.tree != nil && (o.Same == NoStep || len(result.opaque) > 0) {
		o.Made = result.tree.Text
	}
	for _, taken := range result.opaque {
		o.Why, o.Places, o.Changes = taken.Why, taken.Places, append(o.Changes, taken.Changes...)
	}
}
