package commit

import (
	"cmp"
	"context"
	"fmt"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
	"bothy.example/bothy/server/internal/repo/lfsstore"
	"bothy.example/bothy/server/internal/repo/secrets"
	"bothy.example/bothy/server/internal/storage/space"
)

const (
	// maxPushChanges is counted before each commit, so it never refuses a push of a single one.
	maxPushChanges = 100_000
	// rechecksPerChange is how many files under changed attributes count as one changed path.
	rechecksPerChange = 10

	// PushInParts is the hint for a push that is too large.
	PushInParts = "Push them in parts, oldest first."
)

// acceptor checks one job against the batch's head. It can add objects to the batch's
// draft, and cannot reach anything else in the batch.
type acceptor struct {
	view    View
	store   *gitstore.Store
	draft   *gitstore.Draft
	scanner *secrets.Scanner
	disk    *space.Guard
	// draftedBefore is the size of what earlier jobs added to the draft.
	draftedBefore int64
	// isCounted reports whether the stored bytes include a pointer's object.
	isCounted func(pointer gitstore.ID) bool
}

// checkedStep is a step and what it turned out to do.
type checkedStep struct {
	Step
	report  contract.Report
	changes []journal.Change
}

// accept is the check that every new version passes: the writer's paths, the contract,
// the presence of the LFS objects that it names, and the absence of secrets.
func (a *acceptor) accept(ctx context.Context, write Write, proposal Proposal) ([]checkedStep, error) {
	deleted := newDeletions()
	steps, violations, err := a.checkSteps(write.Grant, proposal.Steps, deleted)
	if err != nil {
		return nil, err
	}
	if !proposal.AllowMassDelete {
		violations = append(violations, a.view.State.Contract.CheckDeletes(deleted.count())...)
	}
	if len(violations) == 0 {
		if violations, err = a.checkPurged(steps); err != nil || len(violations) > 0 {
			return nil, cmp.Or(err, contract.Refusal(violations...))
		}
	}
	if err := a.holdAgain(ctx, write.Holds); err != nil {
		return nil, err
	}
	missing, err := a.holdPointers(ctx, write.Holds, steps)
	if err != nil {
		return nil, err
	}
	if len(violations)+len(missing) > 0 {
		// Files that break the contract may not be readable.
		return nil, contract.Refusal(append(violations, missing...)...)
	}
	for _, step := range steps {
		if err := noteAppends(a.view.Objects, step); err != nil {
			return nil, err
		}
	}
	found, err := a.checkSecrets(ctx, write.Holds, steps)
	return steps, cmp.Or(err, contract.Refusal(found...))
}

func (a *acceptor) checkSteps(grant access.Grant, steps []Step, deleted deletions) (checked []checkedStep, violations []models.Violation, err error) {
	checker := contract.Checker{Contract: a.view.State.Contract, Objects: a.view.Objects, Cache: a.view.Attributes}
	tree, usage := a.view.State.Tree, a.view.State.Usage
	moves := journal.MoveFinder{Objects: a.view.Objects}
	changed := 0
	for _, step := range steps {
		if changed > maxPushChanges {
			return nil, nil, problem.New(problem.TooLarge, "the pushed commits change more than %d paths in all", maxPushChanges).WithHint(PushInParts)
		}
		checker.Rollback = step.Rollback != nil
		report, err := checker.Check(tree, step.Tree, usage)
		if err != nil {
			return nil, nil, err
		}
		changed += len(report.Changes) + len(report.Trees) + report.Rechecked/rechecksPerChange
		var paths []string
		differences := make([]gitstore.Difference, len(report.Changes))
		for i, change := range report.Changes {
			differences[i] = change.Difference
			if !change.ManagedOnly {
				paths = append(paths, change.Path)
			}
		}
		if err := grant.CheckWrite(paths...); err != nil {
			return nil, nil, err
		}
		if err := a.checkLinks(grant.Scope(), step, &report); err != nil {
			return nil, nil, err
		}
		for _, violation := range report.Violations {
			if !step.Pushed.IsZero() {
				violation.Commit = step.Pushed.String()
			}
			violations = append(violations, violation)
		}
		deleted.add(differences, step.Moved)
		// A write that breaks the contract is refused anyway, and its files may not be readable.
		var moved map[string]string
		if len(violations) == 0 {
			moved, err = moves.Find(tree, differences, step.Moved)
		}
		if err != nil {
			return nil, nil, err
		}
		checked = append(checked, checkedStep{step, report, journal.Describe(differences, moved)})
		if report.Partial {
			break
		}
		tree, usage = step.Tree, report.Usage
	}
	return checked, violations, nil
}

// holdPointers leases the objects of new pointers, and returns a violation for each that is missing.
// That is safe against collection: one that begins later makes the batch lose its swap, and
// one that began earlier respects the lease.
func (a *acceptor) holdPointers(ctx context.Context, holds *lfsstore.Holds, steps []checkedStep) ([]models.Violation, error) {
	var pointers []lfs.Pointer
	var paths []string
	for _, step := range steps {
		replaced := map[gitstore.ID]bool{}
		for _, change := range step.report.Changes {
			if holds.Uploader.Claimant != nil {
				replaced[change.Before.ID] = true
			}
		}
		for _, change := range step.report.Changes {
			if change.Blob.InLFS() && !a.view.State.Contract.TextOnly {
				// A moved file may have been written earlier in this batch, of which the journal knows nothing yet.
				if replaced[change.After.ID] {
					holds.Prove(change.Blob.Pointer)
				}
				pointers = append(pointers, change.Blob.Pointer)
				paths = append(paths, change.Path)
			}
		}
	}
	if err := holds.Hold(ctx, pointers...); err != nil {
		return nil, err
	}
	var violations []models.Violation
	for i, pointer := range pointers {
		if !holds.Has(pointer) {
			violations = append(violations, models.Violation{Rule: "lfs_object", Path: paths[i],
				Message: fmt.Sprintf("%q points to an LFS object that this repository does not have", paths[i]),
				Remedy:  contract.RemedyUploadObject, Fix: "Upload it first, or submit the real file."})
		}
	}
	return violations, nil
}
