package limits_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/tests/harness"
)

func (c cappedServer) stored() int64 {
	return harness.Decode[models.Contract](c.call(http.MethodGet, routes+"/contract", nil).Want(http.StatusOK)).Usage.StoredBytes
}

func (c cappedServer) overwrite(path, content string) harness.Reply {
	return c.call(http.MethodPut, fmt.Sprintf("%s/file?path=%s&base=%d", routes, path, c.head().Version), content)
}

func (c cappedServer) setContract(format string, args ...any) {
	c.call(http.MethodPatch, routes+"/contract", fmt.Sprintf(format, args...)).Want(http.StatusOK)
}

// bytesIn adds up a folder's files, while they come and go.
func bytesIn(dir string) (bytes int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				bytes += info.Size()
			}
		}
		return nil
	})
	return bytes
}

func TestHistoryCountsAgainstTheLimitUntilItIsCollected(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c cappedServer) {
		c.setContract(`{"max_stored_bytes": %d}`, 5*mib+mib/2)
		for i := range 5 {
			c.overwrite("a.png", noise(i, mib)).Want(http.StatusOK)
		}
		c.overwrite("copy.png", noise(0, mib)).Want(http.StatusOK)
		assert.InDelta(t, 5*mib, c.stored(), 30_000)
		c.requireRefusal("max_stored_bytes", func() harness.Reply { return c.overwrite("a.png", noise(5, mib)) })
		c.requireRefusal("max_stored_bytes", func() harness.Reply { return c.overwrite("a.md", noise(5, mib)) })
		c.requireRefusal("max_stored_bytes", func() harness.Reply {
			p := c.newPack()
			p.commit(p.nestedTrees(noise(5, 2*mib), 1, 1, 1), "m")
			return c.push(p)
		})

		c.setContract(`{"keep_hours": 0, "keep_commits": 1, "compact_after": 2}`)
		require.Eventually(t, func() bool { return c.stored() < 3*mib }, harness.Patience, harness.Tick)
		assert.InDelta(t, 2*mib, c.stored(), 100_000)
		c.overwrite("a.png", noise(5, mib)).Want(http.StatusOK)
	}, "--collection-grace=300ms", "--maintenance-interval=100ms")
}

func TestAFullRepositoryStillDeletesAndRollsBack(t *testing.T) {
	c := newCapped(t)
	c.overwrite("kept.md", "One.\n").Want(http.StatusOK)
	run := c.asAgent(models.CreateAgentTokenRequest{Agent: "bot", Run: "r"})
	for _, path := range []string{"a.md", "b.bin", "c.md"} {
		run.overwrite(path, path+strings.Repeat("\x00", strings.Count(path, "bin"))).Want(http.StatusOK)
	}
	c.setContract(`{"max_stored_bytes": 1, "max_run_bytes": 1}`)
	assert.Contains(t, string(c.overwrite("kept.md", "Two.\n").Want(http.StatusUnprocessableEntity).Body), "max_stored_bytes")
	c.call(http.MethodPost, routes+"/submit", `{"dry_run": true, "changes": [{"op": "put", "path": "d", "text": "d"}]}`).Want(http.StatusUnprocessableEntity)

	run.call(http.MethodPost, routes+"/submit", `{"base": 4, "changes": [{"op": "delete", "path": "b.bin"}]}`).Want(http.StatusOK)
	sandbox := harness.NewSandbox(t, c.Client)
	sandbox.Run("sh", "-ec", "git clone -q "+c.GitURL("acme")+" . && git rm -q c.md && git commit -qm Delete && git push -q")
	output, err := sandbox.Try("sh", "-ec", "git commit -q --allow-empty -m Nothing && git push -q")
	require.Error(t, err)
	assert.Contains(t, output, "max_stored_bytes")
	c.call(http.MethodPost, routes+"/revert", `{"version": 6}`).Want(http.StatusOK)
	run.call(http.MethodPost, routes+"/undo", `{"run": "r"}`).Want(http.StatusOK)
	c.call(http.MethodPost, routes+"/restore", `{"version": 4}`).Want(http.StatusOK)
}

func TestARunHasALimitOfItsOwn(t *testing.T) {
	onBothBackends(t, func(_ *testing.T, c cappedServer) {
		c.setContract(`{"max_run_bytes": %d}`, 2*mib+mib/2)
		request := models.CreateAgentTokenRequest{Agent: "bot", Run: "r"}
		for i := range 2 {
			c.asAgent(request).overwrite("a.png", noise(i, mib)).Want(http.StatusOK)
		}
		c.server.Restart()
		c.URL = c.server.Direct()
		c.requireRefusal("max_run_bytes", func() harness.Reply { return c.asAgent(request).overwrite("a.png", noise(2, mib)) })
		c.requireRefusal("max_run_bytes", func() harness.Reply { return c.asAgent(request).overwrite("a.md", noise(2, mib)) })
		c.asAgent(models.CreateAgentTokenRequest{Agent: "bot", Run: "next"}).overwrite("a.png", noise(2, mib)).Want(http.StatusOK)
		c.overwrite("a.png", noise(3, 3*mib)).Want(http.StatusOK)
	})
}

