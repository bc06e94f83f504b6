package commit

import (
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
	view  View
	draft *gitstore.Draft
}

// checkedStep is a step and what it turned out to do.
type checkedStep struct {
	Step
	report  contract.Report
	changes []journal.Change
}

// accept is the check that every new version passes: the writer's paths, the contract,
// and the presence of the LFS objects that it names.
func (a *acceptor) accept(ctx context.Context, write Write, proposal Proposal) ([]checkedStep, error) {
	steps, violations, err := a.checkSteps(write.Grant, proposal.Steps)
	if err != nil {
		return nil, err
	}
	if !proposal.AllowMassDelete {
		violations = append(violations, a.view.State.Contract.CheckDeletes(netDeletes(steps))...)
	}
	missing, err := a.holdPointers(ctx, write.Holds, steps)
	if err != nil {
		return nil, err
	}
	return steps, contract.Refusal(append(violations, missing...)...)
}

func (a *acceptor) checkSteps(grant access.Grant, steps []Step) (checked []checkedStep, violations []models.Violation, err error) {
	checker := contract.Checker{Contract: a.view.State.Contract, Objects: a.view.Objects, Cache: a.view.Attributes}
	tree, usage := a.view.State.Tree, a.view.State.Usage
	changed := 0
	for _, step := range steps {
		if changed > maxPushChanges {
			return nil, nil, problem.New(problem.TooLarge, "the pushed commits change more than %d paths in all", maxPushChanges).WithHint(PushInParts)
		}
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
		for _, violation := range report.Violations {
			if !step.Pushed.IsZero() {
				violation.Commit = step.Pushed.String()
			}
			violations = append(violations, violation)
		}
		checked = append(checked, checkedStep{step, report, journal.Describe(differences, step.Moved)})
		if report.Partial {
			break
		}
		tree, usage = step.Tree, report.Usage
	}
	return checked, violations, nil
}

// netDeletes counts the files that were there before the steps and are gone after them.
func netDeletes(steps []checkedStep) int {
	added, deleted := map[string]bool{}, map[string]bool{}
	for _, step := range steps {
		for _, change := range step.changes {
			switch {
			case change.Op == journal.Delete && !added[change.Path]:
				deleted[change.Path] = true
			case change.Op == journal.Add && deleted[change.Path]:
				delete(deleted, change.Path)
			case change.Op == journal.Add, change.Op == journal.Move && added[change.From]:
				added[change.Path] = true
			}
		}
	}
	return len(deleted)
}

// holdPointers leases the objects of new pointers, and returns a violation for each that is missing.
// That is safe against collection: one that begins later makes the batch lose its swap, and
// one that began earlier respects the lease.
func (a *acceptor) holdPointers(ctx context.Context, holds *lfsstore.Holds, steps []checkedStep) ([]models.Violation, error) {
	var pointers []lfs.Pointer
	var paths []string
	for _, step := range steps {
		for _, change := range step.report.Changes {
			if change.Blob.InLFS() && !a.view.State.Contract.TextOnly {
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
