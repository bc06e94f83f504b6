package repo

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/journal"
	"bothy.example/bothy/server/internal/repo/plan"
)

// request is a write whose commit the service makes.
type request struct {
	// body is what the caller sent, which a resend must match.
	body any
	key  string
	// prepare does the slow work that need not hold up other writers.
	prepare func(context.Context, *job) error
	plan    func(plan.Site) (plan.Plan, error)

	// base is set if every change was made on that one version.
	base            *int64
	message         string
	authoredAt      *time.Time
	allowMassDelete bool
	dryRun          bool
	rollback        *journal.Rollback
}

// Submit lands changes as one version. Key is the caller's Idempotency-Key, if any.
func (s *Service) Submit(ctx context.Context, grant access.Grant, key string, submission models.Submission) (models.WriteResult, error) {
	prepared := submission
	return s.request(ctx, grant, request{
		body: submission, key: key, base: soleBase(submission), message: submission.Message, authoredAt: submission.AuthoredAt, allowMassDelete: submission.AllowMassDelete,
		prepare: func(ctx context.Context, j *job) (err error) {
			if err := plan.Validate(submission); err != nil {
				return err
			}
			prepared.Changes, err = s.stageLargeFiles(ctx, j, submission.Changes)
			return err
		},
		plan: func(site plan.Site) (plan.Plan, error) {
			if err := CheckIdentity(grant.Repo, site.Head, submission.RepoID); err != nil {
				return plan.Plan{}, err
			}
			return plan.Submit(site, prepared)
		},
	})
}

func soleBase(submission models.Submission) *int64 {
	if slices.ContainsFunc(submission.Changes, func(change models.Change) bool { return change.Base != nil }) {
		return nil
	}
	return submission.Base
}

// CheckIdentity refuses a client that knows another repository under this name.
func CheckIdentity(repo access.Repo, head journal.Head, repoID string) error {
	if repoID != "" && repoID != repo.ID {
		return head.HistoryChanged("%s/%s is not the repository that was read: the name has been used again", repo.Project, repo.Name)
	}
	return nil
}

// Restore makes files what they were in a version, as a new version.
func (s *Service) Restore(ctx context.Context, grant access.Grant, key string, restore models.RestoreRequest) (models.WriteResult, error) {
	what := "everything"
	if len(restore.Paths) == 1 {
		what = restore.Paths[0]
	} else if len(restore.Paths) > 1 {
		what = fmt.Sprintf("%d paths", len(restore.Paths))
	}
	return s.request(ctx, grant, request{
		body: restore, key: key, message: cmp.Or(restore.Message, fmt.Sprintf("Restore %s to version %d", what, restore.Version)),
		allowMassDelete: restore.AllowMassDelete, dryRun: restore.DryRun, rollback: &journal.Rollback{},
		plan: func(site plan.Site) (plan.Plan, error) { return plan.Restore(site, restore) },
	})
}

// Revert takes back one version and keeps later edits.
func (s *Service) Revert(ctx context.Context, grant access.Grant, key string, revert models.RevertRequest) (models.WriteResult, error) {
	return s.request(ctx, grant, request{
		body: revert, key: key, message: cmp.Or(revert.Message, fmt.Sprintf("Revert version %d", revert.Version)),
		allowMassDelete: true, dryRun: revert.DryRun, rollback: &journal.Rollback{Version: revert.Version},
		plan: func(site plan.Site) (plan.Plan, error) { return plan.Revert(site, revert) },
	})
}

// Undo takes back one agent run and keeps everyone else's edits.
func (s *Service) Undo(ctx context.Context, grant access.Grant, key string, undo models.UndoRequest) (models.WriteResult, error) {
	return s.request(ctx, grant, request{
		body: undo, key: key, message: cmp.Or(undo.Message, "Undo run "+undo.Run),
		allowMassDelete: true, dryRun: undo.DryRun, rollback: &journal.Rollback{Run: undo.Run, User: undo.User},
		plan: func(site plan.Site) (plan.Plan, error) { return plan.Undo(site, undo) },
	})
}

// PatchContract changes the contract for later writes.
func (s *Service) PatchContract(ctx context.Context, grant access.Grant, patch models.ContractPatch) (state State, err error) {
	if err := grant.CheckOwn(); err != nil {
		return state, err
	}
	_, err = s.repository(grant.Repo.ID).write(ctx, &job{grant: grant, apply: func(_ context.Context, b *batch, _ *job) (models.WriteResult, error) {
		patched, err := b.state.Contract.Patched(patch)
		if err == nil {
			b.setContract(patched)
		}
		state = b.state
		return models.WriteResult{}, err
	}})
	return state, err
}

func (s *Service) request(ctx context.Context, grant access.Grant, req request) (result models.WriteResult, err error) {
	defer s.metrics.observe("rest", time.Now(), &err)
	if err := grant.CheckWrite(); err != nil {
		return result, err
	}
	r, j := s.repository(grant.Repo.ID), &job{grant: grant, apply: req.apply}
	if j.resend, err = newResend(grant, req.key, req.body); err != nil {
		return result, err
	}
	if req.prepare != nil {
		if err := req.prepare(ctx, j); err != nil {
			return result, err
		}
	}
	return r.write(ctx, j)
}

func (req request) apply(ctx context.Context, b *batch, j *job) (models.WriteResult, error) {
	planned, err := req.plan(plan.Site{
		Head: b.state.Head, Contract: b.state.Contract, History: b.history, Draft: b.draft, Attributes: b.attributes,
		StoreLFS: func(content []byte) (lfs.Pointer, error) { return b.storeContent(ctx, j, content) },
	})
	if err != nil {
		return models.WriteResult{}, err
	}
	var changes []journal.Change
	changed := planned.Tree != b.state.Tree
	if changed {
		changes, err = b.accept(ctx, j, proposal{
			steps:           []step{{tree: planned.Tree, message: req.message, authoredAt: req.authoredAt, moved: planned.Moved, rollback: req.rollback, resend: j.resend}},
			allowMassDelete: req.allowMassDelete, dryRun: req.dryRun,
		})
	}
	result := b.result(changed)
	result.Merged, result.Skipped, result.DryRun = append(result.Merged, planned.Merged...), planned.Skipped, req.dryRun
	result.Verbatim = changed && req.base != nil && *req.base == result.Version-1 && !j.converted && !slices.ContainsFunc(changes, touchesAttributes)
	if req.rollback != nil {
		result.Changes = journal.PathChanges(changes)
	}
	return result, err
}

func touchesAttributes(change journal.Change) bool {
	return path.Base(change.Path) == contract.AttributesFile || path.Base(change.From) == contract.AttributesFile
}

func (b *batch) result(changed bool) models.WriteResult {
	return models.WriteResult{
		Version: b.state.Version, Commit: b.state.Commit.String(), Tree: b.state.Tree.String(), Changed: changed, Merged: []string{},
		CompactionNeeded: compactionNeeded(b.state, b.history),
	}
}
