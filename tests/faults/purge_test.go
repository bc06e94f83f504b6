package faults_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

// leak is a key and a scan, with the words by which a search of bytes finds them.
type leak struct{ key, path, holder string }

func newLeak(n int) leak {
	return leak{key: fmt.Sprintf("quokka%dzebra", n), path: fmt.Sprintf("scans/idcard%dx.pdf", n), holder: fmt.Sprintf("Wendeline%dx", n)}
}

func (l leak) words() []string { return []string{l.key, filepath.Base(l.path), l.holder} }

// scan is long enough for its search index to be stored.
func (l leak) scan() string {
	return `{\rtf1 Passport of ` + l.holder + `.\par ` + strings.Repeat(`This page is valid for travel to all countries.\par `, 1500) + "}"
}

func (l leak) request() models.PurgeRequest {
	return models.PurgeRequest{Paths: []string{l.path}, Texts: []string{l.key}}
}

// plant puts a leak in files, a path, a message, a receipt, parsed text and an index.
func (r *rig) plant(l leak) {
	r.t.Helper()
	r.call(http.MethodPost, "/submit", models.Submission{Message: "Try " + l.key, Changes: []models.Change{
		{Op: models.ChangeOpAppend, Path: "setup.md", Text: new("The key is " + l.key + ".\n\nKeep it safe.\n\n")},
		{Op: models.ChangeOpAppend, Path: "page.html", Text: new("<p>" + l.key + "</p>\n")},
		{Op: models.ChangeOpPut, Path: l.key + ".md", Text: new("Named after " + l.holder[9:] + ".\n")},
		{Op: models.ChangeOpPut, Path: l.path, Text: new(l.scan())},
	}}).Want(http.StatusOK)
	// The receipt of a revert lists its paths.
	head := harness.Decode[models.Head](r.call(http.MethodGet, "/head", nil)).Version
	r.call(http.MethodPost, "/submit", models.Submission{Base: &head, Changes: []models.Change{{Op: models.ChangeOpDelete, Path: l.path}}}).Want(http.StatusOK)
	client := harness.NewClient(r.t, r.admin.URL, r.admin.Token)
	client.Header.Set("Idempotency-Key", l.holder)
	client.Do(http.MethodPost, "/repos/acme/files/revert", models.RevertRequest{Version: head + 1}).Want(http.StatusOK)
	r.call(http.MethodGet, "/manifest?wait=60", nil).Want(http.StatusOK)
}

// holders returns the files below some folders that have any of the words, in their names or bytes or in their Git objects.
func holders(t *testing.T, words []string, folders ...string) (found []string) {
	t.Helper()
	for _, folder := range folders {
		require.NoError(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if os.IsNotExist(err) {
				return nil
			}
			content, _ := os.ReadFile(path) // It may be a folder, or have just gone.
			if strings.HasSuffix(path, ".git") {
				content, _ = exec.Command("git", "--git-dir", path, "cat-file", "--batch-all-objects", "--batch").Output()
			}
			for _, word := range words {
				if bytes.Contains(content, []byte(word)) || strings.Contains(entry.Name(), word) {
					found = append(found, path+" has "+word)
				}
			}
			return err
		}))
	}
	return found
}

func (r *rig) holdersOf(l leak) []string {
	found := holders(r.t, l.words(), append(slices.Clip(r.storeFolders), r.storage.Data)...)
	if r.table == nil {
		return found
	}
	for partition, content := range r.table.Contents() {
		if slices.ContainsFunc(l.words(), func(word string) bool { return bytes.Contains(content, []byte(word)) }) {
			found = append(found, "DynamoDB's partition "+partition)
		}
	}
	return found
}

// requireErased searches the data folder, the files of Redis, the table, the bucket and the logs.
func (r *rig) requireErased(l leak) {
	r.t.Helper()
	require.Empty(r.t, r.holdersOf(l))
	for _, server := range r.servers {
		require.NotContains(r.t, server.Log(), l.key)
	}
}

