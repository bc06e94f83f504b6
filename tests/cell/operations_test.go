package cell_test

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

// stoppedServer returns the storage of an embedded server that has stopped. It holds two projects, each with one
// file.
func stoppedServer(t *testing.T) harness.Options {
	t.Parallel()
	server := harness.Start(t, harness.Options{})
	for _, project := range []string{"acme", "other"} {
		server.Admin().CreateProject(project)
		submit(server.Admin(), project, appendLine("a.md", "text")).Want(http.StatusOK)
	}
	server.Stop()
	return server.Options
}

func TestARestoreOverwritesNothingAndIsNotServedUntilItEnds(t *testing.T) {
	machine := stoppedServer(t)
	backup := t.TempDir()
	restored := harness.Options{Data: t.TempDir()}
	runBothyd(t, machine, 0, "backup", backup)
	require.Contains(t, runBothyd(t, harness.Options{Data: backup}, 1, "restore", backup), "holds other files")

	repos := filepath.Join(backup, "repos")
	require.NoError(t, os.Rename(repos, repos+".away"))
	runBothyd(t, restored, 1, "restore", backup)
	require.Contains(t, runBothyd(t, restored, 1, "serve", "--listen", "127.0.0.1:0"), "has not finished")
	require.NoError(t, os.Rename(repos+".away", repos))
	runBothyd(t, restored, 0, "restore", backup)

	// This marker file makes it look as if the restore had been killed at its very end.
	require.NoError(t, os.WriteFile(filepath.Join(restored.Data, "restoring"), nil, 0o600))
	runBothyd(t, restored, 0, "restore", backup)
	require.Contains(t, runBothyd(t, restored, 0, "check"), "Checked 2 repositories, 4 versions")
}

func TestARestoreSparesNewerFilesInTheBucket(t *testing.T) {
	t.Parallel()
	c := newCell(t).start(1)
	backup := t.TempDir()
	admin := c.createAcme()
	admin.Do(http.MethodPut, route("acme", "file?path=old.pdf"), "old").Want(http.StatusOK)
	runBothyd(t, c.options, 0, "backup", backup)
	admin.Do(http.MethodPut, route("acme", "file?path=new.pdf"), "new").Want(http.StatusOK)
	drill := harness.Options{Data: t.TempDir(), Env: c.options.Env, Flags: append(slices.Clip(c.options.Flags), "--redis=")}
	require.Contains(t, runBothyd(t, drill, 1, "restore", backup), "new bucket")

	mistaken := harness.Options{Data: c.options.Data, Env: c.options.Env, Flags: append(slices.Clip(c.options.Flags), "--s3-bucket=other")}
	require.Contains(t, runBothyd(t, mistaken, 1, "check"), "the same --cell, --redis, --dynamodb-table and --s3-bucket")
}

func TestOneLostRepositoryStopsNeitherBackupNorCheck(t *testing.T) {
	machine := stoppedServer(t)
	backup := t.TempDir()
	repos, err := filepath.Glob(filepath.Join(machine.Data, "repos", "*.git"))
	require.NoError(t, err)
	require.NoError(t, os.RemoveAll(repos[0]))
	require.Regexp(t, `(?s)FAULT in.*Checked 2 repositories, 2 versions`, runBothyd(t, machine, 1, "check"))
	require.Contains(t, runBothyd(t, machine, 1, "backup", backup), "is left out")
	require.Regexp(t, `(?s)Restored 1 repositories.*is left out`, runBothyd(t, harness.Options{Data: t.TempDir()}, 1, "restore", backup))
}

func TestALostCatalogIsNoticedAndRepaired(t *testing.T) {
	machine := stoppedServer(t)
	require.NoError(t, os.Remove(filepath.Join(machine.Data, "catalog.db")))
	require.Contains(t, runBothyd(t, machine, 1, "check"), "catalog in sqlite is empty")
	require.Contains(t, runBothyd(t, machine, 1, "backup", t.TempDir()), "catalog in sqlite is empty")
	runBothyd(t, machine, 0, "check", "--repair")
	require.Equal(t, "text\n", read(harness.Start(t, machine).Admin(), "other", "a.md"))
}

func TestRootKeepsOutOfAnotherUsersFolder(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("needs root")
	}
	machine := stoppedServer(t)
	require.NoError(t, os.Chown(filepath.Join(machine.Data, "bothy.json"), 1234, 1234))
	for _, command := range [][]string{{"check"}, {"backup", t.TempDir()}, {"admin-token"}} {
		require.Contains(t, runBothyd(t, machine, 1, command...), "sudo -u '#1234'")
	}
}

func TestTheRunbookRescuesOneRepository(t *testing.T) {
	t.Parallel()
	server := harness.Start(t, harness.Options{})
	backup := t.TempDir()
	picture := randomBinary()
	admin := server.Admin()
	admin.CreateProject("acme")
	admin.Do(http.MethodPut, route("acme", "file?path=chart.png"), picture).Want(http.StatusOK)
	submit(admin, "acme", appendLine("a.md", "text")).Want(http.StatusOK)
	runBothyd(t, server.Options, 0, "backup", backup)
	id := admin.Locate("acme/files").RepoID
	sandbox := harness.NewSandbox(t, admin)

	page, err := os.ReadFile(filepath.Join(testenv.ModuleRoot(t), "docs", "runbook.md"))
	require.NoError(t, err)
	script := regexp.MustCompile("(?s)```bash\n(.*?)```").FindSubmatch(page)[1]
	fill := strings.NewReplacer("/backups/bothy-2026-12-01", backup, "THE_REPOSITORY_ID", id)
	sandbox.Env = append(sandbox.Env, "PATH="+harness.Bin(t)+":"+os.Getenv("PATH"))
	sandbox.Run(testenv.Program(t, "bash", "install the package bash"), "-ec", fill.Replace(string(script)))

	sandbox.Run("bothy", "checkout", "acme-rescued", "--all")
	require.Equal(t, picture, sandbox.Read("acme-rescued/chart.png"))
	require.Equal(t, "text\n", sandbox.Read("acme-rescued/a.md"))
}
