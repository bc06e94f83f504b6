package scan

import (
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/pathrule"
)

// forms knows the Unicode normal form in which the checkout has each file and folder.
type forms struct {
	store *state.Store
	// known maps NFC to the tracked spelling. Most checkouts never need it.
	known func() map[string]string
}

func newForms(store *state.Store) forms {
	return forms{store: store, known: sync.OnceValue(func() map[string]string {
		known := map[string]string{}
		for file := range store.TrackedPaths() {
			if !worktree.HasOtherForms(file) {
				continue
			}
			// While someone's respelling waits to be applied, the working file still belongs to the old name.
			hasBase := store.Peek(file).Base.Exists()
			for prefix := range pathset.Prefixes(file) {
				if key := norm.NFC.String(prefix); hasBase || known[key] == "" {
					known[key] = prefix
				}
			}
		}
		return known
	})}
}

func (f forms) Form(file string) string {
	if f.store.Peek(file).Base.Exists() {
		return file
	}
	if known := f.known()[norm.NFC.String(file)]; known != "" {
		return known
	}
	return file
}

// Spellings replaces each path that the user typed with the paths under which a scan finds the same file or folder. Those
// differ only where the filesystem ignores case or normal form. A rename that changes only the case has two, and needs both.
func (s *Scanner) Spellings(typed []string) (paths []string) {
	if len(typed) == 0 {
		return nil
	}
	speller, forms := s.tree.NewSpeller(), newForms(s.store)
	onDisk := map[string]string{}
	for _, file := range typed {
		if file == "" || !speller.MayFold(file) || speller.OnDisk(file) == "" {
			paths = append(paths, file)
			continue
		}
		onDisk[pathrule.Fold(file)] = speller.OnDisk(file)
		scanned := ""
		for name := range strings.SplitSeq(speller.OnDisk(file), "/") {
			scanned = path.Join(scanned, name)
			if known := forms.Form(scanned); speller.OnDisk(known) == speller.OnDisk(scanned) {
				scanned = known
			}
		}
		paths = append(paths, scanned)
	}
	if len(onDisk) > 0 {
		paths = append(paths, s.trackedAt(onDisk, speller)...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// trackedAt returns the tracked files and folders that lead to the paths in onDisk, whose keys are folded.
func (s *Scanner) trackedAt(onDisk map[string]string, speller *worktree.Speller) (paths []string) {
	for file := range s.store.TrackedPaths() {
		for prefix := range pathset.Prefixes(file) {
			if found := onDisk[pathrule.Fold(prefix)]; found != "" && found == speller.OnDisk(prefix) {
				paths = append(paths, prefix)
			}
		}
	}
	return paths
}
