package journal

import (
	"path"

	"bothy.example/bothy/internal/rename"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

// maxComparedBytes bounds the text that a MoveFinder reads, however many commits a push has.
const maxComparedBytes = 32 << 20

// MoveFinder applies the rule of package rename to stored files. One serves one request.
type MoveFinder struct {
	Objects *gitstore.Reader
	read    int64
}

// Describe turns differences between files into changes. moved maps the new path of
// each move to the old, and counts only where one was added and the other deleted.
func Describe(differences []gitstore.Difference, moved map[string]string) []Change {
	sources := ValidMoves(differences, moved)
	taken := make(map[string]bool, len(sources))
	for _, from := range sources {
		taken[from] = true
	}
	changes := make([]Change, 0, len(differences))
	for _, d := range differences {
		switch from := sources[d.Path]; {
		case from != "":
			changes = append(changes, Change{Op: Move, Path: d.Path, From: from})
		case !d.Before.Exists():
			changes = append(changes, Change{Op: Add, Path: d.Path})
		case d.After.Exists():
			changes = append(changes, Change{Op: Modify, Path: d.Path})
		case !taken[d.Path]:
			changes = append(changes, Change{Op: Delete, Path: d.Path})
		}
	}
	return changes
}

// ValidMoves returns those of the moves that lead from a deleted path to an added one.
func ValidMoves(differences []gitstore.Difference, moved map[string]string) map[string]string {
	valid := map[string]string{}
	if len(moved) == 0 {
		return valid
	}
	deleted := map[string]bool{}
	for _, d := range differences {
		deleted[d.Path] = !d.After.Exists()
	}
	for _, d := range differences {
		if from := moved[d.Path]; !d.Before.Exists() && deleted[from] {
			valid[d.Path], deleted[from] = from, false
		}
	}
	return valid
}

// Find maps the new path of each moved file to the old: the moves that the writer
// stated, and those found among the other differences from the tree before.
func (f *MoveFinder) Find(before gitstore.ID, differences []gitstore.Difference, stated map[string]string) (map[string]string, error) {
	moved := ValidMoves(differences, stated)
	taken := make(map[string]bool, len(moved))
	for to, from := range moved {
		taken[to], taken[from] = true, true
	}
	var deletions, additions []gitstore.Difference
	for _, d := range differences {
		switch {
		case taken[d.Path]:
		case !d.After.Exists():
			deletions = append(deletions, d)
		case !d.Before.Exists():
			additions = append(additions, d)
		}
	}
	if len(deletions) == 0 || len(additions) == 0 {
		return moved, nil
	}
	removed, added, err := f.sides(append(deletions, additions...))
	if err != nil {
		return nil, err
	}
	found, err := rename.Pair(removed, added, f.Folder(before))
	for _, move := range found {
		moved[move.To] = move.From
	}
	return moved, err
}

// Displaced is rename.Displaced for the differences from the tree before.
func (f *MoveFinder) Displaced(before gitstore.ID, differences []gitstore.Difference) (map[string]string, error) {
	old, now, err := f.sides(differences)
	if err != nil {
		return nil, err
	}
	return rename.Displaced(old, now, f.Folder(before))
}

func (f *MoveFinder) sides(differences []gitstore.Difference) (before, after []rename.File, err error) {
	var sides [2][]rename.File
	for _, d := range differences {
		for i, entry := range [...]gitstore.Entry{d.Before, d.After} {
			if !entry.IsFile() {
				continue
			}
			file, err := f.File(d.Path, entry)
			if err != nil {
				return nil, nil, err
			}
			sides[i] = append(sides[i], file)
		}
	}
	return sides[0], sides[1], nil
}

// File describes a stored file to package rename.
func (f *MoveFinder) File(filePath string, entry gitstore.Entry) (rename.File, error) {
	file := rename.File{Path: filePath}
	if entry.Mode == gitstore.Symlink || entry.Mode == gitstore.Submodule || entry.ID == gitstore.EmptyBlob() {
		return file, nil
	}
	file.ID = entry.ID.String()
	if f.read > maxComparedBytes {
		return file, nil
	}
	info, err := f.Objects.Stat(entry.ID)
	if err != nil || info.InLFS() {
		return file, err
	}
	file.Size = info.Size
	file.Read = func() ([]byte, error) {
		f.read += info.Size
		return f.Objects.Blob(entry.ID)
	}
	return file, nil
}

// Folder lets package rename look at the files of a tree.
func (f *MoveFinder) Folder(root gitstore.ID) rename.Folder {
	return rename.Folder{
		List: func(dir string) (paths []string, _ error) {
			folder, err := f.Objects.Lookup(root, dir)
			if err != nil || !folder.IsFolder() {
				return nil, err
			}
			tree, err := f.Objects.Tree(folder.ID)
			for i := range tree.Len() {
				if tree.Entry(i).IsFile() {
					paths = append(paths, path.Join(dir, string(tree.Name(i))))
				}
			}
			return paths, err
		},
		Open: func(filePath string) (rename.File, error) {
			entry, err := f.Objects.Lookup(root, filePath)
			if err != nil {
				return rename.File{}, err
			}
			return f.File(filePath, entry)
		},
	}
}
