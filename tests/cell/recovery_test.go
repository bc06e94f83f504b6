package cell_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

// runBothyd runs a bothyd command on a server's storage, checks its exit status, and returns its output.
func runBothyd(t *testing.T, storage harness.Options, wantStatus int, args ...string) string {
	t.Helper()
	command := harness.Command(t, slices.Concat(args, []string{"--data", storage.Data}, storage.Flags)...)
	command.Env = append(command.Env, storage.Env...)
	output, err := command.CombinedOutput()
	require.Equal(t, wantStatus, command.ProcessState.ExitCode(), "%v: %s", err, output)
	return string(output)
}

// saveRedis returns a function that puts Redis back as it is now, as a failover to a lagging replica would.
func saveRedis(t *testing.T, c *cell) (rollBack func()) {
	client := redis.NewClient(&redis.Options{Addr: c.redis.Address})
	t.Cleanup(func() { _ = client.Close() })
	const copyAll = `
		redis.call('SELECT', ARGV[2]); redis.call('FLUSHDB'); redis.call('SELECT', ARGV[1])
		for _, key in ipairs(redis.call('KEYS', '*')) do redis.call('COPY', key, key, 'DB', ARGV[2]) end
		return 1`
	require.NoError(t, client.Eval(t.Context(), copyAll, nil, 0, 1).Err())
	return func() { require.NoError(t, client.Eval(t.Context(), copyAll, nil, 1, 0).Err()) }
}

func TestRedisForgetsUnderLoad(t *testing.T) {
	t.Parallel()
	c := newCell(t).start(2)
	admin := c.createAcme()
	admin.CreateProject("quiet")
	submit(admin, "quiet", appendLine("a.md", "before")).Want(http.StatusOK)
	agent := c.replicas[0].As(admin.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "scribe", Run: "night"}).Token)
	load := startLoad(t, agent, "acme")
	rollBack := saveRedis(t, c)
	load.awaitProgress()
	admin.Header.Set("Idempotency-Key", "reply-lost")
	first := submit(admin, "acme", appendLine("once.md", "once")).Want(http.StatusOK)

	rollBack()

	requireOutage(t, submit(admin, "acme", appendLine("once.md", "once")))
	require.Equal(t, "before\n", read(admin, "quiet", "a.md"))
	require.Contains(t, runBothyd(t, c.options, 1, "check"), "FAULT in acme/files: the ledger has lost writes")

	require.Contains(t, runBothyd(t, c.options, 0, "check", "--repair"), "repaired acme/files")

	resent := submit(admin, "acme", appendLine("once.md", "once")).Want(http.StatusOK)
	require.Equal(t, harness.Decode[models.WriteResult](first), harness.Decode[models.WriteResult](resent))
	load.finish()
	for _, item := range history(admin, "acme") {
		require.Equal(t, strings.HasPrefix(item.Message, linePrefix), item.Run == "night")
	}
	runBothyd(t, c.options, 0, "check")
}

