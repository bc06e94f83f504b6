package journal

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"sort"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/storage/fence"
)

// Timeline is a read-only view of history up to one version, for one goroutine.
// Versions passed to it must exist.
type Timeline struct {
	journal     *Journal
	versions    []slot
	actors      []access.Actor
	rollbacks   []RollbackAt
	pending     []Entry
	pendingTags []TagChange
	file        *os.File
	// touched is the index's map of this epoch, and is guarded by its lock.
	touched map[string][]uint32
	epoch   int64
	// scope is set by Within.
	scope *pathrule.Scope
}

// Timeline returns history up to a version that the journal holds, or none for -1.
// It must be closed.
func (j *Journal) Timeline(last int64) *Timeline {
	j.index.mu.RLock()
	defer j.index.mu.RUnlock()
	return &Timeline{journal: j, versions: j.index.versions[:last+1], actors: j.index.actors, rollbacks: j.index.rollbacks, touched: j.index.touched, epoch: j.index.head.Epoch}
}

// UpTo returns the history as it was at an earlier version. It must be closed.
func (t *Timeline) UpTo(last int64) *Timeline {
	stored := min(int(last)+1, len(t.versions))
	return &Timeline{
		journal: t.journal, versions: t.versions[:stored], actors: t.actors, rollbacks: t.rollbacks, touched: t.touched, epoch: t.epoch,
		pending: t.pending[:int(last)+1-stored], scope: t.scope,
	}
}

// Close releases the file.
func (t *Timeline) Close() {
	if t.file != nil {
		_ = t.file.Close()
		t.file = nil
	}
}

// Last is the newest version.
func (t *Timeline) Last() int64 { return int64(len(t.versions)+len(t.pending)) - 1 }

// Builder owns a timeline that grows by versions which are not in the journal yet.
// Code that is given only the timeline cannot add to it.
type Builder struct{ timeline *Timeline }

// NewBuilder starts from the history up to a version. Its timeline must be closed.
func (j *Journal) NewBuilder(last int64) Builder { return Builder{j.Timeline(last)} }

// Timeline returns the history so far, with the added versions.
func (b Builder) Timeline() *Timeline { return b.timeline }

// Add appends versions.
func (b Builder) Add(entries ...Entry) { b.timeline.pending = append(b.timeline.pending, entries...) }

// Added returns the versions that Add was given.
func (b Builder) Added() []Entry { return b.timeline.pending }

func (t *Timeline) pendingEntry(version int64) *Entry {
	if i := int(version) - len(t.versions); i >= 0 {
		return &t.pending[i]
	}
	return nil
}

// Tree returns a version's tree, which only a purge changes. Before version 0 it is zero.
func (t *Timeline) Tree(version int64) gitstore.ID {
	if version < 0 {
		return gitstore.ID{}
	}
	if entry := t.pendingEntry(version); entry != nil {
		return entry.Tree
	}
	return t.versions[version].tree
}

// Time returns when a version was accepted.
func (t *Timeline) Time(version int64) time.Time {
	if entry := t.pendingEntry(version); entry != nil {
		return entry.Time
	}
	return time.UnixMicro(t.versions[version].unixMicro).UTC()
}

// Actor returns who made a version.
func (t *Timeline) Actor(version int64) access.Actor {
	if !t.Shows(version) {
		return access.Actor{}
	}
	return t.wholeActor(version)
}

func (t *Timeline) wholeActor(version int64) access.Actor {
	if entry := t.pendingEntry(version); entry != nil {
		return entry.Actor
	}
	return t.actors[t.versions[version].actor]
}

// Author returns who made a version, and when.
func (t *Timeline) Author(version int64) models.Author {
	actor := t.Actor(version)
	return models.Author{Version: version, User: actor.User, Agent: actor.Agent, Run: actor.Run, Time: t.Time(version)}
}

// AddedBy is like the journal's, but also counts the versions that are not in the journal yet.
func (t *Timeline) AddedBy(run access.Actor) contract.Stored {
	added := t.journal.AddedBy(run)
	for i := range t.pending {
		if t.pending[i].Actor == run {
			added = added.Plus(t.pending[i].Added)
		}
	}
	return added
}

// FirstAfter returns the first version accepted after a time, or Last()+1.
func (t *Timeline) FirstAfter(moment time.Time) int64 {
	return int64(sort.Search(int(t.Last()+1), func(version int) bool { return t.Time(int64(version)).After(moment) }))
}

// EntrySize returns how many bytes of the journal a version takes, or 0 if it is not there yet.
func (t *Timeline) EntrySize(version int64) int64 {
	if t.pendingEntry(version) != nil {
		return 0
	}
	return int64(t.versions[version].length)
}

// Entry reads a version.
func (t *Timeline) Entry(version int64) (Entry, error) {
	entry, err := t.wholeEntry(version)
	if t.scope != nil && err == nil {
		return t.cutDown(entry), nil
	}
	return entry, err
}

func (t *Timeline) wholeEntry(version int64) (Entry, error) {
	if entry := t.pendingEntry(version); entry != nil {
		return *entry, nil
	}
	if t.file == nil {
		var err error
		if t.file, err = fence.Open(t.journal.path); err != nil {
			return Entry{}, err
		}
	}
	text := make([]byte, t.versions[version].length)
	_, readErr := t.file.ReadAt(text, t.versions[version].offset)
	content, err := decodeLine(text)
	if err != nil || content.Entry == nil || content.Entry.Version != version {
		return Entry{}, errors.Join(fmt.Errorf("version %d in %s is damaged", version, t.journal.path), readErr, err)
	}
	return *content.Entry, nil
}

// LastChange returns the newest version, up to the given one, that changed a file
// or anything in a folder. It returns -1 if none did.
func (t *Timeline) LastChange(path string, upTo int64) int64 {
	if !t.scope.Shows(path) {
		return t.lastChangeBelow(path, upTo)
	}
	if path == "" {
		return upTo
	}
	for _, entry := range slices.Backward(t.pending) {
		if entry.Version <= upTo && slices.ContainsFunc(entry.Changes, func(c Change) bool { return c.Touches(path) }) {
			return entry.Version
		}
	}
	versions := t.versionsTouching(path)
	after, _ := slices.BinarySearch(versions, uint32(min(upTo+1, int64(len(t.versions)))))
	if after == 0 {
		return -1
	}
	return int64(versions[after-1])
}

// ChangedBy returns who last changed a path up to a version, or nil.
func (t *Timeline) ChangedBy(path string, upTo int64) *models.Author {
	if version := t.LastChange(path, upTo); version >= 0 {
		return new(t.Author(version))
	}
	return nil
}

// Touches reports whether the change is to the file, or in the folder, at a path.
func (c Change) Touches(path string) bool {
	return pathrule.Within(c.Path, path) || c.From != "" && pathrule.Within(c.From, path)
}

// ChangedPaths returns the paths touched after one version and up to another,
// sorted. It stops early once it has limit of them, and so may return more.
func (t *Timeline) ChangedPaths(after, upTo int64, limit int) ([]string, error) {
	paths := map[string]bool{}
	for version := upTo; version > after && len(paths) < limit; version-- {
		entry, err := t.Entry(version)
		if err != nil {
			return nil, err
		}
		for _, change := range entry.Changes {
			paths[change.Path] = true
			paths[change.From] = true
		}
		delete(paths, "")
	}
	return slices.Sorted(maps.Keys(paths)), nil
}
