package cell_test

import (
	"net/http"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv/dynamo"
	"bothy.example/bothy/tests/harness"
	"bothy.example/bothy/tests/journeys"
)

func newDynamoCell(t testing.TB) (*cell, *dynamo.Server) {
	table := dynamo.Start(t)
	return newCell(t, table.Flags()...), table
}

func TestJourneysOnDynamoDB(t *testing.T) {
	journeys.Run(t, func(t testing.TB) journeys.Deployment {
		c, table := newDynamoCell(t)
		table.Inject(dynamo.Sometimes(1, 30))
		c.start(2)
		return journeys.Deployment{URL: c.front.URL, AdminToken: c.replicas[0].AdminToken(), Servers: c.replicas}
	})
}

func TestABackupMovesACellToDynamoDB(t *testing.T) {
	t.Parallel()
	old := newCell(t).start(1)
	admin := old.createAcme()
	admin.Header.Set("Idempotency-Key", "once")
	first := submit(admin, "acme", appendLine("a.md", "before the move")).Want(http.StatusOK)
	before := history(admin, "acme")
	backup := filepath.Join(t.TempDir(), "backup")
	runBothyd(t, old.options, 0, "backup", backup)
	c, table := newDynamoCell(t)

	runBothyd(t, c.options, 0, "restore", backup)

	moved := c.start(2).replicas[1].As(admin.Token)
	require.Equal(t, before, history(moved, "acme"))
	submit(moved, "acme", appendLine("a.md", "after the move")).Want(http.StatusOK)
	moved.Header.Set("Idempotency-Key", "once")
	require.JSONEq(t, string(first.Body), string(submit(moved, "acme", appendLine("a.md", "before the move")).Want(http.StatusOK).Body))
	require.Equal(t, "before the move\nafter the move\n", read(moved, "acme", "a.md"))
	require.Empty(t, c.redisClient().Keys(t.Context(), "*:ledger:*").Val())
	runBothyd(t, c.options, 0, "check")

	// Each of these would start a second history.
	old.options.Flags = append(old.options.Flags, table.Flags()...)
	require.Contains(t, runBothyd(t, old.options, 1, "serve"), `is "redis", but these flags make it "dynamodb"`)
	require.Contains(t, runBothyd(t, newCell(t, table.Flags()...).options, 1, "restore", backup), "in this DynamoDB table has its repositories in another folder")
	c.options.Env = append(c.options.Env, "AWS_REGION=eu-west-1")
	require.Contains(t, runBothyd(t, c.options, 1, "check"), "arn:aws:dynamodb:eu-west-1")
	require.Contains(t, runBothyd(t, harness.Options{Data: t.TempDir(), Flags: table.Flags()}, 1, "serve"), "needs --redis")
}

func TestACellOutlivesAnOutageAndTheLossOfItsTable(t *testing.T) {
	t.Parallel()
	c, table := newDynamoCell(t)
	admin := c.start(1).createAcme()
	submit(admin, "acme", appendLine("a.md", "one")).Want(http.StatusOK)

	table.Inject(func(string) dynamo.Fault { return dynamo.ServerError })
	requireOutage(t, submit(admin, "acme", appendLine("a.md", "refused")))
	table.Inject(nil)
	eventually(t, "the cell takes writes again", func() bool { return submit(admin, "acme", appendLine("a.md", "two")).Status == http.StatusOK })

	c.replicas[0].Stop()
	c.options.Flags = append(c.options.Flags, dynamo.Start(t).Flags()...)
	admin = c.process(c.front).As(admin.Token)
	requireOutage(t, submit(admin, "acme", appendLine("a.md", "forked")))
	runBothyd(t, c.options, 0, "check", "--repair")
	submit(admin, "acme", appendLine("a.md", "three")).Want(http.StatusOK)
	require.Equal(t, "one\ntwo\nthree\n", read(admin, "acme", "a.md"))
}
