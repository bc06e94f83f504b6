package commit

import (
	"context"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/journal"
)

// OutcomeQuery names a write.
type OutcomeQuery struct {
	// Key is the write's Idempotency-Key.
	Key string
	// After is a version that the write came after.
	After int64
	// AnyUser means that the caller may not be who sent it.
	AnyUser bool
}

// Outcome says whether a write has landed by the head, whose version it returns. The journal decides, since receipts expire.
func (s *Service) Outcome(ctx context.Context, grant access.Grant, query OutcomeQuery) (_ models.Outcome, head int64, _ error) {
	r, state, err := s.Open(ctx, grant)
	if err != nil {
		return models.Outcome{}, 0, err
	}
	history := r.Journal.Timeline(state.Version)
	defer history.Close()
	users := map[string]string{}
	if query.AnyUser {
		users = r.Journal.UserIDs()
	}
	users[grant.Actor.User] = grant.UserID
	entry, passedOthers, err := history.FindKey(query.Key, users, query.After)
	if err != nil {
		return models.Outcome{}, 0, err
	}
	key := journal.ResendKey(grant.UserID, query.Key)
	if entry != nil {
		key = entry.Resend.Key
	}
	stored, err := s.config.Ledger.Receipts(ctx, r.ID, []string{key})
	if err != nil {
		return models.Outcome{}, 0, problem.Outage("the ledger", err)
	}
	// A receipt says more than the journal, and is the only record of a write that changed nothing.
	first, err := decodeReceipt(stored[key])
	if err == nil {
		first, err = first.in(history)
	}
	version, scope := first.Result.Version, grant.Scope()
	inHistory := err == nil && version >= query.After && version <= state.Version && history.Tree(version).String() == first.Result.Tree
	switch {
	case inHistory && (entry != nil && entry.Version == version || entry == nil && !first.Result.Changed):
		return models.Outcome{Status: models.OutcomeStatusLanded, Result: shownResult(first.resultFor(scope), history, scope)}, state.Version, nil
	case entry != nil:
		return models.Outcome{Status: models.OutcomeStatusLanded, Result: shownResult(resultOf(*entry).toAPI(), history, scope)}, state.Version, nil
	case query.AnyUser && passedOthers:
		return models.Outcome{Status: models.OutcomeStatusUnknown}, state.Version, nil
	}
	return models.Outcome{Status: models.OutcomeStatusNotLanded}, state.Version, nil
}

// resultOf rebuilds as much of a write's result as the journal knows.
func resultOf(entry journal.Entry) storedResult {
	return storedResult{Version: entry.Version, Commit: entry.Commit.String(), Tree: entry.Tree.String(), Changed: true, Merged: []string{}}
}
