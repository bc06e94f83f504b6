package harness

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
)

// plantedRace is a file for a main package. Its two goroutines write one variable with
// nothing to order the writes, which the race detector reports on every run.
const plantedRace = `package main

import "time"

var planted int

func init() {
	go func() { planted++ }()
	time.Sleep(200 * time.Millisecond)
	planted++
	time.Sleep(200 * time.Millisecond)
}
`

// failureRecorder is a test whose failures are recorded instead of reported.
type failureRecorder struct {
	testing.TB
	failures strings.Builder
}

func (r *failureRecorder) Errorf(format string, args ...any) {
	fmt.Fprintf(&r.failures, format, args...)
}

// failuresOf runs a subtest, with its cleanups, and returns the failures that it would have reported.
func failuresOf(t *testing.T, name string, test func(testing.TB)) string {
	var recorder failureRecorder
	t.Run(name, func(t *testing.T) {
		recorder.TB = t
		test(&recorder)
	})
	return recorder.failures.String()
}

// usePlantedRace makes the Race build, for the rest of the test, one in which both programs have a data race.
// An overlay adds the racy file, so the sources stay as they are.
func usePlantedRace(t *testing.T) {
	root := testenv.ModuleRoot(t)
	dir := t.TempDir()
	source, overlay := filepath.Join(dir, "planted.go"), filepath.Join(dir, "overlay.json")
	replacements, err := json.Marshal(map[string]map[string]string{"Replace": {
		filepath.Join(root, "server", "bothyd", "planted.go"): source,
		filepath.Join(root, "cli", "bothy", "planted.go"):     source,
	}})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(source, []byte(plantedRace), 0o600))
	require.NoError(t, os.WriteFile(overlay, replacements, 0o600))
	compile(t, raceBuild(t, dir, "-overlay="+overlay))
	t.Setenv(Race.binVariable(), dir)
}

func TestADataRaceInEitherProgramFailsTheTest(t *testing.T) {
	if defaultBuild(t) != Race {
		t.Skip(`this test needs the programs built with the race detector: run "make race"`)
	}
	usePlantedRace(t)

	assert.Contains(t, failuresOf(t, "bothyd", func(t testing.TB) { Start(t, Options{}) }), "DATA RACE")
	assert.Contains(t, failuresOf(t, "bothy", func(t testing.TB) {
		// The race must be reported even though the test ignores how the command ended.
		_, _ = NewSandbox(t, NewClient(t, "", "")).Try("bothy", "--version")
	}), "DATA RACE")
}