func TestAKeyAndAScanArePurgedUnderLiveWriters(t *testing.T) {
	onEveryBackend(t, func(t *testing.T, r *rig) {
		if slices.Contains(r.storeFolders, "") {
			t.Skip("this searches the files of Redis and S3: put redis-server and versitygw on the PATH")
		}
		r.start()
		if r.redis != nil {
			r.start()
		}
		l := newLeak(0)
		r.plant(l)
		r.call(http.MethodGet, "/explore?q=passport", nil).Want(http.StatusOK)
		r.call(http.MethodPost, "/tags", `{"name": "leaky"}`).Want(http.StatusCreated)
		old := harness.NewSandbox(t, r.admin)
		old.Run("sh", "-ec", "GIT_LFS_SKIP_SMUDGE=1 git clone -q "+r.admin.GitURL("acme")+" .")
		sleeping := harness.NewSandbox(t, r.admin)
		sleeping.Run("bothy", "checkout", "acme", ".", "--all")
		sleeping.Write("setup.md", sleeping.Read("setup.md")+"Written while asleep.\n")

		versions := int64(1000)
		if len(harness.Mounts()) > 0 {
			versions = 100 // The guest of "make nfs" may be emulated.
		}
		var landed atomic.Int64
		var done atomic.Bool
		var writers sync.WaitGroup
		defer writers.Wait()
		defer done.Store(true)
		for writer := range 8 {
			writers.Go(func() {
				// Most stop at that many versions, and two go on through the purge.
				for n := 0; !done.Load() && (writer < 2 || landed.Load() < versions); n++ {
					line := fmt.Sprintf("%d.%d\n", writer, n)
					submission := models.Submission{Message: line, Changes: []models.Change{{Op: models.ChangeOpAppend, Path: "log.txt", Text: &line}}}
					if !assert.NoError(t, callAPI(r.admin, http.MethodPost, "/repos/acme/files/submit", submission, nil)) {
						return
					}
					landed.Add(1)
				}
			})
		}
		require.Eventually(t, func() bool { return landed.Load() >= versions || t.Failed() }, harness.Patience, harness.Tick)
		before := strings.Join(r.holdersOf(l), "\n")
		for _, place := range []string{"/journal has", ".git has", "/lfs/", "/artifacts/", "/indexes/", r.ledgerPlace} {
			require.True(t, strings.Contains(before, place), "%s is not among:\n%s", place, before)
		}

		owner := harness.NewSandbox(t, r.admin)
		owner.Write("leaked.txt", l.key+"\n")
		require.Contains(t, owner.Run("bothy", "purge", l.path, "--text-file", "leaked.txt", "--repo", "acme"), "Purged, as version")
		r.requireErased(l)
		done.Store(true)
		writers.Wait()

		require.EqualValues(t, landed.Load(), bytes.Count(r.call(http.MethodGet, "/file?path=log.txt", nil).Body, []byte("\n")))
		require.Contains(t, string(r.call(http.MethodGet, "/file?path=setup.md&version=1", nil).Body), "The key is [purged].")
		require.Contains(t, owner.Run("bothy", "audit", "acme"), "repo.purge")
		sleeping.Run("bothy", "submit", "-m", "Wake up")
		require.Equal(t, "The key is [purged].\n\nKeep it safe.\n\nWritten while asleep.\n", string(r.call(http.MethodGet, "/file?path=setup.md", nil).Body))
		require.Empty(t, holders(t, l.words(), sleeping.Dir))

		output, err := old.Try("sh", "-ec", "export GIT_LFS_SKIP_SMUDGE=1; old=$(git rev-parse HEAD); git fetch -qf --tags; git reset -q --hard origin/main; "+
			"git checkout $old setup.md; git commit -qm Squash; git push --no-verify")
		require.Error(t, err)
		require.Contains(t, output, "in place of [purged]")
		for _, server := range r.servers {
			server.Stop()
		}
		r.requireErased(l)
		r.check()
	})
}

func TestACrashAtEveryStepOfAPurge(t *testing.T) {
	backends := onEmbedded
	if *long {
		backends = onBothBackends
	}
	backends(t, func(t *testing.T, r *rig) {
		server := r.start("--maintenance-interval=100ms")
		flags := server.Flags
		for i, step := range []string{"copied", "swapped", "adopted", "collected", "files-erased", "texts-erased", "ledger-erased"} {
			server.Flags = append(slices.Clip(flags), "--crash-at=purge-"+step)
			server.Restart()
			// A crash point is fatal at its third visit.
			for range 2 {
				r.call(http.MethodPost, "/purge", `{"texts": ["nowhere"]}`).Want(http.StatusOK)
			}
			l := newLeak(i)
			r.plant(l)
			require.Error(t, callAPI(r.admin, http.MethodPost, "/repos/acme/files/purge", l.request(), nil), step)
			server.RequireCrashed()
			r.check()

			server.Flags = flags
			server.Start()
			if step == "copied" {
				require.Contains(t, string(r.call(http.MethodGet, "/file?path=setup.md", nil).Body), l.key)
				r.call(http.MethodPost, "/purge", l.request()).Want(http.StatusOK)
			}
			require.NotContains(t, string(r.call(http.MethodGet, "/file?path=setup.md", nil).Body), l.key, step)
			require.Eventually(t, func() bool { return !harness.Decode[models.PurgeState](r.call(http.MethodGet, "/purge", nil)).Erasing }, harness.Patience, harness.Tick, step)
			r.requireErased(l)
		}
		r.check()
	})
}
