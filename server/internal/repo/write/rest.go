package write

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/repo/commit"
	"bothy.example/bothy/server/internal/repo/journal"
	"bothy.example/bothy/server/internal/repo/lfsstore"
	"bothy.example/bothy/server/internal/repo/plan"
	"bothy.example/bothy/server/internal/repo/secrets"
)

// request is a REST write, whose commit the service makes.
type request struct {
	// key is the caller's Idempotency-Key, and body is what a resend with that key must match.
	key  string
	body resendBody
	// prepare does the slow work, before the write joins the queue.
	prepare func(context.Context, *staging) error
	plan    func(plan.Input) (plan.Plan, error)
	// rehearse is set if planning is slow. It fills the memo before the write joins the queue.
	rehearse func(plan.Input)
	// rehearsesWhole has the whole request planned there instead, with the means to open Office files.
	rehearsesWhole bool
	// needsRehearsal, if set, spares a request that has nothing to merge the wait for a turn.
	needsRehearsal func(*journal.Timeline) bool
	memo           *plan.Memo

	// base is set if every change was made on that one version.
	base            *int64
	message         string
	authoredAt      *time.Time
	allowMassDelete bool
	dryRun          bool
}

// staging is what one request has gathered on its way to the queue.
type staging struct {
	grant   access.Grant
	holds   *lfsstore.Holds
	scanner *secrets.Scanner
	// bytes is the memory that the request holds while it waits.
	bytes int
	// movedToLFS is set once content that came inline has been stored as an LFS object.
	movedToLFS bool
	// named has the objects that the request gives by their hash, and officeFiles the Office files that it carries.
	named       map[lfs.Pointer]bool
	officeFiles map[lfs.Pointer][]byte
}

func (s *staging) moveToLFS(ctx context.Context, content []byte) (lfs.Pointer, error) {
	pointer := lfs.PointerTo(content)
	s.movedToLFS = true
	if _, err := s.holds.Scan(s.scanner, pointer, bytes.NewReader(content)); err != nil {
		return pointer, err
	}
	return pointer, s.holds.Put(ctx, pointer, bytes.NewReader(content))
}

// Submit lands changes as one version. Key is the caller's Idempotency-Key, if any.
func (s *Service) Submit(ctx context.Context, grant access.Grant, key string, submission models.Submission) (models.WriteResult, error) {
	if submission.DryRun {
		key = "" // A dry run is judged afresh, even if a real submit has used its key.
	}
	prepared := submission
	var rehearse func(plan.Input)
	if plan.MayMergeSlowly(submission) {
		rehearse = func(input plan.Input) { plan.RehearseSubmit(input, prepared) }
	}
	return s.land(ctx, grant, request{
		rehearse: rehearse, needsRehearsal: func(history *journal.Timeline) bool { return hasStalePut(submission, history) },
		key: key, body: submissionBody(submission), base: soleBase(submission),
		message: submission.Message, authoredAt: submission.AuthoredAt, allowMassDelete: submission.AllowMassDelete, dryRun: submission.DryRun,
		prepare: func(ctx context.Context, staged *staging) (err error) {
			if submission.DryRun {
				staged.holds = lfsstore.DryRunHolds()
			}
			staged.holds.Uploader = s.uploader(grant)
			if err := cmp.Or(plan.Validate(submission), checkScope(grant, submission)); err != nil {
				return err
			}
			prepared.Changes, err = s.stageLargeFiles(ctx, staged, submission)
			return err
		},
		plan: func(input plan.Input) (plan.Plan, error) {
			if err := input.State.CheckIdentity(grant.Repo, submission.RepoID); err != nil {
				return plan.Plan{}, err
			}
			return plan.Submit(input, prepared)
		},
	})
}

func hasStalePut(submission models.Submission, history *journal.Timeline) bool {
	return slices.ContainsFunc(submission.Changes, func(change models.Change) bool {
		base := cmp.Or(change.Base, submission.Base)
		return change.Op == models.ChangeOpPut && base != nil && (change.BaseText != nil || history.LastChange(change.Path, history.Last()) > *base)
	})
}

func soleBase(submission models.Submission) *int64 {
	if slices.ContainsFunc(submission.Changes, func(change models.Change) bool { return change.Base != nil || change.BaseText != nil }) {
		return nil
	}
	return submission.Base
}

// rehearsed has a request planned in full before it joins the queue. Only the planning in the queue decides its outcome.
func (req request) rehearsed() request {
	req.rehearsesWhole, req.needsRehearsal = true, nil
	return req
}

func (s *Service) land(ctx context.Context, grant access.Grant, req request) (result models.WriteResult, err error) {
	defer s.metrics.observe("rest", time.Now(), &err)
	if err := grant.CheckWrite(); err != nil {
		return result, err
	}
	resend, err := newResend(grant, req.key, req.body)
	if err != nil {
		return result, err
	}
	req.body = resendBody{} // That of a large submit takes much memory.
	staged := &staging{grant: grant, holds: s.lfs.NewHolds(grant.Repo.ID), scanner: s.commits.Scanner, named: map[lfs.Pointer]bool{}, officeFiles: map[lfs.Pointer][]byte{}}
	staged.holds.Uploader.Claimant = s.claimant(grant)
	if req.prepare != nil {
		if err := req.prepare(ctx, staged); err != nil {
			return result, err
		}
	}
	req.memo = plan.NewMemo()
	return s.rehearseAndPropose(ctx, req, staged, commit.Write{
		Grant: grant, Resend: resend, Bytes: staged.bytes, Holds: staged.holds,
		Plan: func(ctx context.Context, view commit.View) (commit.Proposal, error) {
			return req.propose(ctx, view, staged)
		},
	})
}

func (req request) propose(ctx context.Context, view commit.View, staged *staging) (commit.Proposal, error) {
	planned, err := req.plan(plan.Input{View: view, Memo: req.memo.For(view.State.Epoch), StoreLFS: func(content []byte) (lfs.Pointer, error) { return staged.moveToLFS(ctx, content) }})
	if err != nil {
		return commit.Proposal{}, err
	}
	proposal := commit.Proposal{AllowMassDelete: req.allowMassDelete, DryRun: req.dryRun, Report: models.WriteResult{
		Merged: planned.Merged, KeptBoth: planned.KeptBoth, Skipped: planned.Skipped, LeftInPlace: planned.LeftInPlace,
		Verbatim: req.base != nil && *req.base == view.State.Version && !staged.movedToLFS && !req.dryRun,
	}}
	if planned.Tree != view.State.Tree || planned.Rollback != nil {
		proposal.Steps = []commit.Step{{Tree: planned.Tree, Message: req.message, AuthoredAt: req.authoredAt, Moved: planned.Moved, Rollback: planned.Rollback}}
	}
	return proposal, nil
}
