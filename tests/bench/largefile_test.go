//go:build linux

package bench_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/tests/harness"
)

var largeFileBytes = flag.Int64("large-file-bytes", 2e9, "the size of the file in BenchmarkLargeFile") //nolint:gochecknoglobals // A test flag must be a global.

// BenchmarkLargeFile submits one large file and fetches it in another checkout.
// It fails if the CLI or the server ever holds 150 MiB.
func BenchmarkLargeFile(b *testing.B) {
	const limitMiB = 150.0
	w := newServer(b)
	w.admin.CreateProject("acme")
	var cliPeak float64
	bothy := func(sandbox *harness.Sandbox, args ...string) time.Duration {
		took, peak := measureCLI(b, sandbox, args...)
		cliPeak = max(cliPeak, peak)
		return took
	}

	var up, down time.Duration
	for round := 0; b.Loop(); round++ {
		sender, receiver := harness.NewSandbox(b, w.admin), harness.NewSandbox(b, w.admin)
		file, err := os.Create(filepath.Join(sender.Dir, fmt.Sprintf("video-%d.mp4", round)))
		require.NoError(b, err)
		sent := sha256.New()
		_, err = io.CopyN(io.MultiWriter(file, sent), rand.NewChaCha8([32]byte{byte(round)}), *largeFileBytes)
		require.NoError(b, err)
		require.NoError(b, file.Close())

		bothy(sender, "checkout", "acme", ".")
		up += bothy(sender, "submit", "-m", "Add the video")
		require.NoError(b, os.RemoveAll(sender.Dir))
		bothy(receiver, "checkout", "acme", ".")
		down += bothy(receiver, "get", filepath.Base(file.Name()))

		file, err = os.Open(filepath.Join(receiver.Dir, filepath.Base(file.Name())))
		require.NoError(b, err)
		received := sha256.New()
		_, err = io.Copy(received, file)
		require.NoError(b, err)
		require.NoError(b, file.Close())
		require.Equal(b, sent.Sum(nil), received.Sum(nil))
	}

	serverPeak := residentMiB(b, w.server.Process(), "VmHWM")
	megabytes := float64(*largeFileBytes) * float64(b.N) / 1e6
	b.ReportMetric(megabytes/up.Seconds(), "up-MB/s")
	b.ReportMetric(megabytes/down.Seconds(), "down-MB/s")
	b.ReportMetric(cliPeak, "cli-MiB")
	b.ReportMetric(serverPeak, "server-MiB")
	assert.Less(b, cliPeak, limitMiB, "the CLI's peak, in MiB")
	assert.Less(b, serverPeak, limitMiB, "the server's peak, in MiB")
}
