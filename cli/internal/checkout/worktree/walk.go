package worktree

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"bothy.example/bothy/internal/pathrule"
)

// namesPerTask splits a large folder into tasks, so that it uses every core.
const namesPerTask = 1000

// Visitor receives what a walk finds. Its methods are called from several goroutines at once.
type Visitor interface {
	// Form returns a path in the Unicode normal form in which it is known, if it is.
	Form(path string) string
	// Wants reports whether a path, or anything below it, is of interest.
	Wants(path string) bool
	// Known is called first for each file and link. If it returns true, the walk is done with that path.
	Known(path string, stamp Stamp) bool
	// Found receives the others, unless they are ignored.
	Found(path string)
	// Ignored receives the ignored files, and the ignored folders, which the walk does not enter.
	Ignored(path string, isFolder bool)
	// Nested receives each folder that is a checkout of its own.
	Nested(dir string)
}

// Walk visits the working files, without reading them.
func (t *Tree) Walk(visitor Visitor) error {
	top, err := t.top.child(".")
	if err != nil {
		return err
	}
	defer top.Close()
	w := &walk{visitor: visitor}
	w.group.SetLimit(runtime.GOMAXPROCS(0))
	return errors.Join(w.folder(top, nil), w.group.Wait())
}

// Stamps calls visit for each file and link below a folder, whatever the ignore rules say. The folder need not exist.
func (t *Tree) Stamps(dir string, visit func(path string, stamp Stamp) error) error {
	folder, err := t.folder(dir, false)
	if err == nil {
		err = folder.stamps(visit)
	}
	if IsMissing(err) {
		return nil
	}
	return err
}

// stamps closes the folder.
func (f Folder) stamps(visit func(path string, stamp Stamp) error) error {
	defer f.Close()
	names, err := f.names()
	if err != nil {
		return err
	}
	for _, name := range names {
		var info unix.Stat_t
		switch err = f.stat(name, &info); {
		case err != nil:
		case modeOf(&info).IsFile():
			err = visit(f.join(name), f.tree.stamp(&info))
		default:
			var inner Folder
			if inner, err = f.child(name); err == nil {
				err = inner.stamps(visit)
			}
		}
		if err != nil && !IsMissing(err) {
			return err
		}
	}
	return nil
}

// Ignores reports whether a walk would skip a new file at a path.
func (t *Tree) Ignores(file string) (bool, error) {
	var rules ignoreRules
	dir := ""
	for name := range strings.SplitSeq(file, "/") {
		folder, err := t.folder(dir, false)
		if err != nil {
			return false, err
		}
		rules, err = folder.readIgnoreFile(rules)
		folder.Close()
		dir = folder.join(name)
		if err != nil || rules.ignores(dir, dir != file) {
			return err == nil, err
		}
	}
	return false, nil
}

type walk struct {
	visitor Visitor
	group   errgroup.Group
}

func (w *walk) folder(f Folder, rules ignoreRules) error {
	names, err := f.names()
	if err != nil {
		return err
	}
	if f.path != "" && slices.Contains(names, pathrule.StateDir) && f.isCheckout() {
		w.visitor.Nested(f.path)
		return nil
	}
	if slices.Contains(names, IgnoreFile) {
		rules, err = f.readIgnoreFile(rules)
		if err != nil {
			return err
		}
	}
	w.respellForms(f, names)
	if len(names) <= namesPerTask {
		return w.entries(f, names, rules)
	}
	var shares errgroup.Group
	shares.SetLimit(runtime.GOMAXPROCS(0))
	for share := range slices.Chunk(names, namesPerTask) {
		shares.Go(func() error { return w.entries(f, share, rules) })
	}
	return shares.Wait()
}

func (w *walk) entries(f Folder, names []string, rules ignoreRules) error {
	for _, name := range names {
		if err := w.entry(f, name, rules); err != nil && !IsMissing(err) {
			return err
		}
	}
	return nil
}

func (f Folder) readIgnoreFile(above ignoreRules) (ignoreRules, error) {
	file, text, err := f.read(IgnoreFile, File{}, maxIgnoreBytes)
	switch {
	case IsMissing(err), file.Mode == Symlink:
		return above, nil
	case file.Size > maxIgnoreBytes:
		return nil, fmt.Errorf("%s is larger than 16 MiB: shorten it", f.join(IgnoreFile))
	}
	return above.with(f.path, text), err
}

func (w *walk) entry(f Folder, name string, rules ignoreRules) error {
	file := f.join(name)
	if name == ".git" || name == pathrule.StateDir || file == pathrule.ParsedDir || !w.visitor.Wants(file) {
		return nil
	}
	var info unix.Stat_t
	if err := f.stat(name, &info); err != nil {
		return err
	}
	if info.Mode&unix.S_IFMT != unix.S_IFDIR {
		switch {
		case !modeOf(&info).IsFile() || w.visitor.Known(file, f.tree.stamp(&info)):
		case rules.ignores(file, false):
			w.visitor.Ignored(file, false)
		default:
			w.visitor.Found(file)
		}
		return nil
	}
	if rules.ignores(file, true) {
		w.visitor.Ignored(file, true)
		return nil
	}
	inner, err := f.child(name)
	if err != nil {
		return err
	}
	descend := func() error {
		defer inner.Close()
		if err := w.folder(inner, rules); !IsMissing(err) {
			return err
		}
		return nil
	}
	if w.group.TryGo(descend) {
		return nil
	}
	return descend()
}
