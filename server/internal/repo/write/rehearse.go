package write

import (
	"bytes"
	"context"
	"errors"
	"hash/fnv"
	"io"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/commit"
	"bothy.example/bothy/server/internal/repo/plan"
)

const (
	// maxRehearsals bounds how often a write works on an Office file again, because another write changed it meanwhile.
	maxRehearsals = 8
	fileLocks     = 64
)

// fileTurns has the writes that work on one Office file take turns, since each would otherwise outdate the others' work.
type fileTurns [fileLocks]chan struct{}

func newFileTurns() (turns fileTurns) {
	for i := range turns {
		turns[i] = make(chan struct{}, 1)
	}
	return turns
}

func (t *fileTurns) take(ctx context.Context, repoID, path string) (release func(), _ error) {
	hash := fnv.New32a()
	_, _ = io.WriteString(hash, repoID+path) // A hash never fails.
	turn := t[hash.Sum32()%fileLocks]
	select {
	case turn <- struct{}{}:
		return func() { <-turn }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// rehearseAndPropose does a request's slow planning outside the queue, and then lands it. If the
// planning in the queue still meets work on an Office file, the request leaves the queue to do that.
func (s *Service) rehearseAndPropose(ctx context.Context, req request, staged *staging, write commit.Write) (models.WriteResult, error) {
	for rehearsals := 0; ; rehearsals++ {
		if err := s.rehearse(ctx, req, staged); err != nil {
			return models.WriteResult{}, err
		}
		result, err := s.commits.Propose(ctx, write)
		unrehearsed, ok := errors.AsType[plan.UnrehearsedError](err)
		if !ok {
			return result, err
		} else if rehearsals == maxRehearsals {
			return result, problem.New(problem.Unavailable, "%q keeps changing while this write is merged with it", unrehearsed.Path).
				WithHint("Nothing was changed. Try again shortly.")
		} else if rehearsals > 0 {
			continue
		}
		release, err := s.turns.take(ctx, staged.grant.Repo.ID, unrehearsed.Path)
		if err != nil {
			return result, err
		}
		defer release() //nolint:gocritic // Only the first round gets here.
		req = req.rehearsed()
	}
}

// rehearse returns only the errors of the machine. The planning in the queue meets any other again, and reports it.
func (s *Service) rehearse(ctx context.Context, req request, staged *staging) error {
	if req.rehearse == nil && !req.rehearsesWhole {
		return nil
	}
	var failure error
	run := func(ctx context.Context, view commit.View) {
		input := plan.Input{View: view, Memo: req.memo.For(view.State.Epoch), StoreLFS: func(content []byte) (lfs.Pointer, error) { return lfs.PointerTo(content), nil }}
		if !req.rehearsesWhole {
			req.rehearse(input)
			return
		}
		input.Office = s.officeFor(ctx, req, staged, &failure)
		_, _ = req.plan(input)
	}
	if err := s.commits.Rehearse(ctx, staged.grant, commit.Rehearsal{Needed: req.needsRehearsal, Run: run}); err != nil {
		return err
	}
	return failure
}

// officeFor gives a rehearsal the means to work on Office files. It sets failure to any error that the queue could not meet again.
func (s *Service) officeFor(ctx context.Context, req request, staged *staging, failure *error) *plan.Office {
	open := func(pointer lfs.Pointer) (io.ReadCloser, error) {
		if content, sent := staged.officeFiles[pointer]; sent {
			return io.NopCloser(bytes.NewReader(content)), nil
		}
		// A dry run's holds prove nothing, and naming a hash must not let a caller read past its read paths.
		if staged.named[pointer] && (!staged.holds.Has(pointer) || req.dryRun && staged.grant.Scope() != nil) {
			return nil, office.UnreadableError("its content has not been uploaded")
		}
		content, err := s.lfs.Open(ctx, staged.grant.Repo.ID, pointer)
		if req.dryRun && errors.Is(err, blob.ErrNotFound) {
			return nil, office.UnreadableError("its content has not been uploaded")
		}
		return content, err
	}
	return &plan.Office{
		OpenLFS: open, Fail: func(err error) { *failure = err },
		Do: func(job office.Job) (office.Answer, error) { return s.office(ctx, job) },
		Store: func(content []byte) error {
			_, err := staged.moveToLFS(ctx, content)
			return err
		},
	}
}
