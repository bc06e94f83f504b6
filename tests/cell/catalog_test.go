package cell_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/redisdb"
	"bothy.example/bothy/internal/testenv/services"
	"bothy.example/bothy/tests/harness"
)

func requireCatalogLost(t *testing.T, reply harness.Reply) {
	t.Helper()
	requireOutage(t, reply)
	require.Regexp(t, "(?s)catalog.*has lost writes.*check --repair|check --repair.*catalog.*has lost writes", string(reply.Body))
}

func TestTheCatalogComesBackWholeAfterRedisLosesWrites(t *testing.T) {
	t.Parallel()
	for _, loss := range []string{"an older snapshot", "emptied"} {
		t.Run(loss, func(t *testing.T) {
			t.Parallel()
			c := newCell(t).start(2)
			admin := c.createAcme()
			direct := func(replica int, token string) *harness.Client {
				return harness.NewClient(t, c.replicas[replica].Direct(), token)
			}
			removed := admin.CreateUser("mira")
			admin.SetMember("acme", "mira", models.RoleWriter)
			revoked := admin.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "bot"})
			credential := direct(0, revoked.Token).Locate("acme/files").Credential
			rollBack := saveRedis(t, c)
			direct(0, admin.Token).Do(http.MethodDelete, "/projects/acme/tokens/"+revoked.ID, nil).Want(http.StatusNoContent)
			direct(1, admin.Token).Do(http.MethodDelete, "/projects/acme/members/mira", nil).Want(http.StatusNoContent)
			newcomer := admin.CreateUser("noor")
			newcomer.CreateProject("new")
			submit(newcomer, "new", appendLine("a.md", "mine")).Want(http.StatusOK)
			oldKey := harness.Decode[models.KeySet](admin.Do(http.MethodGet, "/keys", nil)).Keys[0]

			if loss == "emptied" {
				require.NoError(t, c.redisClient().FlushAll(t.Context()).Err())
			} else {
				rollBack()
			}

			for i, replica := range c.replicas {
				requireCatalogLost(t, direct(i, revoked.Token).Do(http.MethodGet, route("acme", "head"), nil))
				requireCatalogLost(t, direct(i, removed.Token).Do(http.MethodGet, "/projects/acme", nil))
				requireCatalogLost(t, direct(i, admin.Token).Do(http.MethodPost, "/projects", `{"name": "new"}`))
				require.False(t, replica.Ready())
			}
			c.replicas[1].Stop()
			for _, command := range [][]string{{"serve", "--listen", "127.0.0.1:0"}, {"admin-token"}, {"backup", t.TempDir()}, {"check"}} {
				require.Contains(t, runBothyd(t, c.options, 1, command...), "check --repair")
			}

			require.Contains(t, runBothyd(t, c.options, 0, "check", "--repair"), "repaired the catalog")

			c.replicas[1].Start()
			require.Equal(t, admin.Token, c.replicas[1].AdminToken())
			for i, replica := range c.replicas {
				eventually(t, "the replica is ready", replica.Ready)
				submit(direct(i, revoked.Token), "acme", appendLine("a.md", "late")).Want(http.StatusUnauthorized)
				submit(direct(i, removed.Token), "acme", appendLine("a.md", "late")).Want(http.StatusNotFound)
				submit(direct(i, newcomer.Token), "new", appendLine("a.md", "again")).Want(http.StatusOK)
				direct(i, credential).Do(http.MethodGet, route("acme", "head"), nil).Want(http.StatusUnauthorized)
			}
			require.Equal(t, "mine\nagain\nagain\n", read(direct(0, newcomer.Token), "new", "a.md"))
			require.NotContains(t, harness.Decode[models.KeySet](direct(0, "").Do(http.MethodGet, "/keys", nil)).Keys, oldKey)
			require.NotContains(t, runBothyd(t, c.options, 0, "check"), "note:")
		})
	}
}

func TestACellThatMadeItsOwnTokenOutlivesAnEmptiedRedis(t *testing.T) {
	t.Parallel()
	shared := services.Redis(t)
	control := harness.Start(t, harness.Options{Flags: []string{"--roles", "control", "--redis", shared.URL}})
	c := newCellOn(t, shared, "--cell", "east", "--roles", "proxy,git", "--control-url", control.URL).start(1)
	admin := control.Admin()
	admin.CreateProject("acme")
	submit(admin, "acme", appendLine("a.md", "text")).Want(http.StatusOK)
	require.NoError(t, c.redisClient().FlushAll(t.Context()).Err())
	viaCell := harness.NewClient(t, c.replicas[0].Direct(), admin.Token)
	requireCatalogLost(t, viaCell.Do(http.MethodGet, route("acme", "head"), nil))

	for _, storage := range []harness.Options{{Data: control.Data, Flags: []string{"--redis", shared.URL}}, {Data: c.options.Data, Env: c.options.Env, Flags: c.options.Flags[:8]}} {
		require.Contains(t, runBothyd(t, storage, 0, "check", "--repair"), "repaired")
	}
	require.Equal(t, "text\n", read(viaCell, "acme", "a.md"))
	eventually(t, "the cell has a token that the control plane takes", func() bool {
		token := c.redisClient().Get(t.Context(), redisdb.Prefix("east")+"token").Val()
		return control.As(strings.TrimSpace(token)).Do(http.MethodPost, "/cells/east/heartbeat", "{}").Status == http.StatusOK
	})
}

func TestAControlPlaneThatLostItsFolderIsRepaired(t *testing.T) {
	t.Parallel()
	redis := []string{"--redis", services.Redis(t).URL}
	control := harness.Start(t, harness.Options{Flags: append([]string{"--roles", "control"}, redis...)})
	token := control.AdminToken()
	control.Stop()
	require.NoError(t, os.RemoveAll(control.Data))
	storage := harness.Options{Data: control.Data, Flags: redis}
	require.Contains(t, runBothyd(t, storage, 1, "serve", "--roles", "control", "--listen", "127.0.0.1:0"), "the same --data")
	runBothyd(t, storage, 0, "check", "--repair")
	control.Start()
	control.As(token).CreateUser("mira")
}

func TestARestoreWithTheLatestJournalBringsNoTokenBack(t *testing.T) {
	t.Parallel()
	server := harness.Start(t, harness.Options{})
	admin := server.Admin()
	admin.CreateProject("acme")
	submit(admin, "acme", appendLine("a.md", "text")).Want(http.StatusOK)
	revoked := admin.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "bot"})
	backup, restored := t.TempDir(), harness.Options{Data: t.TempDir()}
	runBothyd(t, server.Options, 0, "backup", backup)
	admin.Do(http.MethodDelete, "/projects/acme/tokens/"+revoked.ID, nil).Want(http.StatusNoContent)
	admin.CreateProject("new")

	runBothyd(t, restored, 0, "restore", backup)
	journal, err := os.ReadFile(filepath.Join(server.Data, "catalog.journal"))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(restored.Data, "catalog.journal"), journal, 0o600))
	runBothyd(t, restored, 0, "check", "--repair")

	back := harness.Start(t, restored)
	back.As(revoked.Token).Do(http.MethodGet, route("acme", "head"), nil).Want(http.StatusUnauthorized)
	require.Equal(t, "text\n", read(back.As(admin.Token), "acme", "a.md"))
	submit(back.As(admin.Token), "new", appendLine("a.md", "text")).Want(http.StatusOK)
}
