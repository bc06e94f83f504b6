package scan

import (
	"slices"

	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/rename"
	"bothy.example/bothy/internal/snapshot"
)

// Changes are the files that one side has changed since their bases, as the shared rename rule wants them.
type Changes struct {
	removed, added, replaced, replacements []rename.File
	folder                                 rename.Folder
}

// Theirs describes the changes from the bases of entries to their heads.
func (s *Scanner) Theirs(entries []*state.Entry) Changes {
	return s.changes(entries, func(e *state.Entry) (rename.File, bool) { return s.storedFile(e.Path, e.Head), e.Head.Exists() })
}

// Mine describes the changes from the bases of entries to their working files.
func (s *Scanner) Mine(entries []*state.Entry) Changes {
	return s.changes(entries, func(e *state.Entry) (rename.File, bool) {
		return withText(e.Path, e.Disk.Content, func() ([]byte, error) {
			_, text, err := s.tree.Read(e.Path, snapshot.MaxFileSize)
			return text, err
		}), e.Disk.Exists()
	})
}

// Renames returns the files that were renamed, with edits or without.
func (c Changes) Renames() ([]rename.Move, error) { return rename.Pair(c.removed, c.added, c.folder) }

// ExactRenames returns those of Renames that have no edits. It reads no file.
func (c Changes) ExactRenames() []rename.Move {
	withoutText := func(files []rename.File) []rename.File {
		files = slices.Clone(files)
		for i := range files {
			files[i].Read = nil
		}
		return files
	}
	return pairIdentical(withoutText(c.removed), withoutText(c.added))
}

// Displaced maps each path that now holds another file to the path where its own file has gone.
func (c Changes) Displaced() (map[string]string, error) {
	return rename.Displaced(slices.Concat(c.removed, c.replaced), slices.Concat(c.added, c.replacements), c.folder)
}

func (s *Scanner) changes(entries []*state.Entry, after func(*state.Entry) (rename.File, bool)) Changes {
	c := Changes{folder: rename.Folder{List: s.basesIn, Open: func(path string) (rename.File, error) {
		return s.storedFile(path, s.store.Peek(path).Base), nil
	}}}
	for _, entry := range entries {
		switch file, exists := after(entry); {
		case exists && entry.Base.Exists():
			c.replaced = append(c.replaced, s.storedFile(entry.Path, entry.Base))
			c.replacements = append(c.replacements, file)
		case exists:
			c.added = append(c.added, file)
		case entry.Base.Exists():
			c.removed = append(c.removed, s.storedFile(entry.Path, entry.Base))
		}
	}
	return c
}

// basesIn lists the files directly in a folder that have a base.
func (s *Scanner) basesIn(dir string) (paths []string, _ error) {
	for path := range s.store.TrackedPaths() {
		if parent, _ := pathset.Split(path); parent == dir && s.store.Peek(path).Base.Exists() {
			paths = append(paths, path)
		}
	}
	return paths, nil
}

func (s *Scanner) storedFile(path string, blob state.Blob) rename.File {
	return withText(path, blob.Content, func() ([]byte, error) { return s.store.Bytes(blob) })
}

func withText(path string, content worktree.Content, read func() ([]byte, error)) rename.File {
	file := identified(path, content)
	if !content.Pointer && content.Size <= snapshot.MaxFileSize {
		file.Read = read
	}
	return file
}

// identified describes a file that is to be paired only with an identical one.
func identified(path string, content worktree.Content) rename.File {
	file := rename.File{Path: path, Size: content.Size}
	if content.Size > 0 && content.Mode != worktree.Symlink {
		file.ID = content.Sum.String()
	}
	return file
}

// pairIdentical pairs files that have no Read.
func pairIdentical(removed, added []rename.File) []rename.Move {
	moves, _ := rename.Pair(removed, added, rename.Folder{}) // Only reading can fail.
	return moves
}
