package checkout

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
)

// selection is the files and folders that a command was given. The zero value is everything.
type selection struct {
	named, above map[string]bool
}

func selectPaths(paths []string) selection {
	if len(paths) == 0 || slices.Contains(paths, "") {
		return selection{}
	}
	s := selection{named: map[string]bool{}, above: map[string]bool{"": true}}
	for _, path := range paths {
		s.add(path)
	}
	return s
}

func (s selection) add(path string) {
	if s.named == nil {
		return
	}
	s.named[path] = true
	for dir := range folders(path) {
		s.above[dir] = true
	}
}

func (s selection) contains(path string) bool { return s.named == nil || within(path, s.named) }

// reaches reports whether path is selected, or is a folder above something that is.
func (s selection) reaches(path string) bool { return s.contains(path) || s.above[path] }

// unmatched returns the named paths that hold none of the files.
func (s selection) unmatched(files iter.Seq[string]) []string {
	left := maps.Clone(s.named)
	for file := range files {
		if len(left) == 0 {
			break
		}
		delete(left, file)
		for dir := range folders(file) {
			delete(left, dir)
		}
	}
	return slices.Sorted(maps.Keys(left))
}

// within reports whether path, or a folder above it, is in the set.
func within(path string, set map[string]bool) bool {
	for dir := range folders(path) {
		if set[dir] {
			return true
		}
	}
	return set[path]
}

// folders yields the folders above a path, outermost first, without the top one.
func folders(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range len(path) {
			if path[i] == '/' && !yield(path[:i]) {
				return
			}
		}
	}
}

func split(path string) (dir, name string) {
	i := strings.LastIndexByte(path, '/')
	return path[:max(i, 0)], path[i+1:]
}

// tracked reports whether the repository has, had or is about to have a say in a path.
func tracked(e *state.Entry) bool {
	return e.Base.Exists() || e.Head.Exists() || e.Conflict != nil || e.Copy
}

func (c *Checkout) trackedPaths(yield func(string) bool) {
	for entry := range c.state.Entries() {
		if tracked(entry) && !yield(entry.Path) {
			return
		}
	}
	for _, path := range c.state.Settled() {
		if !yield(path) {
			return
		}
	}
}

// choose refuses a path that is neither on disk nor in the repository, which is most likely a slip.
func (c *Checkout) choose(paths []string) (selection, error) {
	chosen := selectPaths(paths)
	for _, path := range chosen.unmatched(c.trackedPaths) {
		mode, _, err := c.tree.Stat(path)
		if err != nil {
			return chosen, err
		}
		if mode != worktree.Absent {
			continue
		}
		hint := "If someone has just added it, run: bothy sync"
		if !c.scope().reaches(path) {
			hint = fmt.Sprintf("This checkout is partial. To add to it, run: bothy sync --only %s", c.show(path))
		}
		return chosen, &Error{Cause: fmt.Sprintf("there is no %s in this checkout", c.show(path)), Hint: hint}
	}
	return chosen, nil
}

// splitExtension takes a name that only starts with a dot to have none.
func splitExtension(path string) (stem, extension string) {
	_, name := split(path)
	if i := strings.LastIndexByte(name, '.'); i > 0 {
		extension = name[i:]
	}
	return strings.TrimSuffix(path, extension), extension
}
