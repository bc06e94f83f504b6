package scan

import (
	"slices"
	"sync"

	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/pathrule"
)

// ignoredVisitor collects what the .gitignore files hide.
type ignoredVisitor struct {
	forms

	mu    sync.Mutex
	paths []string
}

func (*ignoredVisitor) Wants(string) bool { return true }
func (*ignoredVisitor) Found(string)      {}
func (*ignoredVisitor) Nested(string)     {}

// Known goes by the base, because a head says only that someone else has a file at the path.
func (v *ignoredVisitor) Known(path string, _ worktree.Stamp) bool {
	entry := v.store.Peek(path)
	return entry.Base.Exists() || entry.IsCopy
}

func (v *ignoredVisitor) Ignored(path string, _ bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.paths = append(v.paths, path)
}

// Ignored returns the ignored folders, and the ignored files outside them that have no base.
func (s *Scanner) Ignored() ([]string, error) {
	v := &ignoredVisitor{forms: newForms(s.store)}
	err := s.tree.Walk(v)
	slices.Sort(v.paths)
	return v.paths, err
}

// Withholding says which files stay unsent because they were once ignored. It holds folded paths,
// since another writer can change the spelling of a folder's name too.
type Withholding map[string]bool

// Withholding returns the paths that are marked as withheld now.
func (s *Scanner) Withholding() Withholding {
	folded := Withholding{}
	for _, entry := range s.store.WithheldEntries() {
		folded[pathrule.Fold(entry.Path)] = true
	}
	return folded
}

// followMoves also withholds, in any folder, the name of each withheld file or folder that
// has gone from its place. The user may have moved it, or renamed a folder above it.
func (s *Scanner) followMoves(w Withholding) Withholding {
	for _, entry := range s.store.WithheldEntries() {
		if !entry.Tracked() && !s.tree.Exists(entry.Path) {
			w[inAnyFolder(entry.Path)] = true
		}
	}
	return w
}

// inAnyFolder is the key for a path's last name. No path starts with a slash.
func inAnyFolder(path string) string {
	_, name := pathset.Split(path)
	return "/" + pathrule.Fold(name)
}

// Holder returns the withheld file or folder that keeps a path unsent, or "". Naming
// a folder above that one is not enough to send it, and neither is submitting everything.
func (w Withholding) Holder(e state.Entry, named pathset.Set) string {
	if len(w) == 0 || named.Names(e.Path) {
		return ""
	}
	if e.Withheld {
		return e.Path
	}
	if e.Base.Exists() || e.IsCopy {
		return ""
	}
	for _, path := range slices.Backward(slices.Collect(pathset.Prefixes(e.Path))) {
		if named.Names(path) {
			break
		}
		if w[pathrule.Fold(path)] || w[inAnyFolder(path)] {
			return path
		}
	}
	return ""
}
