package gitstore

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/internal/lfs"
)

// geometricFactor is how many times larger a pack must be than all smaller ones together
// to be left alone. An object is then rewritten a logarithmic number of times.
const geometricFactor = 3

// Repack merges the small packs into one. It keeps every object, since a write in
// flight may be about to name any of them. The caller keeps other repacks and
// collections away, which saves work but is not needed for safety. It merges only packs that fit in room.
func (g Git) Repack(ctx context.Context, store *Store, room int64) error {
	// Writes may wait for this count to fall, so it falls after a failure too.
	defer store.forgetRewritten(store.RewrittenBytes())
	packs, err := store.listPacks()
	packs = fitting(tooSmall(packs), room)
	if err != nil || len(packs) < 2 {
		return err
	}
	joined := worthJoining(packs)
	if joined {
		err = store.join(ctx, packs)
	}
	if !joined || errors.Is(err, ErrTooLarge) {
		var names strings.Builder
		for _, p := range packs {
			names.WriteString(filepath.Base(p.path) + ".pack\n")
		}
		_, err = g.packObjects(ctx, store, store, names.String(), "--stdin-packs", "--window=4")
	}
	if err != nil {
		return err
	}
	store.CrashAt.Reach(crashpoint.Repacked)
	return store.retire(packs)
}

// tooSmall returns the packs to merge, in the order given.
func tooSmall(packs []*pack) []*pack {
	largest, smaller := -1, 0
	for _, p := range slices.SortedFunc(slices.Values(packs), func(a, b *pack) int { return cmp.Compare(a.count, b.count) }) {
		if p.count < geometricFactor*smaller {
			largest = p.count
		}
		smaller += p.count
	}
	return slices.DeleteFunc(slices.Clone(packs), func(p *pack) bool { return p.count > largest })
}

// fitting leaves out the largest packs, until the others fit in room.
func fitting(packs []*pack, room int64) []*pack {
	for len(packs) > 0 && totalBytes(packs) > room {
		largest := slices.MaxFunc(packs, func(a, b *pack) int { return cmp.Compare(a.bytes, b.bytes) })
		packs = slices.DeleteFunc(packs, func(p *pack) bool { return p == largest })
	}
	return packs
}

// Collection frees the objects that its roots do not reach. It only ever retires
// the packs and logs that were there when it began.
type Collection struct {
	git    Git
	store  *Store
	listed []*pack
	logs   Logs
}

// BeginCollection lists the packs and logs. The caller must then force every write in flight to
// start again, and may choose the roots only after that. All that the roots reach must be in packs.
func (g Git) BeginCollection(store *Store) (*Collection, error) {
	logs, err := store.listLogs()
	if err == nil {
		// Garbage that was packed after the listing would outlive the collection.
		err = store.packLogs(logs)
	}
	if err != nil {
		return nil, err
	}
	listed, err := store.listPacks()
	return &Collection{git: g, store: store, listed: listed, logs: logs}, err
}

// Finish replaces the listed packs, and returns the LFS objects that the roots reach.
func (c *Collection) Finish(ctx context.Context, roots []ID) (pointers []lfs.Pointer, err error) {
	live, err := c.git.packObjects(ctx, c.store, c.store, idList(roots), "--revs")
	if err != nil {
		return nil, err
	}
	pointers, err = c.store.pointersIn(live)
	if err != nil {
		return nil, err
	}
	c.store.CrashAt.Reach(crashpoint.Marked)
	return pointers, errors.Join(c.store.deleteLogs(c.logs), c.store.retire(c.listed))
}

func idList(ids []ID) string {
	var lines strings.Builder
	for _, id := range ids {
		lines.WriteString(id.String() + "\n")
	}
	return lines.String()
}

