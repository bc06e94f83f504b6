package faults_test

import (
	"math/rand/v2"
	"net/http"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestHistoryIsLinearizableWhileServersAreKilled(t *testing.T) {
	onEveryBackend(t, func(t *testing.T, r *rig) {
		kills, writesPerKill, submitters := 3, int64(30), 4
		switch {
		case *long && r.table != nil:
			// The stand-in copies all of a repository's receipts in each transaction, so it slows as they grow.
			kills, writesPerKill, submitters = 40, 100, 16
		case *long:
			kills, writesPerKill, submitters = 200, 500, 16
		}
		upkeep := []string{"--collection-grace=5s", "--maintenance-interval=500ms"}
		// Only a cell gets a second server. Two embedded servers on one data folder are not supported.
		r.start(upkeep...)
		if r.redis != nil {
			r.start(upkeep...)
		}
		r.seed()
		r.call(http.MethodPatch, "/contract", `{"compact_after":400,"keep_commits":200,"keep_hours":0}`).Want(http.StatusOK)
		c := r.startClients(submitters, false)
		random := rand.New(rand.NewPCG(1, 1))

		for round := range kills {
			c.awaitProgress(writesPerKill)
			victim := r.servers[random.IntN(len(r.servers))]
			switch {
			case round%10 == 1:
				require.NoError(t, victim.Process().Signal(syscall.SIGSTOP))
				time.Sleep(time.Duration(100+random.IntN(900)) * time.Millisecond)
				require.NoError(t, victim.Process().Signal(syscall.SIGCONT))
				c.awaitProgress(int64(submitters) + 1)
			case round%10 == 0 && r.redis != nil:
				c.passOverLockHolder(random, round)
			case round%10 == 2 && r.redis != nil:
				r.redis.Stop()
				r.redis.Start()
				c.awaitProgress(int64(submitters) + 1)
			}
			victim.Kill()
			victim.Start()
		}

		c.awaitProgress(int64(submitters) + 1)
		c.verify()
	})
}
