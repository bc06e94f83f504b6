package checkout

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"

	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

// sendSome sends as many edits as one request holds, and says whether there are more.
func (s *submit) sendSome(ctx context.Context, edits []*state.Entry) (more bool, err error) {
	repo, err := s.repo()
	if err != nil {
		return false, err
	}
	r, more, err := s.build(edits)
	if err != nil || len(r.Changes) == 0 {
		return false, err
	}
	if len(r.uploads) > 0 {
		progress, finish := s.progress("Uploading")
		err := repo.Upload(ctx, r.uploads, progress)
		if finish(); err != nil {
			return false, err
		}
		s.reach(StageUploaded)
	}
	if err := s.save(r); err != nil {
		return false, s.abandon(err)
	}
	s.reach(StageSaved)
	result, err := repo.Submit(ctx, r.Submission, bothy.WithKey(r.Key))
	if _, unknown := errors.AsType[*bothy.OutcomeUnknownError](err); unknown || err != nil && ctx.Err() != nil {
		return false, err
	}
	if err != nil {
		return false, s.abandon(err)
	}
	return more, s.landed(ctx, repo, r, result, false)
}

// save keeps the request and its key, so that whoever comes next can learn its outcome by sending it again.
func (c *Checkout) save(r *request) error {
	r.Key = rand.Text()
	encoded, err := json.Marshal(r)
	if err != nil {
		return err
	}
	if c.state.Pending, err = c.state.Add(worktree.Describe(encoded, worktree.Regular), encoded); err != nil {
		return err
	}
	return c.state.CommitDurably()
}

// abandon forgets the saved request, and returns the refusal of it.
func (c *Checkout) abandon(refusal error) error {
	c.state.Pending = state.Blob{}
	if err := c.state.Commit(); err != nil {
		return err
	}
	return c.explainHistory(refusal)
}

func (c *Checkout) landed(ctx context.Context, repo *bothy.Repo, r *request, result models.WriteResult, resent bool) error {
	c.reach(StageSent)
	c.report.Landings = append(c.report.Landings, Landing{
		Version: result.Version, Commit: result.Commit, Changed: result.Changed, Changes: r.Changes, Merged: result.Merged, Resent: resent,
	})
	for path, after := range r.Sent {
		c.state.Edit(path).Standing = after
	}
	c.state.Pending, c.state.Landed, c.state.LandedTree = state.Blob{}, result.Version, result.Tree
	if err := c.state.Commit(); err != nil {
		return err
	}
	c.reach(StageLanded)
	if result.CompactionNeeded {
		// The server checks for itself too, so a failure here is no loss.
		_, _ = repo.StartCompaction(ctx)
	}
	return nil
}
