package commit_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/server/internal/repo/commit"
	. "bothy.example/bothy/server/internal/repo/repotest"
)

// dayLater is a ledger whose receipts have all expired.
type dayLater struct{ ledger.Ledger }

func (dayLater) Receipts(context.Context, string, []string) (map[string][]byte, error) {
	return map[string][]byte{}, nil
}

func TestTheJournalKnowsAWriteByItsKey(t *testing.T) {
	ann := NewCell(t)
	send := func(c Cell, key string, change models.Change) models.WriteResult {
		result, err := c.Submit(c.Ctx(), c.Grant, key, models.Submission{Base: new(int64(0)), OnStale: models.OnStaleReplay, Changes: Changes{change}})
		require.NoError(t, err)
		return result
	}
	ask := func(c Cell, query commit.OutcomeQuery) models.Outcome {
		outcome, _, err := c.Outcome(c.Ctx(), c.Grant, query)
		require.NoError(t, err)
		return outcome
	}
	landed := func(result models.WriteResult) models.Outcome {
		return models.Outcome{Status: models.OutcomeStatusLanded, Result: result}
	}
	notLanded := models.Outcome{Status: models.OutcomeStatusNotLanded}

	send(ann, "first", Put("a.md", "text\n"))
	unchanged := send(ann, "unchanged", Put("a.md", "text\n"))
	merged := send(ann, "merged", AppendTo("a.md", "more\n"))
	require.NotEmpty(t, merged.Merged)
	assert.Equal(t, landed(merged), ask(ann, commit.OutcomeQuery{Key: "merged"}))
	assert.Equal(t, landed(unchanged), ask(ann, commit.OutcomeQuery{Key: "unchanged"}))

	later := ann.Replica(func(config *Config) { config.Ledger = dayLater{config.Ledger} })
	merged.Merged = []string{}
	assert.Equal(t, landed(merged), ask(later, commit.OutcomeQuery{Key: "merged", After: 1}))
	assert.Equal(t, notLanded, ask(later, commit.OutcomeQuery{Key: "merged", After: merged.Version}))
	assert.Equal(t, notLanded, ask(later, commit.OutcomeQuery{Key: "never sent", AnyUser: true}))

	bob := later
	bob.Grant.Actor.User, bob.Grant.UserID, bob.Grant.Write = "bob", "u2", false
	assert.Equal(t, notLanded, ask(bob, commit.OutcomeQuery{Key: "merged"}))
	assert.Equal(t, landed(merged), ask(bob, commit.OutcomeQuery{Key: "merged", AnyUser: true}))

	// Format 1 recorded no user ids.
	earlier := ann
	earlier.Grant.Actor.User, earlier.Grant.UserID = "cy", ""
	send(earlier, "old", Put("b.md", "text\n"))
	assert.Equal(t, models.OutcomeStatusUnknown, ask(bob, commit.OutcomeQuery{Key: "old", AnyUser: true}).Status)
}
