package gitstore

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/storage/fence"
)

const (
	// minPointerSize is the length of a pointer to fewer than ten bytes.
	minPointerSize = 126
	// listAttempts is how often the packs are listed in search of an object, since a listing can race with a repack.
	listAttempts = 4
)

// ErrNotFound means that the repository has no such object, or none of the wanted kind.
var ErrNotFound = errors.New("no such Git object")

type object struct {
	kind plumbing.ObjectType
	data []byte
	// starts holds the offset of each entry, for a tree that has been parsed.
	starts []uint32
}

func (o object) footprint() int { return cap(o.data) + 4*cap(o.starts) }

// Reader reads objects for one goroutine. It holds files open until it is closed.
// What it returns is shared, and must not be changed.
type Reader struct {
	// OnLoad, if set, is told the size of each blob that is read. An error from it fails the read.
	OnLoad func(bytes int) error

	store *Store
	packs packReader
	// drafted and pushed hold a Draft's objects, which the store does not have yet.
	drafted map[ID]*draftObject
	pushed  []*pack
	// scoped is set by Within.
	scoped *scopedTrees
}

// NewReader returns a reader. It is cheap, since it opens no file until one is needed.
func (s *Store) NewReader() *Reader { return &Reader{store: s, packs: packReader{cache: s.cache}} }

// Close releases the reader's files. It can be used again afterwards.
func (r *Reader) Close() { r.packs.close() }

// Blob returns a file's stored bytes.
func (r *Reader) Blob(id ID) ([]byte, error) {
	blob, err := r.read(id, plumbing.BlobObject)
	if err == nil && r.OnLoad != nil {
		err = r.OnLoad(len(blob.data))
	}
	return slices.Clip(blob.data), err
}

// Tree returns a folder. The zero ID gives an empty one.
func (r *Reader) Tree(id ID) (Tree, error) {
	if r.scoped != nil {
		return r.scopedTree(id)
	}
	return r.wholeTree(id)
}

func (r *Reader) wholeTree(id ID) (Tree, error) {
	if id.IsZero() {
		return Tree{}, nil
	}
	tree, err := r.read(id, plumbing.TreeObject)
	return Tree{raw: tree.data, starts: tree.starts}, err
}

// Lookup returns what a tree has at a path: the zero Entry for nothing, and the tree itself for "".
func (r *Reader) Lookup(root ID, path string) (_ Entry, err error) {
	if r.scoped != nil {
		if root, err = r.scopedTop(root); err != nil {
			return Entry{}, err
		}
	}
	entry := Entry{Mode: Folder, ID: root}
	if path == "" {
		return entry, nil
	}
	for name := range strings.SplitSeq(path, "/") {
		if !entry.IsFolder() {
			return Entry{}, nil
		}
		tree, err := r.Tree(entry.ID)
		if err != nil {
			return Entry{}, err
		}
		entry = tree.Find(name)
	}
	return entry, nil
}

// BlobInfo describes a blob.
type BlobInfo struct {
	// Size is that of the blob itself.
	Size int64
	// Pointer is the zero value unless the blob is an LFS pointer.
	Pointer lfs.Pointer
}

// InLFS reports whether the blob is a pointer.
func (b BlobInfo) InLFS() bool { return b.Pointer.OID != "" }

// RealSize is the length of the file that the blob stands for.
func (b BlobInfo) RealSize() int64 {
	if b.InLFS() {
		return b.Pointer.Size
	}
	return b.Size
}

// Size returns an object's length without reading it.
func (r *Reader) Size(id ID) (size int64, err error) {
	if known, ok := r.inMemory(id); ok {
		return int64(len(known.data)), nil
	}
	err = r.locate(id, func(p *pack, offset int64) (err error) {
		size, err = r.packs.size(p, offset)
		return err
	})
	return size, err
}

// Stat describes a blob, reading it only if it has the size of a pointer.
func (r *Reader) Stat(id ID) (BlobInfo, error) {
	size, err := r.Size(id)
	info := BlobInfo{Size: size}
	if err != nil || !mayBePointer(info.Size) {
		return info, err
	}
	content, err := r.Blob(id)
	info.Pointer, _ = lfs.Parse(content)
	return info, err
}

// statAny is Stat for an object of any kind.
func (r *Reader) statAny(id ID) (BlobInfo, error) {
	size, err := r.Size(id)
	info := BlobInfo{Size: size}
	if err != nil || !mayBePointer(size) {
		return info, err
	}
	found, err := r.readAny(id)
	if found.kind == plumbing.BlobObject {
		info.Pointer, _ = lfs.Parse(found.data)
	}
	return info, err
}

func mayBePointer(size int64) bool { return size >= minPointerSize && size <= lfs.MaxPointerSize }

func (r *Reader) inMemory(id ID) (object, bool) {
	if drafted, ok := r.drafted[id]; ok && !drafted.adopted {
		return drafted.object, true
	}
	return r.store.cache.Get(cacheKey{owner: r.store.dir, id: id})
}

func (r *Reader) read(id ID, kind plumbing.ObjectType) (object, error) {
	found, err := r.readAny(id)
	if err == nil && found.kind != kind {
		return object{}, fmt.Errorf("%w: %s is no %s", ErrNotFound, id, kind)
	}
	return found, err
}

func (r *Reader) readAny(id ID) (object, error) {
	found, ok := r.inMemory(id)
	if ok {
		return found, nil
	}
	err := r.locate(id, func(p *pack, offset int64) (err error) {
		found, err = r.packs.read(p, offset)
		return err
	})
	if err == nil && hashPlain(found.kind, found.data) != id {
		err = fmt.Errorf("object %s in %s is damaged", id, r.store.dir)
	}
	if err == nil && found.kind == plumbing.TreeObject {
		found.starts, err = indexTree(found.data)
	}
	if err == nil {
		r.store.cache.Add(cacheKey{owner: r.store.dir, id: id}, found, found.footprint())
	}
	return found, err
}

// locate calls use with the object's pack or log, and its offset. It lists those
// again if the object is not in the ones that are known.
func (r *Reader) locate(id ID, use func(*pack, int64) error) error {
	if p, offset := findIn(r.pushed, id); p != nil {
		return use(p, offset)
	}
	for range listAttempts {
		p, offset := findIn(r.store.knownPacks(), id)
		if p == nil {
			p, offset = r.store.findInLogs(id)
		}
		if p != nil {
			if err := use(p, offset); err == nil || !fence.IsGone(err) && !p.isRemoved() {
				return err
			}
		}
		if err := r.store.Relist(); err != nil {
			return err
		}
	}
	return fmt.Errorf("%w: %s", ErrNotFound, id)
}

func findIn(packs []*pack, id ID) (*pack, int64) {
	for _, p := range slices.Backward(packs) {
		if offset, ok := p.find(id); ok {
			return p, offset
		}
	}
	return nil, 0
}
