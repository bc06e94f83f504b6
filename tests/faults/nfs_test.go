//go:build nfs

package faults_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

// onTwoClients starts one replica on each NFS client. Each serves the requests that it is sent.
func onTwoClients(t *testing.T, flags ...string) *rig {
	require.Len(t, harness.Mounts(), 2, "run this with make nfs")
	r := cell(t)
	r.front.NoAffinity = true
	require.NotEqual(t, r.start(flags...).Data, r.start(flags...).Data)
	return r
}

// only returns the rig with a client that reaches just one replica.
func (r *rig) only(server *harness.Server) *rig {
	narrowed := *r
	narrowed.admin = harness.NewClient(r.t, server.Direct(), r.admin.Token)
	narrowed.admin.Header.Set("Bothy-Hop", "1")
	return &narrowed
}

func (r *rig) repoFiles(server *harness.Server, pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(server.Data, "repos", "*.git", pattern))
	require.NoError(r.t, err)
	return paths
}

func (r *rig) requireNoErrorLogged() {
	for _, server := range r.servers {
		for line := range strings.Lines(server.Log()) {
			assert.NotContains(r.t, line, `"level":"ERROR"`)
		}
	}
}

func TestOnNFSEveryKindOfWorkRunsOnBothClientsAtOnce(t *testing.T) {
	r := onTwoClients(t, "--collection-grace=30s", "--maintenance-interval=2s", "--undelete-window=1s")
	r.seed()
	r.call(http.MethodPatch, "/contract", `{"compact_after":30,"keep_commits":15,"keep_hours":0}`).Want(http.StatusOK)
	c := r.startClients(4, true)
	ctx, stop := context.WithCancel(t.Context())
	var jobs sync.WaitGroup
	defer jobs.Wait()
	defer stop()
	sandbox := harness.NewSandbox(t, r.admin)
	jobs.Go(func() {
		for round := 0; ctx.Err() == nil && !t.Failed(); round++ {
			// Git reports success if it is offered no branch, so the script looks at the files.
			sandbox.Run("sh", "-ec", "git clone -q "+r.admin.GitURL("acme")+" clone; test -s clone/"+register+"; rm -rf clone")
			assert.NoError(t, r.browse(round))
			assert.NoError(t, r.createAndDeleteProject(round))
		}
	})

	for len(r.repoFiles(r.servers[0], "collected")) == 0 && !t.Failed() {
		c.awaitProgress(20)
	}
	backup := t.TempDir()
	r.runBothyd("backup", backup)
	r.check()
	c.awaitProgress(20)
	stop()
	jobs.Wait()
	c.verify()

	for _, server := range r.servers {
		require.Positive(t, server.Metric("bothy_batch_size_count"), "each replica wrote")
	}
	r.requireNoErrorLogged()
	restored := embedded(t)
	restored.runBothyd("restore", backup)
	restored.check()
}

func TestOnNFSAReplicaIsCutOffUntilItLosesItsLock(t *testing.T) {
	r := onTwoClients(t, "--maintenance-interval=2s")
	r.seed()
	c := r.startClients(4, false)
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 2 {
		c.awaitProgress(10)
		client, resume := r.pauseLockHolder("repos/*.git/journal")
		victim, other := r.servers[0], r.servers[1]
		if client.URL == victim.Direct() {
			victim, other = other, victim
		}
		// A lock of the test's own shows when the victim's client has lost its lease.
		witness, err := os.Create(filepath.Join(victim.Data, "witness"))
		require.NoError(t, err)
		require.NoError(t, syscall.Flock(int(witness.Fd()), syscall.LOCK_EX))
		reconnect := harness.CutOffUntilUnlocked(t, witness.Name(), filepath.Join(other.Data, "witness"))
		resume()
		c.submitThrough(client, random, fmt.Sprint("meanwhile.", round))
		reconnect()
		_ = witness.Close() // Its lock is lost.
	}
	c.awaitProgress(20)
	c.verify()
}

// startClone returns once a replica has begun to send all of history. The clone stalls until its reply is read.
func (r *rig) startClone(server *harness.Server) io.Reader {
	head := harness.Decode[models.Head](r.call(http.MethodGet, "/head", nil).Want(http.StatusOK))
	request, err := http.NewRequestWithContext(r.t.Context(), http.MethodPost, server.Direct()+"/git/acme/files.git/git-upload-pack",
		strings.NewReader(fmt.Sprintf("0032want %s\n00000009done\n", head.Commit)))
	require.NoError(r.t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + r.admin.Token}, "Bothy-Hop": {"1"}, "Content-Type": {"application/x-git-upload-pack-request"}}
	reply, err := http.DefaultClient.Do(request) //nolint:bodyclose // The cleanup closes it.
	require.NoError(r.t, err)
	r.t.Cleanup(func() { _ = reply.Body.Close() })
	start := make([]byte, len("0008NAK\nPACK"))
	_, err = io.ReadFull(reply.Body, start)
	require.NoError(r.t, err)
	require.Equal(r.t, "0008NAK\nPACK", string(start))
	return io.MultiReader(strings.NewReader("PACK"), reply.Body)
}

