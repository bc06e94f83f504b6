package apply

import (
	"slices"

	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/pathrule"
)

// touchesIgnoreRules reports whether any of the entries is a .gitignore, as any filesystem would read its name.
func touchesIgnoreRules(entries []*state.Entry) bool {
	return slices.ContainsFunc(entries, func(e *state.Entry) bool {
		_, name := pathset.Split(e.Path)
		return name[0] == '.' && pathrule.Fold(name) == worktree.IgnoreFile
	})
}

// keepingIgnored runs a change to the files. If it may expose ignored ones, those that it does expose are withheld.
// All are marked beforehand, so that being killed leaves none exposed.
func (a *Applier) keepingIgnored(mayExpose bool, change func() error) error {
	if !mayExpose {
		return change()
	}
	before, err := a.scanner.Ignored()
	if err != nil {
		return err
	}
	for _, path := range before {
		a.store.Edit(path).Withheld = true
	}
	if len(before) > 0 {
		if err := a.store.CommitDurably(); err != nil {
			return err
		}
	}
	if err := change(); err != nil || len(a.store.WithheldEntries()) == 0 {
		return err
	}
	after, err := a.scanner.Ignored()
	if err != nil {
		return err
	}
	for _, path := range after {
		if entry := a.store.Entry(path); entry.Withheld && !entry.Tracked() {
			a.store.Edit(path).Withheld = false
		}
	}
	return a.store.Commit()
}

// withholdIfShadowed is for a file of the user's at a path where someone else has added one. That ends
// the effect of ignore rules on the path, even if the two files are equal, so the path is withheld instead.
func (a *Applier) withholdIfShadowed(e *state.Entry) error {
	if e.Base.Exists() || !e.Disk.Exists() || e.Withheld || e.By == nil && e.Disk.SameBytes(e.Head.Content) {
		return nil
	}
	return a.withholdIfIgnored(e.Path)
}

func (a *Applier) withholdIfIgnored(path string) error {
	ignored, err := a.tree.Ignores(path)
	if err != nil && !worktree.IsMissing(err) {
		return err
	}
	if ignored || a.scanner.Withholding().Holder(state.Entry{Path: path}, pathset.Set{}) != "" {
		a.store.Edit(path).Withheld = true
	}
	return nil
}

// withholdCopies gives a folder's copy the marks of what is withheld in the folder.
func (a *Applier) withholdCopies(folder, place string) {
	for _, entry := range a.store.WithheldEntries() {
		if pathrule.Within(entry.Path, folder) {
			a.store.Edit(place + entry.Path[len(folder):]).Withheld = true
		}
	}
}
