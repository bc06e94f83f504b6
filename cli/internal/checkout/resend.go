package checkout

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

// keyLifetime is how long the server is counted on to know a key: a day, less a margin for clocks.
const keyLifetime = 23 * time.Hour

// catchUp finishes with the server whatever an earlier command began. Usually there is nothing.
func (c *Checkout) catchUp(ctx context.Context) error {
	if err := c.resend(ctx); err != nil || c.caughtUp() && c.state.Tree != "" {
		return err
	}
	return c.follow(ctx)
}

// resend settles a request that an earlier command left. Until then, merging
// the head could take the user's own lines for someone else's.
func (c *Checkout) resend(ctx context.Context) error {
	if !c.state.Pending.Exists() {
		return nil
	}
	r, err := c.load()
	if err != nil {
		return err
	}
	// The command that saved it may have died before it was durable.
	if err := c.state.CommitDurably(); err != nil {
		return err
	}
	err = c.settle(ctx, r)
	if _, down := errors.AsType[*bothy.UnreachableError](err); down || bothy.HasCode(err, bothy.CodeUnavailable) || bothy.HasCode(err, bothy.CodeOverloaded) {
		return c.unsettled(r, err)
	}
	return err
}

// unsettled is the failure of a request that stays saved, for the next command to send.
func (c *Checkout) unsettled(r *request, cause error) error {
	server, _ := url.Parse(c.client.URL()) // The client has checked it.
	return &bothy.OutcomeUnknownError{Host: server.Host, Key: r.Key, Err: cause}
}

func (c *Checkout) settle(ctx context.Context, r *request) error {
	repo, err := c.repo()
	if err != nil {
		return err
	}
	suspected, keyServes, err := c.searchHistory(ctx, repo, r.Submission)
	if err != nil {
		return err
	}
	if !keyServes {
		return c.giveUp(ctx, r)
	}
	result, err := repo.Submit(ctx, r.Submission, bothy.WithKey(r.Key))
	switch {
	case err == nil:
		return c.landed(ctx, repo, r, result, true)
	case !isRefusal(err):
		return err
	case suspected:
		// The refusal may have come before the server looked for the key, as a read-only token's does.
		return c.giveUp(ctx, r)
	}
	// The work is still in the files. The next submit meets the same refusal, if it still applies.
	return c.abandon(nil)
}

// searchHistory reports whether any version may be this submission, and whether the server would
// know the key of each such. It keeps keys for a day, and apart for each user.
func (c *Checkout) searchHistory(ctx context.Context, repo *bothy.Repo, submission models.Submission) (suspected, keyServes bool, err error) {
	var me models.Identity
	for item, err := range repo.History(ctx, models.ListHistoryParams{SinceVersion: submission.Base, Limit: new(1000)}) {
		if err != nil {
			return false, false, err
		}
		if strings.TrimSpace(item.Message) != strings.TrimSpace(submission.Message) {
			continue
		}
		if !suspected {
			if me, err = c.client.Me(ctx); err != nil {
				return false, false, err
			}
		}
		if suspected = true; item.User != me.Token.User || time.Since(item.Time) > keyLifetime {
			return true, false, nil
		}
	}
	return suspected, true, nil
}

// giveUp forgets a request that may have landed. Its files count as unsent, and are merged
// with the head here, where lines that both have are one change or a conflict.
func (c *Checkout) giveUp(ctx context.Context, r *request) error {
	if err := c.fetch(ctx); err != nil {
		return err
	}
	for path := range r.Sent {
		if c.state.Entry(path).Behind() {
			c.state.Edit(path).MayOverlap = true
		}
	}
	return c.abandon(nil)
}

// isRefusal reports whether the same request would fail again, however long one waited.
func isRefusal(err error) bool {
	problem, ok := errors.AsType[*bothy.Problem](err)
	return ok && problem.Status < http.StatusInternalServerError &&
		!slices.Contains([]int{http.StatusUnauthorized, http.StatusNotFound, http.StatusTooManyRequests}, problem.Status)
}