// addBulk adds more than the guest's sockets hold, so that Git cannot finish a clone that nobody reads.
func (r *rig) addBulk() {
	noise := make([]byte, 2<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	r.call(http.MethodPut, "/file?path=bulk.txt", base64.StdEncoding.EncodeToString(noise)).Want(http.StatusOK)
}

func TestOnNFSAStalledCloneOutlivesACollectionOnTheOtherClient(t *testing.T) {
	r := onTwoClients(t)
	collector := r.servers[1]
	collector.Flags = append(collector.Flags, "--collection-grace=1s", "--maintenance-interval=500ms")
	collector.Restart()
	r.addBulk()
	clone := r.startClone(r.servers[0])
	opened := r.repoFiles(collector, "objects/pack/*.pack")
	require.NotEmpty(t, r.repoFiles(collector, "tmp/running-*"), "Git is still at work")

	// Each of these gets a pack of its own, and all are merged with those that the clone has open.
	isPublished := func(path string) bool { _, err := os.Stat(path); return err == nil }
	for n := 0; slices.ContainsFunc(opened, isPublished); n++ {
		require.Less(t, n, 100, "the packs were never merged")
		r.only(collector).appendOnce(fmt.Sprint(n)).Want(http.StatusOK)
		time.Sleep(1500 * time.Millisecond)
	}
	time.Sleep(5 * time.Second)
	for _, pack := range opened {
		require.Len(t, r.repoFiles(collector, "retired/*/"+filepath.Base(pack)), 1)
	}

	pack, err := io.ReadAll(clone)
	require.NoError(t, err)
	index := harness.NewSandbox(t, r.admin).Command("sh", "-ec", "git init -q; git index-pack --stdin --strict")
	index.Stdin = bytes.NewReader(pack)
	require.NoError(t, index.Run())
	require.Eventually(t, func() bool { return len(r.repoFiles(collector, "retired/*")) == 0 }, harness.Patience, 10*harness.Tick)
	r.requireNoErrorLogged()
}

// NFS keeps a deleted file under another name while a process on the same client has it open.
func TestOnNFSAPurgeLeavesNothingInFilesThatAreOpen(t *testing.T) {
	r := onTwoClients(t)
	neighbour := r.start()
	l := newLeak(0)
	r.only(neighbour).plant(l)
	r.addBulk()
	for _, server := range r.servers[:2] {
		r.startClone(server)
	}
	r.only(neighbour).appendOnce("keeps the journal and a log open").Want(http.StatusOK)

	result := harness.Decode[models.PurgeResult](r.only(r.servers[0]).call(http.MethodPost, "/purge", l.request()).Want(http.StatusOK))

	require.True(t, result.Erased, result.Notes)
	r.requireErased(l)
	require.Empty(t, holders(t, l.words(), r.servers[1].Data))
	for n, server := range r.servers {
		r.only(server).appendOnce(fmt.Sprint("after ", n)).Want(http.StatusOK)
	}
	r.check()
}

// The emulator decides the time, so the calls are the figure that carries over to a real network.
func TestOnNFSTheCostOfALoneSubmit(t *testing.T) {
	const submits = 50
	shared, local := onTwoClients(t), cell(t)
	local.storage.Data = t.TempDir()
	local.start()
	shared.servers[1].Stop()
	for name, r := range map[string]*rig{"NFS": shared, "the guest's own disk": local} {
		r.seed()
		for _, secret := range [][2]string{{"token", r.admin.Token}, {"credential", r.admin.Locate("acme/files").Credential}} {
			direct := r.only(r.servers[0])
			direct.admin.Token = secret[1]
			var times []time.Duration
			var calls []int
			for n := range submits {
				before, began := nfsCalls(t), time.Now()
				direct.appendOnce(fmt.Sprint(secret[0], n)).Want(http.StatusOK)
				times, calls = append(times, time.Since(began)), append(calls, nfsCalls(t)-before)
			}
			slices.Sort(times)
			t.Logf("on %s, with a %s: a median of %v, and at least %d NFS calls", name, secret[0], times[submits/2], slices.Min(calls))
			if r == shared && secret[0] == "credential" {
				require.LessOrEqual(t, slices.Min(calls), 10)
			}
		}
	}
}

// nfsCalls returns how many calls the guest's NFS server has answered.
func nfsCalls(t *testing.T) (calls int) {
	statistics, err := os.ReadFile("/proc/net/rpc/nfsd")
	require.NoError(t, err)
	_, line, _ := strings.Cut(string(statistics), "\nrpc ")
	_, err = fmt.Sscan(line, &calls)
	require.NoError(t, err)
	return calls
}