func TestABackupUnderLoadMakesOneMachineACellAndBack(t *testing.T) {
	t.Parallel()
	machine := harness.Start(t, harness.Options{})
	admin := machine.Admin()
	admin.CreateProject("acme")
	admin.CreateProject("never-used")
	admin.Do(http.MethodPatch, route("acme", "contract"), `{"keep_commits":10,"keep_hours":0}`).Want(http.StatusOK)
	admin.Do(http.MethodPut, route("acme", "file?path=memo.pdf"), "large").Want(http.StatusOK)
	load := startLoad(t, admin, "acme")
	admin.Do(http.MethodPost, route("acme", "compaction"), nil).Want(http.StatusAccepted)
	acknowledged := history(admin, "acme")[0].Version
	first := filepath.Join(t.TempDir(), "first")
	runBothyd(t, machine.Options, 0, "backup", first)
	runBothyd(t, machine.Options, 0, "check")
	load.finish()
	original := read(admin, "acme", loadFile)
	require.Contains(t, runBothyd(t, machine.Options, 1, "backup", first), "not empty")
	require.Contains(t, runBothyd(t, machine.Options, 1, "restore", first), "in use")

	c := newCell(t)
	runBothyd(t, c.options, 0, "restore", first)
	moved := c.start(1).replicas[0].As(admin.Token)
	require.GreaterOrEqual(t, history(moved, "acme")[0].Version, acknowledged)
	restored := read(moved, "acme", loadFile)
	require.NotEmpty(t, restored)
	require.True(t, strings.HasPrefix(original, restored))
	submit(moved, "acme", appendLine("moved.md", "on the cell")).Want(http.StatusOK)
	submit(moved, "never-used", appendLine("a.md", "first")).Want(http.StatusOK)
	require.Contains(t, runBothyd(t, c.options, 0, "check"), "1 large files")

	second := filepath.Join(t.TempDir(), "second")
	back := harness.Options{Data: filepath.Join(t.TempDir(), "data")}
	runBothyd(t, c.options, 0, "backup", second)
	runBothyd(t, back, 0, "restore", second)
	returned := harness.Start(t, back).As(admin.Token)
	require.Equal(t, history(moved, "acme"), history(returned, "acme"))
	sandbox := checkout(t, returned, "acme")
	sandbox.Run("bothy", "get", "memo.pdf")
	content, err := os.ReadFile(filepath.Join(sandbox.Dir, "memo.pdf"))
	require.NoError(t, err)
	require.Equal(t, "large", string(content))

	require.NoError(t, os.WriteFile(filepath.Join(second, "backup.json"), []byte(`{"format":1000}`), 0o600))
	require.Contains(t, runBothyd(t, harness.Options{Data: t.TempDir()}, 1, "restore", second), "newer bothyd")
}

func TestCheckFindsDamage(t *testing.T) {
	t.Parallel()
	server := harness.Start(t, harness.Options{})
	server.Admin().CreateProject("acme")
	server.Admin().Do(http.MethodPut, route("acme", "file?path=memo.pdf"), "the large file").Want(http.StatusOK)
	submit(server.Admin(), "acme", appendLine("a.md", "the small file")).Want(http.StatusOK)
	server.Stop()

	for _, damage := range []struct{ folder, text, finding string }{
		{"blobs", "the large file", `"memo.pdf" of version 1`},
		{"repos/*/objects", "the small file", "git fsck"},
		{"repos/*/journal", "memo.pdf", "is damaged after byte"},
	} {
		repair := replaceIn(t, filepath.Join(server.Data, damage.folder), damage.text, strings.ToUpper(damage.text))
		require.Contains(t, runBothyd(t, server.Options, 1, "check", "--repair"), damage.finding)
		repair()
		runBothyd(t, server.Options, 0, "check")
	}
}

func TestALostLargeFileDoesNotStopABackup(t *testing.T) {
	t.Parallel()
	server := harness.Start(t, harness.Options{})
	server.Admin().CreateProject("acme")
	server.Admin().Do(http.MethodPut, route("acme", "file?path=memo.pdf"), "the large file").Want(http.StatusOK)
	replaceIn(t, filepath.Join(server.Data, "blobs", "lfs"), "the large file", "other content!")
	backup := t.TempDir()
	restored := harness.Options{Data: t.TempDir()}

	require.Contains(t, runBothyd(t, server.Options, 1, "backup", backup), "all else was copied")
	require.Contains(t, runBothyd(t, restored, 1, "restore", backup), "Restored 1 repositories")
	require.Contains(t, runBothyd(t, restored, 1, "check"), `"memo.pdf" of version 1 is missing`)
}

// replaceIn alters the one file that holds a text, and returns a function that puts it back.
func replaceIn(t *testing.T, pattern, text, with string) (undo func()) {
	roots, err := filepath.Glob(pattern)
	require.NoError(t, err)
	require.NoError(t, filepath.WalkDir(roots[0], func(path string, _ os.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), text) {
			undo = func() { require.NoError(t, os.WriteFile(path, content, 0o600)) }
			return os.WriteFile(path, []byte(strings.ReplaceAll(string(content), text, with)), 0o600)
		}
		return err
	}))
	require.NotNil(t, undo)
	return undo
}
