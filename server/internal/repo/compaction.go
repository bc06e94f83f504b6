package repo

import (
	"context"
	"fmt"
	"slices"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

// maxQueuedReplay is how many commits may be left to replay while writers wait.
const maxQueuedReplay = 500

// foldPoint returns the version that would become the snapshot root. It is the one
// before the oldest that must stay, so that each of those can still be undone.
func foldPoint(state State, history *journal.Timeline) int64 {
	young := history.FirstAfter(time.Now().Add(-time.Duration(state.Contract.KeepHours) * time.Hour))
	return min(state.Version-state.Contract.KeepCommits, young-1)
}

func compactionNeeded(state State, history *journal.Timeline) bool {
	if state.retained() < state.Contract.CompactAfter {
		return false
	}
	folded := foldPoint(state, history) - state.Oldest + 1
	return folded >= max(state.Contract.CompactAfter-state.Contract.KeepCommits, 2)
}

// Compaction says how far back content reaches, and whether it is time to fold some.
func (v *View) Compaction() models.Compaction {
	return models.Compaction{
		Needed: compactionNeeded(v.State, v.History), Retained: v.State.retained(),
		OldestVersion: v.State.Oldest, OldestTime: v.History.Time(v.State.Oldest),
	}
}

// StartCompaction folds what the contract lets go, in the background.
func (s *Service) StartCompaction(grant access.Grant) error {
	if err := grant.CheckWrite(); err != nil {
		return err
	}
	s.repository(grant.Repo.ID).startCompaction()
	return nil
}

func (r *repository) startCompaction() { r.startChore("compaction", r.compact) }

// rewrite is a history being built beside the real one.
type rewrite struct {
	// root is the version that it starts at, and tip how far it has got.
	root int64
	tip  journal.Rewrite
}

// compact replays the bulk of history while writes go on, and only the last few
// commits in the queue.
func (r *repository) compact(ctx context.Context) error {
	began, err := r.current(ctx)
	if err != nil {
		return err
	}
	history := r.journal.Timeline(began.Version)
	defer history.Close()
	next := rewrite{root: foldPoint(began, history)}
	if next.root <= began.Oldest {
		return nil
	}
	// Another compaction, or a collection, may have taken what this one builds on.
	overtaken := func(now State) bool { return now.Oldest != began.Oldest || now.Collections != began.Collections }
	for state := began; next.tip.Commit.IsZero() || state.Version-next.tip.Version > maxQueuedReplay; {
		draft := r.store.NewDraft()
		if next, err = next.extended(draft, state); err == nil {
			err = draft.Publish()
		}
		draft.Close()
		if err == nil {
			state, err = r.current(ctx)
		}
		if err != nil || overtaken(state) {
			return err
		}
	}
	r.config.CrashAt.Reach(crashpoint.Rewritten)
	_, err = r.write(ctx, &job{apply: func(_ context.Context, b *batch, _ *job) (models.WriteResult, error) {
		// The contract may have changed meanwhile, to keep more.
		if overtaken(b.state) || foldPoint(b.state, b.history) < next.root {
			return models.WriteResult{}, nil
		}
		final, err := next.extended(b.draft, b.state)
		if err == nil {
			b.swap.Replaced = journal.Replaced{Commit: b.state.Commit, Time: time.Now().UTC()}
			b.state.Commit, b.state.Oldest, b.state.Rewritten, b.changed = final.tip.Commit, final.root, final.tip, true
		}
		return models.WriteResult{}, err
	}})
	return err
}

// extended replays the commits from the rewrite's tip up to a head. Trees are
// shared with the old history, so only commits are written.
func (w rewrite) extended(draft *gitstore.Draft, head State) (rewrite, error) {
	first := w.tip.Version + 1
	if w.tip.Commit.IsZero() {
		first = w.root
	}
	commits := make([]gitstore.Commit, head.Version-first+1)
	var err error
	for i, id := 0, head.Commit; i < len(commits); i++ {
		if commits[i], err = draft.Commit(id); err != nil {
			return w, err
		}
		id = commits[i].Parent()
	}
	for _, commit := range slices.Backward(commits) {
		if w.tip.Commit.IsZero() {
			commit.Committer.Name, commit.Committer.Email = "Bothy", "compaction@bothy.invalid"
			commit.Author, commit.Message = commit.Committer, fmt.Sprintf("Snapshot of version %d\n\n`bothy log` still lists the versions before it.\n", w.root)
		}
		if w.tip.Commit, err = draft.PutCommit(commit.On(w.tip.Commit)); err != nil {
			return w, err
		}
	}
	w.tip.Version = head.Version
	return w, nil
}
