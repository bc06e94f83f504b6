// Package harness runs the real programs for tests. It starts bothyd processes on loopback,
// behind a reverse proxy that checks every reply against the OpenAPI spec.
package harness

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/lockedfile"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
)

// Build is a way of compiling bothyd and bothy.
type Build string

const (
	// TestHooks is built with the tag "testhooks", which gives bothyd its crash points and its flags for tests.
	TestHooks Build = "testhooks"
	// Release is what "make build" makes. It has neither crash points nor flags for tests.
	Release Build = "release"
	// Race is TestHooks with the race detector.
	Race Build = "race"
)

// BuildVariable is the environment variable that changes the build that tests and benchmarks run by default.
const BuildVariable = "BOTHY_TEST_BUILD"

// defaultBuild is Release for a benchmark, so that it measures what users run, and TestHooks for a test.
func defaultBuild(t testing.TB) Build {
	if chosen := os.Getenv(BuildVariable); chosen != "" {
		return Build(chosen)
	}
	if _, isBenchmark := t.(*testing.B); isBenchmark {
		return Release
	}
	return TestHooks
}

// Bin returns the folder that holds the programs of the default build.
func Bin(t testing.TB) string {
	t.Helper()
	return defaultBuild(t).Bin(t)
}

// Bin returns the folder that holds the programs of this build. The first call in a test binary
// brings them up to date, in a folder that all test packages of one clone share.
func (b Build) Bin(t testing.TB) string {
	t.Helper()
	if bin := os.Getenv(b.binVariable()); bin != "" {
		return bin
	}
	root := testenv.ModuleRoot(t)
	bin := cacheDir(t, fmt.Sprintf("%s-%.6x", b, sha256.Sum256([]byte(root))))
	unlock, err := lockedfile.MutexAt(bin + ".lock").Lock()
	require.NoError(t, err)
	defer unlock()
	// A parallel test may have built the programs while this one waited for the lock.
	if os.Getenv(b.binVariable()) == "" {
		compile(t, b.compiler(t, bin))
		require.NoError(t, os.Setenv(b.binVariable(), bin))
	}
	return bin
}

// binVariable names the environment variable, such as BOTHY_TEST_BIN_RELEASE, that records where
// this build's programs are. Setting it by hand runs the tests on programs that were built elsewhere.
func (b Build) binVariable() string { return "BOTHY_TEST_BIN_" + strings.ToUpper(string(b)) }

// compiler returns the command that writes this build's programs to the folder bin.
func (b Build) compiler(t testing.TB, bin string) *exec.Cmd {
	t.Helper()
	switch b {
	case TestHooks:
		return goBuild(bin, "CGO_ENABLED=0", "-tags=testhooks,nomsgpack")
	case Release:
		// A fixed version spares linking the programs again after every commit.
		return exec.Command(testenv.Program(t, "make", "install the package make"), "build", "BIN="+bin, "VERSION=dev")
	case Race:
		return raceBuild(t, bin)
	}
	t.Fatalf("%s is %q, but it must be %s, %s or %s", BuildVariable, b, TestHooks, Release, Race)
	return nil
}

// raceBuild leaves out the tag "nomsgpack", so that it reuses the packages that "go test -race" has compiled.
func raceBuild(t testing.TB, bin string, flags ...string) *exec.Cmd {
	t.Helper()
	if runtime.GOOS != "darwin" {
		testenv.Program(t, "gcc", "install the package gcc, which the race detector needs")
	}
	return goBuild(bin, "CGO_ENABLED=1", append([]string{"-race", "-tags=testhooks"}, flags...)...)
}

func goBuild(bin, cgoSetting string, flags ...string) *exec.Cmd {
	command := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", bin+string(filepath.Separator))
	command.Args = append(append(command.Args, flags...), "./server/bothyd", "./cli/bothy")
	command.Env = append(os.Environ(), cgoSetting)
	return command
}

func compile(t testing.TB, compiler *exec.Cmd) {
	t.Helper()
	root := testenv.ModuleRoot(t)
	compiler.Dir = root
	output, err := compiler.CombinedOutput()
	require.NoError(t, err, "%s", output)

	// "go test" reuses a cached result until a file that the test looked at changes. Looking
	// at the programs' sources here makes a change to any of them run the test again.
	for _, sources := range []string{"Makefile", "cli", "clients", "gen", "internal", "server", "worker"} {
		require.NoError(t, filepath.WalkDir(filepath.Join(root, sources), func(_ string, _ fs.DirEntry, err error) error { return err }))
	}
}

// cacheDir returns a folder that is kept from one test run to the next.
func cacheDir(t testing.TB, name string) string {
	base, err := os.UserCacheDir()
	if err != nil {
		base = os.TempDir()
	}
	dir := filepath.Join(base, "bothy-test", name)
	require.NoError(t, os.MkdirAll(dir, 0o700))
	return dir
}
