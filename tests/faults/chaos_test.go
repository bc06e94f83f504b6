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
	kills := 3
	writesPerKill := int64(30)
	submitters := 4
	if *long {
		kills = 200
		writesPerKill = 500
		submitters = 16
	}
	onEveryBackend(t, func(t *testing.T, r *rig) {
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
