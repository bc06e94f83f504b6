package cell_test

import (
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/redisdb"
	"bothy.example/bothy/internal/testenv/services"
	"bothy.example/bothy/tests/harness"
)

// filesWithSecrets lists the files in a folder that hold any token, or the key.
func filesWithSecrets(t *testing.T, dir, key string) (names []string) {
	secret := regexp.MustCompile(`bothy_[a-z2-7]{26}|` + key)
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error {
		// A folder cannot be read, and a temporary file may be gone.
		if content, _ := os.ReadFile(filepath.Join(dir, name)); name != "spare" && secret.Match(content) {
			names = append(names, name)
		}
		return nil
	}))
	return names
}

func tokenOf(client *harness.Client) models.Token {
	return harness.Decode[models.Identity](client.Do(http.MethodGet, "/me", nil).Want(http.StatusOK)).Token
}

func TestANewCellsFoldersHoldNoLastingSecret(t *testing.T) {
	t.Parallel()
	shared := services.Redis(t)
	control := harness.Start(t, harness.Options{Flags: []string{"--roles", "control", "--redis", shared.URL}})
	c := newCellOn(t, shared, "--cell", "east", "--roles", "proxy,git", "--control-url", control.URL).start(2)
	setUp := control.Admin()
	setUp.CreateProject("acme")
	ends := tokenOf(setUp).ExpiresAt
	require.NotNil(t, ends)
	require.WithinDuration(t, time.Now().Add(24*time.Hour), *ends, time.Hour)
	require.Contains(t, control.Greeting(), "expires at "+ends.Format(time.RFC3339))

	command := harness.Command(t, "admin-token", "--data", control.Data, "--redis", shared.URL)
	printed, err := command.Output()
	require.NoError(t, err)
	admin := control.As(strings.TrimSpace(string(printed)))
	require.Nil(t, tokenOf(admin).ExpiresAt)
	require.Equal(t, setUp.Token, control.AdminToken())

	key, err := c.redisClient().Get(t.Context(), redisdb.Prefix("east")+"link-key").Result()
	require.NoError(t, err)
	require.Equal(t, []string{"admin.token"}, filesWithSecrets(t, control.Data, key))
	require.Empty(t, filesWithSecrets(t, c.options.Data, key))

	cellTokens := func() []models.Token {
		return harness.Decode[models.TokenPage](admin.Do(http.MethodGet, "/cells/east/tokens", nil).Want(http.StatusOK)).Items
	}
	require.Len(t, cellTokens(), 1, "the replicas share one token")
	admin.Do(http.MethodDelete, "/cells/east/tokens/"+cellTokens()[0].ID, nil).Want(http.StatusNoContent)
	eventually(t, "the cell makes another token", func() bool { return len(cellTokens()) == 1 })

	admin.Do(http.MethodDelete, "/users/admin/tokens/"+tokenOf(setUp).ID, nil).Want(http.StatusNoContent)
	control.Restart()
	require.NotContains(t, control.Greeting(), "admin.token")
	require.Contains(t, control.Greeting(), "bothyd admin-token")
}

func TestReplicasAgreeOnTheKeyForLinksAfterRedisLosesIt(t *testing.T) {
	t.Parallel()
	c := newCell(t, "--relay-lfs").start(1)
	admin := c.createAcme()
	admin.Do(http.MethodPut, route("acme", "file?path=picture.png"), randomBinary()).Want(http.StatusOK)
	link, err := url.Parse(admin.Do(http.MethodGet, route("acme", "file?path=picture.png&direct=true"), nil).Header.Get("Location"))
	require.NoError(t, err)
	works := func(replica *harness.Server) bool {
		reply, err := harness.NewClient(t, replica.Direct(), "").Try(http.MethodGet, link.RequestURI(), nil)
		return err == nil && reply.Status == http.StatusOK
	}

	key, operator := redisdb.Prefix("default")+"link-key", c.redisClient()
	require.EqualValues(t, 1, operator.Del(t.Context(), key).Val())
	eventually(t, "the replica puts the key back", func() bool { return operator.Exists(t.Context(), key).Val() == 1 })
	c.start(1)
	require.True(t, works(c.replicas[1]))

	require.NoError(t, operator.Set(t.Context(), key, "the key of a replica that started while there was none", 0).Err())
	eventually(t, "both take the new key", func() bool { return !works(c.replicas[0]) && !works(c.replicas[1]) })
}
