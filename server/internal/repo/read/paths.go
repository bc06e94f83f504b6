package read

import (
	"path"
	"strings"

	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

// resolve returns the path that a typed one stands for at the reader's version. It may be the path of a document's text in
// a checkout, or differ from a file's name in ways that cannot be seen. A path that stands for nothing is returned as it is.
func (r *Reader) resolve(typed string) string {
	typed = pathrule.Clean(typed)
	inside, isText := strings.CutPrefix(typed+"/", pathrule.ParsedDir+"/")
	inside = strings.TrimSuffix(inside, "/")
	found, ok := r.lookAlike(inside, func(typedName, name string) bool {
		return pathrule.AsSeen(name) == pathrule.AsSeen(typedName) ||
			isText && pathrule.AsSeen(path.Base(pathrule.TextPath(name))) == pathrule.AsSeen(typedName)
	})
	switch {
	case ok:
		return found
	case isText:
		return strings.TrimSuffix(inside, ".txt")
	}
	return typed
}

// Existing returns the path of the file or folder that a typed path stands for.
func (r *Reader) Existing(typed string) (string, error) {
	found := r.resolve(typed)
	_, err := r.find(found)
	return found, err
}

// isTextPath reports whether a typed path is one under _parsed/.
func isTextPath(typed string) bool {
	return strings.HasPrefix(pathrule.Clean(typed), pathrule.ParsedDir+"/")
}

// lookAlike follows a path name by name. Where a folder lacks the very name, it takes the only one that is alike.
// An error in reading is left for the read that follows.
func (r *Reader) lookAlike(typed string, alike func(typedName, name string) bool) (found string, ok bool) {
	root, err := r.treeAt(r.Version)
	if err != nil || typed == "" {
		return typed, err == nil
	}
	folder := gitstore.Entry{Mode: gitstore.Folder, ID: root}
	for typedName := range strings.SplitSeq(typed, "/") {
		if !folder.IsFolder() {
			return "", false
		}
		name, entry := r.entryLike(folder.ID, typedName, alike)
		if !entry.Exists() {
			return "", false
		}
		found, folder = path.Join(found, name), entry
	}
	return found, true
}

func (r *Reader) entryLike(folder gitstore.ID, typedName string, alike func(typedName, name string) bool) (string, gitstore.Entry) {
	if entry, err := r.objects.Lookup(folder, typedName); err != nil || entry.Exists() || typedName == "" {
		return typedName, entry
	}
	tree, err := r.objects.Tree(folder)
	if err != nil {
		return "", gitstore.Entry{}
	}
	var names []string
	for i := range tree.Len() {
		if name := string(tree.Name(i)); alike(typedName, name) {
			names = append(names, name)
		}
	}
	if len(names) != 1 {
		return "", gitstore.Entry{}
	}
	entry, _ := r.objects.Lookup(folder, names[0]) // The folder was read a moment ago.
	return names[0], entry
}
