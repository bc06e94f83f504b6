package repository_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

// shell returns a folder and a function that runs scripts in it. Stock Git and git-lfs are set up, and $REMOTE is
// the repository's URL.
func (w workspace) shell() (dir string, run func(script string) (string, error)) {
	testenv.Program(w.t, "git-lfs", "apt-get install git-lfs")
	dir, home := w.t.TempDir(), w.t.TempDir()
	run = func(script string) (string, error) {
		command := exec.Command("sh", "-ec", script)
		command.Dir = dir
		command.Env = []string{
			"PATH=" + os.Getenv("PATH"), "HOME=" + home, "GIT_CONFIG_NOSYSTEM=1",
			"REMOTE=" + strings.Replace(w.URL, "://", "://me:"+w.Token+"@", 1) + "/git/acme/files.git",
		}
		output, err := command.CombinedOutput()
		return string(output), err
	}
	output, err := run("git config --global user.name Mira; git config --global user.email mira@example.com; git lfs install --skip-repo")
	require.NoError(w.t, err, output)
	return dir, run
}

func TestAPushCutOffHalfwayLeavesNothing(t *testing.T) {
	w := newWorkspace(t)
	dir, run := w.shell()
	commit, err := run(`git clone -q $REMOTE .; seq 300000 > f; git add .; git commit -qm big; git rev-parse HEAD | tee /dev/stderr | git pack-objects -q --revs --stdout > pack`)
	require.NoError(t, err, commit)
	pack, err := os.ReadFile(filepath.Join(dir, "pack"))
	require.NoError(t, err)
	head := get[models.Head](w, "/head")
	command := head.Commit + " " + strings.TrimSpace(commit) + " refs/heads/main\x00 report-status"
	leftovers := func() []string {
		found, err := filepath.Glob(filepath.Join(w.server.Data, "repos", "*.git", "tmp", "*"))
		require.NoError(t, err)
		temporary, err := filepath.Glob(filepath.Join(w.server.Data, "repos", "*.git", "objects", "pack", "tmp*"))
		require.NoError(t, err)
		return append(found, temporary...)
	}

	body, sender := io.Pipe()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, w.server.Direct()+"/git/acme/files.git/git-receive-pack", body)
	require.NoError(t, err)
	request.SetBasicAuth("me", w.Token)
	var sending sync.WaitGroup
	sending.Go(func() {
		fmt.Fprintf(sender, "%04x%s0000%s", len(command)+4, command, pack[:len(pack)/2])
		assert.Eventually(t, func() bool { return len(leftovers()) > 0 }, harness.Patience, harness.Tick)
		sender.CloseWithError(io.ErrUnexpectedEOF)
	})
	_, err = http.DefaultClient.Do(request) //nolint:bodyclose // There is no reply.
	sending.Wait()

	require.Error(t, err)
	require.Eventually(t, func() bool { return len(leftovers()) == 0 }, harness.Patience, harness.Tick)
	require.Equal(t, head, get[models.Head](w, "/head"))
	output, err := run("git push")
	require.NoError(t, err, output)
}

func TestUpkeepRacesSubmitsPushesRestoresAndClones(t *testing.T) {
	// The grace period must be longer than a clone takes, even on a loaded machine.
	w := newWorkspace(t, "--collection-grace=8s", "--maintenance-interval=100ms")
	w.Do(http.MethodPatch, routes+"/contract", `{"compact_after":20,"keep_commits":10,"keep_hours":0}`).Want(http.StatusOK)
	w.land(put("image.png", "0"))
	_, pusher := w.shell()
	_, cloner := w.shell()
	output, err := pusher("git clone -q $REMOTE .")
	require.NoError(t, err, output)

	var appended, pushed, restored, cloned atomic.Int64
	// This lock pauses the submits during a push. A push is slower, and would otherwise always be stale.
	var exclusive sync.Mutex
	post := func(route string, body any) string {
		exclusive.Lock()
		defer exclusive.Unlock()
		reply, err := w.Try(http.MethodPost, "/api/v1"+routes+route, body)
		if assert.NoError(t, err) && reply.Status == http.StatusOK {
			return ""
		}
		return code(reply)
	}
	ctx, stop := context.WithCancel(t.Context())
	var actors sync.WaitGroup
	for _, act := range []func(){
		func() {
			assert.Empty(t, post("/submit", models.Submission{Changes: []models.Change{appendTo("log", fmt.Sprintln(appended.Add(1)))}}))
		},
		func() {
			base := get[models.Head](w, "/head").Version
			outcome := post("/submit", models.Submission{Base: &base, OnStale: "replay", Changes: []models.Change{put("image.png", fmt.Sprint(base))}})
			if outcome == "" {
				outcome = post("/restore", models.RestoreRequest{Version: base, Paths: []string{"image.png"}})
				restored.Add(1)
			}
			assert.Contains(t, []string{"", "base_compacted", "version_compacted"}, outcome)
		},
		func() {
			if pushed.Load()*15 > appended.Load() {
				return
			}
			exclusive.Lock()
			defer exclusive.Unlock()
			output, err := pusher(fmt.Sprintf("echo %d > %[1]d.pdf; git add .; git commit -qm push; git pull -q --rebase; git push -q || { git pull -q --rebase; git push -q; }", pushed.Add(1)))
			assert.NoError(t, err, output)
		},
		func() {
			output, err := cloner("rm -rf clone; git clone -q $REMOTE clone; git -C clone fsck --strict")
			assert.NoError(t, err, output)
			cloned.Add(1)
		},
	} {
		actors.Go(func() {
			// The pause limits the number of LFS objects, all of which each clone fetches.
			for ; ctx.Err() == nil && !t.Failed(); time.Sleep(5 * harness.Tick) {
				act()
			}
		})
	}
	assert.Eventually(t, func() bool {
		collected, _ := filepath.Glob(filepath.Join(w.server.Data, "repos", "*.git", "collected"))
		return t.Failed() || len(collected) > 0 && get[models.Compaction](w, "/compaction").OldestVersion > 60 && min(pushed.Load(), restored.Load(), cloned.Load()) >= 2
	}, 2*harness.Patience, 10*harness.Tick)
	stop()
	actors.Wait()

	output, err = cloner("rm -rf clone; git clone -q $REMOTE clone; cd clone; git lfs fetch --all >/dev/null 2>&1; git lfs fsck >/dev/null; wc -l < log; cat *.pdf | wc -l")
	require.NoError(t, err, output)
	require.Equal(t, []string{fmt.Sprint(appended.Load()), fmt.Sprint(pushed.Load())}, strings.Fields(output))
	w.server.Stop()
	harness.Fsck(t, w.server.Data)
}
