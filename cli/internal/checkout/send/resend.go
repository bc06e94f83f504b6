package send

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

const (
	// clockMargin is how far this machine's clock may be from the server's.
	clockMargin = time.Hour
	// keyLifetime is how long the server can be relied on to remember a resend key.
	keyLifetime = 24*time.Hour - clockMargin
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
	mayHaveLanded, safeToResend, err := searchHistory(ctx, client, repo, r, r.isSignedBy(s.hooks.Token()))
	if err != nil {
		return err
	}
	if !safeToResend {
		return s.giveUp(ctx, r)
	}
	result, err := repo.Submit(ctx, r.Submission.toAPI(), bothy.WithKey(r.Key))
	switch {
	case err == nil:
		// The heads are left to the next fetch, since a saved request does not say whether a file was merged in memory.
		s.recordLanding(r, result, true)
		return s.commitLanding(ctx, repo, result)
	case !IsRefusal(err):
		return err
	case mayHaveLanded && !bothy.HasCode(err, bothy.CodeStaleBase) && !bothy.HasCode(err, bothy.CodeConflict):
		// The server may have refused before it looked up the key, as it does for a read-only token.
		return s.giveUp(ctx, r)
	}
	// The edits are still in the files. The next submit meets the same refusal, if it still applies.
	return s.clearPending(nil)
}

// searchHistory looks for versions that could be this submission, going by their message, time and user. A resend is safe if
// the server would recognise the key of each of them. It keeps keys for a day, and separately for each user.
func searchHistory(ctx context.Context, client *bothy.Client, repo *bothy.Repo, r *request, sameToken bool) (mayHaveLanded, safeToResend bool, err error) {
	sent := r.Submission
	identify := sync.OnceValues(func() (models.Identity, error) { return client.Me(ctx) })
	for item, err := range repo.History(ctx, models.ListHistoryParams{SinceVersion: &sent.Base, Limit: new(1000)}) {
		if err != nil {
			return false, false, err
		}
		if strings.TrimSpace(item.Message) != strings.TrimSpace(sent.Message) || item.Time.Before(r.Saved.Add(-clockMargin)) {
			continue
		}
		me, err := identify()
		if err != nil {
			return false, false, err
		}
		if sameToken && item.User != me.Token.User {
			continue
		}
		mayHaveLanded = true
		if item.User != me.Token.User || time.Since(item.Time) > keyLifetime {
			return true, false, nil
		}
	}
	return mayHaveLanded, true, nil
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
