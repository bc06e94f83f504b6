package workbook

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/internal/testenv"
)

var seeds = flag.Int("seeds", 8, "how many pairs of random edits to merge") //nolint:gochecknoglobals // A test's flag must be one.

func script(t *testing.T, name string) string {
	path, err := filepath.Abs(filepath.Join("testdata", name))
	require.NoError(t, err)
	return path
}

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return content
}

// No two of the edits touch one cell, so every merge should succeed, and so should taking mine back out of it.
func TestRandomEditsInLibreOfficeAndOpenpyxl(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	run := func(step string) string {
		return testenv.Spreadsheets(t, dir, script(t, "random_edits.py"), step, "1", strconv.Itoa(*seeds))
	}
	run("make")
	for seed := 1; seed <= *seeds; seed++ {
		file := func(name string) string { return filepath.Join(dir, fmt.Sprintf("%d-%s.xlsx", seed, name)) }
		merge := func(name string, base, theirs, mine []byte) []byte {
			result, err := Merge(base, theirs, mine, office.Choices{IsUndo: name == "undone"})
			require.NoError(t, err)
			if assert.Empty(t, result.Conflict, "seed %d, %s: %s %+v", seed, name, result.Why, result.Places) {
				require.NoError(t, os.WriteFile(file(name), result.Content, 0o600))
			}
			return result.Content
		}
		base, mine := read(t, file("base")), read(t, file("mine"))
		if merged := merge("merged", base, read(t, file("theirs")), mine); merged != nil {
			merge("undone", mine, merged, base)
		}
	}
	assert.Empty(t, run("judge"))
}

func TestTheSharedWorkbooksSavedByOtherPrograms(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	originals, err := filepath.Glob(filepath.Join(testenv.SharedDocuments(t), "*.xlsx"))
	require.NoError(t, err)
	require.NotEmpty(t, originals)
	testenv.Spreadsheets(t, dir, append([]string{script(t, "resave.py"), "make"}, originals...)...)
	for _, original := range originals {
		name := filepath.Base(original)
		base, person, agent := read(t, original), read(t, dir, "person-"+name), read(t, dir, "agent-"+name)
		for side, file := range map[string][]byte{"person": person, "agent": agent} {
			found, err := Compare(base, file)
			require.NoError(t, err)
			require.Len(t, found.Changes, 1, "%s by the %s", name, side)
		}
		for order, sides := range [][2][]byte{{person, agent}, {agent, person}} {
			result, err := Merge(base, sides[0], sides[1], office.Choices{})
			require.NoError(t, err)
			require.Empty(t, result.Conflict, "%s: %s %+v", name, result.Why, result.Places)
			require.NoError(t, os.WriteFile(filepath.Join(dir, fmt.Sprint("merged", order, "-", name)), result.Content, 0o600))
		}
	}
	assert.Empty(t, testenv.Spreadsheets(t, dir, append([]string{script(t, "resave.py"), "judge"}, originals...)...))
}
