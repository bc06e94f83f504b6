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
			ids := merged(nil).IDs()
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
	choices := Choices{Text("a.md", base, []byte("Intro.\n\nThe price is 11.\n"), mine, Options{}).IDs()[0]: true}
	moved := Text("a.md", base, []byte("Intro.\n\nMore.\n\nThe price is 11.\n"), mine, Options{Choices: choices})
	assert.Equal(t, "Intro.\n\nMore.\n\nThe price is 12.\n", string(moved.Content))
	assert.Equal(t, BothEdited, Text("a.md", base, []byte("Intro.\n\nThe price is 13.\n"), mine, Options{Choices: choices}).Conflict)
}

func TestAChoiceDoesNotPassToAnEqualPlace(t *testing.T) {
	file := func(first, second string) []byte { return []byte(first + "\n# one\n# two\n" + second + "\n") }
	base, mine := file("x = 1", "x = 1"), file("x = 2", "x = 2")
	ids := Text("a.py", base, file("x = 3", "x = 3"), mine, Options{}).IDs()
	require.Len(t, ids, 2)
	later := Text("a.py", base, file("x = 1", "x = 3"), mine, Options{Choices: Choices{ids[0]: true, ids[1]: false}})
	assert.Equal(t, BothEdited, later.Conflict)
}

func TestChoicesThatBreakAFileSettleNothing(t *testing.T) {
	file := func(open, end string) []byte { return []byte("{\n\"a\": " + open + "\n1,\n2\n" + end + "\n}\n") }
	base, theirs, mine := file("[", "]"), file("[[", "]]"), file(`{"b": [`, "]}")
	ids := Text("a.geo", base, theirs, mine, Options{}).IDs()
	require.Len(t, ids, 2)
	assert.Equal(t, mine, Text("a.geo", base, theirs, mine, Options{Choices: Choices{ids[0]: true, ids[1]: true}}).Content)
	mixed := Text("a.geo", base, theirs, mine, Options{Choices: Choices{ids[0]: true, ids[1]: false}})
	assert.Equal(t, ids, mixed.IDs(), "the same places are open again")
}

func TestConflictsThatNoChoiceSettlesHaveNoIDs(t *testing.T) {
	long := strings.Repeat("word ", 1000)
	for name, texts := range map[string][3]string{
		"a removed column.csv": {"id,a,b\n1,x,y\n2,x,y\n", "id,a\n1,x\n2,x\n", "id,a,b\n1,x,NEW\n2,x,y\n"},
		"a key twice.json5":    {"{\nA: 1,\nB: 2,\n}\n", "{\nD: 4,\nA: 1,\nB: 2,\n}\n", "{\nA: 1,\nB: 2,\nD: 5,\n}\n"},
		"a link twice.md":      {"One.\n\nTwo.\n\nThree.\n", "[a]: /x\n\nOne.\n\nTwo.\n\nThree.\n", "One.\n\nTwo.\n\nThree.\n\n[a]: /y\n"},
		"too long to show.py":  {"a\n", long + "\n", "b\n"},
	} {
		conflict := Text(name, []byte(texts[0]), []byte(texts[1]), []byte(texts[2]), Options{})
		assert.NotEmpty(t, conflict.Places, name)
		assert.Empty(t, conflict.IDs(), name)
	}
}
