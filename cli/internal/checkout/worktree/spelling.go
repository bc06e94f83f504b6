package worktree

import (
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/sys/unix"
	"golang.org/x/text/unicode/norm"

	"bothy.example/bothy/internal/pathrule"
)

// Speller finds how paths are spelled on a filesystem that ignores letter case or Unicode
// normal form. It remembers what it has listed, so it is valid only while no name changes.
type Speller struct {
	tree      *Tree
	foldsCase bool
	paths     map[string]string
	folders   map[string]listedNames
}

// listedNames maps each key to a name in one folder.
type listedNames struct{ exact, composed, folded map[string]string }

// NewSpeller needs the lock, since the lock's file shows whether the filesystem ignores case.
func (t *Tree) NewSpeller() *Speller {
	foldsCase := t.Exists(pathrule.StateDir + "/" + strings.ToUpper(path.Base(lockFile)))
	return &Speller{tree: t, foldsCase: foldsCase, paths: map[string]string{}, folders: map[string]listedNames{}}
}

// MayFold reports whether another spelling could lead to the same file as a path does.
func (s *Speller) MayFold(file string) bool { return s.foldsCase || HasOtherForms(file) }

// OnDisk returns a path as its folders list it, or "" if nothing is there.
func (s *Speller) OnDisk(file string) string {
	spelled, known := s.paths[file]
	if !known {
		spelled = s.find(file)
		s.paths[file] = spelled
	}
	return spelled
}

func (s *Speller) find(file string) string {
	dir, name := path.Split(file)
	if dir != "" {
		if dir = s.OnDisk(dir[:len(dir)-1]); dir == "" {
			return ""
		}
	}
	if !s.tree.Exists(file) {
		return ""
	}
	listed := s.list(dir)
	for _, found := range [...]string{listed.exact[name], listed.composed[norm.NFC.String(name)], listed.folded[pathrule.Fold(name)]} {
		if found != "" {
			return path.Join(dir, found)
		}
	}
	return path.Join(dir, name)
}

func (s *Speller) list(dir string) listedNames {
	listed, known := s.folders[dir]
	if !known {
		listed = listedNames{map[string]string{}, map[string]string{}, map[string]string{}}
		names, _ := s.tree.List(dir) // Whatever needs the folder next reports the error.
		for _, name := range names {
			listed.exact[name], listed.composed[norm.NFC.String(name)], listed.folded[pathrule.Fold(name)] = name, name, name
		}
		s.folders[dir] = listed
	}
	return listed
}

// HasOtherForms reports whether a name has more than one Unicode normal form.
func HasOtherForms(name string) bool {
	for i := range len(name) {
		if name[i] >= utf8.RuneSelf {
			return !norm.NFC.IsNormalString(name) || !norm.NFD.IsNormalString(name)
		}
	}
	return false
}

// Respell gives the file or folder that a path leads to the spelling of that path's last name. It goes by way of
// spare, because Linux ignores a rename from one spelling to another. Calling it again finishes an interrupted call.
func (t *Tree) Respell(file, spare string) error {
	if !t.Exists(spare) {
		if err := t.Move(file, spare); IsMissing(err) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return t.Move(spare, file)
}

// respellForms replaces each listed name that the visitor knows in another normal form, if the filesystem takes
// the two for one. Programs and filesystems change a name's form unasked, and no user means that as a rename.
func (w *walk) respellForms(f Folder, names []string) {
	var listed map[string]bool
	for i, name := range names {
		if !HasOtherForms(name) {
			continue
		}
		known := path.Base(w.visitor.Form(f.join(name)))
		if known == name {
			continue
		}
		if listed == nil {
			listed = map[string]bool{}
			for _, each := range names {
				listed[each] = true
			}
		}
		if !listed[known] && f.stat(known, new(unix.Stat_t)) == nil {
			names[i] = known
		}
	}
}
