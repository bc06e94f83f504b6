package read

import (
	"bytes"
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

// maxHashedBytes ends a page early, once this much has been read to hash its files.
const maxHashedBytes = 64 << 20

// TreeQuery says what to list, and how. The spec describes its fields.
type TreeQuery struct {
	Folder, Match                      string
	Recursive, Sorted, Authors, Hashes bool
}

// Tree lists a folder, or every file below it.
func (r *Reader) Tree(query TreeQuery) (models.TreePage, error) {
	page := models.TreePage{Items: []models.TreeItem{}}
	if query.Sorted && query.Recursive || query.Match != "" && !query.Sorted {
		return page, problem.New(problem.InvalidRequest, `"match" needs "sorted", which lists one folder and so does not go with "recursive"`).
			WithHint(`To find names in every folder, search with "names".`)
	}
	folder := r.resolve(query.Folder)
	top, err := r.find(folder)
	if err != nil {
		return page, err
	}
	var last string
	var hashed int64
	add := func(path string, entry gitstore.Entry) error {
		if len(page.Items) == r.limit || hashed > maxHashedBytes {
			page.Next = r.next(last, r.cursor.Number+int64(len(page.Items)))
			return fs.SkipAll
		}
		item, err := r.treeItem(path, entry, query)
		if query.Hashes && !item.LFS {
			hashed += item.Size
		}
		page.Items, last = append(page.Items, item), sortKey(path, entry)
		return err
	}
	switch {
	case query.Recursive || !top.IsFolder():
		err = r.objects.Files(r.history.Tree(r.Version), folder, r.cursor.Path, add)
	case query.Sorted:
		var entries []sortedEntry
		entries, err = r.sorted(top.ID, query.Match)
		page.Total = len(entries)
		for i := r.cursor.Number; i < int64(len(entries)) && err == nil; i++ {
			err = add(path.Join(folder, entries[i].name), entries[i].entry)
		}
		if page.Next != "" {
			err = nil
		}
	default:
		err = r.objects.Diff(gitstore.ID{}, top.ID, func(d gitstore.Difference) error {
			if child := path.Join(folder, d.Path); sortKey(child, d.After) > r.cursor.Path {
				return cmp.Or(add(child, d.After), fs.SkipDir)
			}
			return fs.SkipDir
		})
	}
	return page, err
}

func sortKey(path string, entry gitstore.Entry) string {
	if entry.IsFolder() {
		return path + "/"
	}
	return path
}

type sortedEntry struct {
	name  string
	entry gitstore.Entry
	key   []byte
}

// sorted returns the entries of a folder whose names hold all the words of match, in the order of a file manager.
func (r *Reader) sorted(folder gitstore.ID, match string) (entries []sortedEntry, _ error) {
	tree, err := r.objects.Tree(folder)
	if err != nil {
		return nil, err
	}
	words := strings.Fields(pathrule.Confusable(match))
	collator, keys := collate.New(language.Und, collate.Numeric), &collate.Buffer{}
	for i := range tree.Len() {
		name := string(tree.Name(i))
		if len(words) == 0 || holdsAll(pathrule.Confusable(name), words) {
			entries = append(entries, sortedEntry{name, tree.Entry(i), collator.KeyFromString(keys, name)})
		}
	}
	kind := func(each sortedEntry) int {
		if each.entry.IsFolder() {
			return 0
		}
		return 1
	}
	slices.SortFunc(entries, func(a, b sortedEntry) int {
		return cmp.Or(kind(a)-kind(b), bytes.Compare(a.key, b.key), strings.Compare(a.name, b.name))
	})
	return entries, nil
}

func holdsAll(name string, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(name, word) })
}

func (r *Reader) treeItem(path string, entry gitstore.Entry, query TreeQuery) (models.TreeItem, error) {
	file, err := r.describe(path, entry)
	item := models.TreeItem{
		Path: path, Type: "file", Size: file.info.RealSize(), LFS: file.info.InLFS(), SHA256: file.info.Pointer.OID,
		Executable: entry.Mode == gitstore.Executable,
	}
	switch entry.Mode {
	case gitstore.Folder:
		item.Type = "dir"
	case gitstore.Symlink:
		item.Type = "symlink"
	}
	if query.Authors {
		item.ChangedBy = r.history.ChangedBy(path, r.Version)
	}
	if query.Hashes && item.Type == "file" && !item.LFS && err == nil {
		var content []byte
		content, err = r.blob(file)
		item.SHA256 = lfs.PointerTo(content).OID
	}
	return item, err
}
