package cell_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

func TestWhileRedisIsAwayWritesAreToldToWait(t *testing.T) {
	t.Parallel()
	c := newCell(t).start(2)
	admin := c.createAcme()
	holder := harness.NewClient(t, c.front.URL, admin.Locate("acme/files").Credential)
	person := clone(t, admin, "acme")
	person.Write("pushed.md", "from Git\n")
	commit(person, "Add a note")
	writers := startLoad(t, holder, "acme")

	c.redis.Stop()
	for _, client := range []*harness.Client{admin, holder} {
		requireOutage(t, submit(client, "acme", appendLine("refused.md", "never")))
	}
	output, status := withStatus(person.Try("git", "push"))
	require.NotZero(t, status, output)
	for _, replica := range c.replicas {
		require.False(t, replica.Ready())
	}

	c.redis.Start()
	writers.finish()
	require.NotEmpty(t, writers.failures)
	for _, replica := range c.replicas {
		eventually(t, "the replica is ready again", replica.Ready)
	}
	admin.Do(http.MethodGet, route("acme", "file?path=refused.md"), nil).Want(http.StatusNotFound)
	person.Run("git", "pull", "--rebase")
	person.Run("git", "push")
}

func TestWhileS3IsAwayTextStillLands(t *testing.T) {
	t.Parallel()
	c := newCell(t).start(1)
	admin := c.createAcme()
	agent := checkout(t, admin, "acme")
	person := clone(t, admin, "acme")
	picture := randomBinary()
	agent.Write("before.png", picture)
	agent.Run("bothy", "submit", "-m", "Add a picture")
	person.Run("git", "pull")

	c.s3.Stop()
	c.start(1) // A replica can start, too.
	require.True(t, c.replicas[0].Ready())
	person.Write("pushed.md", "from Git\n")
	commit(person, "Add a note")
	person.Run("git", "push")
	submit(admin, "acme", appendLine("rest.md", "from REST")).Want(http.StatusOK)
	agent.Write("agent.md", "from the CLI\n")
	agent.Run("bothy", "submit", "-m", "Add a note")
	require.Equal(t, "from the CLI\n", checkout(t, admin, "acme").Read("agent.md"))

	large := models.Submission{Changes: []models.Change{{Op: "put", Path: "during.png", Base64: new([]byte(randomBinary()))}}}
	requireOutage(t, submit(admin, "acme", large))

	c.s3.Start()
	submit(admin, "acme", large).Want(http.StatusOK)
	person.Run("git", "pull")
	require.Equal(t, picture, person.Read("before.png"))
	require.Equal(t, string(*large.Changes[0].Base64), person.Read("during.png"))
}

func TestAFullRedisStopsOnlyWrites(t *testing.T) {
	t.Parallel()
	c := newCell(t).start(1)
	admin := c.createAcme()
	operator := c.redisClient()
	submit(admin, "acme", appendLine("note.md", "before")).Want(http.StatusOK)

	require.NoError(t, operator.ConfigSet(t.Context(), "maxmemory", "1").Err())
	requireOutage(t, submit(admin, "acme", appendLine("note.md", "refused")))
	require.Equal(t, "before\n", read(admin, "acme", "note.md"))
	runBothyd(t, c.options, 0, "check")

	require.NoError(t, operator.ConfigSet(t.Context(), "maxmemory", "0").Err())
	submit(admin, "acme", appendLine("note.md", "after")).Want(http.StatusOK)
	require.Equal(t, "before\nafter\n", read(admin, "acme", "note.md"))
}
