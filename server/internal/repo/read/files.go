package read

import (
	"context"
	"path"
	"slices"
	"sort"
	"strings"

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
