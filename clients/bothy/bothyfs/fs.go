// Package bothyfs shows one version of a repository as an [fs.FS].
package bothyfs

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

// maxLinks is how many symbolic links one path may pass through.
const maxLinks = 40

// FS is one version of a repository, which never changes. It is safe for concurrent use.
type FS struct {
	// ctx is kept because the methods of fs.FS take none.
	ctx     context.Context
	repo    *bothy.Repo
	version int64

	folders sync.Map // A folder's path gives its entries, sorted by name.
	written sync.Map // It has the path of each file that WriteFile may have changed.
}

// Head returns the latest version. The context applies to everything that is done through it.
func Head(ctx context.Context, repo *bothy.Repo) (*FS, error) {
	head, err := repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	return At(ctx, repo, head.Version), nil
}

// At returns the given version. It sends nothing.
func At(ctx context.Context, repo *bothy.Repo, version int64) *FS {
	return &FS{ctx: ctx, repo: repo, version: version}
}

// Version returns the base for a write that is built on these files.
func (f *FS) Version() int64 { return f.version }

// WriteFile makes a new version, in which content is merged with what others wrote after this one. A conflict is a
// *bothy.Problem. The FS goes on showing its own version, so to write a file a second time, call Head again.
func (f *FS) WriteFile(name string, content []byte) (models.WriteResult, error) {
	if found, err := f.find("write", name, true); err == nil {
		name = found.item.Path
	} else if !errors.Is(err, fs.ErrNotExist) {
		return models.WriteResult{}, err
	}
	if _, again := f.written.LoadOrStore(name, true); again {
		return models.WriteResult{}, &fs.PathError{Op: "write", Path: name, Err: errors.New("it has been written from this version already: call Head, and read it again")}
	}
	result, err := f.repo.PutFile(f.ctx, models.PutFileParams{Path: name, Base: &f.version, OnStale: new(models.OnStaleReplay)}, bytes.NewReader(content))
	if _, unknown := errors.AsType[*bothy.OutcomeUnknownError](err); err != nil && !unknown {
		f.written.Delete(name)
	}
	return result, err
}

// Open follows symbolic links. A file is streamed as it is read, and can seek.
func (f *FS) Open(name string) (fs.File, error) {
	found, err := f.find("open", name, true)
	if err != nil {
		return nil, err
	} else if !found.IsDir() {
		return &file{fsys: f, entry: found}, nil
	}
	entries, err := f.entries(found.item.Path)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return &folder{entry: found, rest: entries}, nil
}

// Stat describes a file without fetching it.
func (f *FS) Stat(name string) (fs.FileInfo, error) { return asInfo(f.find("stat", name, true)) }

// Lstat describes a symbolic link itself.
func (f *FS) Lstat(name string) (fs.FileInfo, error) { return asInfo(f.find("lstat", name, false)) }

// ReadLink returns a symbolic link's target.
func (f *FS) ReadLink(name string) (string, error) {
	found, err := f.find("readlink", name, false)
	if err != nil {
		return "", err
	} else if found.Type() != fs.ModeSymlink {
		return "", &fs.PathError{Op: "readlink", Path: name, Err: fs.ErrInvalid}
	}
	return f.target(found)
}

func asInfo(found entry, err error) (fs.FileInfo, error) {
	if err != nil {
		return nil, err
	}
	return found, nil
}

func (f *FS) target(link entry) (string, error) {
	content := &file{fsys: f, entry: link}
	defer content.Close()
	target, err := io.ReadAll(content)
	return string(target), err
}

func (f *FS) find(op, name string, followLast bool) (entry, error) {
	if !fs.ValidPath(name) {
		return entry{}, &fs.PathError{Op: op, Path: name, Err: fs.ErrInvalid}
	}
	found, err := f.walk(strings.Split(name, "/"), followLast)
	if err != nil {
		return entry{}, &fs.PathError{Op: op, Path: name, Err: err}
	}
	found.name = path.Base(name)
	return found, nil
}

// walk goes through listings, because the server would also find a name that is spelled differently.
func (f *FS) walk(rest []string, followLast bool) (entry, error) {
	trail := []entry{{item: models.TreeItem{Type: "dir"}}}
	for links := 0; len(rest) > 0; {
		here, name := trail[len(trail)-1], rest[0]
		rest = rest[1:]
		switch {
		case !here.IsDir(), name == ".." && len(trail) == 1:
			return entry{}, fs.ErrNotExist
		case name == "..":
			trail = trail[:len(trail)-1]
			continue
		case name == ".", name == "":
			continue
		}
		next, err := f.child(here, name)
		if err != nil {
			return entry{}, err
		}
		if next.Type() != fs.ModeSymlink || len(rest) == 0 && !followLast {
			trail = append(trail, next)
			continue
		}
		if links++; links > maxLinks {
			return entry{}, errors.New("too many symbolic links")
		}
		target, err := f.target(next)
		if err != nil {
			return entry{}, err
		}
		rest = append(strings.Split(target, "/"), rest...)
	}
	return trail[len(trail)-1], nil
}

func (f *FS) child(parent entry, name string) (entry, error) {
	entries, err := f.entries(parent.item.Path)
	if err != nil {
		return entry{}, err
	}
	at, found := slices.BinarySearchFunc(entries, name, func(e entry, name string) int { return strings.Compare(e.name, name) })
	if !found {
		return entry{}, fs.ErrNotExist
	}
	return entries[at], nil
}

func (f *FS) entries(folder string) ([]entry, error) {
	if known, ok := f.folders.Load(folder); ok {
		return known.([]entry), nil
	}
	params := models.ListTreeParams{Version: &f.version}
	if folder != "" {
		params.Path = &folder
	}
	var entries []entry
	for item, err := range f.repo.Tree(f.ctx, params) {
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry{path.Base(item.Path), item})
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	f.folders.Store(folder, entries)
	return entries, nil
}
