package upkeep_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/gitstore"
	. "bothy.example/bothy/server/internal/repo/repotest"
)

// startClone returns once Git has begun to answer. The clone stalls until finish is called.
func startClone(c Cell) (finish func()) {
	request := fmt.Sprintf("0032want %s\n00000009done\n", c.State().Commit)
	reply, sent := io.Pipe()
	c.T.Cleanup(func() { _ = reply.Close() })
	go func() {
		sent.CloseWithError(c.Reads.Fetch(c.Ctx(), c.Grant, repo.Fetch{Request: func() io.Reader { return strings.NewReader(request) }, Reply: sent}))
	}()
	_, err := reply.Read(make([]byte, 1))
	require.NoError(c.T, err)
	return func() {
		rest, err := io.ReadAll(reply)
		require.NoError(c.T, err)
		require.Contains(c.T, string(rest), "PACK")
	}
}

func filesIn(c Cell, pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(c.Repo().Store.Dir(), pattern))
	require.NoError(c.T, err)
	return paths
}

// retirePacks leaves retired packs, and gives upkeep its chance to delete them.
func retirePacks(c Cell) {
	c.Land(Put("f", time.Now().String()))
	require.NoError(c.T, collect(c))
	c.Upkeep.ExpectRetiredPacks(RepoID)
	c.Upkeep.CheckAndWait()
}

func TestRetiredPacksStayUntilAnotherReplicasCloneEnds(t *testing.T) {
	c := NewCell(t, noGrace)
	c.Land(Put("f", "first"))
	finish := startClone(c.Replica())
	opened := filesIn(c, "objects/pack/*.pack")
	require.NotEmpty(t, opened)

	retirePacks(c)
	for _, pack := range opened {
		require.Len(t, filesIn(c, "retired/*/"+filepath.Base(pack)), 1)
	}

	finish()
	c.Upkeep.CheckAndWait()
	require.Empty(t, filesIn(c, "retired/*"))
	require.Empty(t, filesIn(c, "tmp/*"))
}

func TestAReplacedHeadStaysUntilItsCloneEnds(t *testing.T) {
	c := NewCell(t, noGrace)
	c.SetContract(keepOnly(1))
	for i := range 4 {
		c.Land(Put("f.png", fmt.Sprint(i)))
	}
	cloned := c.State().Commit.String()
	finish := startClone(c.Replica())
	require.NoError(t, compact(c))

	require.False(t, c.Upkeep.CollectionDue(c.Repo()))
	require.NoError(t, collect(c))
	require.Equal(t, "5", c.Git("rev-list", "--count", cloned))
	require.Equal(t, 4, lfsObjects(c))

	finish()
	require.NoError(t, c.Upkeep.CollectIfDue(c.Ctx(), c.Repo()))
	require.Equal(t, 2, lfsObjects(c))
}

func TestNoPackIsKeptForADeadReplicaOrForOverAnHour(t *testing.T) {
	c := NewCell(t, noGrace)
	c.Land(Put("f", "first"))
	defer startClone(c.Replica())()
	marks := filesIn(c, "tmp/running-*")
	require.Len(t, marks, 1)
	require.NoError(t, os.Chtimes(marks[0], time.Time{}, time.Now().Add(-61*time.Minute)))
	// A replica that dies leaves its mark unlocked.
	require.NoError(t, os.WriteFile(marks[0]+"dead", nil, 0o600))

	retirePacks(c)

	require.Empty(t, filesIn(c, "retired/*"))
}

func TestAMissingBranchIsNeverOfferedAsAnEmptyRepository(t *testing.T) {
	c := NewCell(t)
	other := c.Replica()
	for protocol, request := range map[string]func() io.Reader{
		"": nil,
		"version=2": func() io.Reader {
			return strings.NewReader("0014command=ls-refs\n0001000bunborn\n000csymrefs\n0014ref-prefix HEAD\n0000")
		},
	} {
		c.Land(Put("f", protocol))
		require.NoError(t, c.Repo().ShowToGit(c.Ctx()))
		require.NoError(t, os.Remove(filesIn(c, gitstore.Branch)[0]))

		var list strings.Builder
		require.NoError(t, c.Reads.Fetch(c.Ctx(), c.Grant, repo.Fetch{Protocol: protocol, Request: request, Reply: &list}))
		require.Contains(t, list.String(), c.State().Commit.String()+" HEAD")
	}

	// A replica that knows only an earlier head must not bring the branch back to that one.
	c.Land(Put("f", "earlier"))
	other.State()
	c.Land(Put("f", "later"))
	require.NoError(t, c.Repo().ShowToGit(c.Ctx()))
	require.NoError(t, os.Remove(filesIn(c, gitstore.Branch)[0]))
	require.NoError(t, other.Repo().ShowToGit(c.Ctx()))
	branch, err := c.Repo().Store.ReadBranch()
	require.NoError(t, err)
	require.Equal(t, c.State().Commit, branch)
}
