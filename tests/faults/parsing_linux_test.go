package faults_test

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/tests/harness"
)

// A separate worker process is killed at each step, while another server accepts the documents.
func TestACrashAtEveryStepOfParsing(t *testing.T) {
	steps := []crashpoint.Step{crashpoint.Claimed, crashpoint.Fetched, crashpoint.Parsing, crashpoint.TextStored, crashpoint.Described, crashpoint.Finished}
	backends := onBothBackends
	if !*long {
		steps = steps[2:4]
		backends = onEmbedded
	}
	backends(t, func(t *testing.T, r *rig) {
		r.start("--roles=control,proxy,git")
		temporary := t.TempDir()
		options := r.storage
		options.Env = append(slices.Clip(options.Env), "TMPDIR="+temporary)
		options.Flags = append(slices.Clip(options.Flags), "--roles=worker")
		documents := 0
		for _, step := range steps {
			trapped := options
			trapped.Unready = true
			trapped.Flags = append(slices.Clip(options.Flags), "--crash-at="+string(step))
			worker := harness.Start(t, trapped)
			require.Eventually(t, func() bool {
				documents++
				r.call(http.MethodPut, fmt.Sprintf("/file?path=%d.rtf", documents), fmt.Sprintf(`{\rtf1 Memo %d.}`, documents)).Want(http.StatusOK)
				return worker.Process().Signal(syscall.Signal(0)) != nil
			}, harness.Patience, 10*harness.Tick, "never reached %s", step)
			worker.RequireCrashed()
			require.Eventually(t, func() bool { return parsersUsing(temporary) == 0 }, harness.Patience, harness.Tick, "a parser outlived a crash at %s", step)
			r.check()
		}

		worker := harness.Start(t, options)
		if *long {
			// The new worker takes over the dead workers' events after 20 seconds. The test does not ask for the
			// manifest meanwhile, because that would queue the documents again sooner.
			started := time.Now()
			measured := false
			require.Eventually(t, func() bool {
				backlog := worker.Metric("bothy_outbox_backlog")
				// The gauge is also 0 before it is first measured.
				measured = measured || backlog > 0 || time.Since(started) > 30*time.Second
				return measured && backlog == 0
			}, harness.Patience, 10*harness.Tick)
			require.Equal(t, documents, r.readyDocuments(), "the outbox alone brings every document")
		}
		require.Eventually(t, func() bool { return r.readyDocuments() == documents }, harness.Patience, 10*harness.Tick)
		for i := 1; i <= documents; i++ {
			text := r.call(http.MethodGet, fmt.Sprintf("/text?path=%d.rtf", i), nil).Want(http.StatusOK).Body
			assert.Equal(t, 1, bytes.Count(text, fmt.Appendf(nil, "Memo %d.", i)), "%s", text)
		}
		require.Positive(t, parsersUsing(temporary), "a live parser can be seen")
		worker.Stop()
		r.check()
		assert.Zero(t, parsersUsing(temporary))
		left, err := filepath.Glob(filepath.Join(temporary, "*"))
		require.NoError(t, err)
		assert.Empty(t, left)
	})
}

func (r *rig) readyDocuments() (ready int) {
	for _, item := range harness.Decode[models.ManifestPage](r.call(http.MethodGet, "/manifest?limit=1000", nil).Want(http.StatusOK)).Items {
		if item.Status == models.ManifestItemStatusReady {
			ready++
		}
	}
	return ready
}

// parsersUsing counts the parser processes whose input, an unlinked temporary file, was created in the given
// folder.
func parsersUsing(temporary string) (count int) {
	inputs, _ := filepath.Glob("/proc/[0-9]*/fd/3")
	for _, input := range inputs {
		if target, _ := os.Readlink(input); strings.HasPrefix(target, filepath.Join(temporary, "bothy-parse-")) {
			count++
		}
	}
	return count
}
