package upkeep

import (
	"context"
	"fmt"
	"slices"

	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/commit"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

// maxQueuedReplay is how many commits may be left to rewrite while writers wait.
const maxQueuedReplay = 500

// StartCompaction folds, in the background, the history that the contract no longer keeps.
func (s *Service) StartCompaction(grant access.Grant) error {
	if err := grant.CheckWrite(); err != nil {
		return err
	}
	s.startCompaction(s.config.Repos.Open(grant.Repo.ID))
	return nil
}

func (s *Service) startCompaction(r *repo.Repository) {
	s.startChore(r, "compaction", func(ctx context.Context) error { return s.compact(ctx, r) })
}

// shortHistory is a chain of commits that is being built beside the real history.
type shortHistory struct {
	// oldest is the version that it starts at, and tip is the last version that it has so far.
	oldest int64
	tip    journal.Rewrite
}

// compact rewrites most of history while writes go on, and only the last few commits in the queue.
func (s *Service) compact(ctx context.Context, r *repo.Repository) error {
	began, err := r.Current(ctx)
	if err != nil {
		return err
	}
	history := r.Journal.Timeline(began.Version)
	defer history.Close()
	next := shortHistory{oldest: began.FoldPoint(history)}
	if next.oldest <= began.Oldest {
		return nil
	}
	// Another compaction, a collection or a purge may have removed the objects that this one builds on.
	overtaken := func(now repo.State) bool { return now.Oldest != began.Oldest || now.Collections != began.Collections }
	for state := began; next.tip.Commit.IsZero() || state.Version-next.tip.Version > maxQueuedReplay; {
		next, err = next.publishedUpTo(r.Store, state)
		if err != nil {
			return err
		}
		state, err = r.Current(ctx)
		if err != nil || overtaken(state) {
			return err
		}
	}
	s.config.CrashAt.Reach(crashpoint.Rewritten)
	return s.config.Commits.RewriteHistory(ctx, r, func(view commit.View) (*commit.Rewrite, error) {
		// The contract may have changed meanwhile, to keep more versions.
		if overtaken(view.State) || view.State.FoldPoint(view.History) < next.oldest {
			return nil, nil
		}
		final, err := next.extendedTo(view.Objects, view.Scratch, view.State)
		return &commit.Rewrite{Oldest: final.oldest, Tip: final.tip.Commit}, err
	})
}

// publishedUpTo extends the chain to a head, and stores the new commits as a pack.
func (h shortHistory) publishedUpTo(store *gitstore.Store, head repo.State) (shortHistory, error) {
	draft := store.NewDraft()
	defer draft.Close()
	extended, err := h.extendedTo(draft.Reader, draft, head)
	if err != nil {
		return h, err
	}
	return extended, draft.Publish()
}

// extendedTo copies onto the chain the commits from its tip up to a head. Trees are
// shared with the old history, so only commits are written.
func (h shortHistory) extendedTo(objects *gitstore.Reader, scratch commit.Scratch, head repo.State) (shortHistory, error) {
	first := h.tip.Version + 1
	if h.tip.Commit.IsZero() {
		first = h.oldest
	}
	var newestFirst []gitstore.Commit
	id := head.Commit
	for version := head.Version; version >= first; version-- {
		original, err := objects.Commit(id)
		if err != nil {
			return h, err
		}
		newestFirst = append(newestFirst, original)
		id = original.Parent()
	}
	for _, copied := range slices.Backward(newestFirst) {
		if h.tip.Commit.IsZero() {
			copied.Committer.Name = "Bothy"
			copied.Committer.Email = "compaction@bothy.invalid"
			copied.Author = copied.Committer
			copied.Message = fmt.Sprintf("Snapshot of version %d\n\n`bothy log` still lists the versions before it.\n", h.oldest)
		}
		id, err := scratch.PutCommit(copied.On(h.tip.Commit))
		if err != nil {
			return h, err
		}
		h.tip.Commit = id
	}
	h.tip.Version = head.Version
	return h, nil
}
