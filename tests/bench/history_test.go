//go:build linux

package bench_test

import (
	"crypto/rand"
	"io/fs"
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

// BenchmarkLongHistory compares a repository of 100,000 versions with one of 1,000.
// The requests alternate between the two, so that changes in the machine's speed affect both equally.
func BenchmarkLongHistory(b *testing.B) {
	const samples = 300
	for b.Loop() {
		short, long := newWorkspace(b), newWorkspace(b)
		short.growTo(1000)
		long.growTo(100_000)
		long.server.Restart()
		began := time.Now()
		long.version()
		b.ReportMetric(time.Since(began).Seconds()*1000, "open-ms")

		read := func(route string) func(*workspace, *author) {
			return func(w *workspace, _ *author) { w.must(http.MethodGet, route, nil, nil) }
		}
		for name, work := range map[string]func(*workspace, *author){
			"submit":    func(w *workspace, writer *author) { require.NoError(b, w.write(writer)) },
			"history":   read("/history?limit=20"),
			"by-path":   read("/history?limit=20&path=" + note(1)),
			"rare-path": read("/history?limit=20&path=" + note(workspaceFiles-1)),
		} {
			var latencies [2][]time.Duration
			writer := [2]*author{{path: note(0), base: short.version()}, {path: note(0), base: long.version()}}
			for i := range 2 * samples {
				began := time.Now()
				work([]*workspace{short, long}[i%2], writer[i%2])
				latencies[i%2] = append(latencies[i%2], time.Since(began))
			}
			b.ReportMetric(milliseconds(latencies[1], 50), name+"-ms")
			b.ReportMetric(milliseconds(latencies[1], 50)/milliseconds(latencies[0], 50), name+"-ratio")
		}
	}
}

func (w *workspace) compaction() (state models.Compaction) {
	assert.NoError(w.b, w.call(http.MethodGet, "/compaction", nil, &state))
	return state
}

// BenchmarkCompactionPause compacts 5,000 commits to 1,000 while one writer submits, and reports the slowest
// submit.
func BenchmarkCompactionPause(b *testing.B) {
	for b.Loop() {
		w := newWorkspace(b, "--maintenance-interval=1h")
		w.growTo(5000)
		// The restart empties the caches, as they would be for a history that was written over months.
		w.server.Restart()
		w.must(http.MethodPatch, "/contract", models.ContractPatch{KeepHours: new(int64(0))}, nil)
		began := time.Now()
		all := w.writeWhile(1, func(writer *author) bool {
			if len(writer.latencies) == 1 {
				began = time.Now()
				assert.NoError(b, w.call(http.MethodPost, "/compaction", nil, nil))
			}
			return w.compaction().OldestVersion == 0
		})
		b.ReportMetric(time.Since(began).Seconds()*1000, "compaction-ms")
		b.ReportMetric(milliseconds(latenciesOf(all), 100), "slowest-submit-ms")
	}
}

// BenchmarkRewrittenFile rewrites a text file and a binary one 20,000 times with keep_hours 0, and reports how
// much is stored afterwards. It shortens the grace period so that garbage collection keeps up.
func BenchmarkRewrittenFile(b *testing.B) {
	const rewrites = 20_000
	for b.Loop() {
		w := newWorkspace(b, "--collection-grace=2s", "--maintenance-interval=1s")
		w.must(http.MethodPatch, "/contract", models.ContractPatch{KeepHours: new(int64(0))}, nil)
		for base := w.version(); base <= rewrites; base++ {
			w.must(http.MethodPost, "/submit", models.Submission{Base: &base, Changes: []models.Change{
				{Op: models.ChangeOpPut, Path: note(0), Text: new(noteText(rand.Text()))},
				{Op: models.ChangeOpPut, Path: "chart.png", Text: new(rand.Text())},
			}}, nil)
		}
		w.must(http.MethodPost, "/compaction", nil, nil)
		require.Eventually(b, func() bool {
			objects, _ := diskUsage(w.server.Data, "blobs/lfs")
			_, retired := diskUsage(w.server.Data, "repos/*/retired")
			return w.compaction().Retained == 1001 && objects > 0 && objects <= 1001 && retired == 0
		}, 5*harness.Patience, time.Second)

		objects, _ := diskUsage(w.server.Data, "blobs/lfs")
		_, packs := diskUsage(w.server.Data, "repos/*/objects")
		_, journal := diskUsage(w.server.Data, "repos/*/journal")
		b.ReportMetric(float64(objects), "lfs-objects")
		b.ReportMetric(float64(packs)/1024, "git-KiB")
		b.ReportMetric(float64(journal)/rewrites, "journal-B/version")
	}
}

func diskUsage(data, pattern string) (files, bytes int64) {
	roots, _ := filepath.Glob(filepath.Join(data, pattern))
	for _, root := range roots {
		// Files vanish during the walk.
		_ = filepath.Walk(root, func(_ string, info fs.FileInfo, _ error) error {
			if info != nil && !info.IsDir() {
				files = files + 1
				bytes = bytes + info.Size()
			}
			return nil
		})
	}
	return files, bytes
}
