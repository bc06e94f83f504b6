package gitstore

import (
	"bytes"
	"errors"
	"io/fs"
	"strings"

	"bothy.example/bothy/internal/pathrule"
)

// Difference is a path whose entry differs between two trees. A file that became
// a folder, or the reverse, is two differences.
type Difference struct {
	Path          string
	Before, After Entry
}

// IsFolder reports whether the difference is about a folder.
func (d Difference) IsFolder() bool { return d.Before.IsFolder() || d.After.IsFolder() }

// Diff visits what differs between two trees, sorted by path, each folder before
// its content. It never reads a folder that is the same in both. Visit may return
// fs.SkipDir to pass over a folder, or fs.SkipAll to stop.
func (r *Reader) Diff(before, after ID, visit func(Difference) error) error {
	if err := r.diff("", before, after, visit); !errors.Is(err, fs.SkipAll) {
		return err
	}
	return nil
}

// DiffFiles is like Diff, but visits only files, and only those within scope whose paths sort after cursor.
func (r *Reader) DiffFiles(before, after ID, scope, cursor string, visit func(Difference) error) error {
	return r.Diff(before, after, func(d Difference) error {
		if !d.IsFolder() {
			if d.Path > cursor && pathrule.Within(d.Path, scope) {
				return visit(d)
			}
			return nil
		}
		passed := d.Path+"/" < cursor && !strings.HasPrefix(cursor, d.Path+"/")
		if passed || !pathrule.Within(d.Path, scope) && !pathrule.Within(scope, d.Path) {
			return fs.SkipDir
		}
		return nil
	})
}

// Files visits the files of a tree as DiffFiles does.
func (r *Reader) Files(root ID, scope, cursor string, visit func(path string, entry Entry) error) error {
	return r.DiffFiles(ID{}, root, scope, cursor, func(d Difference) error { return visit(d.Path, d.After) })
}

func (r *Reader) diff(prefix string, beforeID, afterID ID, visit func(Difference) error) error {
	if beforeID == afterID {
		return nil
	}
	before, beforeErr := r.Tree(beforeID)
	after, afterErr := r.Tree(afterID)
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return err
	}
	for i, j := 0, 0; i < before.Len() || j < after.Len(); {
		var order int
		switch {
		case i == before.Len():
			order = 1
		case j == after.Len():
			order = -1
		case bytes.Equal(before.record(i), after.record(j)):
			i++
			j++
			continue
		default:
			order = before.key(i).compare(after.key(j))
		}
		var d Difference
		if order <= 0 {
			d.Path = prefix + string(before.Name(i))
			d.Before = before.Entry(i)
			i++
		}
		if order >= 0 {
			d.Path = prefix + string(after.Name(j))
			d.After = after.Entry(j)
			j++
		}
		err := visit(d)
		if err == nil && d.IsFolder() {
			err = r.diff(d.Path+"/", d.Before.ID, d.After.ID, visit)
		}
		if err != nil && !errors.Is(err, fs.SkipDir) {
			return err
		}
	}
	return nil
}
