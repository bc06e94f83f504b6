package faults_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/tests/harness"
)

// staysLocked tells a paused holder from one that is at work.
func staysLocked(t *testing.T, path string) bool {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	require.NoError(t, err)
	defer file.Close()
	for range 20 {
		if syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil {
			require.NoError(t, syscall.Flock(int(file.Fd()), syscall.LOCK_UN))
			return false
		}
		time.Sleep(harness.Tick)
	}
	return true
}

// pauseLockHolder pauses one of two replicas at a moment when it holds the lock on a file in the data folder.
func (r *rig) pauseLockHolder(pattern string) (other *harness.Client, resume func()) {
	paths, err := filepath.Glob(filepath.Join(r.storage.Data, pattern))
	require.NoError(r.t, err)
	require.Len(r.t, paths, 1)
	for turn, deadline := 0, time.Now().Add(harness.Patience); ; turn++ {
		require.True(r.t, time.Now().Before(deadline), "no replica was caught holding the lock")
		victim := r.servers[turn%2].Process()
		resume = func() { require.NoError(r.t, victim.Signal(syscall.SIGCONT)) }
		require.NoError(r.t, victim.Signal(syscall.SIGSTOP))
		if staysLocked(r.t, paths[0]) {
			return harness.NewClient(r.t, r.servers[1-turn%2].Direct(), r.admin.Token), resume
		}
		resume()
		time.Sleep(time.Duration(turn%7) * time.Millisecond)
	}
}

// passOverLockHolder submits through one replica, while the other is paused with the lock on the repository's journal.
func (c *clients) passOverLockHolder(random *rand.Rand, round int) {
	other, resume := c.pauseLockHolder("repos/*.git/journal")
	defer resume()
	c.submitThrough(other, random, fmt.Sprint("passing.", round))
}

func (c *clients) submitThrough(other *harness.Client, random *rand.Rand, name string) {
	direct := &clients{rig: &rig{t: c.t, admin: other}, began: c.began}
	for n := 0; direct.acknowledged.Load() < 5 && !c.t.Failed(); n++ {
		direct.submit(random, fmt.Sprintf("%s.%d", name, n))
	}
	c.acknowledged.Add(direct.acknowledged.Load())
	c.mu.Lock()
	defer c.mu.Unlock()
	c.operations = append(c.operations, direct.operations...)
}

func TestAPausedReplicaDoesNotBlockTheCatalog(t *testing.T) {
	r := cell(t)
	first, second := r.start(), r.start()
	stop, stopped := make(chan struct{}), make(chan struct{})
	var created []string
	go func() {
		defer close(stopped)
		client := harness.NewClient(t, first.Direct(), r.admin.Token)
		for n := 0; ; n++ {
			select {
			case <-stop:
				return
			default:
			}
			name := fmt.Sprint("user", n)
			if reply, err := client.Try(http.MethodPost, "/api/v1/users", map[string]string{"name": name}); err == nil && reply.Status == http.StatusCreated {
				created = append(created, name)
			}
		}
	}()

	other, resume := r.pauseLockHolder("catalog.journal")
	close(stop)
	reply, err := other.Try(http.MethodPost, "/api/v1/users", map[string]string{"name": "meanwhile"})
	resume()
	<-stopped

	require.NoError(t, err)
	reply.Want(http.StatusCreated)
	second.Stop()
	journal, err := os.ReadFile(filepath.Join(r.storage.Data, "catalog.journal"))
	require.NoError(t, err)
	for _, name := range append(created, "meanwhile") {
		require.Contains(t, string(journal), fmt.Sprintf(`"user %s"`, name))
	}
	r.check()
}
