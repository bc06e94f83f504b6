package cell_test

import (
	"net/http"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/redisdb"
	"bothy.example/bothy/internal/testenv/services"
	"bothy.example/bothy/tests/harness"
)

func TestNoRequestFailsWhileAClusterMovesTheCellAndTheCatalog(t *testing.T) {
	t.Parallel()
	shards := services.RedisClusterOf(t, nil, nil)
	c := newCellOn(t, shards.RedisServer).start(2)
	admin := c.createAcme()
	writers := startLoad(t, admin, "acme")

	for _, owner := range []string{"default", "_catalog"} {
		finish := shards.BeginMove(t, redisdb.Prefix(owner))
		var others sync.WaitGroup
		send := func(method, path string, body any) {
			others.Go(func() {
				reply, err := admin.Try(method, "/api/v1"+path, body)
				assert.NoError(t, err)
				assert.Less(t, reply.Status, http.StatusMultipleChoices, "%s: %s", path, reply.Body)
			})
		}
		send(http.MethodPut, route("acme", "file?path="+owner+".png"), randomBinary())
		send(http.MethodPost, "/projects/acme/tokens", models.CreateAgentTokenRequest{Agent: "bot"})
		assert.NotEmpty(t, read(admin, "acme", loadFile))
		shards.AwaitTryAgain(t, 15)
		finish()
		others.Wait()
		writers.awaitProgress()
	}
	runBothyd(t, c.options, 0, "backup", filepath.Join(t.TempDir(), "backup"))
	writers.finish()
	require.Empty(t, writers.failures)
	runBothyd(t, c.options, 0, "check")
}

func TestAFullRedisSaysThatNothingChanged(t *testing.T) {
	t.Parallel()
	c := newCell(t).start(1)
	admin := c.createAcme()
	submit(admin, "acme", appendLine("note.md", "before")).Want(http.StatusOK)
	require.NoError(t, c.redisClient().ConfigSet(t.Context(), "maxmemory", "1").Err())
	for _, reply := range []harness.Reply{
		submit(admin, "acme", appendLine("note.md", "refused")),
		admin.Do(http.MethodPost, "/projects/acme/tokens", models.CreateAgentTokenRequest{Agent: "bot"}),
	} {
		requireOutage(t, reply)
		require.Regexp(t, "too full.*Nothing was changed", string(reply.Body))
	}
	runBothyd(t, c.options, 0, "backup", filepath.Join(t.TempDir(), "backup"))
}
