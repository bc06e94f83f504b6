package pathrule

import (
	"path"
	"slices"
	"strings"
)

// Scope is the part of a repository that a caller may read. The nil Scope is all of it. It never changes.
type Scope struct {
	paths []string
	// roots holds the paths, and the .gitignore of each folder above them, which a checkout needs.
	roots []string
}

// NewScope returns the scope of some files and folders, or nil if there are none.
func NewScope(paths []string) *Scope {
	if len(paths) == 0 {
		return nil
	}
	s := &Scope{paths: Outermost(paths)}
	s.roots = slices.Clone(s.paths)
	for _, folder := range s.paths {
		for folder != "" {
			folder = folder[:max(strings.LastIndexByte(folder, '/'), 0)]
			s.roots = append(s.roots, path.Join(folder, ".gitignore"))
		}
	}
	s.roots = Outermost(s.roots)
	return s
}

// Outermost returns some paths sorted, and without those that lie within another.
func Outermost(paths []string) (kept []string) {
	for _, each := range slices.Sorted(slices.Values(paths)) {
		if !WithinAny(each, kept) {
			kept = append(kept, each)
		}
	}
	return kept
}

// WithinAny reports whether a path is Within one of some folders.
func WithinAny(filePath string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return Within(filePath, folder) })
}

// Paths returns the files and folders that the scope was made of.
func (s *Scope) Paths() []string {
	if s == nil {
		return nil
	}
	return s.paths
}

// Key is equal for equal scopes, and empty for the nil Scope.
func (s *Scope) Key() string { return strings.Join(s.Paths(), "\x00") }

// Covers reports whether a path is within one of Paths.
func (s *Scope) Covers(filePath string) bool { return s == nil || WithinAny(filePath, s.paths) }

// Shows reports whether all that is at a path may be read. It is Covers, and also true for a .gitignore above Paths.
func (s *Scope) Shows(filePath string) bool { return s == nil || WithinAny(filePath, s.roots) }

// Below returns the readable files and folders within a folder that the scope does not show as a whole.
func (s *Scope) Below(folder string) (roots []string) {
	for _, root := range s.roots {
		if Within(root, folder) {
			roots = append(roots, root)
		}
	}
	return roots
}

// Common returns the paths that lie within both lists. It is empty if they share nothing.
func Common(a, b []string) (shared []string) {
	for _, each := range slices.Concat(a, b) {
		if WithinAny(each, a) && WithinAny(each, b) {
			shared = append(shared, each)
		}
	}
	return Outermost(shared)
}
