package write

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"syscall"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/commit"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

const (
	maxPushCommits      = 10_000
	maxPushMessageBytes = 64 << 20
	maxMessageBytes     = 64 << 10

	rebaseAdvice = "Run `git pull --rebase`, then push again."
)

// Push is a Git client's request to move the branch.
type Push struct {
	Old, New        gitstore.ID
	Pack            io.Reader
	AllowMassDelete bool
}

// Push lands each pushed commit as a version, or none of them.
func (s *Service) Push(ctx context.Context, grant access.Grant, push Push) (result models.WriteResult, err error) {
	defer s.metrics.observe("push", time.Now(), &err)
	if err := cmp.Or(grant.CheckGit(), grant.CheckWrite()); err != nil {
		return result, err
	}
	r, state, err := s.commits.Open(ctx, grant)
	if err != nil {
		return result, err
	}
	if state.Commit != push.Old {
		return result, stalePush(state)
	}
	// Git makes a copy of the pack when it indexes it.
	stream := s.disk.Limit(push.Pack, 2)
	pack, err := r.Store.Receive(stream)
	if err == nil {
		defer pack.Discard()
		err = s.repos.IndexPack(ctx, r, pack)
	}
	if stream.Refusal != nil || errors.Is(err, syscall.ENOSPC) {
		return result, problem.DiskFull(err)
	}
	if refused, ok := errors.AsType[*gitstore.PackError](err); ok {
		return result, contract.Refusal(models.Violation{Rule: "pack", Message: refused.Error(),
			Fix: "Keep large files in LFS (`git lfs migrate import --above=4MB`), push fewer commits at once, and check them with `git fsck --strict`."})
	} else if err != nil {
		return result, err
	}
	return s.commits.Propose(ctx, commit.Write{Grant: grant, Holds: s.lfs.NewHolds(r.ID), Pack: pack, Plan: push.propose})
}

// propose walks from the pushed commit down to the head, and makes a step of each commit.
func (p Push) propose(_ context.Context, view commit.View) (commit.Proposal, error) {
	proposal := commit.Proposal{AllowMassDelete: p.AllowMassDelete}
	if view.State.Commit != p.Old {
		return proposal, stalePush(view.State)
	}
	messageBytes := 0
	for id := p.New; id != view.State.Commit; {
		// A client sends every commit that is not an ancestor of the head, so this commit is an older one.
		if !view.Scratch.Sent(id) {
			return proposal, contract.Refusal(models.Violation{Rule: "force_push", Fix: rebaseAdvice + " To take something back, add a commit that does so.",
				Message: fmt.Sprintf("the push does not build on the head (version %d), and history is never rewritten", view.State.Version)})
		}
		pushed, err := view.Objects.Commit(id)
		messageBytes += len(pushed.Message)
		switch {
		case errors.Is(err, gitstore.ErrNotFound), errors.Is(err, gitstore.ErrTooLarge):
			return proposal, contract.Refusal(models.Violation{Rule: "pack", Message: err.Error(), Fix: "Push an ordinary commit."})
		case err != nil:
			return proposal, err
		case len(pushed.Parents) > 1:
			return proposal, contract.Refusal(models.Violation{Rule: "merge_commit", Commit: id.String(), Message: "the push has a merge commit, and history is one line", Fix: rebaseAdvice})
		case len(proposal.Steps) == maxPushCommits:
			return proposal, problem.New(problem.TooLarge, "the push has more than %d commits", maxPushCommits).WithHint(commit.PushInParts)
		case messageBytes > maxPushMessageBytes:
			return proposal, problem.New(problem.TooLarge, "the push has more than %d MiB of commit messages", maxPushMessageBytes>>20).WithHint(commit.PushInParts)
		}
		proposal.Steps = append(proposal.Steps, commit.Step{Tree: pushed.Tree, Pushed: id, Message: pushed.Message[:min(len(pushed.Message), maxMessageBytes)]})
		id = pushed.Parent()
	}
	slices.Reverse(proposal.Steps)
	return proposal, nil
}

func stalePush(state repo.State) error {
	return problem.New(problem.StaleBase, "someone else wrote first: the head is now version %d", state.Version).
		WithHint(rebaseAdvice).WithFacts(models.Problem{Head: new(state.Summary())})
}
