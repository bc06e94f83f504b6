package read

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"sort"
	"strings"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

type listedFile struct {
	path  string
	entry gitstore.Entry
	info  gitstore.BlobInfo
}

func (r *Reader) describe(path string, entry gitstore.Entry) (file listedFile, err error) {
	file = listedFile{path: path, entry: entry}
	if entry.IsFile() {
		file.info, err = r.objects.Stat(entry.ID)
	}
	return file, err
}

// File returns an inline file's content, or a link to one in LFS. For a path under _parsed/, it returns that text.
// Only a direct link may lead to another host than this cell's.
func (r *Reader) File(ctx context.Context, filePath string, direct bool) ([]byte, *blob.Link, error) {
	if isTextPath(filePath) {
		text, err := r.Text(ctx, filePath, "")
		return text, nil, err
	}
	file, err := r.findFile(r.resolve(filePath))
	if err != nil {
		return nil, nil, err
	}
	if !file.info.InLFS() {
		if err := budget.Hold(ctx, file.info.Size); err != nil {
			return nil, nil, err
		}
		content, err := r.objects.Blob(file.entry.ID)
		return content, nil, err
	}
	if direct {
		link, err := r.service.lfs.DownloadLink(ctx, r.grant.Repo.ID, file.info.Pointer, path.Base(file.path))
		return nil, link, err
	}
	link, err := r.service.lfs.VersionLink(ctx, r.grant.Repo.ID, file.info.Pointer, path.Base(file.path), r.Version)
	return nil, link, err
}

// Tree lists a folder, or every file below it.
func (r *Reader) Tree(folder string, recursive, authors bool) (models.TreePage, error) {
	page := models.TreePage{Items: []models.TreeItem{}}
	folder = r.resolve(folder)
	top, err := r.find(folder)
	if err != nil {
		return page, err
	}
	var last string
	add := func(path string, entry gitstore.Entry) error {
		if len(page.Items) == r.limit {
			page.Next = r.next(last, 0)
			return fs.SkipAll
		}
		file, err := r.describe(path, entry)
		item := treeItem(file)
		if authors {
			item.ChangedBy = r.history.ChangedBy(path, r.Version)
		}
		page.Items = append(page.Items, item)
		last = sortKey(path, entry)
		return err
	}
	if recursive || !top.IsFolder() {
		err = r.objects.Files(r.history.Tree(r.Version), folder, r.cursor.Path, add)
		return page, err
	}
	err = r.objects.Diff(gitstore.ID{}, top.ID, func(d gitstore.Difference) error {
		if child := path.Join(folder, d.Path); sortKey(child, d.After) > r.cursor.Path {
			if err := add(child, d.After); err != nil {
				return err
			}
		}
		return fs.SkipDir
	})
	return page, err
}

func sortKey(path string, entry gitstore.Entry) string {
	if entry.IsFolder() {
		return path + "/"
	}
	return path
}

func treeItem(file listedFile) models.TreeItem {
	item := models.TreeItem{
		Path: file.path, Type: "file", Size: file.info.RealSize(), LFS: file.info.InLFS(), SHA256: file.info.Pointer.OID,
		Executable: file.entry.Mode == gitstore.Executable,
	}
	switch file.entry.Mode {
	case gitstore.Folder:
		item.Type = "dir"
	case gitstore.Symlink:
		item.Type = "symlink"
	}
	return item
}

type listingKey struct {
	repo, scope string
	tree        gitstore.ID
}

// listing returns every file within a scope, sorted by path. The whole version's
// list is cached, since manifests are paged and searches repeated.
func (r *Reader) listing(scope string) ([]listedFile, error) {
	if _, err := r.find(scope); err != nil {
		return nil, err
	}
	key := listingKey{r.grant.Repo.ID, r.scope.Key(), r.history.Tree(r.Version)}
	files, cached := r.service.listings.Get(key)
	if cached {
		start := sort.Search(len(files), func(i int) bool { return files[i].path >= scope })
		end := start + sort.Search(len(files)-start, func(i int) bool { return !strings.HasPrefix(files[start+i].path, scope) })
		return slices.DeleteFunc(slices.Clone(files[start:end]), func(f listedFile) bool { return !pathrule.Within(f.path, scope) }), nil
	}
	size := 0
	err := r.objects.Files(key.tree, scope, "", func(path string, entry gitstore.Entry) error {
		file, err := r.describe(path, entry)
		files = append(files, file)
		size += 80 + len(path) + len(file.info.Pointer.OID)
		return err
	})
	if err == nil && scope == "" {
		r.service.listings.Add(key, slices.Clone(files), size)
	}
	return files, err
}
