// Package harness runs the real programs for tests: bothyd processes on loopback,
// behind a front that holds every reply to the spec.
package harness

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/lockedfile"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
)

// BinVariable names a folder with bothyd and bothy already built, with -race for instance.
const BinVariable = "BOTHY_TEST_BIN"

// Bin returns the folder that holds the programs. The first call in a test binary
// brings them up to date, in a folder that the packages of one clone share.
func Bin(t testing.TB) string {
	t.Helper()
	if bin := os.Getenv(BinVariable); bin != "" {
		return bin
	}
	root := testenv.ModuleRoot(t)
	bin := cacheDir(t, fmt.Sprintf("bin-%.6x", sha256.Sum256([]byte(root))))
	unlock, err := lockedfile.MutexAt(bin + ".lock").Lock()
	require.NoError(t, err)
	defer unlock()
	if os.Getenv(BinVariable) == "" {
		build(t, root, bin)
		require.NoError(t, os.Setenv(BinVariable, bin))
	}
	return bin
}

func build(t testing.TB, root, bin string) {
	mains, err := filepath.Glob(filepath.Join(root, "*", "bothy*", "main.go"))
	require.NoError(t, err)
	command := exec.Command("go", "build", "-buildvcs=false", "-tags=nomsgpack", "-ldflags=-s -w", "-o", bin+string(filepath.Separator))
	for _, main := range mains {
		command.Args = append(command.Args, filepath.Dir(main))
	}
	command.Dir, command.Env = root, append(os.Environ(), "CGO_ENABLED=0")
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s", output)

	// "go test" reuses a result until a file that the test looked at changes.
	for _, sources := range []string{"cli", "clients", "gen", "internal", "server", "worker"} {
		require.NoError(t, filepath.WalkDir(filepath.Join(root, sources), func(_ string, _ fs.DirEntry, err error) error { return err }))
	}
}

// cacheDir outlives the test run.
func cacheDir(t testing.TB, name string) string {
	base, err := os.UserCacheDir()
	if err != nil {
		base = os.TempDir()
	}
	dir := filepath.Join(base, "bothy-test", name)
	require.NoError(t, os.MkdirAll(dir, 0o700))
	return dir
}
