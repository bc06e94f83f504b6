// Package plan works out the tree that a write asks for: it applies a submit's
// changes to the head, merging where others got there first, and takes back
// earlier versions. Whether that tree is accepted is decided elsewhere.
package plan

import (
	"bytes"
	"errors"
	"maps"
	"slices"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/commit"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

const (
	// maxWorkBytes bounds the text that one write may search and merge while others wait.
	maxWorkBytes = 1 << 30
	// maxParsedBytes bounds the text that one write merges by its units, which is slower than by lines.
	maxParsedBytes = 64 << 20
	// maxHeldBytes bounds the stored files that one write loads to change them. A small request can name many.
	maxHeldBytes   = 256 << 20
	freeMergeBytes = 16 << 10
	tooLarge       = "too_large"
	submitInParts  = "Split it into several submits."
)

// Input is what a write is planned against.
type Input struct {
	commit.View
	// StoreLFS puts content in the repository's LFS store.
	StoreLFS func(content []byte) (lfs.Pointer, error)
	// Memo and Office may be nil.
	Memo   *Memo
	Office *Office
}

// Plan is a tree whose new objects are in the view's scratch space.
type Plan struct {
	Tree gitstore.ID
	// Moved maps new paths to old ones.
	Moved  map[string]string
	Merged []string
	// KeptBoth lists the files in which two insertions at one place both stay.
	KeptBoth    []string
	LeftInPlace []models.LeftInPlace
	// Rollback is set by a restore, revert or undo that must make a version.
	Rollback *journal.Rollback
	Skipped  []models.PathConflict
}

type file = gitstore.File

// workspace is the head's tree under edit. It shows the top attributes file without
// the service's own lines, which therefore never conflict.
type workspace struct {
	Input
	editor   *gitstore.Editor
	tracker  *journal.Tracker
	touched  map[string]bool
	moved    map[string]string
	merged   map[string]bool
	keptBoth map[string]bool
	// These count bytes against maxWorkBytes, maxHeldBytes, maxParsedBytes and the limits of searches.
	work, held, parsed, searched int

	conflicts []models.PathConflict
}

func newWorkspace(input Input) *workspace {
	if input.Memo == nil {
		input.Memo = NewMemo()
	}
	w := &workspace{Input: input, tracker: journal.NewTracker(input.History), merged: map[string]bool{}, keptBoth: map[string]bool{}}
	w.reset()
	return w
}

// reset goes back to the head.
func (w *workspace) reset() {
	w.editor = w.Scratch.Edit(w.State.Tree)
	w.touched = map[string]bool{}
	w.moved = map[string]string{}
}

func (w *workspace) finish() (Plan, error) {
	if err := w.storeMade(); err != nil {
		return Plan{}, err
	}
	if err := w.reconcileLFS(); err != nil {
		return Plan{}, err
	}
	return Plan{Tree: w.editor.Write(), Moved: w.moved, Merged: slices.Sorted(maps.Keys(w.merged)), KeptBoth: slices.Sorted(maps.Keys(w.keptBoth))}, nil
}

// get returns what is at a path now.
func (w *workspace) get(path string) (file, error) {
	if !w.History.Scope().Shows(path) {
		// The editor has the whole tree.
		return w.at(w.State.Version, path)
	}
	return w.edited(path)
}

// edited is get without regard to the caller's read paths.
func (w *workspace) edited(path string) (file, error) {
	found, err := w.editor.Get(path)
	if err != nil {
		return file{}, err
	}
	return w.withoutManaged(path, found)
}

// at returns what was at a path in a retained version.
func (w *workspace) at(version int64, path string) (file, error) {
	if w.History.LastChange(path, w.State.Version) <= version {
		// The head's folders are in memory, and an old version's may not be.
		version = w.State.Version
	}
	entry, err := w.Objects.Lookup(w.History.Tree(version), path)
	if err != nil {
		return file{}, err
	}
	return w.withoutManaged(path, file{Entry: entry})
}

func (w *workspace) withoutManaged(path string, found file) (file, error) {
	if path != contract.AttributesFile || !found.IsFile() {
		return found, nil
	}
	content, err := w.content(found)
	_, users := contract.SplitManaged(content)
	return gitstore.NewFile(found.Mode, users), err
}

// set records a conflict, and reports false, if a file or folder is in the way.
func (w *workspace) set(path string, to file) (bool, error) {
	err := w.editor.Set(path, to)
	if blocked, ok := errors.AsType[*gitstore.BlockedError](err); ok {
		message := "is a folder, so it cannot be a file"
		if blocked.Path != path {
			message = "cannot be written, because " + quote(blocked.Path) + " is a file"
		}
		return false, w.conflictWith(path, blocked.Path, "file_folder", message, to)
	}
	w.touched[path] = true
	return err == nil, err
}

func (w *workspace) remove(path string) error {
	w.touched[path] = true
	return w.editor.Remove(path)
}

func (w *workspace) recordMove(from, to string) {
	if origin, ok := w.moved[from]; ok {
		delete(w.moved, from)
		from = origin
	}
	w.moved[to] = from
}

func (w *workspace) content(of file) ([]byte, error) {
	if of.ID.IsZero() {
		return of.Content, nil
	}
	return w.Objects.Blob(of.ID)
}

func (w *workspace) stat(of file) (gitstore.BlobInfo, error) {
	if of.ID.IsZero() {
		pointer, _ := lfs.Parse(of.Content)
		return gitstore.BlobInfo{Size: int64(len(of.Content)), Pointer: pointer}, nil
	}
	return w.Objects.Stat(of.ID)
}

// sameContent compares two files. An LFS pointer equals the content that it points to.
func (w *workspace) sameContent(a, b file) (bool, error) {
	if !a.IsFile() || !b.IsFile() {
		return a.IsFile() == b.IsFile(), nil
	}
	if !a.ID.IsZero() && a.ID == b.ID {
		return true, nil
	}
	aInfo, aErr := w.stat(a)
	bInfo, bErr := w.stat(b)
	if aErr != nil || bErr != nil || aInfo.RealSize() != bInfo.RealSize() {
		return false, errors.Join(aErr, bErr)
	}
	first, firstErr := w.content(a)
	second, secondErr := w.content(b)
	return bytes.Equal(first, second) || pointsTo(first, second) || pointsTo(second, first), errors.Join(firstErr, secondErr)
}

func pointsTo(pointer, content []byte) bool {
	parsed, ok := lfs.Parse(pointer)
	return ok && parsed.Size == int64(len(content)) && parsed == lfs.PointerTo(content)
}

func (w *workspace) spend(bytes int) error {
	w.work += bytes
	if w.work > maxWorkBytes {
		return problem.New(problem.TooLarge, "the edits and merges of this write cover more than %d MiB of text", maxWorkBytes>>20).WithHint(submitInParts)
	}
	return nil
}

func (w *workspace) hold(bytes int64) error {
	w.held += int(bytes)
	if w.held > maxHeldBytes {
		return problem.New(problem.TooLarge, "the files that this write appends to or edits hold more than %d MiB", maxHeldBytes>>20).WithHint(submitInParts)
	}
	return nil
}
