package merge

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Each layout writes some values as a file, far enough apart for its kind of merge.
func layouts() map[string]func(values []string) string {
	each := func(open, pattern, gap, end string) func([]string) string {
		return func(values []string) string {
			var parts []string
			for i, value := range values {
				parts = append(parts, fmt.Sprintf(pattern, i, value))
			}
			return open + strings.Join(parts, gap) + end
		}
	}
	return map[string]func([]string) string{
		"sentences.md": each("# Notes\n\n", "The figure for site %d is now %s.", " ", "\n"),
		"list.md":      each("\ufeff", "- Site %d reports %s today", "\r\n", "\r\n"),
		"fenced.md":    each("```\n", "v%d = %s\n# about v%[1]d", "\n", "\n```\n"),
		"rows.csv":     each("id,value\n", "r%d,%s", "\n", "\n"),
		"keys.json":    each("{", `"k%d": %q`, ", ", "}"),
		"keys.yaml":    each("", "k%d: %s", "\n", "\n"),
		"code.py":      each("", "v%d = %s\n# about v%[1]d", "\n", ""),
	}
}

func TestChoicesSettleEachPlaceAndKeepAllElse(t *testing.T) {
	for path, layout := range layouts() {
		for seed := range uint64(60) {
			random := rand.New(rand.NewPCG(seed, 1))
			var base, theirs, mine, want []string
			var takeMine []bool
			for i := range 12 {
				b, th, m, w := "old", "old", "old", "old"
				switch kind := random.IntN(4); {
				case kind == 0 || i == 5:
					takeMine = append(takeMine, random.IntN(2) == 0)
					th, m, w = "theirs", "mine", map[bool]string{true: "mine", false: "theirs"}[takeMine[len(takeMine)-1]]
				case kind == 1:
					th, w = "theirs", "theirs"
				case kind == 2:
					m, w = "mine", "mine"
				}
				base, theirs, mine, want = append(base, b), append(theirs, th), append(mine, m), append(want, w)
			}
			merged := func(choices Choices) Result {
				return Text(path, []byte(layout(base)), []byte(layout(theirs)), []byte(layout(mine)), Options{Choices: choices})
			}
			ids := IDs(merged(nil).Places)
			require.Len(t, ids, len(takeMine), "%s, seed %d", path, seed)
			choices := Choices{}
			for i, id := range ids {
				require.NotEmpty(t, merged(choices).Conflict, "a place is still open")
				choices[id] = takeMine[i]
			}
			settled := merged(choices)
			require.Empty(t, settled.Conflict, "%s, seed %d", path, seed)
			require.Equal(t, layout(want), string(settled.Content), "seed %d", seed)
		}
	}
}

func TestAChoiceFollowsItsPlaceButNotNewWords(t *testing.T) {
	base, mine := []byte("Intro.\n\nThe price is 10.\n"), []byte("Intro.\n\nThe price is 12.\n")
	choices := Choices{IDs(Text("a.md", base, []byte("Intro.\n\nThe price is 11.\n"), mine, Options{}).Places)[0]: true}
	moved := Text("a.md", base, []byte("Intro.\n\nMore.\n\nThe price is 11.\n"), mine, Options{Choices: choices})
	assert.Equal(t, "Intro.\n\nMore.\n\nThe price is 12.\n", string(moved.Content))
	assert.Equal(t, BothEdited, Text("a.md", base, []byte("Intro.\n\nThe price is 13.\n"), mine, Options{Choices: choices}).Conflict)
}

func TestChoicesThatBreakAFileSettleNothing(t *testing.T) {
	theirs, mine := []byte("{\n\"a\": [\n1,\n2\n]\n}\n"), []byte("{\n\"a\": {\"b\": [\n1,\n2\n]}\n}\n")
	conflict := newMarkers(Options{}, "\n").everyDifference(theirs, mine)
	ids := IDs(conflict.Places)
	require.Len(t, ids, 2)
	for _, second := range []bool{true, false} {
		settled, ok := Choices{ids[0]: true, ids[1]: second}.settleLines(conflict)
		require.True(t, ok)
		assert.Equal(t, !second, isBroken("a.json", sides{theirs, theirs, mine}, settled))
	}
}
