package plan

import (
	"slices"

	"bothy.example/bothy/internal/provenance"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/journal"
)

// A caller with read paths plans on a history that lacks the other files. A rollback is recorded for everyone, so this
// file refuses the ones which would seem complete only because the rest cannot be seen.

func partlyOutside(what string) error {
	return problem.New(problem.Forbidden, "%s also changed files outside this token's read paths", what).
		WithHint("Restore your own files to an earlier version, or ask someone who can read the whole repository.")
}

// checkVersionInScope refuses to revert a version that the scope does not show in full.
func checkVersionInScope(history *journal.Timeline, version int64) error {
	if history.Scope() == nil {
		return nil
	}
	if !history.Shows(version) {
		return problem.New(problem.NotFound, "version %d changed nothing within this token's read paths", version).WithHint("List the history to see the versions.")
	}
	entry, err := history.Entry(version)
	if err == nil && entry.Partial {
		return partlyOutside("that version")
	}
	return err
}

// checkRunInScope refuses to undo a run that the scope does not show in full.
func checkRunInScope(history *journal.Timeline, run journal.Rollback) error {
	outside, err := history.WroteOutside(0, func(actor access.Actor) bool {
		return actor == access.Actor{User: run.User, Agent: run.Agent, Run: run.Run}
	})
	if outside && err == nil {
		return partlyOutside("that run")
	}
	return err
}

// stopAtScopeEdge makes a conflict of a file whose rollback may not be complete.
func (u *undoing) stopAtScopeEdge(t *fileRollback) error {
	if t.Conflict != "" || t.isDone() {
		return nil
	}
	outside, err := u.mayBeOutside(t)
	if outside {
		t.Outcome, t.result = provenance.Outcome{Conflict: provenance.OutOfReach}, file{}
	}
	return err
}

// mayBeOutside reports whether a file, or some of its text that is to be taken back, may have gone outside the scope.
func (u *undoing) mayBeOutside(t *fileRollback) (bool, error) {
	if u.History.Scope() == nil {
		return false, nil
	}
	if slices.ContainsFunc(t.lineage, func(change journal.FileChange) bool { return change.Crossed }) {
		return true, nil
	}
	removers := map[access.Actor]bool{}
	for _, change := range t.lineage {
		during := func(lost provenance.Lost) bool { return change.Version >= lost.First && change.Version <= lost.Last }
		if !u.isTarget(change.Version) && slices.ContainsFunc(t.Lost, during) {
			removers[u.History.Actor(change.Version)] = true
		}
	}
	if len(removers) == 0 {
		return false, nil
	}
	return u.History.WroteOutside(u.versions[0], func(actor access.Actor) bool { return removers[actor] })
}
