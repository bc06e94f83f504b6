package faults_test

import (
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

const (
	mib      = 1 << 20
	diskFull = "disk is too full"
)

// smallDisk is a filesystem of 64 MiB that holds a rig's data folder.
type smallDisk struct {
	*rig
	dir string
}

func onSmallDisk(r *rig) smallDisk {
	dir := r.t.TempDir()
	if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=64m"); err != nil {
		testenv.Missing(r.t, "leave to mount a tmpfs", "run the test as root, or under `unshare -Urm`: "+err.Error())
	}
	r.t.Cleanup(func() { assert.NoError(r.t, syscall.Unmount(dir, syscall.MNT_DETACH)) })
	r.storage.Data = filepath.Join(dir, "data")
	return smallDisk{r, dir}
}

// fill takes every free byte, as another program would.
func (d smallDisk) fill() {
	file, err := os.OpenFile(filepath.Join(d.dir, "filler"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	require.NoError(d.t, err)
	defer file.Close()
	for err == nil {
		_, err = file.Write(make([]byte, mib))
	}
	require.ErrorIs(d.t, err, syscall.ENOSPC)
}

func (d smallDisk) free() int64 {
	var fs syscall.Statfs_t
	require.NoError(d.t, syscall.Statfs(d.dir, &fs))
	return int64(fs.Bavail) * fs.Bsize
}

func (d smallDisk) overwrite(path, content string) harness.Reply {
	head := harness.Decode[models.Head](d.call(http.MethodGet, "/head", nil).Want(http.StatusOK))
	return d.call(http.MethodPut, fmt.Sprintf("/file?path=%s&base=%d", path, head.Version), content)
}

// writeUntilRefused expects a clear refusal, while the disk still has its reserve.
func (d smallDisk) writeUntilRefused(write func(i int) harness.Reply) {
	for i := range 200 {
		if reply := write(i); reply.Status != http.StatusOK {
			require.Contains(d.t, string(reply.Want(http.StatusServiceUnavailable).Body), diskFull)
			// Packing a log takes some of the reserve, until the log is removed.
			require.Eventually(d.t, func() bool { return d.free() > 5*mib }, harness.Patience, harness.Tick)
			return
		}
	}
	d.t.Fatal("the disk never became full")
}

func readiness(t *testing.T, server *harness.Server, query string) harness.Reply {
	reply, err := harness.NewClient(t, server.Direct(), "").Try(http.MethodGet, "/readyz"+query, nil)
	require.NoError(t, err)
	return reply
}

// randomText compresses badly.
func randomText(seed, size int) string {
	random := make([]byte, size/2)
	_, _ = rand.NewChaCha8([32]byte{byte(seed)}).Read(random)
	return hex.EncodeToString(random)
}

func TestADiskThatAnotherProgramFills(t *testing.T) {
	onBothBackends(t, func(t *testing.T, r *rig) {
		d := onSmallDisk(r)
		server := r.start()
		d.overwrite("a.md", "text").Want(http.StatusOK)
		d.overwrite("b.md", "text").Want(http.StatusOK)
		var tokens []models.NewToken
		for range 3 {
			tokens = append(tokens, r.admin.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "bot"}))
		}
		revoke := func(token models.NewToken) {
			agent := server.As(token.Token)
			agent.Do(http.MethodGet, "/repos/acme/files/head", nil).Want(http.StatusOK)
			d.fill()
			r.admin.Do(http.MethodDelete, "/projects/acme/tokens/"+token.ID, nil).Want(http.StatusNoContent)
			agent.Do(http.MethodGet, "/repos/acme/files/head", nil).Want(http.StatusUnauthorized)
		}
		requireReadOnly := func() {
			d.fill()
			assert.Contains(t, string(d.overwrite("a.md", "new").Want(http.StatusServiceUnavailable).Body), diskFull)
			assert.Equal(t, "text", string(d.call(http.MethodGet, "/file?path=a.md", nil).Want(http.StatusOK).Body))
			d.call(http.MethodGet, "/snapshot", nil).Want(http.StatusOK)
			harness.NewSandbox(t, r.admin).Run("git", "clone", "-q", r.admin.GitURL("acme"), ".")
			assert.Contains(t, string(readiness(t, server, "").Want(http.StatusServiceUnavailable).Body), "disk space")
			readiness(t, server, "?reads").Want(http.StatusOK)
		}
		d.fill()
		d.call(http.MethodPost, "/submit", `{"base": 2, "changes": [{"op": "delete", "path": "b.md"}]}`).Want(http.StatusOK)
		revoke(tokens[0])
		requireReadOnly()

		server.Unready = true
		for i, stop := range []func(){server.Stop, server.Kill} {
			stop()
			d.fill()
			server.Start()
			requireReadOnly()
			revoke(tokens[1+i])
		}

		require.NoError(t, os.Remove(filepath.Join(d.dir, "filler")))
		d.overwrite("a.md", "new").Want(http.StatusOK)
		readiness(t, server, "").Want(http.StatusOK)
		require.Eventually(t, func() bool {
			spare, err := os.Stat(filepath.Join(r.storage.Data, "spare"))
			return err == nil && spare.Size() == 4*mib
		}, harness.Patience, harness.Tick)
		r.check()
	})
}

