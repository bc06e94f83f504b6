package journal

import (
	"encoding/binary"
	"hash/fnv"
	"slices"
	"strings"
	"sync"

	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/audit"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

// index answers most questions without reading the file. Its slices only grow,
// so a copy of one stays valid without the lock. A new field must go into savedIndex too.
type index struct {
	mu sync.RWMutex
	contents
}

// contents is all that a purge replaces.
type contents struct {
	// size is where the last record ends, and lastLine is the length of its swap's line.
	size, lastLine int64
	head           HeadState
	contract       contract.Contract
	versions       []slot
	rollbacks      []RollbackAt
	// touched lists, for each path and each folder above it, the versions that changed it.
	touched  map[string][]uint32
	actors   []access.Actor
	actorIDs map[access.Actor]uint32
	// userIDs holds the id of each author who has a version with one, by name.
	userIDs map[string]string
	// added has what each run's versions stored.
	added map[access.Actor]contract.Stored
	// operations holds a hash of each swap's id, by sequence.
	operations []uint64
	// commits holds the start of the head's commit id after each swap, by sequence.
	commits  []uint64
	replaced []Replaced
	purges   Purges
	audit    []audit.Entry
	tags     tagSet
	// sortedTags is made from tags when it is next needed.
	sortedTags *Tags
	// grown is closed when a record is added, and a new channel takes its place.
	grown chan struct{}
}

// slot is what the index keeps of one version. It has no pointers, so that a long history costs the garbage collector nothing.
type slot struct {
	offset    int64
	length    uint32
	actor     uint32
	unixMicro int64
	tree      gitstore.ID
	// key is keyHash of the resend key.
	key uint32
}

func newIndex() index {
	return index{contents: contents{
		touched:  map[string][]uint32{},
		actorIDs: map[access.Actor]uint32{},
		userIDs:  map[string]string{},
		added:    map[access.Actor]contract.Stored{},
		tags:     tagSet{},
		grown:    make(chan struct{}),
	}}
}

// add indexes a record that starts at offset, and returns where it ends.
func (x *index) add(record *Record, offset int64) int64 {
	x.mu.Lock()
	defer x.mu.Unlock()
	for i, entry := range record.Entries {
		version := uint32(len(x.versions))
		x.versions = append(x.versions, slot{offset, uint32(record.lengths[i]), x.intern(entry.Actor), entry.Time.UnixMicro(), entry.Tree, keyHash(entry.Resend.Key)})
		if entry.UserID != "" {
			x.userIDs[entry.User] = entry.UserID
		}
		if entry.Rollback != nil {
			x.rollbacks = append(x.rollbacks, RollbackAt{entry.Version, *entry.Rollback})
		}
		if entry.Purge != nil {
			x.purges = append(x.purges, PurgeAt{entry.Version, entry.Time, *entry.Purge})
		}
		if entry.Added.Total() > 0 {
			x.added[entry.Actor] = x.added[entry.Actor].Plus(entry.Added)
		}
		offset += int64(record.lengths[i])
		for _, change := range entry.Changes {
			x.touch(change.Path, version)
			x.touch(change.From, version)
		}
	}
	x.head = record.Swap.HeadState
	if record.Swap.Contract != nil {
		x.contract = record.Swap.Contract.Upgraded()
	}
	x.operations = append(x.operations, hashOf(x.head.Operation))
	x.commits = append(x.commits, binary.BigEndian.Uint64(x.head.Commit[:]))
	if !record.Swap.Replaced.Commit.IsZero() {
		x.replaced = append(x.replaced, record.Swap.Replaced)
	}
	x.audit = append(x.audit, record.Swap.Audit...)
	x.addTags(record.Swap.TagChanges)
	close(x.grown)
	x.grown = make(chan struct{})
	x.lastLine = int64(record.lengths[len(record.Entries)])
	x.size = offset + x.lastLine
	return x.size
}

// hashOf is the same in every process, so that an index can be saved. It is given only random ids and hashes.
func hashOf(text string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(text))
	return hash.Sum64()
}

func (x *index) intern(actor access.Actor) uint32 {
	id, ok := x.actorIDs[actor]
	if !ok {
		id = uint32(len(x.actors))
		x.actors = append(x.actors, actor)
		x.actorIDs[actor] = id
	}
	return id
}

func (x *index) touch(path string, version uint32) {
	for ; path != ""; path = path[:max(strings.LastIndexByte(path, '/'), 0)] {
		versions := x.touched[path]
		if len(versions) > 0 && versions[len(versions)-1] == version {
			return
		}
		x.touched[path] = append(versions, version)
	}
}

func (x *index) last() HeadState {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return x.head
}

func (x *index) holds(head HeadState) bool {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return head.Sequence > 0 && head.Sequence <= int64(len(x.operations)) &&
		x.operations[head.Sequence-1] == hashOf(head.Operation)
}

func (t *Timeline) versionsTouching(path string) []uint32 {
	t.journal.index.mu.RLock()
	defer t.journal.index.mu.RUnlock()
	return t.touched[path]
}

// Holds reports whether the swap that made a head is in the journal as last read.
func (j *Journal) Holds(head HeadState) bool { return j.index.holds(head) }

// WasHeadSince reports whether a commit is that of a head in the journal, or of any later head.
func (j *Journal) WasHeadSince(commit gitstore.ID, head HeadState) bool {
	j.index.mu.RLock()
	defer j.index.mu.RUnlock()
	return slices.Contains(j.index.commits[head.Sequence-1:], binary.BigEndian.Uint64(commit[:]))
}

// Last returns the head at which the journal ended when it was last read. Unlike End, it may be called under the lock.
func (j *Journal) Last() HeadState { return j.index.last() }

// AddedBy returns what a run's versions have stored.
func (j *Journal) AddedBy(run access.Actor) contract.Stored {
	j.index.mu.RLock()
	defer j.index.mu.RUnlock()
	return j.index.added[run]
}

// Grown returns a channel that is closed when this process next sees a record.
func (j *Journal) Grown() <-chan struct{} {
	j.index.mu.RLock()
	defer j.index.mu.RUnlock()
	return j.index.grown
}

// Replaced lists the heads that compactions left behind and the snapshots of deleted tags, oldest first.
func (j *Journal) Replaced() []Replaced {
	j.index.mu.RLock()
	defer j.index.mu.RUnlock()
	return slices.Clip(j.index.replaced)
}

// Audit lists the repository's entries in the audit log, in the order in which they landed.
func (j *Journal) Audit() []audit.Entry {
	j.index.mu.RLock()
	defer j.index.mu.RUnlock()
	return slices.Clip(j.index.audit)
}
