package gitimport

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/storer"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"

	"bothy.example/bothy/cli/internal/shell"
)

const freshClone = "Import from a whole, fresh clone: one made with --no-local and without --filter."

// source is a Git repository on disk, which is only read.
type source struct {
	// gitDir has HEAD, and commonDir the objects. They differ for a linked worktree.
	gitDir, commonDir string
	// store is for one goroutine. spares are for uploads, which run together.
	store  *filesystem.Storage
	spares sync.Pool
}

func openSource(dir string) (*source, error) {
	s := &source{gitDir: dir}
	dotGit := filepath.Join(dir, ".git")
	if info, err := os.Stat(dotGit); err == nil && info.IsDir() {
		s.gitDir = dotGit
	} else if err == nil {
		s.gitDir = pathIn(dotGit, "gitdir: ")
	}
	s.commonDir = cmp.Or(pathIn(filepath.Join(s.gitDir, "commondir"), ""), s.gitDir)
	if _, err := os.Stat(filepath.Join(s.commonDir, "objects")); err != nil || s.gitDir == "" {
		return nil, shell.Failf("%s is not a Git repository", dir).WithHint("Name the top folder of a clone, or a bare repository. Clone a remote one first.")
	}
	s.spares.New = func() any { return s.newStore(8 * cache.MiByte) }
	s.store = s.newStore(48 * cache.MiByte)
	if config, err := s.store.Config(); err == nil {
		extensions := config.Raw.Section("extensions")
		if extensions.Option("objectformat") == "sha256" || extensions.Option("refstorage") == "reftable" {
			return nil, shell.Failf("%s uses SHA-256 ids or a reftable, which bothy cannot read", dir).
				WithHint("Copy it into a new repository with git fast-export and git fast-import.")
		}
	}
	// go-git reads no pack that is not named by its checksum, as a Bothy server's are not, and says so only once.
	if _, err := s.store.EncodedObject(plumbing.AnyObject, plumbing.ZeroHash); errors.Is(err, idxfile.ErrMalformedIdxFile) {
		return nil, shell.Failf("%s has a pack that is damaged, or that Git did not name", dir).WithHint(freshClone)
	}
	return s, nil
}

// pathIn reads a file that names a folder, or returns "".
func pathIn(file, prefix string) string {
	content, err := os.ReadFile(file)
	path, ok := strings.CutPrefix(strings.TrimSpace(string(content)), prefix)
	switch {
	case err != nil || !ok:
		return ""
	case filepath.IsAbs(path):
		return path
	}
	return filepath.Join(filepath.Dir(file), path)
}

func (s *source) newStore(cached cache.FileSize) *filesystem.Storage {
	files := dotgit.NewRepositoryFilesystem(osfs.New(s.gitDir), osfs.New(s.commonDir))
	return filesystem.NewStorageWithOptions(files, cache.NewObjectLRU(cached), filesystem.Options{
		LargeObjectThreshold: 1 << 20, AlternatesFS: osfs.New("/"),
	})
}

// resolve finds the commit that a branch, a tag or a full id names.
func (s *source) resolve(ref string) (plumbing.Hash, error) {
	id := plumbing.NewHash(ref)
	if !plumbing.IsHash(ref) {
		id = plumbing.ZeroHash
	}
	for _, rule := range plumbing.RefRevParseRules {
		if found, err := storer.ResolveReference(s.store, plumbing.ReferenceName(fmt.Sprintf(rule, ref))); err == nil && id.IsZero() {
			id = found.Hash()
		}
	}
	if id.IsZero() {
		return id, shell.Failf("%s names no commit in %s", ref, s.gitDir).WithHint("Commit something first, or name a branch or tag with --ref.")
	}
	for {
		tag, err := s.commit(plumbing.TagObject, id)
		if err != nil {
			return id, nil //nolint:nilerr // An object that is not a tag is read as a commit.
		}
		id = tag.target
	}
}

// firstParents returns the line of commits that leads to ref, oldest first.
func (s *source) firstParents(ref string) ([]commit, error) {
	id, err := s.resolve(ref)
	if err != nil {
		return nil, err
	}
	shallow, err := s.store.Shallow()
	if err != nil {
		return nil, err
	}
	var line []commit
	for seen := map[plumbing.Hash]bool{}; !seen[id]; {
		commit, err := s.commit(plumbing.CommitObject, id)
		if err != nil {
			return nil, err
		}
		line = append(line, commit)
		seen[id] = true
		if !commit.firstParent.IsZero() && !slices.Contains(shallow, id) {
			id = commit.firstParent
		}
	}
	slices.Reverse(line)
	return line, nil
}

func openObject(store *filesystem.Storage, kind plumbing.ObjectType, id plumbing.Hash) (io.ReadCloser, int64, error) {
	object, err := store.EncodedObject(kind, id)
	if err != nil {
		return nil, 0, unreadable(id, err)
	}
	content, err := object.Reader()
	return content, object.Size(), err
}

// openShared may be called from any goroutine.
func (s *source) openShared(id plumbing.Hash) (io.ReadCloser, error) {
	store := s.spares.Get().(*filesystem.Storage)
	content, _, err := openObject(store, plumbing.BlobObject, id)
	if err != nil {
		return nil, err
	}
	return &borrowed{content: content, giveBack: func() { s.spares.Put(store) }}, nil
}

// borrowed is content that returns its store to the pool when it is closed. It needs a
// lock, because an upload that was cut off may still read after Close.
type borrowed struct {
	mu       sync.Mutex
	content  io.ReadCloser
	giveBack func()
}

func (b *borrowed) Read(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.content == nil {
		return 0, os.ErrClosed
	}
	return b.content.Read(p)
}

func (b *borrowed) Close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	defer b.giveBack()
	content := b.content
	b.content = nil
	return content.Close()
}

// lfsPath is where Git LFS keeps an object.
func (s *source) lfsPath(oid string) string {
	return filepath.Join(s.commonDir, "lfs", "objects", oid[:2], oid[2:4], oid)
}

func unreadable(id plumbing.Hash, err error) error {
	failure := shell.Failf("cannot read the Git object %s: %v", id, err)
	if errors.Is(err, plumbing.ErrObjectNotFound) {
		return failure.WithHint(freshClone)
	}
	return failure.WithHint("Run git fsck in the source.")
}
