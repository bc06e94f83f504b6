package plan

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/merge"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

// slowMergeBytes is the size from which a file is merged before its write joins the queue.
const slowMergeBytes = 64 << 10

// Memo holds the slow results of one request's planning, each for as long as nothing that it depends on changes.
// A request is planned outside the queue to fill it, so that its planning in the queue is quick.
type Memo struct {
	// epoch is the one in which the results were worked out.
	epoch     int64
	rollbacks map[rollbackKey]*fileRollback
	merges    map[mergeKey]merge.Result
	changes   map[int64][]journal.Change
	// office has the answers of jobs by a hash of each, and made the files that they made.
	office    map[[sha256.Size]byte]officeAnswer
	made      map[lfs.Pointer]*madeFile
	madeBytes int
}

// NewMemo returns an empty Memo.
func NewMemo() *Memo {
	return &Memo{
		rollbacks: map[rollbackKey]*fileRollback{}, merges: map[mergeKey]merge.Result{}, changes: map[int64][]journal.Change{},
		office: map[[sha256.Size]byte]officeAnswer{}, made: map[lfs.Pointer]*madeFile{},
	}
}

// For returns the memo, which it empties if a purge has changed history since it was last used. A nil Memo stays nil.
func (m *Memo) For(epoch int64) *Memo {
	if m != nil && m.epoch != epoch {
		*m = *NewMemo()
		m.epoch = epoch
	}
	return m
}

// rollbackKey tells versions apart by their times, since a batch that loses its swap gives its numbers again.
type rollbackKey struct {
	first                    journal.FileChange
	lastChange, lastRollback time.Time
	keepsBoth                bool
}

type mergeKey struct {
	path               string
	base, theirs, mine gitstore.ID
	keepsBoth          bool
}

func isSlowToMerge(change models.Change) bool {
	size := int64(len(Content(change)))
	if change.Keep != nil {
		size += change.Keep.Start + change.Keep.End
	}
	return change.Op == models.ChangeOpPut && size >= slowMergeBytes
}

// MayMergeSlowly reports whether a submission is worth rehearsing.
func MayMergeSlowly(submission models.Submission) bool {
	return submission.OnStale == models.OnStaleReplay && slices.ContainsFunc(submission.Changes, isSlowToMerge)
}

// RehearseSubmit fills the Memo with the merges of a submission's large files.
func RehearseSubmit(input Input, submission models.Submission) {
	w := newWorkspace(input)
	s := submit{workspace: w}
	for _, change := range submission.Changes {
		base := cmp.Or(change.Base, submission.Base)
		if !isSlowToMerge(change) || base == nil || *base > w.State.Version || *base < w.State.Oldest || change.BaseText == nil && w.History.LastChange(change.Path, w.State.Version) <= *base {
			continue
		}
		// The planning in the queue meets any error again, and reports it.
		change, err := w.wholePut(change, base)
		if err != nil {
			return
		}
		change.Base = base
		t, err := s.find(change.Path, base)
		if err == nil {
			t.seen, err = s.startedFrom(change, t.seen)
		}
		if err == nil && t.current.IsFile() {
			_, _ = w.threeWay(t, gitstore.NewFile(t.current.Mode, Content(change)), nil)
		}
	}
}
