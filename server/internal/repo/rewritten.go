package repo

import (
	"sync"

	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

// CommitOf returns the commit id that a version has now. For a version that has been
// compacted away, it returns the id that the version was accepted with.
func (r *Repository) CommitOf(objects *gitstore.Reader, state State, entry journal.Entry) (gitstore.ID, error) {
	rewritten := state.Rewritten
	if entry.Version < state.Oldest || entry.Version > rewritten.Version || rewritten.Commit.IsZero() {
		return entry.Commit, nil
	}
	return r.rewritten.ancestor(objects, rewritten.Commit, int(rewritten.Version-entry.Version))
}

// rewrittenCommits caches the commit ids that the last compaction made, newest first, as far back
// as anyone has asked. The journal would grow with the square of history if it listed them.
type rewrittenCommits struct {
	mu  sync.Mutex
	ids []gitstore.ID
}

func (c *rewrittenCommits) ancestor(objects *gitstore.Reader, tip gitstore.ID, depth int) (gitstore.ID, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.ids) == 0 || c.ids[0] != tip {
		c.ids = []gitstore.ID{tip}
	}
	for len(c.ids) <= depth {
		commit, err := objects.Commit(c.ids[len(c.ids)-1])
		if err != nil {
			return gitstore.ID{}, err
		}
		c.ids = append(c.ids, commit.Parent())
	}
	return c.ids[depth], nil
}
