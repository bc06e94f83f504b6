// Package gitstore reads and writes the objects of a bare Git repository, in
// process. It knows nothing of heads, versions or users.
//
// Small writes go to an object log, and are copied to packs later. Git reads only the packs.
//
// Several processes may share a repository, over NFS too: every pack has a name
// of its own, appears whole, and stays on disk for a while after it is retired.
package gitstore

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/internal/fsync"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/sizedcache"
	"bothy.example/bothy/server/internal/repo/openfiles"
	"bothy.example/bothy/server/internal/storage/space"
)

// Branch is the one ref of a repository.
const Branch = "refs/heads/main"

const repositoryConfig = `[core]
	repositoryformatversion = 0
	bare = true
[gc]
	auto = 0
[uploadpack]
	allowFilter = true
	allowAnySHA1InWant = true
`

// Cache holds decoded objects for any number of stores.
type Cache = sizedcache.Cache[cacheKey, object]

// cacheKey includes the owning repository, so that one repository cannot read another's objects from the cache.
type cacheKey struct {
	owner  string
	id     ID
	offset int64
}

// NewCache returns a cache that holds roughly the given number of bytes.
func NewCache(bytes int) *Cache { return sizedcache.New[cacheKey, object](bytes) }

// Store is one repository. It is safe for concurrent use, and needs no closing.
type Store struct {
	// Files, if set, keeps the object log open between writes.
	Files *openfiles.Pool
	// Disk, if set, makes room for the packs of logged objects.
	Disk *space.Guard
	// CrashAt is for tests.
	CrashAt *crashpoint.Trap

	dir   string
	cache *Cache

	writer logWriter
	// packing is held while logs are copied to packs.
	packing sync.Mutex

	mu sync.Mutex
	// packs and logs are copy-on-write, so readers may keep the slices. The newest is last.
	packs []*pack
	logs  []*objectLog
	// retired has the size of the packs that this process has retired and that are still on disk, by their folder.
	retired map[string]int64
	// rewritten is the size of the packs and frames with changed files that this process has written since it last repacked.
	rewritten int64
}

// Open does no I/O. The packs and logs are listed when a lookup first fails to find an object.
func Open(dir string, cache *Cache) *Store {
	return &Store{dir: dir, cache: cache, retired: map[string]int64{}}
}

// Dir is the repository's folder.
func (s *Store) Dir() string { return s.dir }

func (s *Store) packDir() string { return filepath.Join(s.dir, "objects", "pack") }

// Init makes the folder an empty bare repository, durably. If it is one already, Init puts
// back only the empty folders, which some ways of copying leave out.
func (s *Store) Init() error {
	_, noLogDir := os.Stat(s.logDir())
	for _, dir := range []string{s.packDir(), filepath.Join(s.dir, "refs", "heads"), s.tempDir(), s.retiredDir(), s.logDir()} {
		if err := os.MkdirAll(dir, 0o750); err != nil {
			return err
		}
	}
	if _, err := os.Stat(filepath.Join(s.dir, "HEAD")); err == nil {
		if noLogDir != nil {
			return fsync.Path(s.dir)
		}
		return nil
	}
	if err := errors.Join(fsync.Path(filepath.Join(s.dir, "objects")), fsync.Path(filepath.Dir(s.dir)), s.WriteFile("config", strings.NewReader(repositoryConfig))); err != nil {
		return err
	}
	// HEAD comes last, since it marks the rest as done.
	return s.WriteFile("HEAD", strings.NewReader("ref: "+Branch+"\n"))
}

// PackCount is how many packs the store last knew of.
func (s *Store) PackCount() int { return len(s.knownPacks()) }

// HasPacked reports whether an object is in the packs that the store last knew of.
func (s *Store) HasPacked(id ID) bool {
	holder, _ := findIn(s.knownPacks(), id)
	return holder != nil
}

// Has is like HasPacked, but also looks in the logs.
func (s *Store) Has(id ID) bool {
	holder, _ := s.findInLogs(id)
	return holder != nil || s.HasPacked(id)
}

// HasPointer is Has for the pointer to an LFS object. Only accepted versions store pointers.
func (s *Store) HasPointer(pointer lfs.Pointer) bool { return s.Has(BlobID(pointer.Bytes())) }

// Relist learns what other processes have stored or removed.
func (s *Store) Relist() error {
	// The logs come first, because a log is removed only after its objects have reached a pack.
	_, err := s.listLogs()
	if err == nil {
		_, err = s.listPacks()
	}
	return err
}

func (s *Store) knownPacks() []*pack {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.packs
}

func (s *Store) addPack(added *pack) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.ContainsFunc(s.packs, func(known *pack) bool { return known.path == added.path }) {
		s.packs = append(slices.Clip(s.packs), added)
	}
	if len(added.replaced) > 0 {
		s.rewritten += added.bytes
	}
}

// listPacks reads the pack folder again, to learn which packs other processes have published or retired.
func (s *Store) listPacks() ([]*pack, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	files, err := os.ReadDir(s.packDir())
	if err != nil {
		return nil, err
	}
	listed := map[string]bool{}
	for i, file := range files {
		// The names are sorted. An erasure may have deleted a pack whose writer then published its index.
		if name, ok := strings.CutSuffix(file.Name(), ".idx"); ok && slices.ContainsFunc(files[i:], func(other fs.DirEntry) bool { return other.Name() == name+".pack" }) {
			listed[filepath.Join(s.packDir(), name)] = true
		}
	}
	var packs []*pack
	for _, known := range s.packs {
		if listed[known.path] {
			packs = append(packs, known)
			delete(listed, known.path)
		}
	}
	for path := range listed {
		found, err := loadPack(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		packs = append(packs, found)
	}
	s.packs = packs
	return packs, nil
}

// newPackPath returns a random name, where Git would use a hash of the content. A resent write must not
// publish a name again that a garbage collection has already listed for retirement.
func (s *Store) newPackPath() string {
	var name ID
	rand.Read(name[:])
	return filepath.Join(s.packDir(), "pack-"+name.String())
}