// FinishInPlace is Finish for a disk that has no room for a new pack. It frees only the packs of which the roots need nothing.
func (c *Collection) FinishInPlace(ctx context.Context, roots []ID) (pointers []lfs.Pointer, err error) {
	objects := c.store.NewReader()
	defer objects.Close()
	unneeded := slices.Clone(c.listed)
	var readErr error
	err = c.git.eachReachable(ctx, c.store, roots, func(id ID) bool {
		unneeded = slices.DeleteFunc(unneeded, func(p *pack) bool { return p.has(id) })
		var info BlobInfo
		info, readErr = objects.statAny(id)
		if info.InLFS() {
			pointers = append(pointers, info.Pointer)
		}
		return readErr == nil
	})
	if err := errors.Join(err, readErr); err != nil {
		return nil, err
	}
	return pointers, errors.Join(c.store.deleteLogs(c.logs), c.store.retire(unneeded))
}

func (s *Store) pointersIn(p *pack) (pointers []lfs.Pointer, err error) {
	reader := packReader{cache: s.cache}
	defer reader.close()
	for i := range p.count {
		size, err := reader.size(p, p.offset(i))
		if err != nil {
			return nil, err
		}
		if !mayBePointer(size) {
			continue
		}
		candidate, err := reader.read(p, p.offset(i))
		if err != nil {
			return nil, err
		}
		if pointer, ok := lfs.Parse(candidate.data); ok && candidate.kind == plumbing.BlobObject {
			pointers = append(pointers, pointer)
		}
	}
	return pointers, nil
}

// Copy copies every object that is reachable from some commits to another
// store. It returns the LFS pointers among those objects.
func (g Git) Copy(ctx context.Context, from, to *Store, roots ...ID) ([]lfs.Pointer, error) {
	copied, err := g.packObjects(ctx, from, to, idList(roots), "--revs")
	if err != nil {
		return nil, err
	}
	return to.pointersIn(copied)
}

func (g Git) packObjects(ctx context.Context, from, to *Store, input string, flags ...string) (*pack, error) {
	dir := to.tempPath()
	if err := os.MkdirAll(filepath.Join(dir, "pack"), 0o750); err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	var name strings.Builder
	err := g.run(ctx, from, invocation{
		args: slices.Concat([]string{"pack-objects", "-q", "--delta-base-offset", "--threads=1", "--window-memory=64m", "--compression=1"}, flags, []string{filepath.Join(dir, "new")}),
		// Git writes its unfinished pack among the objects, and leaves it there if it fails. So it gets a folder of its own.
		env:    []string{unsyncedOutput, "GIT_OBJECT_DIRECTORY=" + dir, "GIT_ALTERNATE_OBJECT_DIRECTORIES=objects"},
		input:  strings.NewReader(input),
		output: &name,
	})
	if err != nil {
		return nil, err
	}
	written, err := loadPack(filepath.Join(dir, "new-"+strings.TrimSpace(name.String())))
	if err != nil {
		return nil, err
	}
	return to.publishMoved(written)
}

// retiredFolder names one folder per minute, so that a few folders record when packs were retired.
func retiredFolder(at time.Time) string { return at.UTC().Format("20060102T1504") }

// retire moves packs aside instead of deleting them: on NFS, a file that another
// machine has open survives a rename but not a deletion.
func (s *Store) retire(packs []*pack) error {
	dir := filepath.Join(s.retiredDir(), retiredFolder(time.Now()))
	err := os.MkdirAll(dir, 0o750)
	for _, p := range packs {
		for _, extension := range []string{".idx", ".pack"} {
			if failed := os.Rename(p.path+extension, filepath.Join(dir, filepath.Base(p.path)+extension)); !errors.Is(failed, fs.ErrNotExist) {
				err = errors.Join(err, failed)
			}
			s.CrashAt.Reach(crashpoint.IndexRetired)
		}
	}
	s.mu.Lock()
	s.retired[filepath.Base(dir)] += totalBytes(packs)
	s.mu.Unlock()
	_, listErr := s.listPacks()
	return errors.Join(err, listErr)
}
