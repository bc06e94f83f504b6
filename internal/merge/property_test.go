package merge

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// someLines makes lines of which about one in three is a repeated one, such as a blank.
func someLines(r *rand.Rand, count int) []string {
	lines := make([]string, count)
	for i := range lines {
		lines[i] = fmt.Sprintf("line %d\n", r.Uint32())
		if r.IntN(3) == 0 {
			lines[i] = []string{"\n", "\n", "---\r\n"}[r.IntN(3)]
		}
	}
	return lines
}

func edited(r *rand.Rand, lines []string) []string {
	for range 1 + r.IntN(3) {
		start := r.IntN(len(lines) + 1)
		lines = slices.Concat(lines[:start], someLines(r, r.IntN(3)), lines[min(len(lines), start+r.IntN(3)):])
	}
	return lines
}

func join(lines ...[]string) []byte { return []byte(strings.Join(slices.Concat(lines...), "")) }

func TestAgreesWithGit(t *testing.T) {
	r, dir := rand.New(rand.NewPCG(1, 1)), t.TempDir()
	const rounds = 600
	conflicts := 0
	for range rounds {
		lines := someLines(r, r.IntN(40))
		files := map[string][]byte{"base": join(lines)}
		if r.IntN(4) == 0 {
			lines = edited(r, lines)
		}
		files["theirs"], files["mine"] = join(edited(r, lines)), join(edited(r, lines))
		ending := []string{"", "", "no newline"}[r.IntN(3)]
		for name := range files {
			files[name] = append(files[name], ending...)
			require.NoError(t, os.WriteFile(filepath.Join(dir, name), files[name], 0o600))
		}
		git := exec.Command("git", "merge-file", "-p", "mine", "base", "theirs")
		git.Dir = dir
		want, err := git.Output()
		got := Text("a", files["base"], files["theirs"], files["mine"], Options{})
		if err != nil {
			require.ErrorAs(t, err, new(*exec.ExitError))
			assert.Equal(t, BothEdited, got.Conflict, "%q", files)
			conflicts++
			continue
		}
		assert.Empty(t, got.Conflict, "%q", files)
		assert.Equal(t, string(want), string(got.Content), "%q", files)
	}
	assert.InDelta(t, rounds/2, conflicts, rounds/3, "both outcomes should be common")
}

func TestInsertionsAtOnePlaceStayWhole(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 5000 {
		before, after := someLines(r, r.IntN(5)), someLines(r, r.IntN(5))
		theirs := slices.Concat(someLines(r, r.IntN(4)), []string{"theirs\n"}, someLines(r, r.IntN(4)))
		mine := slices.Concat(someLines(r, r.IntN(4)), []string{"mine\n"}, someLines(r, r.IntN(4)))
		got := Text("a.rst", join(before, after), join(before, theirs, after), join(before, mine, after), Options{KeepBoth: []string{"*.rst"}})
		require.Empty(t, got.Conflict)
		require.Equal(t, string(join(before, theirs, mine, after)), string(got.Content))
	}
}
