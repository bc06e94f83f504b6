package send

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

// Resend learns the outcome of a request that an earlier command saved, if there is one. It must come
// before any merge with the head, which could otherwise take the user's own lines for someone else's.
func (s *Sender) Resend(ctx context.Context) error {
	if !s.store.Pending.Exists() {
		return nil
	}
	r, err := loadRequest(s.store)
	if err != nil {
		return err
	}
	// The command that saved the request may have been killed before its fsync.
	if err := s.store.CommitDurably(); err != nil {
		return err
	}
	client, err := s.connect()
	if err != nil {
		return err
	}
	err = s.resend(ctx, client, r)
	if _, down := errors.AsType[*bothy.UnreachableError](err); down || bothy.HasCode(err, bothy.CodeUnavailable) || bothy.HasCode(err, bothy.CodeOverloaded) {
		return outcomeUnknown(client, r, err)
	}
	return err
}

// outcomeUnknown is the error for a request that stays saved, for the next command to resend.
func outcomeUnknown(client *bothy.Client, r *request, cause error) error {
	server, _ := url.Parse(client.URL()) // The client has checked it.
	return &bothy.OutcomeUnknownError{Host: server.Host, Key: r.Key, Err: cause}
}

func (s *Sender) resend(ctx context.Context, client *bothy.Client, r *request) error {
	repo := client.Repo(s.store.Project, s.store.Repo)
	// The server recognises a resend only for a day, and only from the same user, so it is asked first.
	outcome, err := repo.Outcome(ctx, models.GetOutcomeParams{Key: r.Key, SinceVersion: &r.Submission.Base, AnyUser: new(!r.isSignedBy(s.hooks.Token()))})
	if err != nil {
		return err
	}
	var result models.WriteResult
	switch outcome.Status {
	case models.OutcomeStatusLanded:
		result = outcome.Result
	case models.OutcomeStatusNotLanded:
		result, err = r.submit(ctx, repo, s.store)
	default:
		return s.giveUp(ctx, r)
	}
	if IsRefusal(err) {
		// The edits are still in the files. The next submit meets the same refusal, if it still applies.
		s.refusedReads = r.Submission.Reads
		return s.clearPending(nil)
	} else if err != nil {
		return err
	}
	// The heads are left to the next fetch, since a saved request does not say whether a file was merged in memory.
	s.recordLanding(r, result, true)
	return s.commitLanding(ctx, repo, result)
}

// giveUp forgets a request that may have landed. Its files count as unsent and are merged with
// the head locally, where lines that both sides added become one change or a conflict.
func (s *Sender) giveUp(ctx context.Context, r *request) error {
	if err := s.fetcher.Fetch(ctx); err != nil {
		return err
	}
	for path := range r.After {
		if s.store.Entry(path).Behind() {
			s.store.Edit(path).MayOverlap = true
		}
	}
	return s.clearPending(nil)
}

// IsRefusal reports whether the same request would fail again, however long one waited.
func IsRefusal(err error) bool {
	problem, ok := errors.AsType[*bothy.Problem](err)
	return ok && problem.Status < http.StatusInternalServerError &&
		!slices.Contains([]int{http.StatusUnauthorized, http.StatusNotFound, http.StatusTooManyRequests}, problem.Status)
}
