//go:build linux

package bench_test

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

// measureCLI runs the CLI, and returns its time and its peak memory. It runs the CLI under time(1), because Linux
// would report the benchmark's own larger peak for a direct child.
func measureCLI(b *testing.B, sandbox *harness.Sandbox, args ...string) (took time.Duration, peakMiB float64) {
	meter := testenv.Program(b, "time", "apt-get install time")
	began := time.Now()
	output, err := sandbox.Try(meter, append([]string{"--format=peak %M", filepath.Join(harness.Bin(b), "bothy")}, args...)...)
	took = time.Since(began)
	require.NoError(b, err)
	_, err = fmt.Sscanf(output[strings.LastIndex(output, "peak "):], "peak %f", &peakMiB)
	require.NoError(b, err)
	return took, peakMiB / 1024
}

// BenchmarkManyFiles prints what each command costs as a workspace grows, in folders of 50 or in one.
func BenchmarkManyFiles(b *testing.B) {
	for b.Loop() {
		w := newServer(b)
		fmt.Println("\n| Files | First submit | Checkout | Status | Submit one | Sync one | Server's peak |\n|---|---|---|---|---|---|---|")
		for _, shape := range []struct{ files, perFolder int }{{2000, 2000}, {10_000, 50}, {20_000, 20_000}, {100_000, 50}} {
			project := fmt.Sprint("files-", shape.files)
			path := func(n int) string { return fmt.Sprintf("folder-%d/note-%d.md", n/shape.perFolder, n) }
			w.admin.CreateProject(project)
			sender, receiver := harness.NewSandbox(b, w.admin), harness.NewSandbox(b, w.admin)
			sender.Run("bothy", "checkout", project, ".")
			for n := range shape.files {
				sender.Write(path(n), noteText(path(n)))
			}
			fmt.Printf("| %s, %s to a folder |", round(float64(shape.files)), round(float64(shape.perFolder)))
			show := func(times int, run func(n int) (time.Duration, float64)) {
				var samples []time.Duration
				var peak float64
				for n := range times {
					syscall.Sync()
					took, held := run(n)
					samples = append(samples, took)
					peak = max(peak, held)
				}
				fmt.Printf(" %s ms, %s MiB |", round(milliseconds(samples, 50)), round(peak))
			}
			submit := func(n int) (time.Duration, float64) {
				sender.Write(path(0), noteText(fmt.Sprint(n, time.Now())))
				return measureCLI(b, sender, "submit", "-m", "Notes")
			}
			show(1, submit)
			show(1, func(int) (time.Duration, float64) { return measureCLI(b, receiver, "checkout", project, ".") })
			show(5, func(int) (time.Duration, float64) { return measureCLI(b, receiver, "status") })
			show(5, submit)
			show(5, func(n int) (time.Duration, float64) { submit(n); return measureCLI(b, receiver, "sync") })
			fmt.Printf(" %s MiB |\n", round(residentMiB(b, w.server.Process(), "VmHWM")))
			for _, n := range []int{0, shape.files - 1} {
				require.Equal(b, sender.Read(path(n)), receiver.Read(path(n)))
			}
		}
	}
}

// BenchmarkManyDocuments checks out 1,000 documents of 5 MB, each a page of text around a large picture.
func BenchmarkManyDocuments(b *testing.B) {
	const documents, size = 1000, 5_000_000
	for b.Loop() {
		w := newServer(b)
		w.admin.CreateProject("acme")
		sender := harness.NewSandbox(b, w.admin)
		sender.Run("bothy", "checkout", "acme", ".")
		for n := range documents {
			writeIllustrated(b, filepath.Join(sender.Dir, fmt.Sprintf("report-%d.docx", n)), noteText(fmt.Sprint("Report ", n)), size)
		}
		sender.Run("bothy", "submit", "-m", "Add the reports")
		sender.Run("bothy", "sync", "--wait-parsed=20m")

		proxy := newCountingProxy(b, w.server.Direct(), 0)
		receiver := harness.NewSandbox(b, harness.NewClient(b, proxy.url, w.admin.Token))
		syscall.Sync()
		took, peak := measureCLI(b, receiver, "checkout", "acme", ".")
		for n := range documents {
			require.Contains(b, receiver.Read(fmt.Sprintf("_parsed/report-%d.docx.txt", n)), fmt.Sprint("Report ", n))
		}
		_, stored := diskUsage(receiver.Dir, ".")
		b.ReportMetric(took.Seconds()*1000, "checkout-ms")
		b.ReportMetric(peak, "cli-MiB")
		b.ReportMetric(float64(proxy.received.Load())/1e6, "moved-MB")
		b.ReportMetric(float64(stored)/1e6, "stored-MB")
	}
}

func writeIllustrated(b *testing.B, path, text string, size int64) {
	file, err := os.Create(path)
	require.NoError(b, err)
	archive := zip.NewWriter(file)
	for name, content := range map[string]io.Reader{
		"[Content_Types].xml": strings.NewReader(`<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>`),
		"_rels/.rels": strings.NewReader(`<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="a"
			Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/></Relationships>`),
		"word/document.xml": strings.NewReader(`<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body><w:p><w:r><w:t>` +
			text + `</w:t></w:r></w:p></w:body></w:document>`),
		"word/media/picture.bin": io.LimitReader(rand.NewChaCha8(sha256.Sum256([]byte(path))), size),
	} {
		part, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		require.NoError(b, err)
		_, err = io.Copy(part, content)
		require.NoError(b, err)
	}
	require.NoError(b, archive.Close())
	require.NoError(b, file.Close())
}

// BenchmarkManySandboxes has 50 sandboxes check out one version at once. It fails unless the server builds only
// one snapshot for them.
func BenchmarkManySandboxes(b *testing.B) {
	const sandboxes, built = 50, "bothy_snapshots_built_total"
	for b.Loop() {
		w := newWorkspace(b)
		before := w.server.Metric(built)
		began := time.Now()
		var running sync.WaitGroup
		for range sandboxes {
			sandbox := harness.NewSandbox(b, w.admin)
			running.Go(func() {
				sandbox.Run("bothy", "checkout", "acme", ".")
				sandbox.Read(note(workspaceFiles - 1))
			})
		}
		running.Wait()
		b.ReportMetric(time.Since(began).Seconds()*1000, "all-ms")
		require.EqualValues(b, 1, w.server.Metric(built)-before)
	}
}
