//go:build linux

package bench_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/tests/harness"
)

var largeFileBytes = flag.Int64("large-file-bytes", 2e9, "the size of the file in BenchmarkLargeFile") //nolint:gochecknoglobals // A flag is one.

// BenchmarkLargeFile submits one large file and fetches it in another checkout.
// It fails if the CLI or the server ever holds 150 MiB.
func BenchmarkLargeFile(b *testing.B) {
	const limitMiB = 150
	server := harness.Start(b, harness.Options{})
	server.Admin().CreateProject("acme")
	var cliPeakKiB int64
	bothy := func(dir string, args ...string) time.Duration {
		command := exec.Command(filepath.Join(harness.Bin(b), "bothy"), args...)
		command.Dir, command.Env = dir, []string{"BOTHY_URL=" + server.Direct(), "BOTHY_TOKEN=" + server.AdminToken(), "HOME=" + b.TempDir()}
		began := time.Now()
		output, err := command.CombinedOutput()
		require.NoError(b, err, "%s", output)
		cliPeakKiB = max(cliPeakKiB, command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
		return time.Since(began)
	}

	var up, down time.Duration
	for round := 0; b.Loop(); round++ {
		sender, receiver := b.TempDir(), b.TempDir()
		file, err := os.Create(filepath.Join(sender, fmt.Sprintf("video-%d.mp4", round)))
		require.NoError(b, err)
		sent := sha256.New()
		_, err = io.CopyN(io.MultiWriter(file, sent), rand.NewChaCha8([32]byte{byte(round)}), *largeFileBytes)
		require.NoError(b, err)
		require.NoError(b, file.Close())

		bothy(sender, "checkout", "acme", ".")
		up += bothy(sender, "submit", "-m", "Add the video")
		require.NoError(b, os.RemoveAll(sender))
		bothy(receiver, "checkout", "acme", ".")
		down += bothy(receiver, "get", filepath.Base(file.Name()))

		file, err = os.Open(filepath.Join(receiver, filepath.Base(file.Name())))
		require.NoError(b, err)
		received := sha256.New()
		_, err = io.Copy(received, file)
		require.NoError(b, err)
		require.NoError(b, file.Close())
		require.Equal(b, sent.Sum(nil), received.Sum(nil))
	}

	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", server.Process().Pid))
	require.NoError(b, err)
	var serverPeakKiB int64
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(peak, &serverPeakKiB)
	require.NoError(b, err)

	megabytes := float64(*largeFileBytes) * float64(b.N) / 1e6
	b.ReportMetric(megabytes/up.Seconds(), "up-MB/s")
	b.ReportMetric(megabytes/down.Seconds(), "down-MB/s")
	b.ReportMetric(float64(cliPeakKiB)/1024, "cli-MiB")
	b.ReportMetric(float64(serverPeakKiB)/1024, "server-MiB")
	assert.Less(b, cliPeakKiB, int64(limitMiB<<10), "the CLI's peak, in KiB")
	assert.Less(b, serverPeakKiB, int64(limitMiB<<10), "the server's peak, in KiB")
}
