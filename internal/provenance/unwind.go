package provenance

import (
	"slices"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/content/format"
	"bothy.example/bothy/internal/merge"
	"bothy.example/bothy/internal/merge/tree"
)

// unwound is a file with changes taken out.
type unwound struct {
	// tree is nil if the file is absent.
	tree *content.Unit
	// These are the inputs of the last merge.
	base, theirs, mine *content.Unit

	conflict    string
	places      []tree.Place
	leftInPlace []string
	// hidden means that a change could not be taken out, because the file is absent.
	hidden bool
	// opaque has what each TakeOut gave.
	opaque []TakenOut
}

// unwind takes a rollback's steps out of a file, the newest first.
func (t *trace) unwind(current *content.Unit, rollback effect) unwound {
	if rollback.blind {
		return unwound{conflict: merge.Ambiguous}
	}
	result := unwound{tree: current}
	for _, s := range spansOf(rollback.taken) {
		latent := slices.DeleteFunc(slices.Clone(rollback.latent), func(undone latentUndo) bool { return !undone.inEffectAt(s.before) })
		before, after := t.withoutLatent(s.before, latent), t.withoutLatent(s.after, latent)
		if before.conflict != "" || after.conflict != "" {
			return unwound{conflict: merge.BothEdited}
		}
		if t.takeOut(&result, before.tree, after.tree, s.after); result.conflict != "" {
			break
		}
	}
	return result
}

// withoutLatent returns a step's file without the changes that have been undone since, so that they do not come back with it.
func (t *trace) withoutLatent(step int, latent []latentUndo) unwound {
	result := unwound{tree: t.trees[step]}
	for _, undone := range latent {
		if undone.inEffectAt(step) && result.conflict == "" {
			t.takeOut(&result, t.trees[undone.step-1], t.trees[undone.step], undone.step)
		}
	}
	return result
}

// takeOut reverses one change, which ended with a step.
func (t *trace) takeOut(u *unwound, before, after *content.Unit, step int) {
	switch now := u.tree; {
	case before == after:
	case now == after, now != nil && after != nil && (t.whole || before == nil) && now.Sum == after.Sum:
		u.tree, u.base, u.theirs, u.mine = before, before, before, before
	case now == nil:
		u.hidden = true
	case after == nil:
		if !t.cameBack(step) {
			u.conflict = Exists
		}
	case before == nil && (t.whole || t.format == format.Indented && !t.KeepsBoth):
		u.conflict = EditDelete
	case t.whole && now.Sum == before.Sum:
	case t.whole && t.TakeOut != nil:
		t.takeOutOpaque(u, before, after, step)
	case t.whole:
		u.conflict = merge.Binary
	case before == nil:
		// Others' entries in a file outlive the run that created it.
		t.mergeOut(u, content.Joined(content.Unit{Kind: content.Document, ID: after.ID, Origin: after.Origin, Joint: after.Joint}), after, step)
		if u.conflict == "" && len(u.tree.Children) == 0 {
			u.tree = nil
		}
	default:
		t.mergeOut(u, before, after, step)
	}
}

// cameBack reports whether the file that a step deleted has been put back as it was.
func (t *trace) cameBack(deleted int) bool {
	was := deleted
	for was > 0 && t.Steps[was].ID == "" {
		was--
	}
	for _, step := range t.Steps[deleted:] {
		if step.ID != "" && step.ID == t.Steps[was].ID {
			return true
		}
	}
	return false
}

func (t *trace) mergeOut(u *unwound, before, after *content.Unit, step int) {
	outcome := tree.Merge(after, u.tree, before, tree.Rules{Undo: true, BaseVersion: t.Steps[step].Version, KeepBoth: true, BaseText: after.Text})
	u.base, u.theirs, u.mine = after, u.tree, before
	u.tree, u.places, u.leftInPlace = outcome.Theirs, outcome.Places, append(u.leftInPlace, outcome.LeftInPlace...)
	if len(u.places) > 0 {
		u.conflict = merge.BothEdited
	}
}
