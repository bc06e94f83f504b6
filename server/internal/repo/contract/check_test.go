package contract

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

// Only a push can bring such trees, so stock Git makes them.
func TestTreesThatNoSubmitCouldMake(t *testing.T) {
	program := testenv.Program(t, "git", "apt-get install git")
	store := gitstore.Open(filepath.Join(t.TempDir(), "r.git"), gitstore.NewCache(1<<20))
	require.NoError(t, store.Init())
	git := func(input string, args ...string) string {
		command := exec.Command(program, append([]string{"-C", store.Dir()}, args...)...)
		command.Stdin = strings.NewReader(input)
		output, err := command.Output()
		require.NoError(t, err)
		return strings.TrimSpace(string(output))
	}
	blob, empty := git("x", "hash-object", "-w", "--stdin"), git("", "mktree")
	bomb := git("100644 blob "+blob+"\tf\n", "mktree")
	for range 40 {
		bomb = git(fmt.Sprintf("040000 tree %s\ta\n040000 tree %[1]s\tb\n", bomb), "mktree")
	}
	small := Preset("files")
	small.MaxFiles = 10

	for rule, tree := range map[string]string{
		"max_files": bomb,
		"submodule": git("160000 commit "+strings.Repeat("1", 40)+"\tlibrary\n", "mktree"),
		"path":      git("040000 tree "+empty+"\tempty\n", "mktree"),
		"mode":      git("120000 blob "+blob+"\t.gitattributes\n", "mktree"),
	} {
		git(tree+"\n", "pack-objects", "--revs", "objects/pack/pack")
		id, err := gitstore.ParseID(tree)
		require.NoError(t, err)
		objects := store.NewReader()
		report, err := Checker{Contract: small, Objects: objects, Cache: NewAttributesCache(0)}.Check(gitstore.ID{}, id, Usage{})
		objects.Close()

		require.NoError(t, err)
		require.Len(t, report.Violations, 1)
		require.Equal(t, rule, report.Violations[0].Rule)
	}
}
