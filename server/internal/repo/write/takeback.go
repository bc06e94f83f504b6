package write

import (
	"cmp"
	"context"
	"fmt"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/plan"
)

// Differ compares a version with what a dry run at that version would make of it.
type Differ func(ctx context.Context, grant access.Grant, version int64, files []repo.ProposedFile) ([]models.FileDiff, error)

// Restore makes files what they were in a version, as a new version.
func (s *Service) Restore(ctx context.Context, grant access.Grant, key string, restore models.RestoreRequest) (models.WriteResult, error) {
	what := "everything"
	if len(grant.ReadPaths) > 0 {
		// The message must not name the read paths, since a caller who has only some of them may see it.
		what = "some folders"
	}
	if len(restore.Paths) == 1 {
		what = restore.Paths[0]
	} else if len(restore.Paths) > 1 {
		what = fmt.Sprintf("%d paths", len(restore.Paths))
	}
	return s.landWithDiffs(ctx, grant, restore.Diffs, restore.DiffsAfter, request{
		key: key, body: restoreBody(restore), message: cmp.Or(restore.Message, fmt.Sprintf("Restore %s to version %d", what, restore.Version)),
		allowMassDelete: restore.AllowMassDelete, dryRun: restore.DryRun,
		plan: func(input plan.Input) (plan.Plan, error) { return plan.Restore(input, restore) },
	})
}

// Revert takes back one version and keeps later edits.
func (s *Service) Revert(ctx context.Context, grant access.Grant, key string, revert models.RevertRequest) (models.WriteResult, error) {
	return s.landWithDiffs(ctx, grant, revert.Diffs, revert.DiffsAfter, request{
		key: key, body: revertBody(revert), message: cmp.Or(revert.Message, fmt.Sprintf("Revert version %d", revert.Version)),
		allowMassDelete: true, dryRun: revert.DryRun,
		plan: func(input plan.Input) (plan.Plan, error) { return plan.Revert(input, revert) },
	}.rehearsed())
}

// Undo takes back one agent run and keeps everyone else's edits.
func (s *Service) Undo(ctx context.Context, grant access.Grant, key string, undo models.UndoRequest) (models.WriteResult, error) {
	message := "Undo run " + undo.Run
	if undo.Agent != "" {
		message += " of " + undo.Agent
	}
	return s.landWithDiffs(ctx, grant, undo.Diffs, undo.DiffsAfter, request{
		key: key, body: undoBody(undo), message: cmp.Or(undo.Message, message),
		allowMassDelete: true, dryRun: undo.DryRun,
		plan: func(input plan.Input) (plan.Plan, error) { return plan.Undo(input, undo) },
	}.rehearsed())
}

func (s *Service) landWithDiffs(ctx context.Context, grant access.Grant, diffs bool, diffsAfter string, req request) (models.WriteResult, error) {
	var proposed []repo.ProposedFile
	if planOnly := req.plan; diffs && req.dryRun {
		// The last planning is the one that decides.
		req.plan = func(input plan.Input) (planned plan.Plan, err error) {
			if planned, err = planOnly(input); err == nil {
				proposed, err = plan.Proposed(input, planned, diffsAfter)
			}
			return planned, err
		}
	}
	result, err := s.land(ctx, grant, req)
	if err == nil && len(proposed) > 0 {
		// The files are compared outside the queue, so that no writer waits for that.
		result.Diffs, err = s.differ(ctx, grant, result.Version, proposed)
	}
	return result, err
}
