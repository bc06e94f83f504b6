package formats_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/redisdb"
	"bothy.example/bothy/tests/harness"
)

func TestAReleasedCellKeepsItsTokenAndDropsItsKeyForLinks(t *testing.T) {
	t.Parallel()
	dir, known := unpack(t, "testdata/cell/1.tar.gz")
	c := newCell(t, filepath.Join(dir, "data"))
	c.load(t, filepath.Join(dir, storesFile))
	oldKey, err := os.ReadFile(filepath.Join(c.Data, "links.key"))
	require.NoError(t, err)

	server := known.start(t, c.Options)
	require.NoFileExists(t, filepath.Join(c.Data, "links.key"))
	key, err := c.redis.Get(t.Context(), redisdb.Prefix("default")+"link-key").Result()
	require.NoError(t, err)
	require.NotEqual(t, string(oldKey), key)
	require.Nil(t, harness.Decode[models.Identity](server.Admin().Do(http.MethodGet, "/me", nil).Want(http.StatusOK)).Token.ExpiresAt)
	require.Contains(t, server.Greeting(), "never expires")
}
