package faults_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

// The steps are the names in internal/crashpoint.
func TestACrashAtEveryNamedStep(t *testing.T) {
	steps := []string{
		"log-created", "logged", "published", "swapped", "journalled", "pack-written", "log-packed", "branch-moved", "log-removed", "quarantined",
		"rewritten", "repacked", "index-retired", "fenced", "marked", "condemned", "deleted",
	}
	backends := onBothBackends
	if !*long {
		steps = slices.Concat(steps[:9], []string{"index-retired"})
		backends = onEmbedded
	}
	backends(t, func(t *testing.T, r *rig) {
		server := r.start("--collection-grace=1s", "--maintenance-interval=100ms")
		r.seed()
		r.call(http.MethodPatch, "/contract", `{"compact_after":40,"keep_commits":20,"keep_hours":0}`).Want(http.StatusOK)
		c := r.startClients(2, true)
		flags := server.Flags
		for _, step := range steps {
			server.Stop()
			server.Flags = append(slices.Clip(flags), "--crash-at="+step)
			server.Unready = true
			server.Start()
			process := server.Process()
			require.Eventually(t, func() bool { return t.Failed() || process.Signal(syscall.Signal(0)) != nil }, 4*harness.Patience, harness.Tick, "never reached %s", step)
			require.False(t, t.Failed())
			server.RequireCrashed()
			r.check()

			server.Flags = flags
			server.Unready = false
			server.Start()
			c.awaitProgress(5)
		}
		c.verify()
		r.requireNoLeftovers(server)
	})
}

// A server is killed with writes in its object log, and the next one dies while it removes that log.
func TestACrashWhileAnAbandonedLogIsRemoved(t *testing.T) {
	r := embedded(t)
	server := r.start()
	// A crash point is fatal at its third visit.
	projects := []string{"one", "two", "three"}
	for _, project := range projects {
		r.admin.CreateProject(project)
		r.admin.Do(http.MethodPut, "/repos/"+project+"/files/file?path=note.md", project).Want(http.StatusOK)
	}
	server.Kill()
	harness.Fsck(t, r.storage.Data)

	flags := []string{"--collection-grace=50ms", "--maintenance-interval=100ms"}
	server.Flags, server.Unready = append(slices.Clip(flags), "--crash-at=log-fenced"), true
	server.Start()
	require.Eventually(t, func() bool { return server.Process().Signal(syscall.Signal(0)) != nil }, harness.Patience, harness.Tick)
	server.RequireCrashed()
	r.check()

	server.Flags, server.Unready = flags, false
	server.Start()
	require.Eventually(t, func() bool {
		logs, _ := filepath.Glob(filepath.Join(r.storage.Data, "repos", "*.git", "object-logs", "*"))
		return len(logs) == 0
	}, harness.Patience, harness.Tick)
	for _, project := range projects {
		require.Equal(t, project, string(r.admin.Do(http.MethodGet, "/repos/"+project+"/files/file?path=note.md", nil).Body))
	}
	r.check()
}

func TestACrashAfterTheJournalsIndexIsSaved(t *testing.T) {
	r := embedded(t)
	server := r.start("--maintenance-interval=10ms", "--crash-at=index-saved")
	// Long messages make the journal grow quickly.
	padding, acknowledged := strings.Repeat("x", 10_000), 0
	for ; ; acknowledged++ {
		submission := models.Submission{Message: fmt.Sprint(acknowledged, padding), Changes: []models.Change{{Op: models.ChangeOpAppend, Path: "log", Text: new("line\n")}}}
		if reply, err := r.admin.Try(http.MethodPost, routes+"/submit", submission); err != nil || reply.Status != http.StatusOK {
			break
		}
		require.Less(t, acknowledged, 10_000, "the index was never saved")
	}
	server.RequireCrashed()
	server.Flags = nil
	server.Start()
	versions := r.versions()
	for n := range acknowledged {
		require.EqualValues(t, n+1, versions[fmt.Sprint(n, padding)])
	}
	r.appendOnce("after").Want(http.StatusOK)
	r.check()
}

// requireNoLeftovers backdates the files that the crashes left until their grace period is over, and expects the
// server's upkeep to remove them.
func (r *rig) requireNoLeftovers(server *harness.Server) {
	leftovers := func() (found []string) {
		for _, pattern := range []string{"tmp/*", "retired/*", "object-logs/*", "objects/pack/tmp*", "objects/pack/*.pack"} {
			paths, _ := filepath.Glob(filepath.Join(r.storage.Data, "repos", "*.git", pattern))
			found = append(found, slices.DeleteFunc(paths, func(path string) bool {
				_, err := os.Stat(path[:len(path)-len(filepath.Ext(path))] + ".idx")
				return err == nil
			})...)
		}
		return found
	}
	server.Stop()
	require.NotEmpty(r.t, leftovers())
	for _, path := range leftovers() {
		require.NoError(r.t, filepath.WalkDir(path, func(path string, _ os.DirEntry, _ error) error {
			return os.Chtimes(path, time.Time{}, time.Now().Add(-2*time.Hour))
		}))
	}
	server.Flags = append(server.Flags, "--collection-grace=50ms")
	server.Start()
	require.Eventually(r.t, func() bool { return len(leftovers()) == 0 }, harness.Patience, 10*harness.Tick)
}
