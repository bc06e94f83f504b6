package checkout

import (
	"context"
	"errors"

	"bothy.example/bothy/cli/internal/checkout/state"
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
	if _, unknown := errors.AsType[*bothy.OutcomeUnknownError](err); unknown {
		return false, err
	} else if err != nil && ctx.Err() != nil {
		return false, s.unsettled(r, err)
	}
	if err != nil {
		return false, s.abandon(err)
	}
	return more, s.landed(ctx, repo, r, result, false)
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
	// A file that was merged in memory was not sent as its base is, and a saved request does not say whether one was.
	if result.Verbatim && !r.merged && !resent {
		c.acceptOwn(r, result)
	}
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

// acceptOwn saves a fetch when the new version is known to be the checkout's, with just what was sent.
func (c *Checkout) acceptOwn(r *request, result models.WriteResult) {
	var arrivals []arrival
	for path, after := range r.Sent {
		arrivals = append(arrivals, arrival{path: path, blob: after.Base})
	}
	c.state.Version, c.state.Tree = result.Version, result.Tree
	c.moveHeads(arrivals)
}