func TestEveryWayOfWritingLeavesTheReserve(t *testing.T) {
	d := onSmallDisk(embedded(t))
	d.start()
	d.writeUntilRefused(func(i int) harness.Reply { return d.overwrite(fmt.Sprint(i, ".png"), randomText(i, 3*mib)) })
	d.writeUntilRefused(func(i int) harness.Reply {
		return d.call(http.MethodPost, "/submit", fmt.Sprintf(`{"changes": [{"op": "put", "path": "%d.md", "text": %q}]}`, i, randomText(i, mib/2)))
	})
	sandbox := harness.NewSandbox(t, d.admin)
	sandbox.Run("env", "GIT_LFS_SKIP_SMUDGE=1", "git", "clone", "-q", d.admin.GitURL("acme"), ".")
	for _, push := range []string{"seq 500000 > big.md && git add big.md && git commit -qm Text && git push -q", "seq 500000 > big.png && git add big.png && git commit -qm Image && git push -q"} {
		output, err := sandbox.Try("sh", "-ec", push)
		require.Error(t, err)
		assert.Contains(t, output, diskFull)
	}
	// An object log and its pack are both on the disk for a moment.
	require.Eventually(t, func() bool { return d.free() > 5*mib }, harness.Patience, harness.Tick)
	d.check()
}

func TestRepackingFreesAFullDisk(t *testing.T) {
	onBothBackends(t, func(t *testing.T, r *rig) {
		d := onSmallDisk(r)
		server := r.start("--maintenance-interval=1h")
		text := randomText(0, 3*mib)
		// Only a repack finds the delta of a file that has changed at both ends.
		d.writeUntilRefused(func(i int) harness.Reply { return d.overwrite("log", fmt.Sprintln(i, text, i)) })
		server.Flags = append(server.Flags, "--maintenance-interval=50ms")
		server.Unready = true
		server.Restart()
		require.Eventually(t, func() bool { return d.free() > 40*mib }, harness.Patience, harness.Tick)
		d.appendOnce("more").Want(http.StatusOK)
		d.check()
	})
}

func TestCollectionFreesADiskWithNoRoomForAPack(t *testing.T) {
	d := onSmallDisk(embedded(t))
	d.start("--maintenance-interval=50ms", "--collection-grace=200ms")
	for i := range 2 {
		d.overwrite(fmt.Sprint(i, ".md"), randomText(i, 4*mib)).Want(http.StatusOK)
	}
	for i := range 7 {
		d.overwrite("a.zip", randomText(i, 3*mib)).Want(http.StatusOK)
	}
	d.fill()
	d.call(http.MethodPatch, "/contract", `{"keep_hours": 0, "keep_commits": 1, "compact_after": 2}`).Want(http.StatusOK)
	require.Eventually(t, func() bool { return d.free() > 10*mib }, harness.Patience, harness.Tick)
	d.overwrite("a.md", "text").Want(http.StatusOK)
	d.check()
}

func TestAFullDiskDoesNotBlockAPurge(t *testing.T) {
	d := onSmallDisk(embedded(t))
	d.start()
	l := newLeak(0)
	d.plant(l)
	d.fill()
	d.overwrite("a.md", "new").Want(http.StatusServiceUnavailable)
	d.call(http.MethodPost, "/purge", l.request()).Want(http.StatusOK)
	d.requireErased(l)
}
