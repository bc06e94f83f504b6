package repo

import (
	"crypto/sha256"
	"encoding/hex"
	"sync"

	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

const (
	shownObjectsCacheBytes = 32 << 20
	// shownObjectBytes is about the memory of one pointer in a set.
	shownObjectBytes = 120
)

// Within returns the state for the caller whose history this is. For a scope, it has no totals, and its Summary has no real id.
func (s State) Within(history *journal.Timeline) State {
	if history.Scope() != nil {
		s.Alias, s.Usage, s.Stored = history.ShownTree(s.Version), contract.Usage{}, contract.Stored{}
	}
	return s
}

// ScopeID names a scope in stored data, without naming its paths. It is empty for the whole repository.
func ScopeID(scope *pathrule.Scope) string {
	if scope == nil {
		return ""
	}
	sum := sha256.Sum256([]byte(scope.Key()))
	return hex.EncodeToString(sum[:16])
}

// shownKey has the last rewrite of history, after which a scope's objects are listed afresh.
type shownKey struct {
	repo, scope string
	rewritten   journal.Rewrite
}

// shownObjects is the LFS objects that a scope's files name, as of one swap.
type shownObjects struct {
	mu       sync.Mutex
	sequence int64
	// next is the first version that has not been looked at, and tagged has the compacted ones that have.
	next     int64
	tagged   map[int64]bool
	pointers map[lfs.Pointer]bool
}

// Shows reports whether a file within a scope names an LFS object, in any version that can be read. It goes
// by the journal as last read. Whatever reaches content by its hash must ask this first.
func (g *Registry) Shows(r *Repository, scope *pathrule.Scope, pointer lfs.Pointer) (bool, error) {
	end := r.Journal.End()
	key := shownKey{r.ID, scope.Key(), end.Head.Rewritten}
	shown, cached := g.shown.Get(key)
	if !cached {
		shown = &shownObjects{next: end.Head.Oldest, tagged: map[int64]bool{}, pointers: map[lfs.Pointer]bool{}}
	}
	shown.mu.Lock()
	defer shown.mu.Unlock()
	if !shown.pointers[pointer] && shown.sequence < end.Head.Sequence {
		if err := shown.extend(r, scope, end); err != nil {
			return false, err
		}
		g.shown.Add(key, shown, len(key.scope)+shownObjectBytes*len(shown.pointers))
	}
	return shown.pointers[pointer], nil
}

func (s *shownObjects) extend(r *Repository, scope *pathrule.Scope, end journal.End) error {
	head := end.Head
	history, objects := r.Journal.Timeline(head.Version).Within(scope), r.Store.NewReader().Within(scope)
	defer history.Close()
	defer objects.Close()
	add := func(before, after gitstore.ID) error {
		return objects.DiffFiles(before, after, "", "", func(d gitstore.Difference) error {
			if !d.After.Exists() {
				return nil
			}
			info, err := objects.Stat(d.After.ID)
			if info.InLFS() {
				s.pointers[info.Pointer] = true
			}
			return err
		})
	}
	if s.next == head.Oldest {
		if err := add(gitstore.ID{}, history.Tree(head.Oldest)); err != nil {
			return err
		}
		s.next++
	}
	for version := history.LastChange("", head.Version); version >= s.next; version = history.LastChange("", version-1) {
		if err := add(history.Tree(version-1), history.Tree(version)); err != nil {
			return err
		}
	}
	later := head.Oldest
	for _, version := range end.Tags.Versions() {
		if version >= head.Oldest || s.tagged[version] {
			continue
		}
		if err := add(history.Tree(later), history.Tree(version)); err != nil {
			return err
		}
		s.tagged[version], later = true, version
	}
	s.next, s.sequence = head.Version+1, head.Sequence
	return nil
}
