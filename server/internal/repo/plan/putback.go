package plan

import (
	"path"

	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/repo/contract"
)

// placeAll puts the rollbacks' results in the head's tree, and returns those that fitted.
// Every file is lifted out first, since two may have swapped places.
func (w *workspace) placeAll(rollbacks []*fileRollback) ([]*fileRollback, error) {
	w.reset()
	for _, t := range rollbacks {
		if t.location.DeletedIn == 0 {
			if err := w.remove(t.location.Path); err != nil {
				return nil, err
			}
		}
	}
	folded := map[string]map[string]string{}
	return keep(rollbacks, func(t *fileRollback) (bool, error) { return w.place(t, folded) })
}

func (w *workspace) place(t *fileRollback, folded map[string]map[string]string) (bool, error) {
	if !t.result.Exists() {
		return true, nil
	}
	home := t.location.Path
	// If someone has moved the file since, theirs is the last word on its name.
	if t.movedTo == home {
		home = t.movedFrom
	}
	occupant, err := w.get(home)
	if err != nil {
		return false, err
	}
	if occupant.IsFile() {
		if same, err := w.sameContent(occupant, t.result); same || err != nil {
			return same, err
		}
		return false, w.conflict(home, "exists", "would come back, but someone has put another file there", t.result)
	}
	if lookalike, err := w.lookalike(home, folded); err != nil {
		return false, err
	} else if lookalike != "" {
		return false, w.conflictWith(home, lookalike, "exists", "would come back, but "+quote(lookalike)+" has taken its name, in another spelling", t.result)
	}
	if home != t.location.Path && t.location.DeletedIn == 0 {
		w.moved[home] = t.location.Path
	}
	return w.set(home, t.result)
}

// lookalike returns a file or folder of the head that is still there, and that the contract would
// not allow beside a path. Folded keeps each folder's paths by their folded names.
func (w *workspace) lookalike(filePath string, folded map[string]map[string]string) (string, error) {
	for ; filePath != ""; filePath = contract.FolderOf(filePath) {
		folder := contract.FolderOf(filePath)
		if folded[folder] == nil {
			var err error
			if folded[folder], err = w.foldedNames(folder); err != nil {
				return "", err
			}
		}
		if other := folded[folder][pathrule.Fold(path.Base(filePath))]; other != "" && other != filePath {
			if there, err := w.editor.Get(other); there.Exists() || err != nil {
				return other, err
			}
		}
	}
	return "", nil
}

func (w *workspace) foldedNames(folder string) (map[string]string, error) {
	names := map[string]string{}
	entry, err := w.Objects.Lookup(w.State.Tree, folder)
	if err != nil || !entry.IsFolder() {
		return names, err
	}
	tree, err := w.Objects.Tree(entry.ID)
	for i := range tree.Len() {
		names[pathrule.Fold(string(tree.Name(i)))] = path.Join(folder, string(tree.Name(i)))
	}
	return names, err
}
