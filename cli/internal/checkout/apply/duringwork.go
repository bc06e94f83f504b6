package apply

import (
	"cmp"
	"slices"

	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/internal/snapshot"
)

// noteChangesDuringWork marks the paths that are about to get someone's change while there is unsent work. Once the
// change is merged in, nothing else would show that the work is older, and a submit that relies on the path must know.
func (a *Applier) noteChangesDuringWork() {
	arriving := slices.DeleteFunc(a.store.NeedingUpdate(), func(e *state.Entry) bool { return !e.HasNewContent() })
	if len(arriving) == 0 || !a.store.HeadsCurrent() {
		return
	}
	// A checkout that cannot be scanned may have work, and can still be updated.
	touched, err := a.scanner.Touched()
	hasWork := a.assumesWork || len(touched) > 0 || err != nil
	for _, entry := range arriving {
		if hasWork {
			a.store.Edit(entry.Path).ChangedDuringWork = cmp.Or(entry.By, &snapshot.Author{})
		} else if entry.ChangedDuringWork != nil && !entry.Base.Exists() {
			// This is a new file. No work can have relied on it yet.
			a.store.Edit(entry.Path).ChangedDuringWork = nil
		}
	}
	if slices.ContainsFunc(touched, (*state.Entry).Behind) {
		// If an edit now vanishes because they made it too, it must not pass for one that this checkout sent.
		a.store.LandedReads = ""
	}
}

// AssumeWork makes every change that arrives from now on count as one during unsent work, even if that work has changed no file.
func (a *Applier) AssumeWork() { a.assumesWork = true }

// ForgetChangesDuringWork removes those marks if no unsent work is left.
func (a *Applier) ForgetChangesDuringWork() {
	marked := a.store.ChangedDuringWork()
	if len(marked) == 0 {
		return
	}
	if touched, err := a.scanner.Touched(); len(touched) > 0 || err != nil {
		return
	}
	for _, entry := range marked {
		a.store.Edit(entry.Path).ChangedDuringWork = nil
	}
}

// forgetPurgedNames removes the marks of files that are gone, since a purge may have been about their names.
func (a *Applier) forgetPurgedNames() {
	for _, entry := range a.store.ChangedDuringWork() {
		if !entry.Head.Exists() {
			a.store.Edit(entry.Path).ChangedDuringWork = nil
		}
	}
}
