package plan

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

// toLFS stores a file's content and returns its pointer.
func (w *workspace) toLFS(filePath string, inline file) (file, error) {
	content, err := w.content(inline)
	if err != nil {
		return file{}, err
	}
	if err := contract.Refusal(w.State.Contract.CheckObject(filePath, int64(len(content)))...); err != nil {
		return file{}, err
	}
	pointer, err := w.StoreLFS(content)
	return gitstore.NewFile(inline.Mode, pointer.Bytes()), err
}

// reconcileLFS makes pointers and attributes agree: it converts the files that a
// pattern sends to LFS, and lists the pointers that no pattern covers in the service's own block of .gitattributes.
func (w *workspace) reconcileLFS() error {
	paths, err := w.pathsToReconcile()
	if err != nil {
		return err
	}
	managed, err := contract.AttributesOf(w.WholeObjects, w.Attributes, w.State.Tree).Managed()
	if err != nil {
		return err
	}
	attributes := contract.NewAttributes(w.WholeObjects, w.Attributes, w.editor.Get)
	rewritten := false
	for _, filePath := range paths {
		needsLine, err := w.reconcileFile(filePath, attributes)
		if err != nil {
			return err
		}
		if needsLine == managed[filePath] {
			continue
		}
		if !rewritten {
			// The cache owns the first map.
			managed = maps.Collect(maps.All(managed))
			rewritten = true
		}
		if needsLine {
			managed[filePath] = true
		} else {
			delete(managed, filePath)
		}
	}
	if !rewritten && !w.touched[contract.AttributesFile] {
		return nil
	}
	users, err := w.edited(contract.AttributesFile)
	if err != nil || !users.Exists() && len(managed) == 0 {
		return err
	}
	return w.editor.Set(contract.AttributesFile, gitstore.NewFile(cmp.Or(users.Mode, gitstore.Regular), contract.JoinManaged(managed, users.Content)))
}

// pathsToReconcile returns the touched paths, and all that a touched attributes file governs.
func (w *workspace) pathsToReconcile() ([]string, error) {
	paths := slices.Collect(maps.Keys(w.touched))
	for touched := range w.touched {
		if path.Base(touched) == contract.AttributesFile {
			governed, err := w.editor.Paths(contract.FolderOf(touched))
			if err != nil {
				return nil, err
			}
			paths = append(paths, governed...)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

func (w *workspace) reconcileFile(filePath string, attributes *contract.Attributes) (needsLine bool, err error) {
	found, err := w.editor.Get(filePath)
	if err != nil || found.Mode != gitstore.Regular && found.Mode != gitstore.Executable {
		return false, err
	}
	info, err := w.stat(found)
	if err != nil || info.Size == 0 {
		return false, err
	}
	covered, _, err := attributes.ByPattern(filePath)
	if err != nil || info.InLFS() || !covered {
		return info.InLFS() && !covered, err
	}
	// A damaged pointer stays inline, where the contract refuses it by name.
	if content, err := w.content(found); err != nil || lfs.Resembles(content) {
		return false, err
	}
	if found, err = w.toLFS(filePath, found); err != nil {
		return false, err
	}
	return false, w.editor.Set(filePath, found)
}
