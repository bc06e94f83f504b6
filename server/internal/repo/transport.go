package repo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

const (
	maxGitProcesses = 64
	// Packs that weigh more than heavyPushBytes take turns, or Git's processes could hold gigabytes.
	maxHeavyPushes, heavyPushBytes = 4, 8 << 20
	gitSlotPatience                = 30 * time.Second

	maxPushCommits      = 10_000
	maxPushMessageBytes = 64 << 20
	// maxPushChanges is counted before each commit, so it never refuses a single one.
	maxPushChanges = 100_000
	// rechecksPerChange is how many files under changed attributes count as one changed path.
	rechecksPerChange = 10
	maxMessageBytes   = 64 << 10

	pushInParts  = "Push them in parts, oldest first."
	rebaseAdvice = "Run `git pull --rebase`, then push again."
)

// Push is a client's request to move the branch.
type Push struct {
	Old, New        gitstore.ID
	Pack            io.Reader
	AllowMassDelete bool
}

// Fetch runs one step of a clone or fetch. With no request, it advertises the branch.
func (s *Service) Fetch(ctx context.Context, grant access.Grant, protocol string, request io.Reader, reply io.Writer) error {
	r, _, err := s.openFor(ctx, grant)
	if err != nil {
		return err
	}
	return s.gitSlots.run(ctx, func() error { return s.git.UploadPack(ctx, r.store, protocol, request, reply) })
}

// Push lands each pushed commit as a version, or none of them.
func (s *Service) Push(ctx context.Context, grant access.Grant, push Push) (result models.WriteResult, err error) {
	defer s.metrics.observe("push", time.Now(), &err)
	if err := grant.CheckWrite(); err != nil {
		return result, err
	}
	r, state, err := s.openFor(ctx, grant)
	if err != nil {
		return result, err
	}
	if state.Commit != push.Old {
		return result, stalePush(state)
	}
	quarantine, err := r.store.Receive(push.Pack)
	if err == nil {
		defer quarantine.Discard()
		turn := s.gitSlots
		if quarantine.Weight > heavyPushBytes {
			turn = s.heavySlots
		}
		err = turn.run(ctx, func() error { return s.git.Index(ctx, quarantine) })
	}
	if refused, ok := errors.AsType[*gitstore.PackError](err); ok {
		return result, contract.Refusal(models.Violation{Rule: "pack", Message: refused.Error(),
			Fix: "Keep large files in LFS (`git lfs migrate import --above=4MB`), push fewer commits at once, and check them with `git fsck --strict`."})
	} else if err != nil {
		return result, err
	}
	return r.write(ctx, &job{grant: grant, apply: func(ctx context.Context, b *batch, j *job) (models.WriteResult, error) {
		if b.state.Commit != push.Old {
			return models.WriteResult{}, stalePush(b.state)
		}
		b.draft.Include(quarantine)
		steps, err := b.pushedSteps(push.New)
		if err == nil && len(steps) > 0 {
			_, err = b.accept(ctx, j, proposal{steps: steps, allowMassDelete: push.AllowMassDelete})
		}
		return b.result(len(steps) > 0), err
	}})
}

// pushedSteps walks from the pushed commit down to the head.
func (b *batch) pushedSteps(tip gitstore.ID) ([]step, error) {
	var steps []step
	for id, messageBytes := tip, 0; id != b.state.Commit; {
		// A client sends every commit that the head does not reach.
		if !b.draft.Sent(id) {
			return nil, contract.Refusal(models.Violation{Rule: "force_push", Fix: rebaseAdvice + " To take something back, add a commit that does so.",
				Message: fmt.Sprintf("the push does not build on the head (version %d), and history is never rewritten", b.state.Version)})
		}
		commit, err := b.draft.Commit(id)
		switch messageBytes += len(commit.Message); {
		case errors.Is(err, gitstore.ErrNotFound), errors.Is(err, gitstore.ErrTooLarge):
			return nil, contract.Refusal(models.Violation{Rule: "pack", Message: err.Error(), Fix: "Push an ordinary commit."})
		case err != nil:
			return nil, err
		case len(commit.Parents) > 1:
			return nil, contract.Refusal(models.Violation{Rule: "merge_commit", Commit: id.String(), Message: "the push has a merge commit, and history is one line", Fix: rebaseAdvice})
		case len(steps) == maxPushCommits:
			return nil, problem.New(problem.TooLarge, "the push has more than %d commits", maxPushCommits).WithHint(pushInParts)
		case messageBytes > maxPushMessageBytes:
			return nil, problem.New(problem.TooLarge, "the push has more than %d MiB of commit messages", maxPushMessageBytes>>20).WithHint(pushInParts)
		}
		steps = append(steps, step{tree: commit.Tree, pushed: id, message: commit.Message[:min(len(commit.Message), maxMessageBytes)]})
		id = commit.Parent()
	}
	slices.Reverse(steps)
	return steps, nil
}

func stalePush(state State) error {
	return problem.New(problem.StaleBase, "someone else wrote first: the head is now version %d", state.Version).
		WithHint(rebaseAdvice).WithFacts(models.Problem{Head: new(state.Summary())})
}

// slots bounds the Git processes that run at once.
type slots chan struct{}

func (s slots) run(ctx context.Context, git func() error) error {
	select {
	case s <- struct{}{}:
		defer func() { <-s }()
		return git()
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(gitSlotPatience):
		return problem.New(problem.Overloaded, "%d Git transfers are under way already", cap(s)).WithHint("Try again shortly.")
	}
}
