package repo

import (
	"context"
	"sync"

	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

// View is a repository as it stood at one moment, for one goroutine. It must be closed.
type View struct {
	Repo    access.Repo
	State   State
	Objects *gitstore.Reader
	History *journal.Timeline
	// Outdated is closed once this process knows of a later state.
	Outdated <-chan struct{}

	chain *rewrittenChain
}

// View shows every write that has been acknowledged, by any replica.
func (s *Service) View(ctx context.Context, grant access.Grant) (*View, error) {
	outdated := s.repository(grant.Repo.ID).journal.Grown()
	r, state, err := s.openFor(ctx, grant)
	if err != nil {
		return nil, err
	}
	return &View{Repo: grant.Repo, State: state, Objects: r.store.NewReader(), History: r.journal.Timeline(state.Version), Outdated: outdated, chain: &r.chain}, nil
}

// Close releases the view's files.
func (v *View) Close() {
	v.Objects.Close()
	v.History.Close()
}

// CommitOf returns a version's present id, or its first if it has been compacted away.
func (v *View) CommitOf(entry journal.Entry) (gitstore.ID, error) {
	rewritten := v.State.Rewritten
	if entry.Version < v.State.Oldest || entry.Version > rewritten.Version || rewritten.Commit.IsZero() {
		return entry.Commit, nil
	}
	return v.chain.ancestor(v.Objects, rewritten.Commit, int(rewritten.Version-entry.Version))
}

// rewrittenChain remembers the ids that the last compaction made, newest first, as far as
// anyone has asked. The journal would grow with the square of history if it listed them.
type rewrittenChain struct {
	mu  sync.Mutex
	ids []gitstore.ID
}

func (c *rewrittenChain) ancestor(objects *gitstore.Reader, tip gitstore.ID, depth int) (gitstore.ID, error) {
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
