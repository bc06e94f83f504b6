package repository_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

func TestATagOutlivesCompactionAndABackup(t *testing.T) {
	w := newWorkspace(t)
	offer := func(price int) string { return fmt.Sprintf(`{\rtf1 The price is %d.}`, price) }
	write := func(price int) {
		w.land(put("offer.pdf", offer(price)), put("notes.md", fmt.Sprintf("Price %d\n", price)))
	}
	sandbox := harness.NewSandbox(t, w.Client)
	run := func(line string) string {
		return sandbox.Run("sh", "-ec", "export PATH='"+harness.Bin(t)+"':$PATH GIT_LFS_SKIP_SMUDGE=1 BOTHY_REPO=acme; "+line)
	}
	write(1)
	run("git clone -q " + w.GitURL("acme") + " early")
	write(2)
	require.Contains(t, run("bothy tag Übergabe"), "Version 2 is now Übergabe")
	assert.Equal(t, get[models.Head](w, "/head").Commit, strings.TrimSpace(run("cd early; git fetch -q; git rev-parse Übergabe")))
	for price := 3; price <= 6; price++ {
		write(price)
	}
	run("bothy tag 2026-12-01 5; bothy contract set acme compact_after=2 keep_commits=1 keep_hours=0")
	require.False(t, t.Failed())
	w.Do("POST", routes+"/compaction", nil).Want(202)
	require.Eventually(t, func() bool { return get[models.Compaction](w, "/compaction").OldestVersion == 5 }, harness.Patience, harness.Tick)
	w.get("/file?path=notes.md&version=3").Want(410)

	backup, data := filepath.Join(t.TempDir(), "backup"), t.TempDir()
	for _, args := range [][]string{{"check", "--data", w.server.Data}, {"backup", backup, "--data", w.server.Data}, {"restore", backup, "--data", data}, {"check", "--data", data}} {
		output, err := harness.Command(t, args...).CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	w.Client = harness.Start(t, harness.Options{Data: data}).As(w.Token)
	sandbox = harness.NewSandbox(t, w.Client)
	for line, want := range map[string]string{
		"bothy tag --list":                        "Übergabe  version 2, named by admin",
		"bothy cat offer.pdf --version übergabe":  offer(2),
		"bothy blame notes.md --version Übergabe": "Price 2",
		"bothy show Übergabe":                     "Tags: Übergabe",
		"bothy log --since 2026-12-01 --json | grep -o '\"version\":[0-9]*' | xargs echo since": "since version:6\n",
		"bothy diff --from Übergabe notes.md":                                                   "-Price 2\n+Price 6",
		"bothy audit acme --action tag":                                                         "tag.create",
		"bothy restore Übergabe --all --dry-run":                                                "notes.md",
		"bothy ls --version nothing 2>&1 || true":                                               "acme/files has no such tag",
		"bothy tag Übergabe 6 2>&1 || echo exit $?":                                             "already names version 2",
		"bothy manifest --wait 30s --version Übergabe; bothy search price --version Übergabe":   "The price is 2.",
	} {
		assert.Contains(t, run(line), want, line)
	}
	for _, protocol := range []string{"0", "2"} {
		git := "git -c protocol.version=" + protocol
		assert.Equal(t, "Price 2\nPrice 5\n2\n", run(fmt.Sprintf(
			"%s clone -q %s c%s; cd c%[3]s; git fsck --strict 2>/dev/null; git show Übergabe:notes.md 2026-12-01:notes.md; git rev-list --count main", git, w.GitURL("acme"), protocol)))
		assert.Equal(t, "Price 2\n", run(fmt.Sprintf("%s clone -q --depth 1 --branch Übergabe %s s%s 2>/dev/null; cat s%[3]s/notes.md", git, w.GitURL("acme"), protocol)))
	}
	run("bothy tag --delete Übergabe")
	w.get("/file?path=notes.md&version=2").Want(410)
	assert.NotContains(t, run("git ls-remote "+w.GitURL("acme")), "bergabe")
}
