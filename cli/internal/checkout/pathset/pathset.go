// Package pathset selects files and folders by their slash-separated paths. It does no I/O.
package pathset

import (
	"iter"
	"maps"
	"slices"
	"strings"
)

// Set is a selection of files and folders, with everything below them. The zero value selects everything.
type Set struct {
	// named holds the selected paths, and parents the folders above them.
	named, parents map[string]bool
}

// Of selects paths. An empty list selects everything, and so does "", which is the top folder.
func Of(paths []string) Set {
	if len(paths) == 0 {
		return Set{}
	}
	s := Set{named: map[string]bool{}, parents: map[string]bool{"": true}}
	for _, path := range paths {
		s.Add(path)
	}
	return s
}

// IsEverything reports whether the set selects every path.
func (s Set) IsEverything() bool { return s.named == nil || s.named[""] }

// Add selects one more path, in this Set and in all copies of it.
func (s Set) Add(path string) {
	if s.named == nil {
		return
	}
	s.named[path] = true
	for dir := range Parents(path) {
		s.parents[dir] = true
	}
}

// Contains reports whether path is selected.
func (s Set) Contains(path string) bool { return s.IsEverything() || Within(path, s.named) }

// Names reports whether path was selected by its own name, and not as part of a folder.
func (s Set) Names(path string) bool { return s.named[path] }

// Overlaps reports whether path is selected, or is a folder above something that is.
func (s Set) Overlaps(path string) bool { return s.Contains(path) || s.parents[path] }

// Needs reports whether path is selected, or is a .gitignore whose rules apply to the selection.
func (s Set) Needs(path string) bool {
	dir, name := Split(path)
	return s.Contains(path) || name == ".gitignore" && s.parents[dir]
}

// Unmatched returns the selected paths that are neither one of the files nor a folder above one.
func (s Set) Unmatched(files iter.Seq[string]) []string {
	left := maps.Clone(s.named)
	delete(left, "")
	for file := range files {
		if len(left) == 0 {
			break
		}
		delete(left, file)
		for dir := range Parents(file) {
			delete(left, dir)
		}
	}
	return slices.Sorted(maps.Keys(left))
}

// Within reports whether path, or a folder above it, is in paths.
func Within(path string, paths map[string]bool) bool {
	for dir := range Parents(path) {
		if paths[dir] {
			return true
		}
	}
	return paths[path]
}

// Parents yields the folders above a path, outermost first, without the top folder.
func Parents(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range len(path) {
			if path[i] == '/' && !yield(path[:i]) {
				return
			}
		}
	}
}

// Prefixes yields the Parents of a path, and then the path.
func Prefixes(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := range Parents(path) {
			if !yield(dir) {
				return
			}
		}
		yield(path)
	}
}

// Split returns a path's folder, without a trailing slash, and its last name.
func Split(path string) (dir, name string) {
	i := strings.LastIndexByte(path, '/')
	return path[:max(i, 0)], path[i+1:]
}

// SplitExtension splits a path before its extension. A name such as ".env" has no extension.
func SplitExtension(path string) (stem, extension string) {
	_, name := Split(path)
	if i := strings.LastIndexByte(name, '.'); i > 0 {
		extension = name[i:]
	}
	return strings.TrimSuffix(path, extension), extension
}