func TestUploadsThatNoVersionNamesCountToo(t *testing.T) {
	c := newCapped(t)
	c.setContract(`{"max_run_bytes": 25000, "max_stored_bytes": 40000}`)
	run := c.asAgent(models.CreateAgentTokenRequest{Agent: "bot"})
	ask := func(c cappedServer, seed int) harness.Reply {
		pointer := lfs.PointerTo([]byte(noise(seed, 10_000)))
		return c.call(http.MethodPost, routes+"/lfs/batch", fmt.Sprintf(`{"operation": "upload", "objects": [{"oid": %q, "size": %d}]}`, pointer.OID, pointer.Size))
	}
	for _, seed := range []int{0, 1, 1, 0} {
		ask(run, seed).Want(http.StatusOK)
	}
	assert.Contains(t, string(ask(run, 2).Want(http.StatusUnprocessableEntity).Body), "max_run_bytes")
	run.overwrite("a.png", noise(0, 10_000)).Want(http.StatusOK)
	ask(c, 2).Want(http.StatusOK)
	assert.Contains(t, string(ask(c, 3).Want(http.StatusUnprocessableEntity).Body), "20,000 bytes of uploads")
}

func TestSmallAppendsToLargeFilesCountAsWhatTheyStore(t *testing.T) {
	const files = 3
	c := newCapped(t)
	c.growLogs("/repos/acme/files", files, 0)
	c.setContract(`{"max_run_bytes": %d}`, 8*mib)
	run, before := c.asAgent(models.CreateAgentTokenRequest{Agent: "bot"}), c.stored()
	appendToAll := func() harness.Reply {
		return run.call(http.MethodPost, routes+"/submit", repeatedChanges(files, `{"op": "append", "path": "%d.log", "text": "more\n"}`))
	}
	appendToAll().Want(http.StatusOK)
	appendToAll().Want(http.StatusOK)
	// The first append stores whole copies, and the second is a delta of those.
	assert.InEpsilon(t, 2*before, c.stored(), 0.05)
	assert.InDelta(t, bytesIn(c.repoFolder()), c.stored(), 5000)
	c.requireRefusal("max_run_bytes", appendToAll)
}

func TestWholeCopiesOfChangedFilesDoNotPileUp(t *testing.T) {
	onlyLong(t)
	const files = 50
	c := newCapped(t)
	for i := range files {
		c.overwrite(fmt.Sprint(i, ".log"), noise(i, 4_000_000)).Want(http.StatusOK)
	}
	before, peak := bytesIn(c.repoFolder()), int64(0)
	for range 11 {
		reply := harness.Reply{Status: http.StatusTooManyRequests}
		for reply.Status == http.StatusTooManyRequests {
			reply = c.call(http.MethodPost, routes+"/submit", repeatedChanges(files, `{"op": "append", "path": "%d.log", "text": "more\n"}`))
		}
		reply.Want(http.StatusOK)
		peak = max(peak, bytesIn(c.repoFolder()))
	}
	t.Logf("the repository went from %d MiB to at most %d MiB", before/mib, peak/mib)
	assert.Less(t, peak, 6*before)
}

func TestTheLimitOnAFileCoversText(t *testing.T) {
	c := newCapped(t)
	c.overwrite("long.md", strings.Repeat("x", 200)).Want(http.StatusOK)
	c.setContract(`{"max_file_bytes": 100}`)
	c.requireRefusal("max_file_bytes", func() harness.Reply { return c.overwrite("a.md", strings.Repeat("x", 101)) })
	c.requireRefusal("max_file_bytes", func() harness.Reply {
		return c.call(http.MethodPost, routes+"/submit", `{"changes": [{"op": "append", "path": "long.md", "text": "x"}]}`)
	})
	c.overwrite("long.md", strings.Repeat("x", 150)).Want(http.StatusOK)

	c.Do(http.MethodPost, "/projects/acme/repos", `{"name": "brain", "kind": "knowledge"}`).Want(http.StatusCreated)
	c.Do(http.MethodPatch, "/repos/acme/brain/contract", `{"max_inline_bytes": 2000000}`).Want(http.StatusOK)
	c.Do(http.MethodPut, "/repos/acme/brain/file?path=a.md", noise(0, 2_000_000)).Want(http.StatusOK)
}
