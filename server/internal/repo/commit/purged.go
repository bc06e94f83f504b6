package commit

import (
	"context"
	"fmt"
	"slices"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/purgemark"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/journal"
	"bothy.example/bothy/server/internal/repo/lfsstore"
)

// checkPurged returns a violation for each sign that some versions would bring purged content back.
func (a *acceptor) checkPurged(steps []checkedStep) (violations []models.Violation, _ error) {
	purges := a.view.History.Purges()
	if len(purges) == 0 {
		return nil, nil
	}
	for _, step := range steps {
		found, err := a.purgedIn(step, purges)
		if err != nil {
			return nil, err
		}
		for _, violation := range found {
			violation.Rule = contract.RulePurged
			if !step.Pushed.IsZero() {
				violation.Commit = step.Pushed.String()
			}
			violations = append(violations, violation)
		}
	}
	return violations, nil
}

func (a *acceptor) purgedIn(step checkedStep, purges journal.Purges) (found []models.Violation, _ error) {
	if !step.Pushed.IsZero() {
		pushed, err := a.view.Objects.Commit(step.Pushed)
		if err != nil {
			return nil, err
		}
		if purge, isCopy := purges.OfCommit(pushed); isCopy {
			return []models.Violation{{
				Message: fmt.Sprintf("this is a copy of a commit whose content was purged in version %d", purge.Version),
				Fix:     "Clone again, and make only your own unsent changes in the new clone.",
			}}, nil
		}
	}
	for _, change := range step.report.Changes {
		if !change.After.Exists() {
			continue
		}
		_, isPurged, err := purges.OfBlob(a.view.Objects, change.After.ID, change.Blob)
		if err != nil {
			return nil, err
		}
		if isPurged {
			found = append(found, contract.PurgedFile(change.Path))
			continue
		}
		// A push does not say what its author had read.
		if step.Pushed.IsZero() || !change.Before.IsFile() {
			continue
		}
		if filled, err := a.fillsInMark(change); err != nil {
			return nil, err
		} else if filled {
			found = append(found, models.Violation{
				Path: change.Path, Message: fmt.Sprintf("%q has text in place of %s, which may be what was purged", change.Path, purgemark.Mark),
				Fix: "If this clone is older than the purge, clone again. If the text is new, remove the mark in one commit and add the text in the next.",
			})
		}
	}
	return found, nil
}

func (a *acceptor) fillsInMark(change contract.Change) (bool, error) {
	before, err := a.view.Objects.Blob(change.Before.ID)
	if err != nil {
		return false, err
	}
	after, err := a.view.Objects.Blob(change.After.ID)
	return purgemark.IsFilledIn(before, after), err
}

// holdAgain looks again for those of a write's LFS objects that an erasure may have deleted in spite of their leases.
func (a *acceptor) holdAgain(ctx context.Context, holds *lfsstore.Holds) error {
	state := a.view.State
	if state.Epoch == 0 {
		return nil
	}
	erased := time.Unix(state.ErasedAt+1, 0)
	if state.Erasures == journal.ErasuresPerPurge {
		erased = time.Now()
	}
	doubted := holds.Doubt(erased)
	if err := holds.Hold(ctx, doubted...); err != nil {
		return err
	}
	if slices.ContainsFunc(doubted, func(pointer lfs.Pointer) bool { return !holds.Has(pointer) }) {
		return problem.New(problem.Unavailable, "a purge has deleted a large file that this write had uploaded").WithHint("Nothing was changed. Send it again.")
	}
	return nil
}
